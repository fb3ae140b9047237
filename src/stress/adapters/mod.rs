//! Makes a test command write a report, and reads that report back.

mod narrow;
mod nextest;
mod runner;
#[cfg(test)]
mod tests;
mod words;

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::record::CaseResult;
use super::reports::{self, Paths};
pub use narrow::Selection;
use runner::Runner;

const JUNIT_PLACEHOLDER: &str = "{junit}";
const SEED_PLACEHOLDER: &str = "{seed}";
const JUNIT_FILE: &str = "junit.xml";
const JEST_FILE: &str = "jest.json";

/// What to start for one run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
}

/// A test command whose report can be read.
#[derive(Clone, Debug)]
pub struct Adapter {
    command: Vec<String>,
    /// The runner, and the index at which its arguments start. `None` for a command with `{junit}`.
    runner: Option<(Runner, usize)>,
}

impl Adapter {
    pub fn detect(command: &[String], shuffle: bool) -> Result<Self> {
        let mut command = command.to_vec();
        if mentions(&command, JUNIT_PLACEHOLDER) {
            check_seed_placeholder(&command, shuffle)?;
            return Ok(Self { command, runner: None });
        }
        words::shield_from_npm(&mut command);
        let Some((runner, start)) = words::find_runner(&command) else {
            bail!(advice(&command));
        };
        ensure!(
            !shuffle || !runner.shuffle_flags(0).is_empty(),
            "{} cannot shuffle its tests. Remove --shuffle",
            runner.name()
        );
        Ok(Self { command, runner: Some((runner, start)) })
    }

    /// The command for one run. It writes its report into `run_folder`, which is absolute and exists.
    pub fn invocation(&self, run_folder: &Path, seed: Option<u64>) -> Result<Invocation> {
        let junit = run_folder.join(JUNIT_FILE).display().to_string();
        let Some((runner, start)) = self.runner else {
            return Ok(Invocation { command: self.filled(&junit, seed), env: Vec::new() });
        };
        let mut flags = runner.report_flags(run_folder, &self.command[start..])?;
        flags.extend(seed.into_iter().flat_map(|seed| runner.shuffle_flags(seed)));
        let mut command = self.command.clone();
        words::remove_options(&mut command, start, runner.replaced_options());
        Ok(Invocation {
            command: runner.with_flags(command, start, flags),
            env: runner.env(&junit),
        })
    }

    /// The same command for a copy of a folder, where it names places in that folder in full.
    pub fn moved(&self, from: &Path, to: &Path) -> Self {
        let (from, to) = (from.display().to_string(), to.display().to_string());
        let moved = |word: &String| match word.split_once(&from) {
            Some((option, rest))
                if (option.is_empty() || option.ends_with('='))
                    && (rest.is_empty() || rest.starts_with(['/', '\\'])) =>
            {
                format!("{option}{to}{rest}")
            }
            _ => word.clone(),
        };
        let mut command: Vec<_> = self.command.iter().map(moved).collect();
        // What is built from a copy must never pass for a build of the original.
        if let Some((Runner::Nextest, start)) = self.runner {
            words::remove_options(&mut command, start, &["--target-dir"]);
        }
        Self { command, runner: self.runner }
    }

    /// The shell command that repeats the order which `seed` gave.
    pub fn repeat(&self, seed: u64) -> String {
        let command = match self.runner {
            Some((runner, start)) => {
                runner.with_flags(self.command.clone(), start, runner.shuffle_flags(seed))
            }
            None => self.filled(JUNIT_FILE, Some(seed)),
        };
        words::quote(&command)
    }

    /// The results of the run in `run_folder`, or `None` if it left no readable report.
    pub fn read(
        &self,
        run_folder: &Path,
        root: &Path,
        working_folder: &Path,
    ) -> Option<Vec<CaseResult>> {
        let text = |name| {
            let bytes = std::fs::read(run_folder.join(name)).ok()?;
            Some(String::from_utf8_lossy(&bytes).into_owned())
        };
        let mut paths = Paths::new(root, working_folder);
        match self.runner {
            Some((Runner::Go, _)) => reports::go::read(&text("stdout.log")?),
            Some((Runner::Jest, _)) => reports::jest::read(&text(JEST_FILE)?, &mut paths),
            _ => reports::junit::read(&text(JUNIT_FILE)?, &mut paths),
        }
    }

    fn filled(&self, junit: &str, seed: Option<u64>) -> Vec<String> {
        let seed = seed.unwrap_or_default().to_string();
        let fill =
            |word: &String| word.replace(SEED_PLACEHOLDER, &seed).replace(JUNIT_PLACEHOLDER, junit);
        self.command.iter().map(fill).collect()
    }
}

fn mentions(command: &[String], placeholder: &str) -> bool {
    command.iter().any(|word| word.contains(placeholder))
}

fn check_seed_placeholder(command: &[String], shuffle: bool) -> Result<()> {
    match (shuffle, mentions(command, SEED_PLACEHOLDER)) {
        (true, false) => bail!(
            "--shuffle cannot tell how this command takes a seed. Put {{seed}} where the seed goes, or remove --shuffle"
        ),
        (false, true) => bail!("the command has {{seed}}, but no seed is drawn. Add --shuffle"),
        _ => Ok(()),
    }
}

/// What to do about a command that names no known runner.
fn advice(command: &[String]) -> String {
    if words::is_cargo_test(command) {
        return "`cargo test` writes no report. Install nextest with `cargo install --locked cargo-nextest`, and use `cargo nextest run`".into();
    }
    format!(
        "cannot tell which test runner `{}` starts. Call the runner itself (bun test, vitest, jest, mocha, \
         node --test, deno test, playwright test, cargo nextest run or go test), or put {{junit}} where the \
         command takes the path of a JUnit report, as in `pytest --junitxml={{junit}}`",
        words::quote(command)
    )
}
