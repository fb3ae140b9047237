//! Gated, advisory and off.

use crate::scratch::{BASELINE, CONFIG, QUEUE, SLEEP_RULE, Scratch, sleeps};

const ADVISORY: &str = "[rules]\nsleep-before-assert = 'advisory'\nunlabelled-wait = 'off'\n";

#[test]
fn an_advisory_rule_is_listed_but_not_counted_until_it_is_switched_on_and_adopted() {
    let project = Scratch::with_tests();
    project.write(CONFIG, ADVISORY).run(&["init"]).exits(0);
    assert!(!project.read(BASELINE).contains(SLEEP_RULE));
    project.write(QUEUE, sleeps(3));
    project.run(&["scan"]).exits(0).prints("sleep-before-assert, advisory");
    assert_eq!(project.run(&["scan", "--format", "json"]).json()["findings"][0]["advisory"], true);
    project.run(&["check"]).exits(0).omits("not gated yet");

    project.edit(CONFIG, "advisory", "on");
    project.run(&["check"]).exits(0).tells("not gated yet");
    project.run(&["accept", "--reason", "adopted"]).exits(0);
    project.write(QUEUE, sleeps(4)).run(&["check"]).exits(1);
}

#[test]
fn making_a_gated_rule_advisory_hides_its_debt() {
    let project = Scratch::gated();
    project.write(CONFIG, "[rules]\nsleep-before-assert = 'advisory'\n");
    project.run(&["check"]).exits(1).prints("hidden");
}

#[test]
fn rules_shows_each_tier_and_language() {
    let project = Scratch::with_tests();
    let listed = project.write(CONFIG, ADVISORY).run(&["rules"]).exits(0).stdout;
    let words = |id| {
        listed
            .lines()
            .find(|it| it.starts_with(id))
            .unwrap()
            .split_whitespace()
            .skip(1)
            .take(4)
            .collect::<Vec<_>>()
    };
    assert_eq!(words(SLEEP_RULE), ["advisory", "ts", "rust", "go"]);
    assert_eq!(words("hardcoded-port")[0], "gated");
    assert_eq!(words("proxy-wait")[0], "off");
}
