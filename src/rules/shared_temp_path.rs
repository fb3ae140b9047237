//! Writes to a path that is the same for every test and every run.

use super::{Context, Report, Rule, Tier};
use crate::lang::Scoping;
use crate::model::{Kind, Language, Node, Slot};
use crate::paths::{folder, join};
use crate::semantics::{Carrier, Env, Look, Reach, SHARED_DIRECTORY, UNKNOWN};
use crate::vocabulary::{Meaning, words};

pub(crate) const RULE: Rule = Rule {
    id: "shared-temp-path",
    summary: "another test or another run may use the same path, or have left something there",
    doc: include_str!("../../rules/shared-temp-path/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let direct = cx.calls_to(&[Meaning::WriteFile]).filter_map(|call| {
        let path = cx.operand_text(call, Meaning::WriteFile, &Env::EMPTY)?;
        Some((call, if rewrites_project(cx, call, &path) { path } else { fixed(path)? }, call))
    });
    let given = cx.supplies(&words().places, |it| fixed(cx.text_of(it)));
    let handed_on = given
        .into_iter()
        .filter_map(|it| Some((it.site, it.found, write_reached(cx, it.carrier)?)));
    let help = match cx.file.language {
        Language::TypeScript => "work in a directory of the test's own, made with `mkdtemp`",
        Language::Rust => "work in a directory of the test's own, made with `tempfile::tempdir()`",
        Language::Go => "work in a directory of the test's own, made with `t.TempDir()`",
    };
    let report = |(site, path, write): (Node<'a>, String, Node<'a>)| {
        let path = path.replace(SHARED_DIRECTORY, "…");
        Report::new(site, format!("the fixed path `{path}` is written or deleted"), help)
            .see(write.place(), "that is done here")
    };
    (direct.chain(handed_on))
        .filter(|(site, path, _)| !cx.is_switched_off(*site) && seen.insert(path.clone()))
        .map(report)
        .collect()
}

/// A path, if it is the same on every run and lies in a folder that tests share.
fn fixed(path: String) -> Option<String> {
    let mut roots = words().temporary_folders.iter().chain([SHARED_DIRECTORY]);
    let rest = roots.find_map(|root| path.strip_prefix(root))?;
    (!rest.trim_matches('/').is_empty() && !rest.contains(UNKNOWN)).then_some(path)
}

/// Whether a call is sure to change one of the project's own files, which it names from a folder
/// where tests may run. One that is made only on request, as to update a snapshot, is not.
fn rewrites_project<'a>(cx: &Context<'a>, call: Node<'a>, path: &str) -> bool {
    let is_there = |folder| cx.project.find(&join(folder, path)).is_some();
    let manifest = cx.project.manifests_above(&cx.file.path).next();
    let runs_in = match cx.traits.scoping {
        Scoping::Packages => Some(cx.file.path.as_str()),
        _ => manifest.map(|it| cx.project.path(it)),
    };
    path.contains('/')
        && !path.starts_with('/')
        && runs_in.map(folder).is_some_and(is_there)
        && cx.outline().runner_of(call).is_some_and(|it| it.is_test())
        && call
            .outwards()
            .all(|it| !it.is(Kind::If) || it.child(Slot::Then).is_some_and(|it| !it.contains(call)))
        && cx.calls_to(&[Meaning::SetDirectory]).next().is_none()
}

/// The call in a helper that writes at a path, or at a fixed place below it.
fn write_reached<'a>(cx: &Context<'a>, path: Carrier<'a>) -> Option<Node<'a>> {
    cx.onwards(path, Reach::TestCode, |call, it| {
        let is_written =
            cx.callee(call).rows(Meaning::WriteFile).any(|row| it.is_operand(call, row));
        match cx.operand_text(call, Meaning::WriteFile, &it.env).filter(|_| is_written) {
            Some(text) if text.rfind(UNKNOWN).is_none_or(|at| at == 0) => Look::Found(call),
            Some(_) => Look::Pass,
            None => Look::Enter,
        }
    })
}
