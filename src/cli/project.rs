//! The steps that the commands share: open a project, scan it, load and save its baseline.

use std::path::{Path, PathBuf};

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Outcome, console, files, root};
use crate::config::{self, Config};
use crate::finding::{Problem, Scan};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{Baseline, Evidence, Scope, covers};
use crate::source::{Git, Snapshot, Source, WorkingTree};

pub(super) struct Project {
    pub(super) root: PathBuf,
    pub(super) config: Config,
    pub(super) tree: Arc<dyn Source>,
    /// The index, if that is what `tree` is.
    pub(super) staged: Option<Arc<Snapshot>>,
    scope: Scope,
}

impl Project {
    pub(super) fn open(given_root: Option<&Path>, paths: &[PathBuf]) -> Result<Self> {
        let (root, scope) = root::locate(given_root, paths)?;
        let tree = Arc::new(WorkingTree::open(&root));
        Self { root, config: Config::default(), tree, staged: None, scope }.configured()
    }

    /// The project as the next commit would have it, configuration and baseline included.
    pub(super) fn open_staged(given_root: Option<&Path>) -> Result<Self> {
        let (root, scope) = root::locate(given_root, &[])?;
        let index = Arc::new(Snapshot::index(Arc::new(Git::holding(&root)?))?);
        Self { root, config: Config::default(), tree: index.clone(), staged: Some(index), scope }
            .configured()
    }

    fn configured(mut self) -> Result<Self> {
        if let Some(text) = self.read(config::FILE_NAME)? {
            self.config = Config::load(&text, self.tree.as_ref())?;
        }
        self.config.verify(self.tree.paths())?;
        for idle in self.config.idle_patterns(self.tree.paths()) {
            console::tell(&[text::invalid(&idle, Level::Warning)]);
        }
        Ok(self)
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        match &self.staged {
            Some(index) => (index.has(path) || index.leaves_out(path))
                .then(|| index.text(path))
                .transpose()
                .with_context(|| format!("cannot read {path} from the index")),
            None => files::read(&self.root, path),
        }
    }

    /// Scans the scope. Finding nothing to scan is a problem, unless a path was given that has
    /// entries in `baseline`: that is how a deleted file is named.
    pub(super) fn scan(&self, baseline: &Baseline) -> Scan {
        let mut scan = crate::scan::scan(self.tree.as_ref(), &self.config, self.scope.paths());
        if self.scope.is_whole() && scan.files.is_empty() && scan.problems.is_empty() {
            let root = self.root.display();
            let message = format!(
                "no test files found in {root}; check `--root`, or name them under `include` in {}",
                config::FILE_NAME
            );
            scan.problems.push(problem(".", message));
        }
        for path in self.scope.paths() {
            if !is_accounted_for(path, &scan, baseline) {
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
            "no test files found, as it is empty, ignored or a nested project; leave it out"
                .to_owned()
        } else if listed.all(|it| self.config.excludes(it)) {
            format!("no test files found, as `exclude` in {file} covers it; leave it out")
        } else {
            format!("no test files found; leave it out, or name it under `include` in {file}")
        }
    }

    pub(super) fn evidence<'a>(&'a self, scan: &'a Scan) -> Evidence<'a> {
        Evidence {
            scan,
            config: &self.config,
            scope: &self.scope,
            listed: self.tree.paths(),
            exists_unlisted: Box::new(|path| match &self.staged {
                Some(index) => index.leaves_out(path),
                None => self.root.join(path).is_file(),
            }),
        }
    }

    pub(super) fn baseline_text(&self) -> Result<String> {
        let path = self.config.baseline();
        self.read(path)?.with_context(|| {
            if self.staged.is_some() && self.root.join(path).exists() {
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
            !self.root.join(path).exists(),
            "{path} already exists; `flakeratchet tighten` lowers it and `flakeratchet accept` raises it"
        );
        Ok(())
    }

    /// Replaces the baseline, provided that its text is still what was `written`.
    pub(super) fn save(&self, written: &str, baseline: &Baseline) -> Result<()> {
        files::replace(&self.root, self.config.baseline(), written, &baseline.to_string())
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
