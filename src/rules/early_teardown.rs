//! A teardown that runs while other parts of the test are still at work.

use super::{Context, Report, Rule, Tier};
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::semantics::{Case, is_discarded};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "early-teardown",
    summary: "what is still running loses its server, its files or its test",
    doc: include_str!("../../rules/early-teardown/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::TypeScript, Language::Go],
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let tests = cx.outline().cases.iter().filter(|it| it.is_test());
    let parallel: Vec<_> =
        cx.calls_to(&[Meaning::Parallel]).filter_map(|it| cx.outline().runner_of(it)).collect();
    let deferred = parallel.iter().flat_map(|it| deferred_too_soon(cx, it));
    let ended = tests.filter(|it| it.body.child(Slot::Param).is_some() && !cx.traits.checks_go_on);
    deferred.chain(ended.flat_map(|it| ended_too_soon(cx, it))).collect()
}

/// A parallel subtest starts only once the function that declares it has returned.
fn deferred_too_soon<'a>(cx: &Context<'a>, subtest: &Case<'a>) -> Vec<Report<'a>> {
    let parent = subtest.parent.and_then(|it| cx.outline().case(it));
    let own = parent.into_iter().flat_map(|it| it.body.own_nodes());
    let report = |defer: Node<'a>| {
        let used = torn_down(defer)
            .flat_map(|it| made_with(it))
            .flat_map(Node::uses)
            .find(|it| subtest.body.contains(*it) && !is_only_read(cx, *it))?;
        let report = Report::new(
            defer,
            "this runs before the parallel subtests that depend on it",
            "use `t.Cleanup` in place of `defer`",
        );
        Some(report.see(used.place(), "a parallel subtest uses it here"))
    };
    own.filter(|it| words().deferrals.has(it.called_name())).filter_map(report).collect()
}

/// A field that is handed on by itself may well outlast its owner.
fn is_only_read<'a>(cx: &Context<'a>, name: Node<'a>) -> bool {
    name.parent_if(Kind::Member).is_some_and(|it| {
        cx.where_used(it).slot() == Slot::Argument
            && !words().addresses.is_word_of(it.name())
            && !words().destinations.is_word_of(it.name())
    })
}

/// The variables that a deferred function closes, removes or calls.
fn torn_down(defer: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let calls = defer
        .subtree()
        .filter(|it| it.is(Kind::Call) && words().teardowns.is_word_of(it.called_name()));
    let names = calls.flat_map(|call| {
        // `pool.Release(item)` leaves the pool as it is.
        let item = call.argument(0);
        let is_kept = item.is_some() && words().hand_backs.is_word_of(call.called_name());
        call.chain().last().filter(|_| !is_kept).into_iter().chain(item)
    });
    names
        .filter_map(Node::declaration)
        .filter(|it| it.is(Kind::Bind) && !it.has(Flags::IMPORTED) && it.param().is_none())
}

/// A variable, and for a function that cleans up, the results that came with it.
fn made_with(variable: Node<'_>) -> Vec<Node<'_>> {
    let is_called = variable.uses().any(|it| it.as_callee().is_some());
    let group = variable.parent_if(Kind::Array).filter(|_| is_called);
    group.map_or(vec![variable], |it| {
        it.children().filter(|it| !words().names_error(it.name())).collect()
    })
}

/// Calls that are started side by side, of which only one ends the test.
fn ended_too_soon<'a>(cx: &Context<'a>, test: &Case<'a>) -> Vec<Report<'a>> {
    let report = |call: Node<'a>| {
        let end = call
            .arguments()
            .flat_map(|it| {
                it.own_nodes().chain(it.child(Slot::Body).into_iter().flat_map(Node::own_nodes))
            })
            .find(|it| ends(cx, test, *it))?;
        let is_sibling = |it: &Node<'a>| {
            *it != call && it.callee().zip(call.callee()).is_some_and(|(a, b)| a.same_code(b))
        };
        let siblings: Vec<_> = call.parent()?.children().filter(is_sibling).collect();
        let is_left = |it: &&Node<'a>| {
            end.parent() == Some(call) && it.argument(end.index()).is_none()
                || it.arguments().any(|it| it.is(Kind::Function) && cx.asserts(it))
        };
        let left = siblings.iter().find(is_left).filter(|_| {
            !siblings.iter().flat_map(|it| it.subtree()).any(|it| ends(cx, test, it))
        })?;
        let report = Report::new(
            call,
            "only this call ends the test, and its sibling may not have finished",
            "wait for all of them, with `Promise.all` or a countdown",
        );
        Some(
            report
                .see(end.place(), "the test ends here")
                .see(left.place(), "nothing waits for this"),
        )
    };
    test.body
        .subtree()
        .filter(|it| it.is(Kind::Call) && is_independent(cx, *it))
        .filter_map(report)
        .collect()
}

/// A statement that calls a free function. Calls on one object, or through one agent, may well keep their order.
fn is_independent<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let is_free = |root: Node<'a>| {
        let is_module = root
            .declaration()
            .and_then(|it| it.enclosing(Kind::Let)?.value())
            .is_some_and(|it| it.chain().any(|it| it.is(Kind::Import)) && !it.is(Kind::Call));
        is_module || cx.function(root).is_some()
    };
    let shares_line = |it: Node| it.is(Kind::Property) && words().diverting_options.has(it.name());
    call.parent_if(Kind::Block).is_some()
        && call.chain().last().is_some_and(is_free)
        && call.chain().skip(1).all(|it| !it.is(Kind::Call))
        && !cx.callee(call).is_for_testing()
        && !call.own_nodes().any(shares_line)
        && words().requests.is_word_of(call.called_name())
}

/// Whether a node tells the runner that the test is over, or stops the test's server.
fn ends<'a>(cx: &Context<'a>, test: &Case<'a>, node: Node<'a>) -> bool {
    let is_param = |it: Node<'a>| {
        it.declaration().and_then(Node::param).and_then(Node::parent) == Some(test.body)
    };
    let has_plan = || {
        cx.runners().iter().any(|it| it.waits_for_plan)
            && test.body.own_nodes().any(|it| words().plans.has(it.called_name()))
    };
    match node.receiver().filter(|_| node.is(Kind::Call) && is_discarded(node)) {
        Some(handle) if is_param(handle) => {
            words().test_enders.has(node.called_name()) && !has_plan()
        }
        Some(server) => {
            let listens =
                |it: Node<'a>| it.as_receiver().is_some_and(|it| cx.calls(it, Meaning::Bind));
            cx.calls(node, Meaning::Close)
                && server.declaration().is_some_and(|it| it.uses().any(listens))
        }
        None => is_param(node) && words().done_callbacks.has(node.name()),
    }
}
