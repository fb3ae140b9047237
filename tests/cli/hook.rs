//! `hook install`, and commits through the hook.

use std::env;
use std::path::Path;

use crate::scratch::{BASELINE, BINARY, CACHE, CONFIG, Run, SYNTAX_ERROR, Scratch, sleeps};

const HOOK: &str = ".git/hooks/pre-commit";
const INSTALL: &[&str] = &["hook", "install"];

/// A repository with a committed project in `folder`.
fn repository(folder: &str) -> Scratch {
    let project = Scratch::new();
    project.git(&["init"]).exits(0);
    project.write(Path::new(folder).join(CACHE), sleeps(1));
    project.run(&["init", "--root", folder]).exits(0);
    project.commit();
    project
}

fn commit_with_hook(project: &Scratch, options: &[&str]) -> Run {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let ours = Path::new(BINARY).parent().expect("a folder").to_owned();
    let path = env::join_paths([ours].into_iter().chain(env::split_paths(&inherited)));
    let args =
        ["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-am", "Edit"];
    Run::of(project.command("git", &args).args(options).env("PATH", path.expect("a search path")))
}

#[test]
fn a_commit_is_blocked_and_then_allowed() {
    for folder in [".", "it's an app"] {
        let project = repository(folder);
        let test = Path::new(folder).join(CACHE);
        project.run_in(folder, INSTALL).exits(0).prints("wrote");
        project.write(&test, sleeps(2));
        commit_with_hook(&project, &[]).exits(1).tells("sleep-before-assert");
        project.write(&test, sleeps(1) + "// No new wait.\n");
        commit_with_hook(&project, &[]).exits(0);
        project.run_in(folder, INSTALL).exits(0).prints("already runs");
    }
}

#[test]
fn an_existing_hook_is_left_alone() {
    let project = repository(".");
    let theirs = "#!/bin/sh\n# flakeratchet check --staged\nmake lint\n";
    project.write(HOOK, theirs);
    project.run(INSTALL).exits(2).tells("add this line to it: flakeratchet check --staged");
    assert_eq!(project.read(HOOK), theirs);
}

#[test]
fn the_hook_goes_where_git_looks() {
    for (setting, hook) in [("hooks", "hooks/pre-commit"), (".husky/_", ".husky/pre-commit")] {
        let project = repository("app");
        project.git(&["config", "core.hooksPath", setting]).exits(0);
        project.run_in("app", INSTALL).exits(0);
        assert!(project.read(hook).contains("--root='app/'"));
    }
    let project = repository(".");
    project.git(&["worktree", "add", "linked"]).exits(0);
    project.run_in("linked", INSTALL).exits(0);
    assert!(project.path(HOOK).is_file());
}

#[test]
fn no_hook_is_written_where_it_would_do_harm() {
    Scratch::gated().run(INSTALL).exits(2).tells("git init");
    let project = repository(".");
    project.git(&["config", "--global", "core.hooksPath", "~/shared"]).exits(0);
    project.run(INSTALL).exits(2).tells("all your repositories");
    assert!(!project.path("shared").exists());
}

/// Commits a change that has nothing to do with tests, and then rewords that commit.
#[track_caller]
fn commits_and_rewords(project: &Scratch) {
    project.write("README.md", "Jobs\n").git(&["add", "README.md"]).exits(0);
    commit_with_hook(project, &[]).exits(0);
    commit_with_hook(project, &["--amend"]).exits(0);
}

#[test]
fn a_branch_from_before_adoption_is_not_blocked() {
    for folder in [".", "app"] {
        let project = Scratch::new();
        project.git(&["init"]).exits(0);
        project.write("LICENSE", "").commit();
        project.git(&["branch", "release"]).exits(0);
        project
            .write(Path::new(folder).join(CACHE), sleeps(1))
            .run(&["init", "--root", folder])
            .exits(0);
        project.commit();
        project.run_in(folder, INSTALL).exits(0);
        project.git(&["switch", "release"]).exits(0);
        commits_and_rewords(&project);
        project.run(&["check", "--staged", "--root", "misspelt"]).exits(2);
    }
}

#[test]
fn what_is_already_wrong_blocks_no_commit_that_has_no_part_in_it() {
    let faults = [
        (CACHE, sleeps(3)),
        (CACHE, SYNTAX_ERROR.to_owned()),
        (CACHE, format!("// flakeratchet: allow(no-such-rule) why\n{}", sleeps(1))),
        ("tsconfig.json", "{".to_owned()),
        (CONFIG, "helpers = ['tests/gone.ts']".to_owned()),
        (BASELINE, "<<<<<<< ours\n".to_owned()),
    ];
    for (path, text) in faults {
        let project = repository(".");
        project.write(path, text).commit();
        project.write(HOOK, "#!/bin/sh\nexec flakeratchet check --staged\n");
        Run::of(&mut project.command("chmod", &["+x", HOOK])).exits(0);
        commits_and_rewords(&project);
        project.write(CACHE, sleeps(4));
        commit_with_hook(&project, &[]).exits(1);
    }
}

#[test]
fn deleting_the_baseline_does_not_switch_the_hook_off() {
    let project = repository(".");
    project.git(&["rm", BASELINE, CONFIG]).exits(0);
    project.run(&["check", "--staged"]).exits(2).tells("no baseline");
}
