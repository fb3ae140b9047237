//! A project as an editor sees it: one file at a time, with unsaved texts in place of the files.

mod offers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use crate::change::Version;
use crate::config::Config;
use crate::finding::Scan;
use crate::ratchet::{self, Baseline};
use crate::scan::Rescanner;
use crate::source::{Git, Overlay, Source};
pub use offers::{Offer, Rewrite};

/// The texts that the editor holds, by path.
pub type Buffers = BTreeMap<String, String>;

/// It is for one state of the disk. When that changes, make another.
pub struct Workspace {
    disk: Arc<dyn Source>,
    pub config: Config,
    baseline: Baseline,
    committed_baseline: Baseline,
    git: Option<Git>,
    scanner: Mutex<Rescanner>,
    /// Files as they are in `HEAD`, or outside git as they were saved.
    committed: Mutex<BTreeMap<String, Arc<Version>>>,
}

/// What was found in one text of a file.
pub struct Review {
    pub path: String,
    pub scan: Scan,
    /// The fingerprints of the gated findings that the baseline does not cover.
    pub uncovered: BTreeSet<String>,
    buffers: Buffers,
}

impl Review {
    /// The few callers that a later review needs, to show the same findings.
    pub fn witnesses(&self) -> &[String] {
        self.scan.file(&self.path).map_or(&[], |it| &it.witnesses)
    }

    /// Whether it rests on any of the editor's texts that does not parse.
    pub fn meets_broken_buffer(&self) -> bool {
        self.scan.problems.iter().any(|it| self.buffers.contains_key(&it.path))
    }

    /// Whether the file itself does not parse.
    pub fn is_broken(&self) -> bool {
        self.scan.problems.iter().any(|it| it.path == self.path)
    }
}

impl Workspace {
    pub fn new(
        disk: Arc<dyn Source>,
        config: Config,
        baseline: Baseline,
        git: Option<Git>,
    ) -> Self {
        let in_head = |git| Baseline::committed(git, "HEAD", config.baseline());
        let committed_baseline = git.as_ref().and_then(in_head).unwrap_or_default();
        let (scanner, committed) = (Mutex::default(), Mutex::default());
        Self { disk, config, baseline, committed_baseline, git, scanner, committed }
    }

    /// With `callers` it is quick, and may miss what a helper does to the tests of other files.
    pub fn review(&self, path: &str, mut buffers: Buffers, callers: Option<&[String]>) -> Review {
        // An ignored file is not scanned, but one that was never saved is.
        buffers.retain(|path, _| !self.disk.passes_over(path));
        let scan = self.scan(path, &buffers, callers);
        let versions = || {
            let now = Version::of(&scan, &Overlay::new(self.disk.as_ref(), &buffers));
            (now, self.committed(path, &buffers))
        };
        let uncovered = ratchet::uncovered(
            [&self.committed_baseline, &self.baseline],
            &scan.findings,
            versions,
        );
        Review { path: path.to_owned(), scan, uncovered, buffers }
    }

    fn scan(&self, path: &str, buffers: &Buffers, callers: Option<&[String]>) -> Scan {
        let mut scanner = self.scanner.lock().unwrap_or_else(PoisonError::into_inner);
        scanner.scan(self.disk.as_ref(), &self.config, buffers, path, callers)
    }

    fn committed(&self, path: &str, buffers: &Buffers) -> Arc<Version> {
        let read = || {
            let text = match &self.git {
                Some(git) => git.text_at("HEAD", path).ok()?,
                None => self.disk.text(path).ok()?,
            };
            let buffers = with(buffers, path, text);
            Some(Version::of(
                &self.scan(path, &buffers, None),
                &Overlay::new(self.disk.as_ref(), &buffers),
            ))
        };
        let mut known = self.committed.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(
            known.entry(path.to_owned()).or_insert_with(|| read().unwrap_or_default().into()),
        )
    }
}

fn with(buffers: &Buffers, path: &str, text: String) -> Buffers {
    buffers.clone().into_iter().chain([(path.to_owned(), text)]).collect()
}
