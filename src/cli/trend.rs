//! Reads debt over time from git: from the baseline's history, or by scanning past commits.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressIterator, ProgressStyle};

use super::project::Project;
use crate::audit::trend::{Origin, Point, Trend, spread};
use crate::finding::Scan;
use crate::ratchet::Baseline;
use crate::source::{Commit, Git};

/// More points than this add nothing to a chart.
const MOST_POINTS: usize = 200;

/// With `history`, that many commits are scanned. Otherwise there is a trend only if a baseline was committed.
pub(super) fn read(
    project: &Project,
    history: Option<usize>,
    today: Point,
) -> Result<Option<Trend>> {
    let (origin, points) = match history {
        Some(count) => {
            (Origin::Scans, from_scans(project, count).context("`--history` cannot read the past")?)
        }
        None => (Origin::Baseline, from_baseline(project).unwrap_or_default()),
    };
    Ok(Trend::ending_with(origin, points, today))
}

fn from_baseline(project: &Project) -> Option<Vec<Point>> {
    let path = project.config.baseline();
    let git = Git::holding(&project.root).ok().filter(|_| project.root.join(path).exists())?;
    let total = |commit: &Commit| {
        let baseline = Baseline::committed(&git, &commit.id, path)?;
        Some(baseline.entries().map(|(_, _, entry)| entry.count).sum())
    };
    let commits = pick(git.mainline(path).ok()?, MOST_POINTS);
    Some(commits.into_iter().filter_map(|commit| Some(point(total(&commit)?, commit))).collect())
}

fn from_scans(project: &Project, count: usize) -> Result<Vec<Point>> {
    let index = project.index()?;
    let commits = pick(index.git().mainline("")?, count);
    ensure!(
        commits.len() > 1 || count == 1,
        "there is only one commit here; in a shallow clone, run `git fetch --unshallow`"
    );
    let style = ProgressStyle::with_template("scanning past commits {bar:30} {pos}/{len}")?;
    let bar = ProgressBar::new(commits.len() as u64)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear);
    let scan = |commit: Commit| {
        let scan = crate::scan::scan(&index.commit(Some(&commit.id))?, &project.config, &[]);
        Ok(point(scan.gated(), commit))
    };
    commits.into_iter().progress_with(bar).map(scan).collect()
}

fn pick(mut commits: Vec<Commit>, count: usize) -> Vec<Commit> {
    // A commit may be dated before its parent.
    for index in 1..commits.len() {
        commits[index].time = commits[index].time.max(commits[index - 1].time);
    }
    let times: Vec<_> = commits.iter().map(|it| it.time).collect();
    spread(&times, count).into_iter().map(|index| commits[index].clone()).collect()
}

fn point(total: usize, commit: Commit) -> Point {
    Point { date: commit.date, time: commit.time, commit: Some(commit.id), total }
}

/// The point for the working tree. `SOURCE_DATE_EPOCH` stands in for the clock, as in reproducible builds.
pub(super) fn today(scan: &Scan) -> Point {
    let given = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|it| it.parse::<u32>().ok());
    let since = given.map_or_else(
        || UNIX_EPOCH.elapsed().unwrap_or_default(),
        |it| Duration::from_secs(it.into()),
    );
    let date = format!("{:.10}", humantime::format_rfc3339(UNIX_EPOCH + since).to_string());
    Point { date, time: since.as_secs() as i64, commit: None, total: scan.gated() }
}
