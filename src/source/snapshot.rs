//! The index or a commit, read with no checkout. A file that is the same on disk is read from there,
//! which is several times quicker than unpacking it.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::git::Stored;
use super::{Git, PACKAGES, Source, read_from_disk, side_by_side};
use crate::paths::{folder, folders, is_within, join};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

pub struct Snapshot {
    git: Arc<Git>,
    /// The commit, if this is not the index.
    commit: Option<String>,
    paths: Vec<String>,
    blobs: Vec<Blob>,
    links: Vec<String>,
    /// What `git add --intent-to-add` has named, which a commit would not hold.
    announced: Vec<String>,
    /// Some file may be [`OnDisk::Unfetched`].
    is_partial: bool,
}

/// Looks up paths that are asked for in order, in one pass over a sorted list.
struct Cursor<'a> {
    paths: &'a [String],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn new(paths: &'a [String]) -> Self {
        Self { paths, at: 0 }
    }

    fn find(&mut self, path: &str) -> Option<usize> {
        self.at += self.paths[self.at..].iter().take_while(|it| it.as_str() < path).count();
        (self.paths.get(self.at)? == path).then_some(self.at)
    }
}

struct Blob {
    id: String,
    state: OnDisk,
}

/// How the file on disk compares with what git stores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnDisk {
    Same,
    /// It may be edited, gone or something else.
    Unsure,
    /// A sparse checkout leaves it out.
    Outside,
    /// A partial clone has not fetched it either.
    Unfetched,
}

impl Snapshot {
    /// What the next commit would hold. In a hook, git says which index that is.
    pub fn index(git: Arc<Git>) -> Result<Self> {
        let (differing, stored) =
            side_by_side(|| git.unstaged(), || git.stored(None, git.prefix()));
        let differing: FxHashMap<_, _> = differing?.into_iter().collect();
        let state = |it: &Stored| match it.tag {
            'H' if !differing.contains_key(&it.path) => OnDisk::Same,
            'S' | 's' if git.on_disk(&it.path).symlink_metadata().is_err() => OnDisk::Outside,
            _ => OnDisk::Unsure,
        };
        let (announced, stored): (Vec<_>, Vec<_>) =
            stored?.into_iter().partition(|it| differing.get(&it.path) == Some(&'A'));
        let mut index = Self::new(Arc::clone(&git), None, stored, state);
        index.announced = announced.into_iter().map(|it| it.path).collect();
        let outside = || index.blobs.iter().filter(|it| it.state == OnDisk::Outside);
        let missing = git.missing(outside().map(|it| it.id.as_str()).collect())?;
        for blob in index.blobs.iter_mut().filter(|it| missing.contains(&it.id)) {
            if blob.state == OnDisk::Outside {
                blob.state = OnDisk::Unfetched;
            }
        }
        Ok(Self { is_partial: !missing.is_empty(), ..index })
    }

    /// A commit of the same repository; with none, the empty tree before the first.
    pub fn commit(&self, commit: Option<&str>) -> Result<Self> {
        let stored = commit.map(|_| self.git.stored(commit, self.git.prefix())).transpose()?;
        Ok(self.beside(commit.map(str::to_owned), stored.unwrap_or_default()))
    }

    /// The index, and the commit that it is to follow.
    pub fn index_and_head(git: Arc<Git>) -> Result<(Self, Self)> {
        let list = || {
            let head = git.commit("HEAD");
            let stored = head.as_deref().map(|it| git.stored(Some(it), git.prefix())).transpose();
            (head, stored)
        };
        let ((head, stored), index) = side_by_side(list, || Self::index(Arc::clone(&git)));
        let index = index?;
        let head = index.beside(head, stored?.unwrap_or_default());
        Ok((index, head))
    }

    fn beside(&self, commit: Option<String>, stored: Vec<Stored>) -> Self {
        let mut own = Cursor::new(&self.paths);
        let state = |it: &Stored| match own.find(&it.path).map(|at| &self.blobs[at]) {
            Some(blob) if blob.id == it.id => blob.state,
            _ => OnDisk::Unsure,
        };
        Self {
            is_partial: self.is_partial,
            ..Self::new(Arc::clone(&self.git), commit, stored, state)
        }
    }

    fn new(
        git: Arc<Git>,
        commit: Option<String>,
        mut stored: Vec<Stored>,
        mut state: impl FnMut(&Stored) -> OnDisk,
    ) -> Self {
        stored.retain(|it| {
            !(it.path.contains(PACKAGES) && it.path.split('/').any(|it| it == PACKAGES))
        });
        stored.sort_by(|one, other| one.path.cmp(&other.path));
        stored.dedup_by(|one, other| one.path == other.path);
        let links = stored.extract_if(.., |it| it.is_link).map(|it| it.path).collect();
        let entry = |it: Stored| {
            let state = state(&it);
            (it.path, Blob { id: it.id, state })
        };
        let (paths, blobs) = stored.into_iter().map(entry).unzip();
        Self { git, commit, paths, blobs, links, announced: Vec::new(), is_partial: false }
    }

    pub fn git(&self) -> &Git {
        &self.git
    }

    /// The commit's id; nothing for the index and the empty tree.
    pub fn id(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    fn blob(&self, path: &str) -> Option<&Blob> {
        self.paths.binary_search_by(|it| it.as_str().cmp(path)).ok().map(|index| &self.blobs[index])
    }

    pub(super) fn states(&self) -> impl Iterator<Item = (&String, OnDisk)> {
        self.paths.iter().zip(self.blobs.iter().map(|it| it.state))
    }

    pub(super) fn announced(&self) -> &[String] {
        &self.announced
    }

    pub fn is_outside_checkout(&self, path: &str) -> bool {
        self.blob(path).is_some_and(|it| matches!(it.state, OnDisk::Outside | OnDisk::Unfetched))
    }

    /// The sorted paths that differ between this and another source.
    pub fn changes(&self, other: &dyn Source) -> Vec<String> {
        let mut theirs = Cursor::new(other.paths());
        let mut is_same =
            |path: &String, blob: &Blob| match theirs.find(path).map(|it| other.blob_id(it)) {
                None => false,
                Some(Some(id)) => id == blob.id,
                // Git also lists a file that was only touched.
                Some(None) => {
                    blob.state != OnDisk::Unsure
                        || self.read(path).ok().is_some_and(|it| other.read(path).ok() == Some(it))
                }
            };
        let differing =
            self.paths.iter().zip(&self.blobs).filter(|it| !is_same(it.0, it.1)).map(|it| it.0);
        let mut own = Cursor::new(&self.paths);
        let added = other.paths().iter().filter(|path| own.find(path).is_none());
        let linked = other.links().iter().filter(|path| self.links.binary_search(path).is_err());
        let mut changed: Vec<_> = differing.chain(added).chain(linked).cloned().collect();
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    /// Where a path leads when its links are followed in this tree, spelled from the repository's top.
    pub fn destination(&self, path: &str) -> String {
        self.follow(path).map_or_else(|_| join(self.git.prefix(), path), |(path, _)| path)
    }

    /// The same, with the id of the file there if the tree has one. A link may lead out of the project.
    fn follow(&self, path: &str) -> io::Result<(String, Option<String>)> {
        if !self.links.iter().any(|link| is_within(path, link)) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let stored = self.git.stored(self.id(), "").map_err(io::Error::other)?;
        let stored: BTreeMap<_, _> = stored.iter().map(|it| (it.path.as_str(), it)).collect();
        let mut path = join(self.git.prefix(), path);
        for _ in 0..MOST_LINKS {
            let found =
                std::iter::once(path.as_str()).chain(folders(&path)).find_map(|it| stored.get(it));
            let Some(link) = found.filter(|it| it.is_link) else {
                let id = found.filter(|it| it.path == path).map(|it| it.id.clone());
                return Ok((path, id));
            };
            let target = super::decode(&self.git.blob(&link.id)?) + &path[link.path.len()..];
            if target.starts_with('/') {
                return Ok((target, None));
            }
            path = join(folder(&link.path), &target);
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

impl Source for Snapshot {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn links(&self) -> &[String] {
        &self.links
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let on_disk = || read_from_disk(&self.git.on_disk(path));
        match self.blob(path) {
            Some(Blob { id, state: OnDisk::Same }) => on_disk().or_else(|_| self.git.blob(id)),
            Some(Blob { state: OnDisk::Unfetched, .. }) => {
                Err(io::Error::other("it is outside the sparse checkout, and was not fetched"))
            }
            Some(blob) => self.git.blob(&blob.id),
            None => match self.follow(path)? {
                (_, Some(id)) => self.git.blob(&id),
                // What lies outside the repository is the same for every commit.
                (end, None) if end.starts_with('/') || end.starts_with("../") => on_disk(),
                _ => Err(io::ErrorKind::NotFound.into()),
            },
        }
    }

    fn blob_id(&self, index: usize) -> Option<&str> {
        Some(&self.blobs[index].id)
    }

    fn is_unfetched(&self, path: &str) -> bool {
        self.is_partial && self.blob(path).is_some_and(|it| it.state == OnDisk::Unfetched)
    }

    fn exists(&self, path: &str) -> bool {
        self.has(path) || self.read(path).is_ok()
    }
}
