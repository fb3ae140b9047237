//! `flakeratchet check --staged`, as a hook runs it: on every commit of every branch. Whatever is
//! wrong with the project, it stops only a commit that has a part in it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::args::Format;
use super::project::Project;
use super::{Outcome, check, console, describe, narrow, root};
use crate::config::{self, Config};
use crate::finding::Scan;
use crate::model::Language;
use crate::output::text::{Diagnostic, Level};
use crate::project::is_setting;
use crate::ratchet::Verdict;
use crate::source::{Git, Snapshot, Source, side_by_side};

pub(super) fn run(given_root: Option<&Path>, format: Format) -> Result<Outcome> {
    let root = match given_root.and_then(root::absent) {
        Some(root) if Git::holding(&root).is_ok_and(|git| git.has_known_project()) => root,
        _ => root::locate(given_root, &[])?.0,
    };
    let git = Arc::new(Git::holding(&root)?);
    let is_merge = || {
        crate::scan::warm_up();
        git.commit("MERGE_HEAD").is_some()
    };
    let (is_merge, trees) = side_by_side(is_merge, || Snapshot::index_and_head(Arc::clone(&git)));
    let (index, head) = trees?;
    let index = Arc::new(index);
    let mut project = Project::staged(root, Arc::clone(&index));
    let excuse = if is_merge {
        Diagnostic::new(Level::Note, "this is a merge commit, so it is left to CI to judge")
    } else if !is_adopted(index.as_ref()) && !is_adopted(&head) {
        unadopted(&project)
    } else {
        match judge(&mut project, &head, format) {
            Err(error)
                if !head
                    .changes(index.as_ref())
                    .iter()
                    .any(|it| bears_on_gate(it, &project.config)) =>
            {
                console::tell(&[describe(&error, Level::Warning)]);
                Diagnostic::new(Level::Note, "this commit changes no code or setting, so it passes")
            }
            outcome => return outcome,
        }
    };
    console::tell(&[excuse]);
    check::report(&project, &Scan::default(), &Verdict::default(), format)
}

fn judge(project: &mut Project, head: &Snapshot, format: Format) -> Result<Outcome> {
    project.configure()?;
    let baseline = project.baseline()?;
    // The other formats list the whole project's findings beside the verdict.
    if format == Format::Text
        && let Some(outcome) = narrow::judge(project, head, &baseline)
    {
        return outcome;
    }
    let mut scan = project.scan(&baseline);
    if !scan.problems.is_empty() {
        check::excuse_problems(&mut scan, &head.changes(project.tree.as_ref()));
    }
    check::judge(project, head, &scan, &baseline, format)
}

fn is_adopted(tree: &dyn Source) -> bool {
    tree.exists(config::FILE_NAME) || tree.exists(Config::default().baseline())
}

fn unadopted(project: &Project) -> Diagnostic<'static> {
    let shown =
        Diagnostic::new(Level::Note, "this branch has no baseline, so there is nothing to check");
    match project.root.join(config::FILE_NAME).exists() {
        true => shown
            .help(format!("to start gating it, `git add` {} and the baseline", config::FILE_NAME)),
        false => shown,
    }
}

fn bears_on_gate(path: &str, config: &Config) -> bool {
    Language::of(path).is_some()
        || is_setting(path)
        || path.ends_with(".toml")
        || path == config.baseline()
}
