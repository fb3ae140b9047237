//! The cap and the budget that a scan works out for each test.
//!
//! Each table in `tests/caps/` has a `common` set of files and a list of cases. A case gives the
//! test file's `code`, any other `files`, and the `caps` or `budgets` of the findings in order, in
//! seconds. In code, `WAIT` waits for longer than any cap, and `BODY` is a function that does so.

mod support;

use std::collections::BTreeMap;

use serde::Deserialize;
use support::{Project, assert_none};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// Where a case's code goes.
    path: String,
    /// What stands before it.
    #[serde(default)]
    prelude: String,
    wait: Option<String>,
    #[serde(default)]
    common: BTreeMap<String, String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    why: String,
    code: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// The command of a script in `package.json`.
    script: Option<String>,
    caps: Option<Vec<f64>>,
    budgets: Option<Vec<f64>>,
}

const WAIT: &str = "await new Promise((resolve) => setTimeout(resolve, 9e6));";
const TEST: &str = "test('a', BODY);";

impl Table {
    fn project(&self, case: &Case) -> Project {
        let mut project = Project::default();
        for (path, text) in self.common.iter().chain(&case.files) {
            project.insert(path, text);
        }
        if let Some(script) = &case.script {
            let package = serde_json::json!({ "scripts": { "test": script } });
            project.insert("package.json", &package.to_string());
        }
        let code = (case.code.as_deref().unwrap_or(TEST))
            .replace("BODY", "async function () { WAIT }")
            .replace("WAIT", self.wait.as_deref().unwrap_or(WAIT));
        project.insert(&self.path, &format!("{}\n{code}\n", self.prelude));
        project
    }

    fn failure(&self, case: &Case) -> Option<String> {
        let (label, expected) = match (&case.caps, &case.budgets) {
            (Some(caps), None) => ("; cap ", caps),
            (None, Some(budgets)) => (": budget ", budgets),
            _ => panic!("{}: give either caps or budgets", case.why),
        };
        let scan = self.project(case).scan();
        assert_eq!(scan.problems, [], "{}", case.why);
        let found: Vec<_> = (scan.findings.iter())
            .filter(|it| it.rule == "budget-exceeds-timeout")
            .map(|it| seconds_after(label, &it.message))
            .collect();
        (found != *expected).then(|| format!("{}: expected {expected:?}, got {found:?}", case.why))
    }
}

fn seconds_after(label: &str, message: &str) -> f64 {
    let figure = message.split_once(label).and_then(|(_, rest)| rest.split(',').next());
    let (number, unit) = figure.and_then(|it| it.split_once(' ')).expect("a figure and its unit");
    number.parse::<f64>().expect("a number") / if unit == "ms" { 1000.0 } else { 1.0 }
}

macro_rules! tables {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/caps/", stringify!($name), ".toml");
            let text = std::fs::read_to_string(path).expect("the table can be read");
            let table: Table = toml::from_str(&text).expect("the table is valid");
            assert_none(&table.cases.iter().filter_map(|it| table.failure(it)).collect::<Vec<_>>());
        }
    )*};
}

tables!(bun, vitest, jest, mocha, node, deno, playwright, jasmine, ava, rust, nextest, budgets);
