use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "untracked-quarantine",
    summary: "a flaky test that is skipped with no issue is forgotten, and so is its cause",
    doc: include_str!("../../rules/untracked-quarantine/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let report = |call| {
        Report::new(
            call,
            "the test is skipped as flaky, and no issue tracks it",
            "fix the test, or put an issue's link or number beside the skip",
        )
    };
    cx.nodes(Kind::Call).filter(|it| cx.is_untracked_quarantine(*it)).map(report).collect()
}
