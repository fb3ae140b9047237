use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Language, Node};

pub(crate) const RULE: Rule = Rule {
    id: "retry-mask",
    summary: "a test that passes on its second try hides the race that failed the first",
    doc: include_str!("../../rules/retry-mask/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

pub(crate) const MESSAGE: &str = "the runner retries failed tests here, which hides flakes";
pub(crate) const HELP: &str = "remove the retries, and fix the tests that then fail";

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    cx.retries_in_tests().into_iter().map(report).collect()
}

/// The scan uses this for a runner's configuration too.
pub(crate) fn report(node: Node<'_>) -> Report<'_> {
    Report::new(node, MESSAGE, HELP).at_last_link()
}
