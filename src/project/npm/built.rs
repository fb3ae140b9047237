//! From a path in a package's build output to the source that it is built from.

use rustc_hash::FxHashMap;

use crate::model::{FileId, Language};
use crate::paths::{file_name, folders, is_within, join, stem};
use crate::project::Project;
use crate::project::cache::Cache;

/// The first word of an output folder's name.
const OUTPUTS: [&str; 8] = ["dist", "distribution", "lib", "build", "out", "output", "esm", "cjs"];
/// What tells a package's builds apart, as a folder or before the extension.
const VARIANTS: &str = "browser cjs commonjs d dev development es esm esnext legacy lib min mjs \
    modern module node prod production types umd";
const SOURCES: [&str; 4] = ["src", "source", "", "lib"];

/// By package, the source file that each name belongs to. A name that several have leads to none.
pub(super) type SourceNames = Cache<FxHashMap<String, Option<FileId>>>;

impl Project<'_> {
    pub(super) fn source_of(&self, output: &str) -> Option<FileId> {
        let is_package =
            |it: &&str| it.is_empty() || self.find(&join(it, "package.json")).is_some();
        let output = without_extension(output);
        folders(output).filter(is_package).find_map(|package| {
            self.as_configured(package, output)
                .or_else(|| self.by_convention(package, &output[package.len()..]))
        })
    }

    fn as_configured(&self, package: &str, output: &str) -> Option<FileId> {
        let mut builds = self.builds_in(package).filter(|(out, _)| is_within(output, out));
        builds.find_map(|(out, root)| {
            let inner = &output[out.len()..];
            let in_root = root.and_then(|root| self.script_or_index(&join(root, inner)));
            in_root.or_else(|| self.among_sources(package, inner))
        })
    }

    fn by_convention(&self, package: &str, inner: &str) -> Option<FileId> {
        let (first, rest) = first_name(inner.trim_start_matches('/'));
        let word = first.trim_start_matches(['.', '_']).split(['-', '_', '.']).next()?;
        let rest = (OUTPUTS.contains(&word) || is_variant(first)).then_some(rest);
        let mut shorter = std::iter::successors(rest, |rest| {
            Some(first_name(rest))
                .filter(|(first, _)| is_variant(first) || *first == "src")
                .map(|(_, rest)| rest)
        });
        shorter.find_map(|rest| self.among_sources(package, rest))
    }

    /// A bundler names its output after the entry file, and drops the folders.
    pub(super) fn source_named_as(&self, package: &str, output: &str) -> Option<FileId> {
        let names = self.npm.source_names.get(package, || {
            let mut names = FxHashMap::default();
            for file in self.starting_with(&(join(package, "src") + "/")) {
                if self.script(self.path(file)).is_some() {
                    let name = stem(file_name(self.path(file))).to_owned();
                    names.entry(name).and_modify(|it| *it = None).or_insert(Some(file));
                }
            }
            names
        });
        *names.get(Some(without_extension(file_name(output))).filter(|it| *it != "index")?)?
    }

    pub(super) fn among_sources(&self, package: &str, inner: &str) -> Option<FileId> {
        SOURCES.iter().find_map(|it| self.script_or_index(&join(&join(package, it), inner)))
    }
}

fn first_name(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn is_variant(name: &str) -> bool {
    let word = name.split('-').next().unwrap_or(name);
    let plain = word.trim_end_matches(|it: char| it.is_ascii_digit());
    VARIANTS.split(' ').any(|it| it == plain)
}

/// `wait.esm.js` and `wait.d.ts` are both built from `wait`.
pub(super) fn without_extension(path: &str) -> &str {
    if Language::of(path).is_none() {
        return path;
    }
    let mut path = stem(path);
    while path.rsplit_once('.').is_some_and(|(_, last)| is_variant(last)) {
        path = stem(path);
    }
    path
}
