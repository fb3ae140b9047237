//! How many findings each file may have, rule by rule.

use std::collections::{BTreeMap, BTreeSet};

use crate::scan::DETECTION;
use crate::source::Git;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// The revision of detection that counted it.
    pub detection: u32,
    /// The rules that are gated. Every rule with an entry is among them.
    pub rules: BTreeSet<String>,
    /// Entries by path and then by rule. A file whose entries have all gone keeps its place, as
    /// its header stops git from seeing edits to the neighbours as one conflicting change.
    pub files: BTreeMap<String, BTreeMap<String, Entry>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub count: usize,
    /// Why the entry was last accepted.
    pub reason: Option<Reason>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reason {
    pub text: String,
    /// Which use of that text this is, from 1. By it, giving a reason again still changes the entry.
    pub nth_use: usize,
}

impl Default for Baseline {
    fn default() -> Self {
        Self { detection: DETECTION, rules: BTreeSet::new(), files: BTreeMap::new() }
    }
}

impl Baseline {
    /// As a commit has it, if it can be read there.
    pub fn committed(git: &Git, commit: &str, path: &str) -> Option<Self> {
        Self::parse_larger_side(path, &git.text_at(commit, path).ok()?).ok()
    }

    /// Whether a release that finds other things counted it.
    pub fn is_from_other_release(&self) -> bool {
        self.detection != DETECTION
    }

    /// Whether an entry has been accepted since `before`: it has a reason that it did not have, and
    /// that did not come with findings from another entry.
    pub fn accepts_since(&self, before: &Self, path: &str, rule: &str) -> bool {
        let Some(reason) = self.get(path, rule).and_then(|it| it.reason.as_ref()) else {
            return false;
        };
        !before.entries().any(|(other, its_rule, entry)| {
            its_rule == rule
                && entry.reason.as_ref() == Some(reason)
                && (other == path || self.count(other, rule) < entry.count)
        })
    }

    /// The files whose entries are not the same in another baseline.
    pub fn files_differing_from(&self, other: &Self) -> BTreeSet<String> {
        let differs =
            |(path, rule, _): &(&str, &str, _)| self.get(path, rule) != other.get(path, rule);
        self.entries().chain(other.entries()).filter(differs).map(|it| it.0.to_owned()).collect()
    }

    /// Sets a count and keeps the reason. At zero the entry goes.
    pub(super) fn set(&mut self, path: &str, rule: &str, count: usize) {
        if count > 0 {
            self.entry(path, rule).count = count;
        } else if let Some(entries) = self.files.get_mut(path) {
            entries.remove(rule);
        }
    }

    /// Every entry, with its path and rule.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str, &Entry)> {
        self.files.iter().flat_map(|(path, entries)| {
            entries.iter().map(move |(rule, entry)| (path.as_str(), rule.as_str(), entry))
        })
    }

    pub fn get(&self, path: &str, rule: &str) -> Option<&Entry> {
        self.files.get(path)?.get(rule)
    }

    /// No entry means 0.
    pub fn count(&self, path: &str, rule: &str) -> usize {
        self.get(path, rule).map_or(0, |entry| entry.count)
    }

    /// The entry for a rule in a file, created at zero if there is none.
    pub(super) fn entry(&mut self, path: &str, rule: &str) -> &mut Entry {
        self.rules.insert(rule.to_owned());
        let entries = self.files.entry(path.to_owned()).or_default();
        entries.entry(rule.to_owned()).or_default()
    }
}
