//! Finds the runner and its options among the words of a command.

use super::runner::Runner;

/// Programs that start another, and hand it the remaining arguments.
const LAUNCHERS: &[&str] = &[
    "bun",
    "bunx",
    "c8",
    "corepack",
    "cross-env",
    "dotenv",
    "env",
    "mise",
    "nice",
    "node",
    "npx",
    "nyc",
    "pnpm",
    "pnpx",
    "rustup",
    "taskset",
    "time",
    "timeout",
    "xvfb-run",
    "yarn",
];

/// A launcher's options whose value may be spelled like a runner.
const NAMING_OPTIONS: &[&str] = &[
    "-p",
    "--package",
    "-F",
    "--filter",
    "-w",
    "--workspace",
    "workspace",
    "-C",
    "--dir",
    "--cwd",
];

pub(super) fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}

pub fn quote(command: &[String]) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "-_=./:,@+".contains(c);
    let quoted = command.iter().map(|word| match !word.is_empty() && word.chars().all(plain) {
        true => word.clone(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// A program's name without its folder, extension or version.
pub(super) fn program(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.split(['.', '@']).next().unwrap_or(name)
}

/// The arguments before `--`.
pub(super) fn own(arguments: &[String]) -> &[String] {
    arguments.split(|word| word == "--").next().unwrap_or_default()
}

pub(super) fn is_launcher(word: &str) -> bool {
    LAUNCHERS.contains(&program(word))
}

fn is_npm_exec(command: &[String]) -> bool {
    matches!(command, [npm, verb, ..] if program(npm) == "npm" && (verb == "exec" || verb == "x"))
}

/// `npm exec` takes every flag before `--` as its own, so the runner's name is followed by one.
pub(super) fn shield_from_npm(command: &mut Vec<String>) {
    if is_npm_exec(command)
        && let Some((_, start)) = find_runner(command)
    {
        let separator = own(command).len();
        if separator >= start {
            if separator < command.len() {
                command.remove(separator);
            }
            let name = (2..start).rfind(|&index| runner_at(&command[index..]).is_some());
            command.insert(name.unwrap_or(2), "--".into());
        }
    }
}

/// The runner that `command` starts, and the index of its first argument.
pub(super) fn find_runner(command: &[String]) -> Option<(Runner, usize)> {
    let launched = is_launcher(command.first()?) || is_npm_exec(command);
    let candidates = if launched { command.len() } else { 1 };
    (0..candidates)
        .filter(|&index| index == 0 || !NAMING_OPTIONS.contains(&command[index - 1].as_str()))
        .find_map(|index| {
            runner_at(&command[index..]).map(|(runner, length)| (runner, index + length))
        })
}

/// The runner that `words` begin with, and how many of them name it.
fn runner_at(words: &[String]) -> Option<(Runner, usize)> {
    let (first, rest) = words.split_first().filter(|(first, _)| !first.contains('='))?;
    let after = |runner, verbs: &[&str]| Some((runner, 1 + subcommand(rest, verbs)?));
    match program(first) {
        "vitest" => Some((Runner::Vitest, 1)),
        "jest" => Some((Runner::Jest, 1)),
        "react-scripts" | "craco" => after(Runner::Jest, &["test"]),
        "mocha" | "_mocha" => Some((Runner::Mocha, 1)),
        "node" | "tsx" if has_option(rest, &["--test"]) => Some((Runner::Node, 1)),
        "bun" => after(Runner::Bun, &["test"]),
        "deno" => after(Runner::Deno, &["test"]),
        "playwright" => after(Runner::Playwright, &["test"]),
        "go" => after(Runner::Go, &["test"]),
        "cargo" | "cargo-nextest" => after(Runner::Nextest, &["nextest", "run"])
            .or_else(|| after(Runner::Nextest, &["nextest", "r"]))
            .or_else(|| after(Runner::Libtest, &["test"]))
            .or_else(|| after(Runner::Libtest, &["t"])),
        _ => None,
    }
}

/// The index after `verbs`, if only flags and a toolchain come before them.
fn subcommand(words: &[String], verbs: &[&str]) -> Option<usize> {
    let mut index = 0;
    while words.get(index)?.starts_with(['-', '+']) {
        index += if NAMING_OPTIONS.contains(&words[index].as_str()) { 2 } else { 1 };
    }
    let end = index + verbs.len();
    (words.get(index..end)? == verbs).then_some(end)
}

/// Whether a launcher or the runner is told to work in another folder.
pub(super) fn changes_folder(command: &[String]) -> bool {
    has_option(
        command,
        &["-C", "--dir", "--cwd", "--root", "--rootDir", "--filter", "--workspace", "workspace"],
    )
}

fn position(arguments: &[String], names: &[&str]) -> Option<usize> {
    own(arguments).iter().position(|word| names.contains(&word.split('=').next().unwrap_or(word)))
}

pub(super) fn has_option(arguments: &[String], names: &[&str]) -> bool {
    position(arguments, names).is_some()
}

pub(super) fn option_value<'a>(arguments: &'a [String], names: &[&str]) -> Option<&'a str> {
    let index = position(arguments, names)?;
    match arguments[index].split_once('=') {
        Some((_, value)) => Some(value),
        None => arguments.get(index + 1).map(String::as_str),
    }
}

/// Removes the options in `names`, with their values, from the words at `start` and after.
pub(super) fn remove_options(command: &mut Vec<String>, start: usize, names: &[&str]) {
    while let Some(offset) = position(&command[start..], names) {
        let index = start + offset;
        let length = if command[index].contains('=') { 1 } else { 2 };
        command.drain(index..command.len().min(index + length));
    }
}

/// The same for options that take no value, or one only after `=`.
pub(super) fn remove_switches(command: &mut Vec<String>, start: usize, names: &[&str]) {
    while let Some(offset) = position(&command[start..], names) {
        command.remove(start + offset);
    }
}
