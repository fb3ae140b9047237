//! `check --staged` and `check --against`, with real commits and merges.

use crate::repository::{AGAINST, SLEEP, STAGED, branched, judged, on_main, start_after};
use crate::scratch::{
    BASELINE, BINARY, CACHE, CONFIG, QUEUE, SLEEP_RULE, SYNTAX_ERROR, Scratch, sleeps,
};

const MOVED: &str = "tests/jobs/queue.test.ts";

fn with_sleep_in_first_test(text: &str) -> String {
    text.replace(
        "() => { expect(new Queue()",
        &format!("async () => {{\n{SLEEP}expect(warm()).toBe(1); expect(new Queue()"),
    )
}

fn rename_queue(project: &Scratch) {
    project.write(MOVED, project.read(QUEUE)).remove(QUEUE);
}

#[test]
fn an_added_finding_fails_and_is_the_only_one_shown() {
    let project = branched();
    project.write(QUEUE, sleeps(3));
    judged(&project, 1).prints("drains 2").omits("drains 0").omits("drains 1");
}

#[test]
fn a_copied_finding_fails() {
    let project = branched();
    project.write(MOVED, sleeps(1));
    judged(&project, 1).prints(MOVED).omits(CACHE);
}

#[test]
fn a_swap_fails_until_it_is_accepted() {
    let project = branched();
    project.write(CACHE, with_sleep_in_first_test(&sleeps(1).replace(SLEEP, "")));
    project.run(&["check"]).exits(0);
    judged(&project, 1).prints("starts empty");
    project.run(&["accept", "--reason", "the warm-up has no signal", CACHE]).exits(0);
    judged(&project, 0);
}

#[test]
fn old_slack_cannot_be_spent() {
    let project = branched();
    start_after(&project, || _ = project.write(QUEUE, sleeps(1)));
    project.write(QUEUE, sleeps(2));
    judged(&project, 1).prints("drains 1");
}

#[test]
fn an_old_reason_does_not_cover_an_entry_that_is_raised_by_hand() {
    let project = branched();
    start_after(&project, || {
        _ = project.write(QUEUE, sleeps(3)).run(&["accept", "--reason", "ported"]).exits(0)
    });
    project.write(QUEUE, sleeps(4)).edit(BASELINE, "count = 3", "count = 4");
    judged(&project, 1).prints("no new reason");
    project.run(&["accept", "--reason", "one more port", QUEUE]).exits(0).prints("git add");
    judged(&project, 0).tells("this change accepts").tells("3 -> 4: one more port");
}

#[test]
fn a_changed_helper_is_named_as_the_cause() {
    let project = branched();
    let helper = "tests/util/wait.ts";
    start_after(&project, || {
        project.add_helper();
        project.edit(helper, "(r, ms)", "(r, 0)");
        project.run(&["tighten"]).exits(0);
    });
    project.edit(helper, "(r, 0)", "(r, ms)");
    judged(&project, 1)
        .prints(&format!("--> {helper}:1:"))
        .prints("this edit is the cause")
        .prints(QUEUE);
}

#[test]
fn a_changed_runner_setting_is_named_as_the_cause() {
    let project = branched();
    project.write("vitest.config.ts", "export default { test: { testTimeout: 20 } };\n");
    judged(&project, 1).prints("budget-exceeds-timeout").prints("the change to vitest.config.ts");
}

#[test]
fn a_rename_passes_and_tighten_carries_its_entries() {
    let project = branched();
    rename_queue(&project);
    judged(&project, 0);
    project.run(&["check"]).exits(1).prints("after a move").prints("tighten").omits("drains 0");
    project.run(&["tighten"]).exits(0).prints("carried");
    assert_eq!(project.entry(MOVED, SLEEP_RULE).as_deref(), Some("2"));
    assert!(!project.read(BASELINE).contains(QUEUE));
    project.run(&["check"]).exits(0);
    judged(&project, 0);
}

#[test]
fn a_move_that_was_merged_earlier_can_be_carried_later() {
    let project = branched();
    start_after(&project, || rename_queue(&project));
    start_after(&project, || _ = project.write(CACHE, sleeps(0)).run(&["tighten", CACHE]).exits(0));
    project.run(&["tighten"]).exits(0).prints("carried");
    judged(&project, 0);
}

#[test]
fn a_rename_does_not_cover_an_addition() {
    let project = branched();
    project.write(MOVED, sleeps(3)).remove(QUEUE);
    project.run(&["tighten"]).exits(0);
    assert_eq!(project.entry(MOVED, SLEEP_RULE).as_deref(), Some("2"));
    judged(&project, 1).prints("drains 2").omits("drains 0");
}

#[test]
fn a_reason_that_moves_with_its_file_is_not_new() {
    let project = branched();
    start_after(&project, || _ = project.run(&["accept", "--reason", "known", QUEUE]).exits(0));
    rename_queue(&project);
    project.run(&["tighten"]).exits(0);
    project.write(MOVED, with_sleep_in_first_test(&sleeps(2).replacen(SLEEP, "", 1)));
    judged(&project, 1).prints("starts empty");
}

#[test]
fn splitting_reformatting_and_renaming_tests_pass() {
    let project = branched();
    project.write(QUEUE, sleeps(1).replace('\'', "\"").replace("  ", "\t").replace('\n', "\r\n"));
    project.write(MOVED, sleeps(1).replace("drains 0", "drains 1").replace("'job'", "'mail'"));
    project.write(CACHE, sleeps(1).replace("drains 0", "fills").replace("'job'", "'page'"));
    judged(&project, 0);
}

#[test]
fn a_longer_delay_warns_with_both_lengths() {
    let project = branched();
    project.edit(CACHE, "50", "2000");
    judged(&project, 0).tells("from 50 ms to 2 s");
}

#[test]
fn excess_and_slack_that_are_not_this_changes_doing_are_notes() {
    let project = branched();
    start_after(&project, || _ = project.write(QUEUE, sleeps(3)));
    project.run(&AGAINST).exits(1).prints("above the baseline");
    project.write(CACHE, sleeps(0));
    judged(&project, 0).tells("out of step").tells("tighten");
}

#[test]
fn what_the_target_branch_did_since_is_not_judged() {
    let project = branched();
    on_main(&project, || _ = project.write(QUEUE, sleeps(0)).run(&["tighten"]).exits(0));
    project.write("README.md", "Jobs\n");
    judged(&project, 0);
}

#[test]
fn an_entry_raised_by_hand_fails() {
    let project = branched();
    project.edit(BASELINE, "sleep-before-assert = 2", "sleep-before-assert = 9");
    judged(&project, 1).prints("raised with no new reason").prints("2 -> 9");
}

#[test]
fn a_second_baseline_is_held_to_the_first() {
    let project = branched();
    project.remove(BASELINE);
    project
        .write(CONFIG, "baseline = 'debt.toml'\n")
        .write(QUEUE, sleeps(3))
        .run(&["init"])
        .exits(0);
    judged(&project, 1).prints("drains 2");
}

#[test]
fn deleting_the_entry_does_not_excuse_hiding_the_file() {
    let project = branched();
    project.write(CONFIG, "exclude = ['tests/queue.test.ts']\n");
    project.edit(BASELINE, "sleep-before-assert = 2\nunlabelled-wait = 2\n", "");
    judged(&project, 1).prints("excluded");
}

#[test]
fn a_rule_cannot_be_dropped_from_the_baseline() {
    let project = branched();
    project.edit(BASELINE, "\"hardcoded-port\",", "");
    judged(&project, 1).prints("put it back");
}

#[test]
fn new_allows_are_listed() {
    let project = branched();
    let allow = "  // flakeratchet: allow(sleep-before-assert) the debounce is under test\n";
    project.edit(CACHE, SLEEP, &format!("{allow}{SLEEP}"));
    judged(&project, 0).tells("the debounce is under test");
    project.edit(CACHE, " the debounce is under test", "");
    project.run(&AGAINST).exits(1);
}

#[test]
fn the_hook_passes_a_merge_commit_and_ci_judges_it() {
    let project = branched();
    on_main(&project, || _ = project.write("README.md", "Jobs\n"));
    project.write(QUEUE, sleeps(3)).commit();
    project.git(&["merge", "--no-commit", "main"]).exits(0);
    project.run(&STAGED).exits(0).tells("merge commit");
    project.commit();
    project.run(&AGAINST).exits(1);
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch() {
    let project = branched();
    project.write(QUEUE, sleeps(3)).commit();
    let url = format!("file://{}", project.path("").display());
    let clone = Scratch::new();
    clone.git(&["clone", "--depth", "1", &url, "."]).exits(0);
    let refused = clone.run(&["check", "--against", "origin/main"]).exits(2).tells("shallow");
    let command = refused.stderr.split('`').find(|it| it.starts_with("git fetch")).unwrap();
    clone.git(&command.split(' ').skip(1).collect::<Vec<_>>()).exits(0);
    clone.run(&["check", "--against", "origin/main"]).exits(1).prints("drains 2");
}

#[test]
fn an_unknown_base_and_a_folder_outside_git_are_errors() {
    branched().run(&["check", "--against", "trunk"]).exits(2).tells("no commit `trunk`");
    Scratch::gated().run(&STAGED).exits(2).tells("not in a git repository");
}

#[test]
fn the_entry_stands_in_for_a_file_that_the_base_cannot_parse() {
    let project = branched();
    start_after(&project, || _ = project.write(QUEUE, SYNTAX_ERROR));
    project.write(QUEUE, sleeps(3)).run(&AGAINST).exits(1);
    project.write(QUEUE, sleeps(2));
    judged(&project, 0);
    project.write(CACHE, SYNTAX_ERROR);
    judged(&project, 2).tells(CACHE);
}

#[test]
fn the_change_that_adopts_the_gate_passes() {
    let project = Scratch::with_tests();
    project.git(&["init", "--initial-branch", "main"]).exits(0);
    project.commit();
    project.git(&["switch", "--create", "work"]).exits(0);
    project.write(QUEUE, sleeps(3)).run(&["init"]).exits(0);
    project.run(&STAGED).exits(0).tells("git add");
    project.git(&["add", CONFIG]).exits(0);
    project.run(&STAGED).exits(2).tells("git add");
    judged(&project, 0);
}

#[test]
fn a_first_commit_is_held_to_its_own_baseline() {
    let project = Scratch::gated();
    project.git(&["init"]).exits(0);
    project.git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(0);
    project.write(QUEUE, sleeps(3)).git(&["add", "--all"]).exits(0);
    project.run(&STAGED).exits(1);
}

#[test]
fn only_what_is_staged_counts() {
    let project = branched();
    project.write(QUEUE, sleeps(3)).git(&["add", QUEUE]).exits(0);
    project.write(QUEUE, sleeps(2)).run(&STAGED).exits(1).prints("drains 2");
    project.write(QUEUE, sleeps(1)).git(&["add", QUEUE]).exits(0);
    project.write(QUEUE, SYNTAX_ERROR).write(MOVED, sleeps(4)).run(&STAGED).exits(0);
}

#[cfg(unix)]
#[test]
fn the_hook_reads_the_index_that_git_is_about_to_commit() {
    use std::os::unix::fs::PermissionsExt;
    let project = branched();
    let hook = ".git/hooks/pre-commit";
    project.write(hook, format!("#!/bin/sh\nexec '{BINARY}' check --staged\n"));
    std::fs::set_permissions(project.path(hook), std::fs::Permissions::from_mode(0o755)).unwrap();
    project.write(QUEUE, sleeps(3)).write(CACHE, sleeps(1).replace(SLEEP, ""));
    project.git(&["commit", "--all", "--message", "Both"]).exits(1).tells("drains 2");
    project.git(&["commit", "--message", "The worse", QUEUE]).exits(1);
    project.git(&["commit", "--message", "The better", CACHE]).exits(0);

    project.git(&["worktree", "add", "linked", "main"]).exits(0);
    let commit_linked = || project.git(&["-C", "linked", "commit", "--all", "--message", "Linked"]);
    project.write(format!("linked/{QUEUE}"), sleeps(4));
    commit_linked().exits(1).tells("drains 3");
    project.write(format!("linked/{QUEUE}"), sleeps(1));
    commit_linked().exits(0);
}

#[test]
fn a_project_in_a_subfolder_is_judged_alone() {
    let project = Scratch::new();
    project.write("web/tests/a.test.ts", sleeps(1)).run(&["init", "--root", "web"]).exits(0);
    project.git(&["init", "--initial-branch", "main"]).exits(0);
    project.commit();
    project.write("api/tests/b.test.ts", sleeps(1)).git(&["add", "--all"]).exits(0);
    project.run_in("web/tests", &STAGED).exits(0);
    project.write("web/tests/a.test.ts", sleeps(2)).git(&["add", "--all"]).exits(0);
    project.run_in("web/tests", &STAGED).exits(1).prints("--> tests/a.test.ts");
}

#[test]
fn plain_check_shows_only_what_git_says_is_new() {
    let project = branched();
    project.write(QUEUE, sleeps(3));
    project.run(&["check"]).exits(1).prints("drains 2").omits("drains 0");
    project.commit();
    project.run(&["check"]).exits(1).prints("drains 2").omits("drains 0");
}

#[test]
fn a_conflict_in_the_baseline_stops_the_check_until_tighten_resolves_it() {
    let project = branched();
    start_after(&project, || {
        _ = project.write(QUEUE, sleeps(4)).run(&["accept", "--reason", "old"]).exits(0)
    });
    on_main(&project, || {
        _ = project.write(QUEUE, sleeps(4).replacen(SLEEP, "", 2)).run(&["tighten"]).exits(0)
    });
    project.write(QUEUE, sleeps(3)).run(&["tighten"]).exits(0);
    project.commit();
    project.git(&["merge", "main"]).exits(1);
    project.run(&AGAINST).exits(2).tells("tighten");
    project.run(&["tighten"]).exits(0);
    project.commit();
    project.run(&AGAINST).exits(0);
    project.run(&["check"]).exits(0);
}
