//! Which files can depend on a file, as far as that shows without parsing any. Every doubt is
//! settled towards more of them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use super::discover::{has_titled_test, is_named_as_test, names_modules};
use super::go::is_test_file;
use super::npm::is_relative;
use super::{Project, Standing, is_setting};
use crate::model::{FileId, Language};
use crate::paths::{file_name, folder, is_within, stem};
use crate::vocabulary::runners;

impl Project<'_> {
    /// Whether a file with this text declares tests and gives nothing out.
    pub(super) fn is_closed(&self, path: &str, text: &str) -> bool {
        static EXPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)export(?:s\s*[.=\[,)]|\s*[{*=/]|\s+(?:default|async|abstract|class|const|declare|enum|function|import|let|namespace|var)\b)")
                .expect("a valid pattern")
        });
        match Language::of(path) {
            Some(Language::TypeScript) => has_titled_test(text) && !EXPORT.is_match(text),
            Some(Language::Rust) => self.cargo.is_integration_test(path) && !names_modules(text),
            _ => false,
        }
    }

    /// Whether one file's code can run another's, as far as their places and the language's rules go.
    pub(super) fn may_call(&self, from: FileId, file: FileId) -> bool {
        let (from, path) = (self.path(from), self.path(file));
        match self.confines(path, self.skim(file).is_closed) {
            Confines::File => from == path,
            Confines::Folder(own) => folder(from) == own && is_test_file(from),
            Confines::Below(outer) => is_within(from, outer),
            Confines::None => true,
        }
    }

    fn confines<'p>(&self, path: &'p str, is_closed: bool) -> Confines<'p> {
        let is_module = || self.find(path).is_some_and(|it| self.cargo.is_pulled_in(it));
        match Language::of(path) {
            Some(Language::Go) if is_test_file(path) => Confines::Folder(folder(path)),
            Some(Language::Rust) => match self.cargo.private_tests(path) {
                Some(_) if is_closed && !is_module() => Confines::File,
                tests => tests.map_or(Confines::None, Confines::Below),
            },
            _ if is_closed => Confines::File,
            _ => Confines::None,
        }
    }

    /// Whether other files are likely to ask for a scanned one, so that its tree is worth keeping.
    pub(crate) fn is_likely_to_be_called(&self, file: FileId) -> bool {
        Language::of(self.path(file)) != Some(Language::TypeScript) && !self.skim(file).is_closed
    }

    /// The files whose analysis can read any of these, themselves included; nothing if that may be
    /// any file. Each path comes with every text that it is to be judged by, and need not exist.
    pub(crate) fn dependants(&self, files: &[(&str, Vec<String>)]) -> Option<BTreeSet<FileId>> {
        let (mut found, mut packages) = (BTreeSet::new(), BTreeSet::new());
        for (path, texts) in files {
            let is_closed =
                texts.iter().all(|it| self.is_closed(path, it)) && !self.is_loaded_by_another(path);
            match self.confines(path, is_closed) {
                Confines::File => found.extend(self.find(path)),
                Confines::Folder(own) => {
                    // Other packages may call the support code that lies beside the tests.
                    let (tests, others): (Vec<_>, Vec<_>) =
                        self.package_files(own).partition(|it| is_test_file(self.path(*it)));
                    others
                        .iter()
                        .all(|it| self.standing(*it) != Standing::TestCode)
                        .then_some(())?;
                    found.extend(tests);
                }
                Confines::Below(outer) => {
                    let files = self.below(outer).filter(|it| self.path(*it).ends_with(".rs"));
                    let is_private = |it| self.cargo.private_tests(self.path(it)) == Some(outer);
                    files.clone().all(is_private).then_some(())?;
                    found.extend(files);
                }
                Confines::None if Language::of(path) == Some(Language::TypeScript) => {
                    packages.extend(self.packages_above(path).next());
                }
                Confines::None => return None,
            }
        }
        found.extend(self.with_users(packages)?.into_iter().flat_map(|it| self.below(it)));
        Some(found)
    }

    /// Whether a JavaScript file is imported for its effects, or is a runner's set-up file. For one
    /// that is named as a test, that is looked for only beside it and in the folders above.
    fn is_loaded_by_another(&self, path: &str) -> bool {
        let (name, stem) = (file_name(path), stem(file_name(path)));
        let is_near = |other: &str| !is_named_as_test(path) || is_within(path, folder(other));
        let loads = |file: FileId| {
            let other = self.path(file);
            let is_that = |it: &str| {
                it.contains(stem)
                    && self.resolve_specifier(other, it).is_none_or(|it| self.path(it) == path)
            };
            let loads = |text: String| {
                let is_named =
                    || names_in(&text).any(|it| it == name || it == stem && starts_tests(other));
                text.contains(stem) && (specifiers(&text).any(is_that) || is_named())
            };
            other != path
                && is_near(other)
                && may_load_scripts(other)
                && self.read(file).is_ok_and(loads)
        };
        Language::of(path) == Some(Language::TypeScript)
            && self.below("").into_par_iter().any(loads)
    }

    /// Some packages, and all that can see into them. Each stands for everything below it.
    fn with_users<'p>(&'p self, mut new: BTreeSet<&'p str>) -> Option<BTreeSet<&'p str>> {
        let mut all = BTreeSet::<&str>::new();
        while !new.is_empty() {
            if new.contains("") {
                return None;
            }
            all.extend(&new);
            let is_known = |file| all.iter().any(|it| is_within(self.path(file), it));
            let names: Vec<_> = new.iter().flat_map(|it| self.package_names_within(it)).collect();
            let users = (0..self.paths().len())
                .into_par_iter()
                .filter(|&file| !is_known(file) && self.may_see_into(file, &new, &names));
            new = users.map(|it| self.package_of(it)).collect();
        }
        Some(all)
    }

    /// `names` are those of the packages in the folders.
    fn may_see_into(&self, file: FileId, folders: &BTreeSet<&str>, names: &[&str]) -> bool {
        let path = self.path(file);
        let is_code = Language::of(path) == Some(Language::TypeScript);
        if !may_load_scripts(path) {
            return false;
        }
        let Ok(text) = self.read(file) else { return true };
        let is_inside = |path: &str| folders.iter().any(|it| is_within(path, it));
        let is_above = || folders.iter().any(|it| is_within(it, self.package_of(file)));
        let is_test_code = || match self.standing(file) {
            Standing::Candidate => self.may_declare_tests(file, &text),
            standing => standing == Standing::TestCode,
        };
        let names_package = |name: &&str| {
            text.match_indices(name)
                .any(|(at, _)| starts_tests(path) || text[..at].ends_with(QUOTES))
                && self.packages_named(folder(path), name).into_iter().any(is_inside)
        };
        let mut imported = (specifiers(&text).filter(|it| !is_relative(it)))
            .filter_map(|it| self.resolve_specifier(path, it));
        folders.iter().any(|it| names_folder(&text, file_name(it), path))
            || names.iter().any(names_package)
            || is_code
                && (is_above() && is_test_code() || imported.any(|it| is_inside(self.path(it))))
    }
}

/// Where the code lies that can call into a file.
enum Confines<'p> {
    File,
    /// The test files directly in this folder.
    Folder(&'p str),
    Below(&'p str),
    None,
}

/// Whether a file may say how tests are run.
fn starts_tests(path: &str) -> bool {
    let gives_flags =
        || runners().iter().flat_map(|it| &it.options_file).any(|it| path.ends_with(it));
    is_setting(path) || ["Makefile", "GNUmakefile"].contains(&file_name(path)) || gives_flags()
}

fn may_load_scripts(path: &str) -> bool {
    Language::of(path) == Some(Language::TypeScript) || starts_tests(path)
}

/// Whether a text has a folder's name as a step of a path. A path from outside it must.
fn names_folder(text: &str, name: &str, path: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), name).any(|at| {
        let (before, after) =
            (text[..at].bytes().next_back(), text[at + name.len()..].bytes().next());
        let ends = [before, after].map(|it| it.unwrap_or(b' '));
        // A path may be put together from its steps.
        let is_step = || {
            starts_tests(path) || text[..at].trim_end_matches(['\'', '"', ',', ' ']).ends_with("..")
        };
        ends.iter().all(|it| b"/'\"` ".contains(it)) && (ends.contains(&b'/') || is_step())
    })
}

/// The quoted text after each word that may start an import.
fn specifiers(text: &str) -> impl Iterator<Item = &str> {
    let after = move |word: &'static str| {
        memchr::memmem::find_iter(text.as_bytes(), word).map(move |at| &text[at + word.len()..])
    };
    ["from", "import", "require"].into_iter().flat_map(after).filter_map(|rest| {
        let rest = rest.trim_start_matches(|it: char| it.is_whitespace() || it == '(');
        let after_comment = rest.strip_prefix("/*").and_then(|it| Some(it.split_once("*/")?.1));
        let inside = after_comment.map_or(rest, str::trim_start).strip_prefix(QUOTES)?;
        Some(&inside[..inside.find([QUOTES[0], QUOTES[1], QUOTES[2], '\n'])?])
    })
}

const QUOTES: [char; 3] = ['\'', '"', '`'];

/// The words by which a text may name a source file: its name, or its stem at the end of a string.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(ends_name).filter_map(|piece| {
        let word = piece.trim_end_matches(ends_name).trim_end_matches('.');
        (!word.is_empty() && piece.ends_with(QUOTES) || Language::of(word).is_some())
            .then_some(word)
    })
}

pub(crate) fn ends_name(character: char) -> bool {
    !character.is_alphanumeric() && !matches!(character, '.' | '_' | '-')
}
