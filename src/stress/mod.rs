//! Repeats a test command, and says which tests flake.

pub mod load;
mod process;
pub mod record;
pub mod run;
pub mod adapters;
mod reports;
pub mod join;
pub mod summary;
