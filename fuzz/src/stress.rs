//! The report readers are private to the library, so they are compiled again here.

use std::path::Path;

use flakeratchet::stress::record;

#[path = "../../src/stress/reports/mod.rs"]
mod reports;

pub fn read_reports(text: &str) {
    let paths = &mut reports::Paths::new(Path::new("/shop"), Path::new("/shop"));
    reports::junit::read(text, paths);
    reports::jest::read(text, paths);
    reports::go::read(text);
}
