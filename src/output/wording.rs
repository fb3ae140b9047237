//! The sentences that both formats of the audit report use.

use super::text::counted;
use crate::audit::delays::Tally;
use crate::audit::ranking::Fix;
use crate::audit::trend::{Origin, Trend};
use crate::audit::{Audit, Confirmed, Edition};
use crate::finding::{Delay, Place, Purpose, Role, duration};
use crate::output::text::test_name;
use crate::proof::{Measured, Proof, Verdict};
use crate::stress::join::Flake;
use crate::stress::order::{Dependence, Kind};
use crate::stress::record::TestId;
use crate::stress::shake::{self, Race};

pub(super) const CAVEAT: &str = "A finding is a pattern in the source that can make a test flaky. \
    No test was run, so it is not proof of a flake.";
pub(super) const TIERS: &str = "A gated finding is one that the check counts: those already in the \
    baseline may stay, and a change that adds one fails. An advisory finding is only listed.";

pub(super) fn edition(Edition { date, commit, is_edited }: &Edition) -> String {
    let edits = if *is_edited { " with uncommitted changes" } else { "" };
    let from = commit.as_ref().map(|id| format!(", from commit {id:.10}{edits}"));
    format!("Made on {date}{}.", from.unwrap_or_default())
}

pub(super) fn headline(audit: &Audit) -> String {
    let scanned = counted(audit.scan.files.len(), "file");
    match audit.total.total() {
        0 => format!("No findings in {scanned} of test code"),
        total => {
            format!(
                "{} in {} of {scanned} of test code",
                counted(total, "finding"),
                audit.files.len()
            )
        }
    }
}

pub(super) fn incomplete(audit: &Audit) -> String {
    let problems = counted(audit.scan.problems.len(), "problem");
    format!("The scan met {problems}, so these totals may be too low.")
}

pub(super) fn time_asleep(pauses: &Tally) -> String {
    match pauses.ms {
        ..1000.0 => duration(pauses.ms),
        ..600_000.0 => duration((pauses.ms / 100.0).round() * 100.0),
        _ => format!("{:.0} min", pauses.ms / 60_000.0),
    }
}

pub(super) fn asleep(pauses: &Tally) -> String {
    if pauses.count == 0 {
        return "No pause holds up a test.".to_owned();
    }
    format!(
        "Each run spends about {} asleep, from the {} of {} whose duration is known. \
         Each counts once: loops, skipped tests and parallel runs are not allowed for.",
        time_asleep(pauses),
        pauses.timed,
        counted(pauses.count, "pause")
    )
}

pub(super) fn meaning(role: &Role) -> &'static str {
    match role {
        Role::Virtual => "runs on a fake clock",
        Role::Yield => "only lets queued work run",
        Role::Guard => "is a time-out",
        Role::PollStep => "paces a polling loop",
        Role::Fixture => "simulates latency",
        Role::Pause => "holds the test up",
    }
}

pub(super) fn aim(purpose: &Purpose) -> &'static str {
    match purpose {
        Purpose::Bet => "gives work time to finish",
        Purpose::Absence => "leaves a window in which nothing may happen",
        Purpose::Clock => "lets time itself pass",
        Purpose::Other => "spaces actions or cleans up",
    }
}

pub(super) fn length(delay: &Delay) -> String {
    delay.ms.filter(|it| it.is_finite()).map_or_else(|| "unknown".to_owned(), duration)
}

pub(super) fn reach(fix: &Fix) -> String {
    match fix.count {
        1 => "1 site".to_owned(),
        count => format!("{count} findings in {}", counted(fix.files, "file")),
    }
}

/// What is known of its delay, if it is one.
pub(super) fn risk(fix: &Fix) -> Option<String> {
    let measured = fix.margin.map(|it| format!("In runs, the delay {}.", margin(it)));
    measured.or_else(|| Some(format!("The delay {}.", aim(&fix.purpose?))))
}

pub(super) fn location(place: &Place) -> String {
    format!("{}:{}", place.path, place.line)
}

pub(super) fn course(trend: &Trend) -> String {
    let (Some(first), Some(last)) = (trend.points.first(), trend.points.last()) else {
        return String::new();
    };
    let peak = (trend.points.iter().max_by_key(|it| it.total))
        .filter(|it| it.total > first.total.max(last.total))
        .map(|it| format!(", with a peak of {} on {}", it.total, it.date))
        .unwrap_or_default();
    let commits = counted(trend.points.len() - 1, "commit");
    let origin = match trend.origin {
        Origin::Baseline => format!("Read from the baseline at {commits}"),
        Origin::Scans => format!("From {commits}, scanned with today's rules"),
    };
    format!(
        "Gated findings went from {} on {} to {} on {}{peak}. {origin}; the last point is this scan.",
        first.total, first.date, last.total, last.date
    )
}

pub(super) fn caveat(audit: &Audit) -> &'static str {
    match (&audit.confirmed, audit.proof) {
        (Some(_), None) => {
            "A finding is a pattern in the source that can make a test flaky. Only the confirmed flakes rest on runs."
        }
        (_, Some(_)) => {
            "A finding is a pattern in the source that can make a test flaky. Only the sections at the top rest on runs."
        }
        (None, None) => CAVEAT,
    }
}

pub(super) fn repeated(confirmed: &Confirmed) -> String {
    format!(
        "In {}, {} both passed and failed.",
        counted(confirmed.runs, "run"),
        counted(confirmed.flakes.len(), "test")
    )
}

pub(super) fn rate(flake: &Flake) -> String {
    let rate = format!("failed {} of {}", flake.history.failed(), flake.history.executed());
    match flake.history.mixed() {
        0 => rate,
        mixed => format!("{rate}, and passed too in {mixed} of those"),
    }
}

/// A line for each delay, in the order in which they came.
pub(super) fn timeline(race: &Race) -> Vec<String> {
    let line = |(at, delay)| {
        format!("{} {}", if at == 0 { "fails when" } else { "and then" }, late(delay))
    };
    match race.delays.is_empty() {
        true => vec!["fails with one seed of `Math.random`, and with no delay".to_owned()],
        false => race.delays.iter().enumerate().map(line).collect(),
    }
}

pub(super) fn late(delay: &shake::Delay) -> String {
    use shake::Kind::*;
    let site = if delay.nth == 1 {
        delay.site.clone()
    } else {
        format!("{} (number {} from there)", delay.site, delay.nth)
    };
    let (what, verb) = match delay.kind {
        Stall => return format!("the thread stands still for {} ms after {site}", delay.ms),
        Connect => ("the connection started at", "completes"),
        Accept => ("a connection to the server started at", "is accepted"),
        Write => ("the data written at", "arrives"),
        Read => ("the read started at", "completes"),
        Close => ("the close started at", "arrives"),
        File => ("the file operation started at", "completes"),
        Dns => ("the look-up started at", "completes"),
        Work => ("the work started at", "completes"),
        Exit => ("the process started at", "exits"),
    };
    format!("{what} {site} {verb} {} ms late", delay.ms)
}

/// What follows the victims' name.
pub(super) fn order(dependence: &Dependence) -> String {
    let name = |it: &TestId| {
        format!("{}`{}`", if it.name == it.file { "the loading of " } else { "" }, test_name(it))
    };
    let culprits = dependence.culprits.iter().map(name).collect::<Vec<_>>().join(" and ");
    match dependence.kind {
        Kind::FailsAfter => format!("polluted by {culprits}"),
        Kind::PassesOnlyAfter => format!("passing only after {culprits}"),
    }
}

pub(super) fn proved(proof: &Proof) -> String {
    let [needed, no_effect, unknown] =
        [Verdict::Needed, Verdict::NoEffect, Verdict::Unknown].map(|it| proof.with(it).count());
    format!(
        "Of {} that were to be shortened, tests need {needed}; {no_effect} had no effect, and {unknown} could not be tried.",
        counted(proof.results.len(), "delay")
    )
}

pub(super) fn margin(delay: &Measured) -> String {
    match delay.shortest_ms.zip(delay.ms) {
        Some((shortest, ms)) if shortest == ms => {
            format!("needs more than half of its {}", duration(ms))
        }
        Some((shortest, ms)) if ms < 1000.0 => {
            format!("needs {} of its {}", duration(shortest).trim_end_matches(" ms"), duration(ms))
        }
        Some((shortest, ms)) => format!("needs {} of its {}", duration(shortest), duration(ms)),
        None => "is needed".to_owned(),
    }
}
