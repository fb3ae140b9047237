//! What library calls mean. The knowledge is in `rules/vocabulary/`; this only looks it up.

mod pattern;
mod row;
mod runner;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use smallvec::SmallVec;

pub use row::{Claim, Meaning, Row};
pub(crate) use runner::{Runner, SetterScope, Zero, runners};

use crate::model::Language;
use pattern::Pattern;

pub(crate) struct Vocabulary {
    rows: Vec<Row>,
    /// The project's own rows come first.
    own_rows: usize,
    by_name: FxHashMap<String, Vec<(Pattern, usize)>>,
    open_ended: Vec<(Pattern, usize)>,
}

/// A row that a call matched.
#[derive(Clone, Copy)]
pub(crate) struct Match<'v> {
    pub row: &'v Row,
    /// The pattern names this very call, so there is no need to read the code behind it.
    pub specific: bool,
    /// The row is from the project's configuration.
    pub own: bool,
    /// Only the start of the name matched.
    pub guess: bool,
}

impl Vocabulary {
    pub(crate) fn new(language: Language, own: &[Row]) -> Self {
        #[derive(Deserialize)]
        struct Table {
            vocabulary: Vec<Row>,
        }
        let text = match language {
            Language::TypeScript => include_str!("../../rules/vocabulary/typescript.toml"),
            Language::Rust => include_str!("../../rules/vocabulary/rust.toml"),
        };
        let built_in: Table = toml::from_str(text).expect("the built-in vocabulary is valid");
        let mut rows: Vec<Row> = own
            .iter()
            .filter(|row| row.language.is_none_or(|it| it == language))
            .cloned()
            .collect();
        let own_rows = rows.len();
        rows.extend(built_in.vocabulary);
        let (mut by_name, mut open_ended) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (index, row) in rows.iter().enumerate() {
            for pattern in row.calls.iter().flat_map(|call| Pattern::parse_all(call)) {
                let list = if pattern.open_ended {
                    &mut open_ended
                } else {
                    by_name.entry(pattern.name.clone()).or_default()
                };
                list.push((pattern, index));
            }
        }
        Self { rows, own_rows, by_name, open_ended }
    }

    /// The rows that match a path, whole names first.
    pub(crate) fn matches<'v>(&'v self, path: &[&str]) -> SmallVec<[Match<'v>; 2]> {
        let mut path = SmallVec::<[&str; 8]>::from_slice(path);
        if path.get(1) == Some(&"default") {
            path.remove(1);
        }
        if let Some(module) = path.first_mut() {
            *module = module.trim_start_matches("node:");
        }
        let named = path.last().and_then(|name| self.by_name.get(*name)).into_iter().flatten();
        let matching = named.chain(&self.open_ended).filter(|(pattern, _)| pattern.matches(&path));
        let found = |(pattern, index): &(Pattern, usize)| {
            let own = *index < self.own_rows;
            Match {
                row: &self.rows[*index],
                specific: own || pattern.is_specific(),
                own,
                guess: pattern.open_ended && !own,
            }
        };
        matching.map(found).collect()
    }

    pub(crate) fn has_own_rows(&self) -> bool {
        self.own_rows > 0
    }

    pub(crate) fn find(&self, path: &[&str], meaning: Meaning) -> Option<&Row> {
        self.matches(path).into_iter().map(|found| found.row).find(|row| row.is == meaning)
    }
}
