//! The formats that programs read.

use crate::scratch::{BINARY, CACHE, QUEUE, Run, SYNTAX_ERROR, Scratch, sleeps};

#[test]
fn the_exit_code_is_the_same_in_every_format() {
    let project = Scratch::gated();
    for (text, code) in [(sleeps(1), 0), (sleeps(2), 1), (sleeps(0), 1), (SYNTAX_ERROR.into(), 2)] {
        project.write(CACHE, text);
        for format in ["text", "json", "github", "sarif", "gitlab"] {
            project.run(&["check", "--format", format]).exits(code);
            project.run(&["scan", "--format", format]).exits(if code == 2 { 2 } else { 0 });
        }
        let report = project.run(&["check", "--format", "json"]).json();
        assert_eq!(report["verdict"]["holds"], code == 0);
    }
}

#[test]
fn github_annotates_failures_only_and_within_its_limit() {
    let project = Scratch::gated();
    let check = || project.run(&["check", "--format", "github"]);
    check().exits(0).omits("::");
    project.write(CACHE, sleeps(0));
    check().prints("::error file=tests/cache.test.ts,title=below-baseline::").prints("tighten");
    project.write(CACHE, sleeps(1)).write("tests/new.test.ts", sleeps(6));
    let run = check().omits(QUEUE).prints("::2 more").prints("tests/new.test.ts:43: ");
    assert_eq!(run.stdout.matches("::error ").count(), 10);
}

#[test]
fn a_test_name_stays_text_on_github() {
    let project = Scratch::new();
    let text = sleeps(1).replace("drains", r"\n::warning::x ##[group] 5% <b>|");
    project.write("tests/a,b.test.ts", text).write("summary.md", "earlier\n");
    let mut command = project.command(BINARY, &["scan", "--format", "github"]);
    let run = Run::of(command.env("GITHUB_STEP_SUMMARY", "summary.md")).prints("5%25");
    for line in run.stdout.lines().filter(|it| it.starts_with("::") || it.contains("##[")) {
        assert!(line.starts_with("::warning file=tests/a%2Cb.test.ts,line=8,"), "{line}");
    }
    let summary = project.read("summary.md");
    assert!(summary.starts_with("earlier\n") && summary.contains(r"\<b\>\|"), "{summary}");
    Run::of(command.env("GITHUB_STEP_SUMMARY", "tests")).exits(0).tells("job summary");
}

#[test]
fn paths_start_at_the_repository() {
    let project = Scratch::new();
    project.git(&["init"]).exits(0);
    project.write("my app/tests/a.test.ts", sleeps(1));
    let scan = |format| project.run(&["scan", "--root", "my app", "--format", format]).exits(0);
    scan("github").prints("file=my app/tests/a.test.ts,");
    scan("sarif").prints(r#""uri":"my%20app/tests/a.test.ts""#);
    let report = scan("gitlab").json();
    assert_eq!(report[0]["location"]["path"], "my app/tests/a.test.ts");
    assert_ne!(report[0]["fingerprint"], report[1]["fingerprint"]);
}

#[test]
fn a_check_has_one_base_and_then_no_paths() {
    for args in [["--staged", "--against=main"], ["--staged", CACHE], ["--against=main", CACHE]] {
        Scratch::new().run(&["check", args[0], args[1]]).exits(2).tells("cannot be used with");
    }
}

#[test]
fn completions_need_no_project() {
    Scratch::new().run(&["completions", "bash"]).exits(0).prints("--staged");
}
