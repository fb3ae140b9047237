//! Reads the runners' reports. Totals are never trusted: only cases count.

pub(super) mod go;
pub(super) mod jest;
pub(super) mod junit;
pub(super) mod libtest;
mod message;
pub(super) mod own;
mod paths;
pub(super) mod retries;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;

use super::record::{CaseResult, Status};
pub(super) use paths::Paths;

pub const STDOUT_LOG: &str = "stdout.log";
pub const STDERR_LOG: &str = "stderr.log";

pub(super) fn text(folder: &Path, name: &str) -> Option<String> {
    Some(crate::source::decode(&std::fs::read(folder.join(name)).ok()?))
}

/// JavaScript's text may hold half of a character, and then its JSON has an escape for that.
pub(super) fn from_json<T: DeserializeOwned>(text: &str) -> Option<T> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(?<half>\\ud[89a-f]..)")
            .expect("a valid pattern")
    });
    let whole = |it: &Captures| it.name("half").map_or(&it[0], |_| "\u{fffd}").to_owned();
    serde_json::from_str(&ESCAPE.replace_all(text, whole)).ok()
}

/// A test that a run repeats, and that both passes and fails there, is as flaky as one that is retried.
pub(super) fn fold_repeats(cases: &mut [CaseResult]) {
    let has_passed = |it: &&CaseResult| matches!(it.status, Status::Passed | Status::PassedOnRetry);
    let passed: FxHashSet<_> = cases.iter().filter(has_passed).map(|it| it.id.clone()).collect();
    for case in cases.iter_mut().filter(|it| it.status == Status::Failed && passed.contains(&it.id))
    {
        case.status = Status::PassedOnRetry;
    }
}
