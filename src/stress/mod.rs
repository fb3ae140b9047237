//! Repeats a test command, and says which tests flake.

pub mod adapters;
pub mod join;
pub mod load;
mod process;
pub mod record;
mod reports;
pub mod run;
pub mod summary;
