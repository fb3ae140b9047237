//! `flakeratchet accept`.

use anyhow::Result;

use super::project::{Project, conclude};
use super::{Outcome, console};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{self, Baseline, Evidence};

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
    save(project, &written, &baseline, &evidence, shown, "nothing to accept")
}

/// Saves the baseline if there are changes to show for it, and says how the gate stands now.
pub(super) fn save(
    project: &Project,
    written: &str,
    baseline: &Baseline,
    evidence: &Evidence,
    mut changes: Vec<Diagnostic>,
    unchanged: &str,
) -> Result<Outcome> {
    if let Some(last) = changes.pop() {
        project.save(written, baseline)?;
        changes.push(last.help(format!(
            "`git add {}`, and commit it with your change",
            project.config.baseline()
        )));
    } else if evidence.scan.problems.is_empty() {
        changes.push(Diagnostic::new(Level::Ok, unchanged.to_owned()));
    }
    console::show(&changes)?;
    super::check::warn_if_failing(baseline, evidence);
    Ok(conclude(evidence.scan, Outcome::Holds))
}
