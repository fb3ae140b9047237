//! Compares a scan with the baseline, and moves the baseline. Nothing here writes a file.
//!
//! [`standing`] and [`judge`] alone decide what fails. `tighten`, `accept` and `recount` each apply
//! one part of a [`Verdict`], so they cannot disagree with `check`.

mod baseline;
mod compare;
mod conflict;
mod format;
mod in_editor;
mod judge;
mod scope;
mod standing;
mod update;
mod verdict;

pub use baseline::{Baseline, Entry, Reason};
pub use compare::{Evidence, compare};
pub use in_editor::uncovered;
pub use judge::{Past, judge};
pub use scope::{Scope, covers};
pub use standing::{History, standing};
pub use update::{accept, adopt, carry, fresh_reason, prune, recount, tighten};
pub use verdict::{Difference, Kind, Upgrade, Verdict};
