//! The output of `jest --json`.

use serde::Deserialize;

use super::{Paths, first_line};
use crate::stress::record::{CaseResult, Status, TestId};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<File>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    name: String,
    status: String,
    message: String,
    assertion_results: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Test {
    full_name: String,
    status: String,
    invocations: Option<u32>,
    failure_messages: Option<Vec<String>>,
    retry_reasons: Option<Vec<String>>,
}

pub(in crate::stress) fn read(text: &str, paths: &mut Paths) -> Option<Vec<CaseResult>> {
    let report: Report = serde_json::from_str(text).ok()?;
    let mut cases = Vec::new();
    for file in report.test_results {
        let path = paths.identify(&file.name);
        let explained = file.assertion_results.iter().any(|test| test.status == "failed");
        if file.status == "failed" && !explained {
            cases.push(file_failure(&path, &file.message));
        }
        cases.extend(file.assertion_results.into_iter().map(|test| case(&path, test)));
    }
    Some(cases)
}

/// The file did not load, or an `afterAll` hook failed.
fn file_failure(path: &str, message: &str) -> CaseResult {
    let cause = message.split_once("Test suite failed to run").map_or(message, |(_, cause)| cause);
    CaseResult {
        id: TestId { file: path.into(), name: path.into() },
        status: Status::Failed,
        message: first_line(cause),
    }
}

fn case(path: &str, test: Test) -> CaseResult {
    let status = match test.status.as_str() {
        "failed" => Status::Failed,
        "passed" if test.invocations > Some(1) => Status::PassedOnRetry,
        "passed" => Status::Passed,
        _ => Status::Skipped,
    };
    let mut failures = test.failure_messages.iter().chain(&test.retry_reasons).flatten();
    let message = failures.find_map(|text| first_line(text));
    CaseResult { id: TestId { file: path.into(), name: test.full_name }, status, message }
}
