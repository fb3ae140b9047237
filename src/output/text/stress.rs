//! What repeated runs showed.

use super::{Diagnostic, Level, counted, findings};
use crate::config::Catalogue;
use crate::finding::TestSource;
use crate::output::wording;
use crate::stress::join::Flake;
use crate::stress::order::{Dependence, Kind};
use crate::stress::record::{RunOutcome, TestId};
use crate::stress::summary::{History, Summary, Verdict, ruled_out};

const MOST_ROWS: usize = 10;

/// The ways in which a run is not green with no test to blame, and what to do about each.
const OUTCOMES: [(RunOutcome, &str, &str); 6] = [
    (
        RunOutcome::Hung,
        "hung",
        "the end of its log shows where; if the suite is only slow, raise `--run-timeout`",
    ),
    (RunOutcome::NoReport, "no report", "its log says why the runner stopped before writing one"),
    (
        RunOutcome::UnexplainedExit,
        "non-zero exit with no failing test",
        "look in its log for a failed hook or an unhandled error",
    ),
    (
        RunOutcome::NoTestExecuted,
        "no test executed",
        "check the command's filters; `--unset-env` lets quarantined suites run",
    ),
    (
        RunOutcome::TestsMissing,
        "tests missing",
        "a file may exit early, or declare its tests only some of the time",
    ),
    (RunOutcome::Interrupted, "interrupted", "it is not counted for or against any test"),
];

pub fn stress<'a>(
    summary: &'a Summary,
    flakes: &[Flake<'a>],
    catalogue: &'a Catalogue,
    can_shuffle: impl FnOnce() -> bool,
) -> Vec<Diagnostic<'a>> {
    let mut shown = Vec::new();
    for dependence in &summary.orders {
        let victims: Vec<_> =
            flakes.iter().filter(|it| dependence.victims.contains(it.id)).collect();
        let mut related: Vec<_> = victims.iter().flat_map(|it| it.findings.clone()).collect();
        related.sort_by_key(|it| (&it.place, &it.rule));
        related.dedup_by_key(|it| (&it.place, &it.rule));
        shown.push(of_order(dependence, &victims));
        shown.extend(findings::diagnostics(&related, Level::Warning, catalogue));
    }
    for flake in flakes.iter().filter(|it| it.dependence.is_none()) {
        let title = format!("flaky: {}", wording::rate(flake));
        let streak = summary.streak(flake.history);
        let since = format!(
            "green for the last {} and {}",
            counted(streak.runs, "run"),
            counted(streak.nights, "whole night")
        );
        let join = flake.unexplained().map_or_else(
            || format!("{} below may explain it", counted(flake.findings.len(), "finding")),
            str::to_owned,
        );
        shown.push(
            failing(summary, &title, flake.id, flake.history)
                .footer("streak", since)
                .footer("scan", join),
        );
        shown.extend(findings::diagnostics(&flake.findings, Level::Warning, catalogue));
    }
    let broken = summary.with(Verdict::AlwaysFailing).into_iter();
    for (id, history) in broken.filter(|(id, _)| !summary.depends_on_order(id)) {
        let title = format!("always failing: failed {0} of {0}", history.failed());
        shown.push(
            failing(summary, &title, id, history)
                .help("it never passed, so it is broken rather than flaky"),
        );
    }
    shown.extend(OUTCOMES.into_iter().filter_map(|outcome| runs_that(summary, outcome)));
    shown.push(totals(summary, can_shuffle));
    shown
}

fn of_order<'a>(dependence: &'a Dependence, victims: &[&Flake<'a>]) -> Diagnostic<'a> {
    let title = format!(
        "flaky by order: {} {}",
        counted(victims.len(), "test"),
        wording::order(dependence)
    );
    let rows = victims.iter().map(|it| format!("{}: {}", test_name(it.id), wording::rate(it)));
    let help = match dependence.kind {
        Kind::FailsAfter => {
            "undo what the earlier test changes, in a hook that runs even if it fails"
        }
        Kind::PassesOnlyAfter => "give each test the set-up that the earlier one happens to do",
    };
    let message = victims.iter().find_map(|it| it.history.message.as_deref());
    let shown = Diagnostic::new(Level::Error, title).rows(rows);
    let shown = message.into_iter().fold(shown, |shown, it| shown.footer("failure", it));
    shown.footer("repeat", dependence.repeat.as_str()).help(help)
}

pub fn changed_tests(tests: &[&TestSource], base: &str) -> Diagnostic<'static> {
    let title = format!("repeating {} added or edited since {base}", counted(tests.len(), "test"));
    let rows = tests.iter().map(|it| format!("{} > {}", it.place.path, it.titles.join(" > ")));
    Diagnostic::new(Level::Note, title).rows(first_of(rows))
}

fn first_of(rows: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = rows.len().checked_sub(MOST_ROWS).filter(|it| *it > 0);
    rows.take(MOST_ROWS).chain(more.map(|it| format!("and {it} more")))
}

fn failing<'a>(
    summary: &Summary,
    verdict: &str,
    id: &TestId,
    history: &'a History,
) -> Diagnostic<'a> {
    let mut shown = Diagnostic::new(Level::Error, format!("{verdict}: {}", test_name(id)));
    if let Some(message) = &history.message {
        shown = shown.footer("failure", message.as_str());
    }
    if let Some((_, run)) = summary.failures(history).next_back() {
        shown = shown.footer("log", run.log.clone());
        shown =
            run.repeat.iter().fold(shown, |shown, command| shown.footer("repeat", command.clone()));
    }
    shown
}

pub fn test_name(id: &TestId) -> String {
    if id.file.is_empty() || id.file == id.name {
        id.name.clone()
    } else {
        format!("{} > {}", id.file, id.name)
    }
}

fn runs_that(
    summary: &Summary,
    (outcome, name, help): (RunOutcome, &str, &'static str),
) -> Option<Diagnostic<'static>> {
    let runs = summary.runs.iter().map(|it| &it.record).filter(|it| it.outcome == outcome);
    let rows: Vec<_> = runs
        .map(|it| {
            it.repeat
                .iter()
                .fold(it.log.clone(), |log, command| format!("{log}; repeat with: {command}"))
        })
        .collect();
    let title = format!("{name}: {} of {}", rows.len(), counted(summary.runs.len(), "run"));
    let missing =
        if outcome == RunOutcome::TestsMissing { summary.missing() } else { Default::default() };
    let missing = first_of(missing.into_iter().map(test_name));
    let shown = (!rows.is_empty()).then(|| Diagnostic::new(Level::Error, title).rows(rows))?;
    Some(missing.fold(shown, |shown, it| shown.footer("missing", it)).help(help))
}

fn totals(summary: &Summary, can_shuffle: impl FnOnce() -> bool) -> Diagnostic<'static> {
    let green = summary.runs.iter().filter(|it| it.record.outcome == RunOutcome::Green).count();
    let skipped = summary.tests.values().filter(|it| it.verdict() == Verdict::Skipped).count();
    let executed = counted(summary.tests.len() - skipped, "test");
    let title = format!(
        "{green} of {} green; {executed} executed, {skipped} always skipped",
        counted(summary.runs.len(), "run")
    );
    if !summary.is_green() {
        return Diagnostic::new(Level::Note, title);
    }
    // In a matrix each test may have had only some of the runs.
    let fewest =
        summary.tests.values().map(History::executed).filter(|it| *it > 0).min().unwrap_or(green);
    let proof = format!(
        "after {}, a test that fails {:.1}% of the time or more is ruled out with 95% confidence; a rarer flake may remain",
        counted(fewest, "clean run"),
        ruled_out(fewest) * 100.0
    );
    let order = if summary.runs.iter().any(|it| it.record.seed.is_some()) {
        "an ordering bug may not show in the few orders that were tried"
    } else if can_shuffle() {
        "every run had the same order, so an ordering bug may not show; try `--shuffle`"
    } else {
        "the runner chose the order, so an ordering bug may not show"
    };
    Diagnostic::new(Level::Ok, title).footer("note", proof).footer("note", order)
}
