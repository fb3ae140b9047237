//! JUnit XML, as each runner writes it.

use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Node};

use super::Paths;
use super::message::gist;
use crate::stress::record::{CaseResult, Status, TestId};

/// Declarations, and the colours and control characters that runners copy in though XML forbids them.
static UNPARSABLE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"<\?xml[^>]*>|<!DOCTYPE[^>\[]*>|(?:\x1b|&#27;|&#x1[bB];)\[[0-9;]*m",
        r"|[\x00-\x08\x0b\x0c\x0e-\x1f\x{feff}\x{fffe}\x{ffff}]",
        r"|&#x0*(?i:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef]);|&#0*(?:[0-8]|1[124-9]|2[0-9]|3[01]);",
    ))
    .ok()
});

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Bun,
    Node,
    Deno,
    Other,
}

impl Dialect {
    fn of(top: Node) -> Self {
        let is_node_total = |node: Node| {
            node.is_comment() && node.text().is_some_and(|text| text.contains("duration_ms"))
        };
        match top.attribute("name") {
            Some("bun test") => Self::Bun,
            Some("deno test") => Self::Deno,
            None if top.children().any(is_node_total) => Self::Node,
            _ => Self::Other,
        }
    }
}

pub(in crate::stress) fn read(text: &str, paths: &mut Paths) -> Option<Vec<CaseResult>> {
    // The wrapper lets several documents follow one another, as libtest's do.
    let text = format!("<all>{}</all>", UNPARSABLE.as_ref()?.replace_all(text, ""));
    let document = Document::parse(&text).ok()?;
    let is_report = |node: &Node| node.has_tag_name("testsuites") || node.has_tag_name("testsuite");
    let mut reports = document.root_element().children().filter(is_report).peekable();
    reports.peek()?;
    Some(reports.flat_map(|top| cases(top, paths)).collect())
}

fn cases(top: Node, paths: &mut Paths) -> Vec<CaseResult> {
    let dialect = Dialect::of(top);
    let mut cases: Vec<CaseResult> = Vec::new();
    let mut last_line = None;
    for node in top.descendants().filter(|node| node.has_tag_name("testcase")) {
        let (status, message) = result(node);
        if dialect == Dialect::Deno && message.as_deref().is_some_and(blames_steps) {
            continue;
        }
        let id = identity(node, dialect, paths);
        let line = node.attribute("line");
        // Some versions of bun write a case for each attempt.
        let same_place = dialect == Dialect::Bun && line.is_some() && line == last_line;
        match cases.last_mut() {
            Some(last) if same_place && last.id == id && last.status == Status::Failed => {
                if status == Status::Passed {
                    last.status = Status::PassedOnRetry;
                }
            }
            _ => cases.push(CaseResult { id, status, message, ms: None }),
        }
        last_line = line;
    }
    cases
}

/// Whether Deno failed a test only because of its steps, which have their own cases.
fn blames_steps(message: &str) -> bool {
    let rest = message.trim_start_matches(|c: char| c.is_ascii_digit());
    matches!(rest, " test step failed" | " test steps failed")
}

fn result(case: Node) -> (Status, Option<String>) {
    let child =
        |names: &[&str]| case.children().find(|node| names.contains(&node.tag_name().name()));
    let skipped = child(&["skipped"]);
    let is_todo = skipped.is_some_and(|node| node.attribute("type") == Some("todo"));
    // nextest adds a failure to this where it is told to fail a flaky test.
    if let Some(attempt) = child(&["flakyFailure", "flakyError"]) {
        (Status::PassedOnRetry, message(attempt))
    } else if let Some(failure) = child(&["failure", "error"]).filter(|_| !is_todo) {
        (Status::Failed, message(failure))
    } else if skipped.is_some()
        || matches!(case.attribute("status"), Some("skipped" | "disabled" | "notrun"))
    {
        (Status::Skipped, None)
    } else {
        (Status::Passed, None)
    }
}

fn message(failure: Node) -> Option<String> {
    let body = failure.descendants().filter(Node::is_text).filter_map(|node| node.text());
    let short = failure.attribute("message");
    // The short form of a panic has only its place.
    let panic = body.clone().next().filter(|it| it.contains(" panicked at "));
    panic.into_iter().chain(short).chain(body).find_map(gist)
}

fn identity(case: Node, dialect: Dialect, paths: &mut Paths) -> TestId {
    let name = case.attribute("name").unwrap_or_default();
    let class = case.attribute("classname").unwrap_or_default();
    let file = case.ancestors().find_map(|node| node.attribute("file"));
    let (place, name) = match (dialect, file) {
        (Dialect::Bun | Dialect::Node, _) => (file.unwrap_or_default(), nested_name(case, file)),
        (_, Some(file)) if class.is_empty() || name == class || is_file(class, file) => {
            (file, name.into())
        }
        (_, Some(file)) => (file, format!("{class} {name}")),
        (_, None) if class.is_empty() => (suites(case).next().unwrap_or_default(), name.into()),
        (_, None) => (class, name.into()),
    };
    let file = paths.identify(place);
    // A file that did not load is a case named after it.
    let name = if name == place { file.clone() } else { name };
    TestId { file, name }
}

/// Whether `class` is another spelling of `file`, perhaps from another folder.
fn is_file(class: &str, file: &str) -> bool {
    class.rsplit(['/', '\\']).next() == file.rsplit(['/', '\\']).next()
}

/// The names of the suites around `case`, innermost first.
fn suites<'a>(case: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    case.ancestors()
        .filter(|node| node.has_tag_name("testsuite"))
        .filter_map(|node| node.attribute("name"))
}

fn nested_name(case: Node, file: Option<&str>) -> String {
    let around = suites(case).filter(|&suite| Some(suite) != file);
    let mut names: Vec<_> = case.attribute("name").into_iter().chain(around).collect();
    names.reverse();
    names.join(" > ")
}
