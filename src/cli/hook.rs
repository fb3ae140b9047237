//! `flakeratchet hook install`. It never changes a hook that is already there.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::project::Project;
use super::{Outcome, console, files};
use crate::output::text::{Diagnostic, Level};

const CHECK: &str = "flakeratchet check --staged";
const HOOK: &str = "pre-commit";

pub(super) fn install(project: &Project) -> Result<Outcome> {
    let root = &project.root;
    let locate = |args| {
        git(root, args)?.context("git finds no repository here; run `git init`, or check `--root`")
    };
    let prefix = locate(&["rev-parse", "--show-prefix"])?;
    let folder = locate(&["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
    // Without a baseline the hook would refuse every commit.
    project.baseline_text()?;
    let line = match prefix.as_str() {
        "" => CHECK.to_owned(),
        prefix => format!("{CHECK} --root={}", quoted(prefix)),
    };
    // Husky regenerates `.husky/_`, and runs the hooks that people write one folder up.
    let folder = Path::new(&folder);
    let folder = folder.parent().filter(|_| folder.ends_with(".husky/_")).unwrap_or(folder);
    let path = folder.join(HOOK);
    let title = if path.symlink_metadata().is_ok() {
        ensure!(
            runs(&files::read(folder, HOOK)?.unwrap_or_default(), &line),
            "{} exists and is unchanged; add this line to it: {line} || exit",
            path.display()
        );
        format!("{} already runs `{line}`", path.display())
    } else {
        ensure!(
            !hooks_serve_other_repositories(root)?,
            "core.hooksPath is set for all your repositories, so nothing was written; \
             set it for this one with `git config core.hooksPath FOLDER`, and run this again"
        );
        files::create(folder, HOOK, &script(&prefix, &line))?;
        make_executable(&path).with_context(|| format!("run `chmod +x {}`", path.display()))?;
        format!("wrote {}, which runs `{line}`", path.display())
    };
    console::show(&[Diagnostic::new(Level::Ok, title)])?;
    Ok(Outcome::Holds)
}

fn script(prefix: &str, line: &str) -> String {
    let npm_binaries = quoted(&format!("{prefix}node_modules/.bin"));
    format!(
        r#"#!/bin/sh
# Written by `flakeratchet hook install`. Delete this file to remove the hook.
PATH="$PWD"/{npm_binaries}:"$PATH"
if ! command -v flakeratchet >/dev/null; then
    echo 'flakeratchet is not on PATH; install it, or commit with --no-verify' >&2
    exit 2
fi
{line} || exit
"#
    )
}

/// Whether the hook has this command outside a comment, and for the same project.
fn runs(hook: &str, command: &str) -> bool {
    let code = hook.lines().filter(|line| !line.trim_start().starts_with('#'));
    code.filter_map(|line| line.split_once(command)).any(|(_, rest)| !rest.contains("--root"))
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn hooks_serve_other_repositories(root: &Path) -> Result<bool> {
    let setting = git(root, &["config", "--show-scope", "--type=path", "core.hooksPath"])?;
    let scope_and_path = setting.as_deref().and_then(|it| it.split_once('\t'));
    Ok(matches!(scope_and_path, Some(("global" | "system", path)) if Path::new(path).is_absolute()))
}

/// Git's answer, or nothing if it has none.
fn git(root: &Path, args: &[&str]) -> Result<Option<String>> {
    let output = Command::new("git").args(args).current_dir(root).output();
    let output = output.context("cannot run git; install it, or put it on PATH")?;
    let answer = String::from_utf8_lossy(&output.stdout);
    Ok(output.status.success().then(|| answer.trim_end_matches('\n').to_owned()))
}

#[cfg(unix)]
fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

/// Git for Windows runs any hook that starts with `#!`.
#[cfg(not(unix))]
fn make_executable(path: &Path) -> io::Result<()> {
    fs::metadata(path).map(drop)
}
