//! `scan --rule` and `scan --summary`.

use crate::scratch::*;

fn rules_listed(project: &Scratch, args: &[&str]) -> Vec<String> {
    let report = project.run(&[&["scan", "--format", "json"], args].concat()).exits(0).json();
    let findings = report["findings"].as_array().expect("a list of findings");
    findings.iter().map(|it| it["rule"].as_str().expect("a rule").to_owned()).collect()
}

#[test]
fn only_the_named_rules_are_listed() {
    let project = Scratch::with_tests();
    assert_eq!(rules_listed(&project, &["--rule", SLEEP_RULE]), [SLEEP_RULE; 3]);
    let both = ["--rule", "unlabelled-wait", "--rule", SLEEP_RULE, CACHE];
    assert_eq!(rules_listed(&project, &both), [SLEEP_RULE, "unlabelled-wait"]);
}

#[test]
fn a_named_rule_runs_even_if_it_is_off() {
    let project = Scratch::with_tests();
    project.write(CONFIG, "[rules]\nsleep-before-assert = 'off'\n");
    let run = project.run(&["scan", "--rule", SLEEP_RULE]).exits(0);
    run.prints("3 sleep-before-assert (advisory)").omits("unlabelled-wait");
}

#[test]
fn an_override_cannot_bring_another_rule_back() {
    let project = Scratch::with_tests();
    let rules = "{ unlabelled-wait = 'on', sleep-before-assert = 'off' }";
    project.write(CONFIG, format!("[[overrides]]\npaths = ['{QUEUE}']\nrules = {rules}\n"));
    assert_eq!(rules_listed(&project, &["--rule", SLEEP_RULE]), [SLEEP_RULE]);
}

#[test]
fn a_misspelt_rule_is_refused() {
    let run = Scratch::with_tests().run(&["scan", "--rule", "sleep-before-asert"]).exits(2);
    run.tells("unknown rule `sleep-before-asert`").tells("`sleep-before-assert`");
}

#[test]
fn a_summary_has_counts_and_no_code() {
    let project = Scratch::with_tests();
    let run = project.run(&["scan", "--summary"]).exits(0).omits("setTimeout");
    run.prints(&format!("4 {QUEUE}")).prints("6 findings").prints("3 unlabelled-wait");
    project.run(&["scan", "--summary", "--rule", SLEEP_RULE]).prints(&format!("2 {QUEUE}"));
    project.run(&["scan", "--summary", "--format", "json"]).exits(2).tells("prints text");
}
