//! The flags of each runner.

use std::path::Path;

use anyhow::Result;

use super::{JEST_FILE, JUNIT_FILE, nextest, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runner {
    Bun,
    Vitest,
    Jest,
    Mocha,
    Node,
    Deno,
    Playwright,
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
            Self::Nextest => "nextest",
            Self::Go => "go test",
        }
    }

    /// The flags that make it run once and write a report into `folder`.
    pub(super) fn report_flags(self, folder: &Path, arguments: &[String]) -> Result<Vec<String>> {
        let to = |option: &str, file| format!("{option}={}", folder.join(file).display());
        let flags: &[&str] = match self {
            Self::Bun => &["--reporter=junit", &to("--reporter-outfile", JUNIT_FILE)],
            Self::Vitest => &[
                "--watch=false",
                "--reporter=default",
                "--reporter=junit",
                &to("--outputFile.junit", JUNIT_FILE),
            ],
            Self::Jest => &["--json", &to("--outputFile", JEST_FILE)],
            Self::Mocha => &["--reporter=xunit", "--reporter-option", &to("output", JUNIT_FILE)],
            Self::Node => &[
                "--test-reporter=spec",
                "--test-reporter-destination=stdout",
                "--test-reporter=junit",
                &to("--test-reporter-destination", JUNIT_FILE),
            ],
            Self::Deno => &[&to("--junit-path", JUNIT_FILE)],
            Self::Playwright => &["--reporter=list,junit"],
            Self::Nextest => return nextest::flags(folder, arguments),
            Self::Go if words::has_option(arguments, &["-count", "--count"]) => &["-json"],
            Self::Go => &["-json", "-count=1"],
        };
        Ok(words::owned(flags))
    }

    /// The options, each with a value, that would clash with the report's flags.
    pub(super) fn replaced_options(self) -> &'static [&'static str] {
        match self {
            Self::Bun => &["--reporter", "--reporter-outfile"],
            Self::Vitest => &["--reporter", "--outputFile", "--outputFile.junit"],
            Self::Jest => &["--outputFile"],
            Self::Mocha => &["--reporter", "-R", "--reporter-option", "--reporter-options", "-O"],
            Self::Node => &["--test-reporter", "--test-reporter-destination"],
            Self::Deno => &["--junit-path"],
            Self::Playwright => &["--reporter"],
            Self::Nextest => &[nextest::CONFIG_OPTION],
            Self::Go => &[],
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
            _ => &[],
        };
        variables.iter().map(|&(name, value)| (name.into(), value.into())).collect()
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
            Self::Mocha | Self::Nextest => Vec::new(),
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
