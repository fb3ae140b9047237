//! `flakeratchet check`. It never writes.

use anyhow::Result;

use super::args::Format;
use super::project::{Project, conclude};
use super::{Outcome, console, formats, history};
use crate::config;
use crate::finding::{Problem, Scan};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{self, Baseline, Verdict};
use crate::source::{Snapshot, side_by_side};

/// With `against`, only the change since then is judged.
pub(super) fn run(project: &Project, against: Option<&str>, format: Format) -> Result<Outcome> {
    let baseline = project.baseline()?;
    let base = |name| project.merge_base(name);
    let (base, mut scan) =
        side_by_side(|| against.map(base).transpose(), || project.scan(&baseline));
    let base = base?;
    if baseline.is_from_other_release()
        && !scan.problems.is_empty()
        && let Some(commit) = history::counted_commit(project)
    {
        excuse_problems(
            &mut scan,
            &project.index()?.commit(Some(&commit))?.changes(project.tree.as_ref()),
        );
    }
    console::tell(text::nested(&scan).as_slice());
    match base {
        Some(base) => judge(project, &base, &scan, &baseline, format),
        None => stand(project, &scan, &baseline, format),
    }
}

fn stand(project: &Project, scan: &Scan, baseline: &Baseline, format: Format) -> Result<Outcome> {
    let verdict = ratchet::compare(baseline, &project.evidence(scan));
    if verdict.holds() && verdict.upgrade.is_none() {
        return report(project, scan, &verdict, format);
    }
    let whole = project.widen(scan);
    let evidence = project.evidence(&whole);
    let history = history::explaining(project, &evidence, baseline);
    report(project, scan, &ratchet::standing(baseline, &evidence, &history), format)
}

pub(super) fn judge(
    project: &Project,
    base: &Snapshot,
    scan: &Scan,
    baseline: &Baseline,
    format: Format,
) -> Result<Outcome> {
    let (past, evidence) = (history::since(project, base, scan, baseline), project.evidence(scan));
    if project.is_staged || !past.change.edited.is_empty() || past.baseline != *baseline {
        return report(project, scan, &ratchet::judge(&past, baseline, &evidence), format);
    }
    // In CI with nothing to compare, excess is the only sign that something got past the gate.
    let mut verdict = ratchet::compare(baseline, &evidence);
    if verdict.upgrade.is_some() {
        verdict = ratchet::standing(
            baseline,
            &evidence,
            &history::explaining(project, &evidence, baseline),
        );
    }
    verdict.noted.append(&mut verdict.slack);
    report(project, scan, &verdict, format)
}

/// Makes warnings of the problems that were there before some edits, if they leave none of those in doubt.
pub(super) fn excuse_problems(scan: &mut Scan, edited: &[String]) {
    let is_touched = |path: &String| {
        path == config::FILE_NAME || scan.file(path).is_some() && scan.is_in_doubt(path)
    };
    if !edited.iter().any(is_touched) {
        let is_old = |it: &mut Problem| edited.binary_search(&it.path).is_err();
        scan.excused.extend(scan.problems.extract_if(.., is_old));
    }
}

pub(super) fn report(
    project: &Project,
    scan: &Scan,
    verdict: &Verdict,
    format: Format,
) -> Result<Outcome> {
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

/// For commands that move the baseline, and may leave the gate failing all the same. The first
/// verdict is that of a plain check.
pub(super) fn warn_if_failing(verdicts: &[Verdict]) -> Outcome {
    console::tell(&verdicts.first().map(text::notes).unwrap_or_default());
    let failing: Vec<_> = verdicts.iter().filter(|it| !it.holds()).collect();
    if failing.is_empty() {
        return Outcome::Holds;
    }
    let mut left: Vec<_> =
        failing.iter().flat_map(|it| it.debts().chain(&it.slack)).cloned().collect();
    left.sort_by(|one, other| one.entry().cmp(&other.entry()));
    left.dedup_by(|one, other| one.entry() == other.entry());
    let title = "`flakeratchet check` still fails; run it to see why";
    console::tell(&[Diagnostic::new(Level::Warning, title).rows(text::first_differences(&left))]);
    Outcome::Fails
}
