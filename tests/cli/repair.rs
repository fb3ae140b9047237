//! `prove` and `fix` on a synthetic suite, whose results follow from the text of its test file.
#![cfg(unix)]

use std::fs;

use serde_json::{Value, json};

use crate::scratch::{QUEUE, Run, SLEEP_RULE, Scratch};

const TESTS: &str = "import { expect, test } from 'vitest';
import { Queue } from '@acme/queue';

test('drains', async () => {
  const queue = new Queue();
  queue.push('job');
  await new Promise((r) => setTimeout(r, 40));
  expect(queue.done).toBe(1);
});

test('mails', async () => {
  const queue = new Queue();
  queue.push('mail');
  await new Promise((r) => setTimeout(r, 80));
  expect(queue.sent).toBe(1);
});
";
const DRAINED: &str = "await vi.waitFor(() => expect(queue.done).toBe(1));";
const MAILED: &str = "await vi.waitFor(() => expect(queue.sent).toBe(1), { timeout: 4000 });";

const PRELUDE: &str = r#"
junit=$1
touch litter
has() { tr -d '\000' < tests/queue.test.ts | grep -qF -e "$1"; }
lacks() { has "{ await new Promise((r) => setTimeout(r, $1)); }"; }
entry() { printf %s "<testcase file='tests/queue.test.ts' name='$1'>$2</testcase>"; }
result() { if eval "$2"; then entry "$1" '<failure message="too early"/>'; else entry "$1" ''; fi; }
# Each argument says when one of the tests fails.
report() { echo "<testsuite>$(result drains "$1")$(result mails "$2")</testsuite>" > "$junit"; }
"#;
const BOTH_NEEDED: &str = "report 'lacks 40' 'lacks 80'";

fn suite(script: &str) -> Scratch {
    let project = Scratch::new();
    project.write(QUEUE, TESTS).write("suite.sh", format!("{PRELUDE}{script}\n"));
    project
}

fn run(project: &Scratch, words: &str) -> Run {
    let command = ["--", "sh", "suite.sh", "{junit}"];
    project.run(&words.split(' ').chain(command).collect::<Vec<_>>())
}

fn reasons(fixed: &Value) -> Vec<&str> {
    let left = fixed["left"].as_array().expect("a list");
    left.iter().map(|it| it["reason"].as_str().expect("a word")).collect()
}

#[test]
fn prove_gives_each_verdict_and_writes_nothing() {
    let project = suite("report 'lacks 40 || has \"(40) / 4\"' false");
    let proof = run(&project, "prove --format json").exits(0).tells("run 1:").json();
    let expected = json!({ "version": 1, "results": [
        { "path": QUEUE, "line": 7, "test": "drains", "verdict": "needed", "ms": 40, "shortest_ms": 20 },
        { "path": QUEUE, "line": 14, "test": "mails", "verdict": "no-effect", "ms": 80 },
    ] });
    assert_eq!(proof, expected);
    assert_eq!(project.read(QUEUE), TESTS);
    assert!(!project.path("litter").exists());
}

#[test]
fn prove_knows_nothing_of_a_test_that_fails_as_it_is() {
    let project = suite("report true 'lacks 80'");
    let shown = run(&project, "prove").exits(0);
    shown.prints(":7: its test fails as it is").prints(":14: needs 5 of its 80 ms");
}

#[test]
fn a_report_leads_with_the_thinnest_margins() {
    let project = suite("report 'lacks 40' 'lacks 80 || has \"(80) /\"'");
    project.write("proof.json", run(&project, "prove --format json").exits(0).stdout);
    for format in ["html", "markdown"] {
        let page = project.run(&["report", "--format", format, "--proof", "proof.json"]).exits(0);
        let order = ["more than half of its 80 ms", "2.5 of its 40 ms", "Findings by rule"];
        let places = order.map(|it| page.stdout.find(it).expect(it));
        assert!(places.is_sorted(), "{}", page.stdout);
    }
    project.run(&["report", "--proof", "suite.sh"]).exits(2).tells("is not what");
}

#[test]
fn fix_edits_what_is_needed_and_lowers_the_baseline() {
    let project = suite("report 'lacks 40' false");
    project.run(&["init"]).exits(0);
    let shown = run(&project, "fix").exits(0).tells("under load");
    shown.prints("40 ms less").prints(":14: the test passed without the delay");
    assert!(project.read(QUEUE).contains(DRAINED));
    assert_eq!(project.entry(QUEUE, SLEEP_RULE).as_deref(), Some("1"));
    project.run(&["check"]).exits(0);
    run(&project, "fix").exits(0).prints("nothing was changed");
}

#[test]
fn a_check_for_nothing_is_waited_for_only_if_it_fails_before_the_delay() {
    let tests =
        TESTS.replace("done).toBe(1);", "done).toBe(1);\n  expect(queue.busy).toBe(false);");
    let early = "[ $(grep -c queue.busy tests/queue.test.ts) -eq 2 ]";
    for (fails, left) in [(early, vec![]), ("false", vec!["loses-window"])] {
        let project = suite(&format!("report 'lacks 40 || {fails}' 'lacks 80'"));
        project.write(QUEUE, &tests);
        assert_eq!(reasons(&run(&project, "fix --format json").exits(0).json()), left);
    }
}

#[test]
fn a_later_check_for_nothing_is_no_obstacle_if_it_is_about_a_later_action() {
    let check = "expect(queue.done).toBe(1);";
    let sequel = format!("{check}\n  queue.open();\n  expect(queue.busy).toBe(false);");
    let early = "[ $(grep -c queue.busy tests/queue.test.ts) -eq 2 ]";
    for (fails, left) in [(early, vec![]), ("false", vec!["loses-window"])] {
        let project = suite(&format!("report 'lacks 40 || {fails}' 'lacks 80'"));
        project.write(QUEUE, TESTS.replace(check, &sequel));
        assert_eq!(reasons(&run(&project, "fix --format json").exits(0).json()), left);
    }
}

#[test]
fn an_edit_that_fails_is_dropped_and_the_other_is_kept() {
    for (script, reason) in [
        ("report 'lacks 40' 'lacks 80 || has \"=> expect(queue.sent\"'", "fails"),
        (&format!("has '=> expect(queue.sent' && exit 1\n{BOTH_NEEDED}"), "does-not-run"),
        (&format!("mkfifo never\nhas '=> expect(queue.sent' && cat never\n{BOTH_NEEDED}"), "hangs"),
        // The third run of the edit is the one under load.
        (
            "has '=> expect(queue.sent' && echo >> runs\nreport 'lacks 40' 'lacks 80 || [ \"$(cat runs | wc -l)\" -eq 3 ]'",
            "fails-under-load",
        ),
    ] {
        let project = suite(script);
        let limit = if reason == "hangs" { "3s" } else { "1m" };
        let fixed =
            run(&project, &format!("fix --format json --run-timeout {limit}")).exits(0).json();
        assert_eq!(reasons(&fixed), [reason]);
        let text = project.read(QUEUE);
        assert!(text.contains(DRAINED) && text.contains("setTimeout(r, 80)"), "{text}");
    }
}

#[test]
fn a_suite_that_fails_gets_no_edits() {
    let project = suite("report 'lacks 40' true");
    run(&project, "fix").exits(2).tells("fails before any edit").tells("mails: too early");
    assert_eq!(project.read(QUEUE), TESTS);
}

#[test]
fn a_test_that_passes_at_a_second_try_only_keeps_its_own_delay() {
    let project = suite("");
    let in_copy = format!("[ ! . -ef \"{}\" ]", project.path("").display());
    project.write("suite.sh", format!("{PRELUDE}report 'lacks 40' '{in_copy}'\n"));
    assert_eq!(reasons(&run(&project, "fix --format json").exits(0).json()), ["unknown"]);
    let text = project.read(QUEUE);
    assert!(text.contains(DRAINED) && text.contains("setTimeout(r, 80)"), "{text}");
}

#[test]
fn a_file_that_changed_meanwhile_is_left_alone() {
    let project = suite("");
    let edit = format!("echo '// Mine.' >> '{}'", project.path(QUEUE).display());
    project.write("suite.sh", format!("{PRELUDE}{edit}\n{BOTH_NEEDED}\n"));
    assert_eq!(reasons(&run(&project, "fix --format json").exits(0).json()), ["file-changed"; 2]);
    assert!(project.read(QUEUE).starts_with(&format!("{TESTS}// Mine.\n")));
}

#[test]
fn a_test_elsewhere_that_the_edits_fail_is_named() {
    let ledger = r#"<testcase file='tests/ledger.test.ts' name='tallies'>$(has waitFor && echo '<failure/>')</testcase>"#;
    let project =
        suite(&format!(r#"{BOTH_NEEDED}; echo "<testsuite>{ledger}</testsuite>" >> "$junit""#));
    project.write(
        "tests/ledger.test.ts",
        "import { test } from 'vitest';\ntest('tallies', () => {});\n",
    );
    run(&project, "fix").exits(0).prints("made 2 edits").prints("tests/ledger.test.ts > tallies");
}

#[test]
fn a_diff_writes_nothing_and_applies() {
    let project = suite(BOTH_NEEDED);
    let patch = run(&project, "fix --diff").exits(0).tells("would make 2 edits").stdout;
    assert_eq!(project.read(QUEUE), TESTS);
    project.write("edits.patch", patch).git(&["apply", "edits.patch"]).exits(0);
    assert!(project.read(QUEUE).contains(DRAINED) && project.read(QUEUE).contains(MAILED));
}

#[test]
fn without_a_command_a_wait_is_only_offered() {
    let project = suite("");
    project.run(&["fix"]).exits(0).prints("2 edits that must be tried first");
    let edit = &project.run(&["fix", "--format", "json"]).exits(0).json()["edits"][0];
    let changes = json!([
        { "path": QUEUE, "start_line": 1, "end_line": 2, "text": "import { expect, test, vi } from 'vitest';\n" },
        { "path": QUEUE, "start_line": 7, "end_line": 9, "text": format!("  {DRAINED}\n") },
    ]);
    assert_eq!((&edit["status"], &edit["changes"]), (&json!("untried"), &changes));
    assert_eq!(project.read(QUEUE), TESTS);
}

#[test]
fn a_file_keeps_its_encoding_and_line_endings() {
    let plain = suite(BOTH_NEEDED);
    run(&plain, "fix").exits(0);
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let project = suite(BOTH_NEEDED);
        run(project.write(QUEUE, encode(TESTS)), "fix").exits(0).prints("made 2 edits");
        assert_eq!(fs::read(project.path(QUEUE)).unwrap(), encode(&plain.read(QUEUE)));
    }
}

#[test]
fn a_file_in_another_encoding_is_not_touched() {
    let (project, latin) = (suite(BOTH_NEEDED), [TESTS.as_bytes(), b"// caf\xe9\n"].concat());
    run(project.write(QUEUE, &latin), "fix").exits(0).prints("not valid UTF-8");
    assert_eq!(fs::read(project.path(QUEUE)).unwrap(), latin);
}

#[test]
fn a_workspaces_packages_lead_to_the_copy() {
    let script = format!(
        "touch node_modules/own/litter\ncat node_modules/other/index.js || exit\n{BOTH_NEEDED}"
    );
    let project = suite(&script);
    project.write("packages/own/index.js", "").write("node_modules/other/index.js", "");
    std::os::unix::fs::symlink("../packages/own", project.path("node_modules/own")).unwrap();
    run(&project, "prove").exits(0).prints("2 of 2 delays needed");
    assert!(!project.path("packages/own/litter").exists());
}

#[test]
fn a_test_elsewhere_stops_the_edits_unless_only_the_copy_fails_it() {
    for (fails, code) in [("true", 2), ("[ \"$(pwd -P)\" != \"$(cd \"$HOME\" && pwd -P)\" ]", 0)] {
        let other = "<testcase file='tests/other.test.ts' name='bundles'>$failure</testcase>";
        let project = suite(&format!(
            "{BOTH_NEEDED}\n{fails} && failure='<failure/>'\necho \"<testsuite>{other}</testsuite>\" >> \"$junit\""
        ));
        project.write("tests/other.test.ts", "test('bundles', () => {});\n");
        run(&project, "fix").exits(code);
        assert_eq!(project.read(QUEUE).contains(DRAINED), code == 0);
    }
}
