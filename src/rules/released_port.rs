use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "released-port",
    summary: "anything may take the port between the close and its next use",
    doc: include_str!("../../rules/released-port/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let released = cx.nodes(Kind::Call).filter_map(|it| cx.released_port(it));
    let reports = released.map(|it| {
        Report::new(
            it.bind,
            "this listener is closed, and its port is used afterwards",
            "keep the listener and hand it over, or let the server bind port 0 itself",
        )
        .at_last_link()
        .see(it.used.place(), "the port is no longer reserved for this use")
    });
    reports.collect()
}
