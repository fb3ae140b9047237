//! `flakeratchet check`. It never writes.

use anyhow::Result;

use super::args::Format;
use super::project::{Project, conclude};
use super::{Outcome, console};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{self, Baseline, Evidence};

pub(super) fn run(project: &Project, format: Format) -> Result<Outcome> {
    let baseline = project.baseline()?;
    let scan = project.scan(&baseline);
    let verdict = ratchet::compare(&baseline, &project.evidence(&scan));
    console::tell(&text::notes(&verdict));
    if format != Format::Text {
        super::formats::print_check(format, &project.root, &scan, &verdict)?;
        return Ok(conclude(&scan, if verdict.holds() { Outcome::Holds } else { Outcome::Fails }));
    }
    if !verdict.holds() {
        console::show(&text::check(&verdict))?;
        return Ok(conclude(&scan, Outcome::Fails));
    }
    if scan.problems.is_empty() {
        let files = text::counted(scan.files.len(), "file");
        let title = format!("the baseline holds, {files} scanned");
        console::show(&[Diagnostic::new(Level::Ok, title)])?;
    }
    Ok(conclude(&scan, Outcome::Holds))
}

/// For commands that move the baseline one way, and so may leave the gate failing the other.
pub(super) fn warn_if_failing(baseline: &Baseline, evidence: &Evidence) {
    let verdict = ratchet::compare(baseline, evidence);
    let mut shown = text::notes(&verdict);
    if !verdict.holds() {
        let title = "`flakeratchet check` still fails; run it to see why";
        shown.push(Diagnostic::new(Level::Warning, title));
    }
    console::tell(&shown);
}
