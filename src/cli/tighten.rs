//! `flakeratchet tighten`.

use anyhow::Result;

use super::project::Project;
use super::{Outcome, history};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{self, Baseline};

pub(super) fn run(project: &Project) -> Result<Outcome> {
    let path = project.config.baseline();
    let written = project.baseline_text()?;
    let was_conflicted = Baseline::is_conflicted(&written);
    let before = Baseline::parse_larger_side(path, &written)?;
    let scan = project.scan(&before);
    let evidence = project.evidence(&scan);

    let mut baseline = before.clone();
    let mut carried = Vec::new();
    let mut changes = history::changes(project, &scan, &before);
    while ratchet::compare(&baseline, &evidence).may_have_moves()
        && let Some(change) = changes.next()
    {
        carried.extend(ratchet::carry(&mut baseline, &evidence, &change));
    }
    let lowered = ratchet::tighten(&mut baseline, &evidence);
    let mut shown = Vec::new();
    if was_conflicted {
        shown.push(Diagnostic::new(Level::Ok, format!("resolved the merge conflict in {path}")));
    }
    if !carried.is_empty() {
        let title = format!(
            "carried {} in {path} to where the findings moved",
            text::counted(carried.len(), "entry")
        );
        shown.push(Diagnostic::new(Level::Ok, title).rows(text::differences(&carried)));
    }
    if !lowered.is_empty() {
        let title = format!("lowered {} in {path}", text::counted(lowered.len(), "entry"));
        shown.push(Diagnostic::new(Level::Ok, title).rows(text::differences(&lowered)));
    } else if baseline != before && carried.is_empty() {
        shown.push(Diagnostic::new(Level::Ok, format!("removed deleted files from {path}")));
    }
    super::accept::save(project, &written, &baseline, &evidence, shown, "nothing to lower")
}
