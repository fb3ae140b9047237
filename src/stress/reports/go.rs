//! The events of `go test -json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::message::gist;
use crate::stress::record::{CaseResult, Status, TestId};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    #[serde(default)]
    package: String,
    test: Option<String>,
    #[serde(default)]
    output: String,
}

/// A test that has started and not ended.
#[derive(Default)]
struct Running {
    /// What it printed, from its panic on if it had one.
    output: String,
    paused: bool,
    subtest_failed: bool,
}

#[derive(Default)]
struct Package {
    name: String,
    running: BTreeMap<String, Running>,
    timed_out: bool,
    cases: Vec<CaseResult>,
}

pub(in crate::stress) fn read(text: &str) -> Option<Vec<CaseResult>> {
    let mut packages = BTreeMap::new();
    for event in text.lines().filter_map(|line| serde_json::from_str::<Event>(line).ok()) {
        let package = packages.entry(event.package.clone());
        package
            .or_insert_with_key(|name| Package { name: name.clone(), ..Package::default() })
            .take(event);
    }
    (!packages.is_empty())
        .then(|| packages.into_values().flat_map(|package| package.cases).collect())
}

impl Package {
    fn take(&mut self, event: Event) {
        self.timed_out |= event.output.starts_with("panic: test timed out");
        match (event.action.as_str(), event.test) {
            ("run", Some(name)) => drop(self.running.insert(name, Running::default())),
            ("pass", Some(name)) => self.end(name, Status::Passed),
            ("skip", Some(name)) => self.end(name, Status::Skipped),
            ("fail", Some(name)) => self.end(name, Status::Failed),
            ("fail", None) => self.blame_unfinished(),
            (action, Some(name)) => {
                if let Some(test) = self.running.get_mut(&name) {
                    test.note(action, &event.output);
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, name: String, status: Status) {
        let test = self.running.remove(&name).unwrap_or_default();
        let failed = status == Status::Failed;
        if failed {
            for (slash, _) in name.match_indices('/') {
                if let Some(parent) = self.running.get_mut(&name[..slash]) {
                    parent.subtest_failed = true;
                }
            }
        }
        if !(failed && test.subtest_failed) {
            let id = TestId { file: self.name.clone(), name };
            self.cases.push(CaseResult {
                id,
                status,
                message: failed.then(|| gist(&test.output)).flatten(),
                ms: None,
            });
        }
    }

    /// A time-out or an exit leaves its test without an end. After a failure, which may be a panic,
    /// the unfinished tests are only bystanders.
    fn blame_unfinished(&mut self) {
        if !self.timed_out && self.cases.iter().any(|case| case.status == Status::Failed) {
            return;
        }
        // In reverse, a subtest comes before its parent.
        let unfinished = self.running.iter().rev().filter(|(_, test)| !test.paused);
        for name in unfinished.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.end(name, Status::Failed);
        }
    }
}

impl Running {
    fn note(&mut self, action: &str, output: &str) {
        let is_frame = ["=== ", "--- "].iter().any(|mark| output.trim_start().starts_with(mark));
        match action {
            "pause" => self.paused = true,
            "cont" => self.paused = false,
            _ if output.starts_with("panic: ") => output.clone_into(&mut self.output),
            _ if !is_frame => self.output.push_str(output),
            _ => {}
        }
    }
}
