//! The files in which a method is looked for by its name alone, and a helper for advice.
//!
//! A JavaScript file sees its own package, those above it, and those that it imports or that any of
//! these declare. Test code also sees the packages within its own. So what a file means rests on no
//! other package, and no other is read for it. In the other languages a project is one package.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::go::is_test_file;
use super::npm::is_relative;
use super::{Project, Standing};
use crate::lang;
use crate::model::{File, FileId, Kind, Language};
use crate::paths::{folder, is_within, join, stem};

pub(super) struct Sights {
    by_file: Vec<OnceLock<Arc<Sight>>>,
    /// By language and packages.
    shared: Cache<Arc<Sight>>,
    /// For each language, by package.
    importable: [Cache<Vec<FileId>>; Language::ALL.len()],
}

impl Sights {
    pub(super) fn new(files: usize) -> Self {
        Self {
            by_file: (0..files).map(|_| OnceLock::new()).collect(),
            shared: Cache::default(),
            importable: Default::default(),
        }
    }
}

#[derive(Default)]
struct Sight {
    files: Vec<FileId>,
    /// It spares the engine working out the type of every receiver.
    timed_methods: FxHashMap<String, Vec<FileId>>,
    timed_support: OnceLock<Vec<FileId>>,
    /// By the method's name.
    declaring: Cache<Vec<FileId>>,
}

impl Project<'_> {
    /// Does on every core the reading that these files are sure to ask for.
    pub(crate) fn make_ready(&self, files: &[FileId]) {
        for language in Language::ALL {
            let own = files.iter().filter(|it| Language::of(self.path(**it)) == Some(language));
            let packages: BTreeSet<_> = own.map(|it| self.package_for(language, *it)).collect();
            if !packages.is_empty() {
                let files = self.importable(language, &packages);
                let skim = || files.par_iter().for_each(|it| _ = self.skim(*it));
                rayon::join(|| self.vocabulary(language), skim);
            }
        }
        // A Go package's tests all ask for each other, so one thread would parse them while the rest wait.
        let share_scope =
            files.par_iter().with_max_len(1).filter(|it| is_test_file(self.path(**it)));
        share_scope.for_each(|it| _ = self.load(*it));
    }

    /// The files that seem to declare a method of this name with a timer in it.
    pub(crate) fn timed_methods(&self, from: &File, name: &str) -> impl Iterator<Item = FileId> {
        let files = self.sight(from).timed_methods.get(name);
        self.callable(from, files.map_or(&[], Vec::as_slice))
    }

    /// The files that seem to declare a method of this name.
    pub(crate) fn declaring(&self, from: &File, name: &str) -> impl Iterator<Item = FileId> {
        let declares = |text: String| {
            text.contains(name) && (lang::traits(from.language).method_names)(&text).contains(&name)
        };
        let sight = self.sight(from);
        let find = || sight.files.iter().copied().filter(|it| self.read(*it).is_ok_and(declares));
        self.callable(from, sight.declaring.get(name, || find().collect()))
    }

    /// The support modules that seem to have a timer in them.
    pub(crate) fn timed_support(&self, from: &File) -> impl Iterator<Item = FileId> {
        let is_support = |it: &FileId| self.has_timer(*it) && self.is_support(*it);
        let sight = self.sight(from);
        let find = || sight.files.iter().copied().filter(is_support).collect();
        sight.timed_support.get_or_init(find).iter().copied()
    }

    fn is_support(&self, file: FileId) -> bool {
        self.standing(file) == Standing::TestCode && !self.seems_to_declare_tests(file)
    }

    fn callable(&self, from: &File, files: &[FileId]) -> impl Iterator<Item = FileId> {
        files.iter().copied().filter(|it| self.may_call(from.id, *it))
    }

    fn sight(&self, from: &File) -> &Sight {
        self.sights.by_file[from.id].get_or_init(|| {
            let packages = self.packages_seen(from);
            let key = format!("{}{packages:?}", from.language.name());
            let new = || Arc::new(self.sight_of(self.importable(from.language, &packages)));
            Arc::clone(self.sights.shared.get(&key, new))
        })
    }

    fn sight_of(&self, files: Vec<FileId>) -> Sight {
        let mut timed_methods = FxHashMap::<_, Vec<_>>::default();
        for &file in &files {
            for name in &self.skim(file).timed_methods {
                let files = timed_methods.entry(name.clone()).or_default();
                files.extend((files.last() != Some(&file)).then_some(file));
            }
        }
        Sight { files, timed_methods, ..Sight::default() }
    }

    /// The files that a test can call into: all but those of tests and of other projects.
    fn importable(&self, language: Language, packages: &BTreeSet<&str>) -> Vec<FileId> {
        let is_importable = |file: &FileId| {
            let path = self.path(*file);
            Language::of(path) == Some(language)
                && self.standing(*file).is_own_source()
                && ![".test", ".spec"].iter().any(|it| stem(path).ends_with(it))
        };
        let own = |package: &&str| {
            let files =
                self.below(package).filter(|it| self.package_for(language, *it) == *package);
            self.sights.importable[language as usize]
                .get(package, || files.filter(is_importable).collect())
        };
        let mut files: Vec<_> = packages.iter().flat_map(own).copied().collect();
        files.sort_unstable();
        files
    }

    fn package_for(&self, language: Language, file: FileId) -> &str {
        if language == Language::TypeScript { self.package_of(file) } else { "" }
    }

    fn packages_seen(&self, from: &File) -> BTreeSet<&str> {
        if from.language != Language::TypeScript || self.packages_within("").nth(1).is_none() {
            return [""].into();
        }
        let own = self.package_of(from.id);
        let leaves = |it: &&str| !is_relative(it) || !is_within(&join(folder(&from.path), it), own);
        let imports = from.root().subtree().filter(|it| it.is(Kind::Import)).map(|it| it.name());
        let imported =
            imports.filter(leaves).filter_map(|it| self.resolve_specifier(&from.path, it));
        let mut pending: Vec<_> = imported.map(|it| self.package_of(it)).collect();
        pending.extend(self.packages_above(&from.path));
        let mut seen = BTreeSet::new();
        while let Some(package) = pending.pop() {
            if seen.insert(package) {
                pending.extend(self.packages_declared_by(package));
            }
        }
        if self.standing(from.id) == Standing::TestCode
            || self.may_declare_tests(from.id, &from.text)
        {
            seen.extend(self.packages_within(own));
        }
        seen
    }
}
