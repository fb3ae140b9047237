//! The time after which `go test` ends a package's tests.

use super::{Cap, Context};
use crate::paths::folders;
use crate::semantics::{Case, parse_duration};

const DEFAULT_MS: f64 = 600_000.0;

impl<'a> Context<'a> {
    /// A subtest's waits are those of the test that runs it, so only that has a cap.
    pub(super) fn go_cap(&self, case: &Case<'a>, stated: Option<Cap>) -> Option<Cap> {
        if self.outline().around(case.node).skip(1).any(Case::is_test)
            || self.is_switched_off(case.node)
        {
            return None;
        }
        stated.or_else(|| Some(self.package_cap.get_or_init(|| self.makefile_cap()).clone()))
    }

    fn makefile_cap(&self) -> Cap {
        let default =
            || Cap { ms: DEFAULT_MS, source: "go test's default".to_owned(), place: None };
        let lines = folders(&self.file.path).flat_map(|it| self.shared.makefile_lines(it));
        let caps = lines.filter(|(_, line)| runs_tests(line)).map(|(file, line)| {
            timeout_flag(&line).map_or_else(default, |flag| {
                Cap::at(go_duration(flag), "`-timeout`", self.shared.place_of(file, flag))
            })
        });
        Cap::most_generous(caps).unwrap_or_else(default)
    }
}

fn runs_tests(line: &str) -> bool {
    ["go test", "(GO) test", "{GO} test", "gotestsum"].iter().any(|it| line.contains(it))
}

/// A variable may hold the flag, so it is given as a value that cannot be read.
fn timeout_flag(line: &str) -> Option<&str> {
    let mut words = line.split([' ', '\t', '=']).filter(|it| !it.is_empty());
    let variable = || line.split_once("test")?.1.split_whitespace().find(|it| it.starts_with('$'));
    words.by_ref().find(|it| it.ends_with("-timeout")).and_then(|_| words.next()).or_else(variable)
}

/// `1m30s`. Zero means no limit.
fn go_duration(text: &str) -> Option<f64> {
    let parts = text
        .replace("ms", "~")
        .split_inclusive(['h', 'm', 's', '~'])
        .map(|it| it.replace('~', "ms"))
        .collect::<Vec<_>>();
    parse_duration(&parts.join(" ")).filter(|ms| *ms > 0.0)
}
