//! The configuration as it is written, and its conversion to a [`Config`].

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::Deserialize;
use toml::Spanned;

use super::Catalogue;
use super::patterns::Patterns;
use super::{Config, Document, FILE_NAME, Invalid, Override, Switches, Timeouts};
use crate::custom;
use crate::finding::Place;
use crate::rules::Tier;
use crate::source::Source;
use crate::vocabulary::Row;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct File {
    /// Where the baseline is, inside the project.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    baseline: Option<Spanned<String>>,
    /// Patterns for files that are test code, in addition to those that are discovered.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    include: Vec<Spanned<String>>,
    /// Patterns for files that are not scanned.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    exclude: Vec<Spanned<String>>,
    /// The files that hold the project's shared ways to wait.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    helpers: Vec<Spanned<String>>,
    /// The folder that holds the project's own rules, a TOML file for each.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    custom_rules: Option<Spanned<String>>,
    /// Pauses shorter than this are not reported.
    #[cfg_attr(test, schemars(with = "Option<f64>", range(min = 0)))]
    min_delay_ms: Option<Spanned<f64>>,
    /// The time-out of a test, in place of the runner's.
    #[cfg_attr(test, schemars(with = "Option<f64>", range(min = 0)))]
    test_timeout_ms: Option<Spanned<f64>>,
    /// The time-out of a hook, in place of the runner's.
    #[cfg_attr(test, schemars(with = "Option<f64>", range(min = 0)))]
    hook_timeout_ms: Option<Spanned<f64>>,
    /// The nextest profile whose time-outs apply.
    nextest_profile: Option<String>,
    /// Rules that are gated (on), advisory or off.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::rule_table"))]
    rules: RuleTable,
    /// Settings for some files only. The last that matches decides.
    overrides: Vec<OverrideTable>,
    /// What the project's own functions do.
    vocabulary: Vec<Row>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct OverrideTable {
    /// Patterns for the files that this applies to.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    paths: Vec<Spanned<String>>,
    /// The time-out of a test, in place of the runner's.
    #[cfg_attr(test, schemars(with = "Option<f64>", range(min = 0)))]
    test_timeout_ms: Option<Spanned<f64>>,
    /// The time-out of a hook, in place of the runner's.
    #[cfg_attr(test, schemars(with = "Option<f64>", range(min = 0)))]
    hook_timeout_ms: Option<Spanned<f64>>,
    /// Rules that are gated (on), advisory or off.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::rule_table"))]
    #[serde(default)]
    rules: RuleTable,
}

type RuleTable = BTreeMap<Spanned<String>, Switch>;

#[derive(Deserialize, PartialEq)]
#[serde(
    variant_identifier,
    rename_all = "lowercase",
    expecting = "\"on\", \"advisory\" or \"off\""
)]
enum Switch {
    On,
    Advisory,
    Off,
}

pub(super) fn parse(document: Document, source: Option<&dyn Source>) -> Result<Config, Invalid> {
    let help = "correct this line; docs/configuration.md in flakeratchet's manual lists every key";
    let file: File = toml::from_str(document.text).map_err(|it| document.invalid(&it, help))?;
    let catalogue = match file.custom_rules.zip(source) {
        Some((folder, source)) => {
            custom::load(source, &tidy(folder.get_ref()), &document.place(folder.span()))?
        }
        None => Catalogue::default(),
    };
    let (helpers, helper_places) = paths(document, &file.helpers).into_iter().unzip();
    let ms = |written: Option<Spanned<f64>>| written.map(|it| duration(document, &it)).transpose();
    let overrides = file.overrides.into_iter().map(|table| {
        Ok(Override {
            paths: Patterns::new(paths(document, &table.paths))?,
            timeouts: Timeouts {
                test_ms: ms(table.test_timeout_ms)?,
                hook_ms: ms(table.hook_timeout_ms)?,
            },
            rules: switches(document, table.rules, &catalogue)?,
        })
    });
    Ok(Config {
        helpers,
        helper_places,
        min_delay_ms: ms(file.min_delay_ms)?.unwrap_or(0.0),
        timeouts: Timeouts {
            test_ms: ms(file.test_timeout_ms)?,
            hook_ms: ms(file.hook_timeout_ms)?,
        },
        nextest_profile: file.nextest_profile,
        vocabulary: file.vocabulary,
        baseline: file.baseline.map(|it| baseline(document, &it)).transpose()?,
        include: Patterns::new(paths(document, &file.include))?,
        exclude: Patterns::new(paths(document, &file.exclude))?,
        rules: switches(document, file.rules, &catalogue)?,
        overrides: overrides.collect::<Result<_, Invalid>>()?,
        catalogue,
        written: document.text.parse().unwrap_or_default(),
        revealed: Vec::new(),
    })
}

fn paths(document: Document, written: &[Spanned<String>]) -> Vec<(String, Place)> {
    let locate = |it: &Spanned<String>| (tidy(it.get_ref()), document.place(it.span()));
    written.iter().map(locate).collect()
}

fn tidy(path: &str) -> String {
    path.trim_start_matches("./").trim_end_matches('/').to_owned()
}

fn switches(
    document: Document,
    table: RuleTable,
    catalogue: &Catalogue,
) -> Result<Switches, Invalid> {
    if let Some(id) = table.keys().find(|id| !catalogue.has(id.get_ref())) {
        return Err(Invalid::at(
            document.place(id.span()),
            format!("unknown rule `{id}`"),
            catalogue.unknown_rule_help(id.get_ref()),
        ));
    }
    let tier = |switch| match switch {
        Switch::On => Tier::Gated,
        Switch::Advisory => Tier::Advisory,
        Switch::Off => Tier::Off,
    };
    Ok(table.into_iter().map(|(id, switch)| (id.into_inner(), tier(switch))).collect())
}

fn duration(document: Document, written: &Spanned<f64>) -> Result<f64, Invalid> {
    let ms = *written.get_ref();
    if ms.is_finite() && ms >= 0.0 {
        return Ok(ms);
    }
    Err(Invalid::at(
        document.place(written.span()),
        "this is not a duration",
        "give a number of milliseconds, zero or more",
    ))
}

/// The baseline is the one file that is rewritten, so a repository's configuration must not be
/// able to point it elsewhere on the machine.
fn baseline(document: Document, written: &Spanned<String>) -> Result<String, Invalid> {
    let path = tidy(written.get_ref());
    let is_inside = Path::new(&path).components().all(|it| matches!(it, Component::Normal(_)));
    if is_inside && !path.is_empty() && path != FILE_NAME {
        return Ok(path);
    }
    Err(Invalid::at(
        document.place(written.span()),
        "the baseline must be a file of its own inside the project",
        format!("give a path from the root, such as `{}`", super::DEFAULT_BASELINE),
    ))
}
