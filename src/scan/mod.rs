//! Runs the rules over a project's test code, in parallel, with the same result on every run.

mod affected;
mod allows;
mod edited;
mod file;
mod identity;
mod merge;
mod own;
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
use crate::semantics::Engine;
use crate::source::Source;
use crate::timeouts::Shared;
pub use affected::affected;
pub use edited::edited_tests;
pub(crate) use sketch::{Statement, Unit, Word, sketch};
pub(crate) use sources::in_files;
pub use sources::test_sources;

/// Names what a scan finds. Raise it with any change that can alter a count: a baseline records it,
/// so that nobody is blamed for what an upgrade brings to light.
pub const DETECTION: u32 = 7;

/// The parsers recurse, and a stack that overflows ends the process. Only the part used is ever committed.
const STACK_BYTES: usize = 256 << 20;

pub(crate) fn on_big_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
        ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().expect("threads can be started")
    });
    POOL.install(work)
}

/// Scans the project. With `only` (files or folders, relative to the root), the result holds just those.
pub fn scan(source: &dyn Source, config: &Config, only: &[String]) -> Scan {
    let only: FxHashSet<&str> = only.iter().map(String::as_str).collect();
    on_big_stacks(|| {
        let (project, _) = rayon::join(|| Project::new(source, config), crate::vocabulary::words);

        let is_asked_for = |path: &str| {
            only.is_empty() || only.contains(path) || folders(path).any(|it| only.contains(it))
        };
        let is_wanted = |path: &str| !config.excludes(path) && is_asked_for(path);
        let may_be_scanned = |file: &FileId| {
            project.omission(*file).is_none()
                && !matches!(project.standing(*file), Standing::Ignored | Standing::Product)
        };
        let (wanted, others): (Vec<_>, Vec<_>) = (0..project.paths().len())
            .filter(may_be_scanned)
            .partition(|file| is_wanted(project.path(*file)));
        let engine = Engine::new(&project, &wanted);
        let shared = Shared::new(engine.knowledge());
        let scan_all = |files: &[FileId]| {
            files
                .par_iter()
                .with_max_len(1)
                .filter_map(|&file| file::scan(&shared, config, file))
                .collect::<Vec<_>>()
        };
        let mut outcomes = scan_all(&wanted);
        // A delay in a helper takes its role from the tests that call it, wherever they are.
        if outcomes.iter().any(|it| it.lends_delays) {
            outcomes.extend(scan_all(&others));
            outcomes.sort_by_key(|it| it.file);
        }
        settings::add(&shared, config, &is_wanted, &mut outcomes);
        let left_out = |file: FileId| {
            let path = project.path(file);
            let why = project.omission(file).filter(|_| is_asked_for(path))?;
            Some(LeftOut {
                path: path.to_owned(),
                why,
                has_tests: project.seems_to_declare_tests(file),
            })
        };
        let left_out = (0..project.paths().len()).into_par_iter().filter_map(left_out).collect();
        let scan = merge::merge(&project, config, source, outcomes, left_out, &is_wanted);
        let is_whole = only.is_empty() && scan.problems.is_empty();
        Scan { idle_rows: if is_whole { idle_rows(&project) } else { Vec::new() }, ..scan }
    })
}

fn idle_rows(project: &Project) -> Vec<Vec<String>> {
    let is_used =
        |at| Language::ALL.iter().any(|it| project.vocabulary(*it).used_rows().any(|it| it == at));
    let rows = project.config.vocabulary().iter().enumerate();
    rows.filter(|(at, _)| !is_used(*at)).map(|(_, row)| row.calls.clone()).collect()
}
