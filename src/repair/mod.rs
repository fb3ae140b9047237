//! Plans the edits that would remove findings, and says why it leaves the rest. Nothing here runs a
//! test or writes a file: `proof` tries the edits, and `cli` saves them.

mod attempt;
mod call;
mod condition;
mod guards;
mod imports;
mod knobs;
mod polls;
mod refusal;
mod render;
mod sleeps;
mod text;
mod waits;
mod window;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use crate::config::Config;
use crate::finding::{Finding, Place, Scan};
use crate::remedy::{Addition, Import};
use crate::scan::{in_files, scan};
use crate::source::{Overlay, Source};
use crate::timeouts::Context;
pub use knobs::Knob;
pub use refusal::Why;
pub use render::{Drafts, Files};
pub use text::allow_above;

const BETS: &str = "sleep-before-assert";
const HEAD_STARTS: &str = "sleep-before-action";
const COPIES: &str = "redeclared-sleep";
const POLLS: &str = "hand-rolled-poll";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A private sleep becomes the shared one.
    SharedSleep,
    /// A sleep becomes a condition wait.
    Wait,
    /// A loop becomes a condition wait.
    Poll,
}

#[derive(Clone, Debug)]
struct Splice {
    range: Range<usize>,
    /// With `\n` for a line ending.
    text: String,
}

/// What an edit does. Any number of them can be made together.
#[derive(Clone, Debug, Default)]
pub struct Change {
    path: String,
    splices: Vec<Splice>,
    /// Each is added if the file then uses its name.
    imports: Vec<Import>,
    additions: Vec<Addition>,
    /// Functions that go if nothing calls them any more.
    spares: Vec<String>,
    /// It may be made only once each of these is laid to rest.
    pub doubts: Vec<Doubt>,
}

/// A check that may be about something that must not happen, and so need the whole delay.
#[derive(Clone, Debug)]
pub struct Doubt {
    line: u32,
    /// Makes the check earlier too. If the test then fails, the check is about a change.
    pub probe: Change,
}

impl Doubt {
    pub fn why(&self) -> Why {
        Why::LosesWindow(self.line)
    }
}

impl Change {
    fn of(path: &str, range: Range<usize>, text: String) -> Self {
        Self { path: path.to_owned(), splices: vec![Splice { range, text }], ..Self::default() }
    }

    /// The file that it adds a helper to.
    pub fn helper(&self) -> Option<&str> {
        self.additions.first().map(|it| it.path.as_str())
    }

    /// The files that it may touch, each before those that need it.
    pub fn paths(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.additions.iter().map(|it| it.path.as_str()).chain([self.path.as_str()])
    }
}

pub struct Edit<'s> {
    pub finding: &'s Finding,
    pub kind: Kind,
    pub change: Change,
}

/// A finding that stays as it is.
pub struct Left<'s> {
    pub finding: &'s Finding,
    pub why: Why,
}

#[derive(Default)]
pub struct Plan<'s> {
    pub edits: Vec<Edit<'s>>,
    pub left: Vec<Left<'s>>,
    /// The delays that can be shortened, to see what depends on them.
    pub knobs: BTreeMap<&'s Place, Knob>,
    /// The texts that it was made for.
    texts: Files,
}

impl Plan<'_> {
    /// Leaves the findings whose edits there is a reason against.
    pub fn refuse(&mut self, mut why: impl FnMut(&Edit) -> Option<Why>) {
        let left = &mut self.left;
        self.edits.retain(|edit| {
            why(edit).map(|why| left.push(Left { finding: edit.finding, why })).is_none()
        });
    }

    /// Where no run can lay a doubt to rest, it stands.
    pub fn refuse_doubtful(&mut self) {
        self.refuse(|edit| edit.change.doubts.first().map(Doubt::why));
    }

    /// Reads the files that may change. Nothing is left to do in one that cannot be edited safely.
    pub fn drafts(&mut self, source: &dyn Source) -> io::Result<Drafts> {
        let paths = self.edits.iter().flat_map(|it| it.change.paths());
        let drafts = Drafts::open(source, paths.chain(self.texts.keys().map(String::as_str)))?;
        let texts = std::mem::take(&mut self.texts);
        let flaw = |path: &str| match texts.get(path) {
            Some(text) if *text != drafts.text(path) => Some(Why::FileChanged),
            _ => (!drafts.is_safe(path)).then_some(Why::Encoding),
        };
        self.knobs.retain(|place, _| flaw(&place.path) != Some(Why::FileChanged));
        self.refuse(|edit| edit.change.paths().find_map(flaw));
        Ok(drafts)
    }

    pub fn changes(&self) -> Vec<&Change> {
        self.edits.iter().map(|it| &it.change).collect()
    }

    /// The files as they are with every edit made, leaving out edits that do not parse or that add findings.
    pub fn finish(&mut self, drafts: &Drafts, source: &dyn Source, config: &Config) -> Files {
        if drafts.with(&self.changes()).is_err() {
            self.refuse(|edit| drafts.with(&[&edit.change]).err().map(Why::DoesNotRun));
        }
        loop {
            let files = drafts.with(&self.changes()).unwrap_or_else(|mistake| {
                self.refuse(|_| Some(Why::DoesNotRun(mistake.clone())));
                Files::new()
            });
            let (added, count) = (added_findings(source, config, &files), self.edits.len());
            self.refuse(|edit| {
                edit.change.paths().find_map(|it| added.get(it)).cloned().map(Why::AddsFinding)
            });
            if self.edits.len() == count {
                self.left.sort_by_key(|it| &it.finding.place);
                return files;
            }
        }
    }
}

/// For each file, a gated rule that has more findings in its new text.
fn added_findings(source: &dyn Source, config: &Config, files: &Files) -> BTreeMap<String, String> {
    let paths: Vec<_> = files.keys().cloned().collect();
    if paths.is_empty() {
        return BTreeMap::new();
    }
    let (before, after) =
        (scan(source, config, &paths), scan(&Overlay::new(source, files), config, &paths));
    let is_added = |it: &&Finding| {
        after.count(&it.place.path, &it.rule) > before.count(&it.place.path, &it.rule)
    };
    after
        .findings
        .iter()
        .filter(is_added)
        .map(|it| (it.place.path.clone(), it.rule.clone()))
        .collect()
}

/// What a run of `fix` came to.
pub struct Repair<'r, 's> {
    pub plan: &'r Plan<'s>,
    /// The edits that wait for a test command.
    pub untried: &'r [Edit<'s>],
    pub drafts: &'r Drafts,
    pub files: &'r Files,
    /// The time that a run of the suite no longer spends in fixed delays.
    pub saved_ms: f64,
    /// The names of other tests that fail with the edits.
    pub broken: Vec<String>,
    pub is_written: bool,
}

/// The findings whose delays are worth shortening.
pub fn delays(scan: &Scan) -> impl Iterator<Item = &Finding> {
    scan.findings.iter().filter(|it| [BETS, HEAD_STARTS].contains(&it.rule.as_str()))
}

pub fn plan<'s>(source: &dyn Source, config: &Config, scan: &'s Scan) -> Plan<'s> {
    let is_known = |it: &&Finding| [BETS, HEAD_STARTS, COPIES, POLLS].contains(&it.rule.as_str());
    let mut paths: Vec<_> =
        scan.findings.iter().filter(is_known).map(|it| it.place.path.as_str()).collect();
    paths.dedup();
    let mut plan = Plan::default();
    for part in
        in_files(source, config, &paths, |cx| plan_file(cx, scan.findings_in(&cx.file.path)))
    {
        plan.edits.extend(part.edits);
        plan.left.extend(part.left);
        plan.knobs.extend(part.knobs);
        plan.texts.extend(part.texts);
    }
    plan
}

fn plan_file<'s>(cx: &Context, findings: &'s [Finding]) -> Plan<'s> {
    let mut plan = Plan::default();
    plan.texts.insert(cx.file.path.clone(), cx.file.text.clone());
    let spares = sleeps::private_names(cx);
    for finding in findings {
        let at = finding.offset;
        if [BETS, HEAD_STARTS].contains(&finding.rule.as_str()) {
            plan.knobs.extend(knobs::knob(cx, at).map(|it| (&finding.place, it)));
        }
        let (kind, planned) = match finding.rule.as_str() {
            BETS => (Kind::Wait, waits::change(cx, at)),
            COPIES => (Kind::SharedSleep, sleeps::change(cx, at)),
            POLLS => (Kind::Poll, polls::change(cx, at)),
            _ => continue,
        };
        match planned {
            Ok(change) => plan.edits.push(Edit {
                finding,
                kind,
                change: Change { spares: spares.clone(), ..change },
            }),
            Err(why) => plan.left.push(Left { finding, why }),
        }
    }
    plan
}
