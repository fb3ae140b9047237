//! An upgrade is nobody's fault.

use flakeratchet::ratchet::Baseline;

use crate::repository::*;
use crate::scratch::*;

/// Written by release `e34da46` for the files of [`upgraded`]. That release did not scan [`UNSEEN`].
const FIRST_FORMAT: &str = include_str!("../formats/baseline-1.toml");
const UNSEEN: &str = "fixtures/shop/cart.test.ts";
const RECOUNT: &str = "`flakeratchet recount`";

fn upgraded() -> Scratch {
    let project = Scratch::new();
    project.write(BASELINE, FIRST_FORMAT).write(CONFIG, "exclude = ['tests/old.test.ts']\n");
    project
        .write(QUEUE, sleeper("job") + &sleeper("mail"))
        .write("tests/done.test.ts", "test('done', () => {});\n");
    for (path, name) in [
        (CACHE, "page"),
        ("tests/old.test.ts", "old"),
        ("tests/ü \"x\".test.ts", "odd"),
        (UNSEEN, "cart"),
    ] {
        project.write(path, sleeper(name));
    }
    project
}

/// Everything after the head, which has the version.
fn entries(baseline: &str) -> &str {
    &baseline[baseline.find("rules = [").expect("a list of rules")..]
}

#[test]
fn the_first_format_opens_whole() {
    let baseline = Baseline::parse(BASELINE, FIRST_FORMAT).unwrap();
    let reason = baseline.get(QUEUE, SLEEP_RULE).unwrap().reason.as_ref().unwrap();
    assert_eq!(reason.text, "ported from \"v2\"\nsee the café log");
    assert_eq!(entries(&baseline.to_string()), entries(FIRST_FORMAT));
    assert_eq!(Baseline::parse(BASELINE, &baseline.to_string()).unwrap(), baseline);
}

#[test]
fn an_unchanged_tree_passes_in_every_mode_with_the_command_that_counts_again() {
    let project = on_branch(upgraded());
    for mode in [&["check"][..], &["check", UNSEEN], &STAGED, &AGAINST] {
        project.run(mode).exits(0).tells(RECOUNT);
    }
    project.run_without_writing(&["tighten"]).exits(0).tells(RECOUNT);
    project.write("README.md", "Jobs\n");
    passes_in_every_mode(&project).tells(RECOUNT);
}

#[test]
fn counting_again_keeps_every_reason_and_passes() {
    let project = on_branch(upgraded());
    project.run(&["recount"]).exits(0).prints(&format!("{UNSEEN}: {SLEEP_RULE} 0 -> 1"));
    let added = format!("[\"{UNSEEN}\"]\nsleep-before-assert = 1\nunlabelled-wait = 1\n\n");
    assert_eq!(entries(&project.read(BASELINE)).replace(&added, ""), entries(FIRST_FORMAT));
    passes_in_every_mode(&project).omits("recount");
    project
        .write(CACHE, sleeps(3))
        .run_without_writing(&["recount"])
        .exits(0)
        .prints("nothing to count");
}

#[test]
fn a_new_finding_fails_before_and_after_counting_again() {
    for path in [CACHE, UNSEEN] {
        let project = on_branch(upgraded());
        project.write(path, project.read(path) + &sleeper("bill"));
        project.run(&["check"]).exits(1).prints("bill opens").omits("cart opens");
        judged(&project, 1);
        project.run(&["check"]).exits(1);
        project.run(&["recount"]).exits(0).tells("still fails");
        project.run(&["check"]).exits(1);
        project.run(&AGAINST).exits(1).prints("bill opens");
        project.edit(
            BASELINE,
            "assert = 1\nunlabelled-wait = 1",
            "assert = 2\nunlabelled-wait = 2",
        );
        project.run(&AGAINST).exits(1).prints("bill opens");
    }
}

#[test]
fn what_an_upgrade_no_longer_finds_is_not_slack_to_spend() {
    let project = upgraded();
    project.edit(BASELINE, "assert = 1\nunlabelled-wait = 1", "assert = 5\nunlabelled-wait = 5");
    let project = on_branch(project);
    project.run(&["check"]).exits(0);
    project
        .write(CACHE, sleeper("page") + &sleeper("bill"))
        .run(&["check"])
        .exits(1)
        .prints("bill opens");
}

#[test]
fn tighten_locks_in_fixes_and_accept_takes_only_what_is_new() {
    let project = on_branch(upgraded());
    project.write(QUEUE, sleeper("job")).run(&["tighten"]).exits(0).prints("2 -> 1").omits(UNSEEN);
    assert!(project.entry(QUEUE, SLEEP_RULE).unwrap().contains("ported"));
    passes_in_every_mode(&project).tells(RECOUNT);
    project
        .write(CACHE, sleeper("page") + &sleeper("bill"))
        .run(&["accept", "--reason", "agreed"])
        .exits(0);
    assert_eq!(project.entry(UNSEEN, SLEEP_RULE).unwrap(), "1");
    passes_in_every_mode(&project).omits(RECOUNT);
}

#[test]
fn a_file_that_only_this_release_reads_cannot_fail_an_unchanged_tree() {
    let project = upgraded();
    project.write("checks/smoke.ts", "test('runs', (((( => {\n");
    let project = on_branch(project);
    passes_in_every_mode(&project).tells("checks/smoke.ts");
    project.run_without_writing(&["recount"]).exits(2).tells("checks/smoke.ts");
}

#[test]
fn without_history_the_failure_says_that_it_is_an_upgrade() {
    let (project, shallow) = (on_branch(upgraded()), Scratch::new());
    project.write("README.md", "Jobs\n").commit();
    shallow
        .git(&["clone", "--depth", "1", &format!("file://{}", project.path("").display()), "."])
        .exits(0);
    for project in [upgraded(), shallow] {
        project.run(&["check"]).exits(1).prints("after an upgrade").prints(RECOUNT);
        project.run(&["recount"]).exits(0);
        project.run(&["check"]).exits(0);
    }
}

#[test]
fn a_later_releases_baseline_is_judged_but_not_written() {
    let project = upgraded();
    project.edit(BASELINE, "version = 1", "version = 2\ndetection = 999");
    let project = on_branch(project);
    project.write(QUEUE, sleeper("job"));
    passes_in_every_mode(&project).tells("a later release");
    for command in [&["tighten"][..], &["recount"], &["accept", "--reason", "why"]] {
        project.run_without_writing(command).exits(2).tells("upgrade flakeratchet");
    }
}

#[test]
fn a_rule_that_is_no_longer_gated_by_default_keeps_its_entries() {
    let timed = |name: &str| {
        format!(
            "test('{name}', () => {{\n  const start = Date.now();\n  {name}();\n  \
             expect(Date.now() - start).toBeLessThan(50);\n}});\n"
        )
    };
    let (project, entry) = (Scratch::new(), "elapsed-time-assert = 1");
    let old = format!("version = 1\nrules = ['elapsed-time-assert']\n['{QUEUE}']\n{entry}\n");
    project.write(BASELINE, old).write(QUEUE, timed("sort")).run(&["recount"]).exits(0);
    assert!(project.read(BASELINE).contains(entry));
    project.write(QUEUE, timed("sort") + &timed("merge")).run(&["check"]).exits(1);
}
