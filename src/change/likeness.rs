//! How alike the code of two units is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Layout, RENAMED};
use crate::finding::HolderKind;
use crate::scan::Word;

/// A word twice, or two words that follow each other in a statement.
pub(super) type Feature = (Word, Word);

#[derive(Default)]
struct Features {
    written: FxHashSet<Feature>,
    /// A word beside one that may have been renamed.
    hinted: FxHashSet<Feature>,
}

pub(super) struct Likeness {
    sides: [Vec<Features>; 2],
    /// In how many units of each side a feature is.
    counts: FxHashMap<Feature, [u32; 2]>,
}

impl Features {
    fn of(side: &Layout, unit: usize) -> Self {
        // That two tests sleep in the same words does not make them one. A helper may do little else.
        let statements = match side.units[unit].holder.kind {
            HolderKind::Test => side.unflagged(unit),
            _ => side.units[unit].statements.iter().collect(),
        };
        let pairs = |words: &[Word]| words.windows(2).map(|it| (it[0], it[1])).collect::<Vec<_>>();
        let mut features = Self::default();
        for statement in statements {
            features
                .written
                .extend(statement.words.iter().map(|it| (*it, *it)).chain(pairs(&statement.words)));
            let renamed = pairs(&side.but_for_renames(statement)).into_iter();
            features.hinted.extend(renamed.filter(|it| (it.0 == RENAMED) != (it.1 == RENAMED)));
        }
        features
    }

    fn all(&self) -> impl Iterator<Item = Feature> {
        self.written.iter().chain(&self.hinted).copied()
    }
}

impl Likeness {
    pub(super) fn new(old: &Layout, new: &Layout) -> Self {
        let sides = [old, new]
            .map(|side| (0..side.units.len()).map(|it| Features::of(side, it)).collect::<Vec<_>>());
        let mut counts: FxHashMap<_, [u32; 2]> = FxHashMap::default();
        for (side, units) in sides.iter().enumerate() {
            units
                .iter()
                .flat_map(Features::all)
                .for_each(|it| counts.entry(it).or_default()[side] += 1);
        }
        Self { sides, counts }
    }

    pub(super) fn of_old(&self, unit: usize) -> Vec<Feature> {
        self.sides[0][unit].all().collect()
    }

    pub(super) fn of_new(&self, unit: usize) -> Vec<Feature> {
        self.sides[1][unit].all().collect()
    }

    /// What every test has is little evidence of which test this is. The weights are whole numbers,
    /// so that their sum does not depend on the order.
    fn weight<'f>(&self, features: impl Iterator<Item = &'f Feature>) -> f64 {
        let units = |it| self.counts.get(it).map_or(1, |[old, new]| *old.max(new));
        features.map(|it| (1000.0 / f64::from(1 + units(it)).log2()) as u64).sum::<u64>() as f64
    }

    /// From 0 to 1. A hint is half a match.
    pub(super) fn between(&self, old: usize, new: usize) -> f64 {
        let (old, new) = (&self.sides[0][old], &self.sides[1][new]);
        let shared = 2.0 * self.weight(old.written.intersection(&new.written))
            + self.weight(old.hinted.intersection(&new.hinted));
        shared / self.weight(old.written.iter().chain(&new.written)).max(1.0)
    }
}
