use crate::scratch::*;

#[test]
fn a_pass_is_one_line_with_the_number_of_files() {
    let run = Scratch::gated().run_without_writing(&["check"]).exits(0);
    assert_eq!(run.stdout, "ok: the baseline holds, 2 files scanned\n");
    assert_eq!(run.stderr, "");
}

#[test]
fn a_count_above_its_entry_fails_with_the_remedy_before_accept() {
    let project = Scratch::gated();
    project.write(CACHE, sleeps(2));
    let run = project.run_without_writing(&["check"]).exits(1);
    let run =
        run.prints("tests/cache.test.ts:15:").prints("sleep-before-assert 1 -> 2").omits(QUEUE);
    assert!(run.stdout.find("= help:").unwrap() < run.stdout.find("accept").unwrap());
}

#[test]
fn no_entry_means_zero() {
    let project = Scratch::gated();
    project.write("tests/new.test.ts", sleeps(1));
    project.run(&["check"]).exits(1).prints("tests/new.test.ts: sleep-before-assert 0 -> 1");
}

#[test]
fn slack_fails_and_is_listed_apart_from_rises() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(1));
    project
        .run_without_writing(&["check"])
        .exits(1)
        .prints("flakeratchet tighten")
        .omits("above the baseline");

    project.write(CACHE, sleeps(2));
    let run = project.run(&["check"]).exits(1);
    let (rises, slack) = run.stdout.split_once("below the baseline").unwrap();
    assert!(rises.contains(CACHE) && !rises.contains(QUEUE));
    assert!(slack.contains(QUEUE) && !slack.contains(CACHE));
}

#[test]
fn only_the_given_paths_are_judged() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(3));
    project.run(&["check", CACHE]).exits(0).prints("1 file scanned");
    project.run(&["check", QUEUE]).exits(1);
    project.run(&["check", "tests/"]).exits(1);
}

#[test]
fn line_endings_and_byte_order_marks_make_no_difference() {
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Scratch::new();
    project.write(QUEUE, windows(sleeps(2)));
    project.run(&["init"]).exits(0);
    project.write(QUEUE, sleeps(2));
    project.run(&["check"]).exits(0);
    for file in [BASELINE, CONFIG] {
        project.write(file, windows(project.read(file)));
    }
    project.run(&["check"]).exits(0);
    project.run_without_writing(&["tighten"]).exits(0);
}

#[test]
fn a_faulty_allow_fails_check_but_not_scan() {
    for (comment, complaint) in [
        ("allow(sleep-before-assert)", "gives no reason"),
        ("allow(sleep-before-asert) it is a debounce", "did you mean `sleep-before-assert`?"),
        ("allow(hardcoded-port) the container needs it", "covers no `hardcoded-port`"),
    ] {
        let project = Scratch::gated();
        project.edit(CACHE, "  await", &format!("  // flakeratchet: {comment}\n  await"));
        project.run(&["tighten"]).exits(0);
        project.run(&["check"]).exits(1).prints(complaint).prints("tests/cache.test.ts:8:");
        project.run(&["scan"]).exits(0).prints(complaint);
    }
}

#[test]
fn entries_of_an_unknown_rule_are_kept() {
    let project = Scratch::gated();
    project.edit(BASELINE, "rules = [", "rules = [\"from-the-future\",");
    project.edit(BASELINE, "cache.test.ts\"]\n", "cache.test.ts\"]\nfrom-the-future = 4\n");
    project.run(&["check"]).exits(0).tells("from-the-future");
    project.write(CACHE, sleeps(0)).write(QUEUE, sleeps(3));
    project.run(&["tighten"]).exits(0);
    project.run(&["accept", "--reason", "backport"]).exits(0);
    assert_eq!(project.entry(CACHE, "from-the-future").unwrap(), "4");
}

#[test]
fn an_allow_can_name_both_rules_of_a_delay() {
    let project = Scratch::gated();
    let allow = "  // flakeratchet: allow(sleep-before-assert, unlabelled-wait) the debounce is under test\n";
    project.edit(CACHE, "  await", &format!("{allow}  await"));
    project.run(&["tighten"]).exits(0).prints("unlabelled-wait 1 -> 0");
    project.run(&["check"]).exits(0);
}
