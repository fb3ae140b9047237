//! What one run of a test command showed.

use super::shake::Trace;

/// One test, however its runner spelled the path.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct TestId {
    /// Relative to the root and with `/`; or the package or test binary, where the runner names no file.
    pub file: String,
    /// With its suites, as the runner joins them.
    pub name: String,
}

/// Worst last, so that the results of one test within a run combine by `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Skipped,
    Passed,
    PassedOnRetry,
    Failed,
}

/// One entry of a runner's report. A test may have several in one run.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseResult {
    pub id: TestId,
    pub status: Status,
    /// The failure, in one line.
    pub message: Option<String>,
    /// How long it took, where a shaken run needs to know.
    pub ms: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunOutcome {
    Green,
    /// A test failed, or passed only on a retry.
    Failed,
    Hung,
    NoReport,
    /// The exit code was not zero, though no test failed.
    UnexplainedExit,
    NoTestExecuted,
    /// It passed, but with fewer tests than another run had.
    TestsMissing,
    /// Ctrl-C ended it. It says nothing about any test.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunRecord {
    /// In milliseconds since 1970.
    pub started_ms: u64,
    pub duration_ms: u64,
    pub outcome: RunOutcome,
    pub exit_code: Option<i32>,
    pub seed: Option<u64>,
    /// The shell command that repeats this run's order, if it was shuffled.
    pub repeat: Option<String>,
    /// The path of its log.
    pub log: String,
    /// The path of its plan, if it was shaken, and the number of delays in that.
    pub plan: Option<String>,
    pub delays: usize,
    pub trace: Option<Trace>,
    /// In the order in which they ran, as far as the report shows it.
    pub cases: Vec<CaseResult>,
}

impl RunRecord {
    /// The worst of a test's results.
    pub fn status(&self, test: &TestId) -> Option<Status> {
        self.cases.iter().filter(|it| it.id == *test).map(|it| it.status).max()
    }

    pub fn executed(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|it| it.status != Status::Skipped)
    }
}
