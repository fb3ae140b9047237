//! `flakeratchet check`. It never writes.

use anyhow::Result;

use super::args::Format;
use super::project::{Project, conclude};
use super::{Outcome, console, formats, history};
use crate::finding::Scan;
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{self, Baseline, Evidence, Verdict};
use crate::source::Snapshot;

/// With `against`, or for a project that was opened from the index, only the change is judged.
pub(super) fn run(project: &Project, against: Option<&str>, format: Format) -> Result<Outcome> {
    if project.staged.as_ref().is_some_and(|index| index.git().commit("MERGE_HEAD").is_some()) {
        let note = "this is a merge commit, so it is left to CI to judge";
        console::tell(&[Diagnostic::new(Level::Note, note)]);
        return report(project, &Scan::default(), &Verdict::default(), format);
    }
    let baseline = project.baseline()?;
    let (scan, base) = std::thread::scope(|scope| {
        let base = scope.spawn(|| base(project, against));
        (
            project.scan(&baseline),
            base.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    });
    let evidence = project.evidence(&scan);
    let mut verdict = ratchet::compare(&baseline, &evidence);
    match base? {
        Some(base) => {
            let change = history::change(project, &base, &scan, &verdict);
            verdict = ratchet::judge(&history::gate(&base), &baseline, &evidence, &change);
        }
        None => {
            _ = history::changes(project, &scan, &baseline)
                .take(2)
                .any(|change| ratchet::explain(&mut verdict, &scan, &change))
        }
    }
    report(project, &scan, &verdict, format)
}

fn base(project: &Project, against: Option<&str>) -> Result<Option<Snapshot>> {
    if against.is_none() && project.staged.is_none() {
        return Ok(None);
    }
    let index = history::index(project)?;
    let commit = match against {
        Some(name) => Some(index.git().merge_base(name)?),
        None => index.git().commit("HEAD"),
    };
    index.commit(commit.as_deref()).map(Some)
}

fn report(project: &Project, scan: &Scan, verdict: &Verdict, format: Format) -> Result<Outcome> {
    console::tell(&text::notes(verdict));
    if format != Format::Text {
        formats::print_check(format, project, scan, verdict)?;
    } else if !verdict.holds() {
        console::show(&text::check(verdict, &project.config.catalogue))?;
    } else if scan.problems.is_empty() && !scan.files.is_empty() {
        let title =
            format!("the baseline holds, {} scanned", text::counted(scan.files.len(), "file"));
        console::show(&[Diagnostic::new(Level::Ok, title)])?;
    }
    Ok(conclude(scan, if verdict.holds() { Outcome::Holds } else { Outcome::Fails }))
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
