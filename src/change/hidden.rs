//! Findings that a change took out of sight, or kept from being counted, without fixing them.

use std::cell::LazyCell;

use super::side::{Side, Sight, Tree, key};
use super::{Base, Pairs};
use crate::config;
use crate::finding::{Finding, Omission, Scan};
use crate::model::Language;
use crate::paths::{is_within, join};
use crate::source::{Source, is_ignored};

#[derive(Clone, Debug)]
pub struct Hidden {
    /// The file that it was counted in, or would be.
    pub path: String,
    pub rule: String,
    pub was_counted: bool,
    pub veil: Veil,
}

#[derive(Clone, Debug)]
pub enum Veil {
    /// These keys of the configuration.
    Settings(Vec<&'static str>),
    MovedTo(String),
    /// Its file is where it was, but is no longer scanned.
    File,
}

impl Hidden {
    fn new(finding: &Finding, was_counted: bool, veil: Veil) -> Self {
        Self { path: finding.place.path.clone(), rule: finding.rule.clone(), was_counted, veil }
    }
}

/// With no earlier tree to compare: the findings in some files that only a setting keeps out of `scan`.
pub fn hidden_by_settings(now: Tree, scan: &Scan, paths: &[String]) -> Vec<Hidden> {
    let wider = now.config.unnarrowed();
    if now.config.differences(&wider).is_empty() {
        return Vec::new();
    }
    let all = now.scan(&wider, paths);
    let is_seen = |finding: &Finding| {
        scan.findings_in(&finding.place.path).iter().any(|it| key(it) == key(finding))
    };
    let unseen: Vec<_> = all.findings.iter().filter(|it| !is_seen(it)).collect();
    let culprits = now.culprits(&wider, &unseen);
    unseen
        .into_iter()
        .zip(culprits)
        .map(|(it, keys)| Hidden::new(it, true, Veil::Settings(keys)))
        .collect()
}

pub(super) struct Search<'s> {
    pub base: Base<'s>,
    pub before: &'s Scan,
    pub now: Tree<'s>,
    pub scan: &'s Scan,
}

impl Search<'_> {
    /// Whether it takes something that this change added to leave a file out. The places that were
    /// already left out stay so for new code.
    pub(super) fn newly_omits(&self, path: &str) -> bool {
        let is_new = |folder: &String| !self.base.tree.exists(&join(folder, config::FILE_NAME));
        match self.scan.omission(path) {
            Some(Omission::Generated) => self.before.omission(path).is_none(),
            Some(Omission::Nested) => {
                self.scan.nested.iter().any(|it| is_within(path, it) && is_new(it))
            }
            _ => false,
        }
    }

    pub(super) fn hidden(&self, old: &Side, new: &Side, pairs: &Pairs) -> Vec<Hidden> {
        let (mut hidden, mut configured) = (Vec::new(), Vec::new());
        for ((finding, sight), partner) in new.findings.iter().zip(pairs) {
            let was = match partner.map(|it| &old.findings[it]) {
                Some((was, Sight::Counted)) => Some(was),
                Some(_) => continue,
                None => None,
            };
            let path = &finding.place.path;
            match (sight, was) {
                (Sight::Counted, _) => {}
                (Sight::Configured, _) => configured.push((finding, was)),
                (_, Some(was)) if was.place.path == *path => {
                    hidden.push(Hidden::new(was, true, Veil::File))
                }
                (_, Some(was)) => hidden.push(Hidden::new(was, true, Veil::MovedTo(path.clone()))),
                (_, None) if self.newly_omits(path) => {
                    hidden.push(Hidden::new(finding, false, Veil::File))
                }
                _ => {}
            }
        }
        let findings: Vec<_> = configured.iter().map(|(it, _)| *it).collect();
        for ((finding, was), keys) in
            configured.into_iter().zip(self.now.culprits(self.base.config, &findings))
        {
            hidden.push(Hidden::new(was.unwrap_or(finding), was.is_some(), Veil::Settings(keys)));
        }
        hidden.extend(self.untraceable(old, pairs));
        hidden
    }

    /// Counted findings that are nowhere to be seen, because their file went where no scan can follow.
    fn untraceable(&self, old: &Side, pairs: &Pairs) -> Vec<Hidden> {
        let (base, now) = (self.base.tree, self.now.source);
        let renames = LazyCell::new(|| {
            base.id().map(|it| base.git().renames(it, self.base.is_for_index)).unwrap_or_default()
        });
        let veil = |path: &str| {
            if now.has(path) {
                // It was left out, and does not parse either.
                return (self.scan.omission(path) == Some(Omission::Input)).then_some(Veil::File);
            }
            if now.exists(path) || is_ignored(now, path) && !is_ignored(base, path) {
                return Some(Veil::File);
            }
            let (_, to) = renames.iter().find(|(from, _)| from == path)?;
            (!now.has(to) || Language::of(to).is_none()).then(|| Veil::MovedTo(to.clone()))
        };
        let mut is_lost: Vec<_> =
            old.findings.iter().map(|(_, sight)| *sight == Sight::Counted).collect();
        pairs.iter().flatten().for_each(|it| is_lost[*it] = false);
        let lost: Vec<_> = old
            .findings
            .iter()
            .zip(is_lost)
            .filter_map(|((it, _), is_lost)| is_lost.then_some(it))
            .collect();
        let in_file = |findings: &[&Finding]| {
            let veil = veil(&findings[0].place.path)?;
            Some(findings.iter().map(|it| Hidden::new(it, true, veil.clone())).collect::<Vec<_>>())
        };
        lost.chunk_by(|one, other| one.place.path == other.place.path)
            .filter_map(in_file)
            .flatten()
            .collect()
    }
}
