//! Repeats a test command, and says which tests flake.

pub mod record;
