//! Gives each file one spelling.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

pub(in crate::stress) struct Paths {
    /// The root as given, and with its links resolved.
    roots: Vec<String>,
    working_folder: PathBuf,
    known: FxHashMap<String, String>,
}

impl Paths {
    pub(in crate::stress) fn new(root: &Path, working_folder: &Path) -> Self {
        let roots = [Some(root.to_owned()), root.canonicalize().ok()];
        Self {
            roots: roots.iter().flatten().map(|root| tidy(&root.to_string_lossy())).collect(),
            working_folder: working_folder.to_owned(),
            known: FxHashMap::default(),
        }
    }

    /// Relative to the root and with `/`, if the file is under the root.
    pub(super) fn identify(&mut self, spelling: &str) -> String {
        if let Some(known) = self.known.get(spelling) {
            return known.clone();
        }
        let path = tidy(spelling);
        let on_disk = self.working_folder.join(&path);
        let found = on_disk.is_file().then(|| tidy(&on_disk.to_string_lossy()));
        let relative = found.iter().chain([&path]).find_map(|path| self.under_root(path));
        let identity = relative.unwrap_or(path);
        self.known.insert(spelling.into(), identity.clone());
        identity
    }

    fn under_root(&self, path: &str) -> Option<String> {
        self.roots.iter().find_map(|root| Some(path.strip_prefix(root)?.strip_prefix('/')?.into()))
    }
}

/// With `/` and a capital drive letter, and without a scheme, `.` or a `..` that can be resolved.
fn tidy(spelling: &str) -> String {
    let slashed = spelling.replace('\\', "/");
    let path = ["file://", "//?/"]
        .iter()
        .find_map(|prefix| slashed.strip_prefix(prefix))
        .unwrap_or(&slashed);
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let mut tidied = parts.join("/");
    if parts.first().is_some_and(|first| matches!(first.as_bytes(), [_, b':'])) {
        tidied[..1].make_ascii_uppercase();
    } else if path.starts_with('/') && !tidied.is_empty() {
        tidied.insert(0, '/');
    }
    tidied
}
