//! Go's layout: the packages of a module, and the file that declares each of a package's names.
//!
//! Declarations are found by their first line, so that only the file that is needed gets parsed.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::Project;
use super::cache::Cache;
use super::go_modules::Modules;
use crate::model::{File, FileId, Kind, Language, Node};
use crate::paths::folder;

/// The path by which a file names its own package.
pub(crate) const OWN_PACKAGE: &str = ".";

#[derive(Default)]
pub(super) struct Go {
    modules: OnceLock<Modules>,
    /// By the importing folder, then by import path.
    folders: Cache<Cache<Option<String>>>,
    /// These go by the package's folder.
    declarations: Cache<Declarations>,
    files: Cache<Vec<FileId>>,
    names: Cache<Option<String>>,
}

/// The files that declare each name. A method goes by `Type.Method`.
type Declarations = FxHashMap<String, Vec<FileId>>;

impl Go {
    pub(super) fn locate(
        &self,
        project: &Project,
        from: &File,
        path: &[&str],
    ) -> Option<(FileId, usize)> {
        Some((self.declaring(project, &from.path, path.first()?, path.get(1)?)?, 1))
    }

    /// The file that declares `name` in the package that `from` imports as `package`.
    fn declaring(
        &self,
        project: &Project,
        from: &str,
        package: &str,
        name: &str,
    ) -> Option<FileId> {
        let own = folder(from);
        let folder =
            if package == OWN_PACKAGE { own } else { self.folder_of(project, from, package)? };
        let files = self.declarations.get(folder, || declarations(project, folder)).get(name)?;
        let sees_tests = folder == own && is_test_file(from);
        files.iter().copied().find(|&file| sees_tests || !is_test_file(project.path(file)))
    }

    fn folder_of(&self, project: &Project, from: &str, package: &str) -> Option<&str> {
        let modules = project.go_modules();
        let known = self.folders.get(folder(from), Cache::default);
        known.get(package, || modules.folder_of(from, package)).as_deref()
    }
}

pub(super) fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

impl Project<'_> {
    /// The Go files directly in a folder.
    pub(crate) fn package_files(&self, package: &str) -> impl Iterator<Item = FileId> {
        self.go.files.get(package, || files_in(self, package)).iter().copied()
    }

    /// The other test files of a Go file's folder.
    pub(crate) fn test_siblings(&self, of: &File) -> impl Iterator<Item = FileId> {
        let files = (of.language == Language::Go).then(|| self.package_files(folder(&of.path)));
        files.into_iter().flatten().filter(move |it| *it != of.id && is_test_file(self.path(*it)))
    }

    /// The path by which a file would import a folder of its own module.
    pub(crate) fn go_import_path(&self, from: &str, package: &str) -> Option<String> {
        self.go_modules().import_path(from, package)
    }

    /// Whether a file's module asks for this version of Go, or a later one.
    pub(crate) fn is_go_at_least(&self, from: &str, version: &str) -> bool {
        let numbers =
            |text: &str| text.split('.').map(|it| it.parse().unwrap_or(0)).collect::<Vec<u32>>();
        self.go_modules().manifest(from).is_some_and(|it| numbers(&it.version) >= numbers(version))
    }

    pub(super) fn go_modules(&self) -> &Modules {
        self.go.modules.get_or_init(|| Modules::new(self))
    }

    /// The path of the project's package that a file imports and that calls itself `name`.
    pub(crate) fn go_import_named<'f>(&self, from: &'f File, name: &str) -> Option<&'f str> {
        let imports =
            from.root().children().map_while(|it| it.value().filter(|it| it.is(Kind::Import)));
        imports.map(Node::name).find(|path| {
            self.go.folder_of(self, &from.path, path).is_some_and(|folder| {
                self.go.names.get(folder, || package_name(self, folder)).as_deref() == Some(name)
            })
        })
    }
}

fn files_in(project: &Project, package: &str) -> Vec<FileId> {
    let is_in_package = |path: &str| path.ends_with(".go") && folder(path) == package;
    project.below(package).filter(|&file| is_in_package(project.path(file))).collect()
}

/// A generator that lies beside a package says `main`, and is no part of it.
fn package_name(project: &Project, package: &str) -> Option<String> {
    project.package_files(package).filter(|&it| !is_test_file(project.path(it))).find_map(|file| {
        let text = project.read(file).ok()?;
        let clause = text.lines().find_map(|line| line.strip_prefix("package "))?;
        clause.split_whitespace().next().filter(|it| *it != "main").map(str::to_owned)
    })
}

fn declarations(project: &Project, package: &str) -> Declarations {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" ?/\*.*?\*/ ?").expect("a valid pattern"));
    let mut declarations = Declarations::default();
    for file in project.package_files(package) {
        let text = project.read(file).unwrap_or_default();
        let text = COMMENT.replace_all(&text, "");
        let mut in_group = false;
        for line in text.lines().filter(|line| !line.is_empty()) {
            if !line.starts_with('\t') {
                in_group = ["var (", "const (", "type ("].iter().any(|it| line.starts_with(it))
                    || in_group && line.starts_with("//");
            } else if !in_group {
                continue;
            }
            for name in declared_by(line, in_group) {
                declarations.entry(name).or_default().push(file);
            }
        }
    }
    declarations
}

fn declared_by(line: &str, in_group: bool) -> Vec<String> {
    fn word(text: &str) -> &str {
        let text = text.trim_start_matches([' ', '*']);
        &text[..text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len())]
    }
    if let Some((receiver, rest)) = line.strip_prefix("func (").and_then(|it| it.split_once(')')) {
        let ty =
            receiver.split('[').next().and_then(|it| it.rsplit(' ').next()).unwrap_or_default();
        return vec![format!("{}.{}", word(ty), word(rest))];
    }
    let after_keyword =
        ["func ", "var ", "const ", "type "].iter().find_map(|keyword| line.strip_prefix(keyword));
    let names = after_keyword
        .or(line.strip_prefix('\t').filter(|_| in_group))
        .and_then(|it| it.split(['=', '(', '[', '{', '/']).next());
    names
        .into_iter()
        .flat_map(|it| it.split(','))
        .map(word)
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}
