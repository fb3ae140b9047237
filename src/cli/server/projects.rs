//! The projects that the open files belong to, each opened again when the disk changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::cli::project::Project;
use crate::cli::root;
use crate::editor::Workspace;
use crate::model::Language;
use crate::ratchet::Baseline;
use crate::source::{Git, Source, Watched};

pub(super) struct Projects {
    given_root: Option<PathBuf>,
    /// Those that the editor has open. With none, every file is served.
    folders: Vec<PathBuf>,
    by_root: BTreeMap<PathBuf, Opened>,
}

pub(super) struct Opened {
    pub disk: Arc<Watched>,
    /// Or what is wrong with its configuration or baseline.
    pub workspace: Result<Arc<Workspace>, String>,
}

impl Projects {
    pub(super) fn new(given_root: Option<&Path>, folders: Vec<PathBuf>) -> Self {
        let folders = folders.iter().map(|it| root::resolve(it)).collect();
        Self { given_root: given_root.map(Path::to_owned), folders, by_root: BTreeMap::new() }
    }

    /// A source file's root and its path from there, unless it is only being visited, as a dependency is.
    pub(super) fn locate(&self, file: &Path) -> Option<(PathBuf, String)> {
        let (root, scope) = root::locate(self.given_root.as_deref(), &[file.to_owned()]).ok()?;
        let overlaps = |it: &PathBuf| it.starts_with(&root) || root.starts_with(it);
        let path = scope.paths().first().filter(|it| Language::of(it).is_some())?.clone();
        (self.folders.is_empty() || self.folders.iter().any(overlaps)).then_some((root, path))
    }

    pub(super) fn get(&mut self, root: &Path) -> &Opened {
        self.by_root.entry(root.to_owned()).or_insert_with(|| open(root))
    }

    /// Has a project listed again if a file is on the disk and not in it, as the file may be new.
    pub(super) fn expect(&mut self, root: &Path, path: &str) {
        if self.by_root.get(root).is_some_and(|it| it.disk.passes_over(path)) {
            self.by_root.remove(root);
        }
    }

    /// Forgets those that are not in use or whose files have changed, and gives their roots.
    pub(super) fn drop_outdated(&mut self, is_used: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let outdated =
            self.by_root.extract_if(.., |root, it| !is_used(root) || it.disk.is_outdated());
        outdated.map(|(root, _)| root).collect()
    }
}

fn open(root: &Path) -> Opened {
    let mut project = Project::on_disk(root.to_owned());
    let disk = Arc::new(Watched::new(root, project.tree));
    project.tree = disk.clone();
    let git = Git::holding(root).ok();
    git.iter().flat_map(Git::state_files).for_each(|it| disk.watch(&it.to_string_lossy()));
    Opened {
        disk,
        workspace: workspace(project, git).map(Arc::new).map_err(|it| format!("{it:#}")),
    }
}

/// With no baseline, every finding is new.
fn workspace(mut project: Project, git: Option<Git>) -> Result<Workspace> {
    project.configure()?;
    let path = project.config.baseline();
    let baseline =
        project.read(path)?.map(|it| Baseline::parse_larger_side(path, &it)).transpose()?;
    Ok(Workspace::new(project.tree, project.config, baseline.unwrap_or_default(), git))
}
