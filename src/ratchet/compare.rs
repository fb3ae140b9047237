//! Where today's counts differ from the baseline, and why.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::{Baseline, Difference, Kind, Scope, Upgrade, Verdict};
use crate::change::{Hidden, Veil};
use crate::config::Config;
use crate::finding::{Finding, Scan};
use crate::rules::Tier;
use crate::scan::DETECTION;
use crate::source::Source;

/// A scan, with what is needed to tell a finding that was fixed from one that is out of sight.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub scan: &'a Scan,
    pub config: &'a Config,
    pub scope: &'a Scope,
    /// The files that the scan chose from.
    pub source: &'a dyn Source,
}

pub fn compare<'a>(baseline: &Baseline, evidence: &Evidence<'a>) -> Verdict<'a> {
    let unknown_rules = baseline
        .rules
        .iter()
        .filter(|id| !evidence.config.catalogue.has(id) && !is_written_off(baseline, id));
    let allows = evidence.scan.allows.iter().filter(|it| evidence.scope.contains(&it.place.path));
    let mut verdict = Verdict {
        faulty_allows: allows.filter(|allow| allow.fault.is_some()).collect(),
        unadopted: unadopted(baseline, evidence),
        unknown_rules: unknown_rules.cloned().collect(),
        upgrade: match baseline.detection.cmp(&DETECTION) {
            Ordering::Less => Some(Upgrade::Ahead),
            Ordering::Equal => None,
            Ordering::Greater => Some(Upgrade::Behind),
        },
        ..Verdict::default()
    };
    for ((path, rule), Tally { allowed, findings }) in tally(baseline, evidence) {
        let found = findings.len();
        let kind = if found > allowed {
            verdict.findings.extend(findings);
            Kind::Rose
        } else if found < allowed && !evidence.scan.is_in_doubt(path) {
            evidence.why_fewer(path, rule)
        } else {
            continue;
        };
        verdict.add(Difference::new(path, rule, allowed, found, kind));
    }
    verdict.sort();
    verdict
}

fn is_written_off(baseline: &Baseline, rule: &str) -> bool {
    let counts = baseline.entries().filter(|it| it.1 == rule).map(|it| it.2.count);
    counts.max() == Some(0)
}

#[derive(Default)]
struct Tally<'a> {
    allowed: usize,
    findings: Vec<&'a Finding>,
}

/// Both sides of the comparison, by path and rule, for everything that can be judged.
fn tally<'b, 'a: 'b>(
    baseline: &'b Baseline,
    evidence: &Evidence<'a>,
) -> BTreeMap<(&'b str, &'b str), Tally<'a>> {
    let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
    for (path, rule, entry) in baseline.entries().filter(|it| evidence.scope.contains(it.0)) {
        tallies.entry((path, rule)).or_default().allowed = entry.count;
    }
    for finding in evidence.scan.findings.iter().filter(|it| !it.is_advisory) {
        let key = (finding.place.path.as_str(), finding.rule.as_str());
        tallies.entry(key).or_default().findings.push(finding);
    }
    tallies.retain(|(path, rule), _| {
        evidence.scope.contains(path)
            && baseline.rules.contains(*rule)
            && evidence.config.catalogue.has(rule)
    });
    tallies
}

fn unadopted<'a>(baseline: &Baseline, evidence: &Evidence<'a>) -> Vec<(&'a str, usize)> {
    let count = |id| evidence.scan.findings.iter().filter(|it| it.rule == id).count();
    evidence
        .config
        .catalogue
        .all()
        .filter(|rule| !baseline.rules.contains(rule.id))
        .filter(|rule| evidence.config.top_tier(rule.id) == Tier::Gated)
        .map(|rule| (rule.id, count(rule.id)))
        .collect()
}

impl Evidence<'_> {
    pub(super) fn is_gone(&self, path: &str) -> bool {
        !self.source.exists(path)
    }

    fn why_fewer(&self, path: &str, rule: &str) -> Kind {
        if self.is_gone(path) {
            Kind::FileGone
        } else if !self.config.catalogue.has(rule) {
            Kind::RuleGone
        } else if !self.source.has(path) {
            Kind::Unlisted
        } else if let Some(why) = self.scan.omission(path) {
            Kind::LeftOut(why)
        } else if !self.config.gates(rule, path) {
            Kind::RuleOff
        } else if self.scan.file(path).is_some() {
            Kind::Fell
        } else {
            Kind::NoLongerTestCode
        }
    }

    pub(super) fn why_hidden(&self, Hidden { path, rule, veil, .. }: &Hidden) -> Kind {
        match (self.why_fewer(path, rule), veil) {
            (_, Veil::MovedTo(to)) => Kind::MovedAway(to.clone()),
            (kind, _) if kind.hides() => kind,
            (_, Veil::Settings(keys)) => Kind::Configured(keys.clone()),
            (Kind::FileGone, Veil::File) => Kind::Unlisted,
            (_, Veil::File) => Kind::Unscanned,
        }
    }
}
