//! `flakeratchet accept`. It succeeds only if the gate then passes: plain, in the hook and in CI.

use anyhow::Result;

use super::draft::Draft;
use super::project::{Project, conclude};
use super::{Outcome, check, history};
use crate::finding::Scan;
use crate::ratchet::{self, Baseline, Difference, Evidence, History, Kind, Past, Scope, Verdict};

pub(super) fn run(project: &Project, reason: &str, against: Option<&str>) -> Result<Outcome> {
    let mut draft = Draft::open(project, false)?;
    let (scan, scope) = (project.scan_all(&draft.baseline), &project.scope);
    let mut commits = history::likely_bases(project);
    if let Some(name) = against {
        commits.push(project.index()?.git().merge_base(name)?);
    }
    let everything = Scope::default();
    let evidence = Evidence { scope: &everything, ..project.evidence(&scan) };
    let mut history = history::explaining(project, &evidence, &draft.baseline);
    let bases = history::since_each(project, &commits, &scan, &draft.baseline);

    // Otherwise the reason would also go on all that an upgrade brought to light.
    if let Some(counted) = history.counted.as_ref().filter(|_| scan.problems.is_empty()) {
        draft.recount(&evidence, &history, &[counted]);
        history.pasts.extend(history.counted.take());
    }
    draft.carry(&evidence, &history);
    draft.lower(&evidence, &history);
    for rule in ratchet::adopt(&mut draft.baseline, &project.evidence(&scan)) {
        draft.say(format!("`{rule}` is now gated"));
    }
    let mut accepted = debts(&verdicts(&draft.baseline, &evidence, &history, &bases), &scan, scope);
    // The base of the check that failed is not one of the likely ones.
    let mut others = Vec::new();
    if accepted.is_empty() && against.is_none() {
        others = history::since_each(project, &round_last_write(project), &scan, &draft.baseline);
        accepted = debts(&verdicts(&draft.baseline, &evidence, &history, &others), &scan, scope);
    }
    accepted.extend(entries_of_named_files(&draft.baseline, &accepted, &scan, scope));
    let reason = ratchet::fresh_reason(
        reason,
        bases.iter().chain(&others).chain(&history.pasts).map(|it| &it.baseline),
    );
    accepted.retain(|it| {
        draft
            .baseline
            .get(&it.path, &it.rule)
            .is_none_or(|entry| entry.count != it.found || entry.reason.as_ref() != Some(&reason))
    });
    ratchet::accept(&mut draft.baseline, &accepted, Some(&reason));
    draft.list("accepted", &accepted);

    let verdicts = verdicts(&draft.baseline, &evidence, &history, &bases);
    draft.save(scan.problems.is_empty().then_some("nothing to accept"))?;
    Ok(conclude(&scan, check::warn_if_failing(&verdicts)))
}

/// That of a plain check, and then that against each base.
fn verdicts<'a>(
    baseline: &Baseline,
    evidence: &Evidence<'a>,
    history: &History<'a>,
    bases: &[Past<'a>],
) -> Vec<Verdict<'a>> {
    let judged = bases.iter().map(|past| ratchet::judge(past, baseline, evidence));
    std::iter::once(ratchet::standing(baseline, evidence, history)).chain(judged).collect()
}

/// The entries in scope that fail, each once and with today's count.
fn debts(verdicts: &[Verdict], scan: &Scan, scope: &Scope) -> Vec<Difference> {
    let is_wanted = |it: &&Difference| match &it.kind {
        Kind::Ungated => false,
        Kind::MovedAway(to) => scope.contains(&it.path) || scope.contains(to),
        _ => scope.contains(&it.path),
    };
    let counted = |it: &Difference| match scan.is_in_doubt(&it.path) {
        true => it.clone(),
        false => Difference { found: scan.count(&it.path, &it.rule), ..it.clone() },
    };
    let mut debts: Vec<_> =
        verdicts.iter().flat_map(Verdict::debts).filter(is_wanted).map(counted).collect();
    debts.sort_by(|one, other| one.entry().cmp(&other.entry()));
    debts.dedup_by(|one, other| one.entry() == other.entry());
    debts
}

/// The commit that last changed the baseline, which finds a swap, and its parent, which finds a revert.
fn round_last_write(project: &Project) -> Vec<String> {
    let mut commits = history::baseline_commits(project, 1);
    let parent = |last: &String| project.index().ok()?.git().commit(&format!("{last}^"));
    commits.extend(commits.first().and_then(parent));
    commits
}

/// A file that is named on its own and has nothing else to accept gets the reason on the entries
/// that it has. That answers for a swap against any base.
fn entries_of_named_files(
    baseline: &Baseline,
    accepted: &[Difference],
    scan: &Scan,
    scope: &Scope,
) -> Vec<Difference> {
    let is_idle = |path: &str| {
        scope.paths().iter().any(|it| it == path) && accepted.iter().all(|it| it.path != path)
    };
    let entries =
        baseline.entries().filter(|(path, rule, _)| is_idle(path) && scan.count(path, rule) > 0);
    entries
        .map(|(path, rule, entry)| {
            Difference::new(path, rule, entry.count, entry.count, Kind::Rose)
        })
        .collect()
}
