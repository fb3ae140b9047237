//! Resolves JavaScript specifiers to the project's own files: relative paths, tsconfig `paths`,
//! `imports` maps and workspace packages. `node_modules` is never entered.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use oxc_resolver::{
    FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery,
};
use rustc_hash::FxHashMap;

use super::Project;
use super::paths::{file_name, folder, folders, join, stem};
use crate::model::{FileId, Language};

pub(super) struct Npm {
    plain: ResolverGeneric<Snapshot>,
    with_tsconfig: ResolverGeneric<Snapshot>,
    /// The folder of each workspace package, by name.
    packages: FxHashMap<String, String>,
    resolved: Mutex<FxHashMap<String, Option<FileId>>>,
}

impl Npm {
    pub(super) fn new(project: &Project) -> Self {
        let is_setting = |name: &str| {
            name == "package.json" || name.ends_with(".json") && name.contains("sconfig")
        };
        let files =
            (0..project.paths().len()).filter(|&file| is_setting(file_name(project.path(file))));
        let settings: Vec<_> = files
            .filter_map(|file| Some((project.path(file).to_owned(), project.read(file).ok()?)))
            .collect();
        // Of two packages with one name, the shallower wins: the other is usually a fixture.
        let mut packages: Vec<_> = settings
            .iter()
            .filter_map(|(path, text)| Some((package_name(path, text)?, folder(path).to_owned())))
            .collect();
        packages.sort_by_key(|(_, folder)| std::cmp::Reverse(folder.len()));
        let snapshot = Snapshot(Arc::new(Files {
            paths: project.paths().to_vec(),
            settings: settings.into_iter().collect(),
        }));
        let with_tsconfig = ResolveOptions { tsconfig: Some(TsconfigDiscovery::Auto), ..options() };
        Self {
            plain: ResolverGeneric::new_with_file_system(snapshot.clone(), options()),
            with_tsconfig: ResolverGeneric::new_with_file_system(snapshot, with_tsconfig),
            packages: packages.into_iter().collect(),
            resolved: Mutex::default(),
        }
    }

    pub(super) fn resolve(&self, project: &Project, from: &str, specifier: &str) -> Option<FileId> {
        if specifier.contains(':') {
            return None;
        }
        let is_relative = specifier.starts_with('.');
        let key = if is_relative {
            join(folder(from), specifier)
        } else {
            format!("{from}\0{specifier}")
        };
        let cache = || self.resolved.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = cache().get(&key) {
            return known;
        }
        let file = if is_relative {
            self.in_folder(project, "", &format!("./{key}"))
        } else {
            self.bare(project, from, specifier)
        };
        cache().insert(key, file);
        file
    }

    fn in_folder(&self, project: &Project, folder: &str, specifier: &str) -> Option<FileId> {
        source_file(project, self.plain.resolve(format!("/{folder}"), specifier).ok()?.path())
    }

    fn bare(&self, project: &Project, from: &str, specifier: &str) -> Option<FileId> {
        let mapped = self.with_tsconfig.resolve_file(format!("/{from}"), specifier).ok();
        mapped
            .and_then(|found| source_file(project, found.path()))
            .or_else(|| self.in_workspace(project, specifier))
    }

    /// A package's entry points usually name build output, so its sources are tried as well.
    fn in_workspace(&self, project: &Project, specifier: &str) -> Option<FileId> {
        let mut names = std::iter::once(specifier).chain(folders(specifier));
        let (name, package) = names.find_map(|name| Some((name, self.packages.get(name)?)))?;
        let inner = &specifier[name.len()..];
        let candidates = [
            format!("./src{inner}"),
            specifier.to_owned(),
            format!(".{inner}"),
            format!("./lib{inner}"),
        ];
        candidates.iter().find_map(|candidate| self.in_folder(project, package, candidate))
    }
}

fn options() -> ResolveOptions {
    let strings = |list: &[&str]| list.iter().map(|it| (*it).to_owned()).collect::<Vec<_>>();
    let alias = |written: &str, meant: &[&str]| (written.to_owned(), strings(meant));
    ResolveOptions {
        extensions: strings(&[".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"]),
        extension_alias: vec![
            alias(".js", &[".ts", ".tsx", ".js", ".jsx"]),
            alias(".jsx", &[".tsx", ".jsx"]),
            alias(".mjs", &[".mts", ".mjs"]),
            alias(".cjs", &[".cts", ".cjs"]),
        ],
        condition_names: strings(&["source", "development", "node", "import", "require"]),
        symlinks: false,
        node_path: false,
        ..ResolveOptions::default()
    }
}

fn package_name(path: &str, text: &str) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Package {
        name: String,
    }
    (file_name(path) == "package.json")
        .then(|| serde_json::from_str::<Package>(text).ok())?
        .map(|package| package.name)
}

fn source_file(project: &Project, resolved: &Path) -> Option<FileId> {
    let path = inner_path(resolved);
    project.find(&path).filter(|_| {
        Language::of(&path) == Some(Language::TypeScript) && !stem(&path).ends_with(".d")
    })
}

fn inner_path(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/").trim_matches('/').to_owned()
}

/// The project's files as the resolver sees them, with the root at `/`.
#[derive(Clone, Default)]
struct Snapshot(Arc<Files>);

#[derive(Default)]
struct Files {
    paths: Vec<String>,
    settings: FxHashMap<String, String>,
}

impl FileSystem for Snapshot {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.0
            .settings
            .get(&inner_path(path))
            .cloned()
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let (path, paths) = (inner_path(path), &self.0.paths);
        if paths.binary_search(&path).is_ok() {
            return Ok(FileMetadata::new(true, false, false));
        }
        let prefix = format!("{path}/");
        let first_within = paths.get(paths.partition_point(|it| *it < prefix));
        if path.is_empty() || first_within.is_some_and(|it| it.starts_with(&prefix)) {
            return Ok(FileMetadata::new(false, true, false));
        }
        Err(io::ErrorKind::NotFound.into())
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
