//! Lists a folder that git cannot, as `git add --all` would see it in a new repository.

use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::ignores::{self, Ignores};
use super::{PACKAGES, decode};

#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<String>,
    pub links: Vec<String>,
    /// Folders that could not be listed, each with the cause.
    pub failures: Vec<(String, String)>,
}

pub(super) fn walk(root: &Path) -> Listing {
    visit(root, "", Ignores::default())
}

fn visit(root: &Path, folder: &str, ignores: Ignores) -> Listing {
    list(root, folder, ignores).unwrap_or_else(|error| {
        let folder = if folder.is_empty() { "." } else { folder };
        Listing { failures: vec![(folder.to_owned(), error.to_string())], ..Listing::default() }
    })
}

fn list(root: &Path, folder: &str, mut ignores: Ignores) -> io::Result<Listing> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == ignores::FILE_NAME {
            ignores.add(folder, &decode(&fs::read(entry.path()).unwrap_or_default()));
        }
        if name != ".git" && name != PACKAGES {
            let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
            entries.push((path, entry.file_type()?));
        }
    }
    let (mut listing, mut folders) = (Listing::default(), Vec::new());
    for (path, kind) in entries.into_iter().filter(|(it, kind)| !ignores.cover(it, kind.is_dir())) {
        if kind.is_dir() {
            folders.push(path);
        } else if kind.is_symlink() {
            listing.links.push(path);
        } else if kind.is_file() {
            listing.files.push(path);
        }
    }
    let inner: Vec<_> = folders.par_iter().map(|it| visit(root, it, ignores.clone())).collect();
    for Listing { files, links, failures } in inner {
        listing.files.extend(files);
        listing.links.extend(links);
        listing.failures.extend(failures);
    }
    Ok(listing)
}
