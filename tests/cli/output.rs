use serde_json::json;

use crate::scratch::*;

#[test]
fn two_rules_at_one_delay_are_counted_twice_and_shown_once() {
    let run = Scratch::with_tests().run(&["scan", CACHE]).exits(0);
    let run = run.prints("warning[sleep-before-assert, unlabelled-wait]: ").prints("2 findings");
    let run = run.prints("8 |   await new Promise((r) => setTimeout(r, 50));").prints("= why: ");
    assert_eq!(run.stdout.matches("= help: ").count(), 1);
}

#[test]
fn json_has_the_published_fields_in_order_of_place() {
    let report = Scratch::with_tests().run(&["scan", "--format", "json"]).exits(0).json();
    assert_eq!((&report["version"], &report["files_scanned"]), (&json!(1), &json!(2)));
    let findings = report["findings"].as_array().unwrap();
    let order: Vec<_> =
        findings.iter().map(|it| json!([it["path"], it["line"], it["rule"]])).collect();
    assert_eq!(
        order[..3],
        [
            json!([CACHE, 8, SLEEP_RULE]),
            json!([CACHE, 8, "unlabelled-wait"]),
            json!([QUEUE, 8, SLEEP_RULE]),
        ]
    );
    for field in ["column", "end_line", "test", "message", "help", "fingerprint", "related"] {
        assert!(!findings[0][field].is_null(), "no {field}");
    }
    let delay =
        ["path", "line", "end_line", "role", "ms", "has_reason"].map(|it| &report["delays"][0][it]);
    assert_eq!(json!(delay), json!([CACHE, 8, 8, "pause", 50, false]));
}

#[test]
fn json_is_printed_even_when_there_are_problems() {
    let project = Scratch::with_tests();
    let report =
        project.write(CACHE, SYNTAX_ERROR).run(&["scan", "--format", "json"]).exits(2).json();
    assert_eq!(report["problems"][0]["path"], CACHE);
    assert_eq!(report["findings"][0]["path"], QUEUE);
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let project = Scratch::with_tests();
    project.run(&["scan"]).omits("\x1b");
    Run::of(project.command(BINARY, &["scan"]).env("CLICOLOR_FORCE", "1")).prints("\x1b[");
}

#[cfg(unix)]
#[test]
fn control_characters_never_reach_the_terminal() {
    let controls = "\x1b[2J\x07\u{9b}\u{202e}";
    let source =
        sleeps(1).replace("drains", controls).replace("50));", &format!("50)); '{controls}';"));
    let project = Scratch::gated();
    project.write(format!("tests/a{controls}.test.ts"), source);
    for args in
        [&["scan"][..], &["scan", "--format", "json"], &["check"], &["accept", "--reason", "x"]]
    {
        project
            .run(args)
            .prints("[2J")
            .omits("\x1b")
            .omits("\x07")
            .omits("\u{9b}")
            .omits("\u{202e}");
    }
    project.run(&["check"]).exits(0);
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(3));
    for (command, code) in [("scan", 0), ("check", 1)] {
        let (_, writer) = std::io::pipe().unwrap();
        let run = Run::of(project.command(BINARY, &[command]).stdout(writer)).exits(code);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn every_listed_rule_can_be_explained() {
    let project = Scratch::new();
    let listing = project.run(&["rules"]).exits(0).prints(SLEEP_RULE).stdout;
    for id in listing.lines().filter_map(|line| line.split(' ').next()) {
        project.run(&["explain", id]).exits(0).prints("# ");
    }
    project.run(&["explain", "sleep-before"]).exits(2).tells("did you mean `sleep-before-assert`?");
}
