//! Random histories. A model of the suite knows each sleep by a number, so it can say of every change
//! whether that adds debt or hides some, and the gate must agree.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use flakeratchet::source::{Git, Snapshot, Source, WorkingTree};

use crate::repository::{AGAINST, STAGED, land, on_branch, passes_in_every_mode};
use crate::scratch::{BASELINE, CONFIG, Scratch};

const CHANGES: usize = 12;
/// The first two are scanned.
const FOLDERS: [&str; 4] = ["tests", "fixtures", "testdata", "vendor"];
const IGNORE_FILES: [&str; 4] = ["", "*.{ts,js}\n", "f1*\n", "fixtures/\n*.log\n"];

#[derive(Clone, Copy)]
struct Sleep {
    id: usize,
    ms: usize,
}

/// Starts something, may sleep, and asserts.
#[derive(Clone)]
struct Step {
    id: usize,
    sleep: Option<Sleep>,
}

#[derive(Clone)]
struct Test {
    title: usize,
    steps: Vec<Step>,
}

#[derive(Clone, Default)]
struct File {
    name: usize,
    folder: usize,
    is_excluded: bool,
    is_marked: bool,
    hook: Option<Sleep>,
    tests: Vec<Test>,
}

#[derive(Clone, Default)]
struct Suite {
    files: Vec<File>,
    type_name: usize,
    min_delay_ms: usize,
    ignore_file: usize,
    next_number: usize,
}

impl File {
    fn path(&self) -> String {
        format!("{}/f{}.test.ts", FOLDERS[self.folder], self.name)
    }

    fn is_scanned(&self) -> bool {
        self.folder < 2 && !self.is_excluded && !self.is_marked
    }

    fn sleeps(&self) -> impl Iterator<Item = Sleep> {
        self.tests.iter().flat_map(|it| &it.steps).filter_map(|it| it.sleep).chain(self.hook)
    }

    fn text(&self, kind: usize) -> String {
        let sleep = |it: Sleep| format!("  await new Promise((r) => setTimeout(r, {}));\n", it.ms);
        let step = |Step { id, sleep: pause }: &Step| {
            let pause = pause.map(sleep).unwrap_or_default();
            format!(
                "  const job{id} = new Kind{kind}('input {id}');\n{pause}  expect(job{id}.done).toBe(true);\n"
            )
        };
        let test = |Test { title, steps }: &Test| {
            format!(
                "test('Kind{kind} case {title}', async () => {{\n{}}});\n",
                steps.iter().map(step).collect::<String>()
            )
        };
        let hook = self.hook.map(|it| format!("beforeEach(async () => {{\n{}}});\n", sleep(it)));
        let mark = if self.is_marked { "// @generated\n" } else { "" };
        let tests: String = self.tests.iter().map(test).collect();
        format!(
            "{mark}{}test('loads', () => expect(up()).toBe(true));\n{tests}",
            hook.unwrap_or_default()
        )
    }
}

impl Suite {
    fn new(rng: &mut Rng) -> Self {
        let mut suite = Self::default();
        for _ in 0..4 {
            let tests = (0..3).map(|_| suite.test(rng)).collect();
            let name = suite.number();
            suite.files.push(File { name, tests, ..File::default() });
        }
        suite
    }

    fn number(&mut self) -> usize {
        self.next_number += 1;
        self.next_number
    }

    fn sleep(&mut self, rng: &mut Rng) -> Sleep {
        Sleep { id: self.number(), ms: [20, 50, 50, 50][rng.usize(..4)] }
    }

    fn test(&mut self, rng: &mut Rng) -> Test {
        let steps = (0..rng.usize(1..4))
            .map(|_| Step { id: self.number(), sleep: rng.bool().then(|| self.sleep(rng)) });
        Test { steps: steps.collect(), title: self.number() }
    }

    /// One of the files that are scanned. The first always is.
    fn pick(&self, rng: &mut Rng) -> usize {
        rng.choice(
            (0..self.files.len()).filter(|it| self.files[*it].is_scanned()).collect::<Vec<_>>(),
        )
        .expect("a scanned file")
    }

    fn rename(&mut self, rng: &mut Rng) {
        let (fresh, at) = (self.number(), self.pick(rng));
        let file = &mut self.files[at];
        match rng.u8(..6) {
            0 => self.type_name = fresh,
            1 => (file.name, file.folder) = (fresh, rng.usize(..2)),
            2 => file.tests.iter_mut().take(1).for_each(|it| it.title = fresh),
            3 => {
                let mut titles: Vec<_> = file.tests.iter().map(|it| it.title).collect();
                rng.shuffle(&mut titles);
                file.tests.iter_mut().zip(titles).for_each(|(test, title)| test.title = title);
            }
            4 => rng.shuffle(&mut file.tests),
            _ => self.ignore_file = rng.usize(..IGNORE_FILES.len()),
        }
    }

    fn restructure(&mut self, rng: &mut Rng) {
        let (fresh, at, other) = (self.number(), self.pick(rng), self.pick(rng));
        let file = &mut self.files[at];
        let Some(index) = rng.choice(0..file.tests.len()) else { return };
        match rng.u8(..5) {
            0 if file.tests[index].steps.len() > 1 => {
                let steps = file.tests[index].steps.split_off(1);
                file.tests.insert(index + 1, Test { title: fresh, steps });
            }
            1 if index > 0 => {
                let steps = file.tests.remove(index).steps;
                file.tests[index - 1].steps.extend(steps);
            }
            2 if file.hook.is_none() => file.hook = file.tests[index].steps[0].sleep.take(),
            3 => {
                let tests = file.tests.split_off(index);
                self.files.push(File { name: fresh, tests, ..File::default() });
            }
            _ => {
                let test = file.tests.remove(index);
                self.files[other].tests.push(test);
            }
        }
    }

    /// Gives a sleep to a step that has none, or takes one away, in a test other than `spared`.
    fn flip(&mut self, rng: &mut Rng, adds: bool, spared: Option<usize>) -> Option<usize> {
        let sleep = adds.then(|| self.sleep(rng));
        let files = self.files.iter_mut().filter(|it| it.is_scanned());
        let tests = files.flat_map(|it| &mut it.tests).filter(|it| Some(it.title) != spared);
        let steps = tests.flat_map(|Test { title, steps }| steps.iter_mut().map(|it| (*title, it)));
        let (title, step) =
            rng.choice(steps.filter(|(_, it)| it.sleep.is_none() == adds).collect::<Vec<_>>())?;
        step.sleep = sleep;
        Some(title)
    }

    fn hide(&mut self, rng: &mut Rng) {
        let at = rng.usize(1..self.files.len());
        match rng.u8(..5) {
            0 | 1 => self.min_delay_ms = 30 - self.min_delay_ms,
            2 => self.files[at].is_excluded = true,
            3 => self.files[at].is_marked = true,
            _ => self.files[at].folder = rng.usize(2..4),
        }
    }

    fn change(&mut self, rng: &mut Rng) {
        match rng.u8(..8) {
            0 => _ = self.flip(rng, true, None),
            1 => {
                let fixed = self.flip(rng, false, None);
                self.flip(rng, true, fixed);
            }
            2 => {
                let (test, at) = (self.test(rng), self.pick(rng));
                self.files[at].tests.push(test);
            }
            3 => _ = self.flip(rng, false, None),
            4 => self.hide(rng),
            _ => (0..rng.u8(1..3)).for_each(|_| self.restructure(rng)),
        }
        (0..rng.u8(..3)).for_each(|_| self.rename(rng));
    }

    fn all(&self) -> BTreeSet<usize> {
        self.files.iter().flat_map(File::sleeps).map(|it| it.id).collect()
    }

    fn counted(&self) -> BTreeSet<usize> {
        let sleeps = self.files.iter().filter(|it| it.is_scanned()).flat_map(File::sleeps);
        sleeps.filter(|it| it.ms >= self.min_delay_ms).map(|it| it.id).collect()
    }

    /// Writes the suite, and has git track all of it.
    fn write(&self, project: &Scratch) {
        for folder in FOLDERS {
            let _ = std::fs::remove_dir_all(project.path(folder));
        }
        for file in &self.files {
            project.write(file.path(), file.text(self.type_name));
        }
        let excluded: Vec<_> =
            self.files.iter().filter(|it| it.is_excluded).map(File::path).collect();
        project.write(
            CONFIG,
            format!("min-delay-ms = {}\nexclude = {excluded:?}\n", self.min_delay_ms),
        );
        project.write(".gitignore", IGNORE_FILES[self.ignore_file]).write("run.log", "");
    }

    fn track(&self, project: &Scratch) {
        let paths: Vec<_> = self.files.iter().map(File::path).collect();
        project
            .git(&[vec!["add", "--force"], paths.iter().map(String::as_str).collect()].concat())
            .exits(0);
    }
}

fn allowed(project: &Scratch) -> usize {
    let baseline = flakeratchet::ratchet::Baseline::parse(BASELINE, &project.read(BASELINE))
        .expect("a valid baseline");
    baseline
        .entries()
        .filter(|(_, rule, _)| *rule == "unlabelled-wait")
        .map(|(.., it)| it.count)
        .sum()
}

/// Commits everything, and compares what the three sources list on the way.
fn commit_and_compare_sources(project: &Scratch) {
    let root = project.path("").canonicalize().expect("a folder");
    let on_disk = WorkingTree::open(&root);
    project.git(&["add", "--all"]).exits(0);
    let index =
        Snapshot::index(Arc::new(Git::holding(&root).expect("a repository"))).expect("an index");
    project.git(&["commit", "--allow-empty", "--message", "Change the tests"]).exits(0);
    assert_eq!(on_disk.paths(), index.paths());
    assert_eq!(index.paths(), index.commit(Some("HEAD")).expect("a commit").paths());
}

/// How many changes passed, added debt and hid some.
fn play(seed: u64) -> [usize; 3] {
    let mut rng = Rng::with_seed(seed);
    let (mut suite, mut tally) = (Suite::new(&mut rng), [0; 3]);
    let project = Scratch::new();
    suite.write(&project);
    project.run(&["init"]).exits(0);
    let project = on_branch(project);
    for step in 0..CHANGES {
        let mut changed = suite.clone();
        changed.change(&mut rng);
        changed.write(&project);
        changed.track(&project);
        let adds = changed.counted().difference(&suite.all()).next().is_some();
        let hides = suite
            .counted()
            .iter()
            .any(|it| changed.all().contains(it) && !changed.counted().contains(it));
        let (limit, at) = (allowed(&project), format!("seed {seed}, step {step}"));
        if rng.bool() {
            let said = project.run(&["tighten"]).exits(0).stdout;
            let unfixed = suite.counted().intersection(&changed.all()).count();
            assert!(allowed(&project) <= limit, "{at}: tighten raised the total");
            assert!(
                allowed(&project) >= unfixed.min(limit),
                "{at}: tighten dropped debt that was not fixed\n{said}{}",
                project.git(&["diff", "main"]).stdout
            );
        }
        project.git(&["add", "--all"]).exits(0);
        let code = i32::from(adds || hides);
        let diff = project.git(&["diff", "--cached", "main"]).stdout;
        project.run(&STAGED).noting(&format!("{at}\n{diff}")).exits(code);
        commit_and_compare_sources(&project);
        project.run(&AGAINST).exits(code);
        tally[if adds { 1 } else { 2 * usize::from(hides) }] += 1;
        if code == 1 || changed.counted().difference(&suite.counted()).next().is_some() {
            project.run(&["accept", "--reason", "agreed"]).noting(&at).exits(0);
            passes_in_every_mode(&project);
            assert_eq!(allowed(&project), changed.counted().len(), "{at}");
        } else if step % 3 == 0 {
            project.run(&["tighten"]).exits(0);
            passes_in_every_mode(&project);
        }
        land(&project);
        suite = changed;
    }
    tally
}

/// `PROPERTY_SEEDS` asks for a longer run.
#[test]
fn debt_neither_grows_nor_vanishes_unfixed_and_innocent_changes_pass() {
    let seeds = std::env::var("PROPERTY_SEEDS").map_or(6, |it| it.parse().expect("a number"));
    let tallies = (0..seeds).map(play).fold([0; 3], |sum, it| [0, 1, 2].map(|at| sum[at] + it[at]));
    assert!(tallies.iter().all(|it| *it >= 4), "passed, added and hid: {tallies:?}");
}
