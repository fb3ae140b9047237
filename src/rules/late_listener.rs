//! A wait for an event that starts only once its cause has been awaited.

use super::{Context, Report, Rule, Tier};
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::semantics::operand;
use crate::vocabulary::{Meaning, words, words_of};

pub(super) const RULE: Rule = Rule {
    id: "late-listener",
    summary: "the event can come before anything listens for it, and the wait then never ends",
    doc: include_str!("../../rules/late-listener/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::TypeScript],
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let waits = cx.calls_to(&[Meaning::NextEvent, Meaning::Promise]);
    let reports = waits.filter_map(|wait| {
        let cause = missed_cause(cx, wait)?;
        let report = Report::new(
            wait,
            "this starts to listen only after the call that causes the event has finished",
            "make this promise before that call, and await it afterwards",
        );
        Some(report.see(cause.place(), "the event may come during this call"))
    });
    reports.collect()
}

/// The call that was awaited right before a wait for an event.
fn missed_cause<'a>(cx: &Context<'a>, wait: Node<'a>) -> Option<Node<'a>> {
    let statement = wait.statement();
    let before = statement.parent()?.children().take_while(|it| *it != statement);
    let before = before
        .filter(|it| !it.is(Kind::Let) || it.own_nodes().any(|it| it.is(Kind::Call)))
        .last()?;
    let cause = awaited_by(before).filter(|_| awaited_by(statement) == Some(wait))?;
    let source = cx.inlined(event_source(cx, wait)?);
    let is_made_there = source.chain().last()?.declaration().is_some_and(|it| {
        before.contains(it) || it.has(Flags::REASSIGNED) && before.is(Kind::Assign)
    });
    let verb = words_of(cause.called_name()).next()?;
    let is_cause = if wait.receiver().is_some_and(|it| cx.inlined(it) == source) {
        words().page_actions.has(verb)
    } else {
        // An object's own events come in a set order with its own promises.
        let is_own = |it: Node<'a>| {
            it.chain().last().zip(source.chain().last()).is_some_and(|(a, b)| a.same_code(b))
        };
        let is_put_off = |it: Node| it.is(Kind::Property) && words().sleeps.has(it.name());
        words().triggers.has(verb)
            && !cause.arguments().chain([cause]).any(is_own)
            && !cause.subtree().any(is_put_off)
    };
    let acts_itself = wait.subtree().any(|it| words().pointer_actions.has(it.called_name()));
    (is_cause && !acts_itself && !is_made_there && !cx.is_switched_off(wait)).then_some(cause)
}

/// The call that a statement does nothing but await, perhaps to keep its result.
fn awaited_by(statement: Node<'_>) -> Option<Node<'_>> {
    let value = if statement.is(Kind::Await) { statement } else { statement.value()? };
    value.value().filter(|it| value.is(Kind::Await) && it.is(Kind::Call))
}

/// What a wait listens to. A promise counts if all that it does is to listen.
fn event_source<'a>(cx: &Context<'a>, wait: Node<'a>) -> Option<Node<'a>> {
    if !cx.calls(wait, Meaning::Promise) {
        return operand(wait, cx.callee(wait).row(Meaning::NextEvent)?);
    }
    let body = wait.argument(0)?.child(Slot::Body)?;
    let statements: Vec<_> =
        if body.is(Kind::Block) { body.children().collect() } else { vec![body] };
    let listens = |it: &Node| words().subscriptions.has(it.called_name());
    let is_idle = |it: &Node<'a>| {
        listens(it)
            || cx.calls(*it, Meaning::Timer)
            || it.is(Kind::Let)
                && it.own_nodes().all(|it| !it.is(Kind::Call) || cx.calls(it, Meaning::Timer))
    };
    statements.iter().copied().find(listens).filter(|_| statements.iter().all(is_idle))?.receiver()
}
