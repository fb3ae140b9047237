use crate::scratch::*;

const TEST: &str = "tests/a.test.ts";

fn calling(import: &str, call: &str) -> Scratch {
    let project = Scratch::new();
    project.write(TEST, format!("{import}\ntest('a', async () => {{\n  await {call};\n  expect(job.rows).toBe(2);\n}});\n"));
    project
}

#[test]
fn a_call_that_may_be_a_delay_is_listed_with_the_row_that_settles_it() {
    let project = calling("import { snooze } from '@acme/kit';", "snooze(50)");
    let row = r#"{ is = "sleep", calls = ["@acme/kit.snooze"] }"#;
    let said = project.run(&["scan"]).exits(0).stderr;
    assert!(said.contains("1 call, first at tests/a.test.ts:3") && said.contains(row), "{said}");
    assert!(project.run(&["init"]).exits(0).stderr.contains(row));

    project.write("flakeratchet.toml", format!("vocabulary = [{row}]"));
    assert_eq!(project.run(&["scan"]).exits(0).prints(SLEEP_RULE).stderr, "");
    project.write("flakeratchet.toml", format!("vocabulary = [{}]", row.replace("sleep", "inert")));
    assert_eq!(project.run(&["scan"]).exits(0).stderr, "");
}

#[test]
fn a_row_that_matches_nothing_is_a_warning_for_a_whole_scan() {
    let project = calling("", "job.done");
    project.write("flakeratchet.toml", "vocabulary = [{ is = 'sleep', calls = ['kit.snoze'] }]");
    let said = project.run(&["scan"]).exits(0).stderr;
    assert!(said.contains("the vocabulary row for `kit.snoze` matches no call"), "{said}");
    assert_eq!(project.run(&["scan", TEST]).exits(0).stderr, "");
}

#[test]
fn a_row_names_a_function_by_its_file() {
    let project = calling("import { idle as rest } from '../src/loop';", "rest(50)");
    for path in ["src/loop.ts", "src/other.ts"] {
        project.write(path, "export function idle(ms) { return native.park(ms); }");
    }
    let row =
        |file| format!("vocabulary = [{{ is = 'sleep', calls = ['idle'], file = '{file}' }}]");
    project.write("flakeratchet.toml", row("src/loop.ts"));
    assert_eq!(project.run(&["scan"]).exits(0).prints(SLEEP_RULE).stderr, "");
    project.write("flakeratchet.toml", row("src/other.ts"));
    let elsewhere = project.run(&["scan"]).exits(0);
    assert!(!elsewhere.stdout.contains(SLEEP_RULE) && elsewhere.stderr.contains("matches no call"));
}
