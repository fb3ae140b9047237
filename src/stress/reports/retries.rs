//! Deno, and some versions of bun, tell of a retry only in what they print.

use std::sync::LazyLock;

use regex::Regex;

use super::message::without_colours;
use crate::stress::record::{CaseResult, Status};

static RETRY: LazyLock<Regex> = LazyLock::new(|| {
    let (bun, deno) =
        (r"(?:\(pass\)|✓) (.*) \(attempt [0-9]+\)", r"(?:\S+ => )?(.*) \.\.\. retrying \(attempt");
    Regex::new(&format!("(?m)^(?:{bun}|{deno})")).expect("a valid pattern")
});

pub(in crate::stress) fn mark(cases: &mut [CaseResult], log: &str) {
    if !log.contains("(attempt") {
        return;
    }
    for (_, [name]) in RETRY.captures_iter(&without_colours(log)).map(|it| it.extract()) {
        let is_known =
            cases.iter().any(|it| it.id.name == name && it.status == Status::PassedOnRetry);
        let passes = cases
            .iter_mut()
            .filter(|it| !is_known && it.id.name == name && it.status == Status::Passed);
        passes.for_each(|it| it.status = Status::PassedOnRetry);
    }
}
