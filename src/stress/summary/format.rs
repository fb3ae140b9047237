//! `summary.json`. `docs/stress.md` describes it for users.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{History, Run, Summary, Verdict};
use crate::stress::order::Dependence;
use crate::stress::record::{RunOutcome, RunRecord, Status, TestId};
use crate::stress::shake::Race;

const VERSION: u32 = 1;
const MARKS: [(char, Option<Status>); 5] = [
    ('P', Some(Status::Passed)),
    ('F', Some(Status::Failed)),
    ('R', Some(Status::PassedOnRetry)),
    ('S', Some(Status::Skipped)),
    ('-', None),
];

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    command: Vec<String>,
    runs: Vec<RunEntry>,
    tests: Vec<TestEntry>,
    #[serde(default)]
    orders: Vec<Dependence>,
    #[serde(default)]
    races: Vec<Race>,
}

#[derive(Serialize, Deserialize)]
struct RunEntry {
    id: String,
    started_ms: u64,
    duration_ms: u64,
    #[serde(with = "Outcome")]
    outcome: RunOutcome,
    exit_code: Option<i32>,
    seed: Option<u64>,
    repeat: Option<String>,
    log: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plan: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    delays: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "RunOutcome", rename_all = "kebab-case")]
enum Outcome {
    Green,
    Failed,
    Hung,
    NoReport,
    UnexplainedExit,
    NoTestExecuted,
    TestsMissing,
    Interrupted,
}

#[derive(Serialize, Deserialize)]
struct TestEntry {
    file: String,
    name: String,
    /// A mark for each run.
    results: String,
    message: Option<String>,
    #[serde(flatten, skip_deserializing)]
    derived: Derived,
}

/// For other programs. It follows from `results`, so it is never read back.
#[derive(Default, Serialize)]
struct Derived {
    verdict: &'static str,
    failed: usize,
    executed: usize,
    green_runs: usize,
    green_nights: usize,
}

impl Summary {
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let Versioned { version } = serde_json::from_str(text)?;
        if version != VERSION {
            bail!(
                "it has version {version}, and this release reads {VERSION}; upgrade flakeratchet"
            );
        }
        let file: File = serde_json::from_str(text)?;
        let tests =
            file.tests.into_iter().map(|it| it.read(file.runs.len())).collect::<Result<_>>()?;
        Ok(Self {
            command: file.command,
            runs: file.runs.into_iter().map(RunEntry::read).collect(),
            tests,
            orders: file.orders,
            races: file.races,
        })
    }

    pub fn to_json(&self) -> Result<String> {
        let tests = self.tests.iter().map(|(id, history)| self.entry(id, history)).collect();
        let file = File {
            version: VERSION,
            command: self.command.clone(),
            runs: self.runs.iter().map(RunEntry::of).collect(),
            tests,
            orders: self.orders.clone(),
            races: self.races.clone(),
        };
        Ok(serde_json::to_string_pretty(&file)? + "\n")
    }

    fn entry(&self, id: &TestId, history: &History) -> TestEntry {
        let verdict = match history.verdict() {
            Verdict::Flaky => "flaky",
            Verdict::AlwaysFailing if self.is_explained(id) => "flaky",
            Verdict::AlwaysFailing => "always-failing",
            Verdict::Passing => "passing",
            Verdict::Skipped => "skipped",
        };
        let streak = self.streak(history);
        let mark = |status| MARKS.iter().find(|(_, it)| it == status).map(|(mark, _)| *mark);
        TestEntry {
            file: id.file.clone(),
            name: id.name.clone(),
            results: history.results.iter().filter_map(mark).collect(),
            message: history.message.clone(),
            derived: Derived {
                verdict,
                failed: history.failed(),
                executed: history.executed(),
                green_runs: streak.runs,
                green_nights: streak.nights,
            },
        }
    }
}

impl RunEntry {
    fn of(run: &Run) -> Self {
        let RunRecord {
            started_ms,
            duration_ms,
            outcome,
            exit_code,
            seed,
            repeat,
            log,
            plan,
            delays,
            ..
        } = run.record.clone();
        let delays = plan.is_some().then_some(delays);
        Self {
            id: run.id.clone(),
            started_ms,
            duration_ms,
            outcome,
            exit_code,
            seed,
            repeat,
            log,
            plan,
            delays,
        }
    }

    fn read(self) -> Run {
        let Self {
            id,
            started_ms,
            duration_ms,
            outcome,
            exit_code,
            seed,
            repeat,
            log,
            plan,
            delays,
        } = self;
        Run {
            id,
            record: RunRecord {
                started_ms,
                duration_ms,
                outcome,
                exit_code,
                seed,
                repeat,
                log,
                plan,
                delays: delays.unwrap_or(0),
                trace: None,
                cases: Vec::new(),
            },
        }
    }
}

impl TestEntry {
    fn read(self, runs: usize) -> Result<(TestId, History)> {
        let status = |mark| MARKS.iter().find(|(it, _)| *it == mark).map(|(_, status)| *status);
        let results: Vec<_> = self
            .results
            .chars()
            .map(status)
            .collect::<Option<_>>()
            .with_context(|| format!("the results of `{}` hold an unknown mark", self.name))?;
        ensure!(
            results.len() == runs,
            "`{}` has {} results for {runs} runs",
            self.name,
            results.len()
        );
        Ok((
            TestId { file: self.file, name: self.name },
            History { results, message: self.message },
        ))
    }
}
