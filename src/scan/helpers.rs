//! Which support modules a project would name as its shared helpers.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::config::Config;
use crate::lang::limits;
use crate::model::{FileId, Language};
use crate::paths::{file_name, folder, stem};
use crate::project::{Project, Standing};
use crate::semantics::{Engine, Semantics};
use crate::source::Source;

struct Helper<'p> {
    path: &'p str,
    /// Of the functions that it offers.
    names: Vec<String>,
    /// Of sleeps and pollers, how many it has.
    kinds: usize,
}

/// The most used support module that waits, for each language that has one.
pub fn likely_helpers(source: &dyn Source, config: &Config) -> Vec<String> {
    super::with_project(source, config, |project| {
        let project = &*project;
        let files = super::with_test_code(project, &Vec::from_iter(project.below("")));
        let engine = Engine::new(project, &files);
        let knowledge = engine.knowledge();
        let helper = |&file: &FileId| {
            let cx = Semantics::new(knowledge, knowledge.project().load(file).as_ref().ok()?);
            let offers =
                if cx.outline().declares_tests() { Default::default() } else { cx.offers(file) };
            let has = |polls| offers.iter().any(|it| it.condition.is_some() == polls);
            (!offers.is_empty() && !project.is_generated(cx.file)).then(|| Helper {
                path: project.path(file),
                names: offers.iter().map(|it| it.name.to_owned()).collect(),
                kinds: usize::from(has(true)) + usize::from(has(false)),
            })
        };
        let may_wait = |it: &&FileId| {
            let is_named_as_test = Language::of(project.path(**it)) == Some(Language::TypeScript)
                && project.seems_to_declare_tests(**it);
            project.standing(**it) != Standing::Candidate
                && !is_named_as_test
                && project.has_timer(**it)
        };
        let support = files.par_iter().filter(may_wait);
        let helpers: Vec<_> =
            support.filter_map(|it| limits::contain("", || helper(it)).ok()?).collect();
        let best = |language| {
            let own: Vec<_> =
                helpers.iter().filter(|it| Language::of(it.path) == Some(language)).collect();
            let users = if own.len() > 1 { users(project, &files, &own) } else { vec![0] };
            let best = own
                .iter()
                .zip(users)
                .max_by_key(|(it, users)| (*users, it.kinds, Reverse(it.path)));
            best.map(|(it, _)| it.path.to_owned())
        };
        Language::ALL.into_iter().filter_map(best).collect()
    })
}

/// For each helper, how many files speak both of it and of something that it offers.
fn users(project: &Project, files: &[FileId], helpers: &[&Helper]) -> Vec<usize> {
    let used_in = |&file: &FileId| {
        let (path, text) = (project.path(file), project.read(file).unwrap_or_default());
        let is_used = |it: &&Helper| {
            let names = [stem(file_name(it.path)), file_name(folder(it.path))];
            Language::of(path) == Language::of(it.path)
                && it.names.iter().any(|it| text.contains(it))
                && (folder(path) == folder(it.path) || names.iter().any(|it| text.contains(it)))
        };
        helpers.iter().map(|it| usize::from(is_used(it))).collect()
    };
    let sum =
        |one: Vec<usize>, other: Vec<usize>| one.iter().zip(other).map(|(a, b)| a + b).collect();
    let tests = files.par_iter().filter(|it| !project.is_known_to_have_no_tests(**it));
    tests.map(used_in).reduce(|| vec![0; helpers.len()], sum)
}
