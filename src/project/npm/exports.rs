//! A manifest's `exports` and `imports`.

use serde_json::Value as Json;

use super::entries;

/// The conditions that hold when Node or a bundler runs a test.
const ACTIVE: [&str; 5] = ["node", "import", "require", "module", "default"];
/// Words by which a package marks the condition that leads to its source.
const FOR_SOURCE: [&str; 4] = ["source", "src", "development", "typescript"];

/// The targets of a subpath such as `.`, `./wait` or `#time`, the likeliest first.
pub(super) fn targets(map: &Json, subpath: &str) -> Vec<String> {
    let has_subpaths = entries(map).any(|(key, _)| key.starts_with(['.', '#']));
    let found = if has_subpaths {
        map.get(subpath).map(|target| (target, "*")).or_else(|| by_pattern(map, subpath))
    } else {
        (subpath == ".").then_some((map, "*"))
    };
    let Some((target, starred)) = found else { return Vec::new() };
    leaves(target).into_iter().map(|it| it.replace('*', starred)).collect()
}

/// The most specific pattern's target, and what its `*` stands for.
fn by_pattern<'a>(map: &'a Json, subpath: &'a str) -> Option<(&'a Json, &'a str)> {
    let matching = entries(map).filter_map(|(key, target)| {
        let (before, after) = key.split_once('*')?;
        let starred = subpath.strip_prefix(before)?.strip_suffix(after)?;
        Some(((before.len(), key.len()), (target, starred)))
    });
    matching.max_by_key(|(rank, _)| *rank).map(|(_, found)| found)
}

/// Conditions that do not hold come last, as even `types` tells where the source is.
fn leaves(target: &Json) -> Vec<&str> {
    match target {
        Json::String(path) => vec![path],
        Json::Array(choices) => choices.iter().flat_map(leaves).collect(),
        _ => {
            let mut choices: Vec<_> = entries(target).collect();
            choices.sort_by_key(|(condition, _)| {
                (!FOR_SOURCE.iter().any(|it| condition.contains(it)), !ACTIVE.contains(condition))
            });
            choices.into_iter().flat_map(|(_, target)| leaves(target)).collect()
        }
    }
}
