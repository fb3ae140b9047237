//! The flags of each runner, and where its report is.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{settings, words};
use crate::model::Language;
use crate::stress::record::CaseResult;
use crate::stress::reports::{self, Paths, STDERR_LOG, STDOUT_LOG};

pub(super) const JUNIT_FILE: &str = "junit.xml";
const JEST_FILE: &str = "jest.json";
const CASES_FILE: &str = "cases.json";

/// Our scripts that a runner loads, each with its text.
macro_rules! reporter {
    ($name:literal) => {
        ($name, include_str!(concat!("../reporters/", $name)))
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runner {
    Bun,
    Vitest,
    Jest,
    Mocha,
    Node,
    Deno,
    Playwright,
    Libtest,
    Nextest,
    Go,
}

impl Runner {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Bun => "bun",
            Self::Vitest => "Vitest",
            Self::Jest => "Jest",
            Self::Mocha => "Mocha",
            Self::Node => "node:test",
            Self::Deno => "Deno",
            Self::Playwright => "Playwright",
            Self::Libtest => "cargo test",
            Self::Nextest => "nextest",
            Self::Go => "go test",
        }
    }

    pub(super) fn may_run(self, path: &str) -> bool {
        Language::of(path)
            == Some(match self {
                Self::Libtest | Self::Nextest => Language::Rust,
                Self::Go => Language::Go,
                _ => Language::TypeScript,
            })
    }

    /// Go shuffles only its test functions.
    pub(super) fn unit(self, name: &str) -> &str {
        name.split_once('/').filter(|_| self == Self::Go).map_or(name, |(function, _)| function)
    }

    /// Takes out what would keep it from ending, or have it pass over tests that passed before.
    pub(super) fn run_once(self, command: &mut Vec<String>, start: usize) {
        let switches: &[&str] = match self {
            Self::Vitest | Self::Mocha => &["--watch", "-w", "--ui"],
            Self::Jest => &["--watch", "--watchAll"],
            Self::Bun | Self::Node | Self::Deno => &["--watch", "--hot"],
            Self::Playwright => &["--ui"],
            Self::Libtest | Self::Nextest | Self::Go => &[],
        };
        words::remove_switches(command, start, switches);
        match command.get_mut(start) {
            Some(verb) if self == Self::Vitest && (verb == "watch" || verb == "dev") => {
                *verb = "run".into()
            }
            _ if self == Self::Node => {
                words::remove_options(command, start, &["--test-rerun-failures"])
            }
            // Cargo would not say which binary it runs.
            _ if self == Self::Libtest => {
                words::remove_switches(command, start, &["-q", "--quiet"])
            }
            _ => {}
        }
    }

    /// The flags that make it write a report into `folder`. It runs in `here`.
    pub(super) fn report_flags(
        self,
        folder: &Path,
        here: &Path,
        arguments: &[String],
    ) -> Result<Vec<String>> {
        let to = |option: &str, file| format!("{option}={}", folder.join(file).display());
        let loading = |option: &str, (name, text)| {
            fs::write(folder.join(name), text)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
            anyhow::Ok(to(option, name))
        };
        let flags: &[&str] = match self {
            Self::Bun => return settings::bun(folder, here, arguments),
            Self::Vitest => &[
                "--watch=false",
                "--reporter=default",
                &loading("--reporter", reporter!("vitest.mjs"))?,
            ],
            Self::Jest => &["--watchAll=false", "--json", &to("--outputFile", JEST_FILE)],
            Self::Mocha => &["--no-watch", &loading("--reporter", reporter!("mocha.cjs"))?],
            Self::Node => &[
                &loading("--require", reporter!("node-exit.cjs"))?,
                "--test-reporter=spec",
                "--test-reporter-destination=stdout",
                &loading("--test-reporter", reporter!("node.mjs"))?,
                &to("--test-reporter-destination", CASES_FILE),
            ],
            Self::Deno => &[&to("--junit-path", JUNIT_FILE)],
            Self::Playwright => &["--reporter=list,junit"],
            Self::Libtest if words::has_option(arguments, &["--no-fail-fast"]) => &[],
            Self::Libtest => &["--no-fail-fast"],
            Self::Nextest => return settings::nextest(folder, here, arguments),
            Self::Go if words::has_option(arguments, &["-count", "--count"]) => &["-json"],
            Self::Go => &["-json", "-count=1"],
        };
        Ok(words::owned(flags))
    }

    /// The options, each with a value, that would clash with the report's flags.
    pub(super) fn replaced_options(self) -> &'static [&'static str] {
        match self {
            Self::Bun => &[
                "--reporter",
                "--reporter-outfile",
                settings::BUN_OPTIONS[0],
                settings::BUN_OPTIONS[1],
            ],
            Self::Vitest => &["--reporter"],
            Self::Jest => &["--outputFile"],
            Self::Mocha => &["--reporter", "-R"],
            Self::Node => &["--test-reporter", "--test-reporter-destination"],
            Self::Deno => &["--junit-path"],
            Self::Playwright => &["--reporter"],
            Self::Nextest => &[settings::NEXTEST_OPTION],
            Self::Libtest | Self::Go => &[],
        }
    }

    pub(super) fn env(self, junit: &str) -> Vec<(String, String)> {
        let variables: &[(&str, &str)] = match self {
            Self::Playwright => &[
                ("PLAYWRIGHT_JUNIT_OUTPUT_FILE", junit),
                ("PLAYWRIGHT_JUNIT_INCLUDE_RETRIES", "1"),
                ("PLAYWRIGHT_JUNIT_ADD_FILE_ATTRIBUTE", "1"),
                ("PLAYWRIGHT_JUNIT_INCLUDE_PROJECT_IN_TEST_NAME", "1"),
            ],
            Self::Nextest => &[("NEXTEST_NO_TESTS", "warn")],
            Self::Node => return self.without_inherited_reporters(),
            Self::Libtest => &[("CARGO_TERM_QUIET", "false")],
            _ => &[],
        };
        variables.iter().map(|&(name, value)| (name.into(), value.into())).collect()
    }

    /// Node.js pairs reporters with destinations in order, so one more of either would take ours.
    fn without_inherited_reporters(self) -> Vec<(String, String)> {
        let name = "NODE_OPTIONS";
        let inherited = std::env::var(name).ok().filter(|it| it.contains("--test-reporter"));
        let cleared = inherited.map(|options| {
            let mut options = words::owned(&options.split_whitespace().collect::<Vec<_>>());
            words::remove_options(&mut options, 0, self.replaced_options());
            (name.to_owned(), options.join(" "))
        });
        Vec::from_iter(cleared)
    }

    pub(super) fn read(
        self,
        folder: &Path,
        run_folder: &Path,
        paths: &mut Paths,
    ) -> Option<Vec<CaseResult>> {
        let (report, log) =
            (|name| reports::text(folder, name), |name| reports::text(run_folder, name));
        match self {
            Self::Go => reports::go::read(&log(STDOUT_LOG)?),
            Self::Libtest => reports::libtest::read(&log(STDOUT_LOG)?),
            Self::Jest => reports::jest::read(&report(JEST_FILE)?, paths),
            Self::Vitest | Self::Mocha | Self::Node => {
                reports::own::read(&report(CASES_FILE)?, paths)
            }
            Self::Playwright | Self::Nextest => reports::junit::read(&report(JUNIT_FILE)?, paths),
            Self::Bun | Self::Deno => {
                let mut cases = reports::junit::read(&report(JUNIT_FILE)?, paths)?;
                let logs = [STDOUT_LOG, STDERR_LOG].into_iter().filter_map(log);
                logs.for_each(|log| reports::retries::mark(&mut cases, &log));
                Some(cases)
            }
        }
    }

    /// Whether a name that comes twice in a run is one test that ran twice. Elsewhere two tests may share a name.
    pub(super) fn repeats_tests(self, arguments: &[String]) -> bool {
        matches!(self, Self::Go | Self::Nextest | Self::Playwright)
            || words::has_option(arguments, &["--rerun-each"])
    }

    /// Empty if it cannot shuffle.
    pub(super) fn shuffle_flags(self, seed: u64) -> Vec<String> {
        // Jest takes a signed 32-bit seed, the narrowest of all.
        let seed = seed % (1 << 31);
        let seeded = |option: &str| format!("{option}={seed}");
        match self {
            Self::Bun | Self::Jest => vec!["--randomize".into(), seeded("--seed")],
            Self::Vitest => vec!["--sequence.shuffle".into(), seeded("--sequence.seed")],
            Self::Node => vec!["--test-randomize".into(), seeded("--test-random-seed")],
            Self::Deno | Self::Playwright => vec![seeded("--shuffle")],
            Self::Go => vec![seeded("-shuffle")],
            Self::Mocha | Self::Libtest | Self::Nextest => Vec::new(),
        }
    }

    /// Takes out an order that the command asks for itself, which would win over ours or clash with it.
    pub(super) fn remove_order(self, command: &mut Vec<String>, start: usize) {
        let seeds =
            ["--seed", "--sequence.seed", "--test-random-seed", "-shuffle", "-test.shuffle"];
        let switches = [
            "--randomize",
            "--sequence.shuffle",
            "--sequence.shuffle.files",
            "--sequence.shuffle.tests",
            "--test-randomize",
        ];
        words::remove_options(command, start, &seeds);
        words::remove_switches(command, start, &switches);
        match self {
            Self::Go => words::remove_options(command, start, &["--shuffle"]),
            _ => words::remove_switches(command, start, &["--shuffle"]),
        }
    }

    /// Puts `flags` where the runner, whose arguments begin at `start`, takes them as its own.
    pub(super) fn with_flags(
        self,
        mut command: Vec<String>,
        start: usize,
        flags: Vec<String>,
    ) -> Vec<String> {
        let arguments = &command[start..];
        let offset = match (self, arguments) {
            // Go requires `-C` to come first.
            (Self::Go, [first, _, ..]) if first == "-C" => 2,
            (Self::Go, [first, ..]) if first.starts_with("-C=") => 1,
            (Self::Go | Self::Node, _) => 0,
            _ => words::own(arguments).len(),
        };
        command.splice(start + offset..start + offset, flags);
        command
    }
}
