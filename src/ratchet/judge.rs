//! The verdict on a change: it answers for what it did, and for nothing else.

use std::collections::{BTreeMap, BTreeSet};

use super::{Baseline, Difference, Entry, Evidence, Kind, Verdict, compare};
use crate::change::Change;
use crate::finding::Finding;
use crate::rules::Tier;

/// An earlier commit: its baseline, and what has happened since.
pub struct Past<'a> {
    /// One that is missing or beyond repair gates nothing.
    pub baseline: Baseline,
    pub change: Change<'a>,
}

pub(super) struct Case<'c, 'a> {
    pub past: &'c Past<'a>,
    pub baseline: &'c Baseline,
    pub evidence: &'c Evidence<'a>,
}

pub fn judge<'a>(past: &Past<'a>, baseline: &Baseline, evidence: &Evidence<'a>) -> Verdict<'a> {
    let plain = compare(baseline, evidence);
    let (case, change) = (Case { past, baseline, evidence }, &past.change);
    let (rises, findings): (Vec<_>, Vec<_>) = case.additions().unzip();
    let hidden: Vec<_> = case.hidden(false).into_iter().chain(case.ungated()).collect();
    let blamed: BTreeSet<_> = rises.iter().chain(&hidden).map(Difference::entry).collect();
    let noted = plain
        .rises
        .into_iter()
        .chain(plain.slack)
        .filter(|it| !blamed.contains(&it.entry()))
        .collect();
    let (new_allows, faulty_allows) = change.new_allows.iter().partition(|it| it.fault.is_none());
    let mut verdict = Verdict {
        noted,
        rises,
        findings: findings.concat(),
        raised: case.raised(),
        hidden,
        longer: change.longer.clone(),
        left_out: change.left_out.clone(),
        new_allows,
        new_reasons: case.new_reasons(),
        faulty_allows,
        slack: Vec::new(),
        ..plain
    };
    case.name_causes(&mut verdict);
    verdict.sort();
    verdict
}

impl<'a> Case<'_, 'a> {
    fn is_accepted(&self, path: &str, rule: &str) -> bool {
        self.baseline.accepts_since(&self.past.baseline, path, rule)
    }

    /// Whether this change starts to gate a rule, so that there is nothing to hold it to.
    fn adopts(&self, rule: &str) -> bool {
        !self.past.baseline.rules.contains(rule)
    }

    /// The entries with new findings that nothing answers for, each with those findings.
    pub(super) fn additions(&self) -> impl Iterator<Item = (Difference, Vec<&'a Finding>)> {
        let Past { baseline: before, change } = self.past;
        let added = change.added.iter().map(|(it, _)| (it.place.path.as_str(), it.rule.as_str()));
        let entries: BTreeSet<_> =
            added.filter(|(_, rule)| self.baseline.rules.contains(*rule)).collect();
        entries.into_iter().filter_map(|(path, rule)| {
            let (found, new) = (self.evidence.scan.count(path, rule), change.added_to(path, rule));
            let is_covered = found <= self.baseline.count(path, rule)
                && (self.adopts(rule) || self.is_accepted(path, rule));
            let was_unreadable = !change.before.problems.is_empty()
                && change.before.is_in_doubt(path)
                && found <= before.count(path, rule);
            (!is_covered && !was_unreadable)
                .then(|| (Difference::new(path, rule, found - new.len(), found, Kind::Added), new))
        })
    }

    pub(super) fn name_causes(&self, verdict: &mut Verdict<'a>) {
        let causes = self
            .past
            .change
            .added
            .iter()
            .filter_map(|(it, cause)| Some((it.fingerprint.as_str(), cause.clone()?)));
        for (fingerprint, cause) in causes {
            verdict.causes.entry(fingerprint).or_insert(cause);
        }
    }

    /// Entries that went up by more than what moved there, with no new reason.
    fn raised(&self) -> Vec<Difference> {
        let before = &self.past.baseline;
        if before == self.baseline {
            return Vec::new();
        }
        let is_recounted = self.baseline.detection > before.detection;
        let mut freed: BTreeMap<&str, usize> = BTreeMap::new();
        for (path, rule, entry) in before.entries() {
            *freed.entry(rule).or_default() +=
                entry.count.saturating_sub(self.baseline.count(path, rule));
        }
        let raised = self.baseline.entries().filter_map(|(path, rule, entry)| {
            let allowed = before.count(path, rule);
            let rise = entry.count.checked_sub(allowed).filter(|rise| *rise > 0)?;
            // If any of these findings is new, it is refused for that.
            let is_true = entry.count <= self.evidence.scan.count(path, rule)
                || self.evidence.scan.is_in_doubt(path);
            if self.adopts(rule) || self.is_accepted(path, rule) || is_recounted && is_true {
                return None;
            }
            // The move may be older than this change. Either way its findings are here, and another entry paid.
            if let Some(freed) = freed.get_mut(rule).filter(|freed| **freed >= rise && is_true) {
                *freed -= rise;
                return None;
            }
            Some(Difference::new(path, rule, allowed, entry.count, Kind::Rose))
        });
        raised.collect()
    }

    /// What this change puts out of sight and does not accept, whatever else it did to the baseline.
    pub(super) fn hidden(&self, only_once_counted: bool) -> Vec<Difference> {
        let mut by_entry = BTreeMap::new();
        let all = self.past.change.hidden.iter().filter(|it| it.was_counted || !only_once_counted);
        for hidden in all.filter(|it| !self.adopts(&it.rule)) {
            let (path, rule) = (hidden.path.as_str(), hidden.rule.as_str());
            let first = || {
                let found = self.evidence.scan.count(path, rule);
                Difference::new(path, rule, found, found, self.evidence.why_hidden(hidden))
            };
            by_entry.entry((path, rule)).or_insert_with(first).allowed += 1;
        }
        by_entry.into_values().filter(|it| !self.is_accepted(&it.path, &it.rule)).collect()
    }

    /// The rules that are on, and that this change takes off the baseline's list.
    fn ungated(&self) -> impl Iterator<Item = Difference> {
        let (before, config) = (&self.past.baseline, self.evidence.config);
        let dropped = before.rules.difference(&self.baseline.rules);
        dropped
            .filter(|rule| config.catalogue.has(rule) && config.top_tier(rule) == Tier::Gated)
            .map(|rule| {
                let allowed = before.entries().filter(|it| it.1 == rule).map(|it| it.2.count).sum();
                Difference::new(config.baseline(), rule, allowed, 0, Kind::Ungated)
            })
    }

    fn new_reasons(&self) -> Vec<(Difference, String)> {
        let with_reason = |(path, rule, entry): (&str, &str, &Entry)| {
            let (reason, before) = (entry.reason.as_ref()?, self.past.baseline.get(path, rule));
            (before != Some(entry) && self.is_accepted(path, rule)).then_some(())?;
            let allowed = before.map_or(0, |it| it.count);
            Some((
                Difference::new(path, rule, allowed, entry.count, Kind::Rose),
                reason.text.clone(),
            ))
        };
        self.baseline.entries().filter_map(with_reason).collect()
    }
}
