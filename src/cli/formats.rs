//! Prints the result of `scan` or `check` in the formats that programs read.

use std::io::Write;
use std::{env, fs};

use anyhow::Result;

use super::args::Format;
use super::console;
use super::project::Project;
use crate::finding::Scan;
use crate::output::notices::Notices;
use crate::output::text::{Diagnostic, Level};
use crate::output::{github, gitlab, json, sarif};
use crate::ratchet::Verdict;
use crate::source::Git;

pub(super) fn print_scan(format: Format, project: &Project, scan: &Scan) -> Result<()> {
    print(format, project, scan, None)
}

pub(super) fn print_check(
    format: Format,
    project: &Project,
    scan: &Scan,
    verdict: &Verdict,
) -> Result<()> {
    print(format, project, scan, Some(verdict))
}

fn print(format: Format, project: &Project, scan: &Scan, verdict: Option<&Verdict>) -> Result<()> {
    let catalogue = &project.config.catalogue;
    let prefix = Git::holding(&project.root).map(|git| git.prefix().to_owned()).unwrap_or_default();
    let notices = || match verdict {
        Some(verdict) => Notices::of_check(scan, verdict, &prefix, catalogue),
        None => Notices::of_scan(scan, &prefix, catalogue),
    };
    console::print(&match format {
        Format::Text => unreachable!("each command prints its own text"),
        Format::Json => json::report(scan, verdict)?,
        Format::Sarif => sarif::report(&notices(), catalogue, scan.problems.is_empty())?,
        Format::Gitlab => gitlab::report(&notices())?,
        Format::Github => {
            let notices = notices();
            append_summary(&notices);
            github::log(&notices).into_bytes()
        }
    })
}

/// A summary that cannot be written must not change the verdict.
fn append_summary(notices: &Notices) {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|it| !it.is_empty()) else {
        return;
    };
    let file = fs::File::options().create(true).append(true).open(path);
    if let Err(error) = file.and_then(|mut it| it.write_all(github::summary(notices).as_bytes())) {
        let title = format!("cannot write the job summary: {error}; check GITHUB_STEP_SUMMARY");
        console::tell(&[Diagnostic::new(Level::Warning, title)]);
    }
}
