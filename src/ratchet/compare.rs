//! Where today's counts differ from the baseline, and why.

use std::collections::BTreeMap;

use super::{Baseline, Scope};
use crate::config::Config;
use crate::finding::{Allow, Finding, Scan};
use crate::rules::Tier;

/// A scan, with what is needed to tell a finding that was fixed from one that is out of sight.
pub struct Evidence<'a> {
    pub scan: &'a Scan,
    pub config: &'a Config,
    pub scope: &'a Scope,
    /// The sorted files that the scan chose from.
    pub listed: &'a [String],
    /// Whether a file that was not listed is there all the same, as an ignored one is.
    pub exists_unlisted: Box<dyn Fn(&str) -> bool + 'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub path: String,
    pub rule: String,
    pub allowed: usize,
    pub found: usize,
    pub kind: Kind,
}

impl Difference {
    pub(super) fn new(path: &str, rule: &str, allowed: usize, found: usize, kind: Kind) -> Self {
        Self { path: path.to_owned(), rule: rule.to_owned(), allowed, found, kind }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Rose,
    /// It rose, and which findings are new is known.
    Added,
    /// It rose only by findings that came from another file.
    Moved,
    Fell,
    FileGone,
    NoLongerTestCode,
    Excluded,
    Unlisted,
    RuleOff,
    Generated,
    /// The rule was taken off the baseline's list.
    Ungated,
    /// One of the project's own rules is no longer defined.
    RuleGone,
}

impl Kind {
    /// Whether the findings may still be there, but are no longer looked for.
    pub(super) fn hides(self) -> bool {
        matches!(
            self,
            Self::Excluded
                | Self::Unlisted
                | Self::RuleOff
                | Self::Generated
                | Self::Ungated
                | Self::RuleGone
        )
    }
}

#[derive(Debug, Default)]
pub struct Verdict<'a> {
    /// Counts above their entries.
    pub rises: Vec<Difference>,
    /// The findings that make up those counts: only the new ones, where that is known.
    pub findings: Vec<&'a Finding>,
    /// Entries above their counts.
    pub slack: Vec<Difference>,
    /// Entries whose findings may still be there, but are no longer looked for.
    pub hidden: Vec<Difference>,
    /// Entries that a change raised with no new reason.
    pub raised: Vec<Difference>,
    pub faulty_allows: Vec<&'a Allow>,
    /// Differences that a change does not answer for.
    pub noted: Vec<Difference>,
    /// Delays that a change made longer, each with its earlier length.
    pub longer: Vec<(&'a Finding, f64)>,
    /// Entries whose counts fell in a change that also edited their rule's query.
    pub redefined: Vec<Difference>,
    pub new_allows: Vec<&'a Allow>,
    /// Entries that a change accepted, each with its reason.
    pub new_reasons: Vec<(Difference, String)>,
    /// Files that gained a finding without being edited, each with the edited files behind that.
    pub causes: Vec<(String, Vec<String>)>,
    /// Rules that are on but that the baseline does not gate, with how many findings each has.
    pub unadopted: Vec<(&'a str, usize)>,
    /// Rules that the baseline gates but that neither this release nor the project has.
    pub unknown_rules: Vec<String>,
}

impl Verdict<'_> {
    pub fn holds(&self) -> bool {
        self.rises.is_empty()
            && self.slack.is_empty()
            && self.hidden.is_empty()
            && self.raised.is_empty()
            && self.faulty_allows.is_empty()
    }

    /// Whether a rule is above its entry in one file and below it in another.
    pub fn may_have_moves(&self) -> bool {
        self.rises.iter().any(|rise| self.slack.iter().any(|slack| slack.rule == rise.rule))
    }

    fn add(&mut self, difference: Difference) {
        let list = match difference.kind {
            Kind::Rose => &mut self.rises,
            kind if kind.hides() => &mut self.hidden,
            _ => &mut self.slack,
        };
        list.push(difference);
    }
}

pub fn compare<'a>(baseline: &Baseline, evidence: &Evidence<'a>) -> Verdict<'a> {
    let unknown_rules = baseline.rules.iter().filter(|id| !evidence.config.catalogue.has(id));
    let allows = evidence.scan.allows.iter();
    let mut verdict = Verdict {
        faulty_allows: allows.filter(|allow| allow.fault.is_some()).collect(),
        unadopted: unadopted(baseline, evidence),
        unknown_rules: unknown_rules.cloned().collect(),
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
    verdict.findings.sort_by_key(|finding| (&finding.place, &finding.rule));
    verdict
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
    for (path, rule, entry) in baseline.entries() {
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
        !self.is_listed(path) && !(self.exists_unlisted)(path)
    }

    fn is_listed(&self, path: &str) -> bool {
        self.listed.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }

    pub(super) fn why_fewer(&self, path: &str, rule: &str) -> Kind {
        if self.is_gone(path) {
            Kind::FileGone
        } else if !self.config.catalogue.has(rule) {
            Kind::RuleGone
        } else if !self.is_listed(path) {
            Kind::Unlisted
        } else if self.config.excludes(path) {
            Kind::Excluded
        } else if !self.config.gates(rule, path) {
            Kind::RuleOff
        } else if self.scan.generated.iter().any(|it| it == path) {
            Kind::Generated
        } else if self.scan.file(path).is_some() {
            Kind::Fell
        } else {
            Kind::NoLongerTestCode
        }
    }
}
