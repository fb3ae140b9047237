//! The files on disk. The list depends only on what a clone would hold, never on a person's own
//! git settings, so that a laptop and CI count the same files.

use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::config;

pub struct WorkingTree {
    root: PathBuf,
    paths: Vec<String>,
    unlisted: Vec<(String, String)>,
    /// Files whose name is not UTF-8. They are listed under an approximate name and fail when
    /// read, so that one is reported if the scan needs it and is harmless otherwise.
    misnamed: Vec<String>,
}

impl WorkingTree {
    pub fn open(root: &Path) -> Self {
        let mut tree = Self {
            root: root.to_owned(),
            paths: Vec::new(),
            unlisted: Vec::new(),
            misnamed: Vec::new(),
        };
        for entry in walk(root) {
            match entry {
                Ok(entry) => tree.add_file(&entry),
                Err(error) => tree.add_failure(&error),
            }
        }
        tree.paths.sort_unstable();
        tree.paths.dedup();
        tree.unlisted.sort_unstable();
        tree
    }

    fn add_file(&mut self, entry: &DirEntry) {
        if !entry.file_type().is_some_and(|kind| kind.is_file()) {
            return;
        }
        let Ok(path) = entry.path().strip_prefix(&self.root) else {
            return;
        };
        if path.to_str().is_none() {
            self.misnamed.push(spell(path));
        }
        self.paths.push(spell(path));
    }

    fn add_failure(&mut self, error: &ignore::Error) {
        // The other kind of error is a bad line in a .gitignore, which git skips too.
        let Some(cause) = error.io_error() else {
            return;
        };
        let folder = failed_path(error)
            .and_then(|path| path.strip_prefix(&self.root).ok())
            .filter(|path| !path.as_os_str().is_empty())
            .map_or_else(|| ".".to_owned(), spell);
        self.unlisted.push((folder, cause.to_string()));
    }
}

impl super::Source for WorkingTree {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn unlisted(&self) -> &[(String, String)] {
        &self.unlisted
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if self.misnamed.iter().any(|name| name == path) {
            return Err(io::Error::other("its name is not UTF-8, so rename it"));
        }
        super::read_from_disk(&self.root.join(path))
    }
}

fn walk(root: &Path) -> mpsc::Receiver<Result<DirEntry, ignore::Error>> {
    let in_repository = root.ancestors().any(is_repository);
    let (sender, receiver) = mpsc::channel();
    WalkBuilder::new(root)
        .standard_filters(false)
        .git_ignore(true)
        // Together these read the .gitignore files above the root as far up as the repository
        // goes, and none at all above a root that is in no repository.
        .parents(in_repository)
        .require_git(in_repository)
        .filter_entry(move |entry| belongs_to_project(entry, in_repository))
        .build_parallel()
        .run(|| {
            Box::new(|entry| match sender.send(entry) {
                Ok(()) => WalkState::Continue,
                Err(_) => WalkState::Quit,
            })
        });
    receiver
}

fn belongs_to_project(entry: &DirEntry, in_repository: bool) -> bool {
    if entry.file_name() == ".git" || entry.file_name() == "node_modules" {
        return false;
    }
    if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
        return true;
    }
    // A submodule or linked work tree is checked out on some machines and not on others.
    let is_other_checkout = in_repository && is_repository(entry.path());
    !is_other_checkout && !entry.path().join(config::FILE_NAME).is_file()
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

fn failed_path(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => failed_path(err),
        _ => None,
    }
}

fn spell(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
