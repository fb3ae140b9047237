//! Go's layout: the packages of a module, and the file that declares each of a package's names.
//!
//! Declarations are found by their first line, so that only the file that is needed gets parsed.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::Project;
use super::paths::{file_name, folder, is_within, join};
use crate::model::FileId;

/// The path by which a file names its own package.
pub(crate) const OWN_PACKAGE: &str = ".";

#[derive(Default)]
pub(super) struct Go {
    /// Each module's path and folder, longest path first.
    modules: OnceLock<Vec<(String, String)>>,
    packages: Mutex<FxHashMap<String, Arc<OnceLock<Declarations>>>>,
}

/// The files that declare each name. A method goes by `Type.Method`.
type Declarations = FxHashMap<String, Vec<FileId>>;

impl Go {
    /// The file that declares `name` in the package that `from` imports as `package`.
    pub(super) fn locate(
        &self,
        project: &Project,
        from: FileId,
        package: &str,
        name: &str,
    ) -> Option<FileId> {
        let own = folder(project.path(from));
        let folder =
            if package == OWN_PACKAGE { own.to_owned() } else { self.folder_of(project, package)? };
        let entry = Arc::clone(
            self.packages
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(folder.clone())
                .or_default(),
        );
        let files = entry.get_or_init(|| declarations(project, &folder)).get(name)?;
        let sees_tests = folder == own && is_test_file(project.path(from));
        files.iter().copied().find(|&file| sees_tests || !is_test_file(project.path(file)))
    }

    fn folder_of(&self, project: &Project, package: &str) -> Option<String> {
        let modules = self.modules.get_or_init(|| {
            let module = |file| {
                let text = project.read(file).ok()?;
                let path = text
                    .lines()
                    .find_map(|line| line.strip_prefix("module"))?
                    .split_whitespace()
                    .next()?
                    .trim_matches('"')
                    .to_owned();
                Some((path, folder(project.path(file)).to_owned()))
            };
            let mut modules: Vec<_> = (0..project.paths().len())
                .filter(|&it| file_name(project.path(it)) == "go.mod")
                .filter_map(module)
                .collect();
            modules.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
            modules
        });
        modules
            .iter()
            .find(|(path, _)| is_within(package, path))
            .map(|(path, folder)| join(folder, &package[path.len()..]))
    }
}

pub(super) fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

impl Project<'_> {
    /// The Go files directly in a folder.
    pub(crate) fn package_files(&self, package: &str) -> impl Iterator<Item = FileId> {
        let prefix = if package.is_empty() { String::new() } else { format!("{package}/") };
        self.starting_with(&prefix).filter(move |&file| {
            self.path(file).ends_with(".go") && folder(self.path(file)) == package
        })
    }
}

fn declarations(project: &Project, package: &str) -> Declarations {
    let mut declarations = Declarations::default();
    for file in project.package_files(package) {
        let text = project.read(file).unwrap_or_default();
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
