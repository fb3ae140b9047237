//! What a later scan can take over: all that rests on one file's text, or on no source file at all.

use std::sync::OnceLock;

use super::Parsed;
use super::npm::Npm;
use super::skim::Skim;
use crate::model::{FileId, Language};
use crate::vocabulary::Vocabulary;

pub(crate) struct Memory {
    pub(super) files: Vec<OnceLock<Box<Parsed>>>,
    pub(super) skims: Vec<OnceLock<Skim>>,
    pub(super) vocabularies: [OnceLock<Vocabulary>; Language::ALL.len()],
    pub(super) npm: Npm,
}

impl Memory {
    pub(crate) fn new(files: usize) -> Self {
        Self {
            files: (0..files).map(|_| OnceLock::new()).collect(),
            skims: (0..files).map(|_| OnceLock::new()).collect(),
            vocabularies: Default::default(),
            npm: Npm::default(),
        }
    }

    /// For a file whose text has changed.
    pub(crate) fn forget(&mut self, file: FileId) {
        self.files[file].take();
        self.skims[file].take();
    }
}
