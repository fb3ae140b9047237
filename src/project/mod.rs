//! The files of one scan: which are test code, and which file an import names.
//!
//! A file is parsed when something first asks for it, and most product code never is.

mod cargo;
mod discover;
mod go;
mod npm;
mod omissions;
pub(crate) mod paths;
mod settings;

use std::sync::OnceLock;

use crate::config::Config;
use crate::finding::{Omission, Problem};
use crate::lang;
use crate::model::{File, FileId, Language, Node};
use crate::source::Source;
use crate::vocabulary::Vocabulary;
use cargo::Cargo;
pub(crate) use cargo::Target;
pub(crate) use go::OWN_PACKAGE;
use npm::Npm;
pub(crate) use settings::is_setting;

pub(crate) type Parsed = Result<File, Box<Problem>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Not source.
    Ignored,
    /// Read like product code if something imports it.
    LeftOut(Omission),
    Product,
    /// Test code if it turns out to declare tests.
    Candidate,
    /// Product code with parts that are compiled only for tests.
    Mixed,
    TestCode,
}

impl Standing {
    pub(crate) fn is_own_source(self) -> bool {
        !matches!(self, Self::Ignored | Self::LeftOut(_))
    }
}

pub(crate) struct Project<'s> {
    source: &'s dyn Source,
    pub config: &'s Config,
    standings: Vec<Standing>,
    /// The folders of the projects within this one.
    nested: Vec<&'s str>,
    files: Vec<OnceLock<Box<Parsed>>>,
    vocabularies: [OnceLock<Vocabulary>; Language::ALL.len()],
    npm: OnceLock<Npm>,
    cargo: Cargo,
    go: go::Go,
}

impl<'s> Project<'s> {
    pub(crate) fn new(source: &'s dyn Source, config: &'s Config) -> Self {
        let mut project = Self {
            source,
            config,
            standings: Vec::new(),
            nested: omissions::nested_projects(source, config),
            files: source.paths().iter().map(|_| OnceLock::new()).collect(),
            vocabularies: Default::default(),
            npm: OnceLock::new(),
            cargo: Cargo::default(),
            go: go::Go::default(),
        };
        project.discover();
        project
    }

    pub(crate) fn paths(&self) -> &'s [String] {
        self.source.paths()
    }

    pub(crate) fn path(&self, file: FileId) -> &'s str {
        &self.paths()[file]
    }

    pub(crate) fn find(&self, path: &str) -> Option<FileId> {
        self.paths().binary_search_by(|it| it.as_str().cmp(path)).ok()
    }

    /// The files whose path starts with `prefix`.
    pub(crate) fn starting_with(&self, prefix: &str) -> std::ops::Range<FileId> {
        let first = self.paths().partition_point(|path| path.as_str() < prefix);
        first..first + self.paths()[first..].partition_point(|path| path.starts_with(prefix))
    }

    pub(crate) fn standing(&self, file: FileId) -> Standing {
        self.standings[file]
    }

    pub(crate) fn nested(&self) -> &[&'s str] {
        &self.nested
    }

    pub(crate) fn is_unfetched(&self, file: FileId) -> bool {
        self.source.is_unfetched(self.path(file))
    }

    pub(crate) fn vocabulary(&self, language: Language) -> &Vocabulary {
        self.vocabularies[language as usize]
            .get_or_init(|| Vocabulary::new(language, &self.config.vocabulary))
    }

    pub(crate) fn read(&self, file: FileId) -> Result<String, Box<Problem>> {
        let path = self.path(file);
        let unreadable = |error| {
            Box::new(Problem {
                path: path.to_owned(),
                message: format!("cannot be read: {error}"),
                place: None,
            })
        };
        self.source.text(path).map_err(unreadable)
    }

    /// Parses a source file without keeping it.
    pub(crate) fn parse(&self, file: FileId) -> Parsed {
        self.parse_text(file, self.read(file)?)
    }

    pub(crate) fn parse_text(&self, file: FileId, text: String) -> Parsed {
        let path = self.path(file);
        lang::parse(
            file,
            path,
            Language::of(path).unwrap_or(Language::TypeScript),
            text,
            self.has_product_code(file),
        )
    }

    /// Asked during discovery too, when a file that is named for tests may yet turn out to be all test code.
    fn has_product_code(&self, file: FileId) -> bool {
        self.standings.get(file) != Some(&Standing::TestCode) && !self.path(file).contains("test")
    }

    /// Parses a source file once, and keeps it for the rest of the scan.
    pub(crate) fn load(&self, file: FileId) -> &Parsed {
        self.files[file].get_or_init(|| Box::new(self.parse(file).map(File::compact)))
    }

    pub(crate) fn loaded(&self, file: FileId) -> Option<&Parsed> {
        self.files[file].get().map(Box::as_ref)
    }

    /// The file that the start of an imported path names, and how many of its names that took.
    pub(crate) fn locate(&self, from: &File, path: &[&str]) -> Option<(FileId, usize)> {
        match from.language {
            Language::TypeScript => Some((self.resolve_specifier(&from.path, path.first()?)?, 1)),
            Language::Go => Some((self.go.locate(self, from.id, path.first()?, path.get(1)?)?, 1)),
            Language::Rust => self.cargo.locate(self, from.id, path),
        }
    }

    pub(crate) fn resolve_specifier(&self, from: &str, specifier: &str) -> Option<FileId> {
        self.npm.get_or_init(|| Npm::new(self)).resolve(self, from, specifier)
    }

    pub(crate) fn cargo_target(&self, file: FileId) -> Target {
        self.cargo.target(self, file)
    }

    /// The file that holds the body of `mod name;`.
    pub(crate) fn module_file(&self, declaration: Node) -> Option<FileId> {
        self.cargo.module_file(self, declaration)
    }

    /// Whether the file is the project's home for waiting. With none named, every support module is.
    pub(crate) fn is_shared_helper(&self, file: &File, declares_tests: bool) -> bool {
        let mut named = self.helpers(file.language).peekable();
        if named.peek().is_none() || self.config.reveals(&file.path) {
            !declares_tests
        } else {
            named.any(|helper| helper == file.id)
        }
    }

    pub(crate) fn helpers(&self, language: Language) -> impl Iterator<Item = FileId> {
        let named =
            self.config.helpers.iter().filter(move |path| Language::of(path) == Some(language));
        named.filter_map(|path| self.find(path))
    }
}
