//! The steps that the commands share: open a project, scan it, load and save its baseline.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Outcome, console, files, root};
use crate::config::{self, Config};
use crate::finding::{Problem, Scan};
use crate::output::text::{self, Diagnostic, Level};
use crate::paths::folder;
use crate::ratchet::{Baseline, Evidence, Scope, covers};
use crate::source::{Git, Snapshot, Source, WorkingTree, side_by_side};

pub(super) struct Project {
    pub(super) root: PathBuf,
    pub(super) config: Config,
    pub(super) tree: Arc<dyn Source>,
    /// Nothing outside git.
    index: Option<Arc<Snapshot>>,
    /// Whether `tree` is the index.
    pub(super) is_staged: bool,
    pub(super) scope: Scope,
}

impl Project {
    pub(super) fn open(given_root: Option<&Path>, paths: &[PathBuf]) -> Result<Self> {
        let (root, scope) = root::locate(given_root, paths)?;
        let mut project = Self { scope, ..Self::on_disk(root) };
        project.configure()?;
        Ok(project)
    }

    /// Its configuration is not read yet.
    pub(super) fn on_disk(root: PathBuf) -> Self {
        let tree = Arc::new(side_by_side(crate::scan::warm_up, || WorkingTree::open(&root)).1);
        let (index, scope) = (tree.index().cloned(), Scope::default());
        Self { root, config: Config::default(), tree, index, is_staged: false, scope }
    }

    pub(super) fn within(self, paths: Vec<String>) -> Self {
        Self { scope: Scope::new(paths), ..self }
    }

    /// The project as the next commit would have it. Its configuration is not read yet.
    pub(super) fn staged(root: PathBuf, index: Arc<Snapshot>) -> Self {
        let (tree, scope) = (index.clone(), Scope::default());
        Self { root, config: Config::default(), tree, index: Some(index), is_staged: true, scope }
    }

    pub(super) fn configure(&mut self) -> Result<()> {
        if let Some(text) = self.read(config::FILE_NAME)? {
            self.config = Config::load(&text, self.tree.as_ref())?;
        }
        // The commands that need the baseline say what is wrong with it.
        let path = self.config.baseline().to_owned();
        let written = self.tree.text(&path).unwrap_or_default();
        self.config.keep_gating(|rule| {
            written.contains(rule)
                && Baseline::parse_larger_side(&path, &written)
                    .is_ok_and(|it| it.rules.contains(rule))
        });
        self.config.verify(self.tree.paths())?;
        for idle in self.config.idle_patterns(self.tree.paths()) {
            console::tell(&[text::invalid(&idle, Level::Warning)]);
        }
        Ok(())
    }

    /// The index, or why there is none.
    pub(super) fn index(&self) -> Result<Arc<Snapshot>> {
        match &self.index {
            Some(index) => Ok(Arc::clone(index)),
            None => Ok(Arc::new(Snapshot::index(Arc::new(Git::holding(&self.root)?))?)),
        }
    }

    /// The tree from which the current branch left another.
    pub(super) fn merge_base(&self, name: &str) -> Result<Snapshot> {
        let index = self.index()?;
        index.commit(Some(&index.git().merge_base(name)?))
    }

    /// The file's text, or nothing if there is no such file.
    pub(super) fn read(&self, path: &str) -> Result<Option<String>> {
        match self.tree.text(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            text => text.map(Some).with_context(|| format!("cannot read {path}")),
        }
    }

    /// A scan of the whole project, which `scan` is already unless PATHS were given.
    pub(super) fn widen<'s>(&self, scan: &'s Scan) -> Cow<'s, Scan> {
        match self.scope.is_whole() {
            true => Cow::Borrowed(scan),
            false => Cow::Owned(crate::scan::scan(self.tree.as_ref(), &self.config, &[])),
        }
    }

    /// Scans the scope. Finding nothing to scan is a problem, unless a path was given that has
    /// entries in `baseline`: that is how a deleted file is named.
    pub(super) fn scan(&self, baseline: &Baseline) -> Scan {
        let scan = crate::scan::scan(self.tree.as_ref(), &self.config, self.scope.paths());
        self.with_empty_paths_named(scan, |scan, path| is_accounted_for(path, scan, baseline))
    }

    /// The same for the whole project, in which a path may also name what is left out.
    pub(super) fn scan_all(&self, baseline: &Baseline) -> Scan {
        let scan = crate::scan::scan(self.tree.as_ref(), &self.config, &[]);
        self.with_empty_paths_named(scan, |scan, path| {
            is_accounted_for(path, scan, baseline)
                || scan.left_out.iter().any(|it| covers(path, &it.path))
        })
    }

    fn with_empty_paths_named(
        &self,
        mut scan: Scan,
        has_something: impl Fn(&Scan, &str) -> bool,
    ) -> Scan {
        if self.scope.is_whole()
            && scan.files.is_empty()
            && scan.problems.is_empty()
            && scan.excused.is_empty()
        {
            let root = self.root.display();
            let message = format!(
                "no test files found in {root}; check `--root`, or name them under `include` in {}",
                config::FILE_NAME
            );
            scan.problems.push(problem(".", message));
        }
        for path in self.scope.paths() {
            if !has_something(&scan, path) {
                scan.problems.push(problem(path, self.why_empty(path)));
            }
        }
        scan.problems.sort();
        scan
    }

    fn why_empty(&self, path: &str) -> String {
        let file = config::FILE_NAME;
        let mut listed = self.tree.paths().iter().filter(|it| covers(path, it)).peekable();
        if !self.root.join(path).exists() {
            "no such file or folder; check the spelling".to_owned()
        } else if listed.peek().is_none() {
            "no test files found, as it is empty or ignored; leave it out".to_owned()
        } else if listed.all(|it| self.config.excludes(it)) {
            format!("no test files found, as `exclude` in {file} covers it; leave it out")
        } else {
            format!("no test files found; leave it out, or name it under `include` in {file}")
        }
    }

    pub(super) fn evidence<'a>(&'a self, scan: &'a Scan) -> Evidence<'a> {
        Evidence { scan, config: &self.config, scope: &self.scope, source: self.tree.as_ref() }
    }

    pub(super) fn baseline_text(&self) -> Result<String> {
        let path = self.config.baseline();
        self.read(path)?.with_context(|| {
            if self.is_staged && self.root.join(path).exists() {
                return format!("the baseline is not staged; run `git add {path} {}`", config::FILE_NAME);
            }
            format!("there is no baseline at {path}; restore it from version control, or run `flakeratchet init` to write the first")
        })
    }

    pub(super) fn baseline(&self) -> Result<Baseline> {
        Ok(Baseline::parse(self.config.baseline(), &self.baseline_text()?)?)
    }

    pub(super) fn ensure_no_baseline(&self) -> Result<()> {
        let path = self.config.baseline();
        ensure!(
            !self.tree.exists(path) && !self.root.join(path).exists(),
            "{path} already exists; `flakeratchet tighten` lowers it and `flakeratchet accept` raises it"
        );
        Ok(())
    }

    /// Replaces the baseline, provided that its text is still what was `written`.
    pub(super) fn save(&self, written: &str, baseline: &Baseline) -> Result<()> {
        let path = self.config.baseline();
        ensure!(
            !self.index.as_ref().is_some_and(|it| it.is_outside_checkout(path)),
            "{path} is outside the sparse checkout; run `git sparse-checkout add {}`, and then this again",
            folder(path)
        );
        files::replace(&self.root, path, written, &baseline.to_string())
    }
}

fn problem(path: &str, message: String) -> Problem {
    Problem { path: path.to_owned(), message, place: None }
}

fn is_accounted_for(given: &str, scan: &Scan, baseline: &Baseline) -> bool {
    let scanned = scan.files.iter().map(|file| &file.path);
    let failed = scan.problems.iter().map(|problem| &problem.path);
    scanned.chain(failed).chain(baseline.files.keys()).any(|path| covers(given, path))
}

/// Reports the scan's problems. With any, the outcome is that the result cannot be trusted.
pub(super) fn conclude(scan: &Scan, outcome: Outcome) -> Outcome {
    console::tell(&text::excused(scan));
    if scan.problems.is_empty() {
        return outcome;
    }
    let mut shown: Vec<_> =
        scan.problems.iter().map(|it| text::problem(it, Level::Error)).collect();
    let title = format!("the result is incomplete: {}", text::counted(shown.len(), "problem"));
    let help = format!(
        "fix each one above; a file that cannot be fixed can go under `exclude` in {}",
        config::FILE_NAME
    );
    // Where nothing was scanned, the problem itself says what to do.
    if !scan.files.is_empty() || scan.problems.iter().any(|it| it.place.is_some()) {
        shown.push(Diagnostic::new(Level::Error, title).help(help));
    }
    console::tell(&shown);
    Outcome::Untrusted
}
