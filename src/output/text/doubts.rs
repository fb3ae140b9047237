//! What the vocabulary leaves open, so that no scan is blind in silence.

use std::cmp::Reverse;

use super::{Diagnostic, Level, counted};
use crate::config;
use crate::finding::{Scan, Unsettled};

const MOST_CALLEES: usize = 5;

/// What `scan` and `init` say of calls that may be delays, and of rows that match nothing.
pub fn doubts(scan: &Scan) -> Vec<Diagnostic<'static>> {
    unsettled(scan).into_iter().chain(scan.idle_rows.iter().map(|it| idle(it))).collect()
}

fn unsettled(scan: &Scan) -> Option<Diagnostic<'static>> {
    let mut callees: Vec<_> =
        scan.unsettled.chunk_by(|one, other| one.callee == other.callee).collect();
    callees.sort_by_key(|it| Reverse(it.len()));
    let mut rows: Vec<_> = callees.iter().take(MOST_CALLEES).flat_map(|it| describe(it)).collect();
    if let Some(more @ 1..) = callees.len().checked_sub(MOST_CALLEES) {
        rows.push(format!("and {more} more, under `unsettled` in `scan --format json`"));
    }
    let title = format!(
        "{} not counted, though possibly waiting for a fixed time",
        counted(scan.unsettled.len(), "call")
    );
    let help = format!(
        "add each row to `vocabulary` in {}, with `is = \"inert\"` for a call that does not sleep",
        config::FILE_NAME
    );
    (!callees.is_empty()).then(|| Diagnostic::new(Level::Note, title).rows(rows).help(help))
}

fn describe(calls: &[Unsettled]) -> [String; 2] {
    let Unsettled { callee, place, blocks } = &calls[0];
    let (pattern, blocks) =
        (toml::Value::from(callee.as_str()), if *blocks { ", blocks = true" } else { "" });
    [
        format!(
            "{callee}: {}, first at {}:{}",
            counted(calls.len(), "call"),
            place.path,
            place.line
        ),
        format!("  {{ is = \"sleep\", calls = [{pattern}]{blocks} }}"),
    ]
}

fn idle(patterns: &[String]) -> Diagnostic<'static> {
    let title = format!("the vocabulary row for `{}` matches no call", patterns.join("`, `"));
    Diagnostic::new(Level::Warning, title).help(format!(
        "correct or remove it in {}: a pattern starts with the module that is imported, or with `*`",
        config::FILE_NAME
    ))
}
