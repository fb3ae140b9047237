//! What `cargo test` prints. No other form of its results is stable.

use std::sync::LazyLock;

use regex::Regex;

use super::message::{gist, without_colours};
use crate::stress::record::{CaseResult, Status, TestId};

static BINARY: LazyLock<Regex> = LazyLock::new(|| {
    let (tests, docs) =
        (r"     Running .*[/\\]([^/\\\s]+?)-[0-9a-f]{16}\b.*", r"   (Doc-tests .*)");
    Regex::new(&format!("(?m)^(?:{tests}|{docs})$")).expect("a valid pattern")
});
/// What a test prints unasked may come before its line, or between its name and its result.
static TEST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"test (\S.*?)(?: - should panic| - compile fail| - compile)? \.\.\. (ok\b|FAILED|ignored|)")
        .expect("a valid pattern")
});

pub(in crate::stress) fn read(text: &str) -> Option<Vec<CaseResult>> {
    let text = without_colours(text).replace('\r', "");
    let names = BINARY.captures_iter(&text).map(|it| it.extract::<1>().1[0]);
    let binaries: Vec<_> = names.zip(BINARY.split(&text).skip(1)).collect();
    let is_readable = !binaries.is_empty();
    is_readable
        .then(|| binaries.into_iter().flat_map(|(name, output)| cases(name, output)).collect())
}

fn cases(binary: &str, output: &str) -> Vec<CaseResult> {
    let (results, failures) = output.split_once("\nfailures:\n").unwrap_or((output, ""));
    let failed = failures.rsplit_once("\nfailures:\n").map_or(failures, |(_, list)| list);
    let failed: Vec<_> = failed.lines().map_while(|it| it.strip_prefix("    ")).collect();
    let has_ended = output.contains("\ntest result: ");
    let message = |name: &str| {
        let (_, printed) = failures.split_once(&format!("---- {name} stdout ----\n"))?;
        gist(printed.split("\n---- ").next()?)
    };
    let case = |name: &str, status, message| CaseResult {
        id: TestId { file: binary.to_owned(), name: name.to_owned() },
        status,
        message,
        ms: None,
    };
    let lines = TEST.captures_iter(results).map(|it| it.extract().1);
    let others = lines.filter(|[name, _]| !failed.contains(name)).filter_map(|[name, result]| {
        let status = match result {
            "ignored" => Status::Skipped,
            "FAILED" if !has_ended => Status::Failed,
            _ if has_ended || result == "ok" => Status::Passed,
            _ => return None,
        };
        Some(case(name, status, None))
    });
    let mut cases: Vec<_> = others.collect();
    cases.extend(failed.iter().map(|name| case(name, Status::Failed, message(name))));
    if !has_ended && output.lines().any(|it| it.starts_with("running ") && it.contains(" test")) {
        let why = "the test binary exited before all its tests had ended";
        cases.push(case(binary, Status::Failed, Some(why.to_owned())));
    }
    cases
}
