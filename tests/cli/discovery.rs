use crate::scratch::*;

#[test]
fn output_is_the_same_from_a_subfolder() {
    let project = Scratch::gated();
    project.write(CACHE, sleeps(2));
    let expected = project.run(&["check"]).exits(1).stdout;
    for args in [&["check"][..], &["check", "cache.test.ts"], &["check", "../tests/."]] {
        assert_eq!(project.run_in("tests", args).exits(1).stdout, expected);
    }
}

#[test]
fn without_a_configuration_the_root_is_the_repository_or_the_folder_given() {
    let project = Scratch::with_tests();
    project.run(&["scan", "tests"]).exits(0).prints("--> queue.test.ts:");
    project.run(&["scan", QUEUE]).exits(0).prints("--> tests/queue.test.ts:");
    project.git(&["init"]).exits(0);
    project.run_in("tests", &["init"]).exits(0);
    assert_eq!(project.entry(QUEUE, SLEEP_RULE).unwrap(), "2");
}

#[test]
fn a_project_can_be_named_from_outside() {
    let (project, elsewhere) = (Scratch::gated(), Scratch::new());
    let root = project.path("");
    let root = root.to_str().unwrap();
    elsewhere.run(&["check", root]).exits(0).prints("2 files");
    elsewhere.run(&["check", "--root", root, QUEUE]).exits(0).prints("1 file");
}

#[test]
fn a_nested_project_is_a_project_of_its_own() {
    let project = Scratch::gated();
    project.write("app/flakeratchet.toml", "").write("app/tests/app.test.ts", sleeps(1));
    project.run(&["check"]).exits(0);
    project.run_in("app/tests", &["scan"]).prints("--> tests/app.test.ts:").omits(QUEUE);
    project.run(&["scan", "tests", "app"]).exits(2).tells("different projects");
}

#[test]
fn only_ignore_files_that_a_clone_would_have_count() {
    let project = Scratch::with_tests();
    project.write(".gitignore", "cache.test.ts");
    project.run(&["scan"]).prints(QUEUE).omits(CACHE);
    project.git(&["init"]).exits(0);
    for personal in [".ignore", ".git/info/exclude", ".config/git/ignore"] {
        project.write(personal, "queue.test.ts");
    }
    project.run(&["scan"]).prints(QUEUE).omits(CACHE);
}

#[test]
fn ignore_files_above_the_root_count_only_within_its_repository() {
    let project = Scratch::new();
    project.write(".gitignore", "queue.test.ts").write("repo/.gitignore", "/app/tests/cache.*");
    project.write("repo/app/flakeratchet.toml", "");
    project
        .write(format!("repo/app/{QUEUE}"), sleeps(1))
        .write(format!("repo/app/{CACHE}"), sleeps(1));
    project.run_in("repo/app", &["scan"]).prints(QUEUE).prints(CACHE);
    project.git(&["init", "repo"]).exits(0);
    project.run_in("repo/app", &["scan"]).prints(QUEUE).omits(CACHE);
}

#[test]
fn dependencies_and_other_checkouts_are_not_entered() {
    let project = Scratch::gated();
    project.git(&["init"]).exits(0);
    project.git(&["init", "submodule"]).exits(0);
    project.write("node_modules/lib/a.test.ts", sleeps(1)).write("submodule/a.test.ts", sleeps(1));
    project.run(&["check"]).exits(0).prints("2 files");
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    use std::os::unix::fs::symlink;

    let project = Scratch::gated();
    symlink("..", project.path("tests/loop")).unwrap();
    symlink("queue.test.ts", project.path("tests/alias.test.ts")).unwrap();
    project.run(&["check"]).exits(0).prints("2 files");
}
