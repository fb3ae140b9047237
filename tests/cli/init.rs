use crate::scratch::*;

#[test]
fn the_baseline_is_sorted_and_holds_only_counts() {
    let baseline = Scratch::gated().read(BASELINE);
    let (head, entries) = baseline.split_once("\n\n").unwrap();
    assert!(head.contains("version = 2\ndetection = ") && head.contains("\"hardcoded-port\""));
    insta::assert_snapshot!(entries, @r#"
    ["tests/cache.test.ts"]
    sleep-before-assert = 1
    unlabelled-wait = 1

    ["tests/queue.test.ts"]
    sleep-before-assert = 2
    unlabelled-wait = 2
    "#);
}

#[test]
fn it_names_the_shared_helper() {
    let project = Scratch::with_tests();
    let helper = project.add_helper();
    project.run(&["init"]).exits(0).prints(helper);
    assert!(project.read(CONFIG).contains("helpers = [\"tests/util/wait.ts\"]"));
    project.run(&["check"]).exits(0);
}

#[test]
fn it_excludes_what_does_not_parse_out_loud() {
    let project = Scratch::with_tests();
    project.write("tests/[id].test.ts", SYNTAX_ERROR).write("tests/i.test.ts", sleeps(1));
    project.run(&["init"]).exits(0).tells("tests/[id].test.ts").tells("exclude");
    project.run(&["check"]).exits(0).prints("3 files").omits("warning");
}

#[test]
fn it_never_overwrites_a_baseline() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(3));
    project.run_without_writing(&["init"]).exits(2).tells("already exists");
}

#[test]
fn it_keeps_and_follows_an_existing_configuration() {
    let project = Scratch::with_tests();
    let config = "baseline = 'ci/debt.toml'\nexclude = ['tests/cache.*']\n";
    project.write(CONFIG, config).run(&["init"]).exits(0);
    assert_eq!(project.read(CONFIG), config);
    assert!(!project.read("ci/debt.toml").contains(CACHE));
    project.run(&["check"]).exits(0);
}

#[test]
fn it_writes_nothing_without_tests() {
    let project = Scratch::new();
    project.run(&["init"]).exits(2).tells("no test files");
    assert!(!project.path(CONFIG).exists() && !project.path(BASELINE).exists());
}
