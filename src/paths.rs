//! Paths relative to the root, spelled with `/`. The root itself is the empty path.

/// The configuration, at the root of a project.
pub(crate) const CONFIG: &str = "flakeratchet.toml";

/// Names are too short for the search in `str::rfind` to pay.
fn last(path: &str, mark: u8) -> Option<usize> {
    path.bytes().rposition(|it| it == mark)
}

pub(crate) fn folder(path: &str) -> &str {
    last(path, b'/').map_or("", |at| &path[..at])
}

pub(crate) fn file_name(path: &str) -> &str {
    last(path, b'/').map_or(path, |at| &path[at + 1..])
}

/// The path without its last extension.
pub(crate) fn stem(path: &str) -> &str {
    last(path, b'.').map_or(path, |at| &path[..at])
}

pub(crate) fn extension(path: &str) -> Option<&str> {
    last(path, b'.').map(|at| &path[at + 1..]).filter(|it| !it.contains('/'))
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

pub(crate) fn join(start: &str, relative: &str) -> String {
    let mut path = String::with_capacity(start.len() + relative.len() + 1);
    for part in start.split(['/']).chain(relative.split(['/'])) {
        match part {
            "" | "." => {}
            ".." if !matches!(file_name(&path), "" | "..") => path.truncate(folder(&path).len()),
            _ if path.is_empty() => path.push_str(part),
            _ => path.extend(["/", part]),
        }
    }
    path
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
