//! Where each test is written, and which code it runs.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::config::Config;
use crate::finding::{Place, Scan, TestSource};
use crate::model::{FileId, Kind};
use crate::semantics::{Case, Engine, Event, Semantics};
use crate::source::Source;
use crate::timeouts::{Context, Shared};

/// The tests in the files of a scan.
pub fn test_sources(source: &dyn Source, config: &Config, scan: &Scan) -> Vec<TestSource> {
    let paths: Vec<_> = scan.files.iter().map(|it| it.path.as_str()).collect();
    let in_file = |cx: &Context| {
        let tests = cx.outline().cases.iter().filter(|it| it.is_test());
        tests.map(|test| describe(cx, test)).collect::<Vec<_>>()
    };
    in_files(source, config, &paths, in_file).into_iter().flatten().collect()
}

/// Puts a question to the engine about each of some files. One that cannot be read is passed over.
pub(crate) fn in_files<T: Send>(
    source: &dyn Source,
    config: &Config,
    paths: &[&str],
    ask: impl for<'a> Fn(&Context<'a>) -> T + Sync,
) -> Vec<T> {
    super::with_project(source, config, |project| {
        let files: Vec<_> = paths.iter().filter_map(|it| project.find(it)).collect();
        let engine = Engine::new(project, &files);
        let shared = Shared::new(engine.knowledge());
        let in_file = |file: &FileId| {
            let cx = Context::new(&shared, shared.project.load(*file).as_ref().ok()?);
            cx.start_with(cx.configured_clock());
            Some(ask(&cx))
        };
        files.par_iter().filter_map(in_file).collect()
    })
}

fn describe<'a>(cx: &Semantics<'a>, test: &Case<'a>) -> TestSource {
    let mut titles: Vec<_> =
        cx.outline().around(test.node).map(|it| it.title().to_owned()).collect();
    titles.extend(
        test.node
            .ancestors()
            .filter(|it| it.is(Kind::Module) && !it.name().is_empty())
            .map(|it| it.name().to_owned()),
    );
    titles.reverse();
    TestSource { place: test.node.place(), titles, reaches: reached(cx, test) }
}

/// The test, its hooks, and the helpers that those call.
fn reached<'a>(cx: &Semantics<'a>, test: &Case<'a>) -> Vec<Place> {
    let cases: Vec<_> = cx.outline().hooks_of(test).into_iter().chain([*test]).collect();
    let mut code: Vec<_> = cases.iter().map(|it| it.body).collect();
    let mut seen: FxHashSet<_> = code.iter().copied().collect();
    let mut next = 0;
    while let Some(&function) = code.get(next) {
        let called = cx.summary(function);
        let called = called.iter().filter_map(|step| match step.event {
            Event::Helper(it) | Event::Detached(it) => Some(it),
            _ => None,
        });
        code.extend(called.filter(|it| seen.insert(*it)));
        next += 1;
    }
    let elsewhere = code.into_iter().filter(|it| !cases.iter().any(|case| case.node.contains(*it)));
    cases.iter().map(|it| it.node).chain(elsewhere).map(|it| it.place()).collect()
}
