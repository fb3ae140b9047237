//! Repeats the command, and names how each run ended.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{panic, thread};

use anyhow::{Context, Result};

use super::adapters::Adapter;
use super::process::{self, Ending, Group};
use super::record::{CaseResult, RunOutcome, RunRecord, Status};
use super::reports::{STDERR_LOG, STDOUT_LOG};
use super::shake::{self, Lifetimes, Schedule};

/// Where and how a command is run.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub root: &'a Path,
    /// New and empty, so that no report of an earlier run can be read as this one's.
    pub folder: &'a Path,
    pub timeout: Duration,
    pub unset_env: &'a [String],
    /// Where the command runs, and what it is given there.
    pub working_folder: &'a Path,
    pub env: &'a [(&'static str, PathBuf)],
    /// Once set, the runs under way are ended and no other starts.
    pub stop: &'a AtomicBool,
}

/// How each run gets its schedule.
#[derive(Clone, Copy)]
pub enum Shaking<'a> {
    Off,
    /// The preload is there, and makes nothing late.
    Watched,
    /// With the seed that those of the runs count up from.
    Drawn(u32, &'a Lifetimes),
    Replayed(&'a shake::Plan),
}

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub bench: Bench<'a>,
    pub runs: usize,
    pub concurrency: usize,
    pub shuffle: bool,
    pub shaking: Shaking<'a>,
    /// How many runs have been started. Each has its number for a folder.
    pub started: &'a AtomicUsize,
    pub on_finish: &'a (dyn Fn(&RunRecord) + Sync),
}

/// The runs that took place, in order, and the error that cut them short, if any.
#[derive(Default)]
pub struct Runs {
    pub records: Vec<RunRecord>,
    pub error: Option<anyhow::Error>,
}

impl Plan<'_> {
    /// Adds runs until there are `count`.
    pub fn fill(&self, runs: &mut Runs, adapter: &Adapter, count: usize) {
        let wanted = count.saturating_sub(runs.records.len());
        let left = AtomicUsize::new(wanted);
        let mut results: Vec<_> = thread::scope(|scope| {
            let start = |_| scope.spawn(|| self.work(adapter, &left));
            let workers: Vec<_> = (0..self.concurrency.min(wanted)).map(start).collect();
            let joined = workers.into_iter().map(|worker| worker.join());
            joined.flat_map(|it| it.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        });
        results.sort_by_key(|(number, _)| *number);
        for (_, result) in results {
            match result {
                Ok(record) => runs.records.push(record),
                Err(error) => _ = runs.error.get_or_insert(error),
            }
        }
    }

    pub fn execute(&self, adapter: &Adapter, count: usize) -> Runs {
        let mut runs = Runs::default();
        self.fill(&mut runs, adapter, count);
        runs
    }

    fn work(&self, adapter: &Adapter, left: &AtomicUsize) -> Vec<(usize, Result<RunRecord>)> {
        let mut results = Vec::new();
        let take = || left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |it| it.checked_sub(1));
        while !self.bench.stop.load(Ordering::SeqCst) && take().is_ok() {
            let number = self.started.fetch_add(1, Ordering::SeqCst) + 1;
            // Every runner takes a positive 32-bit integer.
            let order = self.shuffle.then(|| fastrand::u64(1..1 << 31));
            let lifetimes = &Lifetimes::new();
            let (order, schedule) = match self.shaking {
                Shaking::Off => (order, None),
                Shaking::Watched => (
                    order,
                    Some(Schedule { seed: fastrand::u32(..), delays: Some(&[]), lifetimes }),
                ),
                Shaking::Drawn(first, lifetimes) => (
                    order,
                    Some(Schedule {
                        seed: first.wrapping_add(number as u32),
                        delays: None,
                        lifetimes,
                    }),
                ),
                Shaking::Replayed(plan) => (plan.order, Some(plan.schedule())),
            };
            let result = self.bench.run(adapter, &format!("run-{number:03}"), order, schedule);
            match &result {
                Ok(record) => (self.on_finish)(record),
                Err(_) => self.bench.stop.store(true, Ordering::SeqCst),
            }
            results.push((number, result));
        }
        results
    }
}

impl Bench<'_> {
    /// Runs once, with a new folder of this name for its logs.
    pub fn run(
        &self,
        adapter: &Adapter,
        name: &str,
        seed: Option<u64>,
        schedule: Option<Schedule>,
    ) -> Result<RunRecord> {
        let shown = self.folder.join(name);
        let folder = std::path::absolute(&shown)?;
        fs::create_dir(&folder).with_context(|| cannot_create(&folder))?;
        let adapter = &match schedule {
            Some(schedule) => {
                schedule.lay_out(&folder, self.root).with_context(|| cannot_create(&folder))?;
                adapter.preloading(&folder.join(shake::PRELOAD))
            }
            None => adapter.clone(),
        };
        let mut command = self.command(adapter, &folder, seed)?;

        let (started, clock) = (SystemTime::now(), Instant::now());
        let group = Group::start(&mut command).with_context(|| {
            let program = command.get_program().display();
            format!("cannot start `{program}`; check that it is installed and on PATH")
        })?;
        let ending = group.wait(self.timeout, self.stop).context("cannot wait for the command")?;
        let duration = clock.elapsed();

        let cases = match ending {
            Ending::Stopped => None,
            _ => adapter.read(&folder, self.root, self.working_folder),
        };
        let trace = schedule.map(|it| it.trace(&folder));
        let plan = shown.join("plan.json");
        let drawn = schedule.filter(|it| it.delays.is_none()).zip(trace.as_ref());
        if let Some((schedule, trace)) = drawn {
            shake::Plan::new(trace.seed, seed, trace.delays.clone(), schedule.lifetimes)
                .write(&plan)?;
        }
        Ok(RunRecord {
            plan: drawn.map(|_| plan.display().to_string()),
            delays: trace.as_ref().map_or(0, |it| it.delays.len()),
            trace,
            started_ms: milliseconds(started.duration_since(UNIX_EPOCH).unwrap_or_default()),
            duration_ms: milliseconds(duration),
            outcome: outcome(ending, cases.as_deref()),
            exit_code: match ending {
                Ending::Exited(status) => status.code(),
                _ => None,
            },
            seed,
            repeat: seed.map(|_| adapter.repeat(seed)),
            log: shown.join(main_log(&folder)).display().to_string(),
            cases: cases.unwrap_or_default(),
        })
    }

    fn command(&self, adapter: &Adapter, folder: &Path, seed: Option<u64>) -> Result<Command> {
        let invocation = adapter.invocation(folder, self.working_folder, seed)?;
        let (program, arguments) =
            invocation.command.split_first().context("give the test command after `--`")?;
        let log = |name| {
            let path = folder.join(name);
            File::create(&path).with_context(|| cannot_create(&path))
        };
        let mut command = process::command(program);
        for name in self.unset_env {
            command.env_remove(name);
        }
        command.args(arguments).envs(invocation.env).envs(self.env.iter().cloned());
        command.current_dir(self.working_folder);
        let stdout = log(STDOUT_LOG)?;
        let stderr = if invocation.has_one_stream { stdout.try_clone()? } else { log(STDERR_LOG)? };
        command.stdin(Stdio::null()).stdout(stdout).stderr(stderr);
        Ok(command)
    }
}

fn outcome(ending: Ending, cases: Option<&[CaseResult]>) -> RunOutcome {
    let status = match ending {
        Ending::Stopped => return RunOutcome::Interrupted,
        Ending::TimedOut => return RunOutcome::Hung,
        Ending::Exited(status) => status,
    };
    let Some(cases) = cases else { return RunOutcome::NoReport };
    match cases.iter().map(|case| case.status).max() {
        Some(Status::Failed | Status::PassedOnRetry) => RunOutcome::Failed,
        _ if !status.success() => RunOutcome::UnexplainedExit,
        Some(Status::Passed) => RunOutcome::Green,
        Some(Status::Skipped) | None => RunOutcome::NoTestExecuted,
    }
}

/// Runners differ in the stream that they talk on, so this is the one that says more.
fn main_log(folder: &Path) -> &'static str {
    let size = |name| fs::metadata(folder.join(name)).map_or(0, |it| it.len());
    if size(STDERR_LOG) > size(STDOUT_LOG) { STDERR_LOG } else { STDOUT_LOG }
}

/// The message for a file or folder of the output that cannot be made.
pub fn cannot_create(path: &Path) -> String {
    format!("cannot create {}; choose another folder with `--output`", path.display())
}

fn milliseconds(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
