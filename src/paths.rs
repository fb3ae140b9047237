//! Paths relative to the root, spelled with `/`. The root itself is the empty path.

/// The configuration, at the root of a project.
pub(crate) const CONFIG: &str = "flakeratchet.toml";

pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path without its last extension.
pub(crate) fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// The folders that hold a path, nearest first, ending with the root.
pub(crate) fn folders(path: &str) -> impl Iterator<Item = &str> {
    within_and_above(folder(path))
}

/// A folder, then those that hold it.
pub(crate) fn within_and_above(start: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(start), |it| (!it.is_empty()).then(|| folder(it)))
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(crate) fn join(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// How a file in `folder` spells the way to `path`.
pub(crate) fn relative(folder: &str, path: &str) -> String {
    let (steps, common) = folders(&format!("{folder}/_"))
        .enumerate()
        .find(|(_, it)| is_within(path, it))
        .map_or((0, 0), |(steps, it)| (steps, it.len()));
    let up = if steps == 0 { "./".to_owned() } else { "../".repeat(steps) };
    up + path[common..].trim_start_matches('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_paths_join_back_to_the_original() {
        for (from, to, spelled) in [
            ("", "a/b.ts", "./a/b.ts"),
            ("a/c", "a/b.ts", "../b.ts"),
            ("ab", "a/b.ts", "../a/b.ts"),
        ] {
            assert_eq!(relative(from, to), spelled);
            assert_eq!(join(from, spelled), to);
        }
    }
}
