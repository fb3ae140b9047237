use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "external-network",
    summary: "the test fails whenever the host, or the way to it, is slow or down",
    doc: include_str!("../../rules/external-network/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let report = |call| {
        let message = format!("the test connects to the public host {}", cx.public_host(call)?);
        Some(Report::new(
            call,
            message,
            "serve the response from a local server on port 0, or mock the route",
        ))
    };
    cx.nodes(Kind::Call).filter_map(report).collect()
}
