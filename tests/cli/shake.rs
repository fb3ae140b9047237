//! `--shake` and `--replay`, under a stand-in for Node.js that plays the preload's part too.
//! `.ci/races` has the preload itself under real runners.
#![cfg(unix)]

use crate::scratch::{Run, Scratch};

/// Its one test takes 700 ms and reads on five lines, which a drawn schedule all makes 40 ms late.
/// `failure` prints the message that the test fails with, if it does.
const RUNNER: &str = r#"
for word; do case $word in --test-reporter-destination=*.json) cases=${word#*=};; esac; done
shake=$(dirname "$cases")/shake
settings=$(cat "$shake/settings.json")
late=' '
is_late() { case $late in *" $1 "*) ;; *) false;; esac; }
[ -e unreached ] || echo '{"reached":true}' >> "$shake/log.jsonl"
for line in $(cat lines); do
  case $settings in
    *'"delays":null'*) ms=40;;
    *) ms=$(echo "$settings" | tr '}' '\n' | grep "pool.js:$line\"" | sed 's/.*"ms":\([0-9]*\).*/\1/');;
  esac
  [ -n "$ms" ] || continue
  [ "$ms" -lt 10 ] || late="$late$line "
  echo '{"delay":[{"file":"a.test.js","test":"lends","kind":"read","site":"pool.js:'$line'","nth":1,"ms":'$ms'},'$ms']}' >> "$shake/log.jsonl"
done
message=$(failure)
[ -n "$message" ] && status=failed || status=passed
echo '[{"file":"a.test.js","name":"lends","status":"'$status'","message":"'"$message"'","ms":700}]' > "$cases"
[ -z "$message" ]
"#;

fn suite(failure: &str) -> Scratch {
    let project = Scratch::new();
    project.write("a.test.js", "import test from 'node:test';\ntest('lends', () => {});\n");
    project.write("lines", "1 2 3 4 5");
    project.add_program("node", &format!("failure() {{ {failure}; }}\n{RUNNER}"));
    project
}

fn stress(project: &Scratch, options: &[&str]) -> Run {
    project.run(&[&["stress", "--runs", "2"], options, &["--", "bin/node", "--test"]].concat())
}

fn plan(project: &Scratch) -> String {
    let summary: serde_json::Value =
        serde_json::from_str(&project.read("flakeratchet-stress/summary.json")).expect("JSON");
    summary["races"][0]["plan"].as_str().expect("a plan").to_owned()
}

#[test]
fn a_schedule_is_shrunk_to_the_delays_that_matter() {
    let project = suite("is_late 2 && is_late 5 && echo lent twice");
    stress(&project, &["--shake"])
        .exits(1)
        .prints("fails when the read started at pool.js:2 completes 20 ms late")
        .prints("and then the read started at pool.js:5 completes 20 ms late")
        .omits("pool.js:3")
        .omits("always failing");
    let summary = "flakeratchet-stress/summary.json";
    project
        .run(&["report", "--stress", summary, "--format", "markdown"])
        .exits(0)
        .prints("completes 20 ms late");
    project.run(&["stress", "summarize", summary]).exits(1).prints("pool.js:2");
}

#[test]
fn a_plan_replays_until_its_line_moves_and_is_then_not_green() {
    let project = suite("is_late 2 && echo lent twice");
    stress(&project, &["--shake"]).exits(1);
    let plan = plan(&project);
    stress(&project, &["--replay", &plan]).exits(1).prints("flaky by schedule").prints("pool.js:2");
    project.write("lines", "1 3 4 5 6");
    stress(&project, &["--replay", &plan]).exits(2).tells("no run came to 1 delay");
}

#[test]
fn a_green_result_says_that_it_is_a_sample() {
    let run = stress(&suite("true"), &["--shake"]);
    run.exits(0).prints("2 schedules tried, with 10 late events").prints("a sample");
}

#[test]
fn a_time_out_counts_only_if_the_delays_cannot_account_for_it() {
    let run = stress(&suite("is_late 2 && echo test timed out after 1000ms"), &["--shake"]);
    run.omits("flaky by schedule").omits("error: flaky");
    let run = stress(&suite("is_late 2 && echo test timed out after 5000ms"), &["--shake"]);
    run.exits(1).prints("flaky by schedule");
}

#[test]
fn chance_is_not_taken_for_a_race() {
    let project = suite("echo >> count; [ $(( $(wc -l < count) % 2 )) = 0 ] && echo unlucky");
    stress(&project, &["--shake"]).exits(1).prints("error: flaky:").omits("by schedule");
}

#[test]
fn a_suite_that_the_preload_does_not_reach_is_not_green() {
    let project = suite("true");
    project.write("unreached", "");
    stress(&project, &["--shake"]).exits(2).tells("did not reach the tests");
}

#[test]
fn another_runner_is_refused() {
    let run = Scratch::new().run(&["stress", "--shake", "--", "go", "test", "./..."]);
    run.exits(2).tells("not supported under go test");
}

#[test]
fn a_bad_plan_is_refused() {
    let project = suite("true");
    let delay = r#"{"file":"a","test":"b","kind":"read","site":"c:1","nth":1,"ms":10001}"#;
    let plan = |version: u32, delays: &str| {
        format!(r#"{{"version":{version},"seed":1,"delays":[{delays}],"lifetimes":{{}}}}"#)
    };
    for (text, cause) in [
        ("{".to_owned(), "is not a plan"),
        (plan(2, ""), "upgrade flakeratchet"),
        (plan(1, delay), "longer than 10000 ms"),
    ] {
        project.write("plan.json", text);
        stress(&project, &["--replay", "plan.json"]).exits(2).tells(cause);
    }
}
