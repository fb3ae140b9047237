use super::{Context, Report, Rule, Tier};
use crate::model::Language;
use crate::remedy::Site;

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
        .filter(|name| !cx.is_in_shared_helper(*name) && !cx.is_switched_off(*name));
    sleeps
        .map(|name| {
            Report::new(
                name,
                format!("`{}` is another function that only sleeps", name.name()),
                match Site::at(cx, name).sleep() {
                    Some(sleep) => format!("delete it, and use {sleep}"),
                    None => "keep one copy in a shared test module, and import that".to_owned(),
                },
            )
        })
        .collect()
}
