//! Repeats a test command, and says which tests flake.

pub mod adapters;
pub mod record;
mod reports;
