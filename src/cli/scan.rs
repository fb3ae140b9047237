//! `flakeratchet scan`.

use anyhow::{Result, ensure};

use super::args::{Format, ScanArgs};
use super::project::{Project, conclude};
use super::{Outcome, console, formats};
use crate::output::text;
use crate::ratchet::Baseline;

pub(super) fn run(mut project: Project, args: &ScanArgs) -> Result<Outcome> {
    ensure!(
        !args.summary || args.format == Format::Text,
        "`--summary` prints text; leave it out, or leave out `--format`"
    );
    for id in &args.rules {
        project.config.catalogue.get(id)?;
    }
    if !args.rules.is_empty() {
        project.config.narrow_to(&args.rules);
    }
    let scan = project.scan(&Baseline::default());
    match args.format {
        Format::Text if scan.files.is_empty() => {}
        Format::Text if args.summary => console::show(&text::summary(&scan))?,
        Format::Text => console::show(&text::scan(&scan, &project.config.catalogue))?,
        format => formats::print_scan(format, &project, &scan)?,
    }
    console::tell(&text::left_out(&scan));
    console::tell(&text::doubts(&scan));
    Ok(conclude(&scan, Outcome::Holds))
}
