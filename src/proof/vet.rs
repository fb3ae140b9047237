//! Keeps the edits that runs bear out.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};

use super::lab::{Lab, Seen, Tests, Trial};
use super::logs;
use super::margins::CANNOT_SHORTEN;
use crate::finding::Place;
use crate::repair::{Change, Edit, Kind, Plan, Why};
use crate::stress::record::{RunOutcome, TestId};

/// A delay may come to be needed once its neighbours are gone, so those with no effect get this many turns.
const TURNS: usize = 3;

struct Vetting<'v, 'a, 's> {
    lab: &'v mut Lab<'a>,
    plan: &'v Plan<'s>,
    /// For each edit.
    tests: Vec<Tests<'a>>,
    /// For each edit, the reason against it so far.
    objections: Vec<Option<Why>>,
}

#[derive(Default)]
pub struct Vetted {
    /// For each wait, the time that a run no longer spends asleep there.
    pub saved_ms: BTreeMap<Place, f64>,
    /// Other tests, which fail once the edits are made.
    pub broken: Vec<TestId>,
}

/// Leaves in the plan the edits that hold.
pub fn vet(lab: &mut Lab, plan: &mut Plan) -> Result<Vetted> {
    let record = lab.start(None)?.context("the command runs no test")?;
    if record.outcome != RunOutcome::Green && !lab.are_beside_the_point(&record)? {
        bail!(
            "the suite fails before any edit, so nothing was changed. Make it pass, or give a command for a part \
             that does. In a copy of the project, {}{}",
            lab.complaint(&record),
            logs::kept(&record)
        );
    }
    let (tests, objections) = plan.edits.iter().map(|it| at_first(lab, it)).unzip();
    let mut vetting = Vetting { lab, plan, tests, objections };
    vetting.try_doubts()?;
    vetting.try_waits()?;
    vetting.try_shared_sleeps()?;
    let saved_ms = vetting.saved_ms();
    let mut objections = vetting.objections.into_iter();
    plan.refuse(|_| objections.next().flatten());
    let broken = if plan.edits.is_empty() { Vec::new() } else { lab.broken_by(&plan.changes())? };
    Ok(Vetted { saved_ms, broken })
}

fn at_first<'a>(lab: &Lab<'a>, edit: &Edit) -> (Tests<'a>, Option<Why>) {
    match (edit.kind, lab.tests_of(&edit.finding.place)) {
        (Kind::SharedSleep, _) => (lab.passing_in(&edit.finding.place.path), Some(Why::Untried)),
        (_, Err(why)) => (Tests::new(), Some(Why::Unknown(why.to_owned()))),
        (Kind::Wait, Ok(tests)) => (tests, Some(Why::NoEffect)),
        (Kind::Poll, Ok(tests)) => (tests, Some(Why::Untried)),
    }
}

fn objection(seen: Seen, has_load: bool) -> Option<Why> {
    match seen {
        Seen::Passed => None,
        Seen::Failed(message) if has_load => Some(Why::FailsUnderLoad(message)),
        Seen::Failed(message) => Some(Why::Fails(message)),
        Seen::Hung => Some(Why::Hangs),
        Seen::DidNotRun(message) => Some(Why::DoesNotRun(message)),
    }
}

impl<'v, 'a> Vetting<'v, 'a, '_> {
    fn those(&self, fits: impl Fn(Kind, Option<&Why>) -> bool) -> Vec<usize> {
        (0..self.tests.len())
            .filter(|at| fits(self.plan.edits[*at].kind, self.objections[*at].as_ref()))
            .collect()
    }

    fn place(&self, at: usize) -> &'v Place {
        &self.plan.edits[at].finding.place
    }

    fn kept(&self) -> Vec<&'v Change> {
        self.those(|_, why| why.is_none())
            .into_iter()
            .map(|at| &self.plan.edits[at].change)
            .collect()
    }

    fn try_doubts(&mut self) -> Result<()> {
        let (waits, edits) = (self.those(|_, why| why == Some(&Why::NoEffect)), &self.plan.edits);
        let doubts: Vec<_> = waits
            .into_iter()
            .flat_map(|at| edits[at].change.doubts.iter().map(move |it| (at, it)))
            .collect();
        let trials: Vec<_> = doubts
            .iter()
            .map(|(at, it)| Trial { change: &it.probe, tests: &self.tests[*at] })
            .collect();
        let results = self.lab.try_each(&trials, &[], "with checks made early")?;
        for ((at, doubt), seen) in doubts.into_iter().zip(results).rev() {
            if !matches!(seen, Seen::Failed(_)) {
                self.objections[at] = Some(doubt.why());
            }
        }
        Ok(())
    }

    fn try_waits(&mut self) -> Result<()> {
        let mut fresh = Vec::new();
        for _ in 0..TURNS {
            self.find_needed()?;
            let ready =
                self.those(|kind, why| kind != Kind::SharedSleep && why == Some(&Why::Untried));
            if ready.is_empty() {
                break;
            }
            self.try_edits(&ready, "with one edit in each test")?;
            fresh.extend(ready);
        }
        self.confirm(fresh.clone(), false)?;
        self.confirm(fresh, true)
    }

    /// A wait can be shown to be right only where the test fails without the delay.
    fn find_needed(&mut self) -> Result<()> {
        let mut removals = Vec::new();
        for at in self.those(|_, why| why == Some(&Why::NoEffect)) {
            match self.plan.knobs.get(self.place(at)).and_then(|it| it.without()) {
                Some(change) => removals.push((at, change)),
                None => self.objections[at] = Some(Why::Unknown(CANNOT_SHORTEN.to_owned())),
            }
        }
        let trials: Vec<_> =
            removals.iter().map(|(at, change)| Trial { change, tests: &self.tests[*at] }).collect();
        let results = self.lab.try_each(&trials, &self.kept(), "without delays")?;
        for ((at, _), seen) in removals.iter().zip(results) {
            self.objections[*at] = Some(match seen {
                Seen::Passed => Why::NoEffect,
                Seen::Failed(_) | Seen::Hung => Why::Untried,
                Seen::DidNotRun(why) => {
                    Why::Unknown(format!("its test did not run without the delay: {why}"))
                }
            });
        }
        Ok(())
    }

    fn try_edits(&mut self, edits: &[usize], what: &str) -> Result<()> {
        let trials: Vec<_> = edits
            .iter()
            .map(|at| Trial { change: &self.plan.edits[*at].change, tests: &self.tests[*at] })
            .collect();
        let results = self.lab.try_each(&trials, &self.kept(), what)?;
        edits
            .iter()
            .zip(results)
            .for_each(|(at, seen)| self.objections[*at] = objection(seen, false));
        Ok(())
    }

    /// Runs the edited tests with all their edits made, until none fails. Without load, the other
    /// tests of their files must pass too, though one that fails gets a second chance.
    fn confirm(&mut self, mut edits: Vec<usize>, has_load: bool) -> Result<()> {
        let mut warned = BTreeSet::new();
        loop {
            edits.retain(|at| self.objections[*at].is_none());
            if edits.is_empty() {
                return Ok(());
            }
            let beside = |at: &usize| {
                if has_load { Tests::new() } else { self.lab.passing_in(&self.place(*at).path) }
            };
            let neighbours: Vec<_> = edits.iter().map(beside).collect();
            let tests: Vec<_> =
                edits.iter().map(|at| &self.tests[*at]).chain(&neighbours).collect();
            let what = if has_load { "with all edits, under load" } else { "with all edits" };
            let mut own = self.lab.try_together(&self.kept(), &tests, what, has_load)?;
            let others = own.split_off(edits.len());
            let mut unsettled = Vec::new();
            for (at, seen) in edits.iter().zip(own).filter(|(_, it)| *it != Seen::Passed) {
                self.objections[*at] = objection(seen, has_load);
                unsettled.push(&self.place(*at).path);
            }
            let explained = unsettled.clone();
            for (at, seen) in edits.iter().zip(others).filter(|(_, it)| *it != Seen::Passed) {
                let path = &self.place(*at).path;
                if !explained.contains(&path) && !warned.insert(*at) {
                    self.objections[*at] = objection(seen, has_load);
                }
                unsettled.push(path);
            }
            edits.retain(|at| unsettled.contains(&&self.place(*at).path));
        }
    }

    /// These are made even where no test of their file runs. A flaky test must not stand in their way,
    /// so one is dropped for a failure only if its file passes without it, and then fails again.
    fn try_shared_sleeps(&mut self) -> Result<()> {
        let what = "with the shared sleep";
        let mut edits = self.those(|kind, _| kind == Kind::SharedSleep);
        edits.retain(|at| !self.tests[*at].is_empty());
        self.try_edits(&edits, what)?;
        edits.retain(|at| matches!(self.objections[*at], Some(Why::Fails(_) | Why::DoesNotRun(_))));
        if !edits.is_empty() {
            let tests: Vec<_> = edits.iter().map(|at| &self.tests[*at]).collect();
            let mut without = self
                .lab
                .try_together(&self.kept(), &tests, "without the shared sleep", false)?
                .into_iter();
            edits.iter().for_each(|at| self.objections[*at] = Some(Why::Untried));
            edits.retain(|_| without.next() == Some(Seen::Passed));
            self.try_edits(&edits, what)?;
        }
        self.those(|kind, why| kind == Kind::SharedSleep && why == Some(&Why::Untried))
            .into_iter()
            .for_each(|at| self.objections[at] = None);
        Ok(())
    }

    fn saved_ms(&self) -> BTreeMap<Place, f64> {
        let waits = self.those(|kind, why| kind == Kind::Wait && why.is_none());
        let saved = |at: usize| {
            self.plan.edits[at].finding.ms.unwrap_or(0.0) * self.lab.count(&self.tests[at]) as f64
        };
        waits.into_iter().map(|at| (self.place(at).clone(), saved(at))).collect()
    }
}
