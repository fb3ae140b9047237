//! What a function does: its steps in order, and whether it is a delay, a poll or a wait.
//!
//! Nothing here may depend on which file is being scanned, as the engine shares these answers.

pub(super) mod assertions;
pub(super) mod budgets;
pub(super) mod by_name;
mod claims;
pub(super) mod delays;
mod exits;
mod failures;
pub(super) mod flow;
pub(super) mod jobs;
pub(super) mod labels;
pub(super) mod polls;
mod promises;
mod sequence;
mod simplify;
mod sleepers;
mod tickers;
pub(super) mod usage;
