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
    /// By first byte.
    open_ended: Vec<Vec<(Pattern, usize)>>,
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
            Language::Go => include_str!("../../rules/vocabulary/go.toml"),
            Language::Rust => include_str!("../../rules/vocabulary/rust.toml"),
        };
        let built_in: Table = toml::from_str(text).expect("the built-in vocabulary is valid");
        let mut rows: Vec<Row> = own
            .iter()
            .filter(|row| row.language.is_none_or(|it| it == language))
            .cloned()
            .collect();
        rows.iter_mut().for_each(Row::fill_in_argument);
        let own_rows = rows.len();
        rows.extend(built_in.vocabulary);
        let (mut by_name, mut open_ended) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        open_ended.resize_with(256, Vec::new);
        for (index, row) in rows.iter().enumerate() {
            for pattern in row.calls.iter().flat_map(|call| Pattern::parse_all(call)) {
                let list = if pattern.open_ended {
                    &mut open_ended[usize::from(pattern.name.bytes().next().unwrap_or(0))]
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
        let name = match *path {
            [] => return SmallVec::new(),
            [module] | [module, "default"] => without_scheme(module),
            [.., name] => name,
        };
        let named = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let open_ended =
            name.bytes().next().map_or(&[][..], |initial| &self.open_ended[usize::from(initial)]);
        if named.is_empty() && open_ended.is_empty() {
            return SmallVec::new();
        }
        let mut path = SmallVec::<[&str; 8]>::from_slice(path);
        if path.get(1) == Some(&"default") {
            path.remove(1);
        }
        path[0] = without_scheme(path[0]);
        let matching = named.iter().chain(open_ended).filter(|(pattern, _)| pattern.matches(&path));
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

/// `node:fs` and `fs` are one module.
pub(crate) fn without_scheme(module: &str) -> &str {
    module.strip_prefix("node:").unwrap_or(module)
}
