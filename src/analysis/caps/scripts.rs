//! The commands in a package.json's scripts that start a runner.

use super::data::Data;
use crate::project::paths::{is_within, join};
use crate::vocabulary::Runner;

pub(super) struct Command<'d> {
    /// The name of its script.
    pub script: &'d str,
    words: Vec<&'d str>,
}

pub(super) fn commands<'d>(
    package: &'d Data,
    runner: &'d Runner,
) -> impl Iterator<Item = Command<'d>> {
    let lines =
        package.get("scripts").entries().filter_map(|(name, script)| Some((name, script.text()?)));
    let commands = lines.flat_map(|(script, line)| {
        line.split(['&', ';', '|']).map(move |command| (script, command))
    });
    let split = |(script, command): (&'d String, &'d str)| Command {
        script,
        words: command.split([' ', '=', '"', '\'']).filter(|it| !it.is_empty()).collect(),
    };
    commands.map(split).filter(|command| {
        runner.command.split(' ').all(|word| command.words.iter().any(|it| is_program(it, word)))
    })
}

/// `jest`, `node_modules/.bin/jest`, `jest.js` and `_mocha` all name a program.
fn is_program(word: &str, program: &str) -> bool {
    word.rsplit('/')
        .next()
        .is_some_and(|name| name.trim_start_matches('_').trim_end_matches(".js") == program)
}

impl<'d> Command<'d> {
    /// The value of the last of these flags.
    pub(super) fn flag(&self, names: &[impl AsRef<str>]) -> Option<&'d str> {
        self.words
            .windows(2)
            .rfind(|pair| names.iter().any(|name| name.as_ref() == pair[0]))
            .map(|pair| pair[1])
    }

    /// Mocha's way to switch time-outs off.
    pub(super) fn lifts_timeouts(&self) -> bool {
        self.words.iter().any(|it| matches!(*it, "--no-timeout" | "--no-timeouts"))
    }

    /// Whether it runs a file: it names no tests, or names a place that holds the file.
    pub(super) fn covers(&self, folder: &str, path: &str) -> bool {
        let is_place = |pair: &&[&str]| {
            !pair[0].starts_with('-') && pair[1].contains('/') && !pair[1].contains("node_modules")
        };
        let fixed_start = |glob: &str| {
            join(
                folder,
                glob.find(['*', '{', '$'])
                    .map_or(glob, |at| crate::project::paths::folder(&glob[..at])),
            )
        };
        let mut places =
            self.words.windows(2).filter(is_place).map(|pair| fixed_start(pair[1])).peekable();
        places.peek().is_none() || places.any(|place| is_within(path, &place))
    }
}
