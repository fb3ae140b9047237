//! `flakeratchet tighten`.

use anyhow::Result;

use super::draft::Draft;
use super::project::{Project, conclude};
use super::{Outcome, check, history};
use crate::finding::Scan;
use crate::output::text::Diagnostic;
use crate::ratchet::{self, Evidence, History};

pub(super) fn run(project: &Project) -> Result<Outcome> {
    let mut draft = Draft::open(project, true)?;
    let scan = project.scan(&draft.baseline);
    let whole = project.widen(&scan);
    let (evidence, history) = lower(project, &mut draft, &whole);
    let verdict = ratchet::standing(&draft.baseline, &evidence, &history);
    draft.save(scan.problems.is_empty().then_some("nothing to lower"))?;
    check::warn_if_failing(&[verdict]);
    Ok(conclude(&scan, Outcome::Holds))
}

/// Lowers the baseline, and gives the account of that.
pub(super) fn lowered(project: &Project) -> Result<Vec<Diagnostic<'static>>> {
    let mut draft = Draft::open(project, false)?;
    lower(project, &mut draft, &project.scan_all(&Default::default()));
    draft.write()
}

fn lower<'a>(
    project: &'a Project,
    draft: &mut Draft,
    whole: &'a Scan,
) -> (Evidence<'a>, History<'a>) {
    let evidence = project.evidence(whole);
    let history = history::explaining(project, &evidence, &draft.baseline);
    // Committing another release's baseline makes that commit the one that it stands for.
    if history.counted.is_none()
        || ratchet::standing(&draft.baseline, &evidence, &history).rises.is_empty()
    {
        draft.carry(&evidence, &history);
        draft.lower(&evidence, &history);
    }
    (evidence, history)
}
