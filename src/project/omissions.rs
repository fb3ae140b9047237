//! Which source files a scan passes over. A file that declares tests is left out only if it is
//! plainly another project's code or a test's input, and then the scan says so.

use rustc_hash::FxHashSet;

use super::Choices;
use super::discover::is_for_tests;
use super::{Project, Standing, names_in};
use crate::finding::Omission;
use crate::model::{File, FileId, Language};
use crate::paths::{file_name, folder, folders, is_within, join, stem};
use crate::source::Source;

/// Folders that package managers fill.
const INSTALLED: [&str; 5] =
    ["bower_components", "jspm_packages", "site-packages", ".yarn", ".pnpm-store"];
/// Copies of other projects, if they lie beside a manifest or have their own. They are also ordinary words.
const VENDORED: [&str; 3] = ["vendor", "third_party", "third-party"];
/// Folders that no runner takes tests from.
const INPUTS: [&str; 5] =
    ["testdata", "__testfixtures__", "__snapshots__", "compile-fail", "compile_fail"];
/// Folders that hold inputs in some projects, and suites in others.
const FIXTURES: [&str; 4] = ["fixtures", "fixture", "__fixtures__", "test-data"];
/// Build output, when it lies beside a manifest.
const BUILT: [&str; 5] = ["build", "coverage", "dist", "out", "target"];
const MANIFESTS: [&str; 4] = ["package.json", "Cargo.toml", "deno.json", "go.mod"];
const LICENCES: [&str; 3] = ["LICENSE", "LICENSE.md", "LICENSE.txt"];
/// By which a tool marks a folder as its cache.
const CACHE_TAG: &str = "CACHEDIR.TAG";
const TYPE_TESTS: [&str; 4] = [".d", ".test-d", ".spec-d", ".tst"];

/// The outermost folders that have a configuration of their own. A baseline may have the same name.
pub(super) fn nested_projects<'s>(source: &'s dyn Source, config: &dyn Choices) -> Vec<&'s str> {
    let is_baseline = |path: &str| {
        let has_version = |text: String| text.lines().any(|it| it.starts_with("version ="));
        path == config.baseline() || source.text(path).is_ok_and(has_version)
    };
    let named = source.paths().iter().chain(source.links());
    let configs = named.filter(|it| file_name(it) == crate::paths::CONFIG && it.contains('/'));
    let mut nested: Vec<_> = configs.filter(|it| !is_baseline(it)).map(|it| folder(it)).collect();
    nested.sort_unstable();
    let all = nested.clone();
    nested.retain(|inner| !folders(inner).any(|outer| all.binary_search(&outer).is_ok()));
    nested
}

impl Project<'_> {
    /// Why a source file is not scanned, as far as that is known without parsing it.
    pub(crate) fn omission(&self, file: FileId) -> Option<Omission> {
        match self.standing(file) {
            Standing::Ignored => None,
            _ if self.config.excludes(self.path(file)) => Some(Omission::Excluded),
            Standing::LeftOut(why) => Some(why),
            _ => self.is_unfetched(file).then_some(Omission::Unfetched),
        }
    }

    pub(super) fn omitted_by_place(&self, file: FileId) -> Option<Omission> {
        let path = self.path(file);
        let is_compile_fail =
            || path.ends_with(".rs") && self.has(&format!("{}.stderr", stem(path)));
        let go_skips_it = path.ends_with(".go") && file_name(path).starts_with(['_', '.']);
        if folders(path).any(|it| self.nested.binary_search(&it).is_ok()) {
            Some(Omission::Nested)
        } else if folders(path).any(|it| self.holds_dependency(it, path)) {
            Some(Omission::Dependency)
        } else if TYPE_TESTS.iter().any(|end| stem(path).ends_with(end)) {
            Some(Omission::TypeTest)
        } else if stem(path).ends_with(".min") {
            Some(Omission::Generated)
        } else {
            let is_input = folders(path).any(|it| self.holds_input(it, file));
            (is_input || go_skips_it || is_compile_fail()).then_some(Omission::Input)
        }
    }

    fn has(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    fn has_any(&self, folder: &str, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(&join(folder, name)))
    }

    fn is_beside_manifest(&self, inner: &str) -> bool {
        folder(inner).is_empty() || self.has_any(folder(inner), &MANIFESTS)
    }

    fn holds_dependency(&self, outer: &str, path: &str) -> bool {
        let name = file_name(outer);
        let below = || folders(path).take_while(|it| it.len() >= outer.len());
        let is_a_project = |it| self.has_any(it, &MANIFESTS) || self.has_any(it, &LICENCES);
        // Go's module cache puts the version in the folder's name.
        let is_go_module = || name.contains("@v") && outer.contains("pkg/mod/");
        INSTALLED.contains(&name)
            || is_go_module()
            || VENDORED.contains(&name)
                && (self.is_beside_manifest(outer) || below().any(is_a_project))
            || self.is_set_apart(outer) && below().any(|it| self.has_any(it, &[CACHE_TAG]))
    }

    /// Among a suite's fixtures, a subfolder is a sample project, and so is a file that a test names.
    fn holds_input(&self, outer: &str, file: FileId) -> bool {
        let (name, path) = (file_name(outer), self.path(file));
        let is_of_a_suite = || name.starts_with("__") || folders(outer).any(is_for_tests);
        let is_named_by_a_test = || {
            let mentioned = self.folder_facts.mentioned.get(outer, || self.mentioned_around(outer));
            names_in(file_name(path)).any(|it| mentioned.contains(it))
        };
        INPUTS.contains(&name)
            || is_for_fixtures(name)
                && is_of_a_suite()
                && (folder(path) != outer
                    || self.seems_to_declare_tests(file) && is_named_by_a_test())
    }

    /// Whether it matters that other code names a file: a suite among fixtures is then an input, and
    /// a script is then a part of the tests.
    pub(crate) fn is_judged_by_mentions(&self, file: FileId) -> bool {
        let path = self.path(file);
        let is_script = || {
            Language::of(path) == Some(Language::TypeScript)
                && self.standing(file) == Standing::TestCode
                && self.read(file).is_ok_and(|it| !it.contains("export"))
        };
        match self.standing(file) {
            Standing::Ignored => false,
            _ if is_for_fixtures(file_name(folder(path))) && self.seems_to_declare_tests(file) => {
                true
            }
            _ => is_script() && !self.seems_to_declare_tests(file),
        }
    }

    fn mentioned_around(&self, fixtures: &str) -> FxHashSet<String> {
        let others = self.below(folder(fixtures)).filter(|&other| {
            Language::of(self.path(other)).is_some() && !is_within(self.path(other), fixtures)
        });
        let mut names = FxHashSet::default();
        for text in others.filter_map(|other| self.read(other).ok()) {
            names
                .extend(names_in(&text).filter(|it| Language::of(it).is_some()).map(str::to_owned));
        }
        names
    }

    /// Whether a folder usually holds something other than the project's own code.
    pub(super) fn is_set_apart(&self, folder: &str) -> bool {
        let name = file_name(folder);
        name.starts_with('.')
            || name.starts_with('_') && !name.starts_with("__")
            || is_for_fixtures(name)
            || VENDORED.contains(&name)
            || BUILT.contains(&name) && self.is_beside_manifest(folder)
    }

    /// Whether a file that cannot be read or parsed is likely to be that way on purpose.
    pub(crate) fn may_be_input(&self, file: FileId) -> bool {
        let path = self.path(file);
        !self.config.includes(path) && folders(path).any(|it| self.is_set_apart(it))
    }

    /// Whether a file's header says that a program wrote it, or it is a compiler's output.
    pub(crate) fn is_generated(&self, file: &File) -> bool {
        let end: usize = file.text.split_inclusive('\n').take(5).map(str::len).sum();
        let header = file.comments().iter().take_while(|span| (span.start as usize) < end);
        let is_compiled = || {
            let last = file.comments().last().map(|span| file.slice(*span));
            last.is_some_and(|it| it.starts_with("//# sourceMappingURL="))
                && self.may_be_input(file.id)
        };
        !self.config.reveals(&file.path)
            && (header.map(|span| file.slice(*span)).any(is_generated_mark) || is_compiled())
    }
}

/// A comment that merely speaks of such marks is not one.
fn is_generated_mark(comment: &str) -> bool {
    let declares = |line: &str| {
        let line = line.trim_start_matches(|it: char| !it.is_alphanumeric() && it != '@');
        let is_about_this = |before: &str| {
            let before = before.trim_end().to_lowercase();
            ["", "this", "file", "code", "auto", "do not edit", "warning"].iter().any(|start| {
                if start.is_empty() { before.is_empty() } else { before.starts_with(start) }
            }) && !before.contains("test")
        };
        let before = |mark| line.split_once(mark).map(|(before, _)| before);
        before("@generated").is_some_and(is_about_this)
            || comment.contains("DO NOT EDIT")
                && before("generated")
                    .or(before("Generated"))
                    .or(before("GENERATED"))
                    .is_some_and(is_about_this)
    };
    (comment.contains("@generated") || comment.contains("DO NOT EDIT"))
        && comment.lines().any(declares)
}

/// Also `parser-fixtures` and the like.
fn is_for_fixtures(folder_name: &str) -> bool {
    FIXTURES.contains(&folder_name)
        || folder_name.strip_suffix(FIXTURES[0]).is_some_and(|it| it.ends_with(['-', '_']))
}

#[cfg(test)]
mod tests {
    use super::is_generated_mark;

    #[test]
    fn a_mark_is_told_from_talk_of_marks() {
        for mark in [
            "// @generated",
            "/**\n * @generated SignedSource<<1>>\n */",
            "// This file is automatically @generated by a script.",
            "// Code generated by mockgen. DO NOT EDIT.",
            "/* AUTO-GENERATED, DO NOT EDIT */",
            "// DO NOT EDIT: generated from the schema",
        ] {
            assert!(is_generated_mark(mark), "{mark}");
        }
        for talk in [
            "// Makes sure that anything tagged @generated stays as it is.",
            "// This test covers the @generated tag.",
            "// Looks for \"generated\" and \"DO NOT EDIT\" in headers.",
        ] {
            assert!(!is_generated_mark(talk), "{talk}");
        }
    }
}
