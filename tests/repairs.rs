//! The edits that `fix` plans, and those that it refuses, with no test run.
//!
//! Each table in `tests/repairs/` has a `frame` for the test file, with `BODY` where a case's code
//! goes, and some `common` files. A case lists the text that the edited files then have or lack, or
//! the reason for which its finding is `left`.

mod support;

use std::collections::BTreeMap;

use flakeratchet::repair;
use serde::Deserialize;
use support::{Project, assert_none};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    path: String,
    frame: String,
    #[serde(default)]
    common: BTreeMap<String, String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    why: String,
    #[serde(default)]
    body: String,
    /// These replace common files, and the test file too.
    #[serde(default)]
    files: BTreeMap<String, String>,
    #[serde(default)]
    has: Vec<String>,
    #[serde(default)]
    lacks: Vec<String>,
    left: Option<String>,
}

impl Table {
    fn fault(&self, case: &Case) -> Option<String> {
        let mut project = Project::default();
        project.insert(&self.path, &self.frame.replace("BODY", case.body.trim_end()));
        self.common.iter().chain(&case.files).for_each(|(path, text)| project.insert(path, text));
        let (scan, config) = (project.scan(), project.config());
        let mut plan = repair::plan(&project, &config, &scan);
        plan.refuse_doubtful();
        let drafts = plan.drafts(&project).expect("files in memory can be read");
        let files = plan.finish(&drafts, &project, &config);
        let text: String = files.iter().map(|(path, text)| format!("== {path}\n{text}")).collect();
        let left: Vec<_> = plan.left.iter().map(|it| it.why.id()).collect();

        files.iter().for_each(|(path, text)| project.insert(path, text));
        let rescan = project.scan();
        let is_done = repair::plan(&project, &config, &rescan)
            .edits
            .iter()
            .all(|it| !it.change.doubts.is_empty());
        let is_right = left == Vec::from_iter(case.left.as_deref())
            && files.is_empty() == case.has.is_empty()
            && case.has.iter().all(|it| text.contains(it))
            && !case.lacks.iter().any(|it| text.contains(it))
            && is_done;
        (!is_right).then(|| format!("{}: left {left:?}, done {is_done}\n{text}", case.why))
    }
}

fn check(table: &str) {
    let table: Table = toml::from_str(table).expect("a valid table");
    assert_none(&table.cases.iter().filter_map(|it| table.fault(it)).collect::<Vec<_>>());
}

#[test]
fn with_the_runners_wait() {
    check(include_str!("repairs/vitest.toml"));
}

#[test]
fn with_the_projects_own_wait() {
    check(include_str!("repairs/bun.toml"));
}

#[test]
fn in_rust() {
    check(include_str!("repairs/rust.toml"));
}

#[test]
fn in_go() {
    check(include_str!("repairs/go.toml"));
}
