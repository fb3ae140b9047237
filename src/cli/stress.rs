//! `stress`: prepares the output folder, shows progress, and hands the runs over for a verdict.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::args::{StressArgs, StressCommand};
use super::{Outcome, files, root, stress_result};
use crate::stress::adapters::Adapter;
use crate::stress::load::under_load;
use crate::stress::record::RunOutcome;
use crate::stress::run::{Plan, Runs, cannot_create};

const SUMMARY: &str = "summary.json";

/// A flag that Ctrl-C sets, in place of ending the process.
pub(super) fn catch_interrupt() -> Result<&'static AtomicBool> {
    static STOP: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| STOP.store(true, Ordering::SeqCst)).context("cannot catch Ctrl-C")?;
    Ok(&STOP)
}

pub(super) fn run(given_root: Option<&Path>, args: &StressArgs) -> Result<Outcome> {
    match &args.subcommand {
        Some(StressCommand::Summarize { files, output }) => {
            stress_result::summarize(given_root, files, output.as_deref())
        }
        None => repeat(given_root, args),
    }
}

fn repeat(given_root: Option<&Path>, args: &StressArgs) -> Result<Outcome> {
    let (root, _) = root::locate(given_root, &[])?;
    let adapter = Adapter::detect(&args.command, args.shuffle)?;
    let stop = catch_interrupt()?;
    let folder = prepare(&args.output)?;
    let plan = Plan {
        adapter: &adapter,
        root: &root,
        folder: &folder,
        runs: args.runs.get(),
        concurrency: args.concurrency.get(),
        timeout: args.run_timeout,
        shuffle: args.shuffle,
        unset_env: &args.unset_env,
        working_folder: &std::env::current_dir().context("cannot find the current folder")?,
        env: &[],
        stop,
    };
    let Runs { records, error } =
        if args.load { under_load(|| execute(&plan))? } else { execute(&plan)? };

    let complete = records.len() == plan.runs;
    let mut outcome = Outcome::Untrusted;
    if !records.is_empty() || error.is_none() {
        let (summary, copy) = (args.output.join(SUMMARY), folder.join(SUMMARY));
        outcome = stress_result::conclude_runs(given_root, &args.command, records, &summary)?;
        fs::copy(&summary, &copy).with_context(|| cannot_create(&copy))?;
    }
    match error {
        Some(error) => Err(error),
        // Ctrl-C between two runs interrupts neither.
        None if !complete && outcome == Outcome::Holds => Ok(Outcome::Untrusted),
        None => Ok(outcome),
    }
}

fn execute(plan: &Plan) -> Result<Runs> {
    let style = ProgressStyle::with_template("runs {bar:30} {pos}/{len} {elapsed} {msg}")?;
    let bar =
        ProgressBar::new(plan.runs as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(500));
    let not_green = AtomicUsize::new(0);
    Ok(plan.execute(|record| {
        if record.outcome != RunOutcome::Green {
            let count = not_green.fetch_add(1, Ordering::SeqCst) + 1;
            bar.set_message(format!("({count} not green)"));
        }
        bar.inc(1);
    }))
}

/// Makes a new folder for these runs, and removes the summary that could pass for theirs.
fn prepare(output: &Path) -> Result<PathBuf> {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace(':', "");
    let folder = output.join(format!("{now}-{:08x}", fastrand::u32(..)));
    // A folder that exists may hold the user's own files, which must stay visible.
    if !output.exists() {
        create_ignored(output)?;
    }
    create_ignored(&folder)?;
    let summary = output.join(SUMMARY);
    match fs::remove_file(&summary) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(error).with_context(|| cannot_create(&summary))
        }
        _ => Ok(folder),
    }
}

fn create_ignored(folder: &Path) -> Result<()> {
    files::create(folder, ".gitignore", "*\n").with_context(|| cannot_create(folder))
}
