//! The rules. Each is one file and one line in [`ALL`], and sees only the model and the analysis.

mod budget_exceeds_timeout;
mod catalogue;
mod global_state_assert;
mod hand_rolled_poll;
mod hardcoded_port;
mod redeclared_sleep;
mod released_port;
mod remedy;
mod report;
mod sleep_before_assert;
mod unawaited_close;
mod unlabelled_wait;
mod unrestored_state;
mod unseeded_random;

use crate::analysis::Analysis;
use crate::model::Language;
pub use catalogue::{Catalogue, Listing};
pub(crate) use report::Report;

/// What a rule does unless the project says otherwise. `docs/accuracy.md` gives the bar for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Off,
    /// Listed by `scan` and `report`, but not counted in the baseline.
    Advisory,
    Gated,
}

pub struct Rule {
    pub id: &'static str,
    /// Why this flakes, in one line.
    pub summary: &'static str,
    /// The rule's page, in Markdown.
    pub doc: &'static str,
    pub tier: Tier,
    /// The languages in which the hazard exists. The rule runs on no others.
    pub languages: &'static [Language],
    pub(crate) check: for<'a> fn(&Analysis<'a>) -> Vec<Report<'a>>,
}

/// The built-in rules, sorted by id. A [`Catalogue`] has a project's own as well.
pub const ALL: &[Rule] = &[
    budget_exceeds_timeout::RULE,
    global_state_assert::RULE,
    hand_rolled_poll::RULE,
    hardcoded_port::RULE,
    redeclared_sleep::RULE,
    released_port::RULE,
    sleep_before_assert::RULE,
    unawaited_close::RULE,
    unlabelled_wait::RULE,
    unrestored_state::RULE,
    unseeded_random::RULE,
];

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().find(|rule| rule.id == id)
}
