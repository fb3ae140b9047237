//! A change that adds no hazard passes, and one that does is blamed on the right line.

use crate::repository::*;
use crate::scratch::*;

/// Judges a rewrite of [`QUEUE`].
#[track_caller]
fn rewritten(before: &str, after: &str, code: i32) -> Scratch {
    let project = branched_with(&[(QUEUE, before)]);
    project.write(QUEUE, after);
    project.git(&["add", "--all"]).exits(0);
    project.run(&STAGED).noting(after).exits(code);
    judged(&project, code);
    project
}

fn fixed(code: &str) -> String {
    code.replace(SLEEP, "")
}

fn blamed_lines(project: &Scratch) -> Vec<u64> {
    let json = project.run(&["check", "--against", "main", "--format", "json"]).json();
    let findings = json["verdict"]["findings"].as_array().expect("a list").iter();
    findings
        .filter(|it| it["rule"] == "unlabelled-wait")
        .map(|it| it["line"].as_u64().expect("a line"))
        .collect()
}

#[test]
fn renaming_a_type_throughout_passes_and_tighten_carries_the_entries() {
    let code = |name: &str| {
        let body = |verb| {
            format!(
                "  const it = new {name}();\n  it.{verb}{name}();\n{SLEEP}  expect(it.done).toBe(1);\n"
            )
        };
        ["fill", "drain"].map(|verb| test(&format!("{name} can {verb}"), &body(verb))).concat()
    };
    let project = branched_with(&[(QUEUE, &code("Queue"))]);
    project.write("tests/ring.test.ts", code("Ring")).remove(QUEUE);
    judged(&project, 0);
    project.run(&["tighten", QUEUE]).exits(0).prints("carried");
    assert_eq!(project.entry("tests/ring.test.ts", SLEEP_RULE).as_deref(), Some("2"));
    passes_in_every_mode(&project);
}

#[test]
fn splitting_and_merging_tests_pass() {
    let whole = test("both open", &(bet_on("mail") + &bet_on("cart")));
    for parts in
        [test("both open", &bet_on("mail")) + &sleeper("cart"), sleeper("mail") + &sleeper("cart")]
    {
        rewritten(&whole, &parts, 0);
        rewritten(&parts, &whole, 0);
    }
}

#[test]
fn renumbering_tests_passes() {
    let numbered = |bodies: &[String]| {
        bodies
            .iter()
            .enumerate()
            .map(|(index, body)| test(&format!("case {index}"), body))
            .collect::<String>()
    };
    let bodies = [fixed(&bet_on("door")), bet_on("mail"), fixed(&bet_on("lid")), bet_on("cart")];
    rewritten(&numbered(&bodies[1..]), &numbered(&bodies), 0);
    rewritten(&numbered(&bodies), &numbered(&bodies[1..]), 0);
}

#[test]
fn a_pause_can_move_into_a_hook_or_a_helper_and_back() {
    let check = "  expect(mail.state).toBe('ready');\n";
    let in_line = test("opens", &format!("  mail.open();\n{SLEEP}{check}"));
    let in_hook =
        format!("beforeEach(async () => {{\n  mail.open();\n{SLEEP}}});\n{}", test("opens", check));
    let in_helper = format!(
        "async function opened() {{\n  mail.open();\n{SLEEP}{check}}}\n{}",
        test("opens", "  await opened();\n")
    );
    for moved in [in_hook, in_helper] {
        rewritten(&in_line, &moved, 0);
        rewritten(&moved, &in_line, 0);
    }
}

#[test]
fn a_test_can_be_renamed_and_edited_or_rewritten_under_its_title() {
    let edited = bet_on("mail") + "  expect(mail.sent).toEqual([]);\n";
    rewritten(&sleeper("mail"), &test("starts with nothing sent", &edited), 0);
    let other = format!(
        "  const post = await office.connect({{ retries: 0 }});\n{SLEEP}  assert(post.isUp());\n"
    );
    rewritten(&sleeper("mail"), &test("mail opens", &other), 0);
}

#[test]
fn fixing_or_deleting_one_test_pays_for_no_other() {
    let waits = sleeper("mail").replace(SLEEP, "").replace(
        "expect(mail.state).toBe('ready')",
        "await vi.waitFor(() => expect(mail.state).toBe('ready'))",
    );
    let unrelated = test(
        "bills",
        &format!("  await ledger.post({{ cents: 5 }});\n{SLEEP}  assert(ledger.isEven());\n"),
    );
    let elsewhere = format!(
        "describe('other', () => {{\nbeforeEach(async () => {{\n{SLEEP}}});\n{}}});\n",
        fixed(&sleeper("cart"))
    );
    for after in [
        fixed(&sleeper("mail")) + &sleeper("cart"),
        waits.clone() + &sleeper("cart"),
        waits + &test("a copy", &bet_on("mail")),
        unrelated,
        fixed(&sleeper("mail")) + &elsewhere,
    ] {
        rewritten(&sleeper("mail"), &after, 1);
    }
    rewritten(
        &(sleeper("mail") + &fixed(&sleeper("cart"))),
        &(fixed(&sleeper("mail")) + &sleeper("cart")),
        1,
    );
}

#[test]
fn a_sleep_beside_its_twin_is_blamed_on_the_new_line() {
    let other = format!("  mail.send();\n{SLEEP}  expect(mail.sent).toBe(1);\n");
    let again = format!("  mail.reset();\n{SLEEP}  expect(mail.state).toBe('ready');\n");
    for (body, line) in [
        (other.clone() + &bet_on("mail"), 3),
        (bet_on("mail") + &other, 6),
        (again.clone() + &bet_on("mail"), 3),
        (bet_on("mail") + &again, 6),
    ] {
        assert_eq!(
            blamed_lines(&rewritten(&sleeper("mail"), &test("mail opens", &body), 1)),
            [line]
        );
    }
    let copied = test("a copy", &bet_on("mail")) + &sleeper("mail");
    assert_eq!(blamed_lines(&rewritten(&sleeper("mail"), &copied, 1)), [3]);
}

#[test]
fn an_edited_helper_is_reported_once_and_at_the_edit() {
    let helper = "tests/util/wait.ts";
    let source = |ms| {
        format!(
            "const BRIEF = {ms};\nexport const settle = () => new Promise((r) => setTimeout(r, BRIEF));\n"
        )
    };
    let tests: String = (0..9)
        .map(|it| sleeper(&format!("job{it}")).replace(SLEEP, "  await settle();\n"))
        .collect();
    let tests = format!("import {{ settle }} from './util/wait';\n{tests}");
    let project = branched_with(&[(helper, &source(50)), (QUEUE, &tests), (CACHE, &tests)]);
    project.write(helper, source(80));
    let run = judged(&project, 0)
        .tells("18 delays longer")
        .tells("from 50 ms to 80 ms")
        .tells(&format!("--> {helper}:1:"));
    assert_eq!(run.stderr.matches("warning").count(), 1);

    let project = branched_with(&[(helper, &source(0)), (QUEUE, &tests), (CACHE, &tests)]);
    project.write(helper, source(80));
    let run = judged(&project, 1).prints(&format!("--> {helper}:1:")).prints("12 more");
    assert_eq!(run.stdout.matches("error[").count(), 1);
    let log = project.run(&["check", "--against", "main", "--format", "github"]).exits(1).stdout;
    assert_eq!(log.matches("::error").count(), 1, "{log}");
}

#[test]
fn rust_and_go_tests_pair_in_the_same_way() {
    let rust = |name: &str, kind: &str| {
        format!(
            "#[test]\nfn {name}() {{\n    let it = {kind}::start();\n    std::thread::sleep(PAUSE);\n    assert!(it.is_done());\n}}\n"
        )
    };
    let body =
        "\tit := start()\n\ttime.Sleep(pause)\n\tif !it.done {\n\t\tt.Fatal(\"busy\")\n\t}\n";
    let go = |body: &str| {
        format!(
            "package a\n\nimport (\n\t\"testing\"\n\t\"time\"\n)\n\nfunc TestA(t *testing.T) {{\n{body}}}\n"
        )
    };
    let project = branched_with(&[
        ("tests/queue.rs", &rust("queue_drains", "Queue")),
        ("a_test.go", &go(body)),
    ]);
    project.write("tests/ring.rs", rust("ring_drains", "Ring")).remove("tests/queue.rs");
    project.write(
        "a_test.go",
        go(&format!("\tt.Run(\"plain\", func(t *testing.T) {{\n{body}\t}})\n")),
    );
    judged(&project, 0);
}
