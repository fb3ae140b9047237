//! The rules. Each is one file and one line in [`ALL`], and sees only the model and the analysis.

mod budget_exceeds_timeout;
mod catalogue;
mod global_state_assert;
mod hand_rolled_poll;
mod hardcoded_port;
mod redeclared_sleep;
mod remedy;
mod report;
mod sleep_before_assert;
mod unlabelled_wait;

use crate::analysis::Analysis;
pub use catalogue::{Catalogue, Listing};
pub(crate) use report::Report;

pub struct Rule {
    pub id: &'static str,
    /// Why this flakes, in one line.
    pub summary: &'static str,
    /// The rule's page, in Markdown.
    pub doc: &'static str,
    pub(crate) check: for<'a> fn(&Analysis<'a>) -> Vec<Report<'a>>,
}

/// The built-in rules, sorted by id. A [`Catalogue`] has a project's own as well.
pub const ALL: &[Rule] = &[
    budget_exceeds_timeout::RULE,
    global_state_assert::RULE,
    hand_rolled_poll::RULE,
    hardcoded_port::RULE,
    redeclared_sleep::RULE,
    sleep_before_assert::RULE,
    unlabelled_wait::RULE,
];

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().find(|rule| rule.id == id)
}
