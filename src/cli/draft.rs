//! The steps of the commands that move the baseline.

use anyhow::{Result, ensure};

use super::project::Project;
use super::{console, history};
use crate::output::text::{self, Diagnostic, Level};
use crate::ratchet::{self, Baseline, Difference, Evidence, History, Past};
use crate::scan::DETECTION;

/// A baseline that is being changed, with an account of the changes.
pub(super) struct Draft<'p> {
    project: &'p Project,
    written: String,
    pub(super) baseline: Baseline,
    changes: Vec<Diagnostic<'static>>,
}

impl<'p> Draft<'p> {
    pub(super) fn open(project: &'p Project, may_be_conflicted: bool) -> Result<Self> {
        let (path, written) = (project.config.baseline(), project.baseline_text()?);
        let parse = if may_be_conflicted { Baseline::parse_larger_side } else { Baseline::parse };
        let baseline = parse(path, &written)?;
        ensure!(
            baseline.detection <= DETECTION,
            "a later release counted {path}, so this one leaves it alone; upgrade flakeratchet"
        );
        let mut draft = Self { project, written, baseline, changes: Vec::new() };
        if Baseline::is_conflicted(&draft.written) {
            draft.say(format!("resolved the merge conflict in {path}"));
        }
        Ok(draft)
    }

    pub(super) fn path(&self) -> &'p str {
        self.project.config.baseline()
    }

    pub(super) fn say(&mut self, title: String) {
        self.changes.push(Diagnostic::new(Level::Ok, title));
    }

    /// Tells what was done to some entries, if there are any.
    pub(super) fn list(&mut self, verb: &str, entries: &[Difference]) {
        let title = format!("{verb} {} in {}", text::counted(entries.len(), "entry"), self.path());
        let shown = Diagnostic::new(Level::Ok, title).rows(text::differences(entries));
        self.changes.extend((!entries.is_empty()).then_some(shown));
    }

    pub(super) fn carry(&mut self, evidence: &Evidence, history: &History) {
        let carried = ratchet::carry(&mut self.baseline, evidence, history);
        self.list("carried", &carried);
    }

    pub(super) fn lower(&mut self, evidence: &Evidence, history: &History) {
        let lowered = ratchet::tighten(&mut self.baseline, evidence, history);
        self.list("lowered", &lowered);
        let files = self.baseline.files.len();
        ratchet::prune(&mut self.baseline, evidence, history::is_merged(self.project));
        if self.changes.is_empty() && self.baseline.files.len() < files {
            self.say(format!("removed deleted files from {}", self.path()));
        }
    }

    pub(super) fn recount(&mut self, evidence: &Evidence, history: &History, bases: &[&Past]) {
        self.carry(evidence, history);
        let changed = ratchet::recount(&mut self.baseline, evidence, history, bases);
        self.say(format!("counted {} again with this release", self.path()));
        self.list("changed", &changed);
    }

    /// Writes the baseline if anything was done to it, and says what.
    pub(super) fn save(self, if_unchanged: Option<&'static str>) -> Result<()> {
        let mut changes = self.write()?;
        changes.extend(
            if_unchanged.filter(|_| changes.is_empty()).map(|it| Diagnostic::new(Level::Ok, it)),
        );
        console::show(&changes)
    }

    /// The same, giving the account in place of printing it.
    pub(super) fn write(mut self) -> Result<Vec<Diagnostic<'static>>> {
        if let Some(last) = self.changes.pop() {
            self.project.save(&self.written, &self.baseline)?;
            self.changes.push(
                last.help(format!("`git add {}`, and commit it with your change", self.path())),
            );
        }
        Ok(self.changes)
    }
}
