//! How a scan stands against the baseline.

use super::{Diagnostic, Level, counted, findings, mistakes};
use crate::ratchet::{Difference, Kind, Verdict};

const RISE_HELP: &str =
    "fix what you added, as shown above; `flakeratchet explain RULE` has examples";
const RISE_LAST_RESORT: &str = "to keep a finding, put `// flakeratchet: allow(RULE) REASON` above it, \
                                or run `flakeratchet accept --reason TEXT PATH`";
const SLACK_HELP: &str = "run `flakeratchet tighten` and commit the baseline, to lock the gain in";
const HIDDEN_HELP: &str = "bring them back into the scan, or write them off with \
                           `flakeratchet accept --reason TEXT PATH`";

/// Everything that fails the gate. The lists come last, where a CI log is read first.
pub fn check<'a>(verdict: &Verdict<'a>) -> Vec<Diagnostic<'a>> {
    let mut shown = findings::diagnostics(&verdict.findings, Level::Error);
    shown.extend(verdict.faulty_allows.iter().filter_map(|it| mistakes::allow(it, Level::Error)));
    let rises = failure(&verdict.rises, "count", "above the baseline", RISE_HELP);
    shown.extend(rises.map(|it| it.footer("note", RISE_LAST_RESORT)));
    shown.extend(failure(&verdict.slack, "count", "below the baseline", SLACK_HELP));
    shown.extend(failure(&verdict.hidden, "entry", "hidden from the scan", HIDDEN_HELP));
    shown
}

fn failure<'a>(
    list: &[Difference],
    noun: &str,
    state: &str,
    help: &'a str,
) -> Option<Diagnostic<'a>> {
    let verb = match list.len() {
        0 => return None,
        1 => "is",
        _ => "are",
    };
    let title = format!("{} {verb} {state}", counted(list.len(), noun));
    Some(Diagnostic::new(Level::Error, title).rows(differences(list)).help(help))
}

/// A line for each difference, giving the entry and then the count.
pub fn differences(list: &[Difference]) -> impl Iterator<Item = String> {
    list.iter().map(|Difference { path, rule, allowed, found, kind }| {
        let cause = match kind {
            Kind::Rose | Kind::Fell => "",
            Kind::FileGone => " (the file is gone)",
            Kind::NoLongerTestCode => " (the file is no longer test code)",
            Kind::Excluded => " (the file is excluded)",
            Kind::Unlisted => " (the file is ignored, a link, or in a nested project)",
            Kind::RuleOff => " (the rule is off)",
        };
        format!("{path}: {rule} {allowed} -> {found}{cause}")
    })
}

/// Rules that the baseline and this release do not share. They never fail the gate.
pub fn notes(verdict: &Verdict) -> Vec<Diagnostic<'static>> {
    let unadopted = verdict.unadopted.iter().map(|(rule, count)| {
        format!(
            "`{rule}` ({}) is not gated yet; adopt it with `flakeratchet accept --reason TEXT`",
            counted(*count, "finding")
        )
    });
    let unknown = verdict.unknown_rules.iter().map(|rule| {
        format!("this release has no rule `{rule}`, so its entries are kept but not checked")
    });
    unadopted.chain(unknown).map(|note| Diagnostic::new(Level::Note, note)).collect()
}
