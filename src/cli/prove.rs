//! `flakeratchet prove`.

use std::path::Path;

use anyhow::{Context, Result};

use super::args::{PlainFormat, ProveArgs, TrialArgs};
use super::project::{Project, conclude};
use super::{Outcome, console, stress};
use crate::finding::Scan;
use crate::output::text::{self, Diagnostic, Level};
use crate::proof::{self, Lab, Proof, Setup};
use crate::ratchet::Baseline;
use crate::repair::{self, Drafts};
use crate::stress::adapters::Adapter;

pub(super) fn run(project: &Project, args: &ProveArgs) -> Result<Outcome> {
    let adapter = stress::adapter(&args.command, false)?;
    let scan = project.scan(&Baseline::default());
    let delays: Vec<_> = repair::delays(&scan).collect();
    let mut plan = repair::plan(project.tree.as_ref(), &project.config, &scan);
    let drafts = plan.drafts(project.tree.as_ref()).context("cannot read the tests")?;
    let proof = match delays.is_empty() {
        true => Proof::new(Vec::new()),
        false => in_lab(project, &scan, &adapter, &drafts, &args.trials, |lab| {
            proof::prove(lab, &plan, &delays)
        })?,
    };
    match args.trials.format {
        PlainFormat::Text => console::show(&text::proof(&proof))?,
        PlainFormat::Json => console::print(&crate::output::json::encode(&proof)?)?,
    }
    Ok(conclude(&scan, Outcome::Holds))
}

/// Does some work on a copy of the project, which is gone afterwards.
pub(super) fn in_lab<T>(
    project: &Project,
    scan: &Scan,
    adapter: &Adapter,
    drafts: &Drafts,
    args: &TrialArgs,
    work: impl FnOnce(&mut Lab) -> Result<T>,
) -> Result<T> {
    // A test anywhere may reach a delay in the scope.
    let sources =
        crate::scan::test_sources(project.tree.as_ref(), &project.config, &project.widen(scan));
    work(&mut Lab::open(Setup {
        root: &project.root,
        adapter,
        sources: &sources,
        drafts,
        timeout: args.run_timeout,
        stop: crate::stress::signals::catch()?,
        progress: &|line| console::tell(&[Diagnostic::new(Level::Note, line)]),
    })?)
}

pub(super) fn read(path: &Path) -> Result<Proof> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Proof::parse(&crate::source::decode(&bytes)).with_context(|| {
        format!("{} is not what `flakeratchet prove --format json` prints", path.display())
    })
}
