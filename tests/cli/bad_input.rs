use crate::scratch::*;

const GATE_COMMANDS: [&[&str]; 3] = [&["check"], &["tighten"], &["accept", "--reason", "why"]];

#[test]
fn a_syntax_error_is_named_and_the_rest_is_finished() {
    let project = Scratch::gated();
    project.write(CACHE, SYNTAX_ERROR);
    project.run(&["check"]).exits(2).tells(CACHE).omits("holds").omits("below");
    project.run(&["scan"]).exits(2).tells(CACHE).prints(QUEUE);

    project.write(QUEUE, sleeps(1)).run(&["tighten"]).exits(2).tells(CACHE);
    assert_eq!(project.entry(CACHE, SLEEP_RULE).unwrap(), "1");
    assert_eq!(project.entry(QUEUE, SLEEP_RULE).unwrap(), "1");

    project.write(QUEUE, sleeps(2)).run(&["check"]).exits(2).prints("1 -> 2");
}

#[test]
fn a_file_that_imports_a_broken_one_is_not_lowered() {
    let project = Scratch::with_tests();
    let helper = project.add_helper();
    project.run(&["init"]).exits(0);
    assert_eq!(project.entry(QUEUE, SLEEP_RULE).unwrap(), "1");
    project.write(helper, "export const sleep = (((( => {");
    project.run_without_writing(&["tighten"]).exits(2).tells(helper);
    project.run_without_writing(&["tighten", QUEUE]);
}

#[cfg(unix)]
#[test]
fn an_unreadable_file_or_folder_is_named_and_not_lowered() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65534;
    for locked in ["tests/slow/disk.test.ts", "tests/slow"] {
        let project = Scratch::with_tests();
        project.write("tests/slow/disk.test.ts", sleeps(1)).run(&["init"]).exits(0);
        let before = project.read(BASELINE);
        // Root can read anything, so there the binary runs as another user, from a copy that this
        // user can reach. `cp` makes it, as a file open for writing here could not be executed.
        Run::of(&mut project.command("cp", &[BINARY, "copy"])).exits(0);
        Run::of(&mut project.command("chmod", &["-R", "a+rwX", "."])).exits(0);
        let mut tighten = project.command(project.path("copy"), &["tighten"]);
        if project.path("copy").metadata().unwrap().uid() == 0 {
            tighten.uid(NOBODY).gid(NOBODY);
        }
        let set_mode =
            |mode| fs::set_permissions(project.path(locked), Permissions::from_mode(mode));
        set_mode(0o000).unwrap();
        let run = Run::of(&mut tighten);
        set_mode(0o700).unwrap();
        run.exits(2).tells(locked).tells("ermission denied");
        assert_eq!(project.read(BASELINE), before);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_test_file_whose_name_is_not_utf8_is_a_problem() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let project = Scratch::gated();
    project.write(OsStr::from_bytes(b"docs/caf\xe9.png"), "").run(&["check"]).exits(0);
    project.write(OsStr::from_bytes(b"tests/caf\xe9.test.ts"), sleeps(1));
    project.run(&["check"]).exits(2).tells("not UTF-8");
}

#[test]
fn a_missing_baseline_asks_for_init() {
    let project = Scratch::with_tests();
    for args in GATE_COMMANDS {
        project.run(args).exits(2).tells(BASELINE).tells("flakeratchet init");
    }
    assert!(!project.path(BASELINE).exists());
}

#[test]
fn a_damaged_baseline_is_named_and_left_alone() {
    let project = Scratch::gated();
    let sound = project.read(BASELINE);
    for (damaged, remedy) in [
        (String::new(), "restore"),
        (format!("{sound}[\"tests/"), "restore"),
        (format!("{sound}[\"{QUEUE}\"]\n"), "restore"),
        (sound.replace("wait = 2", "wait = -2"), "restore"),
        (sound.replace("wait = 2", "wait = { cuont = 2 }"), "restore"),
        (sound.replace("detection", "# detection"), "restore"),
        (sound.replace("version = 2", "version = 3"), "upgrade"),
    ] {
        project.write(BASELINE, damaged);
        for args in GATE_COMMANDS {
            project.run_without_writing(args).exits(2).tells(BASELINE).tells(remedy);
        }
    }
}

#[test]
fn with_no_test_files_nothing_is_trusted() {
    let project = Scratch::gated();
    project.remove(CACHE);
    project.remove(QUEUE);
    project.run(&["scan"]).exits(2).tells("no test files");
    for args in GATE_COMMANDS {
        project.run_without_writing(args).exits(2).tells("no test files");
    }
}

#[test]
fn a_path_that_matches_nothing_is_an_error() {
    let project = Scratch::gated();
    project.write("README.md", "");
    project
        .run(&["check", QUEUE, "tests/qeue.test.ts"])
        .exits(2)
        .tells("tests/qeue.test.ts: no such file");
    project.run(&["check", "test"]).exits(2).tells("no such file");
    project.run(&["scan", "README.md"]).exits(2).tells("README.md: no test files");
    project.run(&["scan", "--root", "tests", "../README.md"]).exits(2).tells("not in the project");
    project.run(&["scan", "--root", "nowhere"]).exits(2).tells("not a folder");
}
