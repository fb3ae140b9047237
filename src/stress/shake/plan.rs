//! The file that `--replay` reads. `docs/shake.md` describes it for users.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Lifetimes, Schedule};
use crate::stress::adapters::Adapter;
use crate::stress::record::TestId;
use crate::stress::run::{Bench, cannot_create};

const VERSION: u32 = 1;
/// The preload adds no more than this to a test, and a replay only a few times that.
const LONGEST_MS: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    version: u32,
    /// Of `Math.random`.
    pub seed: u32,
    /// The seed of the tests' order, if they were shuffled.
    pub order: Option<u64>,
    pub only: Option<Scope>,
    pub delays: Vec<Delay>,
    pub lifetimes: Lifetimes,
}

/// The part of the suite that is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub file: String,
    pub test: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delay {
    pub file: String,
    /// Empty outside any test.
    pub test: String,
    pub kind: Kind,
    /// `path:line`
    pub site: String,
    /// Among those of its kind and site in its test, from 1.
    pub nth: u32,
    pub ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Connect,
    Accept,
    Write,
    Read,
    Close,
    File,
    Dns,
    Work,
    Exit,
    Stall,
}

impl Plan {
    pub fn new(seed: u32, order: Option<u64>, delays: Vec<Delay>, lifetimes: &Lifetimes) -> Self {
        // A file with no delay in it needs no watching.
        let mut lifetimes = lifetimes.clone();
        lifetimes.retain(|file, _| delays.iter().any(|it| it.file == *file));
        Self { version: VERSION, seed, order, only: None, delays, lifetimes }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let parse = || {
            let plan: Self = serde_json::from_str(&crate::source::decode(&bytes))?;
            ensure!(
                plan.version == VERSION,
                "it has version {}; upgrade flakeratchet",
                plan.version
            );
            ensure!(
                plan.delays.iter().all(|it| it.ms <= LONGEST_MS),
                "a delay is longer than {LONGEST_MS} ms"
            );
            Ok(plan)
        };
        parse().with_context(|| {
            format!("{} is not a plan that `flakeratchet stress --shake` wrote", path.display())
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        fs::write(path, serde_json::to_string_pretty(self)? + "\n")
            .with_context(|| cannot_create(path))
    }

    pub fn schedule(&self) -> Schedule<'_> {
        Schedule { seed: self.seed, delays: Some(&self.delays), lifetimes: &self.lifetimes }
    }

    /// The command for its part of the suite, as far as the runner can be told that.
    pub fn command(&self, adapter: &Adapter, bench: &Bench) -> Adapter {
        let narrowed = self.only.as_ref().and_then(|Scope { file, test }| {
            let test = test.clone().map(|name| TestId { file: file.clone(), name });
            adapter.only(&Vec::from_iter(&test), Some(&[file]), bench.root, bench.working_folder)
        });
        narrowed.unwrap_or_else(|| adapter.clone())
    }
}

impl Delay {
    pub fn is_at(&self, path: &str, line: u32) -> bool {
        self.site
            .rsplit_once(':')
            .is_some_and(|(own, number)| own == path && number.parse() == Ok(line))
    }
}
