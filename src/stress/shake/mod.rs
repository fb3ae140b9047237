//! Makes some of a Node.js suite's asynchronous events late, and finds the few that fail a test.

mod explain;
mod plan;
mod schedule;

pub use explain::{Explainer, Race};
pub use plan::{Delay, Kind, Plan, Scope};
pub use schedule::{Lifetimes, PRELOAD, Schedule, Trace};
