//! Findings in configuration files that cannot hold the markers of a case.

mod support;

use support::Project;

fn reported_lines(settings: &str) -> Vec<u32> {
    let mut project = Project::default();
    project.insert("Cargo.toml", "[package]\nname = \"example\"\n");
    project.insert("tests/it.rs", "#[test]\nfn works() {}\n");
    project.insert(".config/nextest.toml", settings);
    project.scan().findings.iter().map(|it| it.place.line).collect()
}

#[test]
fn nextest_retries_are_reported_unless_zero() {
    assert_eq!(reported_lines("[profile.ci]\nretries = 2\n"), [2]);
    assert_eq!(reported_lines("[profile.ci]\nretries = { delay = \"1s\", count = 2 }\n"), [2]);
    assert!(reported_lines("[profile.ci]\n# retries = 2\nretries = 0\n").is_empty());
}

#[test]
fn retries_that_still_fail_the_run_are_not_reported() {
    let strict = "[profile.ci]\nretries = 2\nflaky-result = \"fail\"\n";
    assert_eq!(reported_lines(&format!("{strict}[profile.night]\nretries = 2\n")), [5]);
    let inherited =
        "[profile.default]\nflaky-result = \"fail\"\n[[profile.ci.overrides]]\nretries = 2\n";
    assert!(reported_lines(inherited).is_empty());
}

#[test]
fn tests_that_are_run_apart_do_not_change_state_in_parallel() {
    let test =
        |name| format!("#[test]\nfn {name}() {{ std::env::set_var(\"SHOP\", \"{name}\"); }}\n");
    let count = |path, settings| {
        let mut project = Project::default();
        project.insert("Cargo.toml", "[package]\nname = \"example\"\n");
        project.insert("tests/it.rs", &(test("east") + &test("west")));
        project.insert(path, settings);
        project.scan().findings.iter().filter(|it| it.rule == "parallel-state-change").count()
    };
    assert_eq!(count("Makefile", "test:\n\tcargo test\n"), 2);
    assert_eq!(count("Makefile", "test:\n\tcargo test -- --test-threads=1\n"), 0);
    assert_eq!(count(".config/nextest.toml", ""), 0);
}
