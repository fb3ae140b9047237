//! The arguments. The doc comments here are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};

const EXIT_CODES: &str =
    "Exit codes: 0 the gate holds, 1 it does not, 2 the result cannot be trusted.";

#[derive(Parser)]
#[command(version, about, after_help = EXIT_CODES)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) command: Command,

    /// The project's folder [default: the nearest with flakeratchet.toml, or the git root]
    #[arg(long, global = true, value_name = "FOLDER")]
    pub(super) root: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// List findings; needs no configuration or baseline, and findings do not fail it
    Scan(ScanArgs),
    /// Write an audit to share: how much debt there is, where, and what to fix first
    Report(ReportArgs),
    /// Write flakeratchet.toml and the first baseline
    Init,
    /// Fail if any count differs from the baseline
    Check {
        /// How to print the result
        #[arg(long, value_enum, default_value_t = Format::Text)]
        format: Format,
        #[command(flatten)]
        base: BaseArgs,
        #[command(flatten)]
        within: Within,
    },
    /// Lower the baseline to today's counts
    Tighten {
        #[command(flatten)]
        within: Within,
    },
    /// Let the gate pass what it refuses now, or adopt a new rule, and record why
    Accept {
        /// Why, for whoever reviews the baseline
        #[arg(long, value_name = "TEXT", value_parser = reason)]
        reason: String,
        /// Also take what `check --against REF` refuses [default: main, master and the like]
        #[arg(long, value_name = "REF")]
        against: Option<String>,
        #[command(flatten)]
        within: Within,
    },
    /// After an upgrade, count the baseline again with this release
    Recount,
    /// Repeat a test command, and say which tests flake and which findings explain it
    Stress(StressArgs),
    /// Run the tests with their delays shortened, in a copy, to see which are needed and by how much
    Prove(ProveArgs),
    /// Replace sleeps and polls with condition waits, and keep the edits that the tests bear out
    Fix(FixArgs),
    /// Show findings in an editor as they are typed: a language server, on stdin and stdout
    Server {
        /// Some editors add this flag
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// List the rules
    Rules,
    /// Show what a rule finds, why that flakes, and how to fix it
    Explain {
        /// A rule's id, such as sleep-before-assert
        rule: String,
    },
    /// Set up the git hook
    #[command(subcommand)]
    Hook(Hook),
    /// Print a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub(super) enum Hook {
    /// Write a pre-commit hook that runs `check --staged`; an existing hook is left alone
    Install,
}

#[derive(clap::Args)]
pub(super) struct ScanArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub(super) format: Format,
    /// Only this rule, even if it is off; can be repeated
    #[arg(long = "rule", value_name = "ID")]
    pub(super) rules: Vec<String>,
    /// Print counts by rule and by file in place of the findings
    #[arg(long)]
    pub(super) summary: bool,
    #[command(flatten)]
    pub(super) within: Within,
}

#[derive(clap::Args)]
pub(super) struct BaseArgs {
    /// Judge what is staged for the next commit against HEAD
    #[arg(long, conflicts_with_all = ["against", "paths"])]
    pub(super) staged: bool,
    /// Judge the working tree against its merge base with REF
    #[arg(long, value_name = "REF", conflicts_with = "paths")]
    pub(super) against: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// One self-contained page, or a short summary [default: markdown for a .md file, else html]
    #[arg(long, value_enum)]
    pub(super) format: Option<ReportFormat>,
    /// Where to write it [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Draw the trend by scanning N past commits [default: read the baseline's history]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    pub(super) history: Option<u16>,
    /// A summary.json from `stress`, whose flaky tests lead the report
    #[arg(long, value_name = "FILE")]
    pub(super) stress: Option<PathBuf>,
    /// The JSON from `prove`, whose thinnest margins lead the report
    #[arg(long, value_name = "FILE")]
    pub(super) proof: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct ProveArgs {
    #[command(flatten)]
    pub(super) trials: TrialArgs,
    /// The test command; for an unknown runner, put {junit} where its report's path goes
    #[arg(last = true, required = true)]
    pub(super) command: Vec<String>,
}

#[derive(clap::Args)]
pub(super) struct FixArgs {
    /// Print the edits as a diff, and write nothing
    #[arg(long)]
    pub(super) diff: bool,
    #[command(flatten)]
    pub(super) trials: TrialArgs,
    /// The test command; without one, only private sleeps are replaced
    #[arg(last = true)]
    pub(super) command: Vec<String>,
}

#[derive(clap::Args)]
pub(super) struct TrialArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = PlainFormat::Text)]
    pub(super) format: PlainFormat,
    /// End a run that takes longer; later runs are also held to the time of the first
    #[arg(long, value_name = "TIME", default_value = "20m", value_parser = duration)]
    pub(super) run_timeout: Duration,
    #[command(flatten)]
    pub(super) within: Within,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum PlainFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ReportFormat {
    Html,
    Markdown,
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(subcommand_value_name = "SUBCOMMAND")]
#[command(after_help = "Exit code 0 means that every run was green.")]
pub(super) struct StressArgs {
    #[command(subcommand)]
    pub(super) subcommand: Option<StressCommand>,
    /// How many times to run the command
    #[arg(long, value_name = "N", default_value = "10")]
    pub(super) runs: NonZeroUsize,
    /// How many runs at a time
    #[arg(long, value_name = "K", default_value = "1")]
    pub(super) concurrency: NonZeroUsize,
    /// End a run that takes longer, and count it as hung
    #[arg(long, value_name = "TIME", default_value = "20m", value_parser = duration)]
    pub(super) run_timeout: Duration,
    /// Give each run its own test order, and find the test to blame for a failure that comes of it
    #[arg(long)]
    pub(super) shuffle: bool,
    /// Make some of Node.js's I/O late in each run, and find the few delays that fail a test
    #[arg(long)]
    pub(super) shake: bool,
    /// Repeat the delays of a plan that --shake wrote
    #[arg(long, value_name = "PLAN", conflicts_with_all = ["shake", "shuffle", "changed"])]
    pub(super) replay: Option<PathBuf>,
    /// Only the tests that were added or edited since the merge base with REF, or whose helpers were
    #[arg(long, value_name = "REF")]
    pub(super) changed: Option<String>,
    /// Keep every core busy during the runs
    #[arg(long)]
    pub(super) load: bool,
    /// Remove a variable from the command's environment; can be repeated
    #[arg(long, value_name = "NAME")]
    pub(super) unset_env: Vec<String>,
    /// Where to keep the logs, the reports and summary.json
    #[arg(long, short, value_name = "FOLDER", default_value = "flakeratchet-stress")]
    pub(super) output: PathBuf,
    /// The test command; for an unknown runner, put {junit} where its report's path goes
    #[arg(last = true, required = true)]
    pub(super) command: Vec<String>,
}

#[derive(Subcommand)]
pub(super) enum StressCommand {
    /// Merge the summaries of several machines or nights
    Summarize {
        /// The summary.json files
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Write the merged summary here
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub(super) struct Within {
    /// Only these files and folders [default: the whole project]
    pub(super) paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Github,
    Sarif,
    Gitlab,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = humantime::parse_duration(text).ok().filter(|it| !it.is_zero());
    duration.ok_or("give a time above zero with its unit, such as 90s, 20m or 1h")
}

fn reason(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("say why the findings should stay"),
        text => Ok(text.to_owned()),
    }
}
