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
use crate::stress::changed::{Changed, Repeated};
use crate::stress::load::under_load;
use crate::stress::order::Search;
use crate::stress::record::{RunOutcome, RunRecord, TestId};
use crate::stress::run::{Bench, Plan, Runs, cannot_create};
use crate::stress::signals;
use crate::stress::summary::{Summary, Verdict};

const SUMMARY: &str = "summary.json";

pub(super) fn run(given_root: Option<&Path>, args: &StressArgs) -> Result<Outcome> {
    if let Some(StressCommand::Summarize { files, output }) = &args.subcommand {
        return stress_result::summarize(given_root, files, output.as_deref());
    }
    let adapter = adapter(&args.command, args.shuffle)?;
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
    let bench = Bench {
        root: &root::locate(given_root, &[])?.0,
        stop: signals::catch()?,
        folder: &prepare(&args.output)?,
        timeout: args.run_timeout,
        unset_env: &args.unset_env,
        working_folder: &here()?,
        env: &[],
    };
    let execute = || execute(bench, args, adapter, changed.as_ref());
    let Some(Repeated { runs, adapter, widened }) =
        (if args.load { under_load(execute) } else { execute() })?
    else {
        return passes("the command runs none of the changed tests".to_owned());
    };
    let note = |why| {
        Diagnostic::new(
            Level::Note,
            format!("the other tests of their files were run too, as {why}"),
        )
    };
    console::tell(widened.map(note).as_slice());

    let Runs { records, mut error } = runs;
    let complete = records.len() == args.runs.get();
    let mut outcome = Outcome::Untrusted;
    if !records.is_empty() || error.is_none() {
        let mut summary = Summary::new(&args.command, records.clone());
        if args.shuffle {
            error = error.or(search_orders(bench, &adapter, &records, &mut summary).err());
        }
        let (path, copy) = (args.output.join(SUMMARY), bench.folder.join(SUMMARY));
        outcome = stress_result::conclude(given_root, &summary, Some(&path))?;
        fs::copy(&path, &copy).with_context(|| cannot_create(&copy))?;
    }
    match error {
        Some(error) => Err(error),
        // Ctrl-C between two runs interrupts neither.
        None if !complete && outcome == Outcome::Holds => Ok(Outcome::Untrusted),
        None => Ok(outcome),
    }
}

fn progress(template: &str, length: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(template)?;
    let bar =
        ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(500));
    Ok(bar)
}

fn execute(
    bench: Bench,
    args: &StressArgs,
    adapter: &Adapter,
    changed: Option<&Changed>,
) -> Result<Option<Repeated>> {
    let bar = progress("runs {bar:30} {pos}/{len} {elapsed} {msg}", args.runs.get())?;
    let not_green = AtomicUsize::new(0);
    let plan = Plan {
        bench,
        runs: args.runs.get(),
        concurrency: args.concurrency.get(),
        shuffle: args.shuffle,
        started: AtomicUsize::new(0),
        on_finish: &|record| {
            if record.outcome != RunOutcome::Green {
                let count = not_green.fetch_add(1, Ordering::SeqCst) + 1;
                bar.set_message(format!("({count} not green)"));
            }
            bar.inc(1);
        },
    };
    Ok(match changed {
        Some(changed) => changed.repeat(&plan, adapter),
        None => Some(Repeated {
            runs: plan.execute(adapter, plan.runs),
            adapter: adapter.clone(),
            widened: None,
        }),
    })
}

fn search_orders(
    bench: Bench,
    adapter: &Adapter,
    records: &[RunRecord],
    summary: &mut Summary,
) -> Result<()> {
    let failing =
        [Verdict::Flaky, Verdict::AlwaysFailing].into_iter().flat_map(|it| summary.with(it));
    let failing: Vec<_> = failing.map(|(id, _)| id).collect();
    let bar = progress("extra run {pos}: does the order decide {wide_msg}", 0)?;
    let progress = &|runs: usize, test: &TestId| {
        bar.set_position(runs as u64);
        bar.set_message(format!("{:?}?", test.name));
    };
    summary.orders = Search { bench, adapter, records, progress, runs: 0 }.explain(&failing)?;
    Ok(())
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
