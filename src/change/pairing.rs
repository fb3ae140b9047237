//! Pairs the findings of two trees one to one, so that what only moved is not taken for new.
//!
//! A finding pairs within the test that its own has become. It leaves that test only together with
//! the code round it, or for a hook or helper that the test runs. So fixing one test never pays for
//! a new finding in another.

use std::collections::VecDeque;
use std::hash::Hash;

use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::units::{Partners, digest, partners};
use crate::finding::HolderKind;
use crate::scan::Word;

/// How many look-alikes are tried for one finding.
const MOST_TRIED: usize = 64;

struct Pairing<'p> {
    old: &'p Layout<'p>,
    new: &'p Layout<'p>,
    units: Partners,
    of_old: Vec<Option<usize>>,
    of_new: Vec<Option<usize>>,
}

/// For each new site, the old one that it was. One for which `is_distant` holds is in code that any
/// test may call, so being called is no evidence for it.
pub(super) fn pair(
    old: &Layout,
    new: &Layout,
    is_distant: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let (of_old, of_new) = (vec![None; old.sites.len()], vec![None; new.sites.len()]);
    let mut pairing = Pairing { old, new, units: partners(old, new), of_old, of_new };
    let matched: Vec<_> = (0..old.units.len())
        .filter_map(|one| Some((old.sites_in(one), one, pairing.units.of_old[one]?)))
        .filter(|(sites, _, other)| !sites.is_empty() && !new.sites_in(*other).is_empty())
        .collect();
    for &(_, one, other) in &matched {
        pairing.in_place(one, other);
    }
    pairing.moved_with_neighbours();
    for &(sites, _, other) in &matched {
        pairing.by(
            sites,
            new.sites_in(other),
            |side, it| Some(digest(&side.sites[it].finding.code)),
            |_, _| true,
        );
        pairing.by(sites, new.sites_in(other), |_, _| Some(()), |_, _| true);
    }
    pairing.moved_to_what_runs_with_it(is_distant);
    let (olds, news) = pairing.left();
    let at_top =
        |side: &Layout, it: usize| side.is_file(side.sites[it].unit).then(|| side.own_code(it));
    pairing.by(&olds, &news, at_top, |_, _| true);
    pairing.of_new
}

impl Pairing<'_> {
    fn left(&self) -> (Vec<usize>, Vec<usize>) {
        let left = |partners: &[Option<usize>]| {
            (0..partners.len()).filter(|it| partners[*it].is_none()).collect()
        };
        (left(&self.of_old), left(&self.of_new))
    }

    /// Pairs free sites of one rule that have the same key and fit, in order.
    fn by<K: Hash + Eq>(
        &mut self,
        olds: &[usize],
        news: &[usize],
        key: impl Fn(&Layout, usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) {
        let (old_side, new_side) = (self.old, self.new);
        self.by_keys(olds, |it| key(old_side, it), news, |it| key(new_side, it), fits);
    }

    fn by_keys<K: Hash + Eq>(
        &mut self,
        olds: &[usize],
        old_key: impl Fn(usize) -> Option<K>,
        news: &[usize],
        new_key: impl Fn(usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) {
        let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for &old in olds.iter().filter(|it| self.of_old[**it].is_none()) {
            if let Some(key) = old_key(old) {
                waiting.entry((&self.old.sites[old].finding.rule, key)).or_default().push_back(old);
            }
        }
        for &new in news {
            let key = self.of_new[new].is_none().then(|| new_key(new)).flatten();
            let queue =
                key.and_then(|key| waiting.get_mut(&(&self.new.sites[new].finding.rule, key)));
            let partner = queue.and_then(|queue| {
                queue.remove(queue.iter().take(MOST_TRIED).position(|old| fits(*old, new))?)
            });
            if let Some(old) = partner {
                (self.of_old[old], self.of_new[new]) = (Some(new), Some(old));
            }
        }
    }

    /// Within one test, tells a finding from its twins: by what follows it, and by the diff.
    fn in_place(&mut self, one: usize, other: usize) {
        let (old, new) = (self.old, self.new);
        let (olds, news) = (old.sites_in(one), new.sites_in(other));
        let kept = kept_statements(
            old.statements_but_for_renames(one),
            new.statements_but_for_renames(other),
        );
        let old_place = |it: usize| kept.get(&old.sites[it].statements.start).copied();
        let new_place = |it: usize| Some(new.sites[it].statements.start);
        let with_next = |side: &Layout, it: usize| {
            let [_, next] = side.neighbours(it);
            Some((side.own_code(it), next))
        };
        self.by_keys(olds, old_place, news, new_place, |it, to| {
            with_next(old, it) == with_next(new, to)
        });
        self.by(olds, news, with_next, |_, _| true);
        self.by_keys(olds, old_place, news, new_place, |_, _| true);
        self.by(olds, news, |side, it| Some(side.own_code(it)), |_, _| true);
    }

    /// Tests were split or merged.
    fn moved_with_neighbours(&mut self) {
        let (old, new) = (self.old, self.new);
        let (of_old, of_new) = (self.units.of_old.clone(), self.units.of_new.clone());
        for which in [1, 0] {
            let key = |side: &Layout, it: usize| {
                Some((digest(&side.sites[it].finding.code), side.neighbours(it)[which].take()?))
            };
            let has_moved = |one: usize, other: usize| {
                let (from, to) =
                    (Stay::new(old, one, new, &of_old), Stay::new(new, other, old, &of_new));
                let neighbour = old.neighbours(one)[which].take().unwrap_or_default();
                let overlap = from.share_in(&to).max(to.share_in(&from));
                from.parts_with(&neighbour)
                    && to.parts_with(&neighbour)
                    && (old.neighbours(one) == new.neighbours(other)
                        || overlap >= 0.75
                        || overlap >= 0.5 && from.only_loses())
            };
            let (olds, news) = self.left();
            self.by(&olds, &news, key, has_moved);
        }
    }

    /// A finding went from a test to one of its hooks or helpers, or came back from there.
    fn moved_to_what_runs_with_it(&mut self, is_distant: impl Fn(usize) -> bool) {
        let (old, new) = (self.old, self.new);
        let sites_reached = |side: &Layout, unit: usize| {
            side.reached_from(unit)
                .into_iter()
                .flat_map(|it| side.sites_in(it).to_vec())
                .collect::<Vec<_>>()
        };
        let (olds, news) = self.left();
        if olds.is_empty() || news.is_empty() {
            return;
        }
        let units = |side: &Layout, sites: &[usize]| {
            let mut units: Vec<_> = sites.iter().map(|it| side.sites[*it].unit).collect();
            units.sort_unstable();
            units.dedup();
            units
        };
        let near = |_: &Layout, _: usize| Some(());
        for one in units(old, &olds) {
            match self.units.of_old[one] {
                Some(other) => {
                    self.by(old.sites_in(one), &sites_reached(new, other), near, |_, it| {
                        !is_distant(it)
                    })
                }
                // The test itself is gone, so only the same code in a hook of its file will do.
                None => {
                    let mates = old.file_of(one).filter_map(|it| self.units.of_old[it]);
                    let files: FxHashSet<_> = mates.map(|it| &new.units[it].path).collect();
                    let is_in_hook = |it: usize| {
                        let unit = &new.units[new.sites[it].unit];
                        unit.holder.kind == HolderKind::Hook && files.contains(&unit.path)
                    };
                    let hooked: Vec<_> =
                        news.iter().copied().filter(|it| is_in_hook(*it)).collect();
                    self.by(
                        old.sites_in(one),
                        &hooked,
                        |side, it| Some(side.own_code(it)),
                        |_, _| true,
                    );
                }
            }
        }
        for other in units(new, &news) {
            if let Some(one) = self.units.of_new[other] {
                self.by(&sites_reached(old, one), new.sites_in(other), near, |_, it| {
                    !is_distant(it)
                });
            }
        }
    }
}

/// The unit that holds a site, and that unit's partner on the other side.
struct Stay {
    /// Without the site's own.
    statements: Vec<Vec<Word>>,
    partner: Vec<Vec<Word>>,
}

impl Stay {
    fn new(side: &Layout, site: usize, other_side: &Layout, partners: &[Option<usize>]) -> Self {
        let site = &side.sites[site];
        let mut statements: Vec<_> = side.statements_but_for_renames(site.unit).collect();
        statements.drain(site.statements.clone());
        let partner = partners[site.unit]
            .into_iter()
            .flat_map(|it| other_side.statements_but_for_renames(it));
        Self { statements, partner: partner.collect() }
    }

    /// Whether the partner has this code less often. It may be wrapped there, as in a wait.
    fn parts_with(&self, words: &[Word]) -> bool {
        let times = |all: &[Vec<Word>]| {
            all.iter()
                .flat_map(|it| it.windows(words.len().max(1)))
                .filter(|it| *it == words)
                .count()
        };
        times(&self.partner) < times(&self.statements)
    }

    fn only_loses(&self) -> bool {
        let own: FxHashSet<_> = self.statements.iter().collect();
        self.partner.iter().all(|it| own.contains(it))
    }

    fn share_in(&self, other: &Self) -> f64 {
        let theirs: FxHashSet<_> = other.statements.iter().collect();
        self.statements.iter().filter(|it| theirs.contains(it)).count() as f64
            / self.statements.len().max(1) as f64
    }
}

/// For each statement that a diff leaves alone, its new position by its old.
fn kept_statements(
    old: impl Iterator<Item = Vec<Word>>,
    new: impl Iterator<Item = Vec<Word>>,
) -> FxHashMap<usize, usize> {
    let mut input = InternedInput::default();
    input.update_before(old);
    input.update_after(new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let stays = (0..input.before.len()).filter(|it| !diff.is_removed(*it as u32));
    stays.zip((0..input.after.len()).filter(|it| !diff.is_added(*it as u32))).collect()
}
