//! The commands in a package.json's scripts that start a runner.

use super::data::Data;
use crate::paths::{folder, is_within, join};
use crate::vocabulary::Runner;

#[derive(Clone)]
pub(super) struct Command {
    /// The name of its script.
    pub script: String,
    words: Vec<String>,
    /// The files and folders that it names.
    places: Vec<String>,
}

/// `base` is the package's folder.
pub(super) fn commands(package: &Data, base: &str, runner: &Runner) -> Vec<Command> {
    let program = runner.command.split(' ').next().unwrap_or_default();
    let lines =
        package.get("scripts").entries().filter_map(|(name, script)| Some((name, script.text()?)));
    let commands = lines.flat_map(|(script, line)| {
        line.split(['&', ';', '|'])
            .filter(|it| it.contains(program))
            .map(move |it| Command::new(script, it, base))
    });
    commands
        .filter(|command| {
            runner
                .command
                .split(' ')
                .all(|word| command.words.iter().any(|it| is_program(it, word)))
        })
        .collect()
}

/// `jest`, `node_modules/.bin/jest`, `jest.js` and `_mocha` all name a program.
fn is_program(word: &str, program: &str) -> bool {
    word.rsplit('/')
        .next()
        .is_some_and(|name| name.trim_start_matches('_').trim_end_matches(".js") == program)
}

impl Command {
    fn new(script: &str, line: &str, base: &str) -> Self {
        let words: Vec<String> = line
            .split([' ', '=', '"', '\''])
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect();
        let is_place = |pair: &&[String]| {
            !pair[0].starts_with('-')
                && !pair[0].starts_with(char::is_uppercase)
                && pair[1].contains('/')
                && !pair[1].contains("node_modules")
        };
        let fixed_start = |glob: &str| {
            join(base, glob.find(['*', '{', '$']).map_or(glob, |at| folder(&glob[..at])))
        };
        let places = words.windows(2).filter(is_place).map(|pair| fixed_start(&pair[1])).collect();
        Self { script: script.to_owned(), words, places }
    }

    /// The value of each of these flags.
    pub(super) fn values(&self, names: &[impl AsRef<str>]) -> Vec<&str> {
        let is_named = |pair: &&[String]| names.iter().any(|name| name.as_ref() == pair[0]);
        self.words.windows(2).filter(is_named).map(|pair| pair[1].as_str()).collect()
    }

    /// The value of the last of these flags.
    pub(super) fn flag(&self, names: &[impl AsRef<str>]) -> Option<&str> {
        self.values(names).pop()
    }

    pub(super) fn has(&self, flags: &[&str]) -> bool {
        self.words.iter().any(|it| flags.contains(&it.as_str()))
    }

    /// Whether it runs a file: it names no tests, or names a place that holds the file.
    pub(super) fn covers(&self, path: &str) -> bool {
        self.places.is_empty() || self.places.iter().any(|place| is_within(path, place))
    }
}
