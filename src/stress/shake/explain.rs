//! Shrinks a failing schedule to the fewest delays that still fail the test.

use std::sync::LazyLock;
use std::sync::atomic::Ordering;

use anyhow::Result;
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Delay, Lifetimes, Plan, Scope};
use crate::stress::adapters::Adapter;
use crate::stress::record::{CaseResult, RunOutcome, RunRecord, Status, TestId};
use crate::stress::run::Bench;
use crate::stress::shrink;

const MOST_SEARCHES: usize = 10;
/// Of the runs in which a test failed, so many are tried.
const MOST_SCHEDULES: usize = 3;
const MOST_DELAYS: usize = 4;
const CONFIRMATIONS: usize = 3;
/// A delay that was only just long enough would not fail the test every time, so it is tried longer first.
const STRETCH: u32 = 2;
const SHORTEST_MS: u32 = 15;
/// A test that needs more of its time-out than this, with its delays, may have been ended by them alone.
const SHARE_OF_CAP: f64 = 0.75;

static TIME_OUT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:(?:test|hook) timed out (?:in|after)|exceeded timeout of|^timeout of) ([0-9]+) ?ms").expect("a valid pattern")
});

/// A test that passes, and fails when some events are late.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    pub test: TestId,
    /// None if it is the seed of `Math.random` that fails it.
    pub delays: Vec<Delay>,
    /// The path of the plan.
    pub plan: String,
}

pub struct Explainer<'a> {
    pub bench: Bench<'a>,
    pub adapter: &'a Adapter,
    /// A run with no delays.
    pub plain: &'a RunRecord,
    pub lifetimes: &'a Lifetimes,
    /// Is told of each run as it starts.
    pub progress: &'a dyn Fn(usize, &TestId),
    pub runs: usize,
}

impl Explainer<'_> {
    /// Takes out each time-out that is only the sum of a test's own time and its delays.
    pub fn excuse(&self, record: &mut RunRecord) {
        let Some(trace) = &record.trace else { return };
        let is_excused = |case: &CaseResult| {
            let cap = TIME_OUT.captures(case.message.as_deref()?)?[1].parse::<f64>().ok()?;
            let own = self
                .plain
                .cases
                .iter()
                .find(|it| it.id == case.id && it.status == Status::Passed)?
                .ms?;
            (own + trace.added_ms.get(&case.id)? >= cap * SHARE_OF_CAP).then_some(())
        };
        let mut is_changed = false;
        for case in record.cases.iter_mut().filter(|it| is_excused(it).is_some()) {
            (case.status, case.message, is_changed) = (Status::Skipped, None, true);
        }
        if is_changed
            && record.outcome == RunOutcome::Failed
            && record.cases.iter().all(|it| it.status <= Status::Passed)
        {
            record.outcome = RunOutcome::Green;
        }
    }

    /// `failing` are the tests to explain, the most pressing first.
    pub fn explain(&mut self, failing: &[&TestId], records: &[RunRecord]) -> Result<Vec<Race>> {
        let mut races = Vec::new();
        for test in failing.iter().filter(|it| !has_failed(self.plain, it)).take(MOST_SEARCHES) {
            for record in records.iter().filter(|it| has_failed(it, test)).take(MOST_SCHEDULES) {
                let Some(plan) = self.shrunk(test, record)? else { continue };
                let path = self.bench.folder.join(format!("plan-{}.json", races.len() + 1));
                plan.write(&path)?;
                races.push(Race {
                    test: (*test).clone(),
                    delays: plan.delays,
                    plan: path.display().to_string(),
                });
                break;
            }
        }
        Ok(races)
    }

    fn shrunk(&mut self, test: &TestId, record: &RunRecord) -> Result<Option<Plan>> {
        let Some(trace) = &record.trace else { return Ok(None) };
        let plan = |is_alone: bool, stretch: u32| {
            let is_near = |it: &&Delay| {
                it.file == test.file && (!is_alone || it.test == test.name || it.test.is_empty())
            };
            let delays = trace
                .delays
                .iter()
                .filter(is_near)
                .map(|it| Delay { ms: it.ms * stretch, ..it.clone() });
            let mut delays: Vec<_> = delays.collect();
            // The search prefers what comes first. An event says more than a stall, and the product's line than the test's.
            delays
                .sort_by_key(|it| (it.kind == super::Kind::Stall, it.site.starts_with(&test.file)));
            let mut plan = Plan::new(trace.seed, record.seed, delays, self.lifetimes);
            plan.only =
                Some(Scope { file: test.file.clone(), test: is_alone.then(|| test.name.clone()) });
            plan
        };
        let mut plans =
            vec![plan(true, STRETCH), plan(true, 1), plan(false, STRETCH), plan(false, 1)];
        plans.retain(|it| test.name != test.file || it.only.iter().all(|it| it.test.is_none()));
        plans.dedup();
        for plan in plans {
            if !self.fails(test, &plan)? {
                continue;
            }
            let with = |delays: &[Delay]| {
                let mut fewer = plan.clone();
                fewer.delays = delays.to_vec();
                fewer
            };
            if self.fails(test, &with(&[]))? {
                if let Some(plan) = self.by_seed(test, with(&[]))? {
                    return Ok(Some(plan));
                }
                continue;
            }
            let fewest =
                shrink::culprits(&plan.delays, MOST_DELAYS, |it| self.fails(test, &with(it)))?;
            let Some(mut fewest) = fewest.map(|it| with(&it)) else { continue };
            fewest.delays.sort_by_key(|it| {
                trace.delays.iter().position(|own| Delay { ms: it.ms, ..own.clone() } == *it)
            });
            let mut choices = vec![self.shortened(test, fewest.clone())?, fewest];
            choices.dedup();
            for choice in choices {
                if self.is_steady(test, &choice, true)? && !self.fails(test, &with(&[]))? {
                    return Ok(Some(choice));
                }
            }
        }
        Ok(None)
    }

    /// The plan with its delays halved as far as leaves them twice as long as they need to be.
    fn shortened(&mut self, test: &TestId, mut plan: Plan) -> Result<Plan> {
        let halved = |plan: &Plan| {
            let mut shorter = plan.clone();
            shorter.delays.iter_mut().for_each(|it| it.ms = it.ms.div_ceil(STRETCH));
            shorter
        };
        while plan.delays.iter().any(|it| it.ms > SHORTEST_MS * STRETCH)
            && self.fails(test, &halved(&halved(&plan)))?
        {
            plan = halved(&plan);
        }
        Ok(plan)
    }

    /// The plan, if it fails every time with its seed and passes every time with that of the plain run.
    fn by_seed(&mut self, test: &TestId, plan: Plan) -> Result<Option<Plan>> {
        let mut other = plan.clone();
        other.seed = self.plain.trace.as_ref().map_or(0, |it| it.seed);
        Ok((self.is_steady(test, &plan, true)? && self.is_steady(test, &other, false)?)
            .then_some(plan))
    }

    fn is_steady(&mut self, test: &TestId, plan: &Plan, fails: bool) -> Result<bool> {
        for _ in 0..CONFIRMATIONS {
            if self.fails(test, plan)? != fails {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fails(&mut self, test: &TestId, plan: &Plan) -> Result<bool> {
        if self.bench.stop.load(Ordering::SeqCst) {
            return Ok(false);
        }
        self.runs += 1;
        (self.progress)(self.runs, test);
        let (adapter, name) =
            (plan.command(self.adapter, &self.bench), format!("shrink-{:03}", self.runs));
        let mut record = self.bench.run(&adapter, &name, plan.order, Some(plan.schedule()))?;
        self.excuse(&mut record);
        Ok(has_failed(&record, test))
    }
}

fn has_failed(record: &RunRecord, test: &TestId) -> bool {
    record.status(test) > Some(Status::Passed)
}
