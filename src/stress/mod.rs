//! Repeats a test command, and says which tests flake.

pub mod join;
pub mod record;
pub mod summary;
