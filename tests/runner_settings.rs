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
