//! `stress`: prepares the output folder, shows progress, and hands the runs over for a verdict.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::args::{StressArgs, StressCommand};
use super::project::{Project, conclude};
use super::{Outcome, console, files, root, stress_result};
use crate::model::Language;
use crate::output::text::{self, Diagnostic, Level};
use crate::stress::adapters::Adapter;
use crate::stress::changed::Changed;
use crate::stress::record::RunOutcome;
use crate::stress::run::{Bench, cannot_create};
use crate::stress::trial::Trial;
use crate::stress::{shake, signals};

const SUMMARY: &str = "summary.json";

pub(super) fn run(given_root: Option<&Path>, args: &StressArgs) -> Result<Outcome> {
    if let Some(StressCommand::Summarize { files, output }) = &args.subcommand {
        return stress_result::summarize(given_root, files, output.as_deref());
    }
    let adapter = adapter(&args.command, args.shuffle)?;
    if args.shake || args.replay.is_some() {
        adapter.check_shake()?;
    }
    remove_summary(&args.output)?;
    match &args.changed {
        Some(name) => repeat_changed(given_root, args, &adapter, name),
        None => repeat(given_root, args, &adapter, None),
    }
}

pub(super) fn adapter(command: &[String], shuffle: bool) -> Result<Adapter> {
    Adapter::detect(command, shuffle, &here()?)
}

fn here() -> Result<PathBuf> {
    std::env::current_dir().context("cannot find the current folder")
}

fn repeat_changed(
    given_root: Option<&Path>,
    args: &StressArgs,
    adapter: &Adapter,
    name: &str,
) -> Result<Outcome> {
    let project = Project::open(given_root, &[])?;
    let (tree, config, base) = (project.tree.as_ref(), &project.config, project.merge_base(name)?);
    let mut edited = base.changes(tree);
    edited.retain(|it| Language::of(it).is_some() && adapter.may_run(it));
    let unchanged = || passes(format!("no test was added or edited since {name}"));
    if edited.is_empty() {
        return unchanged();
    }
    let mut scan = project.scan(&Default::default());
    scan.problems.retain(|it| it.path == "." || edited.contains(&it.path));
    if !scan.problems.is_empty() {
        return Ok(conclude(&scan, Outcome::Untrusted));
    }
    let mut places = crate::scan::edited_tests(tree, &base, config, &scan, &edited);
    places.retain(|it| adapter.may_run(&it.path));
    if places.is_empty() {
        return unchanged();
    }
    let sources = crate::scan::test_sources(tree, config, &scan);
    let tests: Vec<_> =
        sources.iter().filter(|it| places.binary_search(&it.place).is_ok()).collect();
    console::tell(&[text::changed_tests(&tests, name)]);
    repeat(given_root, args, adapter, Some(Changed { tests, sources: &sources }))
}

fn passes(title: String) -> Result<Outcome> {
    console::show(&[Diagnostic::new(Level::Ok, title)])?;
    Ok(Outcome::Holds)
}

fn repeat(
    given_root: Option<&Path>,
    args: &StressArgs,
    adapter: &Adapter,
    changed: Option<Changed>,
) -> Result<Outcome> {
    let replay = args.replay.as_deref().map(shake::Plan::read).transpose()?;
    let bench = Bench {
        root: &root::locate(given_root, &[])?.0,
        stop: signals::catch()?,
        folder: &prepare(&args.output)?,
        timeout: args.run_timeout,
        unset_env: &args.unset_env,
        working_folder: &here()?,
        env: &[],
    };
    let style = ProgressStyle::with_template("runs {bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::new(args.runs.get() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(500));
    let not_green = AtomicUsize::new(0);
    let trial = Trial {
        bench,
        command: &args.command,
        runs: args.runs.get(),
        concurrency: args.concurrency.get(),
        shuffle: args.shuffle,
        shake: args.shake,
        has_load: args.load,
        changed,
        replay: replay.as_ref().zip(args.replay.as_ref().map(|it| it.display().to_string())),
        on_finish: &|record| {
            if record.outcome != RunOutcome::Green {
                let count = not_green.fetch_add(1, Ordering::SeqCst) + 1;
                bar.set_message(format!("({count} not green)"));
            }
            bar.inc(1);
        },
        on_search: &|runs, test| {
            bar.set_message(format!("extra run {runs}: what fails {:?}?", test.name))
        },
    };
    let tried = trial.run(adapter);
    bar.finish_and_clear();
    let Some(tried) = tried else {
        return passes("the command runs none of the changed tests".to_owned());
    };
    console::tell(&text::caveats(&tried));

    let mut outcome = Outcome::Untrusted;
    if !tried.summary.runs.is_empty() || tried.error.is_none() {
        let (path, copy) = (args.output.join(SUMMARY), bench.folder.join(SUMMARY));
        outcome = stress_result::conclude(given_root, &tried.summary, Some(&path))?;
        fs::copy(&path, &copy).with_context(|| cannot_create(&copy))?;
    }
    // Ctrl-C between two runs interrupts neither.
    let is_in_doubt = !tried.is_complete || !tried.unreached.is_empty();
    match tried.error {
        Some(error) => Err(error),
        None if is_in_doubt && outcome == Outcome::Holds => Ok(Outcome::Untrusted),
        None => Ok(outcome),
    }
}

/// An earlier summary could pass for that of these runs.
fn remove_summary(output: &Path) -> Result<()> {
    let summary = output.join(SUMMARY);
    match fs::remove_file(&summary) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(error).with_context(|| cannot_create(&summary))
        }
        _ => Ok(()),
    }
}

/// Makes a new folder for these runs.
fn prepare(output: &Path) -> Result<PathBuf> {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "");
    let folder = output.join(format!("{now}-{:08x}", fastrand::u32(..)));
    // A folder that exists may hold the user's own files, which must stay visible.
    if !output.exists() {
        create_ignored(output)?;
    }
    create_ignored(&folder)?;
    Ok(folder)
}

fn create_ignored(folder: &Path) -> Result<()> {
    files::create(folder, ".gitignore", "*\n").with_context(|| cannot_create(folder))
}
