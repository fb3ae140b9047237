//! Which folder a Go import path names, by `go.mod` and `go.work`.

use rustc_hash::FxHashMap;

use super::Project;
use crate::paths::{file_name, folder, folders, join, within_and_above};

#[derive(Default)]
pub(super) struct Modules {
    /// The folder of each module, by its path. Of two with one path, the shallower.
    all: FxHashMap<String, String>,
    /// The modules that each `go.mod` and `go.work` places, as a path and a folder, by the file's path.
    placed: FxHashMap<String, Vec<(String, String)>>,
    /// By folder.
    manifests: FxHashMap<String, Manifest>,
}

pub(super) struct Manifest {
    module: String,
    pub version: String,
    /// The modules that its own code imports. With a `vendor` folder, not all their packages are at hand.
    pub required: Vec<String>,
}

impl Modules {
    pub(super) fn new(project: &Project) -> Self {
        let named = |name| {
            let files =
                (0..project.paths().len()).filter(move |&it| file_name(project.path(it)) == name);
            files.filter_map(|file| Some((project.path(file), project.read(file).ok()?)))
        };
        let mut modules = Self::default();
        let mut manifests: Vec<_> = named("go.mod").collect();
        manifests.sort_by_key(|(path, _)| path.len());
        for (path, text) in manifests {
            let Some(name) = directives(&text, "module").next().map(|it| it[0].to_owned()) else {
                continue;
            };
            let direct: String =
                text.split_inclusive('\n').filter(|it| !it.contains("// indirect")).collect();
            let is_vendored =
                !project.starting_with(&join(folder(path), "vendor/modules")).is_empty();
            let manifest = Manifest {
                module: name.clone(),
                version: directives(&text, "go").next().map_or("", |it| it[0]).to_owned(),
                required: directives(&direct, "require")
                    .filter(|_| !is_vendored)
                    .map(|it| it[0].to_owned())
                    .collect(),
            };
            modules.manifests.insert(folder(path).to_owned(), manifest);
            let own = (name, folder(path).to_owned());
            modules.all.entry(own.0.clone()).or_insert_with(|| own.1.clone());
            let placed = std::iter::once(own).chain(replacements(&text, folder(path)));
            modules.placed.insert(path.to_owned(), placed.collect());
        }
        for (path, text) in named("go.work") {
            let used = directives(&text, "use").filter_map(|words| {
                modules.placed.get(&join(&join(folder(path), words[0]), "go.mod"))?.first().cloned()
            });
            let placed = used.chain(replacements(&text, folder(path))).collect();
            modules.placed.insert(path.to_owned(), placed);
        }
        modules
    }

    pub(super) fn manifest(&self, of: &str) -> Option<&Manifest> {
        folders(of).find_map(|it| self.manifests.get(it))
    }

    pub(super) fn import_path(&self, from: &str, package: &str) -> Option<String> {
        let root = within_and_above(package).find(|it| self.manifests.contains_key(*it))?;
        let module = &self.manifests[root].module;
        (self.manifest(from)?.module == *module).then(|| join(module, &package[root.len()..]))
    }

    /// The longest module path wins. A module that nothing places is taken to be the project's own.
    pub(super) fn folder_of(&self, from: &str, package: &str) -> Option<String> {
        let nearest = |name| folders(from).find_map(|it| self.placed.get(&join(it, name)));
        let placed = [nearest("go.work"), nearest("go.mod")];
        let mut modules = within_and_above(package).filter(|it| !it.is_empty());
        modules.find_map(|module| {
            let found = placed.iter().flatten().copied().flatten().find(|(path, _)| path == module);
            let folder = found.map(|(_, folder)| folder).or_else(|| self.all.get(module))?;
            Some(join(folder, &package[module.len()..]))
        })
    }
}

/// The modules that are replaced by a folder.
fn replacements(text: &str, base: &str) -> impl Iterator<Item = (String, String)> {
    directives(text, "replace").filter_map(move |words| match words[..] {
        [module, .., "=>", target] if target.starts_with('.') => {
            Some((module.to_owned(), join(base, target)))
        }
        _ => None,
    })
}

/// The words of each directive of one kind, whether it stands alone or in a block. None is empty.
fn directives<'t>(text: &'t str, keyword: &str) -> impl Iterator<Item = Vec<&'t str>> {
    let mut block = None;
    text.lines().filter_map(move |line| {
        let code = line.split("//").next()?;
        let words = code.split([' ', '\t', '(', ')', '"', '`']).filter(|it| !it.is_empty());
        let words: Vec<_> = block.into_iter().chain(words).collect();
        if code.contains(')') {
            block = None;
        } else if code.contains('(') {
            block = words.first().copied();
        }
        (words.len() > 1 && words[0] == keyword).then(|| words[1..].to_vec())
    })
}
