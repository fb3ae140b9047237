//! The commands that start a runner, or pass it flags, in a package's scripts and its Makefile.

use crate::model::FileId;
use crate::paths::{folder, is_within, join};
use crate::vocabulary::{Runner, runners};

/// A script, a line of a Makefile, or the flags in a file of options.
pub(super) struct Script {
    pub file: FileId,
    /// Empty unless it is a script.
    pub name: String,
    pub line: String,
}

#[derive(Clone)]
pub(super) struct Command {
    pub file: FileId,
    /// The name of its script.
    pub script: String,
    /// It names the runner. Any other hands its flags on, through a script or a wrapper.
    pub is_direct: bool,
    words: Vec<String>,
    /// The files and folders that it names.
    places: Vec<String>,
}

/// `base` is the folder in which the scripts run.
pub(super) fn commands(scripts: &[Script], base: &str, runner: &Runner) -> Vec<Command> {
    let parts = scripts.iter().flat_map(|script| {
        script.line.split(['&', ';', '|']).map(move |it| Command::new(script, it, base, runner))
    });
    let (mut found, mut rest): (Vec<_>, Vec<_>) = parts.partition(|it| it.is_direct);
    rest.retain(|it| !runners().iter().any(|other| it.starts(other)));
    let sets_cap = |it: &Command| {
        let mut flags = runner.test_flags.iter().chain(&runner.hook_flags);
        flags.any(|flag| flag.starts_with("--") && it.words.contains(flag))
    };
    loop {
        let runs_found = |it: &Command| found.iter().any(|other| it.words.contains(&other.script));
        let Some(at) = rest.iter().position(|it| sets_cap(it) || runs_found(it)) else {
            return found;
        };
        found.push(rest.remove(at));
    }
}

/// `jest`, `node_modules/.bin/jest`, `jest.js` and `_mocha` all name a program.
fn is_program(word: &str, program: &str) -> bool {
    word.rsplit('/')
        .next()
        .is_some_and(|name| name.trim_start_matches('_').trim_end_matches(".js") == program)
}

impl Command {
    fn new(script: &Script, line: &str, base: &str, runner: &Runner) -> Self {
        let words: Vec<String> = line
            .split([' ', '\t', '=', '"', '\''])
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
        let (file, script) = (script.file, script.name.clone());
        let command = Self { file, script, is_direct: false, words, places };
        Self { is_direct: command.starts(runner), ..command }
    }

    fn starts(&self, runner: &Runner) -> bool {
        runner.command.split(' ').all(|word| self.words.iter().any(|it| is_program(it, word)))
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

    pub(super) fn has(&self, flags: &[impl AsRef<str>]) -> bool {
        flags.iter().any(|flag| self.words.iter().any(|it| it == flag.as_ref()))
    }

    /// Whether it runs a file: it names no tests, or names a place that holds the file.
    pub(super) fn covers(&self, path: &str) -> bool {
        !self.is_direct
            || self.places.is_empty()
            || self.places.iter().any(|place| is_within(path, place))
    }
}
