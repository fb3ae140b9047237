//! The shared helper that is added to a project with no condition wait, and where it goes.

use super::reach::{is_module, line_after, specifier};
use super::{Import, Poller, Site};
use crate::model::{File, Language};
use crate::paths::{file_name, folder, folders, join, stem};
use crate::vocabulary::{HelperRow, Takes, repairs};

const RUST_MODULE: &str = "test_support";
const SCRIPT_FOLDER: &str = "test-support";

/// Text that a file must end up holding. The file is made if there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Addition {
    pub path: String,
    pub text: String,
}

/// Whether a file is where such helpers go.
pub(super) fn is_added(file: &File) -> bool {
    [RUST_MODULE, SCRIPT_FOLDER].contains(&file_name(folder(&file.path)))
}

impl Site<'_, '_> {
    pub(super) fn added_poller(&self, takes: &[Takes]) -> Option<Poller> {
        let (language, file) = (self.language(), self.node.file);
        let rows = repairs().helpers.iter().filter(|it| it.language == language);
        let fits = |row: &&HelperRow| {
            row.is_async == self.is_async()
                && row.declared.as_ref().is_none_or(|it| self.cx.project.depends_on(file, it))
                && file.root().item(&row.name).is_none()
        };
        let row = takes
            .iter()
            .find_map(|takes| rows.clone().filter(fits).find(|it| it.takes == *takes))?;
        let head = rows.clone().find_map(|it| it.head.as_deref()).unwrap_or_default();
        let placed = match language {
            Language::TypeScript => self.in_script(row),
            Language::Rust => self.in_crate(row, head)?,
            Language::Go => self.in_package(row, head)?,
        };
        let wants_async = row.is_async && language == Language::Rust;
        Some(Poller {
            arguments: row.arguments.clone(),
            takes: row.takes,
            is_awaited: row.is_async,
            wants_async,
            ..placed
        })
    }

    /// In the module that the project names for waiting, or else near the top of the package's tests.
    fn in_script(&self, row: &HelperRow) -> Poller {
        let (project, file) = (self.cx.project, self.node.file);
        let package_of = |path: &str| project.manifests_above(path).next();
        let mut named = project.helpers(file.language).map(|it| project.path(it));
        let named = named.find(|it| package_of(it) == package_of(&file.path));
        let path = named.map(str::to_owned).unwrap_or_else(|| {
            let package = package_of(&file.path).map_or("", |it| folder(project.path(it)));
            // Some runners take every file under `__tests__` for a test.
            let within =
                folders(&file.path).filter(|it| it.len() > package.len() && !it.contains("__"));
            let extension = file.path[stem(&file.path).len()..].trim_end_matches('x');
            join(within.last().unwrap_or(package), &format!("{SCRIPT_FOLDER}/wait{extension}"))
        });
        let has_types = path.ends_with("ts");
        let parts = row.source.split(['«', '»']).enumerate();
        let source: String =
            parts.filter(|(at, _)| has_types || at % 2 == 0).map(|(_, it)| it).collect();
        let text = match is_module(file) {
            true => source.replacen("async function", "export async function", 1),
            false => format!("{source}exports.{0} = {0};\n", row.name),
        };
        let import =
            Import { name: row.name.clone(), from: specifier(file, &path), is_whole: false };
        Poller {
            call: row.name.clone(),
            import: Some(import),
            additions: vec![Addition { path, text }],
            ..Poller::default()
        }
    }

    /// In a module of the crate, or of the test binary.
    fn in_crate(&self, row: &HelperRow, head: &str) -> Option<Poller> {
        let project = self.cx.project;
        let root = project.path(project.locate(self.node.file, &["crate"])?.0);
        let path = join(folder(root), &format!("{RUST_MODULE}/mod.rs"));
        let mut additions = [head, &row.source]
            .map(|it| Addition { path: path.clone(), text: it.to_owned() })
            .to_vec();
        additions.push(Addition {
            path: root.to_owned(),
            text: format!("#[cfg(test)]\nmod {RUST_MODULE};\n"),
        });
        Some(Poller {
            call: format!("crate::{RUST_MODULE}::{}", row.name),
            additions,
            ..Poller::default()
        })
    }

    /// In a test file of the package. A folder may hold a package and its outside tests.
    fn in_package(&self, row: &HelperRow, head: &str) -> Option<Poller> {
        let file = self.node.file;
        let package = line_after(file, "package ").filter(|_| file.path.ends_with("_test.go"))?;
        let name = if package.ends_with("_test") {
            "wait_until_ext_test.go"
        } else {
            "wait_until_test.go"
        };
        let text = format!("package {package}\n\n{head}\n{}", row.source);
        let additions = vec![Addition { path: join(folder(&file.path), name), text }];
        Some(Poller { call: row.name.clone(), additions, ..Poller::default() })
    }
}
