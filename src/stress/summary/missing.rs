//! A file that exits early, or declares its tests by chance, leaves a report with no failure in it.

use std::collections::{BTreeMap, BTreeSet};

use super::Summary;
use crate::stress::record::{RunOutcome, RunRecord, Status, TestId};

/// Tests are counted and not matched, as a title may hold a port or a time.
pub(super) fn mark(records: &mut [RunRecord]) {
    let counts: Vec<_> = records.iter().map(counts).collect();
    let mut most = BTreeMap::new();
    for (file, count) in counts.iter().flatten() {
        most.entry(file).and_modify(|it| *it = count.max(*it)).or_insert(count);
    }
    for (record, counts) in records.iter_mut().zip(&counts) {
        if record.outcome == RunOutcome::Green
            && most.iter().any(|(file, most)| counts.get(*file) < Some(*most))
        {
            record.outcome = RunOutcome::TestsMissing;
        }
    }
}

/// A failure does not count, as it may be that of a hook, which a good run does not report.
fn counts(record: &RunRecord) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for case in record.cases.iter().filter(|it| it.status != Status::Failed) {
        *counts.entry(case.id.file.clone()).or_default() += 1;
    }
    counts
}

impl Summary {
    /// The tests that passed in some run, and that a run with tests missing did not report.
    pub fn missing(&self) -> BTreeSet<&TestId> {
        let is_short = |at: usize| self.runs[at].record.outcome == RunOutcome::TestsMissing;
        let tests = self.tests.iter().filter(|(_, history)| {
            history.results.contains(&Some(Status::Passed))
                && history.results.iter().enumerate().any(|(at, it)| it.is_none() && is_short(at))
        });
        tests.map(|(id, _)| id).collect()
    }
}
