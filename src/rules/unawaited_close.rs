use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "unawaited-close",
    summary: "the next test starts while the server and its connections are still closing",
    doc: include_str!("../../rules/unawaited-close/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::TypeScript],
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let closes = cx.nodes(Kind::Call).filter(|it| cx.is_unawaited_close(*it));
    let reports = closes.map(|call| {
        Report::new(
            call,
            "the teardown does not wait for this server to close",
            "close its clients, then `await once(server.close(), 'close')`",
        )
    });
    reports.collect()
}
