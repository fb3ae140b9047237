//! `stress` on a synthetic suite, where a counter file fixes what each run does.
#![cfg(unix)]

use std::fs;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};

use crate::scratch::{BINARY, CACHE, Run, Scratch};

const SUMMARY: &str = "flakeratchet-stress/summary.json";

const PRELUDE: &str = r#"
junit=$1
echo >> counter
run=$(($(wc -l < counter)))
file=tests/cache.test.ts
entry() { printf %s "<testcase file='$file' classname='$file' name='$1'>$2</testcase>"; }
pass() { entry "$1" ''; }
fail() { entry "$1" '<failure message="off by one"/>'; }
skip() { entry "$1" '<skipped/>'; }
report() { { echo '<testsuites><testsuite>'; eval "$1"; echo '</testsuite></testsuites>'; } > "$junit"; }
# A child that holds `alive` open, and blocks on a pipe that nobody writes to.
leave_child() { exec 3> alive; cat never & }
"#;

fn suite(script: &str) -> Scratch {
    let project = Scratch::with_tests();
    project.write("suite.sh", format!("{PRELUDE}{script}\n"));
    project
}

fn arguments(options: &str) -> Vec<&str> {
    let command = ["--", "sh", "suite.sh", "{junit}"];
    ["stress"].into_iter().chain(options.split_whitespace()).chain(command).collect()
}

fn stress(project: &Scratch, options: &str) -> Run {
    project.run(&arguments(options))
}

fn listed(project: &Scratch, key: &str) -> Vec<Value> {
    let summary: Value = serde_json::from_str(&project.read(SUMMARY)).expect("a JSON summary");
    summary[key].as_array().expect("a list").clone()
}

fn outcomes(project: &Scratch) -> Vec<Value> {
    listed(project, "runs").iter().map(|run| run["outcome"].clone()).collect()
}

/// The verdict, failures and executions of the one test with this name.
#[track_caller]
fn verdict(project: &Scratch, name: &str) -> Value {
    let mut tests = listed(project, "tests");
    tests.retain(|test| test["name"] == name);
    let [test] = tests.as_slice() else { panic!("not one test named {name}: {tests:?}") };
    assert_eq!(test["file"], CACHE);
    json!([test["verdict"], test["failed"], test["executed"]])
}

/// The thread finishes once every process that `leave_child` left is gone.
fn watch_children(project: &Scratch) -> JoinHandle<()> {
    Run::of(&mut project.command("mkfifo", &["alive", "never"])).exits(0);
    let alive = project.path("alive");
    thread::spawn(move || drop(fs::read(alive).expect("a readable pipe")))
}

#[test]
fn ten_green_runs_exit_zero() {
    let project = suite("report 'pass a'");
    stress(&project, "").exits(0);
    assert_eq!(outcomes(&project), ["green"; 10]);
    assert_eq!(verdict(&project, "a"), json!(["passing", 0, 10]));
}

#[test]
fn each_test_gets_its_known_verdict() {
    let project = suite(
        "cases() {
           pass steady; fail broken; skip parked
           case $run in 2|7|19) fail shaky;; *) pass shaky;; esac
           case $run in 4) fail hooked; fail hooked;; *) pass hooked;; esac
           case $run in 5) fail seldom;; *) skip seldom;; esac
           case $run in 6) entry retried '<flakyFailure/>';; *) pass retried;; esac
         }
         report cases; exit 1",
    );
    stress(&project, "--runs 20").exits(1).prints("flaky: failed 3 of 20").prints("always failing");
    assert_eq!(verdict(&project, "steady"), json!(["passing", 0, 20]));
    assert_eq!(verdict(&project, "broken"), json!(["always-failing", 20, 20]));
    assert_eq!(verdict(&project, "parked"), json!(["skipped", 0, 0]));
    assert_eq!(verdict(&project, "shaky"), json!(["flaky", 3, 20]));
    assert_eq!(verdict(&project, "hooked"), json!(["flaky", 1, 20]));
    assert_eq!(verdict(&project, "seldom"), json!(["always-failing", 1, 1]));
    assert_eq!(verdict(&project, "retried"), json!(["flaky", 1, 20]));
}

#[test]
fn a_pass_on_retry_is_not_green() {
    let project = suite(r#"report "entry a '<flakyFailure/>'""#);
    stress(&project, "--runs 1").exits(1);
    assert_eq!(outcomes(&project), ["failed"]);
}

#[test]
fn every_spelling_of_a_path_is_one_test() {
    let project = suite(
        r#"case $run in 1) file=./$file;; 2) file=$(pwd -P)/$file;; 3) file='tests\cache.test.ts';; esac
           if [ "$run" = 4 ]; then report 'fail a'; else report 'pass a'; fi"#,
    );
    stress(&project, "--runs 4").exits(1);
    assert_eq!(verdict(&project, "a"), json!(["flaky", 1, 4]));
}

#[test]
fn each_kind_of_bad_run_is_named_and_fails() {
    for (script, outcome, words) in [
        ("true", "no-report", "no report"),
        (r#"echo '<testsuites><testc' > "$junit""#, "no-report", "no report"),
        ("report 'pass a'; exit 3", "unexplained-exit", "non-zero exit with no failing test"),
        ("report 'pass a'; kill -KILL $$", "unexplained-exit", "no failing test"),
        ("report true", "no-test-executed", "no test executed"),
        ("report 'skip a'", "no-test-executed", "no test executed"),
    ] {
        let project = suite(&format!("case $run in 2) {script};; *) report 'pass a';; esac"));
        stress(&project, "--runs 3").exits(1).prints(words);
        assert_eq!(outcomes(&project), ["green", outcome, "green"], "{script}");
    }
}

#[test]
fn a_hung_group_is_ended_though_it_ignores_sigterm_and_the_next_run_starts() {
    let project = suite("case $run in 1) trap '' TERM; leave_child; wait;; esac; report 'pass a'");
    let children = watch_children(&project);
    stress(&project, "--runs 2 --run-timeout 3s").exits(1).prints("hung");
    assert_eq!(outcomes(&project), ["hung", "green"]);
    children.join().unwrap();
}

#[test]
fn a_child_that_outlives_a_green_run_is_ended() {
    let project = suite("leave_child; report 'pass a'");
    let children = watch_children(&project);
    stress(&project, "--runs 1").exits(0);
    children.join().unwrap();
}

#[test]
fn a_signal_leaves_no_child_and_still_writes_the_summary() {
    for signal in ["INT", "TERM", "QUIT"] {
        let project = suite(&format!(
            "case $run in 2) report 'fail a'; leave_child; kill -{signal} $PPID; wait;; esac
             report 'pass a'"
        ));
        let children = watch_children(&project);
        let mut command = project.command(BINARY, &arguments("--runs 5"));
        let output = command.output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains("interrupted"));
        assert_eq!(outcomes(&project), ["green", "interrupted"]);
        assert_eq!(verdict(&project, "a"), json!(["passing", 0, 1]));
        children.join().unwrap();
    }
}

#[test]
fn concurrent_runs_overlap() {
    // Opening a pipe blocks until its other end is opened too.
    let project = suite("if mkdir first; then cat meet; else echo > meet; fi; report 'pass a'");
    Run::of(&mut project.command("mkfifo", &["meet"])).exits(0);
    stress(&project, "--runs 2 --concurrency 2 --run-timeout 1m").exits(0);
    assert_eq!(outcomes(&project), ["green"; 2]);
}

#[test]
fn a_shuffled_run_records_the_seed_that_its_runner_got() {
    let project = suite(
        r#"for word; do case $word in
             --reporter-outfile=*) junit=${word#*=};;
             --seed=*) echo "${word#*=}" >> seeds;;
           esac; done
           case $run in 2) report 'fail a';; *) report 'pass a';; esac"#,
    );
    project.add_program("bun", &project.read("suite.sh"));
    let run = project.run(&["stress", "--runs", "2", "--shuffle", "--", "bin/bun", "test"]);
    let seeds: Vec<_> = listed(&project, "runs").iter().map(|it| it["seed"].to_string()).collect();
    assert_eq!(project.read("seeds").lines().take(2).collect::<Vec<_>>(), seeds);
    run.exits(1).prints(&format!("bin/bun test --randomize --seed={}", seeds[1]));
}

#[test]
fn load_ends_with_the_runs() {
    stress(&suite("report 'pass a'"), "--runs 1 --load").exits(0);
}

#[test]
fn unset_env_lets_a_quarantined_test_run() {
    let project = suite(r#"if [ "$QUARANTINE" ]; then report 'skip a'; else report 'pass a'; fi"#);
    let run =
        |options| Run::of(project.command(BINARY, &arguments(options)).env("QUARANTINE", "1"));
    run("--runs 1").exits(1);
    run("--runs 1 --unset-env QUARANTINE").exits(0);
}

#[test]
fn an_earlier_report_or_summary_never_passes_for_a_new_one() {
    let project = suite("case $run in 1) report 'pass a';; esac");
    stress(&project, "--runs 1").exits(0);
    stress(&project, "--runs 1").exits(1);
    assert_eq!(outcomes(&project), ["no-report"]);
    project.run(&["stress", "--", "./absent", "{junit}"]).exits(2).tells("cannot start `./absent`");
    assert!(!project.path(SUMMARY).exists());
}

#[test]
fn the_output_is_kept_out_of_git_and_scans() {
    let project = suite(r#"echo hello; cp "$file" "${junit%/*}"; rm counter; report 'pass a'"#);
    project.git(&["init"]).exits(0);
    project.commit();
    let before = project.run(&["scan", "--format", "json"]).json();
    stress(&project, "--runs 1").exits(0);
    assert_eq!(project.read(listed(&project, "runs")[0]["log"].as_str().unwrap()), "hello\n");
    assert_eq!(project.git(&["status", "--porcelain"]).stdout, "");
    assert_eq!(project.run(&["scan", "--format", "json"]).json(), before);
}

#[test]
fn a_folder_of_the_users_is_not_hidden() {
    let project = suite("report 'pass a'");
    stress(&project, "--runs 1 --output tests").exits(0);
    assert!(project.path("tests/summary.json").exists());
    assert!(!project.path("tests/.gitignore").exists());
}

#[test]
fn bad_usage_says_what_to_do() {
    let project = suite("");
    stress(&project, "--runs 0").exits(2).tells("--runs");
    stress(&project, "--run-timeout 20").exits(2).tells("such as 90s");
    stress(&project, "--output suite.sh").exits(2).tells("--output");
    project.run(&["stress"]).exits(2).tells("COMMAND");
    stress(&project, "--changed main").exits(2).tells("git");
    project.run(&["stress", "--", "sh", "suite.sh"]).exits(2).tells("{junit}");
}

#[test]
fn a_run_with_tests_missing_is_not_green_but_one_with_other_titles_is() {
    let project = suite("case $run in 2) report 'pass a';; *) report 'pass a; pass b';; esac");
    stress(&project, "--runs 3").exits(1).prints("missing: tests/cache.test.ts > b");
    assert_eq!(outcomes(&project), ["green", "tests-missing", "green"]);
    stress(&suite(r#"report "pass a; pass port-$run""#), "--runs 3").exits(0);
}

#[test]
fn a_test_that_passes_and_fails_within_each_run_is_flaky() {
    let project = suite("report 'pass a; fail a; pass a'; exit 1");
    stress(&project, "--runs 2").exits(1).prints("passed too in 2").omits("never passed");
    assert_eq!(verdict(&project, "a"), json!(["flaky", 2, 2]));
}

#[test]
fn a_hang_up_ends_the_runs_except_under_nohup() {
    let project = suite("kill -HUP $PPID; report 'pass a'");
    let command = [&[BINARY], &arguments("--runs 2")[..]].concat();
    Run::of(&mut project.command("nohup", &command)).exits(0);
    assert_eq!(outcomes(&project), ["green"; 2]);
}

#[test]
fn go_is_told_not_to_replay_results_behind_any_command() {
    let project = suite(r#"[ "$GOFLAGS" = '-count=1 -mod=vendor' ] && report 'pass a'"#);
    let path = format!(
        "{}:{}",
        project.add_program("go", "echo -mod=vendor").path("bin").display(),
        env!("PATH")
    );
    Run::of(project.command(BINARY, &arguments("--runs 1")).env("PATH", path)).exits(0);
}

#[test]
fn a_script_runs_whole_with_its_own_programs_and_variables() {
    let project = suite(
        r#"for word; do case $word in --reporter-outfile=*) junit=${word#*=};; esac; done
                           echo "$MODE $npm_lifecycle_event $2" >> steps; report 'pass a'"#,
    );
    project.add_program("bun", &project.read("suite.sh"));
    Run::of(&mut project.command("sh", &["-c", "mkdir node_modules; mv bin node_modules/.bin"]))
        .exits(0);
    project.git(&["init"]).exits(0);
    let scripts = json!({ "pretest": "echo built >> steps", "test": "MODE=ci npm run unit && echo ended >> steps", "unit": "bun test tests/c*.ts" });
    project.write("package.json", json!({ "scripts": scripts }).to_string());
    project
        .run_in(
            "tests",
            &["stress", "--runs", "1", "-o", "../flakeratchet-stress", "--", "npm", "test"],
        )
        .exits(0);
    assert_eq!(project.read("steps"), format!("built\nci unit {CACHE}\nended\n"));
    assert_eq!(verdict(&project, "a"), json!(["passing", 0, 1]));
}

#[test]
fn shuffling_is_advised_only_where_it_would_be_accepted() {
    stress(&suite("report 'pass a'"), "--runs 1")
        .exits(0)
        .prints("ordering bug")
        .omits("--shuffle");
    let project = suite(r#"junit=${3#*=}; report 'pass a'"#);
    project.add_program("bun", &project.read("suite.sh"));
    project
        .run(&["stress", "--runs", "1", "--", "bin/bun", "test"])
        .exits(0)
        .prints("try `--shuffle`");
}
