//! Resolves JavaScript specifiers to the project's own files. `node_modules` is never entered.
//!
//! Which tool runs a file is not known here, so each tool's way is tried until one leads to a file.

mod aliases;
mod built;
mod deno;
mod exports;
mod files;
mod packages;
mod runners;
mod script;
mod specifier;
mod tsconfig;

use std::sync::OnceLock;

use serde_json::Value as Json;

use super::Project;
use super::cache::Cache;
use crate::model::{FileId, Language};
use crate::paths::{folder, join};
pub(super) use deno::is_deno_setting;
pub(super) use runners::is_runner_setting;
use specifier::is_built_in;
pub(super) use specifier::is_relative;

#[derive(Default)]
pub(super) struct Npm {
    /// By the importing folder, then by specifier.
    resolved: Cache<Cache<Option<FileId>>>,
    /// Likewise, where that differs from what is written.
    canonical: Cache<Cache<Option<String>>>,
    import_maps: deno::ImportMaps,
    packages: packages::Packages,
    runners: runners::Runners,
    scripts: script::Scripts,
    source_names: built::SourceNames,
    tsconfigs: OnceLock<tsconfig::Tsconfigs>,
}

impl Project<'_> {
    pub(crate) fn resolve_specifier(&self, from: &str, specifier: &str) -> Option<FileId> {
        let from = folder(from);
        *self.npm.resolved.get(from, Cache::default).get(specifier, || {
            let specifier = specifier.split('?').next().unwrap_or(specifier);
            if is_relative(specifier) {
                self.module_at(&join(from, specifier))
            } else {
                self.through_alias(from, specifier).or_else(|| self.bare(from, specifier))
            }
        })
    }

    /// The name by which the vocabulary knows a library, however it was imported. A specifier of the
    /// project's own stays as it is, so the result can still be resolved.
    pub(crate) fn canonical_specifier<'a>(&'a self, from: &str, specifier: &'a str) -> &'a str {
        if is_relative(specifier) || Language::of(from) != Some(Language::TypeScript) {
            return specifier;
        }
        if let Some(name) = specifier::without_node_scheme(specifier) {
            return name;
        }
        if !specifier.contains(':') && !self.has_import_maps() {
            return specifier;
        }
        let from = folder(from);
        let canonical = self.npm.canonical.get(from, Cache::default).get(specifier, || {
            let mapped = self.through_import_map(from, specifier);
            specifier::library(mapped.as_ref().map_or(specifier, |(_, target)| target))
        });
        canonical.as_deref().unwrap_or(specifier)
    }

    fn bare(&self, from: &str, specifier: &str) -> Option<FileId> {
        let mapped = self.through_import_map(from, specifier);
        let specifier = match &mapped {
            Some((base, target)) if is_relative(target) => {
                return self.module_at(&join(base, target));
            }
            Some((_, target)) => target,
            None => specifier,
        };
        if specifier.contains(':') {
            // Deno prefers a workspace's member to the published package of that name.
            let library = specifier::library(specifier).filter(|_| specifier.starts_with("jsr:"));
            return self.in_package(from, &library?);
        }
        if is_built_in(specifier) {
            return None;
        }
        self.through_tsconfig(from, specifier)
            .or_else(|| self.through_package_imports(from, specifier))
            .or_else(|| self.in_package(from, specifier))
            .or_else(|| self.in_module_folders(from, specifier))
    }

    /// A file of JSON, which may have comments.
    fn json(&self, path: &str) -> Option<Json> {
        let mut text = self.read(self.find(path)?).ok()?;
        serde_json::from_str(&text).ok().or_else(|| {
            json_strip_comments::strip(&mut text).ok()?;
            serde_json::from_str(&text).ok()
        })
    }
}

/// The items of a list; anything else is a list of one.
fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
}

fn texts(json: &Json) -> impl Iterator<Item = &str> {
    items(json).iter().filter_map(Json::as_str)
}

fn entries(json: &Json) -> impl Iterator<Item = (&str, &Json)> {
    json.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The part of a glob that comes before its first wildcard, in whole names.
fn fixed_part(glob: &str) -> &str {
    glob.find(['*', '?', '{', '[', '(']).map_or(glob, |at| folder(&glob[..at]))
}
