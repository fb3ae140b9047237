//! `flakeratchet scan`.

use anyhow::Result;

use super::args::Format;
use super::project::{Project, conclude};
use super::{Outcome, console, formats};
use crate::output::text;
use crate::ratchet::Baseline;

pub(super) fn run(project: &Project, format: Format) -> Result<Outcome> {
    let scan = project.scan(&Baseline::default());
    match format {
        Format::Text if scan.files.is_empty() => {}
        Format::Text => console::show(&text::scan(&scan, &project.config.catalogue))?,
        _ => formats::print_scan(format, project, &scan)?,
    }
    console::tell(&text::left_out(&scan));
    console::tell(&text::doubts(&scan));
    Ok(conclude(&scan, Outcome::Holds))
}
