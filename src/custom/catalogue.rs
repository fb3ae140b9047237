//! Every rule that a project has: the built-in ones, and its own.

use std::sync::Arc;

use super::OwnRule;
use crate::invalid::did_you_mean;
use crate::model::Language;
use crate::rules::{ALL, Tier};

/// The default holds the built-in rules alone.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    /// Sorted by id.
    own: Vec<Arc<OwnRule>>,
}

/// What is shown of a rule, wherever it is defined.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub id: &'a str,
    pub summary: &'a str,
    pub doc: &'a str,
    pub tier: Tier,
    pub languages: &'a [Language],
}

impl Catalogue {
    /// The built-in rules come first.
    pub fn all(&self) -> impl Iterator<Item = Listing<'_>> {
        let built_in = ALL.iter().map(|it| Listing {
            id: it.id,
            summary: it.summary,
            doc: it.doc,
            tier: it.tier,
            languages: it.languages,
        });
        let own = self.own.iter();
        built_in.chain(own.map(|it| Listing {
            id: &it.id,
            summary: &it.summary,
            doc: &it.doc,
            tier: Tier::Gated,
            languages: std::slice::from_ref(&it.language),
        }))
    }

    pub fn find(&self, id: &str) -> Option<Listing<'_>> {
        self.all().find(|rule| rule.id == id)
    }

    /// The rule that a user has named.
    pub fn get(&self, id: &str) -> anyhow::Result<Listing<'_>> {
        let unknown = || anyhow::anyhow!("unknown rule `{id}`; {}", self.unknown_rule_help(id));
        self.find(id).ok_or_else(unknown)
    }

    pub fn has(&self, id: &str) -> bool {
        self.find(id).is_some()
    }

    /// What to tell someone who wrote a rule id that does not exist.
    pub fn unknown_rule_help(&self, id: &str) -> String {
        did_you_mean(id, self.all().map(|rule| rule.id))
            .unwrap_or_else(|| "`flakeratchet rules` lists the rule ids".to_owned())
    }

    pub(crate) fn own(&self) -> &[Arc<OwnRule>] {
        &self.own
    }

    pub(crate) fn find_own(&self, id: &str) -> Option<&OwnRule> {
        self.own.iter().find(|rule| rule.id == id).map(Arc::as_ref)
    }

    pub(crate) fn finds_the_same_as(&self, other: &Self) -> bool {
        self.own.len() == other.own.len()
            && self.own.iter().zip(&other.own).all(|(one, other)| one.finds_the_same_as(other))
    }

    pub(crate) fn add(&mut self, rule: OwnRule) {
        self.own.insert(self.own.partition_point(|it| it.id < rule.id), Arc::new(rule));
    }
}
