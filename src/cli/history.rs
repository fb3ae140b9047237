//! Chooses the earlier commits that a command needs, and compares the project with them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::project::Project;
use crate::change::{self, Base, Change, Tree};
use crate::config::{self, Config};
use crate::finding::Scan;
use crate::ratchet::{self, Baseline, Entry, Evidence, History, Past, Scope};
use crate::source::{Snapshot, Source};

/// How many of the baseline's commits are searched for the cause of a difference.
const BASELINE_COMMITS: usize = 10;

/// A commit's configuration and baseline, if it had been adopted and both can be read.
pub(super) fn gate(base: &Snapshot) -> Option<(Config, Baseline)> {
    let written = base.text(config::FILE_NAME).ok();
    let mut config = written.and_then(|text| Config::load(&text, base).ok()).unwrap_or_default();
    let text = base.text(config.baseline()).ok()?;
    let baseline = Baseline::parse_larger_side(config.baseline(), &text).ok()?;
    config.keep_gating(|rule| baseline.rules.contains(rule));
    Some((config, baseline))
}

fn now(project: &Project) -> Tree<'_> {
    Tree { source: project.tree.as_ref(), config: &project.config, part: &[] }
}

/// `scan` is of the whole project. A file that differs from its entry, then or now, is always compared.
pub(super) fn since<'a>(
    project: &Project,
    base: &Snapshot,
    scan: &'a Scan,
    baseline: &Baseline,
) -> Past<'a> {
    let (config, before) = gate(base).unzip();
    let config = config.as_ref().unwrap_or(&project.config);
    since_in(project, &Scope::default(), (base, config, before.unwrap_or_default()), scan, baseline)
}

/// The same for a part of the project that no other file calls into, given the base's own settings.
pub(super) fn since_in<'a>(
    project: &Project,
    part: &Scope,
    (tree, config, before): (&Snapshot, &Config, Baseline),
    scan: &'a Scan,
    baseline: &Baseline,
) -> Past<'a> {
    let evidence = Evidence { scope: part, ..project.evidence(scan) };
    let verdicts = [baseline, &before].map(|it| ratchet::compare(it, &evidence));
    let differences = verdicts.iter().flat_map(|it| it.debts().chain(&it.slack));
    let spillers = scan.spills.iter().map(|it| it.from.as_str());
    let suspects: Vec<_> = differences.map(|it| it.path.as_str()).chain(spillers).collect();
    let base = Base { tree, config, is_for_index: project.is_staged };
    let now = Tree { part: part.paths(), ..now(project) };
    Past { change: Change::between(base, now, scan, &suspects), baseline: before }
}

/// The same for each of some commits. Those from before adoption are passed over.
pub(super) fn since_each<'a>(
    project: &Project,
    commits: &[String],
    scan: &'a Scan,
    baseline: &Baseline,
) -> Vec<Past<'a>> {
    let Ok(index) = project.index() else { return Vec::new() };
    let trees =
        commits.iter().filter_map(|it| index.commit(Some(it)).ok()).filter(|it| gate(it).is_some());
    trees.map(|base| since(project, &base, scan, baseline)).collect()
}

/// The latest commits that changed the baseline, newest first.
pub(super) fn baseline_commits(project: &Project, most: usize) -> Vec<String> {
    let commits = |index: &Snapshot| {
        index.git().commits_changing(&index.destination(project.config.baseline()), most)
    };
    project.index().map(|it| commits(&it)).unwrap_or_default()
}

/// The commit that the baseline was written for, if this clone has it.
pub(super) fn counted_commit(project: &Project) -> Option<String> {
    let index = project.index().ok()?;
    baseline_commits(project, 1).pop().filter(|it| !index.git().is_cut_off(it))
}

/// What the hook and CI are likely to judge this work against: `HEAD`, and where it left each trunk.
pub(super) fn likely_bases(project: &Project) -> Vec<String> {
    let Ok(index) = project.index() else { return Vec::new() };
    let bases: BTreeSet<_> =
        index.git().commit("HEAD").into_iter().chain(index.git().trunk_bases()).collect();
    bases.into_iter().collect()
}

/// Goes back from `HEAD` through the baseline's commits until each difference from it has a cause.
pub(super) fn explaining<'a>(
    project: &Project,
    evidence: &Evidence<'a>,
    baseline: &Baseline,
) -> History<'a> {
    let (mut history, scan) = (History::default(), evidence.scan);
    if baseline.is_from_other_release() {
        history.counted =
            since_each(project, counted_commit(project).as_slice(), scan, baseline).pop();
    }
    let verdict = ratchet::compare(baseline, evidence);
    let mut open = [verdict.rises, verdict.slack].concat();
    if open.is_empty() || history.counted.is_some() {
        return history;
    }
    let head = project.index().ok().and_then(|it| it.git().commit("HEAD"));
    let earlier = std::iter::once_with(|| baseline_commits(project, BASELINE_COMMITS)).flatten();
    for commit in head.clone().into_iter().chain(earlier.filter(|it| Some(it) != head.as_ref())) {
        let Some(past) = since_each(project, &[commit], scan, baseline).pop() else { break };
        open.retain(|it| !past.explains(it));
        history.pasts.push(past);
        if open.is_empty() {
            break;
        }
    }
    if history.pasts.is_empty() {
        let fell: Vec<_> =
            open.into_iter().filter(|it| it.found < it.allowed).map(|it| it.path).collect();
        history.maybe_hidden = change::hidden_by_settings(now(project), scan, &fell);
    }
    history
}

/// Tells whether every trunk already has a file's entries as they are. Outside git that is so.
pub(super) fn is_merged(project: &Project) -> impl Fn(&str, &BTreeMap<String, Entry>) -> bool {
    let trunks = LazyCell::new(|| {
        let index = project.index().ok()?;
        let baseline = |commit: &String| Some(gate(&index.commit(Some(commit)).ok()?)?.1);
        Some(index.git().trunk_bases().iter().filter_map(baseline).collect::<Vec<_>>())
    });
    move |path, entries| {
        trunks.as_ref().is_none_or(|all| {
            !all.is_empty() && all.iter().all(|it| it.files.get(path) == Some(entries))
        })
    }
}
