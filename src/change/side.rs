//! Every finding of one tree that could matter to a change: those that are counted, and those that
//! only a setting or their place keeps from being counted.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::config::{Config, Setting};
use crate::finding::{Finding, Holder, Scan};
use crate::scan::{self, Unit};
use crate::source::Source;

/// A tree, and the configuration that it has.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub source: &'a dyn Source,
    pub config: &'a Config,
    /// Where only a part of it is compared, the sorted files of that part, which no others call into.
    pub part: &'a [String],
}

impl Tree<'_> {
    /// Scans those of some files that the tree has.
    pub(super) fn scan(self, config: &Config, paths: &[String]) -> Scan {
        let present: Vec<_> = paths.iter().filter(|it| self.source.has(it)).cloned().collect();
        if present.is_empty() {
            Scan::default()
        } else {
            scan::scan_among(self.source, config, &present, self.part)
        }
    }

    /// For each finding, the settings that would each bring it back if they were as in `other`.
    /// Where only several together would, that is all of them.
    pub(super) fn culprits(self, other: &Config, findings: &[&Finding]) -> Vec<Vec<&'static str>> {
        let changed = self.config.differences(other);
        let paths: Vec<_> = findings.iter().map(|it| it.place.path.clone()).collect();
        let restored =
            |it: &Setting| (it.key, self.scan(&self.config.taking(&[*it], other), &paths));
        let scans: Vec<_> = changed.iter().filter(|_| changed.len() > 1).map(restored).collect();
        let culprits = |finding: &&Finding| {
            let shows = |scan: &Scan| {
                scan.findings_in(&finding.place.path)
                    .iter()
                    .any(|it| !it.is_advisory && key(it) == key(finding))
            };
            let alone: Vec<_> =
                scans.iter().filter(|(_, scan)| shows(scan)).map(|(key, _)| *key).collect();
            if alone.is_empty() { changed.iter().map(|it| it.key).collect() } else { alone }
        };
        findings.iter().map(culprits).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    Counted,
    /// Only the other tree's configuration would count it.
    Configured,
    /// Its file is left out, or an override covers it.
    Placed,
    /// It would be a finding if its file were test code.
    InProduct,
}

#[derive(Default)]
pub(super) struct Side {
    pub findings: Vec<(Finding, Sight)>,
    seen: FxHashSet<Key>,
    holders: BTreeMap<String, Vec<Holder>>,
}

type Key = (String, String, u32);

pub(super) fn key(finding: &Finding) -> Key {
    (finding.place.path.clone(), finding.rule.clone(), finding.offset)
}

impl Side {
    /// Takes in what a scan adds to those before it, in the files for which `sight` has an answer.
    pub(super) fn absorb(&mut self, scan: &Scan, sight: impl Fn(&str) -> Option<Sight>) {
        for file in &scan.files {
            let Some(sight) = sight(&file.path) else { continue };
            self.holders.entry(file.path.clone()).or_insert_with(|| file.holders.clone());
            let gated = scan.findings_in(&file.path).iter().filter(|it| !it.is_advisory);
            let fresh: Vec<_> = gated.filter(|it| !self.seen.contains(&key(it))).collect();
            self.seen.extend(fresh.iter().map(|it| key(it)));
            self.findings.extend(fresh.into_iter().map(|it| (it.clone(), sight)));
        }
    }

    /// Takes in what some files would show if nothing about their place kept it out of `scan`.
    pub(super) fn reveal(&mut self, tree: Tree, scan: &Scan, paths: &[String]) {
        let sight = |path: &str| match (scan.file(path), scan.omission(path)) {
            (None, None) => Some(Sight::InProduct),
            (Some(_), _) if !tree.config.is_overridden_for(path) => None,
            _ => Some(Sight::Placed),
        };
        let unseen: Vec<_> = paths.iter().filter(|it| sight(it).is_some()).cloned().collect();
        let unscanned = unseen.iter().filter(|it| scan.file(it).is_none()).cloned().collect();
        self.absorb(&tree.scan(&tree.config.revealing(unscanned), &unseen), sight);
    }

    /// Drops the files that a change did not edit and that have the same findings on both sides.
    pub(super) fn drop_untouched(&mut self, other: &mut Self, is_edited: impl Fn(&str) -> bool) {
        let summary = |side: &Self| {
            let all = side.findings.iter();
            all.map(|(it, sight)| (key(it), *sight as u8, it.ms.map(f64::to_bits)))
                .collect::<FxHashSet<_>>()
        };
        let (ours, theirs) = (summary(self), summary(other));
        let differing: FxHashSet<_> =
            ours.symmetric_difference(&theirs).map(|((path, ..), ..)| path).collect();
        for side in [self, other] {
            side.holders.retain(|path, _| is_edited(path) || differing.contains(path));
            side.findings.retain(|(it, _)| side.holders.contains_key(&it.place.path));
        }
    }

    pub(super) fn units(&self, source: &dyn Source) -> Vec<Unit> {
        let files: Vec<_> =
            self.holders.iter().map(|(path, it)| (path.as_str(), it.as_slice())).collect();
        scan::sketch(source, &files)
    }
}
