//! A source with some of its files replaced, and some added.

use std::collections::BTreeMap;
use std::io;

use super::Source;

pub struct Overlay<'a> {
    base: &'a dyn Source,
    files: &'a BTreeMap<String, String>,
    paths: Vec<String>,
}

impl<'a> Overlay<'a> {
    pub fn new(base: &'a dyn Source, files: &'a BTreeMap<String, String>) -> Self {
        let mut paths: Vec<_> = base.paths().iter().chain(files.keys()).cloned().collect();
        paths.sort_unstable();
        paths.dedup();
        Self { base, files, paths }
    }
}

impl Source for Overlay<'_> {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn links(&self) -> &[String] {
        self.base.links()
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.get(path).map_or_else(|| self.base.read(path), |it| Ok(it.clone().into_bytes()))
    }

    fn is_unfetched(&self, path: &str) -> bool {
        self.base.is_unfetched(path)
    }

    fn exists(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.base.exists(path)
    }
}
