//! How a scan stands against the baseline.

use super::{Diagnostic, Level, counted, findings, mistakes};
use crate::finding::duration;
use crate::ratchet::{Difference, Kind, Verdict};
use crate::rules::Catalogue;

const RISE_HELP: &str =
    "all the findings of these counts are shown above; fix the ones that are new";
pub const MOVED_HELP: &str =
    "run `flakeratchet tighten` and commit the baseline, to carry the entries along";
pub const RAISED_HELP: &str = "restore the entry, or run `flakeratchet accept --reason TEXT PATH` with a reason for this change";
const NOTED_HELP: &str = "`flakeratchet tighten` locks in gains and carries what moved; plain `flakeratchet check` shows the rest";
/// A long list of what a change is not to blame for would bury what it is.
const MOST_NOTED: usize = 5;
const ADDED_HELP: &str =
    "fix what you added, as shown above; `flakeratchet explain RULE` has examples";
const RISE_LAST_RESORT: &str = "to keep a finding, put `// flakeratchet: allow(RULE) REASON` above it, \
                                or run `flakeratchet accept --reason TEXT PATH` and `git add` the baseline";
pub const SLACK_HELP: &str =
    "run `flakeratchet tighten` and commit the baseline, to lock the gain in";
pub const HIDDEN_HELP: &str = "bring them back into the scan, or write them off with \
                           `flakeratchet accept --reason TEXT PATH`";

/// Everything that fails the gate. The lists come last, where a CI log is read first.
pub fn check<'a>(verdict: &Verdict<'a>, catalogue: &'a Catalogue) -> Vec<Diagnostic<'a>> {
    let mut shown = findings::diagnostics(&verdict.findings, Level::Error, catalogue);
    shown.extend(
        verdict.faulty_allows.iter().filter_map(|it| mistakes::allow(it, Level::Error, catalogue)),
    );
    let cause = |(path, edited): &(String, Vec<String>)| {
        Diagnostic::new(
            Level::Note,
            format!(
                "{path} was not edited; its new findings come from the change to {}",
                edited.join(", ")
            ),
        )
    };
    shown.extend(verdict.causes.iter().map(cause));
    let rises =
        |kind| verdict.rises.iter().filter(|it| it.kind == kind).cloned().collect::<Vec<_>>();
    let added = failure(&rises(Kind::Added), "count", "up, with new findings", ADDED_HELP);
    let unexplained = failure(&rises(Kind::Rose), "count", "above the baseline", RISE_HELP);
    shown
        .extend(added.into_iter().chain(unexplained).map(|it| it.footer("note", RISE_LAST_RESORT)));
    shown.extend(failure(
        &rises(Kind::Moved),
        "count",
        "above the baseline after a move",
        MOVED_HELP,
    ));
    shown.extend(failure(&verdict.raised, "entry", "raised with no new reason", RAISED_HELP));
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
            Kind::Rose | Kind::Added | Kind::Fell => "",
            Kind::Moved => " (moved here)",
            Kind::Generated => " (the file is marked as generated)",
            Kind::Ungated => " (the rule was taken off the `rules` list; put it back)",
            Kind::RuleGone => {
                " (the rule's file is gone; restore it, or first switch it off and accept that)"
            }
            Kind::FileGone => " (the file is gone)",
            Kind::NoLongerTestCode => " (the file is no longer test code)",
            Kind::Excluded => " (the file is excluded)",
            Kind::Unlisted => " (the file is ignored, a link, or in a nested project)",
            Kind::RuleOff => " (the rule is off or advisory)",
        };
        format!("{path}: {rule} {allowed} -> {found}{cause}")
    })
}

/// What is worth knowing but never fails the gate.
pub fn notes<'a>(verdict: &Verdict<'a>) -> Vec<Diagnostic<'a>> {
    let longer = verdict.longer.iter().map(|(finding, before)| {
        let title = format!(
            "a delay got longer, from {} to {}",
            duration(*before),
            duration(finding.ms.unwrap_or_default())
        );
        (&finding.place, title, &finding.help)
    });
    let mut longer: Vec<_> = longer.collect();
    longer.sort_by_key(|(place, ..)| *place);
    longer.dedup_by_key(|(place, ..)| *place);
    let mut shown: Vec<_> = longer
        .into_iter()
        .map(|(place, title, help)| Diagnostic::new(Level::Warning, title).at(place, "").help(help))
        .collect();
    if !verdict.new_allows.is_empty() {
        let rows = verdict.new_allows.iter().map(|it| {
            format!("{}:{}: allow({}) {}", it.place.path, it.place.line, it.rule, it.reason)
        });
        shown.push(
            Diagnostic::new(
                Level::Note,
                format!(
                    "this change adds {}",
                    counted(verdict.new_allows.len(), "`allow` comment")
                ),
            )
            .rows(rows),
        );
    }
    if !verdict.new_reasons.is_empty() {
        let rows = verdict.new_reasons.iter().flat_map(|(entry, reason)| {
            differences(std::slice::from_ref(entry)).map(move |row| format!("{row}: {reason}"))
        });
        let title = format!("this change accepts {}", counted(verdict.new_reasons.len(), "entry"));
        shown.push(Diagnostic::new(Level::Note, title).rows(rows));
    }
    if !verdict.noted.is_empty() {
        let title = format!(
            "the baseline is out of step in {}, which does not fail this change",
            counted(verdict.noted.len(), "entry")
        );
        shown.push(
            Diagnostic::new(Level::Note, title)
                .rows(differences(&verdict.noted).take(MOST_NOTED))
                .help(NOTED_HELP),
        );
    }
    shown.extend(redefined(&verdict.redefined));
    shown.extend(rule_notes(verdict));
    shown
}

fn redefined(list: &[Difference]) -> Option<Diagnostic<'static>> {
    let title = format!(
        "this change edits what a rule looks for, and {} fell",
        counted(list.len(), "count")
    );
    let help = "check that these findings were fixed or wrong, and are not just out of sight";
    (!list.is_empty())
        .then(|| Diagnostic::new(Level::Warning, title).rows(differences(list)).help(help))
}

/// Rules that the baseline and this release do not share.
fn rule_notes(verdict: &Verdict) -> Vec<Diagnostic<'static>> {
    let unadopted = verdict.unadopted.iter().map(|(rule, count)| {
        format!(
            "`{rule}` ({}) is not gated yet; adopt it with `flakeratchet accept --reason TEXT`",
            counted(*count, "finding")
        )
    });
    let unknown = verdict.unknown_rules.iter().map(|rule| {
        format!("this release has no rule `{rule}`, so its entries are kept but not checked; if it was the project's own, restore its file or take it out of the baseline")
    });
    unadopted.chain(unknown).map(|note| Diagnostic::new(Level::Note, note)).collect()
}
