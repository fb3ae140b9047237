//! Says which test, hook or helper each one has become. Code is strong evidence, and titles are weak.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layout::Layout;
use super::likeness::{Feature, Likeness};
use crate::finding::HolderKind;
use crate::scan::Word;

/// A pair with less evidence than this is two different units. Equal code alone is worth 1.
const ENOUGH: f64 = 0.6;
const SAME_PLACE_AND_TITLE: f64 = 0.5;
const SAME_TITLE: f64 = 0.4;
/// In proportion to the words that two titles share.
const LIKE_TITLE: f64 = 0.2;
const SAME_FILE: f64 = 0.1;
/// The share of a unit's other code that must remain for it to count as the same but for findings.
const NEARLY_ALL: f64 = 0.9;
/// A feature of more units than this says too little to be worth finding candidates by.
const COMMON: usize = 64;

/// Each unit's partner on the other side.
pub(super) struct Partners {
    pub of_old: Vec<Option<usize>>,
    pub of_new: Vec<Option<usize>>,
}

struct Matcher<'m> {
    old: &'m Layout<'m>,
    new: &'m Layout<'m>,
    partners: Partners,
}

pub(super) fn partners(old: &Layout, new: &Layout) -> Partners {
    let partners =
        Partners { of_old: vec![None; old.units.len()], of_new: vec![None; new.units.len()] };
    let mut matcher = Matcher { old, new, partners };
    let place = |side: &Layout, at: usize| digest((&side.units[at].path, side.units[at].holder.id));
    let path = |side: &Layout, at: usize| digest(&side.units[at].path);
    let name = |side: &Layout, at: usize| side.units[at].holder.name;
    // What was in a file that is gone is looked for in new files first.
    let name_and_fate = |side: &Layout, at: usize| {
        let path = &side.units[at].path;
        digest((name(side, at), old.has_file(path) && new.has_file(path)))
    };
    let anywhere = |_: &Layout, _: usize| 0;

    matcher.by(|side, at| Some((place(side, at), side.exact_code(at))), |_, _| true);
    matcher.by(|side, at| side.is_file(at).then(|| path(side, at)), |_, _| true);
    // A test that only lost or gained a finding is itself, even if a copy of it turns up elsewhere.
    matcher.by(
        |side, at| Some(place(side, at)),
        |one, other| differ_by_findings(old, one, new, other),
    );
    let codes: [fn(&Layout, usize) -> Option<u64>; 2] =
        [|side, at| side.exact_code(at), |side, at| side.code_but_for_renames(at)];
    for code in codes {
        for within in [&name_and_fate as &dyn Fn(&Layout, usize) -> u64, &name, &path, &anywhere] {
            matcher.by(
                |side, at| Some((side.is_file(at), within(side, at), code(side, at)?)),
                |_, _| true,
            );
        }
    }
    matcher.by_likeness();
    matcher.partners
}

pub(super) fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn differ_by_findings(old: &Layout, one: usize, new: &Layout, other: usize) -> bool {
    let (before, after) = (old.sites_in(one).len(), new.sites_in(other).len());
    let words = |side: &Layout, at| {
        side.unflagged(at).iter().flat_map(|it| it.words.clone()).collect::<Vec<_>>()
    };
    let (old, new) = (words(old, one), words(new, other));
    // Any code may have taken the finding's place, so the share is of the side that has the finding.
    let whole = if before > after { old.len() } else { new.len() };
    before != after && shared(&old, &new) as f64 >= NEARLY_ALL * whole as f64
}

/// How many items two lists have in common, counting repeats.
fn shared(one: &[Word], other: &[Word]) -> usize {
    let mut counts: FxHashMap<Word, usize> = FxHashMap::default();
    for word in one {
        *counts.entry(*word).or_default() += 1;
    }
    let mut take = |word| counts.get_mut(word).filter(|it| **it > 0).map(|it| *it -= 1).is_some();
    other.iter().filter(|word| take(*word)).count()
}

fn unmatched(partners: &[Option<usize>]) -> Vec<usize> {
    (0..partners.len()).filter(|at| partners[*at].is_none()).collect()
}

impl Matcher<'_> {
    fn join(&mut self, old: usize, new: usize) {
        self.partners.of_old[old] = Some(new);
        self.partners.of_new[new] = Some(old);
    }

    fn by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&Layout, usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for old in unmatched(&self.partners.of_old) {
            if let Some(key) = key(self.old, old) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        for new in unmatched(&self.partners.of_new) {
            let queue = key(self.new, new).and_then(|key| waiting.get_mut(&key));
            if let Some(old) = queue.and_then(|it| it.pop_front_if(|old| fits(*old, new))) {
                self.join(old, new);
            }
        }
    }

    /// Joins what is left, the most alike first.
    fn by_likeness(&mut self) {
        let (olds, news) = (unmatched(&self.partners.of_old), unmatched(&self.partners.of_new));
        if olds.iter().all(|it| self.old.sites_in(*it).is_empty()) {
            return;
        }
        let likeness = Likeness::new(self.old, self.new);
        let keys = |side: &Layout, features: Vec<Feature>, at: usize| {
            let holder = &side.units[at].holder;
            let titles = [(holder.name, 0), (holder.id, digest(&side.units[at].path))];
            features.into_iter().chain(titles).collect::<Vec<_>>()
        };
        let mut index: FxHashMap<Feature, Vec<usize>> = FxHashMap::default();
        for &new in &news {
            for key in keys(self.new, likeness.of_new(new), new) {
                index.entry(key).or_default().push(new);
            }
        }
        let mut scored = Vec::new();
        for &old in &olds {
            let keys = keys(self.old, likeness.of_old(old), old);
            let lists = keys.iter().filter_map(|it| index.get(it)).filter(|it| it.len() <= COMMON);
            let mut candidates: Vec<_> = lists.flatten().copied().collect();
            candidates.sort_unstable();
            candidates.dedup();
            candidates.retain(|new| self.old.is_file(old) == self.new.is_file(*new));
            scored.extend(
                candidates
                    .into_iter()
                    .map(|new| {
                        let code = likeness.between(old, new);
                        (code + self.circumstances(old, new), old, new)
                    })
                    .filter(|(score, ..)| *score >= ENOUGH),
            );
        }
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, old, new) in scored {
            if self.partners.of_old[old].is_none() && self.partners.of_new[new].is_none() {
                self.join(old, new);
            }
        }
    }

    /// The evidence apart from the code.
    fn circumstances(&self, old: usize, new: usize) -> f64 {
        let (old, new) = (&self.old.units[old], &self.new.units[new]);
        let is_same_file = old.path == new.path;
        // Hooks have no titles to speak of.
        let is_titled = matches!(old.holder.kind, HolderKind::Test | HolderKind::Helper);
        let title = if is_same_file && old.holder.id == new.holder.id {
            SAME_PLACE_AND_TITLE
        } else if old.holder.name == new.holder.name && (is_titled || is_same_file) {
            SAME_TITLE
        } else {
            0.0
        };
        let words = (old.head.len() + new.head.len()).max(1);
        let overlap = 2.0 * shared(&old.head, &new.head) as f64 / words as f64;
        title + LIKE_TITLE * overlap + if is_same_file { SAME_FILE } else { 0.0 }
    }
}
