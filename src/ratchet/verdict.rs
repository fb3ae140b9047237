//! What a check concludes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::change::{Cause, Longer};
use crate::finding::{Allow, Finding, LeftOut, Omission};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub path: String,
    pub rule: String,
    pub allowed: usize,
    pub found: usize,
    pub kind: Kind,
}

impl Difference {
    pub fn new(path: &str, rule: &str, allowed: usize, found: usize, kind: Kind) -> Self {
        Self { path: path.to_owned(), rule: rule.to_owned(), allowed, found, kind }
    }

    pub fn entry(&self) -> (&str, &str) {
        (&self.path, &self.rule)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Rose,
    /// It rose, and which findings are new is known.
    Added,
    /// It rose only by findings that came from another file.
    Moved,
    Fell,
    FileGone,
    /// The file is not scanned, and nothing shows that the findings are still in it.
    NoLongerTestCode,
    /// The same, but they are.
    Unscanned,
    LeftOut(Omission),
    /// The file is ignored or a link.
    Unlisted,
    RuleOff,
    /// These keys of the configuration keep findings from being counted.
    Configured(Vec<&'static str>),
    /// Findings went to this file, where they are not counted.
    MovedAway(String),
    /// The rule was taken off the baseline's list.
    Ungated,
    /// One of the project's own rules is no longer defined.
    RuleGone,
}

impl Kind {
    /// Whether the findings may still be there, but are no longer looked for.
    pub(super) fn hides(&self) -> bool {
        use Kind::*;
        !matches!(self, Rose | Added | Moved | Fell | FileGone | NoLongerTestCode)
    }
}

/// How this release stands to the one that counted the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upgrade {
    Ahead,
    Behind,
}

#[derive(Debug, Default)]
pub struct Verdict<'a> {
    /// Counts above their entries.
    pub rises: Vec<Difference>,
    /// The findings that make up those counts: only the new ones, where that is known.
    pub findings: Vec<&'a Finding>,
    /// Entries above their counts.
    pub slack: Vec<Difference>,
    /// Findings that may still be there, but are no longer looked for.
    pub hidden: Vec<Difference>,
    /// Entries that a change raised with no new reason.
    pub raised: Vec<Difference>,
    pub faulty_allows: Vec<&'a Allow>,
    /// Differences that a change does not answer for.
    pub noted: Vec<Difference>,
    pub longer: Vec<Longer>,
    pub new_allows: Vec<&'a Allow>,
    /// Entries that a change accepted, each with its reason.
    pub new_reasons: Vec<(Difference, String)>,
    /// The test files that a change adds and that are not scanned.
    pub left_out: Vec<&'a LeftOut>,
    /// By fingerprint, what brought about the findings whose own code was not edited.
    pub causes: FxHashMap<&'a str, Cause>,
    /// Rules that are on but that the baseline does not gate, with how many findings each has.
    pub unadopted: Vec<(&'a str, usize)>,
    /// Rules that the baseline gates but that neither this release nor the project has.
    pub unknown_rules: Vec<String>,
    pub upgrade: Option<Upgrade>,
}

impl<'a> Verdict<'a> {
    pub fn holds(&self) -> bool {
        self.slack.is_empty() && self.faulty_allows.is_empty() && self.debts().next().is_none()
    }

    /// The failures that `accept` can answer for.
    pub fn debts(&self) -> impl Iterator<Item = &Difference> {
        self.rises.iter().chain(&self.hidden).chain(&self.raised)
    }

    /// The findings that are their own cause.
    pub fn uncaused(&self) -> Vec<&'a Finding> {
        self.findings
            .iter()
            .copied()
            .filter(|it| !self.causes.contains_key(it.fingerprint.as_str()))
            .collect()
    }

    /// The others.
    pub fn by_cause(&self) -> BTreeMap<&Cause, Vec<&'a Finding>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &finding in &self.findings {
            if let Some(cause) = self.causes.get(finding.fingerprint.as_str()) {
                groups.entry(cause).or_default().push(finding);
            }
        }
        groups
    }

    pub(super) fn add(&mut self, difference: Difference) {
        let list = match &difference.kind {
            Kind::Rose => &mut self.rises,
            kind if kind.hides() => &mut self.hidden,
            _ => &mut self.slack,
        };
        list.push(difference);
    }

    pub(super) fn sort(&mut self) {
        self.findings.sort_by_key(|finding| (&finding.place, &finding.rule));
        self.hidden.sort_by(|one, other| one.entry().cmp(&other.entry()));
    }
}
