//! The verdict on a change: it answers for what it did, and for nothing else.

use std::collections::BTreeMap;

use super::pairing::{Change, Pairing};
use super::{Baseline, Difference, Entry, Evidence, Kind, Verdict, compare};
use crate::config::Config;
use crate::finding::{Allow, Finding, Scan};
use crate::rules::Tier;

/// How the gate was set before a change.
#[derive(Default)]
pub struct Gate {
    pub baseline: Baseline,
    pub config: Config,
}

struct Case<'c, 'a> {
    before: &'c Gate,
    baseline: &'c Baseline,
    evidence: &'c Evidence<'a>,
    change: &'c Change,
    pairing: &'c Pairing<'c, 'a>,
    moves: BTreeMap<(&'c str, &'c str, &'c str), usize>,
}

pub fn judge<'a>(
    before: &Gate,
    baseline: &Baseline,
    evidence: &Evidence<'a>,
    change: &Change,
) -> Verdict<'a> {
    let plain = compare(baseline, evidence);
    if change.edited.is_empty() && *baseline == before.baseline {
        // With nothing to compare, excess is the only sign that something got past the gate.
        return Verdict { noted: plain.slack.clone(), slack: Vec::new(), ..plain };
    }
    let pairing = change.pair(evidence.scan);
    let case =
        Case { before, baseline, evidence, change, pairing: &pairing, moves: pairing.moves() };
    let (rises, findings) = case.additions();
    let is_excused = |it: &Difference| {
        !rises.iter().any(|rise| (&rise.path, &rise.rule) == (&it.path, &it.rule))
    };
    let (new_allows, faulty_allows) =
        case.new_allows().into_iter().partition(|it| it.fault.is_none());
    Verdict {
        noted: plain.rises.into_iter().chain(plain.slack).filter(is_excused).collect(),
        causes: case.causes(&findings),
        rises,
        findings,
        raised: case.raised(),
        hidden: case.hidden(),
        redefined: case.redefined(),
        longer: pairing
            .pairs
            .iter()
            .filter_map(|(old, new)| Some((*new, old.ms?)).filter(|_| new.ms > old.ms))
            .collect(),
        new_allows,
        new_reasons: case.new_reasons(),
        faulty_allows,
        slack: Vec::new(),
        ..plain
    }
}

impl<'a> Case<'_, 'a> {
    /// Whether this change gives an entry a reason that neither it nor what moved into it had.
    fn is_accepted(&self, path: &str, rule: &str) -> bool {
        let reason =
            |baseline: &Baseline, path| baseline.get(path, rule).and_then(|it| it.reason.clone());
        let sources = self
            .moves
            .keys()
            .filter(|(moved, _, to)| *moved == rule && *to == path)
            .map(|(_, from, _)| *from);
        let given = reason(self.baseline, path);
        given.is_some()
            && sources.chain([path]).all(|path| reason(&self.before.baseline, path) != given)
    }

    /// Whether this change starts to gate a rule, so that there is nothing to hold it to.
    fn adopts(&self, rule: &str) -> bool {
        !self.before.baseline.rules.contains(rule)
    }

    fn found(&self, path: &str, rule: &str) -> usize {
        self.evidence.scan.findings_in(path).iter().filter(|it| it.rule == rule).count()
    }

    fn additions(&self) -> (Vec<Difference>, Vec<&'a Finding>) {
        let mut by_entry: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &finding in self
            .pairing
            .new
            .iter()
            .filter(|it| !it.is_advisory && self.baseline.rules.contains(&it.rule))
        {
            by_entry
                .entry((finding.place.path.as_str(), finding.rule.as_str()))
                .or_default()
                .push(finding);
        }
        let (mut rises, mut findings) = (Vec::new(), Vec::new());
        for ((path, rule), new) in by_entry {
            let found = self.found(path, rule);
            let is_covered = found <= self.baseline.count(path, rule)
                && (self.adopts(rule) || self.is_accepted(path, rule));
            let was_unreadable = self.change.before.is_in_doubt(path)
                && found <= self.before.baseline.count(path, rule);
            if !is_covered && !was_unreadable {
                rises.push(Difference::new(path, rule, found - new.len(), found, Kind::Added));
                findings.extend(new);
            }
        }
        findings.sort_by_key(|finding| (&finding.place, &finding.rule));
        (rises, findings)
    }

    /// Entries that went up by more than what moved there, with no new reason.
    fn raised(&self) -> Vec<Difference> {
        let mut freed: BTreeMap<&str, usize> = BTreeMap::new();
        for (path, rule, entry) in self.before.baseline.entries() {
            *freed.entry(rule).or_default() +=
                entry.count.saturating_sub(self.baseline.count(path, rule));
        }
        let raised = self.baseline.entries().filter_map(|(path, rule, entry)| {
            let allowed = self.before.baseline.count(path, rule);
            let rise = entry.count.checked_sub(allowed).filter(|rise| *rise > 0)?;
            if self.adopts(rule) || self.is_accepted(path, rule) {
                return None;
            }
            // The move may be older than this change. Either way its findings are here, and another entry paid.
            let found = self.found(path, rule);
            if let Some(freed) =
                freed.get_mut(rule).filter(|freed| **freed >= rise && entry.count <= found)
            {
                *freed -= rise;
                return None;
            }
            Some(Difference::new(path, rule, allowed, entry.count, Kind::Rose))
        });
        raised.collect()
    }

    /// The base's entries that this change puts out of sight, whatever it did to the baseline.
    fn hidden(&self) -> Vec<Difference> {
        let hides = |(path, rule, entry): (&str, &str, &Entry)| {
            let was_seen = entry.count > 0
                && !self.before.config.excludes(path)
                && self.before.config.gates(rule, path);
            let kind = Some(self.evidence.why_fewer(path, rule)).filter(|kind| {
                was_seen && kind.hides() && self.before.config.catalogue.has(rule)
            })?;
            (!self.is_accepted(path, rule))
                .then(|| Difference::new(path, rule, entry.count, 0, kind))
        };
        let dropped = self
            .before
            .baseline
            .rules
            .difference(&self.baseline.rules)
            .filter(|rule| self.evidence.config.catalogue.has(rule))
            .filter(|rule| self.evidence.config.top_tier(rule) == Tier::Gated);
        let ungated = |rule: &String| {
            let allowed =
                self.before.baseline.entries().filter(|it| it.1 == rule).map(|it| it.2.count).sum();
            Difference::new(self.evidence.config.baseline(), rule, allowed, 0, Kind::Ungated)
        };
        self.before.baseline.entries().filter_map(hides).chain(dropped.map(ungated)).collect()
    }

    /// The base's entries that may have fallen only because their rule now looks for less.
    fn redefined(&self) -> Vec<Difference> {
        let fell = |(path, rule, entry): (&str, &str, &Entry)| {
            let old = self.before.config.catalogue.find_own(rule)?;
            let new = self.evidence.config.catalogue.find_own(rule)?;
            let found = self.found(path, rule);
            (found < entry.count && !new.finds_the_same_as(old))
                .then(|| Difference::new(path, rule, entry.count, found, Kind::Fell))
        };
        self.before.baseline.entries().filter_map(fell).collect()
    }

    fn new_reasons(&self) -> Vec<(Difference, String)> {
        let accepted =
            self.baseline.entries().filter(|(path, rule, _)| self.is_accepted(path, rule));
        let with_reason = |(path, rule, entry): (&str, &str, &Entry)| {
            let difference = Difference::new(
                path,
                rule,
                self.before.baseline.count(path, rule),
                entry.count,
                Kind::Rose,
            );
            Some((difference, entry.reason.clone()?))
        };
        accepted.filter_map(with_reason).collect()
    }

    fn new_allows(&self) -> Vec<&'a Allow> {
        let mut old: Vec<_> = self.change.before.allows.iter().collect();
        let is_new = |allow: &&Allow| {
            let same = old.iter().position(|it| {
                (&it.rule, &it.reason, it.fault) == (&allow.rule, &allow.reason, allow.fault)
            });
            same.map(|index| old.swap_remove(index)).is_none()
        };
        self.evidence
            .scan
            .allows
            .iter()
            .filter(|it| self.change.affects(&it.place.path))
            .filter(is_new)
            .collect()
    }

    /// For each file that gained a finding without being edited, the edited files that it rests on.
    fn causes(&self, findings: &[&Finding]) -> Vec<(String, Vec<String>)> {
        let is_edited = |path: &String| self.change.edited.binary_search(path).is_ok();
        let mut paths: Vec<_> =
            findings.iter().map(|it| &it.place.path).filter(|path| !is_edited(path)).collect();
        paths.dedup();
        let scan: &Scan = self.evidence.scan;
        let causes = |path: &String| {
            let linked = |other: &String| scan.rests_on(path, other) || scan.rests_on(other, path);
            let (near, far): (Vec<_>, Vec<_>) =
                self.change.edited.iter().cloned().partition(linked);
            (
                path.clone(),
                near.into_iter()
                    .chain(far.into_iter().filter(|it| crate::scan::is_setting(it)))
                    .collect::<Vec<_>>(),
            )
        };
        paths.into_iter().map(causes).filter(|(_, causes)| !causes.is_empty()).collect()
    }
}

/// Narrows a plain verdict by what an earlier commit shows: which findings are new, and which only moved.
/// Says whether every rise is now explained.
pub fn explain<'a>(verdict: &mut Verdict<'a>, scan: &'a Scan, change: &Change) -> bool {
    let pairing = change.pair(scan);
    let moves = pairing.moves();
    let mut by_entry: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for &finding in &pairing.new {
        by_entry
            .entry((finding.place.path.as_str(), finding.rule.as_str()))
            .or_default()
            .push(finding);
    }
    for rise in verdict.rises.iter_mut().filter(|it| it.kind == Kind::Rose) {
        let new = by_entry.remove(&(rise.path.as_str(), rise.rule.as_str())).unwrap_or_default();
        let moved: usize = moves
            .iter()
            .filter(|((rule, _, to), _)| *rule == rise.rule && *to == rise.path)
            .map(|(_, count)| count)
            .sum();
        if new.len() + moved >= rise.found - rise.allowed {
            rise.kind = if new.is_empty() { Kind::Moved } else { Kind::Added };
            verdict.findings.retain(|it| it.place.path != rise.path || it.rule != rise.rule);
            verdict.findings.extend(new);
        }
    }
    verdict.findings.sort_by_key(|finding| (&finding.place, &finding.rule));
    verdict.rises.iter().all(|it| it.kind != Kind::Rose)
}
