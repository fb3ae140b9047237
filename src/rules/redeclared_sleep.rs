use super::{Context, Report, Rule, Tier, remedy};
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "redeclared-sleep",
    summary: "every private copy of sleep makes the next fixed delay easy to write and hard to find",
    doc: include_str!("../../rules/redeclared-sleep/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let sleeps = cx
        .declared_sleeps()
        .into_iter()
        .filter(|(name, ms)| *ms != Some(0.0) && !cx.is_in_shared_helper(*name));
    sleeps
        .map(|(name, _)| {
            Report::new(
                name,
                format!("`{}` is another function that only sleeps", name.name()),
                format!("delete it, and use {}", remedy::sleep(cx, name)),
            )
        })
        .collect()
}
