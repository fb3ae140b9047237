//! The rules. Each is one file and one line in [`ALL`], and sees only the model and the analysis.

mod budget_exceeds_timeout;
mod catalogue;
mod external_network;
mod global_state_assert;
mod hand_rolled_poll;
mod hardcoded_port;
mod redeclared_sleep;
mod remedy;
mod report;
pub(crate) mod retry_mask;
mod shared_temp_path;
mod sleep_before_assert;
mod uncapped_hook_work;
mod unlabelled_wait;
mod untracked_quarantine;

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
    external_network::RULE,
    global_state_assert::RULE,
    hand_rolled_poll::RULE,
    hardcoded_port::RULE,
    redeclared_sleep::RULE,
    retry_mask::RULE,
    shared_temp_path::RULE,
    sleep_before_assert::RULE,
    uncapped_hook_work::RULE,
    unlabelled_wait::RULE,
    untracked_quarantine::RULE,
];

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().find(|rule| rule.id == id)
}
