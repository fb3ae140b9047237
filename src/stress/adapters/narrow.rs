//! Has a command run fewer tests, and never one that it would not have run. In doubt it stays as it is.

use std::path::{Path, PathBuf};

use super::runner::Runner;
use super::{Adapter, words};

/// The options whose value is the next word. A word after any other may select tests.
const VALUE_OPTIONS: &[&str] = &[
    "-t",
    "--test-name-pattern",
    "--testNamePattern",
    "-g",
    "--grep",
    "-c",
    "--config",
    "--project",
    "--timeout",
    "--testTimeout",
    "-r",
    "--require",
    "--import",
    "--preload",
    "--maxWorkers",
    "--workers",
    "--pool",
    "--env",
    "--environment",
    "--reporter",
    "-timeout",
    "-tags",
    "-count",
    "-p",
    "-parallel",
    "-run",
    "-skip",
    "-cpu",
    "--package",
    "--features",
    "-F",
    "--test",
    "--profile",
    "-P",
    "--cargo-profile",
    "-j",
    "--test-threads",
    "--exclude",
    "--manifest-path",
];

pub struct Selection {
    /// Absolute.
    pub files: Vec<PathBuf>,
    /// The functions that are the tests, where each test is one.
    pub functions: Option<Vec<String>>,
    /// The command has been seen to run these files.
    pub is_confirmed: bool,
}

impl Adapter {
    /// Nothing if the command is sure to run none of the selection.
    pub fn narrowed(&self, selection: &Selection, here: &Path) -> Option<Self> {
        let Some((runner, start)) = self.runner else { return Some(self.clone()) };
        let (own, mut command) = (words::own(&self.command[start..]), self.command.clone());
        let Some(given) =
            selectors(runner, own, here).filter(|_| !words::changes_folder(&self.command))
        else {
            return Some(self.clone());
        };
        let is_given = |file: &&PathBuf| match runner {
            Runner::Go if given.is_empty() => file.parent() == Some(here),
            Runner::Go => given.iter().any(|it| match own[*it].strip_suffix("...") {
                Some(folder) => file.starts_with(here.join(folder)),
                None => file.parent() == Some(&here.join(&own[*it])),
            }),
            Runner::Nextest => true,
            _ => given.is_empty() || given.iter().any(|it| file.starts_with(here.join(&own[*it]))),
        };
        let files: Vec<_> = selection.files.iter().filter(is_given).collect();
        if files.is_empty() {
            return selection.is_confirmed.then(|| self.clone());
        }
        let Some(selectors) = spelled(runner, own, selection, &files, here)
            .filter(|_| runner != Runner::Nextest || given.is_empty())
        else {
            return Some(self.clone());
        };
        // Go wants its packages where they stood, as what follows them goes to the test binary.
        let at = start + given.first().copied().unwrap_or(own.len());
        given.iter().rev().for_each(|it| _ = command.remove(start + it));
        command.splice(at..at, selectors);
        Some(Self { command, runner: self.runner })
    }
}

/// Where the arguments name files or folders. Nothing if they may select tests in some other way.
fn selectors(runner: Runner, arguments: &[String], here: &Path) -> Option<Vec<usize>> {
    let is_bare = |at: &usize| {
        let is_value =
            at.checked_sub(1).is_some_and(|it| VALUE_OPTIONS.contains(&arguments[it].as_str()));
        let is_verb = runner == Runner::Vitest && *at == 0 && arguments[0] == "run";
        !arguments[*at].starts_with('-') && !is_value && !is_verb
    };
    let is_place = |at: usize| {
        let follows_option = at.checked_sub(1).is_some_and(|it| {
            arguments[it].starts_with("--")
                && !arguments[it].contains('=')
                && arguments[it] != "--run"
        });
        let is_there = here.join(arguments[at].trim_end_matches("...")).exists()
            && !arguments[at].contains("../");
        (is_there && !follows_option && (runner != Runner::Go || !arguments[at].ends_with(".go")))
            .then_some(at)
    };
    (0..arguments.len()).filter(is_bare).map(is_place).collect()
}

/// The words that select these files, or their tests.
fn spelled(
    runner: Runner,
    arguments: &[String],
    selection: &Selection,
    files: &[&PathBuf],
    here: &Path,
) -> Option<Vec<String>> {
    let is_name = |it: &String| it.chars().all(|it| it.is_alphanumeric() || it == '_');
    let functions = selection.functions.as_ref().filter(|it| it.iter().all(is_name));
    let relative = |path: &Path| Some(format!("./{}", path.strip_prefix(here).ok()?.display()));
    let absolute = files.iter().map(|it| it.display().to_string());
    match runner {
        Runner::Vitest => Some(absolute.collect()),
        Runner::Jest | Runner::Playwright => Some(absolute.map(|it| regex::escape(&it)).collect()),
        Runner::Bun => files.iter().map(|it| Some(relative(it)?[2..].to_owned())).collect(),
        // These run any file that they are given, whatever their settings say.
        Runner::Mocha | Runner::Node | Runner::Deno => {
            files.iter().map(|it| relative(it).filter(|_| selection.is_confirmed)).collect()
        }
        Runner::Go => {
            let mut words: Vec<_> =
                files.iter().map(|it| relative(it.parent()?)).collect::<Option<_>>()?;
            words.sort();
            words.dedup();
            let tests = functions.filter(|it| {
                it.iter().all(|it| it.starts_with("Test"))
                    && !words::has_option(arguments, &["-run", "--run"])
            });
            words.splice(0..0, tests.map(|it| format!("-run=^({})$", it.join("|"))));
            Some(words)
        }
        Runner::Nextest => {
            let is_filtered =
                arguments.iter().any(|it| it.starts_with("-E") || it.starts_with("--filter"));
            let tests: Vec<_> = functions
                .filter(|_| !is_filtered)?
                .iter()
                .map(|it| format!("test({it})"))
                .collect();
            Some(vec![format!("--filterset={}", tests.join(" | "))])
        }
    }
}
