//! The files on disk: those that `git add --all` would leave in the index.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::snapshot::OnDisk;
use super::walk::{Listing, walk};
use super::{Git, PACKAGES, Snapshot, Source, side_by_side};

pub struct WorkingTree {
    root: PathBuf,
    listing: Listing,
    /// It also stands in for the files outside a sparse checkout.
    index: Option<Arc<Snapshot>>,
}

impl WorkingTree {
    /// Git is optional. It has nothing to say about a folder that its repository ignores.
    pub fn open(root: &Path) -> Self {
        let (mut listing, index) = match ask_git(root) {
            Ok((listing, index)) if !listing.files.is_empty() => (listing, Some(Arc::new(index))),
            _ => (walk(root), None),
        };
        listing.files.sort_unstable();
        listing.files.dedup();
        listing.links.sort_unstable();
        listing.failures.sort_unstable();
        Self { root: root.to_owned(), listing, index }
    }

    pub fn index(&self) -> Option<&Arc<Snapshot>> {
        self.index.as_ref()
    }

    /// The index, if a file is there and a sparse checkout keeps it off the disk.
    fn stand_in(&self, path: &str) -> Option<&Snapshot> {
        self.index.as_deref().filter(|index| index.is_outside_checkout(path))
    }
}

fn ask_git(root: &Path) -> Result<(Listing, Snapshot)> {
    let git = Arc::new(Git::holding(root)?);
    let others = ["ls-files", "--others", "--exclude-standard", "--exclude", PACKAGES];
    let (others, index) = side_by_side(|| git.list(&others), || Snapshot::index(Arc::clone(&git)));
    let index = index?;
    let mut listing = Listing::default();
    // Git names another repository by its folder.
    let mut unsure: Vec<_> = others?.into_iter().filter(|path| !path.ends_with('/')).collect();
    unsure.extend_from_slice(index.links());
    unsure.extend_from_slice(index.announced());
    for (path, state) in index.states() {
        match state {
            OnDisk::Same | OnDisk::Outside | OnDisk::Unfetched => listing.files.push(path.clone()),
            OnDisk::Unsure => unsure.push(path.clone()),
        }
    }
    for path in unsure {
        match root.join(&path).symlink_metadata() {
            Ok(found) if found.is_symlink() => listing.links.push(path),
            Ok(found) if !found.is_file() => {}
            Err(error) if is_absent(&error) && !is_misnamed(&path) => {}
            _ => listing.files.push(path),
        }
    }
    Ok((listing, index))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// A name that is not UTF-8 is listed as near as it can be spelled, and fails when it is read. So
/// it is reported if the scan needs it, and is harmless otherwise.
fn is_misnamed(path: &str) -> bool {
    path.contains(char::REPLACEMENT_CHARACTER)
}

impl Source for WorkingTree {
    fn paths(&self) -> &[String] {
        &self.listing.files
    }

    fn links(&self) -> &[String] {
        &self.listing.links
    }

    fn unlisted(&self) -> &[(String, String)] {
        &self.listing.failures
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        super::read_from_disk(&self.root.join(path)).or_else(|error| match self.stand_in(path) {
            Some(index) => index.read(path),
            None if is_misnamed(path) => {
                Err(io::Error::other("its name is not UTF-8, so rename it"))
            }
            None => Err(error),
        })
    }

    fn is_unfetched(&self, path: &str) -> bool {
        self.index.as_ref().is_some_and(|index| index.is_unfetched(path))
    }

    fn exists(&self, path: &str) -> bool {
        self.has(path) || self.root.join(path).is_file()
    }
}
