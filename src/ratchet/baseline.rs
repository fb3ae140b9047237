//! How many findings each file may have, rule by rule.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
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
    pub reason: Option<String>,
}

impl Baseline {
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
