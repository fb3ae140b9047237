//! How a scan stands against the baseline.

use super::{Diagnostic, Level, counted, findings, mistakes, omissions};
use crate::change::{Cause, Longer};
use crate::config;
use crate::config::Catalogue;
use crate::finding::{Finding, Omission, duration};
use crate::ratchet::{Difference, Kind, Upgrade, Verdict};

const RISE_HELP: &str =
    "all the findings of these counts are shown above; fix the ones that are new";
const UPGRADE_HELP: &str = "another release counted the baseline, and git has no history here to tell \
                            what is new; if none of this is, run `flakeratchet recount` and commit the baseline";
pub const MOVED_HELP: &str =
    "run `flakeratchet tighten` and commit the baseline, to carry the entries along";
pub const RAISED_HELP: &str =
    "restore the entry, or run `flakeratchet accept --reason TEXT PATH` to say why it rose";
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
                           `flakeratchet accept --reason TEXT`";

/// Everything that fails the gate. The lists come last, where a CI log is read first.
pub fn check<'a>(verdict: &'a Verdict, catalogue: &'a Catalogue) -> Vec<Diagnostic<'a>> {
    let mut shown = findings::diagnostics(&verdict.uncaused(), Level::Error, catalogue);
    shown.extend(
        verdict.by_cause().into_iter().flat_map(|(cause, all)| caused(cause, &all, catalogue)),
    );
    shown.extend(
        verdict.faulty_allows.iter().filter_map(|it| mistakes::allow(it, Level::Error, catalogue)),
    );
    let rises =
        |kind: Kind| verdict.rises.iter().filter(|it| it.kind == kind).cloned().collect::<Vec<_>>();
    let added = failure(&rises(Kind::Added), "count", "up, with new findings", ADDED_HELP);
    let unexplained = match verdict.upgrade {
        None => failure(&rises(Kind::Rose), "count", "above the baseline", RISE_HELP),
        Some(_) => failure(
            &rises(Kind::Rose),
            "count",
            "above the baseline after an upgrade",
            UPGRADE_HELP,
        ),
    };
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

/// One diagnostic for each kind of finding that an edit brought about, at that edit where it is known.
fn caused<'a>(
    cause: &'a Cause,
    all: &[&'a Finding],
    catalogue: &'a Catalogue,
) -> Vec<Diagnostic<'a>> {
    let shown =
        findings::summarised(all, catalogue).into_iter().map(|(first, shown)| match cause {
            Cause::Line(place) => shown.led_by(place, "this edit is the cause"),
            Cause::Files(files) => {
                let (path, files) = (&first.place.path, files.join(", "));
                shown.footer(
                    "note",
                    format!("{path} was not edited; this comes from the change to {files}"),
                )
            }
        });
    shown.collect()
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
        let file = config::FILE_NAME;
        let cause = match kind {
            Kind::Rose | Kind::Added | Kind::Fell => {
                return format!("{path}: {rule} {allowed} -> {found}");
            }
            Kind::Moved => "moved here".to_owned(),
            Kind::Ungated => "the rule was taken off the `rules` list; put it back".to_owned(),
            Kind::RuleGone => {
                "the rule's file is gone, or `custom-rules` no longer names it".to_owned()
            }
            Kind::FileGone => "the file is gone".to_owned(),
            Kind::NoLongerTestCode => "the file is no longer test code".to_owned(),
            Kind::Unscanned => {
                "the findings are still there, but the file no longer counts as test code"
                    .to_owned()
            }
            Kind::LeftOut(Omission::Excluded) => {
                format!("the file is excluded, by `exclude` in {file}")
            }
            Kind::LeftOut(why) => format!("the file is {}", omissions::reason(*why)),
            Kind::Unlisted => "the file is ignored by git, or is a link".to_owned(),
            Kind::RuleOff => {
                format!("the rule is off or advisory here; `rules` or `overrides` in {file} can switch it on")
            }
            Kind::Configured(keys) => format!("hidden by `{}` in {file}", keys.join("`, `")),
            Kind::MovedAway(to) => format!("moved to {to}, where it is not counted"),
        };
        format!("{path}: {rule} {allowed} -> {found} ({cause})")
    })
}

/// The start of a list that is only worth a glance.
pub fn first_differences(list: &[Difference]) -> impl Iterator<Item = String> {
    let more = (list.len() > MOST_NOTED).then(|| format!("and {} more", list.len() - MOST_NOTED));
    differences(list).take(MOST_NOTED).chain(more)
}

fn longer(it: &Longer) -> Diagnostic<'_> {
    let lengths = format!("from {} to {}", duration(it.from_ms), duration(it.to_ms));
    let title = match it.delays.len() {
        1 => format!("a delay got longer, {lengths}"),
        count => format!("this edit makes {count} delays longer, the first {lengths}"),
    };
    Diagnostic::new(Level::Warning, title).at(&it.place, "").help(&it.help)
}

fn upgrade(upgrade: Upgrade) -> Diagnostic<'static> {
    match upgrade {
        Upgrade::Ahead => Diagnostic::new(
            Level::Note,
            "an earlier release counted the baseline, and this upgrade finds other things",
        )
        .help("run `flakeratchet recount` and commit the baseline"),
        Upgrade::Behind => Diagnostic::new(
            Level::Note,
            "a later release counted the baseline, so its counts may differ",
        )
        .help("upgrade flakeratchet to the release that the project uses"),
    }
}

/// What is worth knowing but never fails the gate.
pub fn notes<'a>(verdict: &'a Verdict) -> Vec<Diagnostic<'a>> {
    let mut shown: Vec<_> = verdict.longer.iter().map(longer).collect();
    shown.extend(omissions::added(&verdict.left_out));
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
    if let Some(it) = verdict.upgrade {
        shown.push(upgrade(it));
    } else if !verdict.noted.is_empty() {
        let title = format!(
            "the baseline is out of step in {}, which does not fail this change",
            counted(verdict.noted.len(), "entry")
        );
        shown.push(
            Diagnostic::new(Level::Note, title)
                .rows(first_differences(&verdict.noted))
                .help(NOTED_HELP),
        );
    }
    shown.extend(rule_notes(verdict));
    shown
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
