//! The working tree, the index and a commit show the same files and the same configuration.

use crate::repository::*;
use crate::scratch::*;

const MAIL: &str = "mail/mail.test.js";

#[track_caller]
fn fails_in_every_mode(project: &Scratch) {
    project.run(&["check"]).exits(1);
    judged(project, 1).prints("mail opens");
}

#[test]
fn ignore_patterns_are_read_as_git_reads_them() {
    for in_git in [true, false] {
        let project = if in_git { branched() } else { Scratch::gated() };
        project
            .write(".gitignore", "*.{js,map}\n/*/local*\n!local-kept*\n")
            .write(MAIL, sleeper("mail"));
        project
            .write("tests/local.test.ts", sleeper("a"))
            .write("tests/local-kept.test.ts", sleeper("b"));
        project.run(&["check"]).exits(1).prints(MAIL).prints("local-kept").omits("local.test");
    }
}

#[test]
fn a_tracked_file_is_scanned_whatever_ignores_it() {
    for ignore_file in [".gitignore", ".git/info/exclude", ".config/git/ignore"] {
        let project = branched();
        project.write(ignore_file, "mail\n.config\n").write(MAIL, sleeper("mail"));
        passes_in_every_mode(&project);
        project.git(&["add", "--force", MAIL]).exits(0);
        fails_in_every_mode(&project);
    }
}

#[test]
fn git_says_whether_patterns_heed_case() {
    let project = branched();
    project.git(&["config", "core.ignoreCase", "true"]).exits(0);
    project.write(".gitignore", "MAIL\n").write(MAIL, sleeper("mail"));
    passes_in_every_mode(&project);
    project.git(&["config", "core.ignoreCase", "false"]).exits(0);
    fails_in_every_mode(&project);
}

#[test]
fn a_folder_whose_name_only_ends_in_node_modules_is_ordinary() {
    let project = branched_with(&[("tests/fake_node_modules/a.test.ts", &sleeper("mail"))]);
    project.write("README.md", "Jobs\n");
    passes_in_every_mode(&project).prints("1 file scanned");
}

#[test]
fn what_is_not_staged_has_no_say_in_the_hook() {
    let project = branched();
    project.write(MAIL, sleeper("mail")).git(&["add", MAIL]).exits(0);
    project.write(".gitignore", "mail\n").write(CONFIG, "exclude = ['mail']\n");
    project
        .write("mail/flakeratchet.toml", "")
        .git(&["add", "--force", "--intent-to-add", "mail/flakeratchet.toml"])
        .exits(0);
    project.run(&STAGED).exits(1).prints("mail opens");
}

#[test]
fn a_folder_that_its_repository_ignores_can_still_be_scanned() {
    let project = branched();
    project.write(".gitignore", "mail\n").write(MAIL, sleeper("mail"));
    project.run(&["scan", "--root", "mail"]).exits(0).prints("mail opens");
}

fn split_project() -> Scratch {
    let helper = "export const nap = (ms) => new Promise((r) => setTimeout(r, ms));\n";
    let test = format!(
        "import {{ nap }} from '../mail/tests/wait';\n{}",
        sleeper("job").replace(SLEEP, "  await nap(50);\n")
    );
    branched_with(&[
        (MAIL, &sleeper("mail")),
        ("mail/tests/wait.ts", helper),
        (QUEUE, &test),
        (CACHE, &sleeps(1)),
    ])
}

#[test]
fn files_outside_a_sparse_checkout_are_read_from_the_index() {
    let project = split_project();
    project.git(&["sparse-checkout", "set", "tests"]).exits(0);
    passes_in_every_mode(&project).prints("4 files scanned");
    project
        .write(CACHE, sleeps(0))
        .run(&["tighten"])
        .exits(2)
        .tells("git sparse-checkout add baselines");
    project.git(&["sparse-checkout", "add", "baselines"]).exits(0);
    project.run(&["tighten"]).exits(0).prints(CACHE).omits(QUEUE).omits(MAIL);
}

#[test]
fn what_a_partial_clone_has_not_fetched_lowers_nothing() {
    let (project, clone) = (split_project(), Scratch::new());
    project.git(&["config", "uploadpack.allowFilter", "true"]).exits(0);
    let url = format!("file://{}", project.path("").display());
    clone.git(&["clone", "--filter=blob:none", "--sparse", &url, "."]).exits(0);
    clone.git(&["sparse-checkout", "set", "tests", "baselines"]).exits(0);
    clone.run(&["check"]).exits(0);
    clone.write(CACHE, sleeps(0)).run(&["tighten"]).exits(0).prints(CACHE);
    for path in [MAIL, QUEUE] {
        assert_eq!(clone.entry(path, SLEEP_RULE).as_deref(), Some("1"));
    }
}

#[cfg(unix)]
#[test]
fn a_configuration_and_a_baseline_can_be_links() {
    use std::os::unix::fs::symlink;
    let project = Scratch::new();
    project.write("shared/gate.toml", "min-delay-ms = 10\n").write("shared/debt/.keep", "");
    project.write("app/tests/a.test.ts", sleeps(1));
    symlink("../shared/gate.toml", project.path("app/flakeratchet.toml")).unwrap();
    symlink("../shared/debt", project.path("app/baselines")).unwrap();
    project.run_in("app", &["init"]).exits(0);
    let project = on_branch(project);
    let in_every_mode = |code| {
        project.git(&["add", "--all"]).exits(0);
        [&["check"][..], &STAGED, &AGAINST].map(|args| project.run_in("app", args).exits(code))
    };
    project.write("app/tests/b.test.ts", sleeper("brief").replace("50", "5"));
    in_every_mode(0);
    project.write("shared/gate.toml", "min-delay-ms = 100\n");
    project.run_in("app", &STAGED).exits(0);
    for run in in_every_mode(1) {
        run.prints("`min-delay-ms`");
    }
}
