use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "unordered-assert",
    summary: "a hash map gives its entries in a different order on each run",
    doc: include_str!("../../rules/unordered-assert/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::Rust, Language::Go],
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let reports = cx.assertions_in_tests().filter_map(|(assertion, _)| {
        let walk = cx.hash_order_behind(&assertion)?;
        let report = Report::new(
            assertion.node,
            "this expects one order from a hash map, which has none",
            "sort the list before comparing it, or compare without regard to order",
        );
        Some(report.see(walk.place(), "the order comes from here"))
    });
    reports.collect()
}
