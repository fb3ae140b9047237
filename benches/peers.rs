//! Times `flakeratchet scan` beside oxlint and ast-grep, which parse the same files.
//!
//! `cargo bench --bench peers -- FOLDER [TEST_FOLDER]...`

#![expect(clippy::print_stdout, reason = "the table is what this program is for")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use flakeratchet::source::{Source, WorkingTree};

const OXLINT: &str = "oxlint@1.100.0";
const AST_GREP: &str = "@ast-grep/cli@0.51.3";
/// What ast-grep looks for, by the ending of the files that it reads.
const SEARCHES: [(&str, &[&str]); 2] = [
    (".rs", &["-l", "rust", "-p", "thread::sleep($DURATION)"]),
    (
        "_test.go",
        &[
            "-l",
            "go",
            "-p",
            "func f() { time.Sleep($DURATION) }",
            "--selector",
            "call_expression",
            "--globs",
            "*_test.go",
        ],
    ),
];

#[derive(Parser)]
struct Args {
    /// The project to scan
    folder: Option<PathBuf>,
    /// The folders in it that oxlint reads [default: all of it]
    test_folders: Vec<PathBuf>,
    /// Also time `check --staged`, and give oxlint only this file, which you have staged
    #[arg(long, value_name = "FILE", conflicts_with = "test_folders")]
    staged: Option<PathBuf>,
    /// Another build of flakeratchet to time, such as one made with a profile
    #[arg(long, default_value = env!("CARGO_BIN_EXE_flakeratchet"))]
    binary: PathBuf,
    /// Timed runs of each tool
    #[arg(long, default_value_t = 21, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Cargo adds this flag
    #[arg(long, hide = true)]
    bench: bool,
}

struct Tool {
    name: &'static str,
    command: Command,
    /// Exit codes after a run that did the work, with or without findings.
    good_codes: [i32; 2],
    times: Vec<Duration>,
}

impl Tool {
    fn new(name: &'static str, mut command: Command, good_codes: [i32; 2], folder: &Path) -> Self {
        command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null());
        Self { name, command, good_codes, times: Vec::new() }
    }

    fn time(&mut self) -> Result<Duration> {
        let start = Instant::now();
        let output =
            self.command.output().with_context(|| format!("cannot start {}", self.name))?;
        let elapsed = start.elapsed();
        let is_good = output.status.code().is_some_and(|code| self.good_codes.contains(&code));
        ensure!(is_good, "{} failed: {}", self.name, String::from_utf8_lossy(&output.stderr));
        Ok(elapsed)
    }

    /// The time in milliseconds at this fraction of the way from fastest to slowest.
    fn quantile(&self, fraction: f64) -> f64 {
        let mut times = self.times.clone();
        times.sort();
        times[((times.len() - 1) as f64 * fraction).round() as usize].as_secs_f64() * 1000.0
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    // A bare `cargo bench` or `cargo test --all-targets` runs this too, and should not fail.
    let Some(folder) = &args.folder else {
        println!("usage: cargo bench --bench peers -- FOLDER [TEST_FOLDER]...");
        return Ok(());
    };
    for path in args.test_folders.iter().map(|it| folder.join(it)).chain([folder.clone()]) {
        ensure!(path.is_dir(), "{} is not a folder", path.display());
    }
    let mut tools = tools(folder, &args)?;
    // Taking turns spreads any drift in the machine's load evenly. Round zero warms the caches.
    for round in 0..=args.runs {
        for tool in &mut tools {
            let time = tool.time()?;
            tool.times.extend((round > 0).then_some(time));
        }
    }
    print_table(&tools);
    Ok(())
}

/// flakeratchet, and each peer whose language the folder has.
fn tools(folder: &Path, args: &Args) -> Result<Vec<Tool>> {
    let tree = WorkingTree::open(folder);
    let has = |endings: &[&str]| {
        tree.paths().iter().any(|path| endings.iter().any(|it| path.ends_with(it)))
    };

    let ours = |name, words: &[&str], good_codes| {
        let mut command = Command::new(&args.binary);
        command.args(words).args(["--root", "."]);
        Tool::new(name, command, good_codes, folder)
    };
    let hook = args.staged.iter().map(|_| ours("check --staged", &["check", "--staged"], [0, 1]));
    // Large projects keep files that are meant not to parse; the rest is scanned all the same.
    let mut tools: Vec<_> = hook.chain([ours("scan", &["scan"], [0, 2])]).collect();
    if has(&[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"]) {
        // npm's oxlint is a Node add-on with no executable, so this is its most direct launch.
        let mut oxlint = Command::new("node");
        oxlint
            .arg(install(OXLINT)?.join("oxlint/bin/oxlint"))
            .arg("--vitest-plugin")
            .args(args.test_folders.iter().chain(&args.staged));
        tools.push(Tool::new(OXLINT, oxlint, [0, 1], folder));
    }
    for (_, search) in SEARCHES.iter().filter(|(ending, _)| has(&[ending])) {
        let mut ast_grep = Command::new(native_ast_grep(&install(AST_GREP)?)?);
        ast_grep.arg("run").args(*search).arg(".");
        tools.push(Tool::new(AST_GREP, ast_grep, [0, 1], folder));
    }
    Ok(tools)
}

/// Installs a package under `target/`, once, and returns the `node_modules` that holds it.
fn install(package: &str) -> Result<PathBuf> {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join(package.replace('/', "-"));
    if !prefix.join("package-lock.json").exists() {
        fs::create_dir_all(&prefix)?;
        let status = Command::new("npm")
            .args(["install", "--silent", "--ignore-scripts", "--no-audit", package, "--prefix"])
            .arg(&prefix)
            .status()
            .context("cannot start npm; the benchmark needs Node.js")?;
        ensure!(status.success(), "npm could not install {package}");
    }
    Ok(prefix.join("node_modules"))
}

/// The executable in the package for this platform, which skips the launcher script.
fn native_ast_grep(modules: &Path) -> Result<PathBuf> {
    fs::read_dir(modules.join("@ast-grep"))?
        .flatten()
        .filter(|package| package.file_name() != "cli")
        .map(|package| package.path().join(format!("ast-grep{}", std::env::consts::EXE_SUFFIX)))
        .find(|executable| executable.is_file())
        .context("npm has no ast-grep for this platform")
}

fn print_table(tools: &[Tool]) {
    println!("{:<22}{:>11}{:>11}{:>11}{:>8}", "tool", "median ms", "fastest", "slowest", "ratio");
    for tool in tools {
        let [median, fastest, slowest] = [0.5, 0.0, 1.0].map(|fraction| tool.quantile(fraction));
        let ratio = median / tools[0].quantile(0.5);
        println!("{:<22}{median:>11.1}{fastest:>11.1}{slowest:>11.1}{ratio:>8.2}", tool.name);
    }
    println!("ratio: the tool's median over the first one's, so above 1 means slower");
}
