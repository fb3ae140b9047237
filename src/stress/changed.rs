//! Repeats just some tests of the source, and makes sure that they are the ones that ran.

use std::collections::BTreeSet;

use super::adapters::{Adapter, Selection};
use super::join::source_of;
use super::record::{RunOutcome, RunRecord, Status};
use super::run::{Plan, Runs};
use crate::finding::TestSource;

pub struct Changed<'a> {
    pub tests: Vec<&'a TestSource>,
    /// All the tests of the project.
    pub sources: &'a [TestSource],
}

/// The runs that count, and the command that they had.
pub struct Repeated {
    pub runs: Runs,
    pub adapter: Adapter,
    /// Why the other tests of their files were run too.
    pub widened: Option<&'static str>,
}

impl<'a> Changed<'a> {
    /// Nothing if the command runs none of the tests.
    pub fn repeat(&self, plan: &Plan, adapter: &Adapter) -> Option<Repeated> {
        let narrowed = |tests: &[&TestSource], by_title: bool, is_confirmed| {
            let selection = Selection::of(tests, self.sources, plan.bench.root, is_confirmed);
            let selection = if by_title { selection.by_title(tests) } else { selection };
            adapter.narrowed(&selection, plan.bench.working_folder)
        };
        let (by_title, by_file) =
            (narrowed(&self.tests, true, false)?, narrowed(&self.tests, false, false)?);
        let mut first =
            Repeated { runs: plan.execute(&by_title, 1), adapter: by_title, widened: None };
        if first.adapter != by_file
            && is_quiet(&first.runs)
            && self.ran_in(&first.runs).len() < self.tests.len()
        {
            let widened = Some("not every changed test could be selected by its title");
            first = Repeated { runs: plan.execute(&by_file, 1), adapter: by_file, widened };
        }
        if first.runs.records.first().is_some_and(|it| it.outcome == RunOutcome::NoTestExecuted) {
            return None;
        }
        // A runner that takes any file it is given is told of files only once it has been seen to run them.
        let ran = self.ran_in(&first.runs);
        let (tests, is_confirmed) = (&self.tests, ran.len() == self.tests.len());
        if is_confirmed {
            first.adapter = narrowed(tests, first.widened.is_none(), true)?;
            let files: BTreeSet<_> = tests.iter().map(|it| it.place.path.as_str()).collect();
            let is_elsewhere = |file: &str| {
                !files.contains(file) && self.sources.iter().any(|it| it.place.path == file)
            };
            if first.adapter != narrowed(tests, first.widened.is_none(), false)? {
                first.runs.records[0]
                    .cases
                    .retain(|it| it.status > Status::Passed || !is_elsewhere(&it.id.file));
            }
        }
        plan.fill(&mut first.runs, &first.adapter, plan.runs);

        let with_others = narrowed(tests, false, is_confirmed)?;
        if with_others != first.adapter && always_fails(&first.runs.records) {
            let mut runs = plan.execute(&with_others, 1);
            if runs.records.first().is_some_and(|it| it.outcome == RunOutcome::Green) {
                plan.fill(&mut runs, &with_others, plan.runs);
                let widened = Some("a changed test fails without them");
                return Some(Repeated { runs, adapter: with_others, widened });
            }
        }
        Some(first)
    }

    fn ran_in(&self, runs: &Runs) -> Vec<&'a TestSource> {
        let executed = runs.records.iter().flat_map(RunRecord::executed);
        let ran: Vec<_> = executed.filter_map(|it| source_of(&it.id, self.sources)).collect();
        let has_run =
            |test: &&TestSource| ran.iter().any(|it| it.place == test.place || it.is_inside(test));
        self.tests.iter().copied().filter(has_run).collect()
    }
}

/// Whether the runs hold no failure, which must never be thrown away. bun takes a pattern that matches nothing for an error.
fn is_quiet(runs: &Runs) -> bool {
    let is_quiet = |run: &RunRecord| match run.outcome {
        RunOutcome::Green | RunOutcome::NoTestExecuted => true,
        RunOutcome::UnexplainedExit | RunOutcome::NoReport => run.executed().next().is_none(),
        _ => false,
    };
    runs.error.is_none() && runs.records.iter().all(is_quiet)
}

/// Whether some tests failed, and every one of those did so in every run.
fn always_fails(runs: &[RunRecord]) -> bool {
    let failures = runs.iter().flat_map(|it| &it.cases).filter(|it| it.status > Status::Passed);
    let failed: BTreeSet<_> = failures.map(|it| &it.id).collect();
    !failed.is_empty()
        && failed.iter().all(|test| runs.iter().all(|it| it.status(test) == Some(Status::Failed)))
}
