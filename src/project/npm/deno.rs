//! Deno's import maps.

use std::sync::OnceLock;

use serde_json::Value as Json;

use super::entries;
use crate::paths::{file_name, folder, join, within_and_above};
use crate::project::Project;
use crate::project::cache::Cache;

pub(super) const MANIFESTS: [&str; 2] = ["deno.json", "deno.jsonc"];

#[derive(Default)]
pub(super) struct ImportMaps {
    exist: OnceLock<bool>,
    /// Those in a file of their own, by its path.
    separate: Cache<Json>,
}

pub(in crate::project) fn is_deno_setting(name: &str) -> bool {
    MANIFESTS.contains(&name) || matches!(name, "import_map.json" | "import-map.json")
}

impl Project<'_> {
    pub(super) fn has_import_maps(&self) -> bool {
        let any = || self.paths().iter().any(|it| MANIFESTS.contains(&file_name(it)));
        *self.npm.import_maps.exist.get_or_init(any)
    }

    /// What a specifier is mapped to, after the folder from which that is meant.
    /// A workspace's member inherits the map of its root.
    pub(super) fn through_import_map(
        &self,
        from: &str,
        specifier: &str,
    ) -> Option<(String, String)> {
        if !self.has_import_maps() {
            return None;
        }
        within_and_above(from).find_map(|package| {
            let manifest = &self.manifests(package).deno;
            if let Some(imports) = manifest.get("imports") {
                return Some((package.to_owned(), mapped(imports, specifier)?));
            }
            let path = join(package, manifest["importMap"].as_str()?);
            let map =
                self.npm.import_maps.separate.get(&path, || self.json(&path).unwrap_or_default());
            Some((folder(&path).to_owned(), mapped(&map["imports"], specifier)?))
        })
    }
}

/// A key covers subpaths if it ends in `/`, or if it names a registry's package.
fn mapped(imports: &Json, specifier: &str) -> Option<String> {
    let matching = entries(imports).filter_map(|(key, target)| {
        let (target, rest) = (target.as_str()?, specifier.strip_prefix(key)?);
        let is_package = target.starts_with("jsr:") || target.starts_with("npm:");
        let covers = rest.is_empty() || key.ends_with('/') || is_package && rest.starts_with('/');
        covers.then_some((target, rest))
    });
    matching.min_by_key(|(_, rest)| rest.len()).map(|(target, rest)| format!("{target}{rest}"))
}
