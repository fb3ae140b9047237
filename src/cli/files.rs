//! Reads and writes the project's files. An interrupted write leaves the old file.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::source;

/// The file's text, or nothing if there is no such file.
pub(super) fn read(root: &Path, path: &str) -> Result<Option<String>> {
    match fs::read(root.join(path)) {
        Ok(bytes) => Ok(Some(source::decode(&bytes))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {path}")),
    }
}

/// Writes a new file, and fails if there is one already.
pub(super) fn create(root: &Path, path: &str, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let target = root.join(path);
        draft_beside(&target, text.as_bytes())?.persist_noclobber(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot create {path}"))
}

/// Replaces a file's contents, keeping its mode and any link that leads to it. It fails unless the
/// file still holds `old`, so that a slow run cannot undo a quicker one.
pub(super) fn replace(root: &Path, path: &str, old: &str, text: &str) -> Result<()> {
    replace_bytes(root, path, |it| source::decode(it) == old, text.as_bytes())
}

pub(super) fn replace_bytes(
    root: &Path,
    path: &str,
    is_old: impl Fn(&[u8]) -> bool,
    bytes: &[u8],
) -> Result<()> {
    let write = || -> io::Result<()> {
        let target = root.join(path).canonicalize()?;
        let _turn = lock_folder_of(&target);
        if !is_old(&fs::read(&target)?) {
            return Err(io::Error::other("something else changed it during this run; run again"));
        }
        let draft = draft_beside(&target, bytes)?;
        draft.as_file().set_permissions(target.metadata()?.permissions())?;
        draft.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {path}, so it is left as it is"))
}

/// The lock is on the folder, as a rename replaces the file. Where a folder cannot be locked, as on
/// Windows, the write goes ahead without.
fn lock_folder_of(target: &Path) -> Option<fs::File> {
    fs::File::open(target.parent()?).ok().filter(|folder| folder.lock().is_ok())
}

/// Writes a file of results, whole or not at all.
pub(super) fn write(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let target = std::path::absolute(path)?;
        draft_beside(&target, text.as_bytes())?.persist(&target)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A rename is atomic only within one file system, so the draft shares the target's folder.
fn draft_beside(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    // Opened here because the library's own default is a mode that only the owner can read.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stale_run_cannot_undo_a_later_write() -> Result<()> {
        let folder = tempfile::tempdir()?;
        create(folder.path(), "b.toml", "first")?;
        replace(folder.path(), "b.toml", "first", "accepted")?;
        assert!(replace(folder.path(), "b.toml", "first", "tightened").is_err());
        assert_eq!(read(folder.path(), "b.toml")?.as_deref(), Some("accepted"));
        Ok(())
    }
}
