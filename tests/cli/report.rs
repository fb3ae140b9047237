//! `report`. What the page does in a browser is tested in `tests/browser/`.

use crate::scratch::{BASELINE, QUEUE, SYNTAX_ERROR, Scratch, sleeps};

const MARKDOWN: &[&str] = &["report", "--format", "markdown"];

#[test]
fn it_needs_no_configuration_and_gives_the_same_page_each_time() {
    let project = Scratch::with_tests();
    let page = project.run(&["report"]).exits(0).prints("6 findings in 2 of 2");
    project.run(&["report", "--output", "audit.html"]).exits(0).tells("wrote audit.html");
    assert_eq!(project.read("audit.html"), page.stdout);
    let summary = project.run(MARKDOWN).exits(0).prints("150 ms asleep, from the 3 of 3 pauses");
    project.run(&["report", "--output", "audit.md"]).exits(0);
    assert_eq!(project.read("audit.md"), summary.stdout);
    project.run(&["report", "--output", "no/such.html"]).exits(2).tells("cannot write");
}

#[test]
fn a_shared_fix_is_listed_after_the_riskier_sites() {
    let project = Scratch::with_tests();
    let copy = sleeps(0) + "const nap = (ms) => new Promise((r) => setTimeout(r, ms));\n";
    project.write("tests/a.test.ts", &copy).write("tests/deep/b.test.ts", &copy);
    let run = project.run(MARKDOWN).exits(0).prints(r"1. **1 site** (sleep\-before\-assert)");
    run.prints("3. **2 findings in 2 files**").prints("2 private copies");
}

#[test]
fn reasons_and_owners_are_listed_as_text() {
    let project = Scratch::gated();
    let allow = "  // flakeratchet: allow(unlabelled-wait) a <b>slow</b> | disk\n  await";
    project.write(QUEUE, sleeps(4).replacen("  await", allow, 1));
    project.run(&["accept", "--reason", "until the rewrite"]).exits(0);
    project.write("CODEOWNERS", "/tests/queue.test.ts @queues\n");
    let run = project.run(MARKDOWN).exits(0).prints(r"a \<b\>slow\<\/b\> \| disk");
    run.prints("until the rewrite").prints("@queues |").prints(r"no owner\) | 2 | 0 |");
    project.run(&["report"]).exits(0).prints("until the rewrite").omits("<b>slow");
}

#[test]
fn unreadable_files_are_listed_in_a_report_that_is_still_written() {
    let project = Scratch::gated();
    project.write("tests/broken.test.ts", SYNTAX_ERROR).write(BASELINE, "[[[");
    project.run(&["report", "--output", "audit.html"]).exits(2);
    let page = project.read("audit.html");
    assert!(page.contains("tests/broken.test.ts") && page.contains(BASELINE));
    project.run(MARKDOWN).exits(2).prints("may be too low").prints("Could not be read");
}

#[test]
fn the_trend_comes_from_the_baseline_or_from_scans() {
    let project = Scratch::gated();
    project.git(&["init"]).exits(0);
    project.commit();
    project.write(QUEUE, sleeps(0)).run(&["tighten"]).exits(0);
    project.commit();
    project.run(MARKDOWN).exits(0).prints("went from 6 on").prints("the baseline at 2 commits");
    project
        .run(&["report", "--history", "2"])
        .exits(0)
        .prints(" to 2 on 2096-10-02")
        .prints("<svg");
}

#[test]
fn a_project_in_a_subfolder_has_the_owners_that_the_repository_names() {
    let project = Scratch::new();
    project.git(&["init"]).exits(0);
    project.write(format!("apps/shop/{QUEUE}"), sleeps(1));
    project.write(".github/CODEOWNERS", "/apps/shop/ @shop\n/tests/ @other\n");
    let run = project.run(&["report", "--root", "apps/shop", "--format", "markdown"]).exits(0);
    run.prints("@shop | 2 |").omits("@other");
}
