//! A close that nothing waits for.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "unawaited-close",
    summary: "the next test starts while the server and its connections are still closing",
    doc: include_str!("../../rules/unawaited-close/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::TypeScript],
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let closes = cx.calls_to(&[Meaning::BeginClose]).filter(|it| is_unawaited_close(cx, *it));
    let reports = closes.map(|call| {
        Report::new(
            call,
            "the teardown does not wait for this server to close",
            "close its clients, then `await once(server.close(), 'close')`",
        )
    });
    reports.collect()
}

/// Whether a close is in a teardown hook that has no way to learn that it has finished.
fn is_unawaited_close<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let hook = cx.outline().runner_of(call).filter(|it| it.is_hook() && !it.sets_up());
    let hears_close = |it: Node| it.is(Kind::Text) && words().close_events.has(it.name());
    let drops_connections = |it: Node| words().connection_droppers.has(it.name());
    hook.is_some_and(|hook| {
        // With no test or teardown to follow, nothing can meet the server while it closes.
        let is_last_of_file = hook.kind == Meaning::AfterAll
            && cx.outline().around(hook.node).skip(1).all(|it| !it.is_test())
            && cx.outline().around(hook.node).nth(1).is_none_or(|suite| {
                cx.outline().cases.iter().all(|it| !suite.node.precedes(it.node))
            });
        let mut later =
            cx.outline().cases.iter().filter(|it| hook.node.precedes(it.node) && !is_last_of_file);
        later.any(|it| it.is_test() || it.is_hook() && !it.sets_up())
            && !hook.body.subtree().any(|it| hears_close(it) || drops_connections(it))
    })
}
