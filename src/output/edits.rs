//! The edits of `fix`, as a diff and as JSON.

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use serde::Serialize;

use super::printable;
use crate::finding::Finding;
use crate::repair::{self, Kind, Repair};

const VERSION: u32 = 1;

fn compared<'t>(old: &'t str, new: &'t str) -> (InternedInput<&'t str>, Diff) {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    (input, diff)
}

/// A patch, which for a terminal is made safe to show.
pub fn diff(repair: &Repair, is_for_terminal: bool) -> String {
    let of_file = |(path, new): (&String, &String)| {
        let old = repair.drafts.text(path);
        let from = if repair.drafts.originals[path].is_some() {
            format!("a/{path}")
        } else {
            "/dev/null".to_owned()
        };
        let (input, diff) = compared(&old, new);
        let printer = BasicLineDiffPrinter(&input.interner);
        let hunks = diff.unified_diff(&printer, UnifiedDiffConfig::default(), &input);
        format!("--- {from}\n+++ b/{path}\n{hunks}")
    };
    let patch: String = repair.files.iter().map(of_file).collect();
    if is_for_terminal { patch.lines().map(|it| printable(it) + "\n").collect() } else { patch }
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    edits: Vec<Edit<'a>>,
    left: Vec<Left<'a>>,
    saved_ms: f64,
    broken: &'a [String],
}

#[derive(Serialize)]
struct Subject<'a> {
    path: &'a str,
    line: u32,
    rule: &'a str,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    subject: Subject<'a>,
    kind: &'static str,
    status: &'static str,
    /// What this edit does by itself, to the files as they were.
    changes: Vec<Replacement>,
}

/// The lines from `start_line` up to but without `end_line` become `text`.
#[derive(Serialize)]
pub(super) struct Replacement {
    path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub text: String,
}

#[derive(Serialize)]
struct Left<'a> {
    #[serde(flatten)]
    subject: Subject<'a>,
    reason: &'static str,
    message: String,
}

pub fn json(repair: &Repair) -> serde_json::Result<Vec<u8>> {
    let status = if repair.is_written { "applied" } else { "ready" };
    let edits = repair
        .plan
        .edits
        .iter()
        .map(|it| (it, status))
        .chain(repair.untried.iter().map(|it| (it, "untried")));
    let left = repair.plan.left.iter().map(|it| Left {
        subject: subject(it.finding),
        reason: it.why.id(),
        message: it.why.to_string(),
    });
    super::json::encode(&Document {
        version: VERSION,
        edits: edits.filter_map(|(it, status)| edit(repair, it, status)).collect(),
        left: left.collect(),
        saved_ms: repair.saved_ms,
        broken: &repair.broken,
    })
}

fn subject(finding: &Finding) -> Subject<'_> {
    Subject { path: &finding.place.path, line: finding.place.line, rule: &finding.rule }
}

fn edit<'a>(repair: &Repair, edit: &'a repair::Edit, status: &'static str) -> Option<Edit<'a>> {
    let mut changes = Vec::new();
    for (path, new) in repair.drafts.with(&[&edit.change]).ok()? {
        changes.extend(replacements(&path, &repair.drafts.text(&path), &new));
    }
    let kind = match edit.kind {
        Kind::SharedSleep => "shared-sleep",
        Kind::Wait => "wait",
        Kind::Poll => "poll",
    };
    Some(Edit { subject: subject(edit.finding), kind, status, changes })
}

pub(super) fn replacements(path: &str, old: &str, new: &str) -> Vec<Replacement> {
    let (input, diff) = compared(old, new);
    let each = diff.hunks().map(|hunk| Replacement {
        path: path.to_owned(),
        start_line: hunk.before.start + 1,
        end_line: hunk.before.end + 1,
        text: hunk.after.map(|at| input.interner[input.after[at as usize]]).collect(),
    });
    each.collect()
}
