use crate::scratch::*;

#[test]
fn it_locks_a_gain_in() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(1));
    project.run(&["tighten"]).exits(0).prints("sleep-before-assert 2 -> 1");
    project.run(&["check"]).exits(0);
    project.write(QUEUE, sleeps(2));
    project.run(&["check"]).exits(1);
}

#[test]
fn it_never_raises() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(3));
    project.run_without_writing(&["tighten"]).exits(0).tells("still fails");
}

#[test]
fn a_count_of_zero_leaves_a_header_for_as_long_as_the_file_exists() {
    let project = Scratch::gated();
    project.write(CACHE, sleeps(0));
    project.run(&["check"]).exits(1);
    project.run(&["tighten"]).exits(0);
    assert!(project.read(BASELINE).contains("[\"tests/cache.test.ts\"]\n\n"));
    project.run(&["check"]).exits(0);

    project.remove(CACHE);
    project.run(&["check"]).exits(0);
    project.run(&["tighten"]).exits(0);
    assert!(!project.read(BASELINE).contains(CACHE));
}

#[test]
fn a_deleted_file_fails_until_it_is_tightened_away() {
    for args in [&["tighten"][..], &["tighten", CACHE]] {
        let project = Scratch::gated();
        project.remove(CACHE);
        project.run(&["check"]).exits(1).prints("the file is gone").prints("tighten");
        project.run(args).exits(0);
        assert!(!project.read(BASELINE).contains(CACHE));
        project.run(&["check"]).exits(0);
    }
}

#[test]
fn a_run_on_one_file_touches_no_other_entry() {
    let project = Scratch::gated();
    project.write(QUEUE, sleeps(1)).remove(CACHE);
    let expected =
        project.read(BASELINE).replace("assert = 2", "assert = 1").replace("wait = 2", "wait = 1");
    project.run(&["tighten", QUEUE]).exits(0);
    assert_eq!(project.read(BASELINE), expected);
}

#[test]
fn a_merge_conflict_becomes_the_lesser_of_the_count_and_the_larger_side() {
    for (style, merged_count, entry, verdict) in
        [("merge", 1, "1", 0), ("diff3", 3, "3", 0), ("merge", 4, "3", 1)]
    {
        let project = Scratch::new();
        project.git(&["init", "--initial-branch", "main"]).exits(0);
        project.write(QUEUE, sleeps(5)).run(&["init"]).exits(0);
        project.commit();
        for (branch, count) in [("theirs", 3), ("ours", 2)] {
            project.git(&["checkout", "-b", branch, "main"]).exits(0);
            project.write(QUEUE, sleeps(count)).run(&["tighten"]).exits(0);
            project.commit();
        }
        project.git(&["-c", &format!("merge.conflictStyle={style}"), "merge", "theirs"]).exits(1);
        project.write(QUEUE, sleeps(merged_count));

        project.run(&["check"]).exits(2).tells("flakeratchet tighten");
        project.run(&["tighten"]).exits(0).prints("resolved");
        assert_eq!(project.entry(QUEUE, SLEEP_RULE).unwrap(), entry);
        project.run(&["check"]).exits(verdict);
    }
}

#[cfg(unix)]
#[test]
fn the_baseline_has_an_ordinary_mode_and_keeps_the_one_it_is_given() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let project = Scratch::gated();
    let mode = |path| project.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(BASELINE), mode(QUEUE));
    fs::set_permissions(project.path(BASELINE), fs::Permissions::from_mode(0o664)).unwrap();
    project.write(QUEUE, sleeps(1)).run(&["tighten"]).exits(0);
    assert_eq!(mode(BASELINE), 0o664);
    assert_eq!(fs::read_dir(project.path("baselines")).unwrap().count(), 1);
}
