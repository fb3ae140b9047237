//! Where each test is written, and which code it runs.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::config::Config;
use crate::finding::{Place, Scan, TestSource};
use crate::model::Kind;
use crate::project::Project;
use crate::semantics::{Case, Engine, Event, Semantics};
use crate::source::Source;

/// The tests in the files of a scan.
pub fn test_sources(source: &dyn Source, config: &Config, scan: &Scan) -> Vec<TestSource> {
    super::on_big_stacks(|| {
        let project = Project::new(source, config);
        let files: Vec<_> = scan.files.iter().filter_map(|it| project.find(&it.path)).collect();
        let engine = Engine::new(&project, &files);
        let engine = engine.knowledge();

        let in_file = |path: &str| {
            let file = project.load(project.find(path)?).as_ref().ok()?;
            let cx = Semantics::new(engine, file);
            Some(
                cx.outline()
                    .cases
                    .iter()
                    .filter(|it| it.is_test())
                    .map(|test| describe(&cx, test))
                    .collect::<Vec<_>>(),
            )
        };
        scan.files.par_iter().filter_map(|file| in_file(&file.path)).flatten().collect()
    })
}

fn describe<'a>(cx: &Semantics<'a>, test: &Case<'a>) -> TestSource {
    let mut titles: Vec<_> =
        cx.outline().around(test.node).map(|it| it.title().to_owned()).collect();
    titles.extend(
        test.node.ancestors().filter(|it| it.is(Kind::Module)).map(|it| it.name().to_owned()),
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
