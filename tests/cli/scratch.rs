//! A throwaway project, and the assertions on a run of the binary in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_flakeratchet");
pub(crate) const BASELINE: &str = "baselines/flakeratchet.toml";
pub(crate) const CONFIG: &str = "flakeratchet.toml";
pub(crate) const CACHE: &str = "tests/cache.test.ts";
pub(crate) const QUEUE: &str = "tests/queue.test.ts";
pub(crate) const SLEEP_RULE: &str = "sleep-before-assert";
pub(crate) const SYNTAX_ERROR: &str = "import { test } from 'vitest';\ntest('broken', (((( => {\n";

/// A Vitest file with this many findings of `sleep-before-assert`, and as many of `unlabelled-wait`.
/// The first is on line 8.
pub(crate) fn sleeps(count: usize) -> String {
    let test = |index| {
        format!(
            "
test('drains {index}', async () => {{
  const queue = new Queue();
  queue.push('job');
  await new Promise((r) => setTimeout(r, 50));
  expect(queue.size).toBe(1);
}});
"
        )
    };
    let mut text = String::from("import { expect, test } from 'vitest';\n");
    text += "import { Queue } from '@acme/queue';\n";
    text += "test('starts empty', () => { expect(new Queue().size).toBe(0); });\n";
    text.extend((0..count).map(test));
    text
}

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().expect("a scratch folder"))
    }

    /// One sleep in [`CACHE`] and two in [`QUEUE`].
    pub(crate) fn with_tests() -> Self {
        let project = Self::new();
        project.write(CACHE, sleeps(1)).write(QUEUE, sleeps(2));
        project
    }

    /// The same, after `init`.
    pub(crate) fn gated() -> Self {
        let project = Self::with_tests();
        project.run(&["init"]).exits(0);
        project
    }

    /// Adds a shared helper, and makes [`QUEUE`] sleep once through it.
    pub(crate) fn add_helper(&self) -> &'static str {
        let helper = "tests/util/wait.ts";
        let sleep = "export const sleep = (ms: number) => new Promise((r) => setTimeout(r, ms));\n";
        let test = sleeps(1).replace("new Promise((r) => setTimeout(r, 50))", "sleep(50)");
        self.write(helper, sleep);
        self.write(QUEUE, format!("import {{ sleep }} from './util/wait';\n{test}"));
        helper
    }

    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a new folder");
        fs::write(path, contents).expect("a written file");
        self
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect("a readable file")
    }

    #[track_caller]
    pub(crate) fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no {from:?} in:\n{text}");
        self.write(path, text.replace(from, to));
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).expect("a removed file");
    }

    /// The baseline's entry for a rule in a file, as TOML.
    pub(crate) fn entry(&self, path: &str, rule: &str) -> Option<String> {
        let baseline: toml::Table = self.read(BASELINE).parse().expect("a valid baseline");
        Some(baseline.get(path)?.get(rule)?.to_string())
    }

    /// Writes a shell script that can be run as `bin/NAME`.
    #[cfg(unix)]
    pub(crate) fn add_program(&self, name: &str, script: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        // Copied by another process, since a file that this one has open for writing cannot be run.
        let copy = format!("mkdir -p bin && cp {name} bin && rm {name} && chmod +x bin/{name}");
        Run::of(&mut self.command("sh", &["-c", &copy])).exits(0);
        self
    }

    /// A command that sees nothing of the environment of whoever runs the tests.
    pub(crate) fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).current_dir(self.0.path());
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("GIT") || text.contains("COLOR") {
                command.env_remove(&name);
            }
        }
        command.env("HOME", self.0.path()).env_remove("XDG_CONFIG_HOME");
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("SOURCE_DATE_EPOCH", "4000000000");
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(BINARY, args))
    }

    pub(crate) fn run_in(&self, folder: &str, args: &[&str]) -> Run {
        Run::of(self.command(BINARY, args).current_dir(self.path(folder)))
    }

    /// Runs a command that must leave the baseline as it is, byte for byte.
    #[track_caller]
    pub(crate) fn run_without_writing(&self, args: &[&str]) -> Run {
        let before = self.read(BASELINE);
        let run = self.run(args);
        assert_eq!(self.read(BASELINE), before, "{args:?} changed the baseline");
        run
    }

    pub(crate) fn git(&self, args: &[&str]) -> Run {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        Run::of(self.command("git", &identity).args(args))
    }

    pub(crate) fn commit(&self) {
        self.git(&["add", "--all"]).exits(0);
        self.git(&["commit", "--message", "Change the tests"]).exits(0);
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    code: Option<i32>,
    context: String,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        Self {
            code: output.status.code(),
            context: String::new(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Adds to what a failed expectation shows.
    pub(crate) fn noting(self, context: &str) -> Self {
        Self { context: context.to_owned(), ..self }
    }

    #[track_caller]
    fn require(self, holds: bool, what: &str) -> Self {
        let Self { code, context, stdout, stderr } = &self;
        assert!(
            holds,
            "expected {what}\nexit: {code:?}\nstdout:\n{stdout}\nstderr:\n{stderr}\n{context}"
        );
        self
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        let holds = self.code == Some(code);
        self.require(holds, &format!("exit code {code}"))
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        let holds = self.stdout.contains(text);
        self.require(holds, &format!("{text:?} on stdout"))
    }

    #[track_caller]
    pub(crate) fn tells(self, text: &str) -> Self {
        let holds = self.stderr.contains(text);
        self.require(holds, &format!("{text:?} on stderr"))
    }

    #[track_caller]
    pub(crate) fn omits(self, text: &str) -> Self {
        let holds = !self.stdout.contains(text) && !self.stderr.contains(text);
        self.require(holds, &format!("no {text:?}"))
    }

    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect("JSON on stdout")
    }
}
