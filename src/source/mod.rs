//! Where files come from. A scan sees only a [`Source`], so every mode runs the same scan.

mod working_tree;

use std::io;

pub use working_tree::WorkingTree;

pub trait Source: Sync {
    /// Every file of the project, sorted, relative to the root and spelled with `/`.
    fn paths(&self) -> &[String];

    /// Folders that could not be listed, each with the cause.
    fn unlisted(&self) -> &[(String, String)] {
        &[]
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
}

/// Turns a file's bytes into text, honouring a byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
