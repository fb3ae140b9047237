//! A project's own rules: tree-sitter queries, each in a TOML file. Only this module runs queries.

mod catalogue;
mod definition;
mod grammar;
mod lesson;
mod query;
mod search;

use tree_sitter::Query;

use crate::model::Language;
pub use catalogue::{Catalogue, Listing};
pub(crate) use definition::load;
use grammar::Grammar;
pub(crate) use search::{Match, search};

#[derive(Debug)]
pub(crate) struct OwnRule {
    pub id: String,
    pub message: String,
    pub remedy: String,
    pub summary: String,
    /// The page that `explain` prints.
    pub doc: String,
    /// The file that defines it.
    pub path: String,
    pub language: Language,
    query: String,
    /// The query, for each of the language's grammars that has the nodes it names.
    compiled: Vec<(Grammar, Query)>,
}

impl OwnRule {
    /// Whether two versions of a rule look for the same thing, whatever they say about it.
    pub(crate) fn finds_the_same_as(&self, other: &Self) -> bool {
        self.id == other.id && self.language == other.language && self.query == other.query
    }

    fn query_for(&self, grammar: Grammar) -> Option<&Query> {
        self.compiled.iter().find(|(it, _)| *it == grammar).map(|(_, query)| query)
    }
}
