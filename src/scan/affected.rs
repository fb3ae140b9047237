//! Which files an edit can give other findings, so that the rest need not be scanned twice.

use std::collections::BTreeSet;

use crate::finding::Scan;
use crate::model::Language;
use crate::project::paths::file_name;
use crate::vocabulary::runners;

/// Whether a file can decide what is test code, where an import leads or what a cap is.
pub fn is_setting(path: &str) -> bool {
    let name = file_name(path);
    let configures = |start: &String| {
        name.starts_with(start.split(".config").next().unwrap_or(start))
            && (name.contains("config") || Language::of(name).is_none() || name.starts_with('.'))
    };
    ["package.json", "Cargo.toml", "nextest.toml", "go.mod"].contains(&name)
        || name.contains("sconfig")
        || runners().iter().flat_map(|it| &it.config_files).any(configures)
}

/// The sorted paths whose findings may differ from before an edit. `suspects` are added to them.
pub fn affected<'a>(
    scan: &'a Scan,
    edited: &'a [String],
    suspects: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let is_edited = |path: &str| edited.binary_search_by(|it| it.as_str().cmp(path)).is_ok();
    let everywhere = edited.iter().any(|path| is_setting(path));
    let mut paths: BTreeSet<&str> = edited
        .iter()
        .map(String::as_str)
        .filter(|it| Language::of(it).is_some())
        .chain(suspects)
        .collect();
    for file in &scan.files {
        if everywhere || is_edited(&file.path) || file.rests_on.iter().any(|it| is_edited(it)) {
            // A test decides the role of a delay in a helper that it calls.
            let helpers = file.rests_on.iter().map(String::as_str);
            paths.extend(
                helpers.chain([file.path.as_str()]).filter(|it| !scan.findings_in(it).is_empty()),
            );
        }
    }
    paths.into_iter().map(str::to_owned).collect()
}
