//! Makes a test command write a report, and reads that report back.

mod call;
mod gotestsum;
mod narrow;
mod packages;
mod runner;
mod script;
mod selection;
mod settings;
#[cfg(test)]
mod tests;
mod words;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::record::{CaseResult, Status, TestId};
use call::Call;
use script::Script;
pub use selection::Selection;
pub use words::quote;

/// What to start for one run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Its report is what it prints on both streams, in the order in which it does.
    pub has_one_stream: bool,
}

/// A test command whose report can be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Adapter {
    /// One, unless a package's script starts several runners.
    calls: Vec<Call>,
    script: Option<Script>,
    /// A script for every Node.js process to load.
    preload: Option<PathBuf>,
}

impl Adapter {
    /// `here` is the folder that the command runs in.
    pub fn detect(command: &[String], shuffle: bool, here: &Path) -> Result<Self> {
        let direct = Call::find(command);
        // `yarn jest` runs the script of that name, if there is one.
        let script = match direct {
            Some(Call { runner: None, .. }) => None,
            _ => Script::open(command, here)?,
        };
        let (calls, script) = match script {
            Some((script, calls)) => {
                ensure!(!calls.is_empty(), advice_for_script(command, &script));
                (calls, Some(script))
            }
            None => (vec![direct.with_context(|| advice(command))?], None),
        };
        calls.iter().try_for_each(|it| it.check_shuffle(shuffle))?;
        Ok(Self { calls, script, preload: None })
    }

    /// The command for one run. It writes its reports into `run_folder`, which is absolute and exists.
    pub fn invocation(
        &self,
        run_folder: &Path,
        here: &Path,
        seed: Option<u64>,
    ) -> Result<Invocation> {
        let each = self.calls.iter().zip(self.folders(run_folder)).map(|(call, folder)| {
            std::fs::create_dir_all(&folder)?;
            let mut invocation = call.invocation(&folder, here, seed)?;
            self.preload.iter().for_each(|it| call.add_preload(&mut invocation, it));
            Ok(invocation)
        });
        let mut all: Vec<_> = each.collect::<Result<_>>()?;
        Ok(match &self.script {
            Some(script) => script.invocation(&all),
            None => all.swap_remove(0),
        })
    }

    fn folders(&self, run_folder: &Path) -> impl Iterator<Item = PathBuf> {
        (1..).map(move |number| match self.calls.len() {
            1 => run_folder.to_owned(),
            _ => run_folder.join(number.to_string()),
        })
    }

    pub fn check_shake(&self) -> Result<()> {
        self.calls.iter().try_for_each(Call::check_shake)
    }

    pub(super) fn preloading(&self, script: &Path) -> Self {
        Self { preload: Some(script.to_owned()), ..self.clone() }
    }

    /// The same command for a copy of a folder, where it names places in that folder in full.
    pub fn moved(&self, from: &Path, to: &Path) -> Self {
        Self { calls: self.calls.iter().map(|it| it.moved(from, to)).collect(), ..self.clone() }
    }

    /// A shell command that runs the same tests, in the order which `seed` gave.
    pub fn repeat(&self, seed: Option<u64>) -> String {
        let line = |call: &Call| match &self.script {
            Some(script) => script.by_hand(call, &call.repeat(seed)),
            None => words::quote(&call.repeat(seed)),
        };
        self.calls.iter().map(line).collect::<Vec<_>>().join(" && ")
    }

    /// The results of the run in `run_folder`, or `None` if it left no readable report.
    pub fn read(&self, run_folder: &Path, root: &Path, here: &Path) -> Option<Vec<CaseResult>> {
        let mut cases: Vec<CaseResult> = Vec::new();
        for (call, folder) in self.calls.iter().zip(self.folders(run_folder)) {
            match call.read(&folder, run_folder, root, here) {
                Some(more) => cases.extend(more),
                // A script stops at the runner that fails.
                None if cases.iter().any(|it| it.status == Status::Failed) => break,
                None => return None,
            }
        }
        Some(cases)
    }

    /// Whether a test in this file could be among those that it runs.
    pub fn may_run(&self, path: &str) -> bool {
        self.calls.iter().any(|it| it.runner.is_none_or(|(runner, _)| runner.may_run(path)))
    }

    /// Whether one file's tests can come before another's. Go runs its packages side by side.
    pub fn mixes_files(&self) -> bool {
        !matches!(self.calls[0].runner, Some((runner::Runner::Go, _)))
    }

    /// The smallest thing around a test that can be selected and shuffled.
    pub fn unit(&self, test: &TestId) -> TestId {
        match self.calls[0].runner {
            Some((runner, _)) => {
                TestId { name: runner.unit(&test.name).to_owned(), file: test.file.clone() }
            }
            None => test.clone(),
        }
    }

    /// The same command with fewer tests, and never with one that it would not have run. In doubt
    /// it stays as it is. Nothing if it is sure to run none of the selection.
    pub fn narrowed(&self, selection: &Selection, here: &Path) -> Option<Self> {
        match &self.calls[..] {
            [call] => Some(Self { calls: vec![call.narrowed(selection, here)?], ..self.clone() }),
            _ => Some(self.clone()),
        }
    }

    /// The same command for just some tests that it has reported and for just some of its files, where
    /// either are given. Nothing if it cannot be told that.
    pub fn only(
        &self,
        tests: &[&TestId],
        files: Option<&[&str]>,
        root: &Path,
        here: &Path,
    ) -> Option<Self> {
        let [call] = &self.calls[..] else { return None };
        Some(Self { calls: vec![call.only(tests, files, root, here)?], ..self.clone() })
    }
}

const KNOWN: &str = "bun test, vitest, jest, mocha, node --test, deno test, playwright test, cargo test, \
                     cargo nextest run, go test or gotestsum";
const OTHERWISE: &str = "put {junit} where the command takes the path of a JUnit report, as in `pytest --junitxml={junit}`";

fn advice(command: &[String]) -> String {
    format!(
        "cannot tell which test runner `{}` starts. Call the runner ({KNOWN}) or one package's script, or {OTHERWISE}",
        words::quote(command)
    )
}

fn advice_for_script(command: &[String], script: &Script) -> String {
    format!(
        "`{}` runs `{}`, which starts no known test runner. Call the runner itself ({KNOWN}), or {OTHERWISE}",
        words::quote(command),
        script.written
    )
}
