//! Globs over paths from the root. One that matches a folder covers everything in it.

use globset::{Glob, GlobBuilder, GlobSet};

use super::Invalid;
use crate::finding::Place;

/// Each pattern is compiled twice: as written, and for the contents of a folder.
const SUFFIXES: [&str; 2] = ["", "/**"];

#[derive(Clone, Debug, Default)]
pub(super) struct Patterns {
    written: Vec<(String, Place)>,
    set: GlobSet,
}

impl Patterns {
    pub(super) fn new(written: Vec<(String, Place)>) -> Result<Self, Invalid> {
        let Some((_, first_place)) = written.first() else {
            return Ok(Self::default());
        };
        let mut builder = GlobSet::builder();
        for (pattern, place) in &written {
            if pattern.starts_with('!') {
                let help = "list what should match, or write `\\!` for a name that starts with `!`";
                return Err(Invalid::at(place.clone(), "a pattern cannot be negated", help));
            }
            for suffix in SUFFIXES {
                let glob = compile(&format!("{pattern}{suffix}"));
                builder.add(glob.map_err(|error| bad_glob(&error, place))?);
            }
        }
        let set = builder.build().map_err(|error| bad_glob(&error, first_place))?;
        Ok(Self { written, set })
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        !self.written.is_empty() && self.set.is_match(path)
    }

    /// A complaint for each pattern that matches none of `paths`.
    pub(super) fn unmatched(&self, key: &str, paths: &[String]) -> impl Iterator<Item = Invalid> {
        let mut matched = vec![false; self.written.len()];
        for path in paths {
            if !matched.contains(&false) {
                break;
            }
            for index in self.set.matches(path) {
                matched[index / SUFFIXES.len()] = true;
            }
        }
        let patterns = self.written.iter().zip(matched);
        patterns.filter(|(_, matched)| !matched).map(move |((pattern, place), _)| {
            Invalid::at(
                place.clone(),
                format!("the {key} pattern `{pattern}` matches no file"),
                "correct or remove it: patterns start at the root, and only `**` crosses folders",
            )
        })
    }
}

fn compile(pattern: &str) -> Result<Glob, globset::Error> {
    // Escapes are set explicitly because their default differs between systems.
    GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build()
}

fn bad_glob(error: &globset::Error, place: &Place) -> Invalid {
    Invalid::at(
        place.clone(),
        format!("this is not a valid pattern: {}", error.kind()),
        "put `\\` before any of `*?[]{}` that is part of a name",
    )
}

/// A pattern that matches this path and no other.
pub(super) fn literal(path: &str) -> String {
    let mut pattern = String::new();
    for character in path.chars() {
        if "*?[]{}!\\".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}
