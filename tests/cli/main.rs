//! Drives the real binary in scratch folders and git repositories.

mod accept;
mod bad_input;
mod base;
mod check;
mod config;
mod custom;
mod discovery;
mod formats;
mod hidden;
mod hook;
mod init;
mod output;
mod pairing;
mod property;
mod reliability;
mod report;
mod repository;
mod scratch;
mod selection;
mod sources;
mod stress;
mod summarize;
mod tiers;
mod tighten;
mod upgrade;
mod vocabulary;
