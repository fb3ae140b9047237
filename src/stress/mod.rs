//! Repeats a test command, and says which tests flake.

pub mod adapters;
pub mod changed;
pub mod join;
pub mod load;
pub mod order;
mod process;
pub mod record;
mod reports;
pub mod run;
pub mod shake;
mod shrink;
pub mod signals;
pub mod summary;
pub mod trial;

pub use reports::{STDERR_LOG, STDOUT_LOG};
