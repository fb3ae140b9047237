//! The hook scans only what a commit can affect. In a project whose files bear on each other in
//! every way that is known, it must give the verdict of `check --against`, which scans everything.

use fastrand::Rng;

use crate::repository::{STAGED, bet_on, branched_with, sleeper};
use crate::scratch::Scratch;

const CHANGES: usize = 14;
const GONE: &str = "(gone)";

/// A path, a text with a `§`, and what may stand there. The project starts with the first.
type Part = (&'static str, &'static str, &'static [&'static str]);

const NAP: &str = "await new Promise((r) => setTimeout(r, 40));";
const PARTS: &[Part] = &[
    ("README.md", "§", &["One", "Two"]),
    ("packages/core/src/index.ts", "export const port = §;", &["0", "4100"]),
    (
        "packages/core/src/pacer.ts",
        "export class Pacer {\n  async settle() {\n    §\n  }\n}",
        &["await this.done;", NAP, GONE],
    ),
    (
        "packages/kit/test/steps.ts",
        "export async function warm(oven) {\n  oven.start();\n  §\n}",
        &[NAP, "await oven.ready;"],
    ),
    ("packages/kit/test/clock.ts", "import { vi } from 'vitest';\n§", &["vi.useFakeTimers();", ""]),
    // By a package's name, by a relative path, and by an alias.
    (
        "packages/web/test/port.test.ts",
        "import net from 'node:net';\nimport { port } from '@shop/core';\ntest('binds', () => { net.createServer().listen(§); });",
        &["port", "0", GONE],
    ),
    (
        "packages/api/test/oven.test.ts",
        "import { warm } from '../../kit/test/steps';\ntest('bakes', async () => {\n  const oven = build();\n  §\n  expect(oven.hot).toBe(true);\n});",
        &["", "await warm(oven);", GONE],
    ),
    (
        "packages/cli/test/port.test.ts",
        "import net from 'node:net';\nimport { port } from '~shared';\ntest('binds', () => { net.createServer().listen(§); });",
        &["port", "0"],
    ),
    // By a method's name alone, in a package that is only declared.
    (
        "packages/web/test/pace.test.ts",
        "test('paces', async ({ pacer, job }) => {\n  job.start();\n  §\n  expect(job.done).toBe(true);\n});",
        &["await pacer.settle();", ""],
    ),
    // By a set-up file.
    (
        "packages/jobs/test/run.test.ts",
        "import { test, expect } from 'vitest';\ntest('runs', async () => {\n  const job = start();\n  §\n  expect(job.done).toBe(true);\n});",
        &[NAP, ""],
    ),
    // By naming a script or a fixture.
    (
        "packages/lone/test/spawn.test.js",
        "test('starts', () => { launch(§); });",
        &["''", "'./server.js'", "'fixtures/sample.test.js'", GONE],
    ),
    ("packages/lone/test/server.js", "require('net').createServer().listen(§);", &["4200", "0"]),
    (
        "packages/lone/test/fixtures/sample.test.js",
        "test('is late', async () => {\n  const job = start();\n  §\n  expect(job.done).toBe(true);\n});",
        &[NAP, ""],
    ),
    // By making its folder one of tests.
    ("packages/lone/e2e/tour.spec.ts", "test('tours', () => {§});", &[GONE, ""]),
    (
        "packages/lone/e2e/driver.ts",
        "export async function open(page) {\n  page.go();\n  §\n  expect(page.up).toBe(true);\n}",
        &[NAP, ""],
    ),
    (
        "till/till.go",
        "package till\n\nfunc Addr() string {\n\treturn §\n}\n",
        &["\":0\"", "\":4300\""],
    ),
    (
        "till/steps_test.go",
        "package till\n\nimport \"time\"\n\nfunc rest() {\n\t§\n}\n",
        &["_ = time.Now()", "time.Sleep(40 * time.Millisecond)"],
    ),
    (
        "till/till_test.go",
        "package till\n\nimport (\n\t\"net\"\n\t\"testing\"\n)\n\nfunc TestOpens(t *testing.T) {\n\tl, _ := net.Listen(\"tcp\", Addr())\n\tgo serve(l)\n\t§\n\tif !up() {\n\t\tt.Fatal(\"down\")\n\t}\n}\n",
        &["rest()", "", GONE],
    ),
    ("mill/src/lib.rs", "pub const ADDRESS: &str = \"127.0.0.1:§\";", &["0", "4400"]),
    (
        "mill/tests/common/mod.rs",
        "pub fn rest() { § }",
        &["", "std::thread::sleep(std::time::Duration::from_millis(40));"],
    ),
    (
        "mill/tests/grind.rs",
        "mod common;\n#[test]\nfn grinds() {\n    let mill = start();\n    §\n    assert!(mill.done());\n}",
        &["common::rest();", "", GONE],
    ),
    (
        "mill/tests/bind.rs",
        "#[test]\nfn binds() { let _ = std::net::TcpListener::bind(§); }",
        &["mill::ADDRESS", "\"127.0.0.1:0\"", GONE],
    ),
];

const SETTINGS: &[(&str, &str)] = &[
    ("flakeratchet.toml", ""),
    ("go.mod", "module example.com/shop\n\ngo 1.25\n"),
    ("mill/Cargo.toml", "[package]\nname = \"mill\"\n"),
    ("packages/core/package.json", r#"{"name": "@shop/core", "main": "src/index.ts"}"#),
    ("packages/kit/package.json", "{}"),
    ("packages/web/package.json", r#"{"dependencies": {"@shop/core": "*"}}"#),
    ("packages/api/package.json", "{}"),
    ("packages/cli/package.json", "{}"),
    ("packages/cli/tsconfig.json", r#"{"extends": "../tools/tsconfig.json"}"#),
    ("packages/tools/package.json", "{}"),
    (
        "packages/tools/tsconfig.json",
        r#"{"compilerOptions": {"paths": {"~shared": ["../core/src"]}}}"#,
    ),
    ("packages/jobs/package.json", "{}"),
    (
        "packages/jobs/vitest.config.ts",
        "export default { test: { setupFiles: ['../kit/test/clock.ts'] } };",
    ),
    ("packages/lone/package.json", "{}"),
    ("packages/other/package.json", "{}"),
    ("packages/other/idle.test.ts", "test('idles', () => {});"),
];

fn set(project: &Scratch, (path, text, _): &Part, choice: &str) {
    project.write(path, text.replace('§', choice));
    if choice == GONE {
        project.remove(path);
    }
}

fn shop() -> Scratch {
    let present = PARTS.iter().filter(|(.., choices)| choices[0] != GONE);
    let texts: Vec<_> =
        present.map(|(path, text, all)| (*path, text.replace('§', all[0]))).collect();
    let parts = texts.iter().map(|(path, text)| (*path, text.as_str()));
    branched_with(&parts.chain(SETTINGS.iter().copied()).collect::<Vec<_>>())
}

#[derive(Debug, Default)]
struct Tally {
    /// The commits that passed, and were judged from fewer files than all.
    narrow: usize,
    failed: usize,
}

/// Stages everything, and says whether it passes.
fn compare(project: &Scratch, tally: &mut Tally) -> bool {
    project.git(&["add", "--all"]).exits(0);
    let diff = project.git(&["diff", "--cached"]).stdout;
    if diff.is_empty() {
        return true;
    }
    let (hook, whole) = (project.run(&STAGED), project.run(&["check", "--against", "HEAD"]));
    let holds = whole.stdout.starts_with("ok:");
    let [hook, whole] = [hook, whole].map(|it| it.noting(&diff).exits(i32::from(!holds)));
    if holds {
        tally.narrow += usize::from(hook.stdout != whole.stdout);
    } else {
        assert_eq!(hook.stdout, whole.stdout, "{diff}");
        tally.failed += 1;
    }
    holds
}

/// Accepts or tightens as a user would, and commits.
fn finish(project: &Scratch, tightens: bool, tally: &mut Tally) {
    let command = match compare(project, tally) {
        false => &["accept", "--reason", "agreed"][..],
        true if tightens => &["tighten"],
        true => &[],
    };
    if !command.is_empty() {
        project.run(command).exits(0);
        assert!(compare(project, tally));
    }
    project.git(&["commit", "--allow-empty", "--message", "Change the tests"]).exits(0);
}

/// `PROPERTY_SEEDS` asks for a longer run.
#[test]
fn random_commits_get_the_verdict_of_a_whole_scan() {
    let seeds = std::env::var("PROPERTY_SEEDS").map_or(2, |it| it.parse().expect("a number"));
    let mut tally = Tally::default();
    for seed in 0..seeds {
        let (mut rng, project) = (Rng::with_seed(seed), shop());
        for _ in 0..CHANGES {
            for _ in 0..rng.u8(1..4) {
                let part = &PARTS[rng.usize(..PARTS.len())];
                set(&project, part, part.2[rng.usize(..part.2.len())]);
            }
            finish(&project, rng.bool(), &mut tally);
        }
    }
    assert!(tally.narrow >= 5 && tally.failed >= 3, "{tally:?}");
}

#[test]
fn so_does_each_single_edit_and_its_undoing() {
    let (project, mut tally) = (shop(), Tally::default());
    let mut can_fail = Vec::new();
    for part in PARTS {
        let before = tally.failed;
        for choice in part.2.iter().cycle().skip(1).take(part.2.len()) {
            set(&project, part, choice);
            finish(&project, true, &mut tally);
        }
        can_fail.extend((tally.failed > before).then_some(part.0));
    }
    // Each of these is stopped for a finding in another file.
    for path in [
        "packages/core/src/index.ts",
        "packages/core/src/pacer.ts",
        "packages/kit/test/clock.ts",
        "packages/api/test/oven.test.ts",
        "packages/lone/test/spawn.test.js",
        "packages/lone/e2e/tour.spec.ts",
        "till/till.go",
        "till/steps_test.go",
        "mill/src/lib.rs",
        "mill/tests/common/mod.rs",
    ] {
        assert!(can_fail.contains(&path), "no edit to {path} was stopped");
    }
    assert!(tally.narrow >= 30, "{tally:?}");
}

#[test]
fn a_commit_is_judged_from_the_files_that_it_can_affect() {
    for (path, scanned) in [
        ("packages/web/test/pace.test.ts", "1 file "),
        ("packages/core/src/index.ts", "3 files"),
        ("till/steps_test.go", "2 files"),
        ("mill/tests/bind.rs", "1 file "),
    ] {
        let project = shop();
        project
            .write(path, project.read(path) + "\n// A remark.\n")
            .git(&["add", "--all"])
            .exits(0);
        project.run(&STAGED).exits(0).prints(&format!("holds, {scanned}"));
    }
}

#[test]
fn an_entry_that_is_raised_by_hand_is_seen_beside_an_edit_elsewhere() {
    let project =
        branched_with(&[("a.test.ts", &sleeper("a")), ("b.test.ts", "test('b', () => {});")]);
    project.edit(crate::scratch::BASELINE, "unlabelled-wait = 1", "unlabelled-wait = 2");
    project.write("b.test.ts", "test('c', () => {});").git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(1).prints("a.test.ts");
}

type Files<'a> = &'a [(&'a str, &'a str)];

/// Each commit brings about a finding in a file that it leaves alone.
#[test]
fn a_commit_is_stopped_however_it_reaches_another_file() {
    let (idle, late) = ("test('idles', () => {});", sleeper("job"));
    let driver = format!("export async function open() {{\n{}}}", bet_on("page"));
    let fake = "import { vi } from 'vitest';\nvi.useFakeTimers();\n";
    let (fake_with_test, late_here) =
        (format!("{fake}{idle}"), format!("import 'vitest';\n{late}"));
    let set_up = |file: &str| format!("export default {{ test: {{ setupFiles: [{file}] }} }};");
    let set_ups = ["'./test/first.ts'", "'@shop/testing'"].map(set_up);
    let binds = |import: &str| {
        format!(
            "import net from 'net';\n{import}\ntest('binds', () => {{ net.createServer().listen(port); }});"
        )
    };
    let binders = [
        "import { port } from './a';",
        "const { port } = await import(/* late */ '@shop/testing');",
    ]
    .map(binds);
    let noted = [0, 4100].map(|it| format!("export /* shared */ const port = {it};\n{idle}"));
    let kit = ("p/kit/package.json", r#"{"name": "@shop/testing", "main": "index.ts"}"#);
    let web = ("p/web/package.json", "{}");
    let address = |port| format!("pub const AT: &str = \"127.0.0.1:{port}\";");
    let (free, fixed) = (address(0), address(4400));
    let commits: &[(Files, Files)] = &[
        (&[("e2e/driver.ts", &driver)], &[("e2e/a.spec.ts", idle), ("e2e/b.spec.ts", idle)]),
        (
            &[
                ("vitest.config.ts", &set_ups[0]),
                ("test/first.ts", &fake_with_test),
                ("test/a.test.ts", &late_here),
            ],
            &[("test/first.ts", idle)],
        ),
        (&[("test/a.ts", &noted[0]), ("test/b.test.ts", &binders[0])], &[("test/a.ts", &noted[1])]),
        (
            &[web, ("p/web/.mocharc.json", "{\n\"retries\": 2\n}")],
            &[("p/web/test/a.test.js", idle)],
        ),
        (
            &[
                kit,
                web,
                ("p/kit/index.ts", fake),
                ("p/web/vitest.config.ts", "import base from './base';\nexport default base;"),
                ("p/web/base.ts", &set_ups[1]),
                ("p/web/a.test.ts", &late_here),
            ],
            &[("p/kit/index.ts", "")],
        ),
        (
            &[
                kit,
                web,
                ("p/kit/index.ts", "export const port = 0;"),
                ("p/web/a.test.ts", &binders[1]),
            ],
            &[("p/kit/index.ts", "export const port = 4100;")],
        ),
        (
            &[
                ("Cargo.toml", "[package]\nname = \"mill\""),
                (
                    "src/lib.rs",
                    "#[path = \"../tests/common/mod.rs\"]\npub mod common;\n#[test]\nfn binds() { let _ = std::net::TcpListener::bind(common::AT); }",
                ),
                ("tests/common/mod.rs", &free),
            ],
            &[("tests/common/mod.rs", &fixed)],
        ),
        (
            &[
                ("test/a.test.js", "test('reads', () => read('late one.test.js'));"),
                ("test/fixtures/late one.test.js", &late),
            ],
            &[("test/a.test.js", idle)],
        ),
    ];
    for (before, edits) in commits {
        let project = branched_with(
            &[before, &[("idle.test.js", idle), ("flakeratchet.toml", "")][..]].concat(),
        );
        edits.iter().for_each(|(path, text)| _ = project.write(path, text));
        assert!(!compare(&project, &mut Tally::default()), "{edits:?}");
    }
}
