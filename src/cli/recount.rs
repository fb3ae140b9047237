//! `flakeratchet recount`.

use anyhow::Result;

use super::draft::Draft;
use super::project::{Project, conclude};
use super::{Outcome, check, console, history};
use crate::output::text::{Diagnostic, Level};
use crate::ratchet::{self, History};

pub(super) fn run(project: &Project) -> Result<Outcome> {
    let mut draft = Draft::open(project, true)?;
    if !draft.baseline.is_from_other_release() {
        let title =
            "the baseline was counted as this release counts, so there is nothing to count again";
        console::show(&[Diagnostic::new(Level::Ok, title)])?;
        return Ok(Outcome::Holds);
    }
    let scan = project.scan(&draft.baseline);
    if !scan.problems.is_empty() {
        let outcome = conclude(&scan, Outcome::Untrusted);
        console::tell(&[Diagnostic::new(Level::Note, "nothing was written")]);
        return Ok(outcome);
    }
    let evidence = project.evidence(&scan);
    let history = history::explaining(project, &evidence, &draft.baseline);
    let bases =
        history::since_each(project, &history::likely_bases(project), &scan, &draft.baseline);

    draft.recount(&evidence, &history, &bases.iter().collect::<Vec<_>>());
    let verdict = ratchet::standing(
        &draft.baseline,
        &evidence,
        &History { pasts: bases, counted: None, ..history },
    );
    draft.save(None)?;
    check::warn_if_failing(&[verdict]);
    Ok(conclude(&scan, Outcome::Holds))
}
