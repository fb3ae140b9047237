//! What `tsconfig.json` and its variants say: `paths`, `baseUrl`, and where output goes.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::{
    FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsConfig,
    TsconfigDiscovery,
};
use rustc_hash::FxHashMap;

use super::fixed_part;
use crate::model::FileId;
use crate::paths::{file_name, folder, is_within, join, within_and_above};
use crate::project::Project;
use crate::project::cache::Cache;

pub(super) struct Tsconfigs {
    /// Follows `extends` and `references`, and keeps what it has parsed.
    reader: ResolverGeneric<Texts>,
    /// The paths of those in each folder, the default one first.
    by_folder: FxHashMap<String, Vec<String>>,
    /// Those that apply to each folder, the likeliest first.
    governing: Cache<Vec<Arc<TsConfig>>>,
    /// Each `outDir` of a package, with its `rootDir`.
    builds: Cache<Vec<(String, Option<String>)>>,
}

impl Tsconfigs {
    fn new(project: &Project) -> Self {
        let is_tsconfig = |path: &str| path.ends_with(".json") && path.contains("sconfig");
        let files = (0..project.paths().len()).filter(|&it| is_tsconfig(project.path(it)));
        let texts: BTreeMap<_, _> = files
            .filter_map(|file| Some((project.path(file).to_owned(), project.read(file).ok()?)))
            .collect();
        let mut paths: Vec<_> = texts.keys().filter(|it| is_tsconfig(file_name(it))).collect();
        paths
            .sort_by_key(|it| (file_name(it) != "tsconfig.json", file_name(it) != "jsconfig.json"));
        let mut by_folder = FxHashMap::<_, Vec<_>>::default();
        for path in paths {
            by_folder.entry(folder(path).to_owned()).or_default().push(path.clone());
        }
        let options = ResolveOptions {
            tsconfig: Some(TsconfigDiscovery::Auto),
            symlinks: false,
            node_path: false,
            ..Default::default()
        };
        let reader = ResolverGeneric::new_with_file_system(Texts(Arc::new(texts)), options);
        Self { reader, by_folder, governing: Cache::default(), builds: Cache::default() }
    }

    fn directly_in(&self, folder: &str) -> impl Iterator<Item = Arc<TsConfig>> {
        let paths = self.by_folder.get(folder).into_iter().flatten();
        paths.filter_map(|path| self.reader.resolve_tsconfig(format!("/{path}")).ok())
    }

    /// Tests are often left out of `include`, yet run with the `paths` of the nearest configuration.
    fn governing(&self, from: &str) -> Vec<Arc<TsConfig>> {
        let above = || within_and_above(from).flat_map(|it| self.directly_in(it));
        let with_references =
            above().flat_map(|it| [vec![it.clone()], it.references_resolved.clone()].concat());
        let nearest = within_and_above(from).find(|it| self.by_folder.contains_key(*it));
        let mut configs: Vec<_> = with_references.filter(|it| includes(it, from)).collect();
        configs.extend(self.directly_in(nearest.unwrap_or_default()));
        configs.retain(|it| {
            it.compiler_options.paths.is_some() || it.compiler_options.base_url.is_some()
        });
        configs
    }
}

impl Project<'_> {
    fn tsconfigs(&self) -> &Tsconfigs {
        self.npm.tsconfigs.get_or_init(|| Tsconfigs::new(self))
    }

    pub(super) fn through_tsconfig(&self, from: &str, specifier: &str) -> Option<FileId> {
        let all = self.tsconfigs();
        let configs = all.governing.get(from, || all.governing(from)).iter();
        let mut targets = configs.flat_map(|it| it.resolve_path_alias_or_base_url(specifier));
        targets.find_map(|target| self.module_at(&inner_path(&target)))
    }

    /// The folders into which a package is compiled, each with the root of its sources if that is set.
    pub(super) fn builds_in(&self, package: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
        let all = self.tsconfigs();
        let build = |config: Arc<TsConfig>| {
            Some((inner_path(config.compiler_options.out_dir.as_ref()?), self.root_dir(&config)))
        };
        let builds =
            all.builds.get(package, || all.directly_in(package).filter_map(build).collect());
        builds.iter().map(|(out, root)| (out.as_str(), root.as_deref()))
    }

    /// Without `rootDir`, the compiler takes the folder that holds all that is included.
    fn root_dir(&self, config: &TsConfig) -> Option<String> {
        let set_in = |path: &Path| {
            let path = inner_path(path);
            let json = self.json(&path)?;
            let root = json["compilerOptions"]["rootDir"].as_str()?;
            Some(match root.strip_prefix("${configDir}") {
                Some(rest) => join(&inner_path(config.directory()), rest),
                None => join(folder(&path), root),
            })
        };
        let inherited = || config.extended_paths().iter().find_map(|it| set_in(it));
        let included =
            || Some(fixed_part(&anchored(config, config.include.as_ref()?.first()?)).to_owned());
        set_in(config.path()).or_else(inherited).or_else(included)
    }
}

/// Judged by folder, so that one answer serves all files in it.
fn includes(config: &TsConfig, from: &str) -> bool {
    let listed = |list: &Option<Vec<PathBuf>>| {
        list.iter().flatten().map(|it| anchored(config, it)).collect::<Vec<_>>()
    };
    let by_default = config.include.is_none() && config.files.is_none();
    let is_included = by_default && is_within(from, &inner_path(config.directory()))
        || listed(&config.include).iter().any(|it| is_within(from, fixed_part(it)));
    is_included && !listed(&config.exclude).iter().any(|it| is_within(from, it))
}

fn anchored(config: &TsConfig, path: &Path) -> String {
    inner_path(&config.directory().join(path))
}

fn inner_path(path: &Path) -> String {
    join("", &path.to_string_lossy().replace('\\', "/"))
}

/// The configurations as a file system, with the project's root at `/`.
#[derive(Clone, Default)]
struct Texts(Arc<BTreeMap<String, String>>);

impl FileSystem for Texts {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        self.0.get(&inner_path(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let path = inner_path(path);
        if self.0.contains_key(&path) {
            return Ok(FileMetadata::new(true, false, false));
        }
        let first_within = self.0.range(format!("{path}/")..).next();
        if path.is_empty() || first_within.is_some_and(|(it, _)| is_within(it, &path)) {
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
