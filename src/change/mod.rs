//! What became of the findings between a commit and now: which are new, which only moved, and which
//! went out of sight. It knows nothing of the baseline.
//!
//! Both trees are scanned by this release, and where their configurations differ each is scanned
//! under both. So a difference is due to the code, to a setting or to a file's place, and which
//! of them is known.

mod causes;
mod hidden;
mod layout;
mod likeness;
mod pairing;
mod side;
mod units;
mod version;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Config;
use crate::finding::{Allow, Finding, LeftOut, Scan};
use crate::project::is_setting;
use crate::scan::Unit;
use crate::source::{Snapshot, Source};
use causes::Tracer;
pub use causes::{Cause, Longer};
use hidden::Search;
pub use hidden::{Hidden, Veil, hidden_by_settings};
use layout::Layout;
pub use side::Tree;
use side::{Side, Sight, key};
pub use version::Version;

/// For each finding of the new side, the one of the old side that it was.
type Pairs = Vec<Option<usize>>;

/// The commit that a change starts from.
#[derive(Clone, Copy)]
pub struct Base<'a> {
    pub tree: &'a Snapshot,
    pub config: &'a Config,
    /// It is compared with the index, and not with the working tree.
    pub is_for_index: bool,
}

/// Findings of one rule that went from one file to another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub rule: String,
    pub from: String,
    pub to: String,
}

#[derive(Default)]
pub struct Change<'a> {
    /// The sorted paths whose content differs.
    pub edited: Vec<String>,
    /// The base under its own configuration. It covers only the files whose findings may differ.
    pub before: Scan,
    /// The findings that the base did not have, each with its cause if that lies elsewhere.
    pub added: Vec<(&'a Finding, Option<Cause>)>,
    pub moves: BTreeMap<Move, usize>,
    pub hidden: Vec<Hidden>,
    pub longer: Vec<Longer>,
    pub new_allows: Vec<&'a Allow>,
    /// New files that declare tests and are not scanned.
    pub left_out: Vec<&'a LeftOut>,
}

impl<'a> Change<'a> {
    /// `scan` is of all that is compared of `now`. `suspects` are compared even if nothing that they rest on was edited.
    pub fn between(base: Base, now: Tree, scan: &'a Scan, suspects: &[&str]) -> Self {
        let then = Tree { source: base.tree, config: base.config, ..now };
        let edited = base.tree.changes(now.source);
        let is_reconfigured = !now.config.differences(base.config).is_empty();
        if edited.is_empty() && !is_reconfigured {
            return Self::default();
        }
        let affected = if is_reconfigured {
            let mut all = [base.tree.paths(), now.source.paths()].concat();
            all.sort_unstable();
            all.dedup();
            all
        } else {
            let everywhere = edited.iter().any(|it| is_setting(it));
            crate::scan::affected(scan, &edited, suspects.iter().copied(), everywhere)
        };
        let is_affected =
            |path: &str| affected.binary_search_by(|it| it.as_str().cmp(path)).is_ok();
        let is_edited = |path: &str| edited.binary_search_by(|it| it.as_str().cmp(path)).is_ok();

        let before = then.scan(base.config, &affected);
        let (mut old, mut new) = (Side::default(), Side::default());
        old.absorb(&before, |_| Some(Sight::Counted));
        new.absorb(scan, |path| is_affected(path).then_some(Sight::Counted));
        if is_reconfigured {
            old.absorb(&then.scan(now.config, &affected), |_| Some(Sight::Configured));
            new.absorb(&now.scan(base.config, &affected), |_| Some(Sight::Configured));
        }
        let search = Search { base, before: &before, now, scan };
        let has_fewer = |it: &Finding| {
            scan.count(&it.place.path, &it.rule) < before.count(&it.place.path, &it.rule)
        };
        let mut counts: Vec<_> = before.findings.iter().collect();
        counts.sort_by_key(|it| (&it.place.path, &it.rule));
        counts.dedup_by_key(|it| (&it.place.path, &it.rule));
        if counts.into_iter().any(has_fewer) || edited.iter().any(|it| search.newly_omits(it)) {
            let may_hold_them = |path: &&String| {
                is_edited(path) || before.file(path).is_some() && scan.file(path).is_none()
            };
            let paths: Vec<_> = affected.iter().filter(may_hold_them).cloned().collect();
            old.reveal(then, &before, &paths);
            new.reveal(now, scan, &paths);
        }
        old.drop_untouched(&mut new, is_edited);

        let pairs = pair(&old, then.source, &new, now.source);
        let is_new_file =
            |it: &&LeftOut| it.has_tests && is_edited(&it.path) && !base.tree.has(&it.path);
        let mut change = Self {
            hidden: search.hidden(&old, &new, &pairs),
            new_allows: new_allows(
                &before,
                scan.allows.iter().filter(|it| is_affected(&it.place.path)),
            ),
            left_out: scan.left_out.iter().filter(is_new_file).collect(),
            ..Self::default()
        };
        change.follow_counted(&old, &new, &pairs, scan, &Tracer::new(base.tree, scan, &edited));
        Self { edited, before, ..change }
    }

    /// Sorts what is counted now into the new, the moved and the lengthened.
    fn follow_counted(
        &mut self,
        old: &Side,
        new: &Side,
        pairs: &Pairs,
        scan: &'a Scan,
        tracer: &Tracer,
    ) {
        let (mut added, mut kept) = (FxHashSet::default(), Vec::new());
        for ((finding, _), partner) in
            new.findings.iter().zip(pairs).filter(|(it, _)| it.1 == Sight::Counted)
        {
            // What comes out of a place that is not scanned is new to the gate.
            match partner.map(|it| &old.findings[it]) {
                Some((was, Sight::Counted | Sight::Configured)) => kept.push((was, finding)),
                _ => _ = added.insert(key(finding)),
            }
        }
        let is_added = |it: &&Finding| !added.is_empty() && added.contains(&key(it));
        self.added =
            scan.findings.iter().filter(is_added).map(|it| (it, tracer.cause(it))).collect();
        for (was, now) in kept.iter().filter(|(was, now)| was.place.path != now.place.path) {
            let (rule, from, to) =
                (now.rule.clone(), was.place.path.clone(), now.place.path.clone());
            *self.moves.entry(Move { rule, from, to }).or_default() += 1;
        }
        self.longer = tracer.longer(kept.into_iter());
    }

    pub fn edits(&self, path: &str) -> bool {
        self.edited.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }

    /// The new findings of a rule in a file.
    pub fn added_to(&self, path: &str, rule: &str) -> Vec<&'a Finding> {
        let rest =
            &self.added[self.added.partition_point(|(it, _)| it.place.path.as_str() < path)..];
        let in_file = rest.iter().map(|(it, _)| *it).take_while(|it| it.place.path == path);
        in_file.filter(|it| it.rule == rule).collect()
    }

    pub fn moved_to(&self, path: &str, rule: &str) -> usize {
        self.moves
            .iter()
            .filter(|(it, _)| it.to == path && it.rule == rule)
            .map(|(_, count)| count)
            .sum()
    }
}

fn pair(old: &Side, then: &dyn Source, new: &Side, now: &dyn Source) -> Pairs {
    if old.findings.is_empty() || new.findings.is_empty() {
        return vec![None; new.findings.len()];
    }
    pair_in((old, &old.units(then)), (new, &new.units(now)))
}

fn pair_in((old, old_units): (&Side, &[Unit]), (new, new_units): (&Side, &[Unit])) -> Pairs {
    pairing::pair(
        &Layout::new(old_units, old.findings.iter().map(|(it, _)| it), new_units),
        &Layout::new(new_units, new.findings.iter().map(|(it, _)| it), old_units),
        |site| new.findings[site].1 == Sight::InProduct,
    )
}

fn new_allows<'a>(before: &Scan, allows: impl Iterator<Item = &'a Allow>) -> Vec<&'a Allow> {
    let key = |it: &Allow| (it.rule.clone(), it.reason.clone(), it.fault.map(|it| it as u8));
    let mut old: FxHashMap<_, usize> = FxHashMap::default();
    for allow in &before.allows {
        *old.entry(key(allow)).or_default() += 1;
    }
    allows
        .filter(|it| {
            old.get_mut(&key(it)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        })
        .collect()
}
