//! Findings in a runner's configuration, which is not test code.

use super::file::{Outcome, finding};
use super::{allows, identity};
use crate::config::Config;
use crate::finding::{Finding, Problem};
use crate::model::{File, FileId, Language, Span};
use crate::paths::{folder, is_within};
use crate::project::Project;
use crate::rules::Tier;
use crate::rules::retry_mask::{
    HELP, MESSAGE, RULE, line_sets_retries, may_configure_retries, report, retries_in_settings,
};
use crate::semantics::Engine;
use crate::timeouts::{Context, Shared};

/// Adds the configuration files that speak of retries to the scanned files.
pub(super) fn add(
    project: &Project,
    config: &Config,
    asked: &[FileId],
    outcomes: &mut Vec<Outcome>,
) {
    let engine = Engine::new(project, &[]);
    let shared = Shared::new(engine.knowledge());
    for &file in asked {
        let path = project.path(file);
        if !(may_configure_retries(path)
            && !config.excludes(path)
            && config.tier(RULE.id, path) != Tier::Off
            && !project.is_unfetched(file)
            && governs_tests(project, file))
        {
            continue;
        }
        let outcome = scan(&shared, config, file).unwrap_or_else(|problem| {
            Some(Outcome { file, problem: Some(*problem), ..Outcome::default() })
        });
        let Some(outcome) = outcome else { continue };
        match outcomes.binary_search_by_key(&file, |it| it.file) {
            Ok(at) => outcomes[at].findings.extend(outcome.findings),
            Err(at) => outcomes.insert(at, outcome),
        }
    }
}

/// The configuration of a fixture or a dependency has none of the project's code round it.
fn governs_tests(project: &Project, file: FileId) -> bool {
    project.below(home(project.path(file))).any(|it| project.standing(it).is_own_source())
}

/// The configuration files that may count only because one of these files is there.
pub(super) fn governing<'p>(
    project: &Project<'p>,
    files: &[&str],
) -> impl Iterator<Item = &'p str> {
    let governs = |path: &&str| files.iter().any(|it| is_within(it, home(path)));
    project
        .paths()
        .iter()
        .map(String::as_str)
        .filter(move |it| governs(it) && may_configure_retries(it))
}

fn home(configuration: &str) -> &str {
    folder(configuration).trim_end_matches(".config").trim_end_matches('/')
}

fn scan(shared: &Shared, config: &Config, file: FileId) -> Result<Option<Outcome>, Box<Problem>> {
    let project = shared.project;
    let (path, text) = (project.path(file), project.read(file)?);
    if !text.contains("retr") {
        return Ok(None);
    }
    if Language::of(path).is_some() {
        return Ok(Some(scan_code(shared, config, &project.parse_text(file, text)?)));
    }
    let data = project.as_plain_text(file, text);
    let findings =
        retry_lines(&data.text).map(|span| (line_finding(&data, span), Vec::new())).collect();
    Ok(Some(Outcome { file, findings, ..Outcome::default() }))
}

fn scan_code(shared: &Shared, config: &Config, file: &File) -> Outcome {
    let cx = Context::new(shared, file);
    let found = retries_in_settings(&cx).into_iter();
    Outcome {
        file: file.id,
        findings: found.map(|it| finding(&cx, RULE.id, report(it))).collect(),
        allows: allows::read(&cx, &config.catalogue),
        dependencies: cx.dependencies(),
        ..Outcome::default()
    }
}

fn retry_lines(text: &str) -> impl Iterator<Item = Span> {
    let mut end = 0;
    let mut table = "";
    text.split_inclusive('\n').filter_map(move |line| {
        table = table_name(line).unwrap_or(table);
        end += line.len();
        let start = end - line.trim_start().len();
        (line_sets_retries(line) && !fails_flaky_tests(text, table))
            .then(|| Span::new(start, start + line.trim().len()))
    })
}

fn table_name(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix('[')?.split(']').next()?.trim_start_matches('['))
}

/// Whether a test that passes on a retry still fails the run under one of nextest's profiles.
fn fails_flaky_tests(text: &str, table: &str) -> bool {
    let settings: toml::Value = toml::from_str(text).unwrap_or(toml::Value::Boolean(false));
    let result =
        |profile: &str| settings.get("profile")?.get(profile)?.get("flaky-result")?.as_str();
    let profile = table.split('.').nth(1).unwrap_or_default();
    result(profile).or_else(|| result("default")) == Some("fail")
}

fn line_finding(file: &File, span: Span) -> Finding {
    Finding {
        rule: RULE.id.to_owned(),
        place: file.place(span),
        test: None,
        is_advisory: false,
        message: MESSAGE.to_owned(),
        help: HELP.to_owned(),
        related: Vec::new(),
        code: identity::normalised_text(file.slice(span).split('#').next().unwrap_or_default()),
        offset: span.start,
        origins: Vec::new(),
        fingerprint: String::new(),
        ms: None,
        cause: None,
    }
}
