use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "proxy-wait",
    summary: "the object that was waited for can be ready before the one that is asserted on",
    doc: include_str!("../../rules/proxy-wait/README.md"),
    tier: Tier::Off,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let reports = cx.proxies().into_iter().map(|proxy| {
        let (watched, asserted) = (proxy.watched.name(), proxy.asserted.name());
        let message =
            format!("this waits on `{watched}`, and the test then asserts on `{asserted}`");
        Report::new(proxy.wait, message, format!("wait on `{asserted}` itself"))
            .see(proxy.assertion.place(), "this may not hold yet")
    });
    reports.collect()
}
