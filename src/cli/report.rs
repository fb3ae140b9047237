//! `flakeratchet report`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::args::{ReportArgs, ReportFormat};
use super::project::{Project, conclude};
use super::{Outcome, console, prove, stress_result, trend};
use crate::audit::owners::CodeOwners;
use crate::audit::{Audit, Confirmed, Edition, Inputs};
use crate::finding::Problem;
use crate::model::Language;
use crate::output::text::{Diagnostic, Level};
use crate::output::{html, summary};
use crate::ratchet::Baseline;
use crate::source::{Git, side_by_side};
use crate::stress::join;

pub(super) fn run(project: &Project, args: &ReportArgs) -> Result<Outcome> {
    let runs = args.stress.as_deref().map(stress_result::read).transpose()?;
    let proof = args.proof.as_deref().map(prove::read).transpose()?;
    let (head, mut scan) = side_by_side(|| head(project), || project.scan(&Baseline::default()));
    let (today, (commit, is_edited)) = (trend::today(&scan), head.unzip());
    let edition = Edition { date: today.date.clone(), commit, is_edited: is_edited == Some(true) };
    let trend = trend::read(project, args.history.map(Into::into), today)?;
    let baseline = baseline(project).unwrap_or_else(|problem| {
        scan.problems.push(*problem);
        Baseline::default()
    });
    let sources =
        runs.as_ref().map(|it| stress_result::sources(project, it, &scan)).unwrap_or_default();
    let git = Git::holding(&project.root).ok();
    let owners = CodeOwners::load(project.tree.as_ref(), git.as_ref().map_or("", Git::prefix));
    let name = project.root.file_name().unwrap_or(project.root.as_os_str()).to_string_lossy();
    let audit = Audit::new(Inputs {
        name: &name,
        edition,
        scan: &scan,
        catalogue: &project.config.catalogue,
        baseline: &baseline,
        owners: owners.as_ref(),
        trend: trend.as_ref(),
        proof: proof.as_ref(),
        confirmed: runs
            .as_ref()
            .map(|it| Confirmed { runs: it.runs.len(), flakes: join::flakes(it, &scan, &sources) }),
    });
    let is_markdown = args.output.as_deref().and_then(Path::extension).is_some_and(|it| it == "md");
    let default = if is_markdown { ReportFormat::Markdown } else { ReportFormat::Html };
    let page = match args.format.unwrap_or(default) {
        ReportFormat::Html => html::render(&audit)?,
        ReportFormat::Markdown => summary::render(&audit),
    };
    match &args.output {
        Some(path) => {
            fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))?;
            console::tell(&[Diagnostic::new(Level::Ok, format!("wrote {}", path.display()))]);
        }
        None => console::print(page.as_bytes())?,
    }
    Ok(conclude(&scan, Outcome::Holds))
}

/// The commit that is checked out, and whether any source file differs from it.
fn head(project: &Project) -> Option<(String, bool)> {
    let index = project.index().ok()?;
    let id = index.git().commit("HEAD")?;
    let edited = index.commit(Some(&id)).ok()?.changes(project.tree.as_ref());
    Some((id, edited.iter().any(|it| Language::of(it).is_some())))
}

/// A missing baseline is an empty one. A damaged one is listed like any unreadable file.
fn baseline(project: &Project) -> Result<Baseline, Box<Problem>> {
    let path = project.config.baseline();
    if !project.root.join(path).exists() {
        return Ok(Baseline::default());
    }
    project.baseline().map_err(|error| {
        Box::new(Problem { path: path.to_owned(), message: format!("{error:#}"), place: None })
    })
}
