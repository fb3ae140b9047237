//! The index or a commit, read with no checkout. A file that is the same on disk is read from there,
//! which is several times quicker than unpacking it.

use std::sync::Arc;
use std::{fs, io, thread};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Git, Source};
use crate::config;
use crate::project::paths::{file_name, folder, folders};

pub struct Snapshot {
    git: Arc<Git>,
    paths: Vec<String>,
    blobs: Vec<Blob>,
    /// Not listed, but readable. The default baseline is one, as its name makes its folder look like a project.
    left_out: FxHashMap<String, Blob>,
    /// Files that git tracks though a `.gitignore` covers them. The working tree leaves them out too.
    ignored: Arc<FxHashSet<String>>,
}

struct Blob {
    id: String,
    is_on_disk: bool,
}

impl Snapshot {
    /// What the next commit would hold. In a hook, git says which index that is.
    pub fn index(git: Arc<Git>) -> Result<Self> {
        let names = |args: &[&str]| {
            Ok::<FxHashSet<_>, anyhow::Error>(
                git.list(args, false)?.into_iter().map(|(_, path)| path).collect(),
            )
        };
        let (listed, edited, ignored) = thread::scope(|scope| {
            let edited = scope.spawn(|| names(&["diff-files", "--name-only"]));
            let ignored = scope.spawn(|| {
                names(&["ls-files", "--cached", "--ignored", "--exclude-per-directory=.gitignore"])
            });
            let joined = |task: thread::ScopedJoinHandle<_>| {
                task.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            (git.list(&["ls-files", "--stage", "-v"], true), joined(edited), joined(ignored))
        });
        let edited = edited?;
        let entry = |(details, path): (String, String)| {
            let [tag, mode, id, _stage] = details.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            // With any other tag, git was told not to look at the file on disk.
            let is_on_disk = tag == "H" && !edited.contains(&path);
            is_plain_file(mode).then(|| (path, Blob { id: id.to_owned(), is_on_disk }))
        };
        Ok(Self::new(git, listed?.into_iter().filter_map(entry).collect(), Arc::new(ignored?)))
    }

    /// A commit of the same repository; with none, the empty tree before the first.
    pub fn commit(&self, commit: Option<&str>) -> Result<Self> {
        let listed =
            commit.map(|commit| self.git.list(&["ls-tree", "-r", commit], true)).transpose()?;
        let entry = |(details, path): (String, String)| {
            let (mode, id) = (details.split(' ').next()?, details.rsplit(' ').next()?);
            let is_on_disk = self.blob(&path).is_some_and(|blob| blob.is_on_disk && blob.id == id);
            is_plain_file(mode).then(|| (path, Blob { id: id.to_owned(), is_on_disk }))
        };
        let entries = listed.into_iter().flatten().filter_map(entry).collect();
        Ok(Self::new(Arc::clone(&self.git), entries, Arc::clone(&self.ignored)))
    }

    fn new(
        git: Arc<Git>,
        mut entries: Vec<(String, Blob)>,
        ignored: Arc<FxHashSet<String>>,
    ) -> Self {
        let configs = entries
            .iter()
            .filter(|(path, _)| file_name(path) == config::FILE_NAME && path.contains('/'));
        let nested: Vec<String> = configs.map(|(path, _)| folder(path).to_owned()).collect();
        let is_foreign = |path: &str| {
            path.contains("node_modules/")
                || !nested.is_empty()
                    && folders(path).any(|it| nested.iter().any(|nested| nested == it))
        };
        let left_out = entries
            .extract_if(.., |(path, _)| ignored.contains(path) || is_foreign(path))
            .collect();
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        entries.dedup_by(|(one, _), (other, _)| one == other);
        let (paths, blobs) = entries.into_iter().unzip();
        Self { git, paths, blobs, left_out, ignored }
    }

    pub fn git(&self) -> &Git {
        &self.git
    }

    fn blob(&self, path: &str) -> Option<&Blob> {
        self.paths.binary_search_by(|it| it.as_str().cmp(path)).ok().map(|index| &self.blobs[index])
    }

    /// Whether git has the file though it is not listed here.
    pub fn leaves_out(&self, path: &str) -> bool {
        self.left_out.contains_key(path)
    }

    /// The sorted paths that differ between this and another source.
    pub fn changes(&self, other: &dyn Source) -> Vec<String> {
        let is_same = |path: &String| {
            let Some(blob) = self.blob(path) else { return false };
            match other.blob_id(path) {
                Some(id) => id == blob.id,
                // Git also lists a file that was only touched.
                None => {
                    other.has(path)
                        && (blob.is_on_disk
                            || self
                                .read(path)
                                .ok()
                                .is_some_and(|it| other.read(path).ok() == Some(it)))
                }
            }
        };
        let added = other.paths().iter().filter(|path| self.blob(path).is_none());
        let mut changed: Vec<_> =
            self.paths.iter().filter(|path| !is_same(path)).chain(added).cloned().collect();
        changed.sort_unstable();
        changed
    }
}

/// Links and submodules are not followed.
fn is_plain_file(mode: &str) -> bool {
    mode.starts_with("100")
}

impl Source for Snapshot {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let blob =
            self.blob(path).or_else(|| self.left_out.get(path)).ok_or(io::ErrorKind::NotFound)?;
        let from_disk = blob.is_on_disk.then(|| fs::read(self.git.on_disk(path)).ok()).flatten();
        from_disk.map_or_else(|| self.git.blob(&blob.id), Ok)
    }

    fn blob_id(&self, path: &str) -> Option<&str> {
        self.blob(path).map(|blob| blob.id.as_str())
    }
}
