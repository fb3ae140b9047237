use crate::repository::{branched, judged, sleeper};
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
    project.run(&["check"]).exits(0).tells("1 nested project").tells("= app\n");
    project.run(&["scan"]).exits(0).tells("in a nested project: app/tests/app.test.ts");
    project.run_in("app/tests", &["scan"]).prints("--> tests/app.test.ts:").omits(QUEUE);
    project.run(&["scan", "tests", "app"]).exits(2).tells("different projects");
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

#[test]
fn a_test_is_scanned_under_a_folder_that_usually_holds_none() {
    let project = Scratch::with_tests();
    let paths = [
        "fixtures/shop/tests/cart.test.ts",
        "tests/fixtures/builders.test.ts",
        "src/vendor/invoice.test.ts",
        "build/bundle.test.ts",
        ".github/scripts/label.test.ts",
        "baselines/reader.test.ts",
        "checks/smoke.ts",
    ];
    project.run(&["init"]).exits(0);
    for path in paths {
        project.write(path, sleeper("cart"));
    }
    project.write(
        "tests/tags.test.ts",
        format!("// Sources tagged @generated are kept.\n{}", sleeper("tag")),
    );
    let run =
        project.run(&["check"]).exits(1).omits("not scanned").prints("tests/tags.test.ts: sleep");
    paths.iter().fold(run, |run, path| run.prints(&format!("{path}: {SLEEP_RULE} 0 -> 1")));
}

#[test]
fn each_test_file_that_is_left_out_is_told_with_the_reason() {
    let project = Scratch::with_tests();
    let left_out = [
        ("api/client.test.ts", "generated"),
        ("fixtures/broken.test.ts", "test-input"),
        ("lib/vendor/pad/pad.test.js", "dependency"),
        ("target/package/a.test.ts", "dependency"),
        ("testdata/sample.test.ts", "test-input"),
        ("tests/fixtures/failing.test.ts", "test-input"),
        ("tests/fixtures/project/a.test.ts", "test-input"),
        ("tests/types.test-d.ts", "type-test"),
        ("vendor/left/left.test.ts", "dependency"),
    ];
    for (path, _) in left_out {
        project.write(path, sleeper("cart"));
    }
    project.write("api/client.test.ts", format!("// @generated\n{}", sleeper("cart")));
    project
        .write("fixtures/broken.test.ts", SYNTAX_ERROR)
        .write("tests/fixtures/data.ts", "export default 1;");
    project.write("lib/vendor/pad/LICENSE", "").write("target/CACHEDIR.TAG", "");
    project
        .write("tests/runner.test.ts", "test('reports', () => run('fixtures/failing.test.ts'));");
    let json = project.run(&["scan", "--format", "json"]).exits(0).json();
    let expected = left_out.map(|(path, why)| serde_json::json!({ "path": path, "why": why }));
    assert_eq!(json["left_out"].as_array().unwrap(), &expected);
    for command in ["scan", "init"] {
        project
            .run(&[command])
            .exits(0)
            .tells("9 test files not scanned")
            .tells("a type test: tests/types.test-d.ts");
    }
}

#[test]
fn a_change_that_adds_a_test_where_none_is_scanned_is_told() {
    let project = branched();
    project.write("testdata/sample.test.ts", sleeper("cart"));
    judged(&project, 0)
        .tells("this change adds 1 test file, not scanned")
        .tells("testdata/sample.test.ts");
}
