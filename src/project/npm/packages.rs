//! The project's own packages: finding one by name, and the file behind each of its entry points.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::built::without_extension;
use super::specifier::{is_relative, split};
use super::{deno, entries, exports};
use crate::model::FileId;
use crate::paths::{file_name, folder, folders, is_within, join, within_and_above};
use crate::project::Project;
use crate::project::cache::Cache;

const ENTRY_FIELDS: [&str; 4] = ["source", "main", "module", "types"];
const DEPENDENCIES: [&str; 2] = ["devDependencies", "dependencies"];
const PEERS: &str = "peerDependencies";

#[derive(Default)]
pub(super) struct Packages {
    /// By folder.
    manifests: Cache<Manifests>,
    /// Their folders, shallowest first: a deeper one of the same name is usually a fixture.
    by_name: OnceLock<FxHashMap<String, Vec<String>>>,
    layout: OnceLock<Layout>,
    /// By the folder of the package that declares them.
    declared: Cache<Vec<String>>,
}

struct Layout {
    /// Sorted. The root is always one.
    folders: Vec<String>,
    /// For each file, the index of the nearest.
    owners: Vec<u32>,
}

/// A folder's manifests. One that is missing is `null`.
pub(super) struct Manifests {
    pub npm: Json,
    pub deno: Json,
}

impl Manifests {
    fn names(&self) -> impl Iterator<Item = &str> {
        [&self.npm, &self.deno].into_iter().filter_map(|it| it["name"].as_str())
    }
}

impl Project<'_> {
    pub(super) fn manifests(&self, folder: &str) -> &Manifests {
        let read = |name: &&str| self.json(&join(folder, name));
        self.npm.packages.manifests.get(folder, || Manifests {
            npm: read(&"package.json").unwrap_or_default(),
            deno: deno::MANIFESTS.iter().find_map(read).unwrap_or_default(),
        })
    }

    fn layout(&self) -> &Layout {
        self.npm.packages.layout.get_or_init(|| {
            let is_manifest = |name| name == "package.json" || deno::MANIFESTS.contains(&name);
            let manifests = self.paths().iter().filter(|it| is_manifest(file_name(it)));
            let folders: BTreeSet<_> = manifests.map(|it| folder(it)).chain([""]).collect();
            let mut owners = vec![0; self.paths().len()];
            (0..).zip(&folders).for_each(|(index, it)| owners[self.below(it)].fill(index));
            Layout { folders: folders.into_iter().map(str::to_owned).collect(), owners }
        })
    }

    /// The nearest folder above a file that has a manifest, or else the root.
    pub(in crate::project) fn package_of(&self, file: FileId) -> &str {
        let Layout { folders, owners } = self.layout();
        &folders[owners[file] as usize]
    }

    /// The packages below a folder, and the one that it is.
    pub(in crate::project) fn packages_within(&self, outer: &str) -> impl Iterator<Item = &str> {
        let all = &self.layout().folders;
        let rest = all[all.partition_point(|it| it.as_str() < outer)..].iter().map(String::as_str);
        rest.take_while(move |it| it.starts_with(outer)).filter(move |it| is_within(it, outer))
    }

    /// The packages that hold a path, nearest first.
    pub(in crate::project) fn packages_above(&self, path: &str) -> impl Iterator<Item = &str> {
        let all = &self.layout().folders;
        let found =
            folders(path).filter_map(|above| all.binary_search_by_key(&above, |it| it).ok());
        found.map(|it| all[it].as_str())
    }

    /// The project's packages that a package depends on.
    pub(in crate::project) fn packages_declared_by(
        &self,
        package: &str,
    ) -> impl Iterator<Item = &str> {
        let find = || {
            let manifest = &self.manifests(package).npm;
            let names = DEPENDENCIES.iter().chain(&[PEERS]).flat_map(|it| entries(&manifest[it]));
            names
                .flat_map(|(name, _)| self.packages_named(package, name))
                .map(str::to_owned)
                .collect()
        };
        self.npm.packages.declared.get(package, find).iter().map(String::as_str)
    }

    /// The packages that a name may mean in a folder, the likeliest first. Of namesakes at one depth
    /// only the nearest counts.
    pub(in crate::project) fn packages_named(&self, from: &str, name: &str) -> Vec<&str> {
        let by_name = self.npm.packages.by_name.get_or_init(|| self.packages_by_name());
        let distance = |it: &&String| within_and_above(from).position(|above| is_within(it, above));
        let named = by_name.get(name).map_or(&[][..], Vec::as_slice);
        let levels = named.chunk_by(|one, other| depth(one) == depth(other));
        let nearest = levels.filter_map(|it| Some(it.iter().min_by_key(distance)?.as_str()));
        let (own, others): (Vec<_>, Vec<_>) = nearest.partition(|it| is_within(from, it));
        own.into_iter().rev().chain(others).collect()
    }

    pub(in crate::project) fn package_names_within(
        &self,
        outer: &str,
    ) -> impl Iterator<Item = &str> {
        self.packages_within(outer).flat_map(|it| self.manifests(it).names())
    }

    fn packages_by_name(&self) -> FxHashMap<String, Vec<String>> {
        let mut packages: Vec<_> = self.packages_within("").collect();
        packages.sort_by_key(|it| (depth(it), it.len()));
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for package in packages {
            for name in self.manifests(package).names() {
                by_name.entry(name.to_owned()).or_default().push(package.to_owned());
            }
        }
        by_name
    }

    pub(super) fn in_package(&self, from: &str, specifier: &str) -> Option<FileId> {
        let (name, inner) = split(specifier);
        let declared = self.dependency(from, name);
        let (protocol, target) =
            declared.and_then(|(_, it)| it.split_once(':')).unwrap_or_default();
        if matches!(protocol, "file" | "link" | "portal") || is_relative(target) {
            return self.package_module(&join(declared?.0, target), inner);
        }
        let renamed = target.rsplit_once('@').filter(|_| protocol == "workspace");
        let named = self.packages_named(from, renamed.map_or(name, |(name, _)| name));
        named.into_iter().find_map(|package| self.package_module(package, inner))
    }

    /// The nearest folder that depends on a package, and the version that it asks for.
    pub(in crate::project) fn dependency<'a>(
        &'a self,
        from: &'a str,
        name: &str,
    ) -> Option<(&'a str, &'a str)> {
        within_and_above(from).find_map(|package| {
            let manifest = &self.manifests(package).npm;
            Some((package, DEPENDENCIES.iter().find_map(|kind| manifest[kind][name].as_str())?))
        })
    }

    /// `inner` is what follows the package's name in a specifier.
    pub(super) fn package_module(&self, package: &str, inner: &str) -> Option<FileId> {
        let Manifests { npm, deno } = self.manifests(package);
        if npm.is_null() && deno.is_null() {
            return None;
        }
        let subpath = format!(".{inner}");
        let targets = [deno, npm].map(|it| exports::targets(&it["exports"], &subpath)).concat();
        let unexported = || match inner {
            "" => self.main_of(package),
            _ => self.entry_point(package, inner),
        };
        // A bundler may name its output freely, but the source tends to be named for the subpath.
        targets
            .iter()
            .find_map(|target| self.entry_point(package, target))
            .or_else(unexported)
            .or_else(|| self.among_sources(package, without_extension(inner)))
            .or_else(|| self.main_of(&join(package, inner)))
            .or_else(|| self.source_named_as(package, targets.first()?))
    }

    pub(super) fn main_of(&self, package: &str) -> Option<FileId> {
        let manifest = &self.manifests(package).npm;
        ENTRY_FIELDS.iter().find_map(|it| self.entry_point(package, manifest[it].as_str()?))
    }

    /// Output that is checked in yields to its TypeScript source, which is easier to follow.
    fn entry_point(&self, package: &str, target: &str) -> Option<FileId> {
        let path = join(package, target);
        let is_typescript = |file: &FileId| {
            self.path(*file).rsplit('.').next().is_some_and(|extension| extension.contains("ts"))
        };
        match self.script_or_index(&path) {
            Some(file) if is_typescript(&file) => Some(file),
            Some(file) => self.source_of(&path).filter(is_typescript).or(Some(file)),
            None => self.source_of(&path).or_else(|| {
                self.script_or_index(&join(&join(package, "src"), without_extension(target)))
            }),
        }
    }

    pub(super) fn through_package_imports(&self, from: &str, specifier: &str) -> Option<FileId> {
        specifier.strip_prefix('#')?;
        within_and_above(from).find_map(|package| {
            let targets = exports::targets(&self.manifests(package).npm["imports"], specifier);
            targets.iter().find_map(|target| {
                if is_relative(target) {
                    self.entry_point(package, target)
                } else {
                    self.in_package(package, target)
                }
            })
        })
    }
}

fn depth(folder: &str) -> usize {
    within_and_above(folder).count()
}
