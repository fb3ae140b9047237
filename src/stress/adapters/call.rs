//! One start of a runner, or of a command that has `{junit}`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::runner::{JUNIT_FILE, Runner};
use super::{Invocation, gotestsum, words};
use crate::stress::record::CaseResult;
use crate::stress::reports::{self, Paths};

const JUNIT_PLACEHOLDER: &str = "{junit}";
const NODE_OPTIONS: &str = "NODE_OPTIONS";
const SEED_PLACEHOLDER: &str = "{seed}";
/// Node.js exits with it when it is given an option that it does not have.
const BAD_OPTION: i32 = 9;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Call {
    pub command: Vec<String>,
    /// The runner, and the index at which its arguments start. `None` for a command with `{junit}`.
    pub runner: Option<(Runner, usize)>,
    /// Where it runs, from the folder of the whole command.
    pub folder: PathBuf,
}

impl Call {
    pub(super) fn find(command: &[String]) -> Option<Self> {
        let folder = PathBuf::new();
        if mentions(command, JUNIT_PLACEHOLDER) {
            return Some(Self { command: command.to_vec(), runner: None, folder });
        }
        let mut command = gotestsum::as_go_test(command).unwrap_or_else(|| command.to_vec());
        words::shield_from_npm(&mut command);
        let (runner, start) = words::find_runner(&command)?;
        runner.run_once(&mut command, start);
        Some(Self { command, runner: Some((runner, start)), folder })
    }

    pub(super) fn check_shuffle(&self, shuffle: bool) -> Result<()> {
        match (self.runner, shuffle, mentions(&self.command, SEED_PLACEHOLDER)) {
            (None, true, false) => bail!(
                "--shuffle cannot tell how this command takes a seed. Put {{seed}} where the seed goes, or remove --shuffle"
            ),
            (None, false, true) => {
                bail!("the command has {{seed}}, but no seed is drawn. Add --shuffle")
            }
            (Some((Runner::Node, start)), true, _) => {
                let mut probe = Command::new(&self.command[0]);
                probe
                    .args(&self.command[1..start])
                    .args(Runner::Node.shuffle_flags(1))
                    .arg("--version");
                ensure!(
                    probe.output().ok().and_then(|it| it.status.code()) != Some(BAD_OPTION),
                    "this version of Node.js cannot shuffle its tests. Use 24.16 or later, or remove --shuffle"
                );
            }
            (Some((runner, _)), true, _) => ensure!(
                !runner.shuffle_flags(0).is_empty(),
                "{} cannot shuffle its tests. Remove --shuffle",
                runner.name()
            ),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn invocation(
        &self,
        folder: &Path,
        here: &Path,
        seed: Option<u64>,
    ) -> Result<Invocation> {
        let junit = folder.join(JUNIT_FILE).display().to_string();
        let Some((runner, start)) = self.runner else {
            let command = self.filled(&junit, seed);
            return Ok(Invocation { command, env: without_go_cache(here), has_one_stream: false });
        };
        let flags =
            runner.report_flags(folder, &here.join(&self.folder), &self.command[start..])?;
        let mut command = self.repeat(seed);
        words::remove_options(&mut command, start, runner.replaced_options());
        Ok(Invocation {
            command: runner.with_flags(command, start, flags),
            env: runner.env(&junit),
            has_one_stream: runner == Runner::Libtest,
        })
    }

    pub(super) fn check_shake(&self) -> Result<()> {
        let runner = self.runner.map(|(runner, _)| runner);
        ensure!(
            matches!(runner, Some(Runner::Vitest | Runner::Jest | Runner::Mocha | Runner::Node)),
            "shaking is not supported under {}, only under Vitest, Jest, Mocha and node:test. Try --load",
            runner.map_or("a command with {junit}", Runner::name)
        );
        Ok(())
    }

    pub(super) fn add_preload(&self, invocation: &mut Invocation, script: &Path) {
        let option = format!(" --require {}", serde_json::Value::from(script.to_string_lossy()));
        let own =
            invocation.env.iter().find(|(name, _)| name == NODE_OPTIONS).map(|(_, it)| it.clone());
        let options = own.unwrap_or_else(|| std::env::var(NODE_OPTIONS).unwrap_or_default());
        invocation.env.push((NODE_OPTIONS.to_owned(), options + &option));
        // A command that sets the variable itself would drop ours.
        for word in invocation.command.iter_mut().filter(|it| it.starts_with("NODE_OPTIONS=")) {
            *word = word.replace("${NODE_OPTIONS}", "").replace("$NODE_OPTIONS", "") + &option;
        }
        if let Some((Runner::Mocha, start)) = self.runner {
            let flags = vec![format!("--require={}", script.display())];
            invocation.command =
                Runner::Mocha.with_flags(std::mem::take(&mut invocation.command), start, flags);
        }
    }

    /// The words for one order, with no report.
    pub(super) fn repeat(&self, seed: Option<u64>) -> Vec<String> {
        let mut command = self.command.clone();
        match (self.runner, seed) {
            (None, _) => self.filled(JUNIT_FILE, seed),
            (Some(_), None) => command,
            (Some((runner, start)), Some(seed)) => {
                runner.remove_order(&mut command, start);
                runner.with_flags(command, start, runner.shuffle_flags(seed))
            }
        }
    }

    pub(super) fn moved(&self, from: &Path, to: &Path) -> Self {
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
        if let Some((Runner::Nextest | Runner::Libtest, start)) = self.runner {
            words::remove_options(&mut command, start, &["--target-dir"]);
        }
        Self { command, ..self.clone() }
    }

    /// Its report is in `folder`, and what the whole command printed in `run_folder`.
    pub(super) fn read(
        &self,
        folder: &Path,
        run_folder: &Path,
        root: &Path,
        here: &Path,
    ) -> Option<Vec<CaseResult>> {
        let mut paths = Paths::new(root, &here.join(&self.folder));
        let (mut cases, is_repeated) = match self.runner {
            Some((runner, start)) => (
                runner.read(folder, run_folder, &mut paths)?,
                runner.repeats_tests(&self.command[start..]),
            ),
            None => (reports::junit::read(&reports::text(folder, JUNIT_FILE)?, &mut paths)?, true),
        };
        if is_repeated {
            reports::fold_repeats(&mut cases);
        }
        Some(cases)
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

/// Any command may end in `go test`, which replays a pass unless it is given a count. The variable
/// hides the flags in Go's own settings, so those are asked for. The last count wins.
fn without_go_cache(here: &Path) -> Vec<(String, String)> {
    let asked = Command::new("go").args(["env", "GOFLAGS"]).current_dir(here).output();
    let flags = asked.iter().map(|it| format!("-count=1 {}", crate::source::decode(&it.stdout)));
    flags.map(|it| ("GOFLAGS".to_owned(), it.trim().to_owned())).collect()
}
