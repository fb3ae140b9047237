use std::path::Path;

use super::{Paths, go, jest, junit, libtest, message, own, retries};
use crate::stress::record::CaseResult;

fn paths(root: &str) -> Paths {
    Paths::new(Path::new(root), Path::new(root))
}

fn lines(cases: Option<Vec<CaseResult>>) -> Vec<String> {
    let line = |case: CaseResult| {
        format!(
            "{}|{}|{:?}|{}",
            case.id.file,
            case.id.name,
            case.status,
            case.message.unwrap_or_default()
        )
    };
    cases.expect("a readable report").into_iter().map(line).collect()
}

fn xml(text: &str) -> Vec<String> {
    lines(junit::read(text, &mut paths("/shop")))
}

#[test]
fn a_file_has_one_identity() {
    for spelling in ["t/a.js", "./t/a.js", r"t\a.js", "/shop/t/a.js", "file:///shop/x/../t/a.js"] {
        assert_eq!(paths("/shop").identify(spelling), "t/a.js");
    }
    for spelling in [r"c:\shop\t\a.js", r"\\?\C:\shop\t\a.js", "file:///C:/shop/t/a.js"] {
        assert_eq!(paths(r"C:\shop").identify(spelling), "t/a.js");
    }
    assert_eq!(paths("/shop").identify("/shopping/a.js"), "/shopping/a.js");
}

#[test]
fn a_relative_path_starts_at_the_working_folder() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert_eq!(Paths::new(root, &root.join("src")).identify("lib.rs"), "src/lib.rs");
}

#[test]
fn cases_count_and_totals_do_not() {
    let report = r#"<testsuite failures="0" skipped="-1">
        <testcase classname="till" name="a" file="/shop/t.js"><error>&#x1B;[31mjam&#0;
        more</error></testcase>
        <testcase classname="t.js" name="b"><skipped/></testcase>
        <testcase classname="t.js" name="c"><flakyError message="late"/></testcase>
        <testcase classname="t.js" name="d"><failure message="x"/><rerunFailure/></testcase></testsuite>"#;
    assert_eq!(
        xml(report),
        [
            "t.js|till a|Failed|jam",
            "t.js|b|Skipped|",
            "t.js|c|PassedOnRetry|late",
            "t.js|d|Failed|x"
        ]
    );
}

#[test]
fn bun_attempts_are_one_case() {
    let report = r#"<testsuites name="bun test"><testsuite name="t.js" file="t.js"><testsuite name="till">
        <testcase name="a" line="2"><failure/></testcase><testcase name="a" line="2"/><testcase name="a" line="3"/>
        </testsuite></testsuite></testsuites>"#;
    assert_eq!(xml(report), ["t.js|till > a|PassedOnRetry|", "t.js|till > a|Passed|"]);
}

#[test]
fn a_failing_todo_is_a_skip() {
    let report = r#"<testsuites><testcase name="a" classname="test"><skipped type="todo"/><failure/></testcase><!-- duration_ms 1 --></testsuites>"#;
    assert_eq!(xml(report), ["|a|Skipped|"]);
}

#[test]
fn a_deno_step_fails_once() {
    let report = r#"<testsuites name="deno test">
        <testcase classname="./t.js" name="a"><failure message="2 test steps failed"/></testcase>
        <testcase classname="./t.js" name="a > b"><failure message="jam"/></testcase></testsuites>"#;
    assert_eq!(xml(report), ["t.js|a > b|Failed|jam"]);
}

#[test]
fn a_broken_report_is_none() {
    for text in ["", "<html/>", "<testsuites><testcase name=\"a\"/>", "{}"] {
        assert_eq!(junit::read(text, &mut paths("/shop")), None);
        assert_eq!(jest::read(text, &mut paths("/shop")), None);
        assert_eq!(go::read(text), None);
    }
}

#[test]
fn jest_shows_retries_and_load_errors() {
    let report = r#"{"testResults":[{"name":"/shop/t.js","status":"passed","assertionResults":[
        {"fullName":"a","status":"passed","invocations":2},{"fullName":"b","status":"todo"}]},
        {"name":"/shop/u.js","status":"failed","message":"jam"}]}"#;
    assert_eq!(
        lines(jest::read(report, &mut paths("/shop"))),
        ["t.js|a|PassedOnRetry|", "t.js|b|Skipped|", "u.js|u.js|Failed|jam"]
    );
}

fn go_events(events: &str) -> Vec<String> {
    let event = |event: &str| {
        let mut words = event.split(' ');
        serde_json::json!({"Package": "p", "Action": words.next(), "Test": words.next()})
            .to_string()
            + "\n"
    };
    lines(go::read(&events.split(", ").map(event).collect::<String>()))
}

#[test]
fn go_blames_only_the_test_at_fault() {
    assert_eq!(go_events("run A, run A/b, fail A/b, fail A, fail"), ["p|A/b|Failed|"]);
    assert_eq!(go_events("run P, pause P, run A, run A/b, fail"), ["p|A/b|Failed|"]);
    assert_eq!(go_events("run B, run A, fail A, fail"), ["p|A|Failed|"]);
    assert_eq!(go_events("run A, skip A, run B"), ["p|A|Skipped|"]);
}

#[test]
fn a_flaky_test_that_nextest_fails_is_flaky() {
    let report = r#"<testsuite><testcase classname="till" name="a"><failure/>
        <flakyFailure message="thread 'a' panicked at a.rs:1:2">thread 'a' (7) panicked at a.rs:1:2:
        assertion `left == right` failed
          left: 1
         right: 2
        note: run with a backtrace</flakyFailure></testcase></testsuite>"#;
    assert_eq!(
        xml(report),
        ["till|a|PassedOnRetry|a.rs:1:2: assertion `left == right` failed; left: 1; right: 2"]
    );
}

#[test]
fn a_message_has_no_colours_however_they_are_spelled() {
    for text in ["\x1b[31mjam\x1b[39m", "[31mjam[0m", "#x1B[1;31mjam", r"\x1b[31mjam"] {
        assert_eq!(message::gist(text).as_deref(), Some("jam"));
    }
}

#[test]
fn half_a_character_loses_no_report() {
    let report =
        r#"[{"file":"/shop/t.js","name":"\ud83d\ude00 \ud83d \\ud83d","status":"retried"}]"#;
    assert_eq!(
        lines(own::read(report, &mut paths("/shop"))),
        ["t.js|😀 \u{fffd} \\ud83d|PassedOnRetry|"]
    );
}

#[test]
fn a_retry_that_only_the_log_tells_of_counts() {
    let report = r#"<testsuite name="t.js"><testcase name="a"/><testcase name="b"/><testcase name="c"/></testsuite>"#;
    let mut cases = junit::read(report, &mut paths("/shop")).expect("a report");
    retries::mark(
        &mut cases,
        "(pass) a (attempt 2)\nb ... \x1b[33mretrying (attempt 1 failed)\n(pass) c\n",
    );
    assert_eq!(
        lines(Some(cases)),
        ["t.js|a|PassedOnRetry|", "t.js|b|PassedOnRetry|", "t.js|c|Passed|"]
    );
}

#[test]
fn cargo_names_each_binary_and_one_that_exits_early_fails() {
    let output = "     Running unittests src/lib.rs (target/debug/deps/till-0123456789abcdef)

running 4 tests
test a ... ignored, slow
test b - should panic ... ok
noisetest c ... noise
ok
test d ... FAILED

failures:

---- d stdout ----
Error: jam

failures:
    d

test result: FAILED. 2 passed; 1 failed
     Running tests/door.rs (target/debug/deps/door-0123456789abcdef)

running 2 tests
test e ... ok
test f ...    Doc-tests till
";
    let cases = lines(libtest::read(output));
    assert_eq!(
        cases[..5],
        [
            "till|a|Skipped|",
            "till|b|Passed|",
            "till|c|Passed|",
            "till|d|Failed|Error: jam",
            "door|e|Passed|"
        ]
    );
    assert!(cases[5].starts_with("door|door|Failed|the test binary exited"));
    assert_eq!(libtest::read("error: could not compile"), None);
}
