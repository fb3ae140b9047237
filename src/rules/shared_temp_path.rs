//! Writes to a path that is the same for every test and every run.

use super::{Context, Report, Rule, Tier};
use crate::model::{Language, Node};
use crate::semantics::{SHARED_DIRECTORY, UNKNOWN};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "shared-temp-path",
    summary: "another test or another run may use the same path, or have left something there",
    doc: include_str!("../../rules/shared-temp-path/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let written =
        cx.calls_to(&[Meaning::WriteFile]).filter_map(|it| Some((it, fixed_path_written(cx, it)?)));
    let help = match cx.file.language {
        Language::TypeScript => "work in a directory of the test's own, made with `mkdtemp`",
        Language::Rust => "work in a directory of the test's own, made with `tempfile::tempdir()`",
        Language::Go => "work in a directory of the test's own, made with `t.TempDir()`",
    };
    written
        .filter(|(_, path)| seen.insert(path.clone()))
        .map(|(call, path)| {
            Report::new(call, format!("the fixed path `{path}` is written or deleted"), help)
        })
        .collect()
}

/// The fixed path that a call writes or deletes, with `…` for a computed shared directory.
fn fixed_path_written<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<String> {
    let path = cx.operand_text(call, Meaning::WriteFile)?;
    let mut roots = words().temporary_folders.iter().chain([SHARED_DIRECTORY]);
    let rest = roots.find_map(|root| path.strip_prefix(root))?;
    let is_fixed = !rest.trim_matches('/').is_empty() && !rest.contains(UNKNOWN);
    (is_fixed && !cx.is_switched_off(call)).then(|| path.replace(SHARED_DIRECTORY, "…"))
}
