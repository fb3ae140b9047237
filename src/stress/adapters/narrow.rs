//! Has a runner run fewer tests.

use std::path::{Path, PathBuf};

use super::call::Call;
use super::runner::Runner;
use super::selection::{Name, Selection};
use super::words;
use crate::stress::record::TestId;

/// Linux takes no longer argument than 128 KiB, and a script is one argument.
const LONGEST_PATTERN: usize = 100_000;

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

/// The long options that are known to take no value.
const SWITCHES: &[&str] =
    &["--run", "--test", "--coverage", "--recursive", "--exit", "--runInBand"];

impl Call {
    pub(super) fn narrowed(&self, selection: &Selection, here: &Path) -> Option<Self> {
        let Some((runner, start)) = self.runner else { return Some(self.clone()) };
        let mut call = self.with_files(runner, start, selection, here)?;
        if let Some(flag) = allowing_none(runner).filter(|_| !selection.is_confirmed) {
            words::remove_switches(&mut call.command, start, &[flag]);
            call.command = runner.with_flags(call.command, start, vec![flag.to_owned()]);
        }
        let is_filtered = words::has_option(&self.command[start..], name_options(runner));
        let filter = selection
            .names
            .as_ref()
            .filter(|_| !is_filtered)
            .and_then(|it| name_filter(runner, it));
        if let Some(filter) = filter {
            call.command = runner.with_flags(call.command, start, vec![filter]);
        }
        Some(call)
    }

    pub(super) fn only(
        &self,
        tests: &[&TestId],
        files: Option<&[&str]>,
        root: &Path,
        here: &Path,
    ) -> Option<Self> {
        let (runner, start) = self.runner?;
        let names: Vec<_> = tests.iter().map(|it| Name::reported(&it.name)).collect();
        let filter = match runner {
            _ if tests.is_empty() => None,
            Runner::Go => Some(go_filter(tests.iter().map(|it| it.name.as_str()))),
            _ => Some(name_filter(runner, &names)?),
        };
        let mut call = self.clone();
        if filter.is_some() {
            words::remove_options(&mut call.command, start, name_options(runner));
        }
        if let Some((files, (here, given))) = files.zip(call.given(runner, start, here)) {
            let spelled = |file: &&str| match runner {
                // Its reports name the package.
                Runner::Go => Some((*file).to_owned()),
                _ => Some(format!("./{}", root.join(file).strip_prefix(&here).ok()?.display())),
            };
            if let Some(files) = files.iter().map(spelled).collect() {
                call.replace(start, &given, files);
            }
        }
        call.command = runner.with_flags(call.command, start, Vec::from_iter(filter));
        Some(call)
    }

    /// The folder that it runs in, and which of its arguments name places there.
    fn given(&self, runner: Runner, start: usize, here: &Path) -> Option<(PathBuf, Vec<usize>)> {
        let here = here.join(&self.folder).canonicalize().ok()?;
        let given = selectors(runner, words::own(&self.command[start..]), &here)?;
        // Cargo is given no paths, and its `--workspace` is not a package manager's.
        let goes_by_name = matches!(runner, Runner::Libtest | Runner::Nextest);
        (goes_by_name || !words::changes_folder(&self.command)).then_some((here, given))
    }

    fn with_files(
        &self,
        runner: Runner,
        start: usize,
        selection: &Selection,
        here: &Path,
    ) -> Option<Self> {
        let Some((here, given)) = self.given(runner, start, here) else {
            return Some(self.clone());
        };
        let own = words::own(&self.command[start..]);
        let is_given = |file: &&PathBuf| match runner {
            Runner::Go if given.is_empty() => file.parent() == Some(&here),
            Runner::Go => given.iter().any(|it| match own[*it].strip_suffix("...") {
                Some(folder) => file.starts_with(here.join(folder)),
                None => file.parent() == Some(&here.join(&own[*it])),
            }),
            Runner::Libtest | Runner::Nextest => true,
            _ => given.is_empty() || given.iter().any(|it| covers(&here, &own[*it], file)),
        };
        let files: Vec<_> = selection.files.iter().filter(is_given).collect();
        if files.is_empty() {
            return selection.is_confirmed.then(|| self.clone());
        }
        let is_named = |file: &&PathBuf| given.iter().any(|it| **file == here.join(&own[*it]));
        let is_confirmed = selection.is_confirmed || files.iter().all(is_named);
        let mut call = self.clone();
        let selectors =
            spelled(runner, &self.command[start..], selection, is_confirmed, &files, &here);
        match (runner, selectors) {
            (Runner::Libtest | Runner::Nextest, _) if !given.is_empty() => {}
            (Runner::Libtest, Some(names)) => call.command.extend(names),
            (_, Some(selectors)) => call.replace(start, &given, selectors),
            (_, None) => {}
        }
        Some(call)
    }

    /// Go wants its packages where they stood, as what follows them goes to the test binary.
    fn replace(&mut self, start: usize, given: &[usize], selectors: Vec<String>) {
        let at = start + given.first().copied().unwrap_or(words::own(&self.command[start..]).len());
        given.iter().rev().for_each(|it| _ = self.command.remove(start + it));
        self.command.splice(at..at, selectors);
    }
}

/// Whether an argument may stand for a file. Shells and runners differ on how far a `*` reaches.
fn covers(here: &Path, argument: &str, file: &Path) -> bool {
    let fixed = argument.split_once('*').map_or(argument, |(start, _)| crate::paths::folder(start));
    file.starts_with(here.join(fixed))
}

/// The switch that keeps a runner from failing where its settings leave out every file that it is given.
fn allowing_none(runner: Runner) -> Option<&'static str> {
    match runner {
        Runner::Vitest | Runner::Jest => Some("--passWithNoTests"),
        Runner::Bun | Runner::Playwright => Some("--pass-with-no-tests"),
        _ => None,
    }
}

fn name_options(runner: Runner) -> &'static [&'static str] {
    match runner {
        Runner::Vitest | Runner::Jest => &["--testNamePattern", "-t"],
        Runner::Bun | Runner::Node => &["--test-name-pattern", "-t"],
        Runner::Mocha | Runner::Playwright => &["--grep", "-g", "--fgrep", "-f"],
        Runner::Deno => &["--filter"],
        Runner::Go => &["-run", "--run"],
        Runner::Libtest | Runner::Nextest => &[],
    }
}

fn name_filter(runner: Runner, names: &[Name]) -> Option<String> {
    let any =
        |pattern: fn(&Name) -> String| names.iter().map(pattern).collect::<Vec<_>>().join("|");
    let pattern = match runner {
        Runner::Vitest | Runner::Jest | Runner::Bun | Runner::Mocha => {
            format!("^ ?(?:{})$", any(|it| it.whole.clone()))
        }
        // Before version 22 it sees only a test's own title.
        Runner::Node => format!("^(?:{})$", any(|it| it.own.clone())),
        Runner::Deno => format!("/^(?:{})$/", any(|it| it.own.clone())),
        Runner::Playwright => any(|it| it.own.clone()),
        Runner::Go | Runner::Libtest | Runner::Nextest => return None,
    };
    (pattern.len() < LONGEST_PATTERN).then(|| format!("{}={pattern}", name_options(runner)[0]))
}

fn go_filter<'n>(functions: impl Iterator<Item = &'n str>) -> String {
    format!("-run=^({})$", functions.collect::<Vec<_>>().join("|"))
}

/// Where the arguments name files or folders. Nothing if they may select tests in some other way.
fn selectors(runner: Runner, arguments: &[String], here: &Path) -> Option<Vec<usize>> {
    let is_bare = |at: &usize| {
        let is_value = at.checked_sub(1).map(|it| arguments[it].as_str()).is_some_and(|it| {
            VALUE_OPTIONS.contains(&it) && !(runner == Runner::Node && it == "--test")
        });
        let is_verb = runner == Runner::Vitest && *at == 0 && arguments[0] == "run";
        !arguments[*at].starts_with('-') && !is_value && !is_verb
    };
    let is_place = |at: usize| {
        let follows_option = at.checked_sub(1).is_some_and(|it| {
            arguments[it].starts_with("--")
                && !arguments[it].contains('=')
                && !SWITCHES.contains(&arguments[it].as_str())
        });
        let is_glob = matches!(runner, Runner::Mocha | Runner::Node) && arguments[at].contains('*');
        let is_there = (is_glob || here.join(arguments[at].trim_end_matches("...")).exists())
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
    is_confirmed: bool,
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
            files.iter().map(|it| relative(it).filter(|_| is_confirmed)).collect()
        }
        Runner::Go => {
            let mut words: Vec<_> =
                files.iter().map(|it| relative(it.parent()?)).collect::<Option<_>>()?;
            words.sort();
            words.dedup();
            let tests = functions.filter(|it| {
                it.iter().all(|it| it.starts_with("Test"))
                    && !words::has_option(arguments, name_options(runner))
            });
            words.splice(0..0, tests.map(|it| go_filter(it.iter().map(String::as_str))));
            Some(words)
        }
        // The test binary takes any number of names, and Cargo only one.
        Runner::Libtest => {
            let for_binary = &arguments[words::own(arguments).len()..];
            let is_filtered = for_binary.iter().any(|it| !it.starts_with('-') || it == "--exact");
            let names = functions.filter(|_| !is_filtered)?.iter().cloned();
            let others = selection.namesakes.iter().map(|it| format!("--skip={it}"));
            Some(
                for_binary
                    .is_empty()
                    .then(|| "--".to_owned())
                    .into_iter()
                    .chain(names)
                    .chain(others)
                    .collect(),
            )
        }
        Runner::Nextest => {
            let is_filtered =
                arguments.iter().any(|it| it.starts_with("-E") || it.starts_with("--filter"));
            let names = functions.filter(|_| !is_filtered)?.join("|");
            Some(vec![format!("--filterset=test(/(^|::)({names})(::|$)/)")])
        }
    }
}
