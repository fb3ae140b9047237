//! What library calls mean. The knowledge is in `rules/vocabulary/`; this only looks it up.

mod pattern;
mod remedies;
mod repairs;
mod row;
mod runner;
mod topics;
mod words;

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use smallvec::SmallVec;

pub(crate) use remedies::{Remedy, Takes, remedies};
pub(crate) use repairs::{ConditionRow, Equality, HelperRow, repairs};
pub use row::{Claim, Meaning, Row};
pub(crate) use runner::{Runner, SetterScope, Zero, runners};

pub(crate) use topics::Topics;
pub(crate) use words::{List, words, words_of};

use crate::model::Language;
use pattern::Pattern;

pub(crate) struct Vocabulary {
    rows: Vec<Row>,
    /// The project's own rows come first. For each, its place in the configuration, and whether it
    /// has matched anything.
    own_rows: Vec<(usize, AtomicBool)>,
    /// The first two names of every pattern that starts with a library.
    known: FxHashSet<(String, String)>,
    by_name: FxHashMap<String, Vec<(Pattern, usize)>>,
    /// By first byte.
    open_ended: Vec<Vec<(Pattern, usize)>>,
}

/// A row that a call matched.
#[derive(Clone, Copy)]
pub(crate) struct Match<'v> {
    pub row: &'v Row,
    /// The pattern names this very call, so there is no need to read the code behind it.
    pub specific: bool,
    /// For a row from the project's configuration, whether it has matched anything.
    pub own: Option<&'v AtomicBool>,
    /// Only the start of the name matched.
    pub guess: bool,
}

impl Match<'_> {
    pub(crate) fn mark_used(&self) {
        if let Some(is_used) = self.own {
            is_used.store(true, Ordering::Relaxed);
        }
    }
}

impl Vocabulary {
    pub(crate) fn new(language: Language, own: &[Row]) -> Self {
        #[derive(Deserialize)]
        struct Table {
            vocabulary: Vec<Row>,
        }
        let text = match language {
            Language::TypeScript => include_str!("../../rules/vocabulary/typescript.toml"),
            Language::Go => include_str!("../../rules/vocabulary/go.toml"),
            Language::Rust => include_str!("../../rules/vocabulary/rust.toml"),
        };
        let built_in: Table = toml::from_str(text).expect("the built-in vocabulary is valid");
        let own_rows: Vec<_> =
            (0..own.len()).filter(|it| own[*it].language.is_none_or(|it| it == language)).collect();
        let mut rows: Vec<Row> = own_rows.iter().map(|it| own[*it].clone()).collect();
        rows.iter_mut().for_each(Row::fill_in_argument);
        rows.extend(built_in.vocabulary);
        let own_rows = own_rows.into_iter().map(|it| (it, AtomicBool::new(false))).collect();
        let mut known = FxHashSet::default();
        let (mut by_name, mut open_ended) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        open_ended.resize_with(256, Vec::new);
        for (index, row) in rows.iter().enumerate() {
            for pattern in row.calls.iter().flat_map(|call| Pattern::parse_all(call)) {
                known.extend(pattern.library_item());
                let list = if pattern.open_ended {
                    &mut open_ended[usize::from(pattern.name.bytes().next().unwrap_or(0))]
                } else {
                    by_name.entry(pattern.name.clone()).or_default()
                };
                list.push((pattern, index));
            }
        }
        Self { rows, own_rows, known, by_name, open_ended }
    }

    /// The rows that match a path, whole names first.
    pub(crate) fn matches<'v>(&'v self, path: &[&str]) -> SmallVec<[Match<'v>; 2]> {
        let name = match *path {
            [] => return SmallVec::new(),
            [module] | [module, "default"] => without_scheme(module),
            [.., name] => name,
        };
        let named = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let open_ended =
            name.bytes().next().map_or(&[][..], |initial| &self.open_ended[usize::from(initial)]);
        let open_ended = open_ended.iter().filter(|(it, _)| it.may_start(name));
        if named.is_empty() && open_ended.clone().next().is_none() {
            return SmallVec::new();
        }
        let mut path = SmallVec::<[&str; 8]>::from_slice(path);
        if path.get(1) == Some(&"default") {
            path.remove(1);
        }
        path[0] = without_scheme(path[0]);
        let matching = named.iter().chain(open_ended).filter(|(pattern, _)| pattern.matches(&path));
        let found = |(pattern, index): &(Pattern, usize)| {
            let own = self.own_rows.get(*index).map(|(_, is_used)| is_used);
            Match {
                row: &self.rows[*index],
                specific: own.is_some() || pattern.is_specific(),
                own,
                guess: pattern.open_ended && own.is_none(),
            }
        };
        let found: SmallVec<[Match; 2]> = matching
            .filter(|(pattern, index)| {
                self.rows[*index].is != Meaning::Wait
                    || *index < self.own_rows.len()
                    || !pattern.splits_word(&path)
            })
            .map(found)
            .collect();
        // Whoever asked has still to check the file.
        found.iter().filter(|it| it.row.file.is_none()).for_each(Match::mark_used);
        found
    }

    /// The places in the configuration of the project's own rows that have matched something.
    pub(crate) fn used_rows(&self) -> impl Iterator<Item = usize> {
        self.own_rows
            .iter()
            .filter(|(_, is_used)| is_used.load(Ordering::Relaxed))
            .map(|(at, _)| *at)
    }

    pub(crate) fn has_own_rows(&self) -> bool {
        !self.own_rows.is_empty()
    }

    /// Whether some row speaks of this item of a library, or of its members.
    pub(crate) fn knows(&self, library: &str, item: &str) -> bool {
        self.known.contains(&(library.to_owned(), item.to_owned()))
    }

    /// Whether some pattern with this meaning ends in the name. It is quicker to ask than what a call calls.
    pub(crate) fn has_name(&self, name: &str, meaning: Meaning) -> bool {
        self.by_name
            .get(name)
            .is_some_and(|it| it.iter().any(|(_, row)| self.rows[*row].is == meaning))
    }

    pub(crate) fn find(&self, path: &[&str], meaning: Meaning) -> Option<&Row> {
        self.matches(path).into_iter().map(|found| found.row).find(|row| row.is == meaning)
    }
}

/// `node:fs` and `fs` are one module.
pub(crate) fn without_scheme(module: &str) -> &str {
    module.strip_prefix("node:").unwrap_or(module)
}
