//! The ways in which a baseline changes.

use std::collections::{BTreeMap, BTreeSet};

use super::judge::Case;
use super::{
    Baseline, Difference, Entry, Evidence, History, Kind, Past, Reason, compare, standing,
};
use crate::change::Move;
use crate::scan::DETECTION;

/// Lowers every entry whose findings were fixed, and returns those.
pub fn tighten(baseline: &mut Baseline, evidence: &Evidence, history: &History) -> Vec<Difference> {
    let verdict = standing(baseline, evidence, history);
    let fell = verdict
        .slack
        .into_iter()
        .chain(verdict.noted)
        .filter(|it| it.found < it.allowed && !it.kind.hides());
    // What an upgrade no longer finds is for `recount` to drop.
    let by_fixes_only = |it: Difference| {
        let Some(Past { baseline: counted, change }) =
            history.counted.as_ref().filter(|_| it.kind != Kind::FileGone)
        else {
            return Some(it);
        };
        let fixed = change.before.count(&it.path, &it.rule).saturating_sub(it.found);
        let found = counted.count(&it.path, &it.rule).saturating_sub(fixed).max(it.found);
        (fixed > 0 && found < it.allowed).then_some(Difference { found, ..it })
    };
    let lowered: Vec<_> = fell.filter_map(by_fixes_only).collect();
    for Difference { path, rule, found, .. } in &lowered {
        baseline.set(path, rule, *found);
    }
    lowered
}

/// Drops what is left of files that are gone. A write-off stays until it `is_merged`, as until then
/// it is what lets its change pass.
pub fn prune(
    baseline: &mut Baseline,
    evidence: &Evidence,
    is_merged: impl Fn(&str, &BTreeMap<String, Entry>) -> bool,
) {
    baseline.files.retain(|path, entries| {
        entries.values().any(|entry| entry.count > 0)
            || !evidence.scope.contains(path)
            || !evidence.is_gone(path)
            || evidence.scan.is_in_doubt(path)
            || entries.values().any(|entry| entry.reason.is_some()) && !is_merged(path, entries)
    });
}

/// Moves entries after their findings, and returns the entries that gained.
///
/// One entry gains only what another has to spare, so no rule's total rises.
pub fn carry(baseline: &mut Baseline, evidence: &Evidence, history: &History) -> Vec<Difference> {
    let before = baseline.clone();
    for past in history.pasts.iter().chain(&history.counted) {
        carry_over(baseline, evidence, past);
    }
    let gained =
        baseline.entries().filter(|(path, rule, entry)| entry.count > before.count(path, rule));
    gained
        .map(|(path, rule, it)| {
            Difference::new(path, rule, before.count(path, rule), it.count, Kind::Moved)
        })
        .collect()
}

/// A file may both gain and lose findings, so it is the balance of each that is settled.
fn carry_over(baseline: &mut Baseline, evidence: &Evidence, past: &Past) {
    let (scan, scope, moves) = (evidence.scan, evidence.scope, &past.change.moves);
    let mut balances: BTreeMap<(&str, &str), isize> = BTreeMap::new();
    for (Move { rule, from, to }, count) in moves {
        *balances.entry((rule, from)).or_default() -= count.cast_signed();
        *balances.entry((rule, to)).or_default() += count.cast_signed();
    }
    let hidden = Case { past, baseline, evidence }.hidden(true);
    let unfixed = |path, rule| {
        hidden
            .iter()
            .find(|it| it.entry() == (path, rule))
            .map_or_else(|| scan.count(path, rule), |it| it.allowed)
    };
    // Each entry is paid by the files that its findings came from, and failing that by any that lost some.
    let direct = moves.keys().map(|it| (it.rule.as_str(), it.from.as_str(), it.to.as_str()));
    let (givers, takers): (Vec<_>, Vec<_>) =
        balances.iter().map(|(key, it)| (*key, *it)).partition(|(_, it)| *it < 0);
    let targets: BTreeSet<_> = moves.keys().map(|it| &it.to).collect();
    let has_relays = moves.keys().any(|it| targets.contains(&it.from));
    let relayed = takers.iter().filter(|_| has_relays).flat_map(|((rule, to), _)| {
        givers
            .iter()
            .filter(move |((its_rule, _), _)| its_rule == rule)
            .map(move |((_, from), _)| (*rule, *from, *to))
    });
    for (rule, from, to) in direct.chain(relayed) {
        let spare = baseline.count(from, rule).saturating_sub(unfixed(from, rule));
        let needed = unfixed(to, rule).saturating_sub(baseline.count(to, rule));
        let due = (-balances[&(rule, from)]).min(balances[&(rule, to)]).max(0).cast_unsigned();
        let count = spare.min(needed).min(due);
        if count == 0 || !(scope.contains(from) || scope.contains(to)) || scan.is_in_doubt(from) {
            continue;
        }
        *balances.entry((rule, from)).or_default() += count.cast_signed();
        *balances.entry((rule, to)).or_default() -= count.cast_signed();
        let Entry { count: had, reason } = baseline.entry(from, rule).clone();
        baseline.set(from, rule, had - count);
        let target = baseline.entry(to, rule);
        target.count += count;
        // A reason that the entry already has stays; one that travels is not a new one.
        target.reason = target.reason.take().or(reason);
    }
}

/// Starts to gate every rule that is on, and returns those that were not gated before.
///
/// For part of the project it adopts nothing: the files outside that would be left to fail.
pub fn adopt<'a>(baseline: &mut Baseline, evidence: &Evidence<'a>) -> Vec<&'a str> {
    if !evidence.scope.is_whole() || evidence.scan.files.is_empty() {
        return Vec::new();
    }
    let unadopted = compare(baseline, evidence).unadopted;
    let ids: Vec<&str> = unadopted.into_iter().map(|(id, _)| id).collect();
    baseline.rules.extend(ids.iter().map(|id| (*id).to_owned()));
    ids
}

/// Sets entries to today's counts. One whose findings are all hidden stays, at zero, so that the
/// reviewer sees the reason.
pub fn accept(baseline: &mut Baseline, debts: &[Difference], reason: Option<&Reason>) {
    for Difference { path, rule, found, .. } in debts {
        *baseline.entry(path, rule) = Entry { count: *found, reason: reason.cloned() };
    }
}

/// A reason that is new to each of these baselines, even if its text is not.
pub fn fresh_reason<'b>(text: &str, earlier: impl Iterator<Item = &'b Baseline>) -> Reason {
    let reasons =
        earlier.flat_map(Baseline::entries).filter_map(|(_, _, entry)| entry.reason.as_ref());
    let uses = reasons.filter(|it| it.text == text).map(|it| it.nth_use).max();
    Reason { text: text.to_owned(), nth_use: uses.unwrap_or(0).saturating_add(1) }
}

/// Counts again with this release, and returns the entries that changed. Reasons stay. What is new
/// since any of `bases` is left out, and what the project itself has hidden is left as it is.
pub fn recount(
    baseline: &mut Baseline,
    evidence: &Evidence,
    history: &History,
    bases: &[&Past],
) -> Vec<Difference> {
    let hidden = standing(baseline, evidence, history).hidden;
    let plain = compare(baseline, evidence);
    let differing = [plain.rises, plain.slack, plain.hidden].concat().into_iter();
    let without_new = |it: Difference| {
        let (path, rule) = it.entry();
        let unanswered = bases.iter().filter(|base| {
            base.baseline.rules.contains(rule)
                && !baseline.accepts_since(&base.baseline, path, rule)
        });
        let new = unanswered.map(|base| base.change.added_to(path, rule).len()).max().unwrap_or(0);
        // A swap leaves the entry as it was.
        let found = (it.found - new).max(it.allowed.min(it.found));
        Difference { found, ..it }
    };
    let changed: Vec<_> = differing
        .filter(|it| hidden.iter().all(|hidden| hidden.entry() != it.entry()))
        .map(without_new)
        .filter(|it| it.found != it.allowed)
        .collect();
    for Difference { path, rule, found, .. } in &changed {
        baseline.set(path, rule, *found);
    }
    baseline.detection = DETECTION;
    changed
}
