//! What a number of runs showed of each test. Summaries merge, so runs can come from many machines and nights.

mod format;
mod missing;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use super::order::Dependence;
use super::record::{RunOutcome, RunRecord, Status, TestId};
use super::shake::Race;

const DAY_MS: u64 = 86_400_000;
/// The chance that is left of being wrong about the failure rate that clean runs rule out.
const DOUBT: f64 = 0.05;

#[derive(Default)]
pub struct Summary {
    pub command: Vec<String>,
    /// Oldest first.
    pub runs: Vec<Run>,
    pub tests: BTreeMap<TestId, History>,
    pub orders: Vec<Dependence>,
    pub races: Vec<Race>,
}

pub struct Run {
    /// Tells a run that is in two summaries from two runs.
    id: String,
    /// Its `cases` are in the summary's `tests`.
    pub record: RunRecord,
}

#[derive(Default)]
pub struct History {
    /// One for each run; none where the run says nothing of the test.
    pub results: Vec<Option<Status>>,
    /// The latest failure's.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Flaky,
    AlwaysFailing,
    Passing,
    Skipped,
}

/// The passes since a test last failed, and the days, in UTC, that had passes and no failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streak {
    pub runs: usize,
    pub nights: usize,
}

impl Summary {
    pub fn new(command: &[String], mut records: Vec<RunRecord>) -> Self {
        records.sort_by_key(|it| it.started_ms);
        missing::mark(&mut records);
        let mut summary = Self { command: command.to_vec(), ..Self::default() };
        let (count, random) = (records.len(), RandomState::new());
        for (index, mut record) in records.into_iter().enumerate() {
            let cases = std::mem::take(&mut record.cases);
            for case in cases.into_iter().filter(|_| record.outcome != RunOutcome::Interrupted) {
                summary.note(case.id, index, count, Some(case.status), case.message);
            }
            summary.runs.push(Run { id: format!("{:016x}", random.hash_one(index)), record });
        }
        // A hook or a file that fails to load is reported only when it fails, so a green run is its pass.
        for history in
            summary.tests.values_mut().filter(|it| it.verdict() == Verdict::AlwaysFailing)
        {
            let green = history
                .results
                .iter_mut()
                .zip(&summary.runs)
                .filter(|(_, run)| run.record.outcome == RunOutcome::Green);
            green.for_each(|(result, _)| _ = result.get_or_insert(Status::Passed));
        }
        summary
    }

    fn note(
        &mut self,
        id: TestId,
        run: usize,
        runs: usize,
        status: Option<Status>,
        message: Option<String>,
    ) {
        let history = self.tests.entry(id).or_default();
        history.results.resize(runs, None);
        history.results[run] = history.results[run].max(status);
        history.message = message.or(history.message.take());
    }

    /// A run counts once, however many of the summaries hold it.
    pub fn merge(mut parts: Vec<Self>) -> Self {
        parts.sort_by_key(|part| part.runs.last().map(|it| it.record.started_ms));
        let key = |run: &Run| (run.record.started_ms, run.id.clone());
        let keys: Vec<Vec<_>> =
            parts.iter().map(|part| part.runs.iter().map(key).collect()).collect();
        let runs: BTreeMap<_, _> = parts
            .iter_mut()
            .flat_map(|part| part.runs.drain(..))
            .map(|run| (key(&run), run))
            .collect();
        let mut merged = Self { runs: runs.into_values().collect(), ..Self::default() };
        for (part, keys) in parts.into_iter().zip(keys) {
            let places: Vec<_> =
                keys.iter().map(|it| merged.runs.partition_point(|run| key(run) < *it)).collect();
            // A later failure may have another cause.
            let has_failed = |test: &TestId| part.tests.get(test).is_some_and(|it| it.failed() > 0);
            merged.orders.retain(|it| !it.victims.iter().any(has_failed));
            merged.orders.extend(part.orders);
            merged.races.retain(|it| !has_failed(&it.test));
            merged.races.extend(part.races);
            for (id, history) in part.tests {
                let into = merged.tests.entry(id).or_default();
                into.results.resize(merged.runs.len(), None);
                places
                    .iter()
                    .zip(history.results)
                    .for_each(|(&at, status)| into.results[at] = into.results[at].max(status));
                into.message = history.message.or(into.message.take());
            }
            merged.command = part.command;
        }
        merged
    }

    pub fn is_green(&self) -> bool {
        !self.runs.is_empty() && self.runs.iter().all(|it| it.record.outcome == RunOutcome::Green)
    }

    /// The tests with a verdict, those that fail most often first.
    pub fn with(&self, verdict: Verdict) -> Vec<(&TestId, &History)> {
        let mut tests: Vec<_> =
            self.tests.iter().filter(|(_, it)| it.verdict() == verdict).collect();
        tests.sort_by(|(_, one), (_, other)| {
            (other.failed() * one.executed()).cmp(&(one.failed() * other.executed()))
        });
        tests
    }

    /// Whether an order or a schedule has been shown to decide a test's result.
    pub fn is_explained(&self, test: &TestId) -> bool {
        self.orders.iter().any(|it| it.victims.contains(test))
            || self.races.iter().any(|it| it.test == *test)
    }

    /// The tests that are known both to pass and to fail, in the runs or in a search for a cause.
    pub fn flaky(&self) -> Vec<(&TestId, &History)> {
        let mut tests = self.with(Verdict::AlwaysFailing);
        tests.retain(|(id, _)| self.is_explained(id));
        tests.extend(self.with(Verdict::Flaky));
        tests
    }

    /// The runs in which a test failed, each with its number.
    pub fn failures<'s>(
        &'s self,
        history: &'s History,
    ) -> impl DoubleEndedIterator<Item = (usize, &'s RunRecord)> {
        let runs = self.runs.iter().zip(&history.results).enumerate();
        runs.filter(|(_, (_, status))| is_failure(**status))
            .map(|(index, (run, _))| (index + 1, &run.record))
    }

    /// Runs that skipped the test, or said nothing of it, neither add to the streak nor end it.
    pub fn streak(&self, history: &History) -> Streak {
        let last_failure = self.failures(history).next_back();
        let since = self
            .runs
            .iter()
            .zip(&history.results)
            .skip(last_failure.map_or(0, |(number, _)| number));
        let mut days: Vec<_> = since
            .filter(|(_, status)| **status == Some(Status::Passed))
            .map(|(run, _)| run.record.started_ms / DAY_MS)
            .collect();
        let runs = days.len();
        days.dedup();
        days.retain(|day| last_failure.is_none_or(|(_, run)| run.started_ms / DAY_MS != *day));
        Streak { runs, nights: days.len() }
    }
}

fn is_failure(status: Option<Status>) -> bool {
    status > Some(Status::Passed)
}

impl History {
    /// A pass after a retry was a failure first.
    pub fn failed(&self) -> usize {
        self.results.iter().filter(|it| is_failure(**it)).count()
    }

    /// The runs in which it both failed and passed.
    pub fn mixed(&self) -> usize {
        self.results.iter().filter(|it| **it == Some(Status::PassedOnRetry)).count()
    }

    pub fn executed(&self) -> usize {
        self.results.iter().filter(|it| **it > Some(Status::Skipped)).count()
    }

    pub fn verdict(&self) -> Verdict {
        let has_passed = self
            .results
            .iter()
            .any(|it| matches!(it, Some(Status::Passed | Status::PassedOnRetry)));
        match (has_passed, self.failed() > 0) {
            (true, true) => Verdict::Flaky,
            (false, true) => Verdict::AlwaysFailing,
            (true, false) => Verdict::Passing,
            (false, false) => Verdict::Skipped,
        }
    }
}

/// The failure rate that so many clean runs rule out, if runs are independent.
pub fn ruled_out(clean_runs: usize) -> f64 {
    1.0 - DOUBT.powf(1.0 / clean_runs.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stress::record::CaseResult;

    #[test]
    fn a_hook_that_is_reported_only_when_it_fails_can_be_flaky() {
        let id = TestId { file: "a.test.ts".into(), name: "before all".into() };
        let run = |outcome, cases| RunRecord {
            started_ms: 0,
            duration_ms: 0,
            outcome,
            exit_code: None,
            seed: None,
            repeat: None,
            log: String::new(),
            plan: None,
            delays: 0,
            trace: None,
            cases,
        };
        let failure = run(
            RunOutcome::Failed,
            vec![CaseResult { id: id.clone(), status: Status::Failed, message: None, ms: None }],
        );
        let verdict = |other| {
            Summary::new(&[], vec![failure.clone(), run(other, Vec::new())]).tests[&id].verdict()
        };
        assert_eq!(verdict(RunOutcome::Green), Verdict::Flaky);
        assert_eq!(verdict(RunOutcome::Hung), Verdict::AlwaysFailing);
    }
}
