//! One use of `stress`: its runs, and then the searches for what failed them.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::adapters::Adapter;
use super::changed::{Changed, Repeated};
use super::load::under_load;
use super::order::Search;
use super::record::{RunOutcome, RunRecord, Status, TestId};
use super::run::{Bench, Plan, Runs, Shaking};
use super::shake::{self, Explainer, Race};
use super::summary::{Summary, Verdict};

/// A shaken run counts as hung once it has taken so many times as long as the plain one, and this much more.
const TIMES_AS_LONG: u32 = 10;
const GRACE: Duration = Duration::from_secs(60);

pub struct Trial<'a> {
    pub bench: Bench<'a>,
    pub command: &'a [String],
    pub runs: usize,
    pub concurrency: usize,
    pub shuffle: bool,
    pub shake: bool,
    pub has_load: bool,
    pub changed: Option<Changed<'a>>,
    /// With its path.
    pub replay: Option<(&'a shake::Plan, String)>,
    pub on_finish: &'a (dyn Fn(&RunRecord) + Sync),
    /// Is told of each run of a search as it starts.
    pub on_search: &'a dyn Fn(usize, &TestId),
}

#[derive(Default)]
pub struct Tried {
    pub summary: Summary,
    /// All the runs that were asked for took place.
    pub is_complete: bool,
    /// Why more tests were run than were changed.
    pub widened: Option<&'static str>,
    /// The delays of a replayed plan that no run came to.
    pub unreached: Vec<shake::Delay>,
    /// What cut it short.
    pub error: Option<anyhow::Error>,
}

impl Trial<'_> {
    /// Nothing if the command runs none of the changed tests.
    pub fn run(&self, adapter: &Adapter) -> Option<Tried> {
        let plan = Plan {
            bench: self.bench,
            runs: if self.shake { 1 } else { self.runs },
            concurrency: self.concurrency,
            shuffle: self.shuffle,
            shaking: match &self.replay {
                Some((plan, _)) => Shaking::Replayed(plan),
                None if self.shake => Shaking::Watched,
                None => Shaking::Off,
            },
            started: &AtomicUsize::new(0),
            on_finish: if self.shake { &|_| {} } else { self.on_finish },
        };
        let Repeated { runs, adapter, widened } = self.loaded(|| match &self.changed {
            Some(changed) => changed.repeat(&plan, adapter),
            None => {
                let adapter = self
                    .replay
                    .as_ref()
                    .map_or(adapter.clone(), |(it, _)| it.command(adapter, &self.bench));
                Some(Repeated { runs: plan.execute(&adapter, plan.runs), adapter, widened: None })
            }
        })?;
        let mut tried = match &runs.records[..] {
            [plain] if self.shake && plain.executed().next().is_some() => {
                self.shaken(plan, &adapter, plain)
            }
            _ => self.concluded(runs, &adapter),
        };
        tried.widened = widened;
        Some(tried)
    }

    fn loaded<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.has_load { under_load(work) } else { work() }
    }

    fn concluded(&self, Runs { records, error }: Runs, adapter: &Adapter) -> Tried {
        let summary = Summary::new(self.command, records.clone());
        let mut tried =
            Tried { summary, is_complete: records.len() >= self.runs, error, ..Tried::default() };
        if self.shuffle {
            let mut search = Search {
                bench: self.bench,
                adapter,
                records: &records,
                progress: self.on_search,
                runs: 0,
            };
            let orders = search.explain(&unexplained(&tried.summary));
            tried.summary.orders = tried.or_noted(orders);
        }
        if let Some((plan, path)) = &self.replay {
            let came = || records.iter().flat_map(|it| &it.trace).flat_map(|it| &it.delays);
            tried.unreached =
                plan.delays.iter().filter(|delay| came().all(|it| it != *delay)).cloned().collect();
            let is_its_test =
                |it: &&TestId| plan.only.as_ref().is_some_and(|only| only.file == it.file);
            let race = |test: &TestId| Race {
                test: test.clone(),
                delays: plan.delays.clone(),
                plan: path.clone(),
            };
            let failing = unexplained(&tried.summary).into_iter().filter(is_its_test);
            tried.summary.races =
                failing.filter(|_| tried.unreached.is_empty()).map(race).collect();
        }
        tried
    }

    fn shaken(&self, plan: Plan, adapter: &Adapter, plain: &RunRecord) -> Tried {
        let Some(trace) = plain.trace.as_ref().filter(|it| it.has_reached) else {
            let error = anyhow!(
                "the preload of --shake did not reach the tests. They must run on Node.js, with NODE_OPTIONS passed on"
            );
            return Tried { error: Some(error), ..Tried::default() };
        };
        let limit = Duration::from_millis(plain.duration_ms) * TIMES_AS_LONG + GRACE;
        let bench = Bench { timeout: self.bench.timeout.min(limit), ..self.bench };
        let plan = Plan {
            bench,
            shaking: Shaking::Drawn(trace.seed, &trace.lifetimes),
            on_finish: self.on_finish,
            ..plan
        };
        let mut runs = self.loaded(|| plan.execute(adapter, self.runs));
        let mut explainer = Explainer {
            bench,
            adapter,
            plain,
            lifetimes: &trace.lifetimes,
            progress: self.on_search,
            runs: 0,
        };
        runs.records.iter_mut().for_each(|it| explainer.excuse(it));
        let (records, is_complete) = (runs.records.clone(), runs.records.len() == self.runs);
        // It counts if it is a failure, or the pass that makes a test flaky.
        let has_failed = |it: &RunRecord| it.cases.iter().any(|it| it.status > Status::Passed);
        if plain.outcome != RunOutcome::Green || records.iter().any(has_failed) {
            runs.records.insert(0, plain.clone());
        }
        let mut tried = Tried { is_complete, ..self.concluded(runs, adapter) };
        let races = explainer.explain(&unexplained(&tried.summary), &records);
        tried.summary.races = tried.or_noted(races);
        tried
    }
}

impl Tried {
    /// The runs stand even if a search cannot be made.
    fn or_noted<T: Default>(&mut self, result: Result<T>) -> T {
        result.map_err(|error| _ = self.error.get_or_insert(error)).unwrap_or_default()
    }
}

/// The tests that failed, the flaky ones first.
fn unexplained(summary: &Summary) -> Vec<&TestId> {
    let failing =
        [Verdict::Flaky, Verdict::AlwaysFailing].into_iter().flat_map(|it| summary.with(it));
    failing.map(|(id, _)| id).filter(|it| !summary.is_explained(it)).collect()
}
