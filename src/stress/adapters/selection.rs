//! Some tests of the source, in the terms that runners select by.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::finding::TestSource;
use crate::stress::join::is_placeholder;

pub struct Selection {
    /// Absolute.
    pub(super) files: Vec<PathBuf>,
    /// The functions that are the tests, where each test is one.
    pub(super) functions: Option<Vec<String>>,
    /// Other functions whose names hold one of those, and that a search for a part of a name would find.
    pub(super) namesakes: Vec<String>,
    /// Without these, all the tests of a script's file are run.
    pub(super) names: Option<Vec<Name>>,
    /// The command has been seen to run these files.
    pub(super) is_confirmed: bool,
}

/// Regular expressions for one test, which JavaScript and Rust read alike.
pub(super) struct Name {
    /// With its suites.
    pub whole: String,
    pub own: String,
}

impl Selection {
    /// `all` are the tests of the project, and `root` is absolute.
    pub fn of(tests: &[&TestSource], all: &[TestSource], root: &Path, is_confirmed: bool) -> Self {
        let files: BTreeSet<_> = tests.iter().map(|it| root.join(&it.place.path)).collect();
        let function = |test: &&TestSource| {
            let outermost = all.iter().find(|it| test.is_inside(it)).unwrap_or(test);
            // A method is run by some other function.
            outermost
                .titles
                .last()
                .filter(|_| !outermost.place.source_line.starts_with("func ("))
                .cloned()
        };
        let functions: Option<BTreeSet<_>> = tests.iter().map(function).collect();
        let is_namesake = |name: &&String| {
            let is_in = |test: &&TestSource| {
                test.titles.iter().chain([&test.place.path]).any(|it| it.contains(*name))
            };
            functions.iter().flatten().any(|it| name.contains(it)) && !tests.iter().any(is_in)
        };
        let others = all
            .iter()
            .filter(|it| it.place.path.ends_with(".rs"))
            .filter_map(|it| it.titles.last());
        Self {
            namesakes: others.filter(is_namesake).cloned().collect(),
            files: Vec::from_iter(files),
            functions: functions.map(Vec::from_iter),
            names: None,
            is_confirmed,
        }
    }

    /// Leaves out the other tests of their files.
    pub fn by_title(self, tests: &[&TestSource]) -> Self {
        Self { names: Some(tests.iter().map(|it| Name::written(&it.titles)).collect()), ..self }
    }
}

impl Name {
    fn written(titles: &[String]) -> Self {
        let pattern = |title: &String| {
            let words = title
                .split(' ')
                .map(|it| if is_placeholder(it) { ".*".to_owned() } else { literal(it) });
            words.collect::<Vec<_>>().join(" ")
        };
        Self::of(titles.iter().map(pattern).collect())
    }

    pub(super) fn reported(name: &str) -> Self {
        Self::of(name.replace(" › ", " > ").split(" > ").map(literal).collect())
    }

    /// Runners join titles in different ways, and a title may hold the joint itself.
    fn of(titles: Vec<String>) -> Self {
        Self { whole: titles.join(" (?:> )?"), own: titles.last().cloned().unwrap_or_default() }
    }
}

/// A character that a report may have changed stands for anything.
fn literal(text: &str) -> String {
    let parts = text.split(|it: char| it.is_control() || it == char::REPLACEMENT_CHARACTER);
    parts.map(regex::escape).collect::<Vec<_>>().join(r"[\s\S]*")
}
