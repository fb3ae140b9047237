//! Finds the shapes of flaky tests in source, and lets their count only go down.
//!
//! Data flows one way: `source` -> `lang` -> `model` -> `analysis` -> `rules` -> `finding` ->
//! `change` -> `ratchet` -> `output`. `scan` drives the first half and `cli` the whole.

mod analysis;
pub mod audit;
pub mod change;
pub mod cli;
pub mod config;
mod custom;
pub mod finding;
mod lang;
pub mod model;
pub mod output;
mod project;
pub mod ratchet;
pub mod rules;
pub mod scan;
pub mod source;
pub mod stress;
pub mod vocabulary;
