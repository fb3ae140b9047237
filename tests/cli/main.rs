//! Drives the real binary in scratch folders and git repositories.

mod accept;
mod bad_input;
mod base;
mod check;
mod config;
mod custom;
mod discovery;
mod formats;
mod hook;
mod init;
mod output;
mod property;
mod reliability;
mod report;
mod scratch;
mod stress;
mod summarize;
mod tiers;
mod tighten;
