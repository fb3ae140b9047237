//! What the shuffled runs already say about the tests that came before one.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::stress::adapters::Adapter;
use crate::stress::record::{RunRecord, Status, TestId};

pub(super) struct Evidence<'a> {
    victim: TestId,
    runs: Vec<Run<'a>>,
}

struct Run<'a> {
    record: &'a RunRecord,
    /// The victim's.
    status: Status,
    before: FxHashSet<TestId>,
}

impl<'a> Evidence<'a> {
    pub(super) fn of(victim: &TestId, records: &'a [RunRecord], adapter: &Adapter) -> Self {
        let unit = adapter.unit(victim);
        let run = |record: &'a RunRecord| {
            let units = record.executed().map(|it| adapter.unit(&it.id));
            let before = units.take_while(|it| *it != unit).filter(|it| it.name != it.file);
            let before =
                before.filter(|it| it.file == unit.file || adapter.mixes_files()).collect();
            Some(Run { record, status: record.status(victim)?, before })
        };
        Self { runs: records.iter().filter_map(run).collect(), victim: unit }
    }

    /// Of the runs that gave this result, the one that most other tests shared it in, and then the shortest.
    pub(super) fn best_run(&self, sign: Status, others: &[&TestId]) -> Option<&'a RunRecord> {
        let shared =
            |run: &Run| others.iter().filter(|it| run.record.status(it) == Some(sign)).count();
        let runs = self.runs.iter().filter(|it| it.status == sign);
        Some(runs.min_by_key(|it| (Reverse(shared(it)), it.before.len()))?.record)
    }

    fn before(&self, record: &RunRecord) -> impl Iterator<Item = &TestId> {
        self.runs.iter().filter(move |it| std::ptr::eq(it.record, record)).flat_map(|it| &it.before)
    }

    /// Lists to try in turn: the tests that best account for every run, and then all that came before in this one.
    pub(super) fn suspects(
        &self,
        record: &RunRecord,
        sign: Status,
        known: &[TestId],
    ) -> Vec<Vec<TestId>> {
        let rank = |test: &TestId| {
            let after = |is_sign| {
                self.runs
                    .iter()
                    .filter(|it| (it.status == sign) == is_sign && it.before.contains(test))
                    .count()
            };
            (
                Reverse(after(true)),
                after(false),
                !known.contains(test),
                test.file != self.victim.file,
            )
        };
        let mut all: Vec<_> = self.before(record).cloned().collect();
        all.sort_by_cached_key(|it| (rank(it), it.clone()));
        let best = all.first().map(rank);
        let likeliest = all.iter().take_while(|it| Some(rank(it)) == best).cloned().collect();
        let mut lists = vec![likeliest, all];
        lists.dedup();
        lists
    }

    /// Each as a test that is named after it.
    pub(super) fn files_before(&self, record: &RunRecord) -> Vec<TestId> {
        let files = self.before(record).map(|it| &it.file).filter(|it| **it != self.victim.file);
        let files: std::collections::BTreeSet<_> = files.collect();
        files.into_iter().map(|it| TestId { file: it.clone(), name: it.clone() }).collect()
    }

    /// Whether these came before in every run that gave this result.
    pub(super) fn points_at(&self, culprits: &[TestId], sign: Status) -> bool {
        let has = |run: &Run, culprit: &TestId| {
            run.before.contains(culprit)
                || culprit.name == culprit.file
                    && run.before.iter().any(|it| it.file == culprit.file)
        };
        self.runs
            .iter()
            .filter(|it| it.status == sign)
            .all(|run| culprits.iter().all(|it| has(run, it)))
    }
}
