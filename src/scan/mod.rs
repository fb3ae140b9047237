//! Runs the rules over a project's test code, in parallel, with the same result on every run.

mod affected;
mod allows;
mod edited;
mod file;
mod helpers;
mod identity;
mod merge;
mod narrow;
mod own;
mod rescan;
mod rounds;
mod settings;
mod sketch;
mod sources;

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashSet;

use crate::config::Config;
use crate::finding::{LeftOut, Scan};
use crate::model::{FileId, Language};
use crate::paths::folders;
use crate::project::{Project, Standing};
use crate::source::Source;
pub use affected::affected;
pub use edited::edited_tests;
pub use helpers::likely_helpers;
pub use narrow::{Narrow, narrow};
pub use rescan::Rescanner;
pub(crate) use sketch::{Statement, Unit, Word, sketch};
pub(crate) use sources::in_files;
pub use sources::test_sources;

/// Names what a scan finds. Raise it with any change that can alter a count: a baseline records it,
/// so that nobody is blamed for what an upgrade brings to light.
pub const DETECTION: u32 = 8;

/// The parsers recurse, and a stack that overflows ends the process. Only the part used is ever committed.
const STACK_BYTES: usize = 256 << 20;

pub(crate) fn on_big_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
        ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().expect("threads can be started")
    });
    POOL.install(work)
}

/// Reads the tables that every scan needs, for a caller that is waiting for something else.
pub(crate) fn warm_up() {
    _ = (crate::vocabulary::words(), crate::vocabulary::runners());
}

/// Scans the project. With `only` (files or folders, relative to the root), the result holds just those.
pub fn scan(source: &dyn Source, config: &Config, only: &[String]) -> Scan {
    scan_among(source, config, only, &[])
}

/// The same where it is known that only the files `among` can call into `only`, and that the
/// settings can be read. With none, neither is known.
pub(crate) fn scan_among(
    source: &dyn Source,
    config: &Config,
    only: &[String],
    among: &[String],
) -> Scan {
    with_project(source, config, |project| scan_project(project, source, config, only, among))
}

fn with_project<T: Send>(
    source: &dyn Source,
    config: &Config,
    work: impl FnOnce(&mut Project) -> T + Send,
) -> T {
    on_big_stacks(|| {
        let mut project = Project::new(source, config);
        let result = work(&mut project);
        // Freeing the trees takes a while, and nothing need wait for it.
        let memory = project.into_memory();
        rayon::spawn(move || drop(memory));
        result
    })
}

fn scan_project(
    project: &mut Project,
    source: &dyn Source,
    config: &Config,
    only: &[String],
    among: &[String],
) -> Scan {
    let named = |it: &String| project.find(it).map_or_else(|| project.below(it), |it| it..it + 1);
    let mut asked: Vec<_> = match only {
        [] => project.below("").collect(),
        _ => only.iter().flat_map(named).collect(),
    };
    asked.sort_unstable();
    asked.dedup();
    let only: FxHashSet<&str> = only.iter().map(String::as_str).collect();
    let is_wanted = |path: &str| {
        !config.excludes(path)
            && (only.is_empty() || only.contains(path) || folders(path).any(|it| only.contains(it)))
    };
    let wanted = with_test_code(project, &asked);
    let mut outcomes = rounds::scan(project, config, &wanted);
    // A delay in a helper takes its role from the tests that call it, wherever they are.
    let lenders: Vec<_> = outcomes.iter().filter(|it| it.lends_delays).map(|it| it.file).collect();
    if !only.is_empty() && !lenders.is_empty() {
        let mut others = callers(project, &lenders, among);
        others.retain(|it| wanted.binary_search(it).is_err());
        let others = with_test_code(project, &others);
        outcomes.extend(rounds::scan(project, config, &others));
        outcomes.sort_by_key(|it| it.file);
    }
    settings::add(project, config, &asked, &mut outcomes);
    let left_out = |&file: &FileId| {
        let why = project.omission(file)?;
        let has_tests = project.seems_to_declare_tests(file);
        Some(LeftOut { path: project.path(file).to_owned(), why, has_tests })
    };
    let left_out = asked.par_iter().filter_map(left_out).collect();
    let mut scan = merge::merge(project, config, source, outcomes, left_out, &is_wanted);
    if among.is_empty() {
        merge::add_broken_settings(&mut scan, project, source);
    }
    let is_whole = only.is_empty() && scan.problems.is_empty();
    Scan { idle_rows: if is_whole { idle_rows(project) } else { Vec::new() }, ..scan }
}

/// Those of the files that may hold some, as far as that shows without reading them.
fn with_test_code(project: &Project, files: &[FileId]) -> Vec<FileId> {
    let may_have_some = |file: &FileId| {
        project.omission(*file).is_none()
            && !matches!(project.standing(*file), Standing::Ignored | Standing::Product)
    };
    files.par_iter().copied().filter(may_have_some).collect()
}

fn callers(project: &Project, files: &[FileId], among: &[String]) -> Vec<FileId> {
    if !among.is_empty() {
        return among.iter().filter_map(|it| project.find(it)).collect();
    }
    let with_text = |it: &FileId| (project.path(*it), project.read(*it).into_iter().collect());
    let found = project.dependants(&files.iter().map(with_text).collect::<Vec<_>>());
    found.map_or_else(|| project.below("").collect(), Vec::from_iter)
}

fn idle_rows(project: &Project) -> Vec<Vec<String>> {
    let is_used =
        |at| Language::ALL.iter().any(|it| project.vocabulary(*it).used_rows().any(|it| it == at));
    let rows = project.config.vocabulary().iter().enumerate();
    rows.filter(|(at, _)| !is_used(*at)).map(|(_, row)| row.calls.clone()).collect()
}
