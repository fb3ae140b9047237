//! `server`, over the protocol. `.ci/editor` tries it from a real editor.

use serde_json::{Value, json};

use crate::client::Client;
use crate::scratch::{BASELINE, CONFIG, QUEUE, SYNTAX_ERROR, Scratch, sleeps};

const WARNING: u64 = 2;
const INFORMATION: u64 = 3;
const HINT: u64 = 4;

/// Each one's line, counted from 1, and severity.
fn marks(diagnostics: Vec<Value>) -> Vec<(u64, u64)> {
    let number = |it: &Value| it.as_u64().expect("a number");
    let mark = |it: Value| (number(&it["range"]["start"]["line"]) + 1, number(&it["severity"]));
    let mut marks: Vec<_> = diagnostics.into_iter().map(mark).collect();
    marks.sort_unstable();
    marks
}

fn committed() -> Scratch {
    let project = Scratch::gated();
    project.git(&["init"]).exits(0);
    project.commit();
    project
}

/// `sleeps(2)` with another test that sleeps ahead of those two.
fn with_one_more() -> String {
    let other = "
test('closes', async () => {
  const socket = connect();
  socket.end();
  await new Promise((r) => setTimeout(r, 20));
  expect(socket.closed).toBe(true);
});

test('drains 0'";
    sleeps(2).replacen("\ntest('drains 0'", other, 1)
}

#[test]
fn only_the_new_finding_is_a_warning() {
    for project in [committed(), Scratch::gated()] {
        let mut client = Client::start(&project);
        assert_eq!(
            marks(client.open(QUEUE, &sleeps(2)).diagnostics(QUEUE)),
            [(8, HINT), (15, HINT)]
        );
        let shown = client.edit(QUEUE, &with_one_more()).diagnostics(QUEUE);
        assert_eq!(shown[0]["code"], "sleep-before-assert, unlabelled-wait");
        let related = &shown[0]["relatedInformation"][0]["location"];
        assert_eq!(
            (&related["uri"], &related["range"]["start"]["line"]),
            (&json!(client.uri(QUEUE)), &json!(8))
        );
        assert_eq!(marks(shown), [(8, WARNING), (15, HINT), (22, HINT)]);

        let swapped = with_one_more().split("\ntest('drains 1'").next().unwrap().to_owned();
        assert_eq!(
            marks(client.edit(QUEUE, &swapped).diagnostics(QUEUE)),
            [(8, WARNING), (15, HINT)]
        );
        client
            .tell("textDocument/didClose", json!({ "textDocument": { "uri": client.uri(QUEUE) } }));
        assert_eq!(marks(client.diagnostics(QUEUE)), []);
    }
}

#[test]
fn an_excess_that_was_committed_is_not_called_baselined() {
    let project = committed();
    project.write(QUEUE, sleeps(3)).commit();
    let shown = Client::start(&project).open(QUEUE, &sleeps(3)).diagnostics(QUEUE);
    assert_eq!(marks(shown), [(8, WARNING), (15, WARNING), (22, WARNING)]);
}

#[test]
fn old_slack_pays_for_no_new_finding_and_a_commit_is_taken_up() {
    let project = committed();
    project.write(QUEUE, sleeps(1)).commit();
    let mut client = Client::start(&project);
    project.write(QUEUE, sleeps(2));
    assert_eq!(
        marks(client.open(QUEUE, &sleeps(2)).diagnostics(QUEUE)),
        [(8, HINT), (15, WARNING)]
    );
    project.commit();
    assert_eq!(marks(client.diagnostics(QUEUE)), [(8, HINT), (15, HINT)]);
}

#[test]
fn a_file_in_a_new_folder_is_scanned_and_a_lone_carriage_return_ends_a_line() {
    let (project, path) = (committed(), "tests/new/deep/a.test.ts");
    std::fs::create_dir_all(project.path("tests/new/deep")).unwrap();
    let mut client = Client::start(&project);
    client.open(QUEUE, &sleeps(2)).diagnostics(QUEUE);
    let text = format!("// one\r// two\n{}", sleeps(1));
    project.write(path, &text);
    assert_eq!(marks(client.open(path, &text).diagnostics(path)), [(10, WARNING)]);
}

#[test]
fn a_half_typed_file_keeps_its_diagnostics() {
    let project = committed();
    let mut client = Client::start(&project);
    assert_eq!(client.open(QUEUE, SYNTAX_ERROR).diagnostics(QUEUE)[0]["code"], "not-scanned");
    assert_eq!(client.edit(QUEUE, &sleeps(2)).diagnostics(QUEUE).len(), 2);
    // The answer comes after the scan, and would follow any diagnostics that it gave.
    assert_eq!(client.edit(QUEUE, &(sleeps(2) + "test(((")).hover(QUEUE, 8, 12), Value::Null);
    assert_eq!(client.passed_over, 0);
    assert_eq!(client.edit(QUEUE, &sleeps(3)).diagnostics(QUEUE).len(), 3);
}

#[test]
fn changes_to_the_baseline_and_the_configuration_are_taken_up() {
    let project = committed();
    let mut client = Client::start(&project);
    project.write(QUEUE, with_one_more());
    assert_eq!(marks(client.open(QUEUE, &with_one_more()).diagnostics(QUEUE))[0], (8, WARNING));
    project.run(&["accept", "--reason", "the socket has no event"]).exits(0);
    assert_eq!(marks(client.diagnostics(QUEUE)), [(8, HINT), (15, HINT), (22, HINT)]);

    project.write(BASELINE, "[[[");
    client.hear("window/showMessage", |it| it["message"].as_str().unwrap().contains(BASELINE));
    project
        .write(CONFIG, "rules = { sleep-before-assert = 'advisory', unlabelled-wait = 'off' }")
        .remove(BASELINE);
    client.hear("textDocument/publishDiagnostics", |it| {
        it["diagnostics"][0]["severity"] == INFORMATION
    });
}

#[test]
fn an_unsaved_helper_bears_on_the_tests_that_call_it() {
    let project = Scratch::new();
    let helper = project.add_helper();
    let mut client = Client::start(&project);
    assert_eq!(marks(client.open(QUEUE, &project.read(QUEUE)).diagnostics(QUEUE)), [(9, WARNING)]);
    client.open(helper, &project.read(helper)).diagnostics(helper);
    client.edit(helper, "export const sleep = (((").hover(QUEUE, 1, 0);
    assert_eq!(client.passed_over, 0);
    assert_eq!(
        marks(client.edit(helper, "export const sleep = async () => {};").diagnostics(QUEUE)),
        []
    );
    client.tell("textDocument/didClose", json!({ "textDocument": { "uri": client.uri(helper) } }));
    assert_eq!(marks(client.diagnostics(QUEUE)), [(9, WARNING)]);
}

#[test]
fn a_helper_keeps_the_findings_that_its_callers_give_it_and_gains_new_ones() {
    let project = Scratch::new();
    let helper = |name: &str, pause: &str| {
        format!("export async function {name}(queue) {{\n  queue.push('job');\n  {pause}\n}}\n")
    };
    for name in ["fill", "drain"] {
        let test = format!(
            "import {{ expect, test }} from 'vitest';\nimport {{ {name} }} from './steps';
            test('t', async () => {{ const q = start(); await {name}(q); expect(q.size).toBe(1); }});"
        );
        project.write(format!("tests/{name}.test.ts"), test);
    }
    let (path, pause) = ("tests/steps.ts", "await new Promise((r) => setTimeout(r, 50));");
    let bets = |all: Vec<Value>| {
        all.iter().filter(|it| it["code"].to_string().contains("sleep-b")).count()
    };
    let (mut client, text) =
        (Client::start(&project), helper("fill", pause) + &helper("drain", ""));
    assert_eq!(bets(client.open(path, &text).diagnostics(path)), 1);
    let text = helper("fill", pause) + &helper("drain", pause);
    assert_eq!(bets(client.edit(path, &text).diagnostics(path)), 1);
    assert_eq!(bets(client.diagnostics(path)), 2);
}

#[test]
fn a_file_that_was_never_saved_is_scanned_and_an_ignored_one_is_not() {
    let project = committed();
    let (new, ignored) = ("tests/né w#1.test.ts", "tests/scratch.test.ts");
    project.write(".gitignore", ignored).write(ignored, sleeps(1));
    let mut client = Client::start(&project);
    assert_eq!(marks(client.open(ignored, &sleeps(1)).diagnostics(ignored)), []);
    project.write(".gitignore", "");
    assert_eq!(marks(client.diagnostics(ignored)), [(8, WARNING)]);
    let text = sleeps(1).replace("  await", "  log('𝄞é'); await").replace('\n', "\r\n");
    let shown = client.open(new, &text).diagnostics(new);
    let start = "  log('𝄞é'); await ".encode_utf16().count();
    assert_eq!(shown[0]["range"]["start"], json!({ "line": 7, "character": start }));
}

#[test]
fn hover_explains_the_rule() {
    let project = committed();
    let mut client = Client::start(&project);
    let hover = client.open(QUEUE, &sleeps(1)).hover(QUEUE, 8, 12);
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.contains("vi.waitFor") && text.contains("After:\n\n```ts\n"), "{text}");
    assert_eq!(client.hover(QUEUE, 7, 4), Value::Null);
}

#[test]
fn an_allow_comment_counts_only_once_it_has_a_reason() {
    let project = Scratch::new();
    let (mut client, text) = (Client::start(&project), sleeps(1).replace('\n', "\r\n"));
    let actions = client.open(QUEUE, &text).actions(QUEUE, 8);
    let allow =
        actions.iter().find(|it| it["title"].as_str().unwrap().contains("allow(sleep-b")).unwrap();
    let text = client.applied(allow, QUEUE, &text);
    assert!(
        text.contains("\r\n  // flakeratchet: allow(sleep-before-assert) \r\n  await"),
        "{text}"
    );
    assert_eq!(marks(client.edit(QUEUE, &text).diagnostics(QUEUE)), [(8, WARNING), (9, WARNING)]);
    let text = text.replace(") \r\n", ") the queue has no event\r\n");
    assert_eq!(marks(client.edit(QUEUE, &text).diagnostics(QUEUE)), []);
}

#[test]
fn no_comment_is_offered_where_it_would_be_text() {
    let project = Scratch::new();
    let text = sleeps(1).replace(
        "  await new Promise((r) => setTimeout(r, 50));",
        "  log(`\n${await new Promise((r) => setTimeout(r, 50))}`);",
    );
    let mut client = Client::start(&project);
    assert_eq!(marks(client.open(QUEUE, &text).diagnostics(QUEUE)), [(9, WARNING)]);
    assert_eq!(client.actions(QUEUE, 9), [] as [Value; 0]);
}

#[test]
fn a_repair_may_bring_a_helper_in_a_new_file() {
    let project = Scratch::new();
    let (path, old) = (
        "queue_test.go",
        "package queue

import (
\t\"testing\"
\t\"time\"
)

func TestDrains(t *testing.T) {
\tq := Start()
\tq.Push(1)
\ttime.Sleep(50 * time.Millisecond)
\tif q.Done() != 1 {
\t\tt.Fatal(\"not done\")
\t}
}
",
    );
    project.write("go.mod", "module example.com/queue\n\ngo 1.25\n").write(path, "package queue\n");
    project.write(
        "queue.go",
        "package queue

type Queue struct{ done int }

func Start() *Queue         { return &Queue{} }
func (q *Queue) Push(n int) { go func() { q.done += n }() }
func (q *Queue) Done() int  { return q.done }
",
    );
    let mut client = Client::start(&project);
    let repair = client.open(path, old).actions(path, 11).remove(0);
    assert_eq!(repair["title"], "Replace the delay with a condition wait (not yet run)");
    let changes = repair["edit"]["documentChanges"].as_array().unwrap();
    let created =
        changes.iter().find(|it| it["kind"] == "create").unwrap()["uri"].as_str().unwrap();
    let helper = created.rsplit('/').next().unwrap();
    let (helper_text, text) =
        (client.applied(&repair, helper, ""), client.applied(&repair, path, old));
    assert_eq!(marks(client.open(helper, &helper_text).edit(path, &text).diagnostics(path)), []);
    assert_eq!(project.read(path), "package queue\n");

    // It is added only once, and never to a file that just has its name.
    let actions = client.edit(path, old).actions(path, 11);
    assert!(!actions[0]["edit"].to_string().contains(helper), "{actions:?}");
    let actions = client.edit(helper, "package queue\n").actions(path, 11);
    assert!(actions[0]["title"].as_str().unwrap().starts_with("Keep it"), "{actions:?}");
}

#[test]
fn it_outlives_bad_messages_and_ends_as_the_protocol_says() {
    let project = Scratch::new();
    let mut client = Client::start(&project);
    client.tell("textDocument/didOpen", json!({ "textDocument": 1 }));
    assert_eq!(client.ask("textDocument/hover", json!({})).unwrap_err().code, -32602);
    assert_eq!(client.ask("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(client.hover("never/opened.ts", 1, 0), Value::Null);
    client.ask("shutdown", Value::Null).unwrap();
    assert_eq!(client.exit(), Some(0));
    assert_eq!(Client::start(&project).exit(), Some(1));
}
