//! Promises and futures that are made to be awaited, and are not.

use std::iter::successors;

use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Slot};
use crate::rules::{Context, Report};
use crate::semantics::Assertion;
use crate::vocabulary::{Meaning, words};

pub(super) fn reports<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    if cx.traits.concurrency == Concurrency::Channels {
        return Vec::new();
    }
    let checks = cx.assertions().filter(|it| is_statement(it.node) && is_async_check(cx, it));
    let checks = checks
        .map(|it| (it.node, "this check is asynchronous, and nothing waits for it", "await it"));
    let waits = cx.calls_to(&[Meaning::Wait]).filter_map(|it| dropped_wait(cx, it));
    let waits =
        waits.map(|it| (it, "this wait is not awaited, so the test goes straight on", "await it"));
    let lists = cx.calls_to(&[Meaning::MapEach]).filter(|it| is_unjoined_list(*it));
    let lists = lists.map(|it| {
        (
            it,
            "this makes a list of promises, and nothing waits for them",
            "await `Promise.all` of the list",
        )
    });
    let all = checks.chain(waits).chain(lists).filter(|it| !cx.is_switched_off(it.0));
    all.map(|(node, message, help)| Report::new(node, message, help)).collect()
}

fn is_statement(node: Node) -> bool {
    node.parent_if(Kind::Block).is_some() && node.slot() != Slot::Tail
}

fn is_async_check<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> bool {
    let names = || assertion.node.chain().filter(|it| it.is(Kind::Member)).map(Node::name);
    let is_on_promise = names().any(|it| words().promise_checks.has(it))
        && !names().any(|it| words().promise_enders.has(it));
    let runners = || cx.runners().iter();
    // A plan that the test waits for counts this check too, and a `try` expects it to throw at once.
    let is_provided_for = || {
        let body = cx.outline().runner_of(assertion.node).map(|it| it.body);
        body.into_iter().flat_map(Node::own_nodes).any(|it| words().plans.has(it.name()))
            || assertion
                .node
                .outwards()
                .any(|it| it.is(Kind::Try) && it.child(Slot::Handler).is_some())
    };
    if is_on_promise {
        runners().all(|it| !it.settles_matchers) && !is_provided_for()
    } else {
        cx.retrying_matcher(assertion.node).is_some() && runners().any(|it| it.has_async_matchers)
    }
}

/// The statement that builds a library's wait and drops it.
fn dropped_wait<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let callee = cx.callee(call);
    let whole =
        successors(Some(call), |it| it.as_receiver()).last().filter(|it| is_statement(*it))?;
    let is_handled = whole.chain().any(|it| words().promise_enders.has(it.name()));
    let is_of_page = || {
        cx.runners().iter().any(|it| it.has_async_matchers)
            && callee.rows(Meaning::Wait).any(|it| !it.options.is_empty())
    };
    let is_pending =
        callee.rows(Meaning::Wait).all(|it| !it.blocks) && (callee.is_described || is_of_page());
    (is_pending && !is_handled).then_some(whole)
}

/// `await items.map(async …)`, which waits for none of them.
fn is_unjoined_list(call: Node) -> bool {
    let is_of_library =
        call.receiver().is_some() && call.argument(1).is_some() && call.called_name() == "map";
    call.arguments().last().is_some_and(|it| it.is(Kind::Function) && it.has(Flags::ASYNC))
        && !is_of_library
        && (is_statement(call) || call.parent_if(Kind::Await).is_some_and(is_statement))
}
