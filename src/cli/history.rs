//! Compares the project with an earlier commit.

use std::sync::Arc;

use anyhow::Result;

use super::project::Project;
use crate::config::{self, Config};
use crate::finding::Scan;
use crate::ratchet::{self, Baseline, Change, Gate, Verdict};
use crate::source::{Git, Snapshot, Source};

/// How many of the baseline's commits are searched for where a finding came from.
const BASELINE_COMMITS: usize = 10;

/// The gate as a commit had it. A baseline that is missing or beyond repair there gates nothing.
pub(super) fn gate(base: &Snapshot) -> Gate {
    let config = base
        .text(config::FILE_NAME)
        .ok()
        .and_then(|text| Config::load(&text, base).ok())
        .unwrap_or_default();
    let baseline = base
        .text(config.baseline())
        .ok()
        .and_then(|text| Baseline::parse_larger_side(config.baseline(), &text).ok());
    Gate { baseline: baseline.unwrap_or_default(), config }
}

/// Scans what differs in `base`, with today's configuration. A file above its entry is always compared.
pub(super) fn change(project: &Project, base: &Snapshot, scan: &Scan, verdict: &Verdict) -> Change {
    let edited = base.changes(project.tree.as_ref());
    let suspects = verdict.rises.iter().map(|it| it.path.as_str()).filter(|_| !edited.is_empty());
    let affected = crate::scan::affected(scan, &edited, suspects);
    let present: Vec<_> = affected.iter().filter(|path| base.has(path)).cloned().collect();
    let before = if present.is_empty() {
        Scan::default()
    } else {
        crate::scan::scan(base, &project.config, &present)
    };
    Change { before, edited, affected }
}

/// The changes since `HEAD`, and then since each commit that changed the baseline. Outside git there are none.
pub(super) fn changes<'a>(
    project: &'a Project,
    scan: &'a Scan,
    baseline: &Baseline,
) -> impl Iterator<Item = Change> + use<'a> {
    let verdict = ratchet::compare(baseline, &project.evidence(scan));
    let index = (!verdict.rises.is_empty()).then(|| index(project).ok()).flatten();
    let mut commits: Vec<_> = index
        .iter()
        .flat_map(|it| {
            it.git()
                .commit("HEAD")
                .into_iter()
                .chain(it.git().commits_changing(project.config.baseline(), BASELINE_COMMITS))
        })
        .collect();
    commits.dedup();
    commits.into_iter().filter_map(move |commit| {
        Some(change(project, &index.as_ref()?.commit(Some(&commit)).ok()?, scan, &verdict))
    })
}

pub(super) fn index(project: &Project) -> Result<Arc<Snapshot>> {
    match &project.staged {
        Some(index) => Ok(Arc::clone(index)),
        None => Ok(Arc::new(Snapshot::index(Arc::new(Git::holding(&project.root)?))?)),
    }
}
