//! The ways in which a baseline changes.

use super::{Baseline, Change, Difference, Entry, Evidence, Kind, compare};

/// Lowers every entry that is above its count, and returns those.
pub fn tighten(baseline: &mut Baseline, evidence: &Evidence) -> Vec<Difference> {
    let slack = compare(baseline, evidence).slack;
    for Difference { path, rule, found, .. } in &slack {
        if *found > 0 {
            baseline.entry(path, rule).count = *found;
        } else if let Some(entries) = baseline.files.get_mut(path) {
            entries.remove(rule);
        }
    }
    baseline.files.retain(|path, entries| {
        entries.values().any(|entry| entry.count > 0)
            || !evidence.scope.contains(path)
            || !evidence.is_gone(path)
            || evidence.scan.is_in_doubt(path)
    });
    slack
}

/// Moves entries after the findings that a change moved, and returns the entries that gained.
///
/// One entry gains only what another has to spare, so no rule's total rises.
pub fn carry(baseline: &mut Baseline, evidence: &Evidence, change: &Change) -> Vec<Difference> {
    let found = |path: &str, rule: &str| {
        evidence.scan.findings_in(path).iter().filter(|it| it.rule == rule).count()
    };
    let mut carried = Vec::new();
    for ((rule, from, to), moved) in change.pair(evidence.scan).moves() {
        let allowed = baseline.count(to, rule);
        let spare = baseline.count(from, rule).saturating_sub(found(from, rule));
        let count = moved.min(spare).min(found(to, rule).saturating_sub(allowed));
        if count == 0
            || !evidence.scope.contains(from)
            || !evidence.scope.contains(to)
            || evidence.scan.is_in_doubt(from)
        {
            continue;
        }
        let source = baseline.entry(from, rule);
        source.count -= count;
        let (reason, is_spent) = (source.reason.clone(), source.count == 0);
        if let Some(entries) = baseline.files.get_mut(from).filter(|_| is_spent) {
            entries.remove(rule);
        }
        let target = baseline.entry(to, rule);
        target.count += count;
        // A reason that the entry already has stays; one that travels is not a new one.
        target.reason = target.reason.take().or(reason);
        carried.push(Difference::new(to, rule, allowed, allowed + count, Kind::Moved));
    }
    carried
}

/// Starts to gate every rule that is on, and returns those that were not gated before.
///
/// A scan of part of the project adopts nothing: the files outside it would be left to fail.
pub fn adopt<'a>(baseline: &mut Baseline, evidence: &Evidence<'a>) -> Vec<&'a str> {
    if !evidence.scope.is_whole() || evidence.scan.files.is_empty() {
        return Vec::new();
    }
    let unadopted = compare(baseline, evidence).unadopted;
    let ids: Vec<&str> = unadopted.into_iter().map(|(id, _)| id).collect();
    baseline.rules.extend(ids.iter().map(|id| (*id).to_owned()));
    ids
}

/// Raises every entry that is below its count, writes off hidden ones, and returns both kinds.
///
/// A hidden entry stays, at zero, so that the reviewer sees the reason. So that a swap of one
/// finding for another can be explained, a file that was named on its own and has nothing else
/// to accept gets the reason on the entries that it already has.
pub fn accept(
    baseline: &mut Baseline,
    evidence: &Evidence,
    reason: Option<&str>,
) -> Vec<Difference> {
    let verdict = compare(baseline, evidence);
    let accepted = [verdict.rises, verdict.hidden].concat();
    let reason = reason.map(str::to_owned);
    for Difference { path, rule, found, .. } in &accepted {
        *baseline.entry(path, rule) = Entry { count: *found, reason: reason.clone() };
    }
    let is_unchanged = |path: &String| accepted.iter().all(|it| it.path != *path);
    for finding in &evidence.scan.findings {
        let path = &finding.place.path;
        let is_named = evidence.scope.paths().contains(path);
        if is_named
            && !finding.is_advisory
            && is_unchanged(path)
            && baseline.rules.contains(&finding.rule)
        {
            baseline.entry(path, &finding.rule).reason.clone_from(&reason);
        }
    }
    accepted
}
