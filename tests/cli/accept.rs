use crate::repository::*;
use crate::scratch::*;

#[test]
fn it_raises_only_the_given_paths_and_records_the_reason() {
    let project = Scratch::gated();
    project.write(CACHE, sleeps(3)).write(QUEUE, sleeps(3));
    project
        .run(&["accept", "--reason", "backport", CACHE])
        .exits(1)
        .prints("1 -> 3")
        .tells("still fails")
        .tells(QUEUE);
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
fn with_nothing_to_accept_it_writes_nothing() {
    Scratch::gated()
        .run_without_writing(&["accept", "--reason", "why not"])
        .exits(0)
        .prints("nothing to accept");
}

/// The ways to call it: for the whole project, a file and a folder.
const SCOPES: [&[&str]; 3] = [&[], &[QUEUE], &["tests"]];

#[track_caller]
fn accept(project: &Scratch, scope: &[&str]) {
    project.run(&[&["accept", "--reason", "JOB-1"], scope].concat()).exits(0);
}

#[test]
fn a_reason_can_be_given_again() {
    for scope in SCOPES {
        let project = branched();
        for count in [3, 4, 5] {
            start_after(&project, || _ = project.write("CHANGES", count.to_string()));
            project.write(QUEUE, sleeps(count));
            accept(&project, scope);
            passes_in_every_mode(&project).tells("this change accepts");
            land(&project);
        }
        assert!(project.read(BASELINE).contains("{ count = 5, reason = \"JOB-1\", use = 3 }"));
    }
}

#[test]
fn a_swap_passes_once_it_is_accepted_even_after_it_was_committed() {
    for (scope, fixed) in SCOPES.into_iter().flat_map(|it| [(it, QUEUE), (it, CACHE)]) {
        let project = branched();
        project.write(fixed, project.read(fixed).replacen(SLEEP, "", 1));
        project.write(QUEUE, project.read(QUEUE) + &sleeper("mail"));
        judged(&project, 1);
        accept(&project, scope);
        passes_in_every_mode(&project);
    }
}

#[test]
fn a_reverted_fix_passes_once_it_is_accepted() {
    for scope in SCOPES {
        let project = branched();
        start_after(&project, || _ = project.write(QUEUE, sleeps(1)).run(&["tighten"]).exits(0));
        project.git(&["revert", "--no-edit", "HEAD"]).exits(0);
        project.run(&AGAINST).exits(1);
        accept(&project, scope);
        passes_in_every_mode(&project);
    }
}

#[test]
fn a_base_with_an_unusual_name_is_found_or_can_be_named() {
    for named in [&[][..], &["--against", "stable"]] {
        let project = branched();
        project.git(&["branch", "--move", "main", "stable"]).exits(0);
        project.write(QUEUE, sleeps(1) + &sleeper("mail")).commit();
        project.run(&["check", "--against", "stable"]).exits(1);
        accept(&project, named);
        project.run(&["check", "--against", "stable"]).exits(0);
    }
}

#[test]
fn a_renamed_file_is_carried_and_not_accepted() {
    let project = branched();
    project.write("tests/jobs.test.ts", project.read(QUEUE)).remove(QUEUE);
    project.write(CACHE, sleeps(2));
    accept(&project, &[]);
    assert_eq!(project.entry("tests/jobs.test.ts", SLEEP_RULE).unwrap(), "2");
    passes_in_every_mode(&project);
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
