//! What our own reporters write. `reporters/case.d.ts` describes it.

use serde::Deserialize;

use super::message::gist;
use super::{Paths, from_json};
use crate::stress::record::{CaseResult, Status, TestId};

#[derive(Deserialize)]
struct Case {
    file: String,
    name: String,
    status: String,
    message: Option<String>,
    ms: Option<f64>,
}

pub(in crate::stress) fn read(text: &str, paths: &mut Paths) -> Option<Vec<CaseResult>> {
    let case = |case: Case| {
        let status = match case.status.as_str() {
            "passed" => Status::Passed,
            "retried" => Status::PassedOnRetry,
            "skipped" => Status::Skipped,
            _ => Status::Failed,
        };
        let file = paths.identify(&case.file);
        let name = if case.name == case.file { file.clone() } else { case.name };
        CaseResult {
            id: TestId { file, name },
            status,
            message: case.message.as_deref().and_then(gist),
            ms: case.ms,
        }
    };
    Some(from_json::<Vec<Case>>(text)?.into_iter().map(case).collect())
}
