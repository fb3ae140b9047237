//! Where files come from. A scan sees only a [`Source`], so every mode runs the same scan.

mod git;
mod snapshot;
mod working_tree;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::lang::limits::check_size;

pub use git::{Commit, Git};
pub use snapshot::Snapshot;
pub use working_tree::WorkingTree;

pub trait Source: Send + Sync {
    /// Every file of the project, sorted, relative to the root and spelled with `/`.
    fn paths(&self) -> &[String];

    /// Folders that could not be listed, each with the cause.
    fn unlisted(&self) -> &[(String, String)] {
        &[]
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The id under which git stores a file's content, where that is known without reading it.
    fn blob_id(&self, _path: &str) -> Option<&str> {
        None
    }

    fn has(&self, path: &str) -> bool {
        self.paths().binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }

    fn text(&self, path: &str) -> io::Result<String> {
        let bytes = self.read(path)?;
        check_size(bytes.len() as u64)?;
        Ok(decode(&bytes))
    }
}

/// Refuses a file that is too large without reading it.
fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    // A bare `File` would ask for its size again.
    file.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Turns a file's bytes into text, honouring a byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
