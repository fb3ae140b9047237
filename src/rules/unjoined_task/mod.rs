//! Tasks and promise chains whose assertions the test does not wait for.

mod dropped;

use super::{Context, Report, Rule, Tier};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::semantics::is_discarded;
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "unjoined-task",
    summary: "the test can end before the task has made its assertion",
    doc: include_str!("../../../rules/unjoined-task/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let help = match cx.file.language {
        Language::TypeScript => "await the promise; in place of `forEach`, use `for … of`",
        Language::Rust => "keep the handle, join or await it, and unwrap the result",
        Language::Go => {
            "wait for it with a `sync.WaitGroup`, or send the value back and assert in the test"
        }
    };
    let reports =
        cx.calls_to(&[Meaning::Spawn, Meaning::Then, Meaning::Inline]).filter_map(|call| {
            let assertion = unjoined_assertion(cx, call)?;
            let report =
                Report::new(call, "this task asserts or logs, and nothing waits for it", help);
            Some(
                report
                    .at_last_link()
                    .see(assertion.place(), "this may run after the test has ended"),
            )
        });
    let late = cx.calls_to(&[Meaning::Spawn]).filter_map(|it| late_count(cx, it)).map(|call| {
        Report::new(
            call,
            "the wait group is counted up inside the task, so the wait may return before the task starts",
            "count it up before the task is started",
        )
    });
    reports.chain(late).chain(dropped::reports(cx)).collect()
}

/// Where a task adds itself to a group that nothing else holds open.
fn late_count<'a>(cx: &Context<'a>, spawn: Node<'a>) -> Option<Node<'a>> {
    let task = spawn.argument(0)?;
    let count = task.own_nodes().find(|it| cx.calls(*it, Meaning::CountUp))?;
    let group = count.receiver()?.declaration().filter(|it| !task.contains(*it))?;
    let mut calls = group.uses().filter_map(Node::as_receiver);
    let is_counted_first = |it: Node<'a>| it.precedes(task) && cx.calls(it, Meaning::CountUp);
    let counts_itself = task.subtree().any(|it| {
        cx.calls(it, Meaning::Signal) && it.receiver().and_then(Node::declaration) == Some(group)
    });
    (counts_itself && !calls.any(is_counted_first)).then_some(count)
}

/// An assertion that a call sets going and that nothing waits for.
fn unjoined_assertion<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let row = cx.callee(call).first_of(&[Meaning::Spawn, Meaning::Then, Meaning::Inline])?;
    let task = call.argument(0).filter(|it| it.is(Kind::Function))?;
    let is_loose = match row.is {
        Meaning::Spawn => is_detached(cx, call),
        Meaning::Then => is_left_behind(cx, call),
        _ => row.blocks && is_ignored_by_caller(cx, task) && is_left_behind(cx, call),
    };
    if !is_loose || task.subtree().any(|it| signals(cx, it, task)) {
        return None;
    }
    let is_in_test = || cx.outline().runner_of(call).is_some_and(|it| it.is_test());
    // A task that is one call is there to act, and the test goes on to wait for the effect.
    let is_one_call = task.child(Slot::Body).is_some_and(|it| {
        it.children().count() == 1
            && it.children().all(|it| it.is(Kind::Call) && cx.callee(it).function().is_some())
    });
    let is_followed = || call.statement().following().next().is_some();
    closing_assertion(cx, task)
        .filter(|_| is_in_test() && !(is_one_call && is_followed()))
        .or_else(|| closing_log(cx, task))
}

/// A log through the test's handle, with which a task ends or which it repeats until it ends.
fn closing_log<'a>(cx: &Context<'a>, task: Node<'a>) -> Option<Node<'a>> {
    let last = task.child(Slot::Body)?.children().last()?;
    let is_through_handle = |it: &Node<'a>| {
        let handle =
            it.receiver().and_then(Node::declaration).and_then(|it| it.parent()?.child(Slot::Type));
        cx.calls(*it, Meaning::Log)
            && handle.is_some_and(|it| words().test_handle_types.has(it.name()))
    };
    // A server's loop ends in an error once the test has closed it.
    let serves = || task.own_nodes().any(|it| cx.calls(it, Meaning::Start));
    let is_usual = |branch: Node<'a>| {
        branch.child(Slot::Condition).is_some_and(|it| it.op() == Op::NotEqual) && serves()
    };
    let is_sure = |it: &Node<'a>| {
        it.outwards().filter(|it| it.is(Kind::If) || it.is(Kind::Arm)).all(is_usual)
    };
    last.own_nodes().filter(is_sure).find(is_through_handle).filter(|_| cx.traits.checks_go_on)
}

/// Whether no handle, group or scope keeps hold of a spawned task.
fn is_detached<'a>(cx: &Context<'a>, spawn: Node<'a>) -> bool {
    let owner = spawn.receiver().and_then(Node::declaration);
    let has_owner = owner.is_some_and(|it| it.is(Kind::Bind) && !it.has(Flags::IMPORTED))
        || spawn.chain().skip(1).any(|it| it.is(Kind::Call) || it.is(Kind::This));
    let is_supervised = |it: Node<'a>| {
        cx.calls(it, Meaning::FakeClock)
            || it.is(Kind::Call) && words().supervisors.has(it.called_name())
    };
    is_discarded(spawn)
        && !has_owner
        && !words().group_spawns.has(spawn.called_name())
        && !spawn.ancestors().any(is_supervised)
}

/// Whether a callback goes on after the synchronous call that runs it has returned.
fn is_ignored_by_caller<'a>(cx: &Context<'a>, callback: Node<'a>) -> bool {
    cx.traits.concurrency == Concurrency::Promises
        && callback.own_nodes().any(|it| it.is(Kind::Await))
}

/// Whether a test ends without waiting for this promise, or for anything else.
fn is_left_behind<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let chain = std::iter::successors(Some(call), |it| it.as_receiver()).last().unwrap_or(call);
    if !chain.parent().is_some_and(|it| it.is(Kind::Block)) || !is_discarded(chain) {
        return false;
    }
    let Some(test) = cx.outline().runner_of(call).map(|it| it.body) else { return false };
    let waits =
        |it: Node<'a>| matches!(it.kind(), Kind::Await | Kind::Return) && chain.precedes(it);
    // Through a parameter, the test can tell its runner when it is done.
    let can_end_later =
        test.all(Slot::Param).filter_map(|it| it.child(Slot::Target)).any(|it| it.is(Kind::Bind));
    call.enclosing(Kind::Function) == Some(test)
        && !can_end_later
        && !test.own_nodes().any(waits)
        // A `then` on an object that queues its commands is one of them.
        && !cx.nodes(Kind::Name).any(|it| words().command_queues.has(it.name()))
}

/// Whether a node of a task may tell the test how far the task has come.
fn signals<'a>(cx: &Context<'a>, node: Node<'a>, task: Node<'a>) -> bool {
    let is_outside = |name: Node<'a>| name.declaration().is_some_and(|it| !task.contains(it));
    match node.kind() {
        Kind::Assign => node.all(Slot::Target).flat_map(Node::chain).any(is_outside),
        Kind::Call => {
            let callee = cx.callee(node);
            let is_callback = node.callee().and_then(Node::declaration).is_some_and(|it| {
                it.is(Kind::Bind)
                    && !it.has(Flags::IMPORTED)
                    && it.enclosing(Kind::Function).is_some()
                    && !(task.contains(it) && callee.function().is_some())
            });
            is_callback && cx.assertion_by(node).is_none()
                || callee.is_any(&[Meaning::Signal, Meaning::Lock])
        }
        _ => false,
    }
}

/// An assertion that is the last thing that a task does, so that no later effect vouches for it.
fn closing_assertion<'a>(cx: &Context<'a>, task: Node<'a>) -> Option<Node<'a>> {
    let body = task.child(Slot::Body)?;
    let last = if body.is(Kind::Block) { body.children().last()? } else { body };
    let assertion = last.chain().find_map(|it| cx.assertion_by(it))?;
    (!assertion.incidental
        && !only_reports_errors(
            cx,
            if last.contains(assertion.node) { last } else { assertion.node },
            assertion.subject?,
        ))
    .then_some(last)
}

/// Whether a check only says that the task's own work succeeded, as a server's or a peer's does.
/// The test waits for the effect of that work.
fn only_reports_errors(cx: &Context, check: Node, subject: Node) -> bool {
    let is_set_there = |it: Node| {
        check.is(Kind::If)
            && check.child(Slot::Other).is_some_and(|first| {
                first.subtree().any(|name| name.slot() == Slot::Target && name.name() == it.name())
            })
            && check
                .child(Slot::Condition)
                .is_some_and(|it| it.children().any(|it| it.is(Kind::Null)))
    };
    let is_error = |it: Node| words().names_error(it.name()) || is_set_there(it);
    let is_about_success =
        [check, subject].iter().any(|it| words().success_checks.is_in(it.called_name()));
    match cx.traits.concurrency {
        Concurrency::Channels => is_about_success || subject.subtree().any(is_error),
        Concurrency::Futures => is_about_success || check.is(Kind::If),
        Concurrency::Promises => false,
    }
}
