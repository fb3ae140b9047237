//! What `prove` found, and what `fix` did.

use std::collections::BTreeSet;

use super::{Diagnostic, Level, counted};
use crate::finding::duration;
use crate::output::wording;
use crate::proof::{Measured, Proof, Verdict};
use crate::repair::{Edit, Kind, Repair};

pub fn proof(proof: &Proof) -> Vec<Diagnostic<'static>> {
    if proof.results.is_empty() {
        return vec![Diagnostic::new(
            Level::Ok,
            "no test bets on a delay, so there is nothing to prove",
        )];
    }
    let section = |verdict, level, title: &str, row: &dyn Fn(&Measured) -> String| {
        let rows: Vec<_> =
            proof.with(verdict).map(|it| format!("{}:{}: {}", it.path, it.line, row(it))).collect();
        let title = format!("{} of {} {title}", rows.len(), counted(proof.results.len(), "delay"));
        (!rows.is_empty()).then(|| Diagnostic::new(level, title).rows(rows))
    };
    let test = |it: &Measured| it.test.as_ref().map(|it| format!(", in {it}")).unwrap_or_default();
    let length = |it: &Measured| it.ms.map_or("unknown length".to_owned(), duration) + &test(it);
    let needed = section(Verdict::Needed, Level::Warning, "needed, thinnest margin first", &|it| {
        wording::margin(it) + &test(it)
    });
    let sections = [
        needed.map(|it| {
            it.help("`flakeratchet fix -- COMMAND` replaces them with condition waits where it can")
        }),
        section(
            Verdict::NoEffect,
            Level::Note,
            "had no effect here, which is not proof that they can go",
            &length,
        ),
        section(Verdict::Unknown, Level::Note, "unknown", &|it| {
            it.reason.clone().unwrap_or_default()
        }),
    ];
    sections.into_iter().flatten().collect()
}

pub fn repair(repair: &Repair) -> Vec<Diagnostic<'static>> {
    let mut shown = Vec::new();
    let left = &repair.plan.left;
    if !left.is_empty() {
        let rows = left
            .iter()
            .map(|it| format!("{}:{}: {}", it.finding.place.path, it.finding.place.line, it.why));
        shown.push(
            Diagnostic::new(
                Level::Note,
                format!("left {} to edit by hand", counted(left.len(), "finding")),
            )
            .rows(rows),
        );
    }
    if !repair.untried.is_empty() {
        let title =
            format!("left {} that must be tried first", counted(repair.untried.len(), "edit"));
        let help = "give the test command, as in `flakeratchet fix -- npx vitest`";
        shown.push(
            Diagnostic::new(Level::Note, title).rows(repair.untried.iter().map(row)).help(help),
        );
    }
    shown.push(changed(repair));
    if !repair.broken.is_empty() {
        let title = format!("the edits fail {} elsewhere", counted(repair.broken.len(), "test"));
        let help = "such a test usually reads the others' source, as a count of sleeps does; update it before you commit";
        shown.push(Diagnostic::new(Level::Warning, title).rows(repair.broken.clone()).help(help));
    }
    shown
}

fn row(edit: &Edit) -> String {
    let what = match edit.kind {
        Kind::SharedSleep => "the shared sleep, for a private one".to_owned(),
        Kind::Wait => format!(
            "a condition wait, for a sleep{}",
            edit.finding.ms.map(|it| format!(" of {}", duration(it))).unwrap_or_default()
        ),
        Kind::Poll => "a condition wait, for a loop".to_owned(),
    };
    format!("{}:{}: {what}", edit.finding.place.path, edit.finding.place.line)
}

fn changed(repair: &Repair) -> Diagnostic<'static> {
    let edits = &repair.plan.edits;
    if edits.is_empty() {
        return Diagnostic::new(Level::Ok, "nothing was changed");
    }
    let (made, added) =
        if repair.is_written { ("made", "added") } else { ("would make", "would add") };
    let title = format!(
        "{made} {} in {}",
        counted(edits.len(), "edit"),
        counted(repair.files.len(), "file")
    );
    let mut shown = Diagnostic::new(Level::Ok, title).rows(edits.iter().map(row));
    for helper in edits.iter().filter_map(|it| it.change.helper()).collect::<BTreeSet<_>>() {
        shown = shown.footer(
            "note",
            format!("{added} a shared helper to {helper}, as the project had no condition wait"),
        );
    }
    match repair.saved_ms > 0.0 {
        true => shown.footer(
            "note",
            format!("each run spends {} less in fixed delays", duration(repair.saved_ms)),
        ),
        false => shown,
    }
}
