use crate::scratch::*;

#[test]
fn it_raises_only_the_given_paths_and_records_the_reason() {
    let project = Scratch::gated();
    project.write(CACHE, sleeps(3)).write(QUEUE, sleeps(3));
    project.run(&["accept", "--reason", "backport", CACHE]).exits(0).prints("1 -> 3");
    assert!(
        project
            .read(BASELINE)
            .contains("sleep-before-assert = { count = 3, reason = \"backport\" }")
    );
    assert_eq!(project.entry(QUEUE, SLEEP_RULE).unwrap(), "2");
    project.run(&["check", CACHE]).exits(0);

    project.write(CACHE, sleeps(2)).run(&["tighten"]).exits(0);
    assert!(project.read(BASELINE).contains("{ count = 2, reason = \"backport\" }"));
}

#[test]
fn it_needs_a_reason() {
    let project = Scratch::gated();
    project.write(CACHE, sleeps(2));
    project.run_without_writing(&["accept"]).exits(2).tells("--reason");
    project.run_without_writing(&["accept", "--reason", " "]).exits(2).tells("--reason");
}

#[test]
fn any_reason_survives_the_file_format() {
    let project = Scratch::gated();
    project.write(CACHE, sleeps(2));
    project.run(&["accept", "--reason", "\"a\\b\"\n=======\n'é'"]).exits(0);
    project.run(&["check"]).exits(0);
}

#[test]
fn it_never_lowers() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(1));
    project
        .run_without_writing(&["accept", "--reason", "why not"])
        .exits(0)
        .prints("nothing to accept");
}

#[test]
fn a_named_file_takes_a_reason_without_a_rise() {
    let project = Scratch::gated();
    project.run(&["accept", "--reason", "swapped", CACHE]).exits(0);
    assert!(project.entry(CACHE, SLEEP_RULE).unwrap().contains("swapped"));
    assert_eq!(project.entry(QUEUE, SLEEP_RULE).unwrap(), "2");
}

#[test]
fn a_new_rule_is_a_note_until_it_is_adopted() {
    let project = Scratch::gated();
    let baseline = project.read(BASELINE);
    let older: Vec<_> = baseline.lines().filter(|line| !line.contains(SLEEP_RULE)).collect();
    project.write(BASELINE, older.join("\n"));
    project.run(&["check"]).exits(0).tells("`sleep-before-assert` (3 findings)");
    project.run_without_writing(&["tighten"]).exits(0);
    project.run_without_writing(&["accept", "--reason", "new rule", "tests"]).tells("not gated");

    project.run(&["accept", "--reason", "new rule"]).exits(0);
    assert!(project.entry(QUEUE, SLEEP_RULE).unwrap().contains("count = 2"));
    project.run(&["check"]).exits(0).omits("not gated");
}

#[test]
fn hidden_debt_fails_until_it_is_accepted() {
    for (file, setting, cause) in [
        (CONFIG, "exclude = ['tests/cache.*']", "the file is excluded"),
        (CONFIG, "rules.sleep-before-assert = 'off'", "the rule is off"),
        (".gitignore", "cache.test.ts", "the file is ignored"),
    ] {
        let project = Scratch::gated();
        project.write(file, setting);
        project.run(&["check"]).exits(1).prints(cause);
        project.run_without_writing(&["tighten"]).exits(0);
        project.run(&["accept", "--reason", "vendored"]).exits(0);
        project.run_without_writing(&["tighten"]).exits(0);
        assert!(project.read(BASELINE).contains("{ count = 0, reason = \"vendored\" }"));
        project.run(&["check"]).exits(0);
    }
}
