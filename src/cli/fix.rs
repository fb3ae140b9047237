//! `flakeratchet fix`.

use std::io::IsTerminal;

use anyhow::{Context, Result};

use super::args::{FixArgs, PlainFormat};
use super::project::{Project, conclude};
use super::{Outcome, console, files, prove, stress, tighten};
use crate::output::{edits, text};
use crate::proof::Vetted;
use crate::ratchet::Baseline;
use crate::repair::{self, Drafts, Files, Kind, Plan, Repair, Why};

pub(super) fn run(project: &Project, args: &FixArgs) -> Result<Outcome> {
    let adapter =
        (!args.command.is_empty()).then(|| stress::adapter(&args.command, false)).transpose()?;
    let (source, config) = (project.tree.as_ref(), &project.config);
    let scan = project.scan(&Baseline::default());
    let mut plan = repair::plan(source, config, &scan);
    let drafts = plan.drafts(source).context("cannot read the tests")?;
    let (mut untried, mut vetted) = (Vec::new(), Vetted::default());
    match adapter.filter(|_| !plan.edits.is_empty()) {
        Some(adapter) => {
            vetted = prove::in_lab(project, &scan, &adapter, &drafts, &args.trials, |lab| {
                crate::proof::vet(lab, &mut plan)
            })?;
        }
        None => {
            plan.refuse_doubtful();
            untried = plan.edits.extract_if(.., |it| it.kind != Kind::SharedSleep).collect();
        }
    }
    leave_changed_files(project, &mut plan, &drafts);
    let files = plan.finish(&drafts, source, config);
    if !args.diff {
        save(project, &plan, &drafts, &files)?;
    }
    let saved_ms = plan
        .edits
        .iter()
        .filter_map(|it| vetted.saved_ms.get(&it.finding.place))
        .fold(0.0, |sum, it| sum + it);
    let repair = Repair {
        plan: &plan,
        untried: &untried,
        drafts: &drafts,
        files: &files,
        saved_ms,
        broken: vetted.broken.iter().map(text::test_name).collect(),
        is_written: !args.diff,
    };

    // Only the result goes to stdout where a program may read it.
    let is_text = args.trials.format == PlainFormat::Text;
    let mut shown = text::repair(&repair);
    let has_baseline = source.exists(config.baseline());
    if has_baseline && !args.diff && !files.is_empty() {
        let edited =
            Project::open(Some(&project.root), &[])?.within(files.keys().cloned().collect());
        shown.extend(
            tighten::lowered(&edited)
                .context("the edits are saved, but the baseline is not lowered")?,
        );
    }
    match () {
        _ if !is_text => console::print(&edits::json(&repair)?)?,
        _ if args.diff => {
            console::print(edits::diff(&repair, std::io::stdout().is_terminal()).as_bytes())?;
            console::tell(&shown);
        }
        _ => console::show(&shown)?,
    }
    Ok(conclude(&scan, Outcome::Holds))
}

fn leave_changed_files(project: &Project, plan: &mut Plan, drafts: &Drafts) {
    let has_changed =
        |path: &str| drafts.originals[path] != std::fs::read(project.root.join(path)).ok();
    plan.refuse(|edit| edit.change.paths().any(has_changed).then_some(Why::FileChanged));
}

/// Helpers are written first, so that the tests compile wherever this is cut short.
fn save(project: &Project, plan: &Plan, drafts: &Drafts, texts: &Files) -> Result<()> {
    let mut paths: Vec<_> = texts.keys().collect();
    let order = |path: &str| {
        plan.edits.iter().filter_map(|it| it.change.paths().rev().position(|it| it == path)).max()
    };
    paths.sort_by_cached_key(|it| std::cmp::Reverse(order(it)));
    for path in paths {
        match &drafts.originals[path] {
            Some(old) => files::replace_bytes(
                &project.root,
                path,
                |it| it == old,
                &drafts.encoded(path, &texts[path]),
            )?,
            None => files::create(&project.root, path, &texts[path])?,
        }
    }
    Ok(())
}
