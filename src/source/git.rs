//! Asks the `git` program about a project. Nothing here changes the repository.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};

pub struct Git {
    /// The top of the work tree. Hooks are given paths that are relative to it.
    top: PathBuf,
    /// The project's folder from there, ending in `/` unless it is empty.
    prefix: String,
    blobs: Mutex<Option<Blobs>>,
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
            .args(["--literal-pathspecs", "--no-optional-locks"])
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

    /// The records of a listing of the project's files: what stands before the tab, if anything, and the path.
    pub(super) fn list(&self, args: &[&str], has_details: bool) -> Result<Vec<(String, String)>> {
        let within = if self.prefix.is_empty() { "." } else { &self.prefix };
        let output = self.output(&[&args[..1], &["-z"], &args[1..], &["--", within]].concat())?;
        let record = |record: &str| {
            let (details, path) = if has_details { record.split_once('\t')? } else { ("", record) };
            Some((details.to_owned(), path.strip_prefix(&self.prefix)?.to_owned()))
        };
        Ok(output.split_terminator('\0').filter_map(record).collect())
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

    /// The latest commits that changed a file, newest first.
    pub fn commits_changing(&self, path: &str, most: usize) -> Vec<String> {
        let listed = self.output(&[
            "rev-list",
            &format!("--max-count={most}"),
            "HEAD",
            "--",
            &format!("{}{path}", self.prefix),
        ]);
        listed.unwrap_or_default().lines().map(str::to_owned).collect()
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
