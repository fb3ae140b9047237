//! `stress summarize` and `report --stress`. The summaries here are version 1, which must always open.

use serde_json::json;

use crate::scratch::{QUEUE, Scratch, sleeps};

const DAY_MS: u64 = 86_400_000;

/// Writes one night's summary, in which each test has the same results.
fn night(project: &Scratch, day: u64, results: &str, tests: &[(&str, &str)]) -> String {
    let run = |(index, mark): (usize, char)| {
        let outcome = if mark == 'F' { "failed" } else { "green" };
        json!({ "id": format!("{day}-{index}"), "started_ms": day * DAY_MS + index as u64, "duration_ms": 5, "outcome": outcome, "exit_code": 0, "seed": null, "repeat": null, "log": "run.log" })
    };
    let test = |(file, name): &(&str, &str)| json!({ "file": file, "name": name, "results": results, "message": "expected 1" });
    let runs: Vec<_> = results.chars().enumerate().map(run).collect();
    let path = format!("night-{day}.json");
    project.write(&path, json!({ "version": 1, "command": ["vitest"], "runs": runs, "tests": tests.iter().map(test).collect::<Vec<_>>() }).to_string());
    path
}

#[test]
fn nights_merge_in_any_order_and_a_run_counts_once() {
    let project = Scratch::with_tests();
    let tests = [(QUEUE, "drains 1")];
    let nights = [
        night(&project, 3, "PSP", &tests),
        night(&project, 1, "PFP", &tests),
        night(&project, 2, "PP", &tests),
    ];
    project.run(&["stress", "summarize", &nights[0], &nights[1], "--output", "all.json"]).exits(1);
    let merged = project.run(&[
        "stress",
        "summarize",
        "all.json",
        &nights[2],
        &nights[1],
        "--output",
        "all.json",
    ]);
    merged.exits(1).prints("flaky: failed 1 of 7").prints("last 5 runs and 2 whole nights");
    let summary: serde_json::Value = serde_json::from_str(&project.read("all.json")).unwrap();
    assert_eq!(summary["tests"][0]["results"], "PFPPPPSP");
    assert_eq!(summary["tests"][0]["green_nights"], 2);
}

#[test]
fn a_green_result_says_what_it_proves() {
    let project = Scratch::new();
    let path = night(&project, 1, &"P".repeat(10), &[(QUEUE, "drains 0")]);
    project.run(&["stress", "summarize", &path]).exits(0).prints("25.9%").prints("ordering bug");
}

#[test]
fn a_flaky_test_is_shown_with_its_own_findings_and_its_helpers() {
    let project = Scratch::with_tests();
    project.write(
        "tests/warm.ts",
        "export async function warm(it) {\n  it.start();\n  await Bun.sleep(7);\n}\n",
    );
    let each = "test.each([1])('takes %d jobs', async () => { await warm(pool); expect(pool.size).toBe(1); });\n";
    project.write(QUEUE, format!("import {{ warm }} from './warm';\n{}{each}", sleeps(2)));
    let shown = |name| {
        project.run(&["stress", "summarize", &night(&project, 1, "PF", &[(QUEUE, name)])]).exits(1)
    };
    shown("drains 1").prints("in \"drains 1\"").omits("drains 0").omits("warm.ts");
    shown("takes 1 jobs").prints("tests/warm.ts:3").omits("drains");
    shown("starts empty").prints("no finding in it");
    shown("was deleted").prints("source was not found");
}

#[test]
fn go_and_rust_tests_are_found_without_a_file_name() {
    let project = Scratch::new();
    let go = "import (\n\t\"testing\"\n\t\"time\"\n)\n\nfunc TestFill(t *testing.T) {\n\tt.Run(\"when empty\", func(t *testing.T) {\n\t\ttime.Sleep(time.Second)\n\t})\n}\n";
    project
        .write("cache/a_test.go", format!("package cache\n{go}"))
        .write("queue/a_test.go", format!("package queue\n{go}"));
    project.write("src/pool.rs", "#[cfg(test)]\nmod tests {\n    #[test]\n    fn grows() {\n        std::thread::sleep(PAUSE);\n    }\n}\n");
    let path = night(
        &project,
        1,
        "PF",
        &[("example.com/app/queue", "TestFill/when_empty"), ("app", "pool::tests::grows")],
    );
    project
        .run(&["stress", "summarize", &path])
        .prints("queue/a_test.go:9")
        .prints("src/pool.rs:5")
        .omits("cache/");
}

#[test]
fn the_report_leads_with_confirmed_flakes_as_text() {
    let project = Scratch::with_tests();
    let path = night(&project, 1, "PF", &[(QUEUE, "drains 1"), (QUEUE, "<b>bold</b>")]);
    for format in ["html", "markdown"] {
        let page = project
            .run(&["report", "--stress", &path, "--format", format])
            .exits(0)
            .omits("<b>bold")
            .omits("No test was run")
            .stdout;
        assert!(page.find("Confirmed flakes").unwrap() < page.find("Findings by rule").unwrap());
        assert!(page.contains("failed 1 of 2"));
    }
}

#[test]
fn a_damaged_or_newer_summary_is_refused_and_the_output_kept() {
    let project = Scratch::new();
    let good = night(&project, 1, "PP", &[(QUEUE, "drains 0")]);
    let text = project.read(&good);
    for (bad, cause) in [
        (text.replace("\"PP\"", "\"P\""), "1 results for 2 runs"),
        (text.replace("\"version\":1", "\"version\":2"), "upgrade"),
        (text[..40].to_owned(), "EOF"),
    ] {
        project
            .write("bad.json", bad)
            .run(&["stress", "summarize", "bad.json", "--output", &good])
            .exits(2)
            .tells("bad.json")
            .tells(cause);
        assert_eq!(project.read(&good), text);
    }
}

#[test]
fn a_summary_of_the_first_release_opens_whole() {
    let (project, old) = (Scratch::new(), include_str!("../formats/summary-1.json"));
    project
        .write("old.json", old)
        .run(&["stress", "summarize", "old.json", "-o", "new.json"])
        .exits(1);
    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let (old, new) = (parse(old), parse(&project.read("new.json")));
    for (key, value) in old.as_object().unwrap() {
        assert_eq!(new[key], *value, "{key}");
    }
}
