//! Cargo's layout: the crates of a workspace, and the file behind each module.

use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Table, Value};

use super::Project;
use super::cargo_dependencies::{FOR_PRODUCT, FOR_TESTS, Manifests, dependencies};
use crate::model::{FileId, Kind, Node, Slot};
use crate::paths::{file_name, folder, folders, is_within, join, stem};

#[derive(Default)]
pub(super) struct Cargo {
    /// By folder.
    crates: FxHashMap<String, Crate>,
    /// Each library's root file by its own name, for code that no manifest speaks for.
    libraries: FxHashMap<String, FileId>,
    /// The file that pulls a test module in.
    parents: FxHashMap<FileId, FileId>,
    /// The `tests` folders that pull a module in from elsewhere, or that lend one.
    shared_tests: FxHashSet<String>,
}

/// Where a file is compiled.
pub(crate) struct Target {
    pub package: String,
    /// The integration test that it is a part of, if it is.
    pub test_binary: Option<String>,
    /// The modules from the target's root down to the file.
    pub modules: Vec<String>,
}

struct Crate {
    name: String,
    /// Other crates use it as a dev-dependency and in no other way.
    only_for_tests: bool,
    /// The paths that `[[test]]` targets name.
    tests: FxHashSet<String>,
    /// The root file of each of the project's libraries that it can use, by its name for it.
    libraries: FxHashMap<String, FileId>,
}

/// The name and root file of each library, by its crate's folder.
type Libraries<'m> = FxHashMap<&'m str, (&'m str, FileId)>;

impl Cargo {
    pub(super) fn new(project: &Project) -> Self {
        let manifest = |file| {
            Some((folder(project.path(file)), project.read(file).ok()?.parse::<Table>().ok()?))
        };
        let named = (0..project.paths().len())
            .filter(|&file| file_name(project.path(file)) == "Cargo.toml");
        let manifests: Manifests = named.filter_map(manifest).collect();
        let needed = |kinds| {
            let manifests = &manifests;
            manifests.keys().flat_map(move |it| dependencies(manifests, it, kinds))
        };
        let for_tests: FxHashSet<_> = needed(&FOR_TESTS[..]).filter_map(|it| it.folder).collect();
        let for_product: FxHashSet<_> = needed(&FOR_PRODUCT[..]).map(|it| it.package).collect();
        let libraries: Libraries = manifests
            .iter()
            .filter_map(|(folder, manifest)| Some((*folder, library(project, folder, manifest)?)))
            .collect();
        let mut cargo = Self::default();
        for (folder, manifest) in &manifests {
            let text = |section: &str, key: &str| manifest.get(section)?.get(key)?.as_str();
            let Some(name) = text("package", "name") else { continue };
            cargo.libraries.extend(libraries.get(folder).copied().map(as_in_code));
            let targets = manifest.get("test").and_then(Value::as_array).into_iter().flatten();
            let tests = targets
                .filter_map(|target| Some(join(folder, target.get("path")?.as_str()?)))
                .collect();
            // A library that a sibling only tests against is still a product, unless its manifest says otherwise.
            let unpublished =
                manifest.get("package").and_then(|it| it.get("publish")?.as_bool()) == Some(false);
            let says_so = unpublished
                || name.contains("test")
                || text("package", "description")
                    .is_none_or(|it| it.to_lowercase().contains("test"));
            let only_for_tests = says_so
                && !folder.is_empty()
                && for_tests.contains(*folder)
                && !for_product.contains(name);
            let libraries = usable_libraries(&manifests, &libraries, folder);
            cargo.crates.insert(
                (*folder).to_owned(),
                Crate { name: name.to_owned(), only_for_tests, tests, libraries },
            );
        }
        let roots: Vec<_> =
            manifests.keys().filter_map(|it| libraries.get(it)).map(|it| it.1).collect();
        roots.into_iter().for_each(|root| cargo.note_link([project.path(root), ""]));
        cargo
    }

    pub(super) fn set_parent(&mut self, module: FileId, parent: FileId) {
        self.parents.entry(module).or_insert(parent);
    }

    /// Takes note that two files are compiled together.
    pub(super) fn note_link(&mut self, paths: [&str; 2]) {
        let folders = paths.map(|it| self.tests_folder(it));
        if folders[0] != folders[1] {
            self.shared_tests.extend(folders.into_iter().flatten().map(str::to_owned));
        }
    }

    pub(super) fn is_pulled_in(&self, file: FileId) -> bool {
        self.parents.contains_key(&file)
    }

    /// The `tests` folder that a file is in, unless it shares code with files outside it.
    pub(super) fn private_tests<'p>(&self, path: &'p str) -> Option<&'p str> {
        self.tests_folder(path).filter(|it| !self.shared_tests.contains(*it))
    }

    fn tests_folder<'p>(&self, path: &'p str) -> Option<&'p str> {
        let root = self.crate_of(path).0;
        folders(path).find(|it| file_name(it) == "tests" && folder(it) == root)
    }

    fn crate_of<'p>(&self, path: &'p str) -> (&'p str, Option<&Crate>) {
        folders(path)
            .find_map(|folder| Some((folder, Some(self.crates.get(folder)?))))
            .unwrap_or(("", None))
    }

    pub(super) fn is_under_tests(&self, path: &str) -> bool {
        self.tests_folder(path).is_some()
    }

    /// Whether Cargo builds the file as a test binary of its own.
    pub(super) fn is_integration_test(&self, path: &str) -> bool {
        let (root, found) = self.crate_of(path);
        let holder = if file_name(path) == "main.rs" && file_name(folder(path)) != "tests" {
            folder(folder(path))
        } else {
            folder(path)
        };
        holder == join(root, "tests") || found.is_some_and(|it| it.tests.contains(path))
    }

    pub(super) fn is_in_support_crate(&self, path: &str) -> bool {
        let (root, found) = self.crate_of(path);
        found.is_some_and(|it| it.only_for_tests) && is_within(path, &join(root, "src"))
    }

    /// The folder in which the file's own modules lie.
    fn module_folder<'p>(&self, path: &'p str) -> &'p str {
        let is_root = matches!(file_name(path), "lib.rs" | "main.rs" | "mod.rs")
            || self.is_integration_test(path);
        if is_root { folder(path) } else { stem(path) }
    }

    fn module_in(project: &Project, folder: &str, name: &str) -> Option<FileId> {
        let base = join(folder, name);
        project.find(&format!("{base}.rs")).or_else(|| project.find(&format!("{base}/mod.rs")))
    }

    pub(super) fn module_file(&self, project: &Project, declaration: Node) -> Option<FileId> {
        let path = &declaration.file.path;
        let inline =
            declaration.ancestors().filter(|it| it.is(Kind::Module) && it.parent().is_some());
        let nesting = inline.fold(String::new(), |inner, module| join(module.name(), &inner));
        let base = join(self.module_folder(path), &nesting);
        match declaration
            .all(Slot::Attribute)
            .find(|it| it.called_name() == "path")
            .and_then(|it| it.argument(0))
        {
            Some(given) => project
                .find(&join(if nesting.is_empty() { folder(path) } else { &base }, given.name())),
            // A file that was itself reached by `#[path]` keeps its modules beside it.
            None => Self::module_in(project, &base, declaration.name())
                .or_else(|| Self::module_in(project, folder(path), declaration.name())),
        }
    }

    fn parent(&self, project: &Project, file: FileId) -> Option<FileId> {
        let path = project.path(file);
        if matches!(file_name(path), "lib.rs" | "main.rs") || self.is_integration_test(path) {
            return None;
        }
        let above = folder(self.module_folder(path));
        let by_convention = || {
            let mut candidates = ["mod.rs", "lib.rs", "main.rs"]
                .iter()
                .map(|name| join(above, name))
                .chain([format!("{above}.rs")]);
            candidates.find_map(|path| project.find(&path))
        };
        self.parents.get(&file).copied().or_else(by_convention)
    }

    /// A file, then the files of the modules that it is in.
    fn lineage(&self, project: &Project, file: FileId) -> impl Iterator<Item = FileId> {
        /// Ends a cycle of `#[path]` modules.
        const DEEPEST: usize = 64;
        std::iter::successors(Some(file), |&file| self.parent(project, file)).take(DEEPEST)
    }

    pub(super) fn target(&self, project: &Project, file: FileId) -> Target {
        let name = |path: &str| {
            file_name(if matches!(file_name(path), "mod.rs" | "main.rs") {
                folder(path)
            } else {
                stem(path)
            })
            .to_owned()
        };
        let mut paths: Vec<_> =
            self.lineage(project, file).map(|file| project.path(file)).collect();
        let root = paths.pop().unwrap_or_default();
        Target {
            package: self.crate_of(root).1.map(|it| it.name.clone()).unwrap_or_default(),
            test_binary: self.is_integration_test(root).then(|| name(root)),
            modules: paths.into_iter().rev().map(name).collect(),
        }
    }

    /// A file that `#[path]` pulls in from elsewhere has the dependencies of the crate that does so.
    fn library_named(&self, project: &Project, from: FileId, name: &str) -> Option<FileId> {
        let compiled_with = self.parents.get(&from).copied().unwrap_or(from);
        let owner = self.crate_of(project.path(compiled_with)).1;
        owner.map_or(&self.libraries, |it| &it.libraries).get(name).copied()
    }

    /// Follows a path as far as file names lead, parsing nothing on the way.
    pub(super) fn locate(
        &self,
        project: &Project,
        from: FileId,
        path: &[&str],
    ) -> Option<(FileId, usize)> {
        let mut file = match *path.first()? {
            "crate" => self.lineage(project, from).last()?,
            "super" => self.parent(project, from)?,
            name => self.library_named(project, from, name)?,
        };
        let mut taken = 1;
        for &name in &path[1..] {
            let next = match name {
                "super" => self.parent(project, file),
                _ => Self::module_in(project, self.module_folder(project.path(file)), name),
            };
            let Some(next) = next else { break };
            (file, taken) = (next, taken + 1);
        }
        Some((file, taken))
    }
}

fn library<'m>(project: &Project, folder: &str, manifest: &'m Table) -> Option<(&'m str, FileId)> {
    let text = |section: &str, key: &str| manifest.get(section)?.get(key)?.as_str();
    let root = project.find(&join(folder, text("lib", "path").unwrap_or("src/lib.rs")))?;
    Some((text("lib", "name").or(text("package", "name"))?, root))
}

/// A crate's own library, and its dependencies that lie in the project.
fn usable_libraries(
    manifests: &Manifests,
    libraries: &Libraries,
    folder: &str,
) -> FxHashMap<String, FileId> {
    let needed = dependencies(manifests, folder, &FOR_PRODUCT)
        .chain(dependencies(manifests, folder, &FOR_TESTS));
    let local = needed.filter_map(|it| {
        let &(name, root) = libraries.get(it.folder?.as_str())?;
        Some((it.renamed.unwrap_or(name), root))
    });
    local.chain(libraries.get(folder).copied()).map(as_in_code).collect()
}

fn as_in_code((name, root): (&str, FileId)) -> (String, FileId) {
    (name.replace('-', "_"), root)
}
