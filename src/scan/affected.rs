//! Which files an edit can give other findings, so that the rest need not be scanned twice.

use std::collections::BTreeSet;

use crate::finding::Scan;
use crate::model::Language;

/// The sorted paths whose findings may differ from before an edit. `suspects` are added to them.
/// After a change of settings, that is `everywhere`.
pub fn affected<'a>(
    scan: &'a Scan,
    edited: &'a [String],
    suspects: impl Iterator<Item = &'a str>,
    everywhere: bool,
) -> Vec<String> {
    let is_edited = |path: &str| edited.binary_search_by(|it| it.as_str().cmp(path)).is_ok();
    let mut paths: BTreeSet<&str> = edited
        .iter()
        .map(String::as_str)
        .filter(|it| Language::of(it).is_some() || crate::project::is_setting(it))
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
