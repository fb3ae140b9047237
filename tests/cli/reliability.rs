//! What docs/reliability.md promises. Nothing here is timed: the inputs are large enough that a
//! cost that is not linear would stall the suite.

use std::fs;
use std::process::Stdio;

use crate::scratch::*;

/// How a language writes a test file. `NAME` and `BODY` are filled in.
struct Syntax {
    path: &'static str,
    header: &'static str,
    test: &'static str,
    helper: &'static str,
    call: &'static str,
    sleep_and_assert: &'static str,
}

const SYNTAXES: [Syntax; 3] = [
    Syntax {
        path: "tests/a.test.ts",
        header: "import { expect, test } from 'vitest';\n",
        test: "test('NAME', async () => {\nBODY});\n",
        helper: "async function hNAME() {\nBODY}\n",
        call: "await hNAME();\n",
        sleep_and_assert: "await new Promise((r) => setTimeout(r, 50));\nexpect(q.size).toBe(1);\n",
    },
    Syntax {
        path: "tests/a.rs",
        header: "use std::time::Duration;\n",
        test: "#[test]\nfn tNAME() {\nBODY}\n",
        helper: "fn hNAME() {\nBODY}\n",
        call: "hNAME();\n",
        sleep_and_assert: "std::thread::sleep(Duration::from_millis(50));\nassert_eq!(q.size(), 1);\n",
    },
    Syntax {
        path: "tests/a_test.go",
        header: "package a\n\nimport \"testing\"\nimport \"time\"\n",
        test: "func TestNAME(t *testing.T) {\nBODY}\n",
        helper: "func hNAME(t *testing.T) {\nBODY}\n",
        call: "hNAME(t)\n",
        sleep_and_assert: "time.Sleep(50 * time.Millisecond)\nif q.Size() != 1 {\nt.Fatal(1)\n}\n",
    },
];

fn fill(form: &str, name: usize, body: &str) -> String {
    form.replace("NAME", &name.to_string()).replace("BODY", body)
}

impl Syntax {
    fn file(&self, body: &str) -> String {
        self.header.to_owned() + &fill(self.test, 0, body)
    }

    /// A test that reaches a sleep through helpers, each of which calls those that `calls` names.
    fn web(&self, helpers: usize, calls: impl Fn(usize) -> Vec<usize>) -> String {
        let call = |name| fill(self.call, name, "");
        let body = |name| calls(name).into_iter().map(call).collect::<String>();
        let mut text = self.file(&call(0));
        text.extend((0..helpers).map(|name| fill(self.helper, name, &body(name))));
        text + &fill(self.helper, helpers, self.sleep_and_assert)
    }

    fn scan(&self, contents: impl AsRef<[u8]>) -> Run {
        Scratch::new().write(self.path, contents).run(&["scan", "--format", "json"])
    }
}

#[track_caller]
fn count(run: Run) -> usize {
    let report = run.exits(0).json();
    report["findings"]
        .as_array()
        .expect("a list")
        .iter()
        .filter(|it| it["rule"] == SLEEP_RULE)
        .count()
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for syntax in &SYNTAXES {
        for (open, close) in [("(", ")"), ("", ".b()"), ("a +\n", ""), ("!", "")] {
            let body = format!("f({}a{});\n", open.repeat(400_000), close.repeat(400_000));
            syntax.scan(syntax.file(&body)).exits(2).tells(syntax.path).tells("limit of 10000");
        }
    }
}

#[test]
fn a_long_chain_within_the_limit_is_scanned() {
    for syntax in &SYNTAXES {
        let body = format!("f(a{});\n{}", " + a".repeat(9_000), syntax.sleep_and_assert);
        assert_eq!(count(syntax.scan(syntax.file(&body))), 1);
    }
}

#[test]
fn a_chain_of_helpers_past_the_limit_is_refused() {
    let syntax = &SYNTAXES[0];
    syntax.scan(syntax.web(10_100, |it| vec![it + 1])).exits(2).tells("helpers call each other");
}

#[test]
fn a_file_past_the_limit_is_refused_and_not_lowered() {
    let project = Scratch::gated();
    for path in [CACHE, "tests/a.rs", "tests/a_test.go"] {
        fs::File::create(project.path(path)).unwrap().set_len(60 << 20).unwrap();
        project.run_without_writing(&["tighten"]).exits(2).tells(path).tells("limit of 16 MiB");
    }
}

#[test]
fn thousands_of_findings_in_one_file_are_all_counted() {
    const MANY: usize = 2_000;
    for syntax in &SYNTAXES {
        let tests = (1..=MANY).map(|name| fill(syntax.test, name, syntax.sleep_and_assert));
        let step = |it| syntax.sleep_and_assert.replace("q.", &format!("q{it}."));
        let body: String = (0..MANY).map(step).collect();
        let text = syntax.file(&body) + &tests.collect::<String>();
        assert_eq!(count(syntax.scan(text)), 2 * MANY);
    }
}

#[test]
fn helpers_in_diamonds_chains_and_cycles_are_followed() {
    for syntax in &SYNTAXES {
        assert_eq!(count(syntax.scan(syntax.web(100, |it| vec![it + 1, it + 1]))), 1);
        assert_eq!(count(syntax.scan(syntax.web(2_000, |it| vec![it + 1]))), 1);
        assert_eq!(count(syntax.scan(syntax.web(40, |_| (0..=40).collect()))), 1);
    }
}

#[test]
fn import_cycles_and_link_loops_end() {
    let project = Scratch::new();
    let body = |syntax: &Syntax| syntax.file(&(fill(syntax.call, 0, "") + syntax.sleep_and_assert));
    let [typescript, rust, _] = &SYNTAXES;
    project.write(typescript.path, format!("import {{ h0 }} from './b';\n{}", body(typescript)));
    project.write("tests/b.ts", "export * from './c';\nexport * from './b';\n");
    project.write("tests/c.ts", "export { h0 } from './b';\n");
    project.write(rust.path, format!("mod b;\nuse b::*;\n{}", body(rust)));
    project.write("tests/b.rs", "pub use super::*;\n#[path = \"a.rs\"]\nmod a;\npub use a::h0;\n");
    #[cfg(unix)]
    for (link, target) in [("tests/up", ".."), ("tests/own.test.ts", "own.test.ts")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(count(project.run(&["scan", "--format", "json"])), 2);
}

/// The text as editors save it.
fn encodings(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        text.chars().map(|it| u8::try_from(it).expect("Latin-1")).collect(),
    ]
}

#[test]
fn how_files_are_saved_changes_no_count() {
    let project = Scratch::new();
    let save = |encode: &dyn Fn(&str) -> Vec<u8>| {
        project.write(CONFIG, encode("# café\nexclude = [\"tests/skipped.test.ts\"]\n"));
        for syntax in &SYNTAXES {
            let text = syntax.file(&format!("// café\nf(\"é\0\");\n{}", syntax.sleep_and_assert));
            project.write(format!("mon café/{}", syntax.path), encode(&text));
        }
    };
    project.write("tests/skipped.test.ts", sleeps(1));
    save(&|text| text.into());
    project.run(&["init"]).exits(0);
    let baseline = project.read(BASELINE);
    assert_eq!(baseline.matches("sleep-before-assert = 1").count(), 3);
    for index in 0..encodings("").len() {
        save(&|text| encodings(text)[index].clone());
        project.write(BASELINE, &encodings(&baseline)[index % 4]).run(&["check"]).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn names_and_source_cannot_drive_a_log() {
    let hostile = "\x1b[2J##[error]##vso[x]\r::stop-commands::x";
    let source = sleeps(1).replace("drains", &hostile.replace('\r', "\\n"));
    let project = Scratch::gated();
    project.write(format!("::stop\n{hostile}.test.ts"), source.replace("50));", "50)); // ##[x]"));
    project.write(format!("::stop\n::stop{hostile}.test.ts"), format!("(( {hostile}"));
    let formats =
        ["text", "json", "github", "sarif", "gitlab"].map(|it| vec!["check", "--format", it]);
    let others = [vec!["scan"], vec!["report"], vec!["accept", "--reason", hostile]];
    for args in formats.iter().chain(&others) {
        let run = project.run(args).exits(2).tells("[2J");
        let run = run.omits("\x1b").omits("\r").omits("##[").omits("##vso[");
        let mut lines = run.stdout.lines().chain(run.stderr.lines());
        assert!(!lines.any(|it| it.trim_start().starts_with("::stop")), "{run:?}");
    }
}

#[test]
fn a_closed_stderr_keeps_the_verdict() {
    let project = Scratch::gated();
    let (_, writer) = std::io::pipe().unwrap();
    Run::of(project.write(CACHE, SYNTAX_ERROR).command(BINARY, &["check"]).stderr(writer)).exits(2);
}

/// The limit kills the process in the middle of its write, unless the signal is ignored.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_baseline() {
    let project = Scratch::gated();
    let before = project.write(QUEUE, sleeps(1)).read(BASELINE);
    let tighten = |first: &str| {
        let script = format!("{first}; ulimit -f 0; exec \"$0\" tighten");
        Run::of(&mut project.command("sh", &["-c", &script, BINARY]))
    };
    tighten("trap '' XFSZ").exits(2).tells("cannot write");
    tighten("ulimit -c 0").omits("lowered");
    assert_eq!(project.read(BASELINE), before);
    project.run(&["tighten"]).exits(0).prints("lowered");
}

#[test]
fn of_two_runs_at_once_each_that_succeeds_is_kept() {
    let project = Scratch::gated();
    let before = project.write(QUEUE, sleeps(1)).write(CACHE, sleeps(2)).read(BASELINE);
    let start = |args: &[&str]| {
        project.command(BINARY, args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for _ in 0..10 {
        project.write(BASELINE, &before);
        let runs = [start(&["tighten"]), start(&["accept", "--reason", "why"])];
        let [tightened, accepted] = runs.map(|mut it| it.wait().unwrap().success());
        assert!(tightened || accepted);
        assert_eq!(project.entry(QUEUE, SLEEP_RULE).unwrap(), "1");
        assert_eq!(project.entry(CACHE, SLEEP_RULE).unwrap().contains("why"), accepted);
    }
}
