//! `flakeratchet accept`.

use anyhow::Result;

use super::project::{Project, conclude};
use super::{Outcome, console};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{self, Baseline};

pub(super) fn run(project: &Project, reason: &str) -> Result<Outcome> {
    let path = project.config.baseline();
    let written = project.baseline_text()?;
    let before = Baseline::parse(path, &written)?;
    let scan = project.scan(&before);
    let evidence = project.evidence(&scan);

    let mut baseline = before.clone();
    let adopted = ratchet::adopt(&mut baseline, &evidence);
    let accepted = ratchet::accept(&mut baseline, &evidence, Some(reason));
    let adoption = |rule| Diagnostic::new(Level::Ok, format!("`{rule}` is now gated"));
    let mut shown: Vec<_> = adopted.iter().map(adoption).collect();
    if !accepted.is_empty() {
        let title = format!("accepted {} in {path}", text::counted(accepted.len(), "entry"));
        shown.push(Diagnostic::new(Level::Ok, title).rows(text::differences(&accepted)));
    } else if baseline.files != before.files {
        shown.push(Diagnostic::new(Level::Ok, format!("recorded the reason in {path}")));
    }
    if !shown.is_empty() {
        project.save(&written, &baseline)?;
    } else if scan.problems.is_empty() {
        shown.push(Diagnostic::new(Level::Ok, "nothing to accept"));
    }
    console::show(&shown)?;
    super::check::warn_if_failing(&baseline, &evidence);
    Ok(conclude(&scan, Outcome::Holds))
}
