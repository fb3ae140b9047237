//! Asks the `git` program about a project. Nothing here changes the repository.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashSet;

use crate::paths::{join, relative};

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";
/// A remote's `HEAD` is its default branch.
const TRUNKS: [&str; 5] = ["HEAD", "main", "master", "trunk", "develop"];

pub struct Git {
    /// The top of the work tree. Hooks are given paths that are relative to it.
    top: PathBuf,
    /// The project's folder from there, ending in `/` unless it is empty.
    prefix: String,
    blobs: Mutex<Option<Blobs>>,
}

/// A file or link that git stores.
pub(super) struct Stored {
    pub path: String,
    pub id: String,
    pub is_link: bool,
    /// In the index, the letter that `git ls-files -v` gives it.
    pub tag: char,
}

#[derive(Clone)]
pub struct Commit {
    pub id: String,
    /// In seconds since 1970.
    pub time: i64,
    /// As `YYYY-MM-DD`.
    pub date: String,
}

impl Git {
    /// The repository that holds a project's root.
    pub fn holding(root: &Path) -> Result<Self> {
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        let top = top.with_context(|| {
            format!("{} is not in a git repository, which this option needs", root.display())
        })?;
        let folders = root.strip_prefix(top)?.iter();
        let prefix = folders.map(|name| format!("{}/", name.to_string_lossy())).collect();
        Ok(Self { top: top.to_owned(), prefix, blobs: Mutex::new(None) })
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub(super) fn on_disk(&self, path: &str) -> PathBuf {
        self.top.join(&self.prefix).join(path)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .current_dir(&self.top)
            // A repository that is only being read must not get to run its own monitor program.
            .args(["--literal-pathspecs", "--no-optional-locks", "-c", "core.fsmonitor=false"])
            .args(args);
        command
    }

    fn output(&self, args: &[&str]) -> Result<String> {
        let output = self
            .command(args)
            .output()
            .context("cannot run `git`; install it, or put it on PATH")?;
        ensure!(
            output.status.success(),
            "`git {}` failed: {}",
            args[0],
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// What a command lists for a folder, which is spelled from the top. Each record ends in a NUL.
    fn listing(&self, args: &[&str], within: &str) -> Result<String> {
        let within = if within.is_empty() { "." } else { within };
        self.output(&[&args[..1], &["-z"], &args[1..], &["--", within]].concat())
    }

    fn records(&self, args: &[&str], within: &str) -> Result<Vec<String>> {
        Ok(self.listing(args, within)?.split_terminator('\0').map(str::to_owned).collect())
    }

    fn in_project(&self, path: &str) -> Option<String> {
        path.strip_prefix(&self.prefix).map(str::to_owned)
    }

    /// The project's files that a command lists.
    pub(super) fn list(&self, args: &[&str]) -> Result<Vec<String>> {
        Ok(self.records(args, &self.prefix)?.iter().filter_map(|it| self.in_project(it)).collect())
    }

    /// The files and links below a folder of a commit, or with none of the index.
    pub(super) fn stored(&self, commit: Option<&str>, within: &str) -> Result<Vec<Stored>> {
        let args = commit.map_or(["ls-files", "--stage", "-v"], |commit| ["ls-tree", "-r", commit]);
        let entry = |record: &str| {
            let (details, path) = record.split_once('\t')?;
            let mut details = details.split([' ']);
            let tag = if commit.is_some() { ' ' } else { details.next()?.chars().next()? };
            let (mode, id) = (details.next()?, details.nth(usize::from(commit.is_some()))?);
            let path = path.strip_prefix(within)?.to_owned();
            (mode != SUBMODULE).then(|| Stored {
                path,
                id: id.to_owned(),
                is_link: mode == LINK,
                tag,
            })
        };
        Ok(self.listing(&args, within)?.split_terminator('\0').filter_map(entry).collect())
    }

    /// The files that may differ from the index, each with the letter by which git says how.
    pub(super) fn unstaged(&self) -> Result<Vec<(String, char)>> {
        let args = ["diff-files", "--name-status", "--ignore-submodules"];
        let entry = |pair: &[String]| Some((self.in_project(&pair[1])?, pair[0].chars().next()?));
        Ok(self.records(&args, &self.prefix)?.chunks_exact(2).filter_map(entry).collect())
    }

    /// Where the project's files have gone since a commit, as git's diff sees it. The new path may
    /// lead out of the project.
    pub fn renames(&self, commit: &str, is_staged: bool) -> Vec<(String, String)> {
        let mut args = vec!["diff-index", "--find-renames", "--diff-filter=R", "--name-status"];
        args.extend(is_staged.then_some("--cached").into_iter().chain([commit]));
        let rename = |record: &[String]| {
            let to = relative(self.prefix.trim_end_matches('/'), &record[2]);
            Some((self.in_project(&record[1])?, join("", &to)))
        };
        self.records(&args, "").unwrap_or_default().chunks_exact(3).filter_map(rename).collect()
    }

    /// Those of these objects that a partial clone would have to fetch.
    pub(super) fn missing(&self, ids: Vec<&str>) -> Result<FxHashSet<String>> {
        if ids.is_empty() {
            return Ok(FxHashSet::default());
        }
        let mut command = self.command(&["cat-file", "--batch-check", "--buffer"]);
        command.env("GIT_NO_LAZY_FETCH", "1").stderr(Stdio::null());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut input = process.stdin.take().context("git takes no input")?;
        let (_, output) = super::side_by_side(
            move || input.write_all(ids.join("\n").as_bytes()),
            || process.wait_with_output(),
        );
        let replies = String::from_utf8_lossy(&output?.stdout).into_owned();
        Ok(replies
            .lines()
            .filter_map(|it| it.strip_suffix(" missing"))
            .map(str::to_owned)
            .collect())
    }

    /// Git's own files, of which one changes with `HEAD` or with what this clone alone ignores.
    pub fn state_files(&self) -> Vec<PathBuf> {
        let names = ["logs/HEAD", "reftable/tables.list", "info/exclude"];
        let args: Vec<_> = ["rev-parse"]
            .into_iter()
            .chain(names.into_iter().flat_map(|it| ["--git-path", it]))
            .collect();
        self.output(&args).unwrap_or_default().lines().map(|it| self.top.join(it)).collect()
    }

    /// The commit that a name stands for, if there is one.
    pub fn commit(&self, name: &str) -> Option<String> {
        let found = self.output(&[
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ]);
        found.ok().map(|id| id.trim().to_owned())
    }

    /// Where the current branch left `name`.
    pub fn merge_base(&self, name: &str) -> Result<String> {
        if let Ok(base) = self.output(&["merge-base", "--end-of-options", name, "HEAD"]) {
            return Ok(base.trim().to_owned());
        }
        let is_shallow = self.output(&["rev-parse", "--is-shallow-repository"])?.trim() == "true";
        let deepen = if is_shallow { " --unshallow" } else { "" };
        let fetch = match name
            .split_once('/')
            .filter(|_| !name.contains(['^', '~']) && !name.starts_with("refs/"))
        {
            Some((remote, branch)) => {
                format!("git fetch{deepen} {remote} +refs/heads/{branch}:refs/remotes/{name}")
            }
            None => format!("git fetch{deepen} origin"),
        };
        if is_shallow {
            bail!("this clone is too shallow to reach the base `{name}`; fetch it with `{fetch}`");
        }
        ensure!(
            self.commit(name).is_none(),
            "`{name}` has no history in common with HEAD; name the branch that this one started from"
        );
        bail!("there is no commit `{name}`; check the spelling, or fetch it with `{fetch}`")
    }

    /// Where the current branch left each branch that changes are likely to be merged into.
    pub fn trunk_bases(&self) -> Vec<String> {
        let patterns =
            TRUNKS.map(|it| [format!("refs/heads/{it}"), format!("refs/remotes/*/{it}")]);
        let mut args = vec!["for-each-ref", "--format=%(objectname)"];
        args.extend(patterns.as_flattened().iter().map(String::as_str));
        let tips = self.output(&args).unwrap_or_default();
        let base = |tip| Some(self.output(&["merge-base", tip, "HEAD"]).ok()?.trim().to_owned());
        let tips: BTreeSet<_> = tips.lines().collect();
        tips.into_iter().filter_map(base).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The latest commits that changed a file, newest first. The path is from the top.
    pub fn commits_changing(&self, path: &str, most: usize) -> Vec<String> {
        let listed = self.output(&["rev-list", &format!("--max-count={most}"), "HEAD", "--", path]);
        listed.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// Whether any branch has had the project's folder.
    pub fn has_known_project(&self) -> bool {
        self.output(&["rev-list", "--all", "--max-count=1", "--", &self.prefix])
            .is_ok_and(|it| !it.is_empty())
    }

    /// Whether a shallow clone ends at this commit, which then seems to have added every file.
    pub fn is_cut_off(&self, commit: &str) -> bool {
        self.commit(&format!("{commit}^")).is_none()
            && self.output(&["cat-file", "commit", commit]).is_ok_and(|it| it.contains("\nparent "))
    }

    /// The commits of the current branch itself that changed a file or folder, oldest first.
    pub fn mainline(&self, path: &str) -> Result<Vec<Commit>> {
        let path = format!("./{}{path}", self.prefix);
        let listed = self.output(&[
            "rev-list",
            "--first-parent",
            "--reverse",
            "--format=%H %ct %cs",
            "HEAD",
            "--",
            &path,
        ])?;
        let commit = |line: &str| {
            let [id, time, date] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
            Some(Commit { id: id.to_owned(), time: time.parse().ok()?, date: date.to_owned() })
        };
        Ok(listed.lines().filter_map(commit).collect())
    }

    pub fn text_at(&self, commit: &str, path: &str) -> io::Result<String> {
        self.blob(&format!("{commit}:{}{path}", self.prefix)).map(|bytes| super::decode(&bytes))
    }

    pub(super) fn blob(&self, id: &str) -> io::Result<Vec<u8>> {
        let mut blobs = self.blobs.lock().unwrap_or_else(PoisonError::into_inner);
        let blobs = match &mut *blobs {
            Some(blobs) => blobs,
            none => none.insert(Blobs::start(self.command(&["cat-file", "--batch"]))?),
        };
        blobs.read(id)
    }
}

/// One `git cat-file` for the whole run. It ends when its input is closed.
struct Blobs {
    process: Child,
    replies: BufReader<std::process::ChildStdout>,
}

impl Blobs {
    fn start(mut command: Command) -> io::Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let replies = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, replies })
    }

    fn read(&mut self, id: &str) -> io::Result<Vec<u8>> {
        self.process
            .stdin
            .as_mut()
            .ok_or(io::ErrorKind::BrokenPipe)?
            .write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let mut content =
            vec![0; size.ok_or_else(|| io::Error::other("git does not have its content"))? + 1];
        self.replies.read_exact(&mut content)?;
        content.pop();
        Ok(content)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        // `wait` closes the input first. There is nothing to do if it fails.
        let _ = self.process.wait();
    }
}
