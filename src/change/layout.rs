//! One side of a change as the pairing sees it: units, their statements, and the findings in them.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::units::digest;
use crate::finding::{Finding, HolderKind};
use crate::scan::{Statement, Unit, Word};

/// Stands for any word that the other side does not have at all, as is so after a rename.
pub(super) const RENAMED: Word = 0;

pub(super) struct Layout<'a> {
    pub units: &'a [Unit],
    pub sites: Vec<Site<'a>>,
    sites_by_unit: Vec<Vec<usize>>,
    files: FxHashMap<&'a str, Range<usize>>,
    helpers: FxHashMap<Word, Vec<usize>>,
    words_of_other_side: FxHashSet<Word>,
}

pub(super) struct Site<'a> {
    pub finding: &'a Finding,
    pub unit: usize,
    /// Its statement, and the statements within that. Empty for a finding outside the unit's body.
    pub statements: Range<usize>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        units: &'a [Unit],
        findings: impl Iterator<Item = &'a Finding>,
        other: &[Unit],
    ) -> Self {
        let mut layout = Self {
            units,
            sites: Vec::new(),
            sites_by_unit: vec![Vec::new(); units.len()],
            files: FxHashMap::default(),
            helpers: FxHashMap::default(),
            words_of_other_side: other.iter().flat_map(words).collect(),
        };
        for (at, unit) in units.iter().enumerate() {
            layout.files.entry(&unit.path).or_insert(at..at).end = at + 1;
            if unit.holder.kind == HolderKind::Helper {
                layout.helpers.entry(unit.holder.name).or_default().push(at);
            }
        }
        for finding in findings {
            let site = layout.site(finding);
            layout.sites_by_unit[site.unit].push(layout.sites.len());
            layout.sites.push(site);
        }
        layout
    }

    fn site(&self, finding: &'a Finding) -> Site<'a> {
        let file = self.files[finding.place.path.as_str()].clone();
        let unit = file.start
            + innermost(&self.units[file], |it| &it.holder.span, finding.offset).unwrap_or(0);
        let all = &self.units[unit].statements;
        let statements = innermost(all, |it| &it.span, finding.offset).map_or(0..0, |first| {
            first..all.partition_point(|it| it.span.start < all[first].span.end).max(first + 1)
        });
        Site { finding, unit, statements }
    }

    pub(super) fn sites_in(&self, unit: usize) -> &[usize] {
        &self.sites_by_unit[unit]
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// The units of the file that one is in.
    pub(super) fn file_of(&self, unit: usize) -> Range<usize> {
        self.files[self.units[unit].path.as_str()].clone()
    }

    pub(super) fn is_file(&self, unit: usize) -> bool {
        self.units[unit].holder.kind == HolderKind::File
    }

    /// Nothing for a unit with no code.
    pub(super) fn exact_code(&self, unit: usize) -> Option<u64> {
        let words: Vec<_> = words(&self.units[unit]).collect();
        (!words.is_empty()).then(|| digest(words))
    }

    /// Nothing for a unit of which most would have to be renamed.
    pub(super) fn code_but_for_renames(&self, unit: usize) -> Option<u64> {
        let words: Vec<_> = self.statements_but_for_renames(unit).flatten().collect();
        let renamed = words.iter().filter(|it| **it == RENAMED).count();
        (2 * renamed < words.len()).then(|| digest(words))
    }

    pub(super) fn statements_but_for_renames(
        &self,
        unit: usize,
    ) -> impl Iterator<Item = Vec<Word>> {
        self.units[unit].statements.iter().map(|it| self.but_for_renames(it))
    }

    pub(super) fn but_for_renames(&self, statement: &Statement) -> Vec<Word> {
        let known =
            |word: &Word| if self.words_of_other_side.contains(word) { *word } else { RENAMED };
        statement.words.iter().map(known).collect()
    }

    pub(super) fn unflagged(&self, unit: usize) -> Vec<&Statement> {
        let flagged: FxHashSet<_> =
            self.sites_in(unit).iter().flat_map(|it| self.sites[*it].statements.clone()).collect();
        let statements = self.units[unit].statements.iter().enumerate();
        statements.filter(|(at, _)| !flagged.contains(at)).map(|(_, it)| it).collect()
    }

    /// The words of a site's own statement.
    pub(super) fn own_code(&self, site: usize) -> u64 {
        let Site { unit, statements, finding } = &self.sites[site];
        let own = &self.units[*unit].statements[statements.clone()];
        digest((&finding.code, own.iter().map(|it| &it.words).collect::<Vec<_>>()))
    }

    /// The statements before and after a site's.
    pub(super) fn neighbours(&self, site: usize) -> [Option<Vec<Word>>; 2] {
        let Site { unit, statements, .. } = &self.sites[site];
        let all = Some(&self.units[*unit].statements).filter(|_| !statements.is_empty());
        [statements.start.wrapping_sub(1), statements.end]
            .map(|at| Some(self.but_for_renames(all?.get(at)?)))
    }

    /// The other units that run when this one does: its file's top level and hooks, and the helpers
    /// that any of those name.
    pub(super) fn reached_from(&self, unit: usize) -> Vec<usize> {
        let holder = &self.units[unit].holder;
        let runs_with = |at: &usize| {
            let other = &self.units[*at].holder;
            matches!(other.kind, HolderKind::Hook | HolderKind::File)
                && other.scope.contains(&holder.span.start)
        };
        let mut reached: Vec<_> = self.file_of(unit).filter(runs_with).chain([unit]).collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let mut next = 0;
        while let Some(&at) = reached.get(next) {
            // The top level names every helper that the file imports.
            let named = words(&self.units[at])
                .filter(|_| !self.is_file(at))
                .filter_map(|it| self.helpers.get(&it));
            reached.extend(named.flatten().filter(|it| seen.insert(**it)));
            next += 1;
        }
        reached.retain(|it| *it != unit);
        reached
    }
}

fn words(unit: &Unit) -> impl Iterator<Item = Word> {
    unit.statements.iter().flat_map(|it| it.words.iter().copied())
}

/// The last of some spans that holds an offset. They are in the order in which they start.
fn innermost<T>(items: &[T], span: impl Fn(&T) -> &Range<u32>, offset: u32) -> Option<usize> {
    let started = items.partition_point(|it| span(it).start <= offset);
    items[..started].iter().rposition(|it| span(it).contains(&offset))
}
