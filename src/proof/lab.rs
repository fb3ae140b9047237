//! Runs tests on the copy with some changes made, and says what became of each change's tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};

use super::logs;
use super::scratch::Scratch;
use crate::finding::{Place, TestSource};
use crate::repair::{Change, Drafts, Files};
use crate::stress::adapters::{Adapter, Selection};
use crate::stress::join::source_of;
use crate::stress::load::under_load;
use crate::stress::record::{RunOutcome, RunRecord, Status, TestId};
use crate::stress::run::Bench;

/// A later run counts as hung once it has taken so many times as long as the first, and this much more.
const TIMES_AS_LONG: u32 = 2;
const TIMES_UNDER_LOAD: u32 = 4;
const GRACE: Duration = Duration::from_secs(20);

pub struct Setup<'a> {
    pub root: &'a Path,
    pub adapter: &'a Adapter,
    pub sources: &'a [TestSource],
    pub drafts: &'a Drafts,
    /// For the first run. It also bounds the others.
    pub timeout: Duration,
    pub stop: &'a AtomicBool,
    /// Is told of each run as it starts.
    pub progress: &'a dyn Fn(String),
}

pub struct Lab<'a> {
    setup: Setup<'a>,
    scratch: Scratch,
    root: PathBuf,
    working_folder: PathBuf,
    /// What the runner reported for each test in the source, with nothing changed.
    reported: BTreeMap<&'a Place, Vec<(TestId, Status)>>,
    limit: Duration,
    runs: usize,
    /// The changed files that the copy has now.
    files: Files,
}

pub(super) type Tests<'a> = Vec<&'a TestSource>;

/// What became of some tests.
#[derive(Clone, PartialEq)]
pub(super) enum Seen {
    Passed,
    Failed(String),
    Hung,
    DidNotRun(String),
}

pub(super) struct Trial<'t, 'a> {
    pub change: &'t Change,
    pub tests: &'t Tests<'a>,
}

impl<'a> Lab<'a> {
    pub fn open(setup: Setup<'a>) -> Result<Self> {
        let scratch = Scratch::of(setup.root)
            .context("cannot copy the project to a scratch folder; check TMPDIR")?;
        let root = scratch.place(setup.root).context("the project has no copy")?;
        let here = std::env::current_dir().and_then(|it| it.canonicalize());
        let working_folder = here.ok().and_then(|it| scratch.place(&it)).unwrap_or(root.clone());
        let (reported, limit, files) = (BTreeMap::new(), setup.timeout, Files::new());
        Ok(Self { setup, scratch, root, working_folder, reported, limit, runs: 0, files })
    }

    /// Runs the suite as it is: all of it, or the part that reaches some places. Nothing if that is none.
    pub(super) fn start(&mut self, places: Option<&[&Place]>) -> Result<Option<RunRecord>> {
        let tests: Option<Tests> =
            places.map(|it| it.iter().flat_map(|it| self.reaching(it)).collect());
        let selection = tests.map(|it| self.selection(&it, &self.root, true));
        let Some(record) = self.execute(selection.as_ref(), "the tests as they are", false)? else {
            return Ok(None);
        };
        for case in record.executed() {
            if let Some(source) = source_of(&case.id, self.setup.sources) {
                self.reported
                    .entry(&source.place)
                    .or_default()
                    .push((case.id.clone(), case.status));
            }
        }
        self.limit =
            self.limit.min(Duration::from_millis(record.duration_ms) * TIMES_AS_LONG + GRACE);
        Ok(Some(record))
    }

    fn reaching(&self, place: &Place) -> Tests<'a> {
        self.setup.sources.iter().filter(|it| it.reaches.iter().any(|it| it.holds(place))).collect()
    }

    /// The tests that run a place and pass as they are, or why there are none to go by.
    pub(super) fn tests_of(&self, place: &Place) -> Result<Tests<'a>, &'static str> {
        let reaching = self.reaching(place);
        let ran: Tests =
            reaching.iter().copied().filter(|it| self.reported.contains_key(&it.place)).collect();
        let is_innermost = |test: &&TestSource| !ran.iter().any(|it| it.is_inside(test));
        let innermost: Tests = ran.iter().copied().filter(is_innermost).collect();
        // A test fails through its subtests.
        let mut tests = innermost.clone();
        tests.extend(
            self.tests_in(&place.path)
                .into_iter()
                .filter(|it| innermost.iter().any(|outer| it.is_inside(outer))),
        );
        match () {
            _ if reaching.is_empty() => Err("no test is seen to reach it"),
            _ if tests.is_empty() => Err("its test did not run"),
            _ if self.ids(&tests).any(|(_, status)| *status != Status::Passed) => {
                Err("its test fails as it is")
            }
            _ => Ok(tests),
        }
    }

    /// The tests of a file that ran.
    fn tests_in(&self, path: &str) -> Tests<'a> {
        self.setup
            .sources
            .iter()
            .filter(|it| it.place.path == path && self.reported.contains_key(&it.place))
            .collect()
    }

    /// Those of them that pass as they are.
    pub(super) fn passing_in(&self, path: &str) -> Tests<'a> {
        let passes = |it: &&TestSource| self.ids(&[*it]).all(|(_, it)| *it == Status::Passed);
        self.tests_in(path).into_iter().filter(passes).collect()
    }

    fn ids<'t>(&'t self, tests: &'t [&TestSource]) -> impl Iterator<Item = &'t (TestId, Status)> {
        tests.iter().filter_map(|it| self.reported.get(&it.place)).flatten()
    }

    /// How many times a run of the suite runs these tests.
    pub(super) fn count(&self, tests: &Tests) -> usize {
        self.ids(tests).count()
    }

    /// Tries each change on top of `base`. No two in one run share a test, so a result has one cause.
    pub(super) fn try_each(
        &mut self,
        trials: &[Trial<'_, 'a>],
        base: &[&Change],
        what: &str,
    ) -> Result<Vec<Seen>> {
        let mut results = vec![Seen::Passed; trials.len()];
        let mut groups = apart(trials);
        while let Some(group) = groups.pop() {
            let changes: Vec<_> =
                base.iter().copied().chain(group.iter().map(|it| trials[*it].change)).collect();
            let tests: Vec<_> = group.iter().map(|it| trials[*it].tests).collect();
            let what = format!("{what} ({} of {})", group.len(), trials.len());
            for (at, seen) in group.iter().zip(self.try_together(&changes, &tests, &what, false)?) {
                results[*at] = seen;
            }
            // One change that hangs or does not compile takes others with it.
            let is_open = |at: &usize| matches!(results[*at], Seen::Hung | Seen::DidNotRun(_));
            let mut open: Vec<_> = group.iter().copied().filter(is_open).collect();
            if open.len() == group.len() && open.len() > 1 {
                groups.push(open.split_off(open.len() / 2));
            }
            groups.extend(Some(open).filter(|it| !it.is_empty() && group.len() > 1));
        }
        Ok(results)
    }

    /// Runs once with all the changes made, and gives what became of each set of tests.
    pub(super) fn try_together(
        &mut self,
        changes: &[&Change],
        tests: &[&Tests<'a>],
        what: &str,
        has_load: bool,
    ) -> Result<Vec<Seen>> {
        match self.setup.drafts.with(changes) {
            Ok(files) => {
                self.lay_out(files).context("cannot write to the scratch folder; check TMPDIR")?
            }
            Err(mistake) => return Ok(vec![Seen::DidNotRun(mistake); tests.len()]),
        }
        let all: Tests = tests.iter().copied().flatten().copied().collect();
        let selection = self.selection(&all, &self.root, false);
        let record = self
            .execute(Some(&selection), what, has_load)?
            .context("the command runs none of the tests")?;
        Ok(tests.iter().map(|it| self.seen(&record, it)).collect())
    }

    /// The tests of the whole suite that passed at first, and with these changes fail twice. A test
    /// that reads the others' source may, such as one that keeps a count of their sleeps.
    pub(super) fn broken_by(&mut self, changes: &[&Change]) -> Result<Vec<TestId>> {
        let Ok(files) = self.setup.drafts.with(changes) else { return Ok(Vec::new()) };
        self.lay_out(files).context("cannot write to the scratch folder; check TMPDIR")?;
        let record = self.execute(None, "the whole suite, with all edits", false)?;
        let has_passed = |id: &TestId| {
            self.reported
                .values()
                .flatten()
                .any(|(it, status)| it == id && *status == Status::Passed)
        };
        let cases = record.into_iter().flat_map(|it| it.cases);
        let mut failed: Vec<_> = cases
            .filter(|it| it.status == Status::Failed)
            .map(|it| it.id)
            .filter(has_passed)
            .collect();
        let tests: Tests =
            failed.iter().filter_map(|it| source_of(it, self.setup.sources)).collect();
        if !tests.is_empty() {
            let selection = self.selection(&tests, &self.root, false);
            let again = self.execute(Some(&selection), "the tests that failed there", false)?;
            failed.retain(|id| again.as_ref().and_then(|it| it.status(id)) == Some(Status::Failed));
        }
        Ok(failed)
    }

    fn seen(&self, record: &RunRecord, tests: &Tests) -> Seen {
        let ids: BTreeSet<_> = self.ids(tests).map(|(id, _)| id).collect();
        let cases: Vec<_> = record
            .cases
            .iter()
            .filter(|it| ids.contains(&it.id) && it.status != Status::Skipped)
            .collect();
        let failure = cases.iter().find(|it| it.status != Status::Passed);
        let are_all_there = cases.iter().map(|it| &it.id).collect::<BTreeSet<_>>() == ids;
        match failure {
            None if are_all_there => Seen::Passed,
            _ if record.outcome == RunOutcome::Hung => Seen::Hung,
            Some(case) => {
                Seen::Failed(case.message.clone().unwrap_or_else(|| case.id.name.clone()))
            }
            None => Seen::DidNotRun(self.complaint(record)),
        }
    }

    pub(super) fn complaint(&self, record: &RunRecord) -> String {
        logs::complaint(record).replace(&format!("{}/", self.root.display()), "")
    }

    fn selection(&self, tests: &Tests<'a>, root: &Path, is_first: bool) -> Selection {
        Selection::of(tests, self.setup.sources, root, !is_first)
    }

    /// A file is written only if it differs, so that nothing is built again without need.
    fn lay_out(&mut self, files: Files) -> std::io::Result<()> {
        let drafts = self.setup.drafts;
        for path in
            files.keys().chain(self.files.keys()).filter(|it| files.get(*it) != self.files.get(*it))
        {
            let place = self.root.join(path);
            let bytes = files
                .get(path)
                .map(|it| drafts.encoded(path, it))
                .or_else(|| drafts.originals.get(path)?.clone());
            // The copy may have a link here.
            _ = fs::remove_file(&place);
            if let Some(bytes) = bytes {
                fs::create_dir_all(place.parent().unwrap_or(&self.root))?;
                fs::write(&place, bytes)?;
            }
        }
        self.files = files;
        Ok(())
    }

    /// Whether the tests that failed in a run pass in the project itself. They are then flaky, or mind
    /// where they are, and say nothing about the suite. No edit rests on them.
    pub(super) fn are_beside_the_point(&mut self, record: &RunRecord) -> Result<bool> {
        let failed: Vec<_> = record.cases.iter().filter(|it| it.status > Status::Passed).collect();
        let tests: Option<Tests> =
            failed.iter().map(|it| source_of(&it.id, self.setup.sources)).collect();
        let Some(tests) = tests.filter(|_| record.outcome == RunOutcome::Failed) else {
            return Ok(false);
        };
        let (root, here) =
            (self.setup.root, std::env::current_dir().context("cannot find the current folder")?);
        let Some(adapter) =
            self.setup.adapter.narrowed(&self.selection(&tests, root, false), &here)
        else {
            return Ok(false);
        };
        self.announce("the tests that failed, in the project itself");
        let again = self.run(&adapter, root, &here, &[], false)?;
        let is_passing = |id: &TestId| {
            let mut results = again.cases.iter().filter(|it| it.id == *id).peekable();
            results.peek().is_some() && results.all(|it| it.status == Status::Passed)
        };
        Ok(failed.iter().all(|it| is_passing(&it.id)))
    }

    fn announce(&mut self, what: &str) {
        self.runs += 1;
        (self.setup.progress)(format!("run {}: {what}", self.runs));
    }

    fn execute(
        &mut self,
        selection: Option<&Selection>,
        what: &str,
        has_load: bool,
    ) -> Result<Option<RunRecord>> {
        let whole = self.setup.adapter.moved(&self.scratch.original, &self.scratch.copy);
        let Some(adapter) =
            selection.map_or(Some(whole.clone()), |it| whole.narrowed(it, &self.working_folder))
        else {
            return Ok(None);
        };
        self.announce(what);
        let env = self.scratch.env(&self.working_folder);
        self.run(&adapter, &self.root, &self.working_folder, &env, has_load).map(Some)
    }

    fn run(
        &self,
        adapter: &Adapter,
        root: &Path,
        working_folder: &Path,
        env: &[(&'static str, PathBuf)],
        has_load: bool,
    ) -> Result<RunRecord> {
        let bench = Bench {
            root,
            folder: self.scratch.logs(),
            timeout: self.limit * if has_load { TIMES_UNDER_LOAD } else { 1 },
            unset_env: &[],
            working_folder,
            env,
            stop: self.setup.stop,
        };
        let run = || bench.run(adapter, &format!(".{}", self.runs), None, None);
        let record = if has_load { under_load(run) } else { run() }?;
        let record = Some(record).filter(|it| it.outcome != RunOutcome::Interrupted);
        record.context("interrupted; nothing was changed")
    }
}

/// Groups of trials in which no two share a test, the largest last.
fn apart(trials: &[Trial]) -> Vec<Vec<usize>> {
    let mut groups: Vec<(Vec<usize>, BTreeSet<&Place>)> = Vec::new();
    for (index, trial) in trials.iter().enumerate() {
        let places: BTreeSet<_> = trial.tests.iter().map(|it| &it.place).collect();
        match groups.iter_mut().find(|(_, taken)| taken.is_disjoint(&places)) {
            Some((group, taken)) => {
                group.push(index);
                taken.extend(places);
            }
            None => groups.push((vec![index], places)),
        }
    }
    groups.into_iter().rev().map(|(group, _)| group).collect()
}
