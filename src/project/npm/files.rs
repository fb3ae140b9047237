//! From a path as an import writes it to the file that is meant.

use crate::model::{FileId, Language};
use crate::paths::{join, stem};
use crate::project::Project;

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

impl Project<'_> {
    /// A file, a folder's entry point, or the source of either if it has yet to be built.
    pub(super) fn module_at(&self, path: &str) -> Option<FileId> {
        self.script_at(path)
            .or_else(|| self.main_of(path))
            .or_else(|| self.index_of(path))
            .or_else(|| self.source_of(path))
            .or_else(|| self.package_module(path, ""))
    }

    pub(super) fn script_or_index(&self, path: &str) -> Option<FileId> {
        self.script_at(path).or_else(|| self.index_of(path))
    }

    fn index_of(&self, folder: &str) -> Option<FileId> {
        self.with_extension(&join(folder, "index"), &EXTENSIONS)
    }

    /// TypeScript has an import name the file that the compiler will write.
    fn script_at(&self, path: &str) -> Option<FileId> {
        let as_written = match path.rsplit_once('.') {
            Some((stem, "js")) => self.with_extension(stem, &["ts", "tsx", "js", "jsx"]),
            Some((stem, "jsx")) => self.with_extension(stem, &["tsx", "jsx"]),
            Some((stem, "mjs")) => self.with_extension(stem, &["mts", "mjs"]),
            Some((stem, "cjs")) => self.with_extension(stem, &["cts", "cjs"]),
            _ => self.script(path),
        };
        as_written.or_else(|| self.with_extension(path, &EXTENSIONS))
    }

    fn with_extension(&self, stem: &str, extensions: &[&str]) -> Option<FileId> {
        extensions.iter().find_map(|extension| self.script(&format!("{stem}.{extension}")))
    }

    pub(super) fn script(&self, path: &str) -> Option<FileId> {
        let has_code =
            Language::of(path) == Some(Language::TypeScript) && !stem(path).ends_with(".d");
        has_code.then(|| self.find(path))?
    }
}
