//! Finds the shapes of flaky tests in source, and lets their count only go down.
//!
//! Data flows one way: `source` -> `lang` -> `model` -> `semantics` -> `rules` -> `finding` ->
//! `change` -> `ratchet` -> `output`. `scan` drives the first half and `cli` the whole.
//! `repair` plans edits for findings, and `proof` tries them on a copy of the project.

pub mod audit;
pub mod change;
pub mod cli;
pub mod config;
mod custom;
pub mod editor;
pub mod finding;
mod invalid;
mod lang;
pub mod model;
pub mod output;
mod paths;
mod project;
pub mod proof;
pub mod ratchet;
mod remedy;
pub mod repair;
pub mod rules;
pub mod scan;
mod semantics;
pub mod source;
pub mod stress;
mod timeouts;
pub mod vocabulary;

pub use lang::{Extents, ImportExtent, extents};
