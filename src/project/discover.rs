//! Tells test code from the rest, by names and folders where that is enough, and by content where not.

use std::sync::{LazyLock, OnceLock};

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::cache::Cache;
use super::cargo::Cargo;
use super::{Project, Standing};
use crate::finding::Omission;
use crate::model::{FileId, Flags, Kind, Language};
use crate::paths::{file_name, folders, stem};
use crate::vocabulary::runners;

const TEST_FOLDERS: [&str; 6] = ["test", "tests", "__test__", "__tests__", "__mocks__", "cypress"];
/// Folders that are test code only if a test lies in them.
const LIKELY_TEST_FOLDERS: [&str; 3] = ["e2e", "spec", "specs"];
/// Endings of the names of support files and folders, without `-`, `_` and a plural `s`.
const SUPPORT_NAMES: [&str; 3] = ["testutil", "testhelper", "testsupport"];

/// What every file of a folder asks, and takes a pass over the folder to answer.
#[derive(Default)]
pub(super) struct FolderFacts {
    holds_test: Cache<bool>,
    /// For a folder of fixtures, the names of source files that its suite mentions.
    pub mentioned: Cache<FxHashSet<String>>,
    pub with_settings: OnceLock<FxHashSet<String>>,
}

impl Project<'_> {
    pub(super) fn discover(&mut self) {
        self.cargo = Cargo::new(self);
        self.pull_in_test_modules();
        let has_paths =
            |it: &FileId| self.path(*it).ends_with(".rs") && self.skim(*it).places_modules;
        let placers = self.below("").into_par_iter().filter(has_paths);
        let links: Vec<_> = placers.flat_map_iter(|it| self.modules_of(it, true)).collect();
        for (parent, module) in links {
            self.cargo.note_link([parent, module].map(|it| self.source.paths()[it].as_str()));
        }
    }

    pub(super) fn first_standing(&self, file: FileId) -> Standing {
        let path = self.path(file);
        let Some(language) = Language::of(path) else { return Standing::Ignored };
        let by_language = || match language {
            Language::TypeScript => self.typescript_standing(path),
            Language::Rust => self.rust_standing(file),
            Language::Go => self.go_standing(file),
        };
        if self.config.reveals(path) {
            return Some(by_language())
                .filter(|it| *it == Standing::Mixed)
                .unwrap_or(Standing::TestCode);
        }
        let is_named =
            self.config.includes(path) || self.config.helpers().iter().any(|helper| helper == path);
        match self.omitted_by_place(file) {
            Some(Omission::Nested) => Standing::LeftOut(Omission::Nested),
            _ if is_named => Standing::TestCode,
            Some(why) => Standing::LeftOut(why),
            None => by_language(),
        }
    }

    /// The folders that say what a file is. One that holds fixtures or build output starts afresh.
    fn telling_folders<'p>(&self, path: &'p str) -> impl Iterator<Item = &'p str> {
        folders(path).take_while(|it| !self.is_set_apart(it))
    }

    fn typescript_standing(&self, path: &str) -> Standing {
        let holds_test = |folder| {
            *self.folder_facts.holds_test.get(folder, || self.tests_below(folder).next().is_some())
        };
        let is_test_folder = |folder| {
            let name = file_name(folder);
            TEST_FOLDERS.contains(&name)
                || is_named_as_support(name)
                || LIKELY_TEST_FOLDERS.contains(&name) && holds_test(folder)
        };
        if is_named_as_support(stem(file_name(path)))
            || stem(path).ends_with(".test")
            || self.telling_folders(path).any(is_test_folder)
        {
            Standing::TestCode
        } else {
            Standing::Candidate
        }
    }

    /// Whether a folder may be test code only because this file is in it, or was. `is_kept` says
    /// that a file is there both before and after.
    pub(crate) fn decides_its_folder(&self, path: &str, is_kept: impl Fn(&str) -> bool) -> bool {
        let has_other = |folder| self.tests_below(folder).any(&is_kept);
        is_named_as_test(path)
            && folders(path)
                .any(|it| LIKELY_TEST_FOLDERS.contains(&file_name(it)) && !has_other(it))
    }

    fn tests_below(&self, folder: &str) -> impl Iterator<Item = &str> {
        let paths = self.below(folder).map(|it| self.path(it));
        paths.filter(|it| Language::of(it).is_some() && is_named_as_test(it))
    }

    fn go_standing(&self, file: FileId) -> Standing {
        let path = self.path(file);
        let is_support = |folder| {
            TEST_FOLDERS.contains(&file_name(folder)) || is_named_as_support(file_name(folder))
        };
        let imports_testing = || {
            self.read_and_skim(file).is_ok_and(|text| {
                text.contains("\t\"testing\"") || text.contains("import \"testing\"")
            })
        };
        if super::go::is_test_file(path)
            || self.telling_folders(path).any(is_support)
            || imports_testing()
        {
            Standing::TestCode
        } else {
            Standing::Product
        }
    }

    fn rust_standing(&self, file: FileId) -> Standing {
        let path = self.path(file);
        let mut names = self.telling_folders(path).map(file_name).chain([stem(file_name(path))]);
        if self.cargo.is_integration_test(path)
            || self.cargo.is_in_support_crate(path)
            || names.any(is_named_as_support)
        {
            return Standing::TestCode;
        }
        match self.read_and_skim(file) {
            Ok(text) if !has_test_attribute(&text) => Standing::Product,
            _ if self.cargo.is_under_tests(path) => Standing::TestCode,
            _ => Standing::Mixed,
        }
    }

    /// Marks the files that test code pulls in with `mod name;`, and those that they pull in.
    fn pull_in_test_modules(&mut self) {
        let has_tests =
            |file: &FileId| matches!(self.standing(*file), Standing::Mixed | Standing::TestCode);
        let is_rust = |file: &FileId| Language::of(self.path(*file)) == Some(Language::Rust);
        let mut pending: Vec<FileId> =
            self.below("").into_par_iter().filter(is_rust).filter(has_tests).collect();
        while !pending.is_empty() {
            let pulled: Vec<_> = pending
                .par_iter()
                .flat_map_iter(|&it| self.modules_of(it, self.standing(it) == Standing::TestCode))
                .collect();
            pending.clear();
            for (parent, module) in pulled {
                if self.standing(module) == Standing::LeftOut(Omission::Nested) {
                    continue;
                }
                self.cargo.set_parent(module, parent);
                if self.has_product_code(module) {
                    // What was passed over as product code is test code after all.
                    self.files[module].take();
                }
                if self.standing(module) != Standing::TestCode {
                    self.standings[module] = Standing::TestCode.into();
                    pending.push(module);
                }
            }
        }
    }

    /// A file with each that it pulls in: for its tests, or with `whole` for anything.
    fn modules_of(&self, file: FileId, whole: bool) -> Vec<(FileId, FileId)> {
        let parsed = self.skim(file).names_modules.then(|| self.load(file));
        let nodes = parsed.into_iter().flatten().flat_map(|parsed| parsed.root().subtree());
        let modules = nodes.filter(|node| {
            node.is(Kind::Module)
                && node.has(Flags::EXTERNAL)
                && (whole || node.has(Flags::TEST_ONLY))
        });
        modules.filter_map(|module| Some((file, self.module_file(module)?))).collect()
    }

    /// Whether a candidate's name or text gives reason to parse it.
    pub(crate) fn may_declare_tests(&self, file: FileId, text: &str) -> bool {
        let name = file_name(self.path(file));
        let imports = |line: &str| {
            runners().iter().flat_map(|runner| &runner.modules).any(|module| quotes(line, module))
        };
        is_named_as_test(name)
            || name.starts_with("test")
            || text.contains("Deno.test")
            || text.contains("import.meta.vitest")
            || import_lines(text).any(imports)
            || has_titled_test(text)
    }

    /// A quick answer, for a file that is not to be parsed. Of a dependency only the path is judged.
    pub(crate) fn seems_to_declare_tests(&self, file: FileId) -> bool {
        let path = self.path(file);
        let is_in_test_folder = || folders(path).any(is_for_tests);
        // It is asked while a fixture's standing is worked out, too.
        let is_foreign =
            self.standings[file].get() == Some(&Standing::LeftOut(Omission::Dependency));
        let says = |has: fn(&str) -> bool| !is_foreign && self.read(file).is_ok_and(|it| has(&it));
        match Language::of(path) {
            Some(Language::TypeScript) => {
                stem(path).ends_with(".test")
                    || stem(path).ends_with(".spec")
                    || says(has_titled_test)
            }
            Some(Language::Rust) => is_foreign && is_in_test_folder() || says(has_test_attribute),
            Some(Language::Go) => super::go::is_test_file(path),
            None => false,
        }
    }
}

pub(super) fn is_for_tests(folder: &str) -> bool {
    let name = file_name(folder);
    TEST_FOLDERS.contains(&name) || LIKELY_TEST_FOLDERS.contains(&name)
}

/// Whether a line starts like `test('…` or `describe.skip("…`.
pub(super) fn has_titled_test(text: &str) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)(?:test|it|describe)(?:\.[a-z]+)?\(\s*['"`]"#).expect("a valid pattern")
    });
    START.find_iter(text).any(|found| {
        let before = text[..found.start()].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    })
}

pub(super) fn is_named_as_test(path: &str) -> bool {
    let stem = stem(file_name(path));
    let last_word = stem.rsplit(['.', '_', '-']).next().unwrap_or(stem);
    ["test", "tests", "spec", "cy", "e2e"].contains(&last_word)
        || stem.ends_with("Spec")
        || stem.ends_with("Test")
}

fn is_named_as_support(name: &str) -> bool {
    if !name.contains("est") {
        return false;
    }
    let plain = name.replace(['-', '_', '.'], "").to_lowercase();
    SUPPORT_NAMES.iter().any(|ending| plain.trim_end_matches('s').ends_with(ending))
}

/// The text that follows each `from` or `require(`.
fn import_lines(text: &str) -> impl Iterator<Item = &str> {
    let after = |word: &'static str| {
        memchr::memmem::find_iter(text.as_bytes(), word).map(move |at| &text[at + word.len()..])
    };
    after("from ").chain(after("require("))
}

fn quotes(text: &str, module: &str) -> bool {
    let quoted = text.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_prefix(module));
    quoted.is_some_and(|rest| rest.starts_with(['"', '\'']))
}

/// Whether the text seems to have a `mod name;`.
pub(super) fn names_modules(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "mod").any(|at| {
        let rest = &text[at + "mod".len()..];
        let name = rest.trim_start();
        let end =
            name.trim_start_matches(|it: char| it.is_alphanumeric() || matches!(it, '_' | '#'));
        name.len() < rest.len() && end.trim_start().starts_with([';', '/'])
    })
}

pub(crate) fn places_modules(text: &str) -> bool {
    text.contains("#[path")
}

/// Whether `test` is a word of an attribute that is not in a comment.
fn has_test_attribute(text: &str) -> bool {
    memchr::memchr_iter(b'#', text.as_bytes()).any(|at| {
        let Some(attribute) = text[at + 1..].trim_start_matches('!').strip_prefix('[') else {
            return false;
        };
        let attribute = attribute.split(']').next().unwrap_or_default();
        let line_before = || text[..at].rsplit('\n').next().unwrap_or_default();
        attribute.contains("test")
            && !attribute.starts_with("doc")
            && !line_before().trim_start().starts_with("//")
    })
}
