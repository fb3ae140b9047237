//! What repeated runs showed.

use super::{Diagnostic, Level, counted, findings};
use crate::config::Catalogue;
use crate::finding::TestSource;
use crate::output::wording;
use crate::stress::adapters::quote;
use crate::stress::join::Flake;
use crate::stress::order::{Dependence, Kind};
use crate::stress::record::{RunOutcome, RunRecord, TestId};
use crate::stress::shake::Race;
use crate::stress::summary::{History, Summary, Verdict, ruled_out};
use crate::stress::trial::Tried;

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
        let title = format!(
            "flaky{}: {}",
            if flake.race.is_some() { " by schedule" } else { "" },
            wording::rate(flake)
        );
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
        shown.push(match flake.race {
            Some(race) => of_race(summary, &title, flake, race),
            None => failing(summary, &title, flake.id, flake.history)
                .footer("streak", since)
                .footer("scan", join),
        });
        shown.extend(findings::diagnostics(&flake.findings, Level::Warning, catalogue));
    }
    let broken = summary.with(Verdict::AlwaysFailing).into_iter();
    for (id, history) in broken.filter(|(id, _)| !summary.is_explained(id)) {
        let title = format!("always failing: failed {0} of {0}", history.failed());
        let help = match history.failed() {
            1 => "one run cannot tell broken from flaky; raise `--runs`",
            _ => "it never passed, so it is broken rather than flaky",
        };
        shown.push(failing(summary, &title, id, history).help(help));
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

fn of_race<'a>(summary: &Summary, verdict: &str, flake: &Flake<'a>, race: &Race) -> Diagnostic<'a> {
    let title = format!("{verdict}: {}", test_name(flake.id));
    let shown = Diagnostic::new(Level::Error, title).rows(wording::timeline(race));
    let shown =
        flake.history.message.iter().fold(shown, |shown, it| shown.footer("failure", it.as_str()));
    let help = match race.delays.is_empty() {
        true => "give the test fixed values, or a seed of its own",
        false => {
            "a slow machine can do the same; wait for that event, or make the code safe against it"
        }
    };
    shown.footer("repeat", replay(summary, &race.plan)).help(help)
}

fn replay(summary: &Summary, plan: &str) -> String {
    format!(
        "flakeratchet stress --replay {} -- {}",
        quote(&[plan.to_owned()]),
        quote(&summary.command)
    )
}

/// The command that gives a run its order and its schedule again.
fn repeat(summary: &Summary, run: &RunRecord) -> Option<String> {
    run.plan.as_ref().map(|it| replay(summary, it)).or_else(|| run.repeat.clone())
}

/// What was run other than was asked for.
pub fn caveats(tried: &Tried) -> Vec<Diagnostic<'static>> {
    let widened = |why| {
        Diagnostic::new(
            Level::Note,
            format!("the other tests of their files were run too, as {why}"),
        )
    };
    let mut shown = Vec::from_iter(tried.widened.map(widened));
    if !tried.unreached.is_empty() {
        let title =
            format!("no run came to {} of the plan", counted(tried.unreached.len(), "delay"));
        let rows = first_of(tried.unreached.iter().map(wording::late));
        let help = "a plan goes by lines and titles, so after an edit run `--shake` again";
        shown.push(Diagnostic::new(Level::Warning, title).rows(rows).help(help));
    }
    shown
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
        shown = repeat(summary, run)
            .into_iter()
            .fold(shown, |shown, command| shown.footer("repeat", command));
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
            repeat(summary, it)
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
    let shaken: Vec<_> = summary.runs.iter().filter(|it| it.record.plan.is_some()).collect();
    let sample = format!(
        "{} tried, with {} in all; that is a sample, and another schedule may still fail",
        counted(shaken.len(), "schedule"),
        counted(shaken.iter().map(|it| it.record.delays).sum(), "late event")
    );
    Diagnostic::new(Level::Ok, title)
        .footer("note", if shaken.is_empty() { proof } else { sample })
        .footer("note", order)
}
