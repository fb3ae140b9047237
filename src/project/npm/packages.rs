//! The project's own packages: finding one by name, and the file behind each of its entry points.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::built::without_extension;
use super::specifier::{is_relative, split};
use super::{deno, exports};
use crate::model::FileId;
use crate::paths::{file_name, folder, is_within, join, within_and_above};
use crate::project::Project;
use crate::project::cache::Cache;

const ENTRY_FIELDS: [&str; 4] = ["source", "main", "module", "types"];
const DEPENDENCIES: [&str; 2] = ["devDependencies", "dependencies"];

#[derive(Default)]
pub(super) struct Packages {
    /// By folder.
    manifests: Cache<Manifests>,
    /// Their folders, shallowest first: a deeper one of the same name is usually a fixture.
    by_name: OnceLock<FxHashMap<String, Vec<String>>>,
}

/// A folder's manifests. One that is missing is `null`.
pub(super) struct Manifests {
    pub npm: Json,
    pub deno: Json,
}

impl Project<'_> {
    pub(super) fn manifests(&self, folder: &str) -> &Manifests {
        let read = |name: &&str| self.json(&join(folder, name));
        self.npm.packages.manifests.get(folder, || Manifests {
            npm: read(&"package.json").unwrap_or_default(),
            deno: deno::MANIFESTS.iter().find_map(read).unwrap_or_default(),
        })
    }

    fn packages_by_name(&self) -> FxHashMap<String, Vec<String>> {
        let is_manifest = |name| name == "package.json" || deno::MANIFESTS.contains(&name);
        let mut packages: Vec<_> = self
            .paths()
            .iter()
            .filter(|it| is_manifest(file_name(it)))
            .map(|it| folder(it))
            .collect();
        packages.sort_by_key(|it| it.len());
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for package in packages {
            let Manifests { npm, deno } = self.manifests(package);
            for name in [npm, deno].into_iter().filter_map(|it| it["name"].as_str()) {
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
        let by_name = self.npm.packages.by_name.get_or_init(|| self.packages_by_name());
        let named = by_name.get(renamed.map_or(name, |(name, _)| name))?;
        let own = named.iter().rev().filter(|package| is_within(from, package));
        own.chain(named).find_map(|package| self.package_module(package, inner))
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
