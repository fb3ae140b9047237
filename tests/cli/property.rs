//! Random histories of edits, renames, splits, joins, merges and `tighten`, with no `accept`.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::scratch::{BASELINE, SLEEP_RULE, Scratch};

const SEEDS: u64 = 8;
const CHANGES: usize = 10;

/// Each file's tests, as a number that names the test and whether it sleeps.
#[derive(Clone, Default)]
struct Suite {
    files: BTreeMap<usize, Vec<(usize, bool)>>,
    next_name: usize,
}

impl Suite {
    fn name(&mut self) -> usize {
        self.next_name += 1;
        self.next_name
    }

    fn sleepers(&self) -> Vec<usize> {
        self.files.values().flatten().filter(|(_, sleeps)| *sleeps).map(|(name, _)| *name).collect()
    }

    fn mutate(&mut self, rng: &mut Rng) {
        let files: Vec<_> = self.files.keys().copied().collect();
        let (file, other) = (files[rng.usize(..files.len())], files[rng.usize(..files.len())]);
        let fresh = self.name();
        let mut tests = self.files.remove(&file).unwrap_or_default();
        let at = rng.usize(..tests.len().max(1));
        match rng.u8(..7) {
            0 => tests.push((fresh, rng.bool())),
            1 | 2 => tests.iter_mut().skip(at).take(1).for_each(|test| test.1 = !test.1),
            3 => _ = self.files.insert(fresh, tests.split_off(at)),
            4 => {
                self.files.insert(fresh, tests);
                return;
            }
            5 if other != file => return self.files.entry(other).or_default().extend(tests),
            _ => rng.shuffle(&mut tests),
        }
        self.files.insert(file, tests);
    }

    fn write(&self, project: &Scratch) {
        let _ = std::fs::remove_dir_all(project.path("tests"));
        for (file, tests) in &self.files {
            let test = |(name, sleeps): &(usize, bool)| {
                let sleep =
                    if *sleeps { "await new Promise((r) => setTimeout(r, 9));" } else { "" };
                format!("test('t{name}', async () => {{ {sleep} expect(read()).toBe(1); }});\n")
            };
            project.write(
                format!("tests/f{file}.test.ts"),
                tests.iter().map(test).collect::<String>(),
            );
        }
    }
}

fn allowed(project: &Scratch) -> i64 {
    let baseline: toml::Table = project.read(BASELINE).parse().expect("a valid baseline");
    baseline.values().filter_map(|file| file.get(SLEEP_RULE)?.as_integer()).sum()
}

#[test]
fn totals_never_rise_and_innocent_changes_never_fail() {
    let (mut passed, mut failed) = (0, 0);
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let mut suite = Suite::default();
        for _ in 0..3 {
            let (file, tests) =
                (suite.name(), (0..4).map(|_| (suite.name(), rng.bool())).collect());
            suite.files.insert(file, tests);
        }
        let project = Scratch::new();
        suite.write(&project);
        project.run(&["init"]).exits(0);
        project.git(&["init", "--initial-branch", "main"]).exits(0);
        project.commit();
        for step in 0..CHANGES {
            let (mut changed, limit) = (suite.clone(), allowed(&project));
            project.git(&["switch", "--force-create", "work", "main"]).exits(0);
            (0..rng.u8(1..4)).for_each(|_| changed.mutate(&mut rng));
            changed.write(&project);
            if rng.bool() {
                project.run(&["tighten"]).exits(0);
            }
            assert!(
                allowed(&project) <= limit,
                "seed {seed}, step {step}: tighten raised the total"
            );
            project.write("CHANGES", step.to_string()).commit();
            let adds = changed.sleepers().iter().any(|name| !suite.sleepers().contains(name));
            project.run(&["check", "--against", "main"]).exits(i32::from(adds));
            project.git(&["switch", "main"]).exits(0);
            if adds {
                failed += 1;
            } else {
                project.git(&["merge", "--no-ff", "--no-edit", "work"]).exits(0);
                (suite, passed) = (changed, passed + 1);
            }
        }
    }
    assert!(passed > 20 && failed > 10, "{passed} changes passed and {failed} failed");
}
