//! What a Cargo manifest depends on, and which of that lies in the project.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::paths::{join, within_and_above};

pub(super) const FOR_PRODUCT: [&str; 2] = ["dependencies", "build-dependencies"];
pub(super) const FOR_TESTS: [&str; 1] = ["dev-dependencies"];

/// By folder.
pub(super) type Manifests<'p> = BTreeMap<&'p str, Table>;

pub(super) struct Dependency<'m> {
    pub package: &'m str,
    /// The name that the depending crate gives it, if that is not the library's own.
    pub renamed: Option<&'m str>,
    /// None if it comes from a registry or a repository.
    pub folder: Option<String>,
}

/// The entries in a crate's dependency tables of these kinds, for every target.
pub(super) fn dependencies<'m>(
    manifests: &'m Manifests,
    folder: &'m str,
    kinds: &'m [&str],
) -> impl Iterator<Item = Dependency<'m>> {
    let manifest = &manifests[folder];
    let workspace = workspace_of(manifests, folder).unwrap_or((folder, manifest));
    let targets =
        manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let sections = std::iter::once(manifest).chain(targets.filter_map(Value::as_table));
    let tables =
        sections.flat_map(|section| kinds.iter().filter_map(|kind| section.get(*kind)?.as_table()));
    tables.flatten().map(move |(name, entry)| dependency(name, entry, folder, workspace))
}

fn workspace_of<'m>(manifests: &'m Manifests, folder: &str) -> Option<(&'m str, &'m Table)> {
    let named = manifests[folder].get("package").and_then(|it| text(it, "workspace"));
    let start = join(folder, named.unwrap_or_default());
    let mut above = within_and_above(&start).filter_map(|it| manifests.get_key_value(it));
    above.find(|(_, it)| it.contains_key("workspace")).map(|(root, manifest)| (*root, manifest))
}

fn dependency<'m>(
    name: &'m str,
    entry: &'m Value,
    folder: &str,
    (root, workspace): (&str, &'m Table),
) -> Dependency<'m> {
    let inherited = entry
        .get("workspace")
        .and_then(|_| workspace.get("workspace")?.get("dependencies")?.get(name));
    let (base, entry) = inherited.map_or((folder, entry), |entry| (root, entry));
    let given = text(entry, "package");
    let package = given.unwrap_or(name);
    let folder = text(entry, "path")
        .map(|path| join(base, path))
        .or_else(|| Some(join(root, patch(workspace, package)?)));
    Dependency { package, renamed: given.and(Some(name)), folder }
}

/// The path that `[patch]` puts in place of a published package.
fn patch<'m>(workspace: &'m Table, package: &str) -> Option<&'m str> {
    let sources = workspace.get("patch")?.as_table()?.values().filter_map(Value::as_table);
    let mut patches = sources.flatten();
    text(patches.find(|(name, entry)| text(entry, "package").unwrap_or(name) == package)?.1, "path")
}

fn text<'m>(table: &'m Value, key: &str) -> Option<&'m str> {
    table.get(key)?.as_str()
}
