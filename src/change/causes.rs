//! Traces new findings and longer delays to the edit behind them, so that one cause is told once.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::{Finding, Place, Scan};
use crate::project::is_setting;
use crate::source::Source;

/// An edit that made findings of code that was not edited.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Line(Place),
    /// The line is not known, but it is in one of these files.
    Files(Vec<String>),
}

/// A line whose edit made one delay or more longer.
#[derive(Clone, Debug)]
pub struct Longer {
    pub place: Place,
    /// The first such delay, before and after.
    pub from_ms: f64,
    pub to_ms: f64,
    pub help: String,
    pub delays: BTreeSet<Place>,
}

pub(super) struct Tracer<'a> {
    base: &'a dyn Source,
    scan: &'a Scan,
    edited: &'a [String],
    old_lines: RefCell<FxHashMap<String, FxHashSet<String>>>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(base: &'a dyn Source, scan: &'a Scan, edited: &'a [String]) -> Self {
        Self { base, scan, edited, old_lines: RefCell::default() }
    }

    fn is_edited(&self, path: &String) -> bool {
        self.edited.binary_search(path).is_ok()
    }

    fn is_new(&self, place: &Place) -> bool {
        let read = || {
            self.base
                .text(&place.path)
                .unwrap_or_default()
                .lines()
                .map(|it| it.trim().to_owned())
                .collect()
        };
        self.is_edited(&place.path)
            && !self
                .old_lines
                .borrow_mut()
                .entry(place.path.clone())
                .or_insert_with(read)
                .contains(place.source_line.trim())
    }

    /// The edited line that decides a finding, if that is not the finding's own.
    fn edited_origin<'f>(&self, finding: &'f Finding) -> Option<&'f Place> {
        finding.origins.iter().find(|it| self.is_new(it))
    }

    pub(super) fn cause(&self, finding: &Finding) -> Option<Cause> {
        let path = &finding.place.path;
        if let Some(origin) = self.edited_origin(finding).filter(|_| !self.is_new(&finding.place)) {
            return Some(Cause::Line(origin.clone()));
        }
        let linked =
            |other: &&String| self.scan.rests_on(path, other) || self.scan.rests_on(other, path);
        let near = self.edited.iter().filter(linked);
        let files: Vec<_> = near
            .chain(self.edited.iter().filter(|it| is_setting(it) && !linked(it)))
            .cloned()
            .collect();
        (!self.is_edited(path) && !files.is_empty()).then_some(Cause::Files(files))
    }

    pub(super) fn longer<'f>(
        &self,
        pairs: impl Iterator<Item = (&'f Finding, &'f Finding)>,
    ) -> Vec<Longer> {
        let is_delay = |it: &Finding| {
            self.scan.delays.binary_search_by_key(&&it.place, |it| &it.place).is_ok()
        };
        let mut by_line: BTreeMap<&Place, Longer> = BTreeMap::new();
        for (old, new) in pairs {
            let Some((from_ms, to_ms)) =
                old.ms.zip(new.ms).filter(|(from, to)| to > from && is_delay(new))
            else {
                continue;
            };
            let is_own_doing = old.place.source_line.trim() != new.place.source_line.trim();
            let place = self.edited_origin(new).filter(|_| !is_own_doing).unwrap_or(&new.place);
            let first = || Longer {
                place: place.clone(),
                from_ms,
                to_ms,
                help: new.help.clone(),
                delays: BTreeSet::new(),
            };
            by_line.entry(place).or_insert_with(first).delays.insert(new.place.clone());
        }
        by_line.into_values().collect()
    }
}
