//! Finds the test that another one fails after, or needs before it.

mod suspects;

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::adapters::Adapter;
use super::record::{RunRecord, Status, TestId};
use super::run::Bench;
use super::shrink;
use suspects::Evidence;

/// The search is made for so many tests, those that fail most often.
const MOST_SEARCHES: usize = 10;
const MOST_CULPRITS: usize = 3;
/// What a search leaves of these runs goes to telling order from chance.
const RUNS_OF_A_SEARCH: usize = 15;
const MOST_CONFIRMATIONS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependence {
    pub kind: Kind,
    pub victims: Vec<TestId>,
    /// One that is named after its file stands for the loading of that file.
    pub culprits: Vec<TestId>,
    /// A shell command under which the first victim fails.
    pub repeat: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The victims pass alone.
    FailsAfter,
    /// The victims fail alone.
    PassesOnlyAfter,
}

pub struct Search<'a> {
    pub bench: Bench<'a>,
    pub adapter: &'a Adapter,
    /// The shuffled runs.
    pub records: &'a [RunRecord],
    /// Is told of each run as it starts.
    pub progress: &'a dyn Fn(usize, &TestId),
    pub runs: usize,
}

/// A part of a run, in that run's order.
#[derive(Clone)]
struct Probe<'t> {
    before: Vec<TestId>,
    victims: &'t [&'t TestId],
    seed: Option<u64>,
    files: Files,
}

/// A seed orders the tests of a file alike whatever else runs, but not the files.
#[derive(Clone, Copy, PartialEq)]
enum Files {
    Fewest,
    All,
}

impl<'t> Probe<'t> {
    fn after(&self, before: &[TestId]) -> Self {
        let is_local =
            before.iter().all(|it| it.file == self.victims[0].file || it.name == it.file);
        Self {
            before: before.to_vec(),
            files: if is_local { Files::Fewest } else { Files::All },
            ..*self
        }
    }
}

impl Search<'_> {
    /// `failing` are the tests to explain, the most pressing first.
    pub fn explain(&mut self, failing: &[&TestId]) -> Result<Vec<Dependence>> {
        let mut found: Vec<Dependence> = Vec::new();
        let mut open = failing.to_vec();
        for _ in 0..MOST_SEARCHES {
            let Some((victim, others)) = open.split_first() else { break };
            let known: Vec<_> = found.iter().flat_map(|it| it.culprits.clone()).collect();
            let dependence = self.search(victim, others, &known)?;
            open.remove(0);
            let Some(mut new) = dependence else { continue };
            open.retain(|it| !new.victims.contains(it));
            match found.iter_mut().find(|it| it.kind == new.kind && it.culprits == new.culprits) {
                Some(group) => group.victims.append(&mut new.victims),
                None => found.push(new),
            }
        }
        Ok(found)
    }

    fn search(
        &mut self,
        victim: &TestId,
        others: &[&TestId],
        known: &[TestId],
    ) -> Result<Option<Dependence>> {
        let (evidence, first_run) = (Evidence::of(victim, self.records, self.adapter), self.runs);
        let Some(failure) = evidence.best_run(Status::Failed, others) else { return Ok(None) };
        let victims = [victim];
        let alone = Probe {
            before: Vec::new(),
            victims: &victims,
            seed: failure.seed,
            files: Files::Fewest,
        };
        let (kind, sign) = match self.results(&alone)?[0] {
            Some(Status::Passed) => (Kind::FailsAfter, Status::Failed),
            Some(Status::Failed) => (Kind::PassesOnlyAfter, Status::Passed),
            _ => return Ok(None),
        };
        let Some(run) = evidence.best_run(sign, others) else { return Ok(None) };
        let alone = Probe { seed: run.seed, ..alone };
        let Some(mut guilty) = self.narrow(&alone, evidence.suspects(run, sign, known), sign)?
        else {
            return Ok(None);
        };
        if guilty.files == Files::All
            && self.shows(&Probe { before: Vec::new(), ..guilty.clone() }, sign)?
        {
            // No test is needed for it, so it comes of loading a file. Unshuffled, files run as they are given.
            let files = evidence.files_before(run);
            let Some(loading) =
                self.narrow(&Probe { seed: None, ..alone.clone() }, vec![files], sign)?
            else {
                return Ok(None);
            };
            guilty = loading;
        }
        let shortest = if kind == Kind::FailsAfter { self.shortest(&guilty)? } else { alone };
        let is_alike = |it: &&TestId| {
            run.status(it) == Some(sign)
                && Evidence::of(it, self.records, self.adapter).points_at(&guilty.before, sign)
        };
        let group: Vec<_> =
            victims.into_iter().chain(others.iter().copied().filter(is_alike)).collect();
        let is_known = guilty.before.iter().all(|it| known.contains(it));
        let spare =
            if is_known { 0 } else { RUNS_OF_A_SEARCH.saturating_sub(self.runs - first_run) };
        let together = Probe { victims: &group, ..guilty.clone() };
        let victims = self.confirmed(&together, sign, (spare / 2).clamp(1, MOST_CONFIRMATIONS))?;
        let repeat = self.command(&shortest).filter(|_| victims.first() == Some(victim));
        Ok(repeat.map(|it| Dependence {
            kind,
            victims,
            culprits: guilty.before,
            repeat: it.repeat(shortest.seed),
        }))
    }

    /// The fewest that give the victim this result, from the first list that does.
    fn narrow<'t>(
        &mut self,
        alone: &Probe<'t>,
        lists: Vec<Vec<TestId>>,
        sign: Status,
    ) -> Result<Option<Probe<'t>>> {
        for list in lists.into_iter().filter(|it| !it.is_empty()) {
            if self.shows(&alone.after(&list), sign)? {
                let culprits = shrink::culprits(&list, MOST_CULPRITS, |it| {
                    self.shows(&alone.after(it), sign)
                })?;
                return Ok(culprits.map(|it| alone.after(&it)));
            }
        }
        Ok(None)
    }

    /// A failing probe with no other file in it, if an order for that is found.
    fn shortest<'t>(&mut self, probe: &Probe<'t>) -> Result<Probe<'t>> {
        let seeds = [None, probe.seed, probe.seed.map(|it| it + 1)];
        for seed in seeds.into_iter().filter(|_| probe.files == Files::All) {
            let short = Probe { seed, files: Files::Fewest, ..probe.clone() };
            if self.shows(&short, Status::Failed)? {
                return Ok(short);
            }
        }
        Ok(probe.clone())
    }

    /// The victims that have one result every time with the culprits, and the other every time without.
    fn confirmed(&mut self, probe: &Probe, sign: Status, times: usize) -> Result<Vec<TestId>> {
        let opposite = if sign == Status::Failed { Status::Passed } else { Status::Failed };
        let without = Probe { before: Vec::new(), ..probe.clone() };
        let mut holds = vec![true; probe.victims.len()];
        // Not by turns, which a test that fails every second time would keep step with.
        for (probe, wanted) in [(probe, sign), (&without, opposite)] {
            for _ in 0..times {
                if holds[0] {
                    holds
                        .iter_mut()
                        .zip(self.results(probe)?)
                        .for_each(|(holds, it)| *holds &= it == Some(wanted));
                }
            }
        }
        Ok(probe
            .victims
            .iter()
            .zip(holds)
            .filter(|(_, holds)| *holds)
            .map(|(it, _)| (*it).clone())
            .collect())
    }

    fn shows(&mut self, probe: &Probe, sign: Status) -> Result<bool> {
        Ok(self.results(probe)?[0] == Some(sign))
    }

    /// One for each victim.
    fn results(&mut self, probe: &Probe) -> Result<Vec<Option<Status>>> {
        let Some(adapter) = self.command(probe).filter(|_| !self.bench.stop.load(Ordering::SeqCst))
        else {
            return Ok(vec![None; probe.victims.len()]);
        };
        self.runs += 1;
        (self.progress)(self.runs, probe.victims[0]);
        let record =
            self.bench.run(&adapter, &format!("order-{:03}", self.runs), probe.seed, None)?;
        Ok(probe.victims.iter().map(|it| record.status(it)).collect())
    }

    fn command(&self, probe: &Probe) -> Option<Adapter> {
        let victims: Vec<_> = probe.victims.iter().map(|it| self.adapter.unit(it)).collect();
        let all = || probe.before.iter().chain(&victims);
        let mut seen = BTreeSet::new();
        let tests: Vec<_> =
            all().filter(|it| it.name != it.file && seen.insert(&it.name)).collect();
        let mut seen = BTreeSet::new();
        let files: Vec<_> =
            all().map(|it| it.file.as_str()).filter(|it| seen.insert(*it)).collect();
        let files = Some(&files[..]).filter(|_| probe.files == Files::Fewest);
        self.adapter
            .only(&tests, files, self.bench.root, self.bench.working_folder)
            .filter(|_| !tests.is_empty())
    }
}
