//! A result as the flat list that CI services take, with paths from the repository's root.

use std::slice;

use super::text::{self, HIDDEN_HELP, MOVED_HELP, RAISED_HELP, SLACK_HELP};
use crate::change::Cause;
use crate::config::Catalogue;
use crate::finding::{Allow, AllowFault, Finding, Place, Problem, Scan};
use crate::ratchet::{Difference, Verdict};

const PROBLEM_HELP: &str = "the result is incomplete until this is fixed or excluded";

pub struct Notices<'a> {
    /// The way from the repository's root to the project's: empty, or ending in `/`.
    prefix: &'a str,
    pub(super) headline: String,
    pub(super) list: Vec<Notice<'a>>,
}

pub(super) struct Notice<'a> {
    /// A rule's id, or the name of another kind of failure.
    pub(super) id: &'a str,
    pub(super) is_error: bool,
    /// From the project's root.
    path: &'a str,
    pub(super) place: Option<&'a Place>,
    pub(super) message: String,
    pub(super) help: String,
    pub(super) finding: Option<&'a Finding>,
}

impl<'a> Notices<'a> {
    pub fn of_scan(scan: &'a Scan, prefix: &'a str, catalogue: &Catalogue) -> Self {
        let findings = scan.findings.iter().map(finding);
        let warnings = findings.chain(scan.allows.iter().filter_map(|it| allow(it, catalogue)));
        let mut list: Vec<_> = scan.problems.iter().map(problem).collect();
        list.extend(warnings.map(|it| Notice { is_error: false, ..it }));
        Self::new(scan, prefix, &text::counted(scan.findings.len(), "finding"), list)
    }

    pub fn of_check(
        scan: &'a Scan,
        verdict: &'a Verdict,
        prefix: &'a str,
        catalogue: &Catalogue,
    ) -> Self {
        let has_finding = |rise: &Difference| {
            verdict.findings.iter().any(|it| it.place.path == rise.path && it.rule == rise.rule)
        };
        let bare_rises = verdict.rises.iter().filter(|it| !has_finding(it));
        let mut list: Vec<_> = scan.problems.iter().map(problem).collect();
        list.extend(verdict.uncaused().into_iter().map(finding));
        for (cause, findings) in verdict.by_cause() {
            match cause {
                Cause::Line(place) => list.push(caused(place, &findings)),
                Cause::Files(_) => list.extend(findings.into_iter().map(finding)),
            }
        }
        list.extend(verdict.faulty_allows.iter().copied().filter_map(|it| allow(it, catalogue)));
        list.extend(bare_rises.map(|it| difference(it, "above-baseline", MOVED_HELP)));
        list.extend(verdict.raised.iter().map(|it| difference(it, "raised-entry", RAISED_HELP)));
        list.extend(verdict.slack.iter().map(|it| difference(it, "below-baseline", SLACK_HELP)));
        list.extend(verdict.hidden.iter().map(|it| difference(it, "hidden-debt", HIDDEN_HELP)));
        let state = if verdict.holds() { "the baseline holds" } else { "the check fails" };
        Self::new(scan, prefix, state, list)
    }

    fn new(scan: &Scan, prefix: &'a str, state: &str, list: Vec<Notice<'a>>) -> Self {
        let state = if scan.problems.is_empty() { state } else { "the result is incomplete" };
        let headline = format!("{state}, {} scanned", text::counted(scan.files.len(), "file"));
        Self { prefix, headline, list }
    }

    pub(super) fn path(&self, notice: &Notice) -> String {
        self.rebased(notice.path)
    }

    pub(super) fn rebased(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }
}

impl<'a> Notice<'a> {
    fn new(id: &'a str, path: &'a str, message: String, help: &str) -> Self {
        Self { id, is_error: true, path, place: None, message, help: help.into(), finding: None }
    }

    pub(super) fn level(&self) -> &'static str {
        if self.is_error { "error" } else { "warning" }
    }

    pub(super) fn text(&self) -> String {
        format!("{}; help: {}", self.message, self.help)
    }
}

fn finding(finding: &Finding) -> Notice<'_> {
    let Finding { rule, place, message, help, .. } = finding;
    let message = match &finding.test {
        Some(test) => format!("{message}, in \"{test}\""),
        None => message.clone(),
    };
    let notice = Notice::new(rule, &place.path, message, help);
    Notice { place: Some(place), finding: Some(finding), ..notice }
}

/// The first of the findings that an edit brought about, moved to that edit.
fn caused<'a>(place: &'a Place, findings: &[&'a Finding]) -> Notice<'a> {
    let (first, at) = (finding(findings[0]), &findings[0].place);
    let count = text::counted(findings.len(), "finding");
    let message = format!(
        "this edit causes {count}, the first at {}:{}: {}",
        at.path, at.line, first.message
    );
    Notice { path: &place.path, place: Some(place), message, ..first }
}

pub(super) fn allow<'a>(allow: &'a Allow, catalogue: &Catalogue) -> Option<Notice<'a>> {
    let (fault, help) = match allow.fault? {
        AllowFault::NoReason => ("gives no reason", "say why the finding should stay".to_owned()),
        AllowFault::UnknownRule => {
            ("names an unknown rule", catalogue.unknown_rule_help(&allow.rule))
        }
        AllowFault::CoversNothing => ("covers no finding", "move or remove it".to_owned()),
    };
    let message = format!("`allow({})` {fault}", allow.rule);
    let notice = Notice::new("faulty-allow", &allow.place.path, message, &help);
    Some(Notice { place: Some(&allow.place), ..notice })
}

fn difference<'a>(difference: &'a Difference, id: &'a str, help: &str) -> Notice<'a> {
    let message = text::differences(slice::from_ref(difference)).collect();
    Notice::new(id, &difference.path, message, help)
}

fn problem(problem: &Problem) -> Notice<'_> {
    let notice = Notice::new("not-scanned", &problem.path, problem.message.clone(), PROBLEM_HELP);
    Notice { place: problem.place.as_ref(), ..notice }
}
