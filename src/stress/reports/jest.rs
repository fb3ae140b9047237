//! The output of `jest --json`.

use serde::Deserialize;

use super::message::gist;
use super::{Paths, from_json};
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
    start_time: f64,
    assertion_results: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Test {
    full_name: String,
    status: String,
    duration: Option<f64>,
    invocations: Option<u32>,
    failure_messages: Option<Vec<String>>,
    retry_reasons: Option<Vec<String>>,
}

pub(in crate::stress) fn read(text: &str, paths: &mut Paths) -> Option<Vec<CaseResult>> {
    let mut report: Report = from_json(text)?;
    report.test_results.sort_by(|one, other| one.start_time.total_cmp(&other.start_time));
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
        message: gist(cause),
        ms: None,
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
    let message = failures.find_map(|text| gist(text));
    CaseResult {
        id: TestId { file: path.into(), name: test.full_name },
        status,
        message,
        ms: test.duration,
    }
}
