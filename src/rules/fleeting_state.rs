//! A poll for a state that the test itself expects to pass with nothing more done.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node};
use crate::semantics::{Assertion, Event, FEW, Step};
use crate::vocabulary::{Claim, Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "fleeting-state",
    summary: "the state can come and go between two looks, and the poll then never sees it",
    doc: include_str!("../../rules/fleeting-state/README.md"),
    tier: Tier::Off,
    languages: &[Language::TypeScript],
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let tests = cx.outline().cases.iter().filter(|it| it.is_test() && cx.keeps_time());
    let flows = tests
        .filter(|it| !cx.trace().on_fake_clock.contains(&it.node))
        .map(|it| cx.summary(it.body));
    let in_flow = |flow: &[Step<'a>]| {
        let polls = flow.iter().filter(|it| matches!(it.event, Event::Wait(Some(_))));
        polls.filter_map(|it| report(cx, it.node)).collect::<Vec<_>>()
    };
    flows.flat_map(|it| in_flow(&it)).collect()
}

fn report<'a>(cx: &Context<'a>, poll: Node<'a>) -> Option<Report<'a>> {
    let awaited = Some(awaited_by(cx, poll)).filter(|it| !it.is_empty())?;
    let only_looks = |it: &Node<'a>| {
        let checks = it.chain().filter(|it| it.is(Kind::Call)).any(|link| {
            cx.assertion_by(link).is_some_and(|check| link == *it || check.node == *it)
        });
        it.is(Kind::Function)
            || checks
            || it.is(Kind::Let) && it.own_nodes().all(|it| !it.is(Kind::Call))
    };
    let before = poll.statement().parent()?.children().take_while(|it| it.precedes(poll));
    // The first look is made at once, so it sees what a render has just put there.
    let mut cause = before.filter(|it| !only_looks(it)).last()?.own_nodes();
    if cause.any(|it| !it.is(Kind::Text) && words().renders.is_word_of(it.name())) {
        return None;
    }
    let next = poll.statement().following().take(FEW).find(|it| !only_looks(it))?.value()?;
    let is_other_state = |later: &Assertion<'a>| awaited.iter().any(|it| excludes(it, later));
    let later = awaited_by(cx, next).into_iter().find(is_other_state)?;
    let report = Report::new(
        poll,
        "this polls for a state that passes by itself",
        "record each state and assert on the list, or hold the work until the test lets it go on",
    );
    Some(report.see(
        later.node.place(),
        "the test expects it to be over here, with nothing done in between",
    ))
}

/// The assertions that a call tries until they hold.
fn awaited_by<'a>(cx: &Context<'a>, poll: Node<'a>) -> Vec<Assertion<'a>> {
    let is_poll = || cx.calls(poll, Meaning::Wait) && words().pollers.has(poll.called_name());
    let callback = poll.argument(0).filter(|it| it.is(Kind::Function) && is_poll());
    let checks = callback.into_iter().flat_map(Node::own_nodes).filter(|it| it.is(Kind::Call));
    checks.filter_map(|it| cx.assertion(it)).filter(|it| it.node.is(Kind::Call)).collect()
}

/// Whether two assertions cannot hold at once.
fn excludes(one: &Assertion, other: &Assertion) -> bool {
    let is_same = |a: Node, b: Node| {
        a.same_code(b) && a.subtree().map(Node::declaration).eq(b.subtree().map(Node::declaration))
    };
    let is_comparable = one.subject.zip(other.subject).is_some_and(|(a, b)| is_same(a, b))
        && one.node.called_name() == other.node.called_name();
    let given = [one, other].map(|it| it.node.arguments().last());
    match given {
        _ if !is_comparable => false,
        [Some(a), Some(b)] if !a.same_code(b) => {
            // `status: busy` and `status: idle` are two values of one thing.
            let labels = [a, b].map(|it| it.name().split_once(':').map(|(label, _)| label));
            let has_one_value =
                matches!(one.claim, Some(Claim::Equal | Claim::Size | Claim::Called))
                    || labels[0].is_some() && labels[0] == labels[1];
            if a.is(Kind::Bool) {
                one.negated != other.negated
            } else {
                has_one_value && !one.negated && !other.negated
            }
        }
        _ => one.negated != other.negated,
    }
}
