//! gotestsum formats the output of `go test` and tries failures again. Neither is wanted, so the
//! command that it would start is run in its place.

use super::words::{self, program};

/// Its options that take no value, or take one only after `=`.
const SWITCHES: &[&str] = &[
    "--debug",
    "--format-hide-empty-pkg",
    "--format-hivis",
    "--ignore-non-json-output-lines",
    "--junitfile-hide-empty-pkg",
    "--junitfile-hide-skipped-tests",
    "--no-color",
    "--raw-command",
    "--rerun-fails",
    "--rerun-fails-abort-on-data-race",
    "--rerun-fails-run-root-test",
    "--watch",
    "--watch-chdir",
    "--watch-clear",
];

pub(super) fn as_go_test(command: &[String]) -> Option<Vec<String>> {
    let at = command.iter().position(|it| program(it) == "gotestsum")?;
    let launcher = match &command[..at] {
        [launcher @ .., go, verb] if program(go) == "go" && (verb == "run" || verb == "tool") => {
            launcher
        }
        launcher => launcher,
    };
    let arguments = &command[at + 1..];
    let mut end = 0;
    while let Some(option) = arguments.get(end).filter(|it| it.starts_with('-') && *it != "--") {
        end += if option.contains('=') || SWITCHES.contains(&option.as_str()) { 1 } else { 2 };
    }
    let (own, rest) = arguments.split_at_checked(end)?;
    let rest = rest.strip_prefix(&["--".to_owned()]).unwrap_or(rest);
    if words::has_option(own, &["--raw-command"]) {
        return Some([launcher, rest].concat());
    }
    let packages = words::option_value(own, &["--packages"]).map(str::to_owned);
    let packages = packages.or_else(|| std::env::var("TEST_DIRECTORY").ok());
    let packages =
        packages.unwrap_or_else(|| if rest.is_empty() { "./..." } else { "" }.to_owned());
    let packages = words::owned(&packages.split_whitespace().collect::<Vec<_>>());
    let (flags, for_binary) =
        rest.split_at(rest.iter().position(|it| it == "-args").unwrap_or(rest.len()));
    Some([launcher, &words::owned(&["go", "test"]), flags, &packages, for_binary].concat())
}
