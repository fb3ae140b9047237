//! Pairs the findings of two scans one to one, so that what only moved is not taken for new.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::{Finding, Scan};

/// A change: the scan before it, and which files to compare.
pub struct Change {
    /// Covers the `affected` files only.
    pub before: Scan,
    /// The sorted paths whose content differs.
    pub edited: Vec<String>,
    /// The sorted paths whose findings may differ. The findings of all others are taken as unchanged.
    pub affected: Vec<String>,
}

#[derive(Default)]
pub(super) struct Pairing<'b, 'a> {
    /// Each finding that was there before, with what it is now.
    pub pairs: Vec<(&'b Finding, &'a Finding)>,
    pub new: Vec<&'a Finding>,
}

/// A finding, and whether its test or function is missing from the same file of the other scan.
#[derive(Clone, Copy)]
struct Side<'f> {
    finding: &'f Finding,
    is_displaced: bool,
}

/// What two findings must share; `None` if a finding cannot be paired this way.
type Key<'f> = Option<(&'f str, u64, &'f str)>;

/// The ways to pair, surest first. A finding whose test is in both scans pairs only within that
/// test, so fixing one test does not pay for a new finding in another.
const STAGES: [for<'f> fn(Side<'f>) -> Key<'f>; 7] = [
    // Untouched.
    |it| {
        Some((
            &it.finding.place.path,
            it.finding.owner.id ^ it.finding.owner.body,
            &it.finding.code,
        ))
    },
    // The test was renamed, or moved, with its body as it was.
    |it| it.is_displaced.then_some((it.title(), it.finding.owner.body, &it.finding.code)),
    |it| it.is_displaced.then_some(("", it.finding.owner.body, &it.finding.code)),
    // The test was edited.
    |it| Some((&it.finding.place.path, it.finding.owner.id, &it.finding.code)),
    |it| Some((&it.finding.place.path, it.finding.owner.id, "")),
    // It was edited and moved, or edited and renamed.
    |it| (it.is_displaced && !it.title().is_empty()).then_some((it.title(), 0, "")),
    |it| it.is_displaced.then_some((&it.finding.place.path, 0, "")),
];

impl<'f> Side<'f> {
    fn title(self) -> &'f str {
        &self.finding.owner.name
    }
}

impl Change {
    pub(super) fn affects(&self, path: &str) -> bool {
        self.affected.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }

    pub(super) fn pair<'a>(&self, after: &'a Scan) -> Pairing<'_, 'a> {
        let (mut old, mut new) = (self.sides(&self.before, after), self.sides(after, &self.before));
        let mut pairs = Vec::new();
        for key in STAGES {
            pair_by(&mut old, &mut new, &mut pairs, key, key);
        }
        // Code was taken out of a test into a new helper, or a helper was put in line.
        fn by_code(it: Side<'_>) -> Key<'_> {
            Some(("", 0, &it.finding.code))
        }
        fn in_helper(it: Side<'_>) -> Key<'_> {
            by_code(it).filter(|_| it.is_displaced && it.finding.test.is_none())
        }
        pair_by(&mut old, &mut new, &mut pairs, by_code, in_helper);
        pair_by(&mut old, &mut new, &mut pairs, in_helper, by_code);
        Pairing { pairs, new: new.into_iter().map(|it| it.finding).collect() }
    }

    fn sides<'s>(&self, scan: &'s Scan, other: &Scan) -> Vec<Side<'s>> {
        let files = other.files.iter().filter(|file| self.affects(&file.path));
        let owners: FxHashSet<_> =
            files.flat_map(|file| file.owners.iter().map(|id| (file.path.as_str(), *id))).collect();
        let side = |finding: &'s Finding| Side {
            finding,
            is_displaced: !owners.contains(&(finding.place.path.as_str(), finding.owner.id)),
        };
        scan.findings.iter().filter(|it| self.affects(&it.place.path)).map(side).collect()
    }
}

fn pair_by<'b, 'a>(
    old: &mut Vec<Side<'b>>,
    new: &mut Vec<Side<'a>>,
    pairs: &mut Vec<(&'b Finding, &'a Finding)>,
    old_key: for<'f> fn(Side<'f>) -> Key<'f>,
    new_key: for<'f> fn(Side<'f>) -> Key<'f>,
) {
    let mut taken = vec![false; old.len()];
    // Among findings that are alike, those of equal length go together first.
    for same_length in [true, false] {
        let length = |it: Side| it.finding.ms.filter(|_| same_length).map(f64::to_bits);
        let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (index, &side) in old.iter().enumerate().filter(|(index, _)| !taken[*index]) {
            if let Some(key) = old_key(side) {
                waiting
                    .entry((side.finding.rule.as_str(), key, length(side)))
                    .or_default()
                    .push_back(index);
            }
        }
        new.retain(|&side| {
            let partner = new_key(side).and_then(|key| {
                waiting.get_mut(&(side.finding.rule.as_str(), key, length(side)))?.pop_front()
            });
            if let Some(index) = partner {
                taken[index] = true;
                pairs.push((old[index].finding, side.finding));
            }
            partner.is_none()
        });
    }
    let mut taken = taken.into_iter();
    old.retain(|_| taken.next() == Some(false));
}

impl Pairing<'_, '_> {
    /// How many findings of a rule went from one file to another, as (rule, from, to).
    pub(super) fn moves(&self) -> BTreeMap<(&str, &str, &str), usize> {
        let mut moves = BTreeMap::new();
        for (old, new) in self.pairs.iter().filter(|(old, new)| old.place.path != new.place.path) {
            *moves
                .entry((new.rule.as_str(), old.place.path.as_str(), new.place.path.as_str()))
                .or_default() += 1;
        }
        moves
    }
}
