//! Finds the project's root, and spells the paths on the command line relative to it.

use std::env;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::config;
use crate::ratchet::Scope;

pub(super) fn locate(given_root: Option<&Path>, paths: &[PathBuf]) -> Result<(PathBuf, Scope)> {
    let here = resolve(&env::current_dir().context("cannot find the current folder")?);
    let mut targets: Vec<PathBuf> = paths.iter().map(|path| resolve(&here.join(path))).collect();
    let root = match given_root {
        Some(root) => resolve(&here.join(root)),
        None => find(&here, &targets)?,
    };
    ensure!(root.is_dir(), "{} is not a folder; check `--root`", root.display());
    for (target, path) in targets.iter_mut().zip(paths) {
        // From outside the project, `--root app tests` can only mean `app/tests`.
        if !target.starts_with(&root) && !here.starts_with(&root) {
            *target = resolve(&root.join(path));
        }
    }
    let relative = targets.iter().map(|target| relative(&root, target));
    let scope = Scope::new(relative.collect::<Result<_>>()?);
    Ok((root, scope))
}

/// Where a folder would be, if it is not there.
pub(super) fn absent(given: &Path) -> Option<PathBuf> {
    Some(resolve(&env::current_dir().ok()?.join(given))).filter(|it| !it.exists())
}

fn find(here: &Path, targets: &[PathBuf]) -> Result<PathBuf> {
    let first = targets.first().map_or(here, PathBuf::as_path);
    let marked = marked_root(first);
    if let Some(stray) = targets.iter().find(|target| marked_root(target) != marked) {
        let (first, stray) = (first.display(), stray.display());
        bail!("{first} and {stray} are in different projects; run flakeratchet once for each");
    }
    Ok(marked.unwrap_or_else(|| unmarked_root(here, targets)).to_owned())
}

/// The search stops at a repository's root: a configuration above it belongs to something else.
fn marked_root(start: &Path) -> Option<&Path> {
    let mut folders = start.ancestors();
    folders.find(|it| it.join(config::FILE_NAME).is_file() || it.join(".git").exists())
}

fn unmarked_root<'a>(here: &'a Path, targets: &'a [PathBuf]) -> &'a Path {
    let holds_all = |folder: &Path| targets.iter().all(|target| target.starts_with(folder));
    match targets {
        [only] if only.is_dir() => only,
        [first, ..] if !holds_all(here) => {
            // A path that does not exist must not send the scan up to some far ancestor.
            let mut folders = first.ancestors().filter(|_| first.exists());
            folders.find(|it| it.is_dir() && holds_all(it)).unwrap_or(here)
        }
        _ => here,
    }
}

/// Follows links and `..` as far as the path exists, since a deleted file can be named too.
pub(super) fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
        if let Component::Normal(_) = component {
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}

fn relative(root: &Path, target: &Path) -> Result<String> {
    let Ok(inside) = target.strip_prefix(root) else {
        let (target, root) = (target.display(), root.display());
        bail!("{target} is not in the project at {root}; check the path and `--root`");
    };
    let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
    Ok(names.join("/"))
}
