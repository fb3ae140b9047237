//! Compares a scan with the baseline, and moves the baseline. Nothing here touches a file.
//!
//! [`compare`] alone decides what differs. `tighten` and `accept` each apply one part of its
//! [`Verdict`], so they cannot disagree with `check`.

mod baseline;
mod compare;
mod conflict;
mod format;
mod judge;
mod pairing;
mod scope;
mod update;

pub use baseline::{Baseline, Entry};
pub use compare::{Difference, Evidence, Kind, Verdict, compare};
pub use judge::{Gate, explain, judge};
pub use pairing::Change;
pub use scope::{Scope, covers};
pub use update::{accept, adopt, carry, tighten};
