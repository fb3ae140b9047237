//! The part of a project that a command was asked about.

use crate::paths::within_and_above;

/// Files and folders, relative to the root. With none, the scope is the whole project.
#[derive(Debug, Default)]
pub struct Scope(Vec<String>);

impl Scope {
    pub fn new(mut paths: Vec<String>) -> Self {
        if paths.iter().any(String::is_empty) {
            return Self::default();
        }
        paths.sort();
        paths.dedup();
        Self(paths)
    }

    pub fn paths(&self) -> &[String] {
        &self.0
    }

    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, path: &str) -> bool {
        let is_named = |it: &str| self.0.binary_search_by(|named| named.as_str().cmp(it)).is_ok();
        self.is_whole() || within_and_above(path).chain(["."]).any(is_named)
    }
}

/// Whether `path` is `outer` or lies in it. The root is spelled `.`.
pub fn covers(outer: &str, path: &str) -> bool {
    let rest = path.strip_prefix(outer);
    outer == "." || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
