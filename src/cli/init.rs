//! `flakeratchet init`. Nothing is written until there is a scan that can be trusted.

use anyhow::Result;

use super::project::{Project, conclude};
use super::{Outcome, console, files};
use crate::config::{self, Config};
use crate::finding::{Problem, Scan};
use crate::output::text::{self, Diagnostic, Level, counted};
use crate::ratchet::{self, Baseline};
use crate::scan;

pub(super) fn run(mut project: Project) -> Result<Outcome> {
    project.ensure_no_baseline()?;
    let mut baseline = Baseline::default();
    let (scan, new_config) = match project.tree.exists(config::FILE_NAME) {
        true => (project.scan(&baseline), None),
        false => configure(&mut project).map(|(scan, text)| (scan, Some(text)))?,
    };
    if !scan.problems.is_empty() {
        let outcome = conclude(&scan, Outcome::Untrusted);
        console::tell(&[Diagnostic::new(Level::Note, "nothing was written")]);
        return Ok(outcome);
    }

    let evidence = project.evidence(&scan);
    ratchet::adopt(&mut baseline, &evidence);
    let rises = ratchet::compare(&baseline, &evidence).rises;
    ratchet::accept(&mut baseline, &rises, None);
    if let Some(text) = &new_config {
        files::create(&project.root, config::FILE_NAME, text)?;
    }
    files::create(&project.root, project.config.baseline(), &baseline.to_string())?;
    console::show(&[
        config_summary(&project.config, new_config.is_some()),
        baseline_summary(&project.config, &scan),
    ])?;
    console::tell(&text::left_out(&scan));
    console::tell(&text::doubts(&scan));
    super::check::warn_if_failing(&[ratchet::compare(&baseline, &evidence)]);
    Ok(Outcome::Holds)
}

/// Gives the project its first configuration, and scans it under that.
fn configure(project: &mut Project) -> Result<(Scan, String)> {
    let helpers = scan::likely_helpers(project.tree.as_ref(), &project.config);
    let scan_without = |project: &mut Project, unparsed: &[String]| -> Result<_> {
        let text = config::starter(&helpers, unparsed);
        project.config = Config::parse(&text)?;
        Ok((project.scan(&Baseline::default()), text))
    };
    let first = scan_without(project, &[])?;
    let unparsed = unparsed(project, &first.0);
    if unparsed.is_empty() { Ok(first) } else { scan_without(project, &unparsed) }
}

/// The files that do not parse, but not ones that cannot be read: that is this machine's
/// trouble, and the same files may be fine in CI.
fn unparsed(project: &Project, scan: &Scan) -> Vec<String> {
    let is_readable = |problem: &&Problem| project.tree.read(&problem.path).is_ok();
    let mut unparsed = Vec::new();
    for problem in scan.problems.iter().filter(is_readable) {
        let help = format!(
            "it is left out; once it parses, remove it from `exclude` in {}",
            config::FILE_NAME
        );
        console::tell(&[text::problem(problem, Level::Warning).help(help)]);
        unparsed.push(problem.path.clone());
    }
    unparsed.dedup();
    unparsed
}

fn config_summary(config: &Config, is_new: bool) -> Diagnostic<'static> {
    let verb = if is_new { "wrote" } else { "kept" };
    let helpers = match config.helpers.as_slice() {
        [] => "no shared helper".to_owned(),
        helpers => format!("{} as the shared helper", helpers.join(" and ")),
    };
    Diagnostic::new(Level::Ok, format!("{verb} {}, which names {helpers}", config::FILE_NAME))
}

fn baseline_summary(config: &Config, scan: &Scan) -> Diagnostic<'static> {
    let title = format!(
        "wrote {}: {}, {} scanned",
        config.baseline(),
        counted(scan.gated(), "finding"),
        counted(scan.files.len(), "file")
    );
    Diagnostic::new(Level::Ok, title).help(
        "commit both files, and run `flakeratchet check --against TARGET_BRANCH` on pull requests",
    )
}
