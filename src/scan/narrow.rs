//! A scan of just the files whose findings a change can alter, so that its cost follows the change.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::config::Config;
use crate::finding::Scan;
use crate::model::Language;
use crate::paths::{extension, file_name, stem};
use crate::project::{Project, ends_name, is_setting, names_in, places_modules};
use crate::rules::{Tier, shared_temp_path};
use crate::source::Source;
use crate::timeouts::GLOBAL_TIMEOUT;
use crate::vocabulary::words;

pub struct Narrow {
    /// Sorted. No other file can call into these, or be changed by them but for the scan's `spills`.
    pub paths: Vec<String>,
    pub scan: Scan,
}

/// `edited` are the paths that differ from `base`, and `also` are to be counted although they do not.
/// Gives nothing if the change may reach any file.
pub fn narrow(
    now: &dyn Source,
    base: &dyn Source,
    config: &Config,
    edited: &[String],
    also: &BTreeSet<String>,
) -> Option<Narrow> {
    let is_kept = |path: &str| now.has(path) && base.has(path);
    // A link can stand for anything, and this rule asks which files the project has.
    let counts_files = config.top_tier(shared_temp_path::RULE.id) == Tier::Gated;
    (now.links() == base.links() && (!counts_files || edited.iter().all(|it| is_kept(it))))
        .then_some(())?;
    let is_inert = |path: &str| now.has(path) && cannot_bear_on_code(path);
    let edited = edited.iter().filter(|it| *it != config.baseline() && !is_inert(it));
    let paths: BTreeSet<_> = edited.chain(also).map(String::as_str).collect();
    paths.iter().all(|it| Language::of(it).is_some() && !bears_on_everything(it)).then_some(())?;
    if paths.is_empty() {
        return Some(Narrow { paths: Vec::new(), scan: Scan::default() });
    }
    let files = with_texts(paths.iter().copied(), [now, base])?;
    let reaches_far = |text: &String| text.contains(GLOBAL_TIMEOUT) || places_modules(text);
    files.iter().all(|(_, texts)| !texts.iter().any(reaches_far)).then_some(())?;

    super::with_project(now, config, |project| {
        let new_or_gone: Vec<_> = paths.iter().copied().filter(|it| !is_kept(it)).collect();
        new_or_gone.iter().all(|it| !project.decides_its_folder(it, is_kept)).then_some(())?;
        let named = with_texts(named_by_edits(project, &files).into_iter(), [now, base])?;
        let files = [files, named].concat();
        let dependants = project.dependants(&files)?.into_iter().map(|it| project.path(it));
        let all: BTreeSet<_> = dependants
            .chain(paths.iter().copied())
            .chain(super::settings::governing(project, &new_or_gone))
            .collect();
        let paths: Vec<_> = all.into_iter().map(str::to_owned).collect();
        let mut scan = super::scan_project(project, now, config, &paths, &paths);
        super::merge::add_broken_settings(&mut scan, project, now);
        Some(Narrow { paths, scan })
    })
}

/// Each path with its text in the trees that have it, if all can be read.
fn with_texts<'p>(
    paths: impl Iterator<Item = &'p str>,
    trees: [&dyn Source; 2],
) -> Option<Vec<(&'p str, Vec<String>)>> {
    let texts =
        |path| trees.iter().filter(move |it| it.has(path)).map(move |it| it.text(path).ok());
    paths.map(|path| Some((path, texts(path).collect::<Option<_>>()?))).collect()
}

/// Whether a file is of a kind that no scan reads, nor takes as a mark of what lies beside it.
fn cannot_bear_on_code(path: &str) -> bool {
    let is_inert = |it| words().inert_extensions.has_any_case(it);
    extension(path).is_some_and(is_inert)
        && stem(file_name(path)) != "LICENSE"
        && !bears_on_everything(path)
}

fn bears_on_everything(path: &str) -> bool {
    is_setting(path) || words().task_files.ends(path) || words().workflow_folders.starts(path)
}

/// The scripts and fixtures that an edit starts or stops naming, which decides what they are taken for.
fn named_by_edits<'p>(project: &Project<'p>, files: &[(&str, Vec<String>)]) -> Vec<&'p str> {
    let mut names = FxHashSet::default();
    for (_, texts) in files {
        let [one, other] = [0, 1].map(|at| -> FxHashSet<_> {
            texts.get(at).into_iter().flat_map(|it| names_in(it)).collect()
        });
        names.extend(one.symmetric_difference(&other).copied());
    }
    let is_named = |path: &str| {
        let name = file_name(path);
        // Only the last word of a name counts.
        let word = name.rsplit(ends_name).next();
        [word.unwrap_or(name), stem(name)].iter().any(|it| names.contains(it))
    };
    let named = project.below("").filter(|it| is_named(project.path(*it)));
    named.filter(|it| project.is_judged_by_mentions(*it)).map(|it| project.path(it)).collect()
}
