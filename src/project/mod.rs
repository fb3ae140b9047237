//! The files of one scan: which are test code, and which file an import names.
//!
//! A file is parsed when something first asks for it, and most product code never is.

mod cache;
mod cargo;
mod cargo_dependencies;
mod choices;
mod discover;
mod go;
mod go_modules;
mod memory;
mod npm;
mod omissions;
mod reach;
mod settings;
mod sight;
mod skim;

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::finding::{Omission, Problem};
use crate::model::{File, FileId, Language, Node};
use crate::source::Source;
use crate::vocabulary::Vocabulary;
use crate::{lang, paths};
use cargo::Cargo;
pub(crate) use cargo::Target;
pub(crate) use choices::Choices;
pub(crate) use discover::places_modules;
pub(crate) use go::OWN_PACKAGE;
pub(crate) use memory::Memory;
use npm::Npm;
pub(crate) use reach::{ends_name, names_in};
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
    pub config: &'s dyn Choices,
    by_path: FxHashMap<&'s str, FileId>,
    standings: Vec<OnceLock<Standing>>,
    /// The folders of the projects within this one.
    nested: Vec<&'s str>,
    files: Vec<OnceLock<Box<Parsed>>>,
    skims: Vec<OnceLock<skim::Skim>>,
    sights: sight::Sights,
    vocabularies: [OnceLock<Vocabulary>; Language::ALL.len()],
    npm: Npm,
    cargo: Cargo,
    go: go::Go,
    folder_facts: discover::FolderFacts,
}

impl<'s> Project<'s> {
    pub(crate) fn new(source: &'s dyn Source, config: &'s dyn Choices) -> Self {
        Self::resuming(source, config, Memory::new(source.paths().len()))
    }

    /// The memory must be of the same paths and configuration.
    pub(crate) fn resuming(
        source: &'s dyn Source,
        config: &'s dyn Choices,
        memory: Memory,
    ) -> Self {
        let Memory { files, skims, vocabularies, npm } = memory;
        let mut project = Self {
            source,
            config,
            by_path: source.paths().iter().map(String::as_str).zip(0..).collect(),
            standings: source.paths().iter().map(|_| OnceLock::new()).collect(),
            nested: omissions::nested_projects(source, config),
            files,
            skims,
            sights: sight::Sights::new(source.paths().len()),
            vocabularies,
            npm,
            cargo: Cargo::default(),
            go: go::Go::default(),
            folder_facts: Default::default(),
        };
        project.discover();
        project
    }

    pub(crate) fn into_memory(self) -> Memory {
        let Self { files, skims, vocabularies, npm, .. } = self;
        Memory { files, skims, vocabularies, npm }
    }

    /// Frees the files that were parsed. What could not be parsed stays known, to be reported.
    pub(crate) fn forget_trees(&mut self) {
        let parsed = self.files.par_iter_mut().filter(|it| it.get().is_some_and(|it| it.is_ok()));
        parsed.for_each(|it| drop(it.take()));
    }

    pub(crate) fn paths(&self) -> &'s [String] {
        self.source.paths()
    }

    pub(crate) fn path(&self, file: FileId) -> &'s str {
        &self.paths()[file]
    }

    pub(crate) fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    /// The files whose path starts with `prefix`.
    pub(crate) fn starting_with(&self, prefix: &str) -> std::ops::Range<FileId> {
        let first = self.paths().partition_point(|path| path.as_str() < prefix);
        first..first + self.paths()[first..].partition_point(|path| path.starts_with(prefix))
    }

    /// The files anywhere below a folder.
    pub(crate) fn below(&self, folder: &str) -> std::ops::Range<FileId> {
        if folder.is_empty() {
            0..self.paths().len()
        } else {
            self.starting_with(&format!("{folder}/"))
        }
    }

    pub(crate) fn standing(&self, file: FileId) -> Standing {
        *self.standings[file].get_or_init(|| self.first_standing(file))
    }

    pub(crate) fn nested(&self) -> &[&'s str] {
        &self.nested
    }

    pub(crate) fn is_unfetched(&self, file: FileId) -> bool {
        self.source.is_unfetched(self.path(file))
    }

    pub(crate) fn vocabulary(&self, language: Language) -> &Vocabulary {
        self.vocabularies[language as usize]
            .get_or_init(|| Vocabulary::new(language, self.config.vocabulary()))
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
        // A Flow file that cannot be read passes as empty product code, which must hide no test.
        let has_product_code = if lang::is_flow(path, &text) {
            self.standing(file) != Standing::TestCode && !self.may_declare_tests(file, &text)
        } else {
            self.has_product_code(file)
        };
        lang::parse(
            file,
            path,
            Language::of(path).unwrap_or(Language::TypeScript),
            text,
            has_product_code,
        )
    }

    /// Asked during discovery too, when a file that is named for tests may yet turn out to be all test code.
    fn has_product_code(&self, file: FileId) -> bool {
        self.standing(file) != Standing::TestCode && !self.path(file).contains("test")
    }

    /// The `package.json` of each folder that holds a file, nearest first.
    pub(crate) fn manifests_above(&self, path: &str) -> impl Iterator<Item = FileId> {
        paths::folders(path).filter_map(|it| self.find(&paths::join(it, "package.json")))
    }

    /// Whether the manifest that governs a file names a library.
    pub(crate) fn depends_on(&self, file: &File, library: &str) -> bool {
        match file.language {
            Language::TypeScript => self.dependency(paths::folder(&file.path), library).is_some(),
            Language::Go => self
                .go_modules()
                .manifest(&file.path)
                .is_some_and(|it| it.required.iter().any(|it| it == library)),
            Language::Rust => {
                let manifest = paths::folders(&file.path)
                    .find_map(|it| self.find(&paths::join(it, "Cargo.toml")));
                let manifest: Option<toml::Table> =
                    manifest.and_then(|it| self.read(it).ok()?.parse().ok());
                let lists = |table: &str| manifest.as_ref()?.get(table)?.get(library);
                lists("dependencies").or_else(|| lists("dev-dependencies")).is_some()
            }
        }
    }

    /// A file with no nodes, which can still say where an offset is.
    pub(crate) fn as_plain_text(&self, file: FileId, text: String) -> File {
        File::new(file, self.path(file), Language::TypeScript, text, Default::default())
    }

    /// Parses a source file once, and keeps it until [`Self::forget_trees`].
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
            Language::Go => self.go.locate(self, from, path),
            Language::Rust => self.cargo.locate(self, from.id, path),
        }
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
            self.config.helpers().iter().filter(move |path| Language::of(path) == Some(language));
        named.filter_map(|path| self.find(path))
    }
}
