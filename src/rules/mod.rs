//! The rules. Each is one file and one line in [`ALL`], and sees only what the engine says.

mod budget_exceeds_timeout;
mod clock_read_twice;
mod early_teardown;
mod elapsed_time_assert;
mod external_network;
mod fleeting_state;
mod global_state_assert;
mod goroutine_count_assert;
mod hand_rolled_poll;
mod hardcoded_port;
mod late_listener;
mod parallel;
mod parallel_state_change;
mod process_state;
mod proxy_wait;
mod racy_update;
mod redeclared_sleep;
mod released_port;
mod report;
pub(crate) mod retry_mask;
pub(crate) mod shared_temp_path;
mod sleep_before_action;
mod sleep_before_assert;
mod tight_timeout;
mod unawaited_close;
mod uncapped_hook_work;
mod unjoined_task;
mod unlabelled_wait;
mod unordered_assert;
mod unrestored_state;
mod unseeded_random;
mod untracked_quarantine;

use crate::model::Language;
use crate::timeouts::Context;

pub(crate) use report::Report;

/// What a rule does unless the project says otherwise. `docs/accuracy.md` gives the bar for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Off,
    /// Listed by `scan` and `report`, but not counted in the baseline.
    Advisory,
    Gated,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Advisory => "advisory",
            Self::Gated => "gated",
        }
    }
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
    pub(crate) check: for<'a> fn(&Context<'a>) -> Vec<Report<'a>>,
}

/// The built-in rules, sorted by id. A [`Catalogue`] has a project's own as well.
pub const ALL: &[Rule] = &[
    budget_exceeds_timeout::RULE,
    clock_read_twice::RULE,
    early_teardown::RULE,
    elapsed_time_assert::RULE,
    external_network::RULE,
    fleeting_state::RULE,
    global_state_assert::RULE,
    goroutine_count_assert::RULE,
    hand_rolled_poll::RULE,
    hardcoded_port::RULE,
    late_listener::RULE,
    parallel_state_change::RULE,
    proxy_wait::RULE,
    racy_update::RULE,
    redeclared_sleep::RULE,
    released_port::RULE,
    retry_mask::RULE,
    shared_temp_path::RULE,
    sleep_before_action::RULE,
    sleep_before_assert::RULE,
    tight_timeout::RULE,
    unawaited_close::RULE,
    uncapped_hook_work::RULE,
    unjoined_task::RULE,
    unlabelled_wait::RULE,
    unordered_assert::RULE,
    unrestored_state::RULE,
    unseeded_random::RULE,
    untracked_quarantine::RULE,
];

/// Rules that a release has gated by default, and this one does not. A baseline that counts one goes
/// on doing so, as an upgrade must not loosen a gate.
pub const ONCE_GATED: &[&str] = &[elapsed_time_assert::RULE.id];

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().find(|rule| rule.id == id)
}
