//! What follows stress runs: the summary, its verdicts and the join with a scan.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::project::Project;
use super::{Outcome, console, files};
use crate::config::Catalogue;
use crate::finding::{Scan, TestSource};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::Baseline;
use crate::source;
use crate::stress::join;
use crate::stress::summary::Summary;

pub(super) fn summarize(
    given_root: Option<&Path>,
    files: &[PathBuf],
    output: Option<&Path>,
) -> Result<Outcome> {
    let parts = files.iter().map(|path| read(path)).collect::<Result<_>>()?;
    conclude(given_root, &Summary::merge(parts), output)
}

pub(super) fn read(path: &Path) -> Result<Summary> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Summary::parse(&source::decode(&bytes)).with_context(|| {
        format!("{} is not a summary that `flakeratchet stress` wrote", path.display())
    })
}

/// Only flaky tests are looked for in the source.
pub(super) fn sources(project: &Project, summary: &Summary, scan: &Scan) -> Vec<TestSource> {
    if summary.flaky().is_empty() {
        Vec::new()
    } else {
        crate::scan::test_sources(project.tree.as_ref(), &project.config, scan)
    }
}

pub(super) fn conclude(
    given_root: Option<&Path>,
    summary: &Summary,
    output: Option<&Path>,
) -> Result<Outcome> {
    if let Some(path) = output {
        files::write(path, &summary.to_json()?)?;
    }
    // The runs stand even if the project cannot be scanned.
    let opened = (!summary.flaky().is_empty()).then(|| Project::open(given_root, &[]));
    let warn = |error| {
        console::tell(&[Diagnostic::new(
            Level::Warning,
            format!("cannot scan the project: {error:#}"),
        )])
    };
    let project = opened.and_then(|it| it.map_err(warn).ok());
    let scan = project.as_ref().map(|it| it.scan(&Baseline::default())).unwrap_or_default();
    let sources = project.as_ref().map(|it| sources(it, summary, &scan)).unwrap_or_default();
    let built_in = Catalogue::default();
    let catalogue = project.as_ref().map_or(&built_in, |it| &it.config.catalogue);
    let can_shuffle = || super::stress::adapter(&summary.command, true).is_ok();
    let flakes = join::flakes(summary, &scan, &sources);
    console::show(&text::stress(summary, &flakes, catalogue, can_shuffle))?;
    if let Some(path) = output {
        console::tell(&[Diagnostic::new(Level::Note, format!("wrote {}", path.display()))]);
    }
    Ok(if summary.is_green() { Outcome::Holds } else { Outcome::Fails })
}
