//! A throwaway copy of a repository, which shares its installed packages and what is built of those.

use std::fs::{self, DirEntry};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const PACKAGES: &str = "node_modules";
/// Runners write to these, so the copy gets its own.
const PACKAGE_CACHES: [&str; 4] = [".cache", ".vite", ".vite-temp", ".vitest"];
/// By which a tool marks a folder as its cache, Cargo its own, and Python an environment.
const CACHE_TAG: &str = "CACHEDIR.TAG";
const CARGO_TAG: &str = ".rustc_info.json";
const ENVIRONMENT_TAG: &str = "pyvenv.cfg";
const CARGO_TARGET: &str = "CARGO_TARGET_DIR";
/// The compiler replaces these and never writes into them, so a hard link is safe.
const LIBRARIES: [&str; 6] = ["rlib", "rmeta", "so", "dylib", "dll", "a"];

pub(super) struct Scratch {
    folder: TempDir,
    /// The repository, or the project where it is in none.
    pub original: PathBuf,
    pub copy: PathBuf,
    target: PathBuf,
}

impl Scratch {
    pub(super) fn of(root: &Path) -> io::Result<Self> {
        let original =
            root.ancestors().find(|it| it.join(".git").exists()).unwrap_or(root).to_owned();
        // The path is kept short, as some tests mind its length: that of a Unix socket is limited.
        let folder = tempfile::Builder::new().prefix("fr").tempdir()?;
        let real = folder.path().canonicalize()?;
        let copy = real.join(original.file_name().unwrap_or("project".as_ref()));
        let scratch = Self { target: real.join(".target"), folder, original, copy };
        scratch.copy_folder(&scratch.original, &scratch.copy)?;
        if let Some(target) = std::env::var_os(CARGO_TARGET) {
            scratch.seed(Path::new(&target))?;
        }
        Ok(scratch)
    }

    /// The copy of a place. One outside the repository has none.
    pub(super) fn place(&self, original: &Path) -> Option<PathBuf> {
        Some(self.copy.join(original.strip_prefix(&self.original).ok()?).components().collect())
    }

    pub(super) fn logs(&self) -> &Path {
        self.folder.path()
    }

    /// Cargo would take what it built from the copy for a build of the original, so they share no folder.
    pub(super) fn env(&self, working_folder: &Path) -> Vec<(&'static str, PathBuf)> {
        vec![
            (CARGO_TARGET, self.target.clone()),
            ("CARGO_BUILD_BUILD_DIR", self.target.clone()),
            ("PWD", working_folder.to_owned()),
        ]
    }

    fn copy_folder(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::create_dir_all(to)?;
        for entry in entries(from) {
            let (path, name, kind) = (entry.path(), entry.file_name(), entry.file_type()?);
            let copy = to.join(&name);
            match () {
                _ if name == ".git" || self.copy.starts_with(&path) => {}
                _ if kind.is_symlink() => self.copy_link(&path, &copy)?,
                _ if kind.is_file() => unless_unreadable(fs::copy(&path, &copy))?,
                _ if !kind.is_dir() => {}
                _ if name == PACKAGES => self.link_packages(&path, &copy)?,
                _ if path.join(CARGO_TAG).exists() => self.seed(&path)?,
                _ if path.join(ENVIRONMENT_TAG).exists() => symlink(&path, &copy)?,
                _ if path.join(CACHE_TAG).exists() => {}
                _ => self.copy_folder(&path, &copy)?,
            }
        }
        Ok(())
    }

    /// A link within the repository leads to the copy, as one between a workspace's packages must.
    fn copy_link(&self, link: &Path, copy: &Path) -> io::Result<()> {
        match link.canonicalize() {
            Ok(target) => symlink(self.place(&target).unwrap_or(target), copy),
            Err(_) => symlink(fs::read_link(link)?, copy),
        }
    }

    fn link_packages(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::create_dir_all(to)?;
        for entry in entries(from) {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            match () {
                _ if PACKAGE_CACHES.contains(&name.as_str()) => {}
                _ if entry.file_type()?.is_symlink() => self.copy_link(&path, &to.join(name))?,
                _ if name.starts_with('@') => self.link_packages(&path, &to.join(name))?,
                _ => symlink(&path, to.join(name))?,
            }
        }
        Ok(())
    }

    /// Takes over Cargo's built dependencies. The project's own crates are built again, as their copies are newer.
    fn seed(&self, target: &Path) -> io::Result<()> {
        for part in ["debug/.fingerprint", "debug/build", "debug/deps"] {
            share_builds(&target.join(part), &self.target.join(part), part.ends_with("deps"))?;
        }
        Ok(())
    }
}

/// Cargo goes by the times of files, so those are kept. `only_libraries` leaves out test programs.
fn share_builds(from: &Path, to: &Path, only_libraries: bool) -> io::Result<()> {
    for entry in entries(from) {
        let (path, copy) = (entry.path(), to.join(entry.file_name()));
        let is_library = path.extension().is_some_and(|it| LIBRARIES.iter().any(|own| it == *own));
        fs::create_dir_all(to)?;
        if entry.file_type()?.is_dir() {
            share_builds(&path, &copy, only_libraries)?;
        } else if copy.exists() || only_libraries && !is_library {
            continue;
        } else if !is_library || fs::hard_link(&path, &copy).is_err() {
            let modified = entry.metadata()?.modified()?;
            unless_unreadable(
                fs::copy(&path, &copy).and_then(|_| fs::File::open(&copy)?.set_modified(modified)),
            )?;
        }
    }
    Ok(())
}

/// What cannot be listed or read cannot be a part of the suite either.
fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn unless_unreadable<T>(result: io::Result<T>) -> io::Result<()> {
    match result {
        Err(error)
            if !matches!(
                error.kind(),
                io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound
            ) =>
        {
            Err(error)
        }
        _ => Ok(()),
    }
}

#[cfg(windows)]
fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if target.as_ref().is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}
