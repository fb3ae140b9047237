//! The command line: the only code that prints, writes a file or chooses an exit code.

mod accept;
mod args;
mod catalogue;
mod check;
mod console;
mod draft;
mod files;
mod fix;
mod formats;
mod history;
mod hook;
mod init;
mod narrow;
mod project;
mod prove;
mod recount;
mod report;
mod root;
mod scan;
mod server;
mod staged;
mod stress;
mod stress_result;
mod tighten;
mod trend;

use std::panic;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};

use crate::config::Invalid;
use crate::lang::limits;
use crate::output::text::{self, Diagnostic, Level};
use args::{Args, Command, Hook};
use project::Project;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Holds = 0,
    Fails = 1,
    Untrusted = 2,
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let outcome = without_panics(&Args::parse()).unwrap_or_else(|error| {
        console::tell(&[describe(&error, Level::Error)]);
        Outcome::Untrusted
    });
    ExitCode::from(outcome as u8)
}

fn describe(error: &anyhow::Error, level: Level) -> Diagnostic<'_> {
    match error.downcast_ref::<Invalid>() {
        Some(invalid) => text::invalid(invalid, level),
        None => Diagnostic::new(level, format!("{error:#}")),
    }
}

/// A panic is told as an error, here or as one file's problem, so the default report is not wanted
/// unless a full backtrace is.
fn without_panics(args: &Args) -> Result<Outcome> {
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|it| it != "full") {
        panic::set_hook(Box::new(|_| {}));
    }
    panic::catch_unwind(|| dispatch(args))
        .unwrap_or_else(|panic| Err(anyhow!(limits::describe(panic.as_ref()))))
}

fn dispatch(args: &Args) -> Result<Outcome> {
    let open = |paths| Project::open(args.root.as_deref(), paths);
    match &args.command {
        Command::Scan(scan) => scan::run(open(&scan.within.paths)?, scan),
        Command::Report(report) => report::run(&open(&[])?, report),
        Command::Init => init::run(open(&[])?),
        Command::Check { format, base, .. } if base.staged => {
            staged::run(args.root.as_deref(), *format)
        }
        Command::Check { format, base, within } => {
            check::run(&open(&within.paths)?, base.against.as_deref(), *format)
        }
        Command::Tighten { within } => tighten::run(&open(&within.paths)?),
        Command::Accept { reason, against, within } => {
            accept::run(&open(&within.paths)?, reason, against.as_deref())
        }
        Command::Recount => recount::run(&open(&[])?),
        Command::Stress(stress) => stress::run(args.root.as_deref(), stress),
        Command::Prove(prove) => prove::run(&open(&prove.trials.within.paths)?, prove),
        Command::Fix(fix) => fix::run(&open(&fix.trials.within.paths)?, fix),
        Command::Server { .. } => server::run(args.root.as_deref()),
        Command::Rules => catalogue::list(args.root.as_deref()),
        Command::Explain { rule } => catalogue::explain(args.root.as_deref(), rule),
        Command::Hook(Hook::Install) => hook::install(&open(&[])?),
        Command::Completions { shell } => completions(*shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), env!("CARGO_PKG_NAME"), &mut script);
    console::print(&script)?;
    Ok(Outcome::Holds)
}
