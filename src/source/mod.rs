//! Where files come from. A scan sees only a [`Source`], so every mode runs the same scan.
//!
//! In a repository, git says which files there are, so the working tree, the index and a commit agree.

mod git;
mod ignores;
mod overlay;
mod snapshot;
mod walk;
mod watched;
mod working_tree;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::lang::limits::check_size;

pub use git::{Commit, Git};
pub use ignores::is_ignored;
pub use overlay::Overlay;
pub use snapshot::Snapshot;
pub use watched::Watched;
pub use working_tree::WorkingTree;

/// Installed packages are never listed, even where git tracks them.
const PACKAGES: &str = "node_modules";

pub trait Source: Send + Sync {
    /// Every plain file of the project, sorted, relative to the root and spelled with `/`.
    fn paths(&self) -> &[String];

    /// The symbolic links, sorted.
    fn links(&self) -> &[String] {
        &[]
    }

    /// Folders that could not be listed, each with the cause.
    fn unlisted(&self) -> &[(String, String)] {
        &[]
    }

    /// Reads any file that [`exists`](Self::exists), following links.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The id under which git stores one of [`paths`](Self::paths), where that is known without reading it.
    fn blob_id(&self, _index: usize) -> Option<&str> {
        None
    }

    /// Whether a file is outside a sparse checkout of a partial clone, so that this machine has no copy.
    fn is_unfetched(&self, _path: &str) -> bool {
        false
    }

    /// Whether there is such a file, even one that is not listed, such as a link.
    fn exists(&self, path: &str) -> bool {
        self.has(path)
    }

    fn has(&self, path: &str) -> bool {
        self.paths().binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }

    /// Whether a file is there and is not listed.
    fn passes_over(&self, path: &str) -> bool {
        !self.has(path) && self.exists(path)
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
    // A bare `File` would ask for its size again, and read once more to find its end.
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Turns a file's bytes into text, honouring a byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Turns text into bytes, with the byte order mark and the encoding that other bytes have.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(model).unwrap_or((encoding_rs::UTF_8, 0));
    let mut bytes = model[..mark].to_vec();
    match encoding {
        it if it == encoding_rs::UTF_16LE => {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes))
        }
        it if it == encoding_rs::UTF_16BE => {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes))
        }
        _ => bytes.extend(text.bytes()),
    }
    bytes
}

/// Runs two jobs that mostly wait for git at the same time.
pub(crate) fn side_by_side<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    std::thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}
