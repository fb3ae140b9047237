//! A source that stays as it was first read, and can tell when the disk has moved on.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::Source;
use crate::paths::{file_name, folders};

/// When a file or folder was last changed, and its size. Nothing if it is not there.
type Stamp = Option<(SystemTime, u64)>;

type Seen = BTreeMap<String, (Stamp, Option<Arc<[u8]>>)>;

pub struct Watched {
    root: PathBuf,
    base: Arc<dyn Source>,
    /// Every folder, and each file that was asked for, with its content if it has been read.
    seen: Mutex<Seen>,
}

impl Watched {
    pub fn new(root: &Path, base: Arc<dyn Source>) -> Self {
        let watched = Self { root: root.to_owned(), base, seen: Mutex::default() };
        let all: BTreeSet<_> =
            watched.paths().iter().flat_map(|it| folders(it)).chain([""]).collect();
        let ignores = watched.paths().iter().filter(|it| file_name(it) == ".gitignore");
        all.into_iter().chain(ignores.map(String::as_str)).for_each(|it| watched.watch(it));
        watched
    }

    /// The path is from the root, or else a full one.
    pub fn watch(&self, path: &str) {
        if !self.seen().contains_key(path) {
            let stamp = self.stamp(path);
            self.seen().entry(path.to_owned()).or_insert((stamp, None));
        }
    }

    pub fn is_outdated(&self) -> bool {
        self.seen().iter().any(|(path, (stamp, _))| self.stamp(path) != *stamp)
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stamp(&self, path: &str) -> Stamp {
        let found = self.root.join(path).metadata().ok()?;
        Some((found.modified().ok()?, found.len()))
    }
}

impl Source for Watched {
    fn paths(&self) -> &[String] {
        self.base.paths()
    }

    fn links(&self) -> &[String] {
        self.base.links()
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let known = self.seen().get(path).and_then(|(_, content)| content.clone());
        if let Some(content) = known {
            return Ok(content.to_vec());
        }
        self.watch(path);
        let content = self.base.read(path)?;
        self.seen().entry(path.to_owned()).or_default().1 = Some(content.as_slice().into());
        Ok(content)
    }

    fn is_unfetched(&self, path: &str) -> bool {
        self.base.is_unfetched(path)
    }

    fn exists(&self, path: &str) -> bool {
        self.base.exists(path)
    }
}
