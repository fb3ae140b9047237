//! Lists whose order comes from walking a hash map, and assertions that depend on that order.

use super::{Context, Report, Rule, Tier};
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::semantics::operand;
use crate::semantics::{Assertion, Reach, is_discarded, spelled};
use crate::vocabulary::{Claim, Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "unordered-assert",
    summary: "a hash map gives its entries in a different order on each run",
    doc: include_str!("../../rules/unordered-assert/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::Rust, Language::Go],
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let reports = cx.assertions_in_tests().filter_map(|(assertion, _)| {
        // Under a feature, the map may be one that keeps its order.
        let is_conditional = |it: Node| {
            it.child(Slot::Condition).is_some_and(|it| words().build_checks.has(it.called_name()))
        };
        let walk = hash_order_behind(cx, &assertion)
            .filter(|_| !cx.within(assertion.node).any(is_conditional))?;
        let report = Report::new(
            assertion.node,
            "this expects one order from a hash map, which has none",
            "sort the list before comparing it, or compare without regard to order",
        );
        Some(report.see(walk.place(), "the order comes from here"))
    });
    reports.collect()
}

/// The walk over a hash map whose order an assertion depends on.
fn hash_order_behind<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> Option<Node<'a>> {
    let pairs = equated(cx, assertion).into_iter().chain(checked_in_turn(assertion));
    pairs.flat_map(|(left, right)| [(left, right), (right, left)]).find_map(|(actual, expected)| {
        let column = cx.inlined(expected);
        if column.is(Kind::Member) {
            let has_several = |_: &Node| cx.sources_within(column).any(lists_different_things);
            return walk_behind(cx, actual).filter(has_several);
        }
        walk_behind(cx, ordered_by(cx, actual, expected)?)
    })
}

/// The two things that an assertion says are equal.
fn equated<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> Option<(Node<'a>, Node<'a>)> {
    if assertion.claim != Some(Claim::Equal) || assertion.negated {
        return None;
    }
    let helper =
        Some(assertion.node).filter(|it| it.is(Kind::Call)).and_then(|it| cx.callee(it).function());
    // A helper that sorts the elements, or goes through them itself, may match them in any order.
    let reorders = |it: Node| it.is(Kind::Loop) || it.is(Kind::Call) && sorts(it);
    if helper.is_some_and(|it| it.subtree().any(reorders)) {
        return None;
    }
    // Further arguments are options, which may well ignore order.
    let sides = [assertion.subject?, assertion.expected.or(assertion.subject)?];
    let mut further =
        sides.into_iter().filter(|it| it.slot() == Slot::Argument).flat_map(Node::following);
    let is_option = |it: Node<'a>| it.is(Kind::Call) && !cx.calls(it, Meaning::Format);
    let has_options =
        |it: Node| words().differences.has(it.called_name()) && it.argument(2).is_some();
    if further.any(|it| !sides.contains(&it) && is_option(it)) && cx.traits.has_several_results
        || assertion.node.own_nodes().any(has_options)
    {
        return None;
    }
    let subject = assertion.subject?;
    let mut calls = subject.as_receiver().into_iter().chain(cx.initialiser(subject));
    match calls.find(|it| cx.calls(*it, Meaning::Compare)) {
        Some(call) => call.argument(0).zip(call.argument(1)),
        None if subject.as_receiver().is_some() => None,
        None => Some((subject, assertion.expected?)),
    }
}

/// The list that must have several elements in one order for `actual` to equal `expected`.
fn ordered_by<'a>(cx: &Context<'a>, actual: Node<'a>, expected: Node<'a>) -> Option<Node<'a>> {
    let expected = cx.initialiser(expected).unwrap_or(expected);
    if actual.is(Kind::Index) {
        let is_later = actual.value().is_some_and(|it| it.is(Kind::Number) && it.name() != "0");
        return actual.receiver().filter(|_| is_later && expected.is(Kind::Text));
    }
    let joined = cx.initialiser(actual).unwrap_or(actual);
    let separator = joined.arguments().last().filter(|it| it.is(Kind::Text));
    let has_several = match separator {
        Some(separator) if words().joins.has(joined.called_name()) => {
            !separator.name().is_empty() && expected.name().contains(separator.name())
        }
        _ => lists_different_things(expected),
    };
    has_several.then_some(actual)
}

fn walk_behind<'a>(cx: &Context<'a>, list: Node<'a>) -> Option<Node<'a>> {
    let through = |it: Node<'a>| cx.step(|| walk_behind(cx, it));
    match list.kind() {
        Kind::Name if list.declaration().is_some_and(|it| it.param().is_none()) => {
            walk_into(cx, list)
        }
        Kind::Call if walks_hash_map(cx, list) => Some(list),
        Kind::Call if let Some(row) = cx.callee(list).row(Meaning::KeepOrder) => {
            through(operand(list, row)?)
        }
        // Where there are several ways to make the list, the test may well take another.
        _ => {
            let ways = cx.stands_for(list, Reach::Product).into_iter();
            let mut walks = ways.filter(|it| !it.is_literal() && !cx.is_nothing(*it)).map(through);
            let first = walks.next()??;
            walks.all(|it| it.is_some()).then_some(first)
        }
    }
}

/// The walk that fills a variable, unless something may reorder it.
fn walk_into<'a>(cx: &Context<'a>, name: Node<'a>) -> Option<Node<'a>> {
    let bind = name.declaration().filter(|it| it.is(Kind::Bind))?;
    let mut earlier = bind.uses().filter(|it| it.precedes(name));
    if earlier.any(|it| may_reorder(cx, it)) {
        return None;
    }
    let mut fillers = bind.uses().filter(|it| it.precedes(name) && is_appended_to(*it));
    let Some(filler) = fillers.next() else {
        let pattern = bind.parent_if(Kind::Array).filter(|_| bind.index() == 0).unwrap_or(bind);
        return cx.step(|| walk_behind(cx, pattern.parent_if(Kind::Let)?.value()?));
    };
    // Only if each entry adds one element, and nothing else adds any, do two elements mean two entries.
    let start = bind.parent_if(Kind::Let).and_then(Node::value);
    let starts_filled = start.is_some_and(|it| it.is(Kind::Array) && !cx.is_nothing(it));
    let is_sole = fillers.all(|it| it.statement() == filler.statement()) && !starts_filled;
    let walk = filler.outwards().find(|it| it.is(Kind::Loop))?;
    walk.value().filter(|items| {
        is_sole
            && adds_one(filler)
            && !walk.contains(bind)
            && (cx.is_hash_map(*items)
                || cx.sources(*items, Reach::TestCode).any(|it| walks_hash_map(cx, it)))
    })
}

/// `list = append(list, one)`, and not `append(list, one, two)` or `append(list, more...)`.
fn adds_one(filler: Node) -> bool {
    let call = filler.parent_if(Kind::Assign).and_then(Node::value);
    call.is_none_or(|it| it.argument(2).is_none() && it.arguments().all(|it| !it.is(Kind::Spread)))
}

fn is_appended_to(name: Node) -> bool {
    let is_target = |it: Node| it.slot() == Slot::Target;
    // A place that the entry itself gives is the same on every run.
    let is_counted = |it: Node| {
        it.value().and_then(Node::declaration).is_some_and(|it| it.has(Flags::REASSIGNED))
    };
    is_target(name) && name.parent().is_some_and(|it| it.op() == Op::Add)
        || name.parent_if(Kind::Index).is_some_and(|it| is_target(it) && is_counted(it))
            && name.slot() == Slot::Receiver
        || name.as_receiver().is_some_and(|it| words().appends.has(it.called_name()))
}

/// Whether a use of a list replaces it, or hands it to a call that is there for its effect.
fn may_reorder<'a>(cx: &Context<'a>, name: Node<'a>) -> bool {
    let is_harmless = [Meaning::Assert, Meaning::Expect, Meaning::Fail, Meaning::Log];
    let changes =
        |call: Node<'a>| sorts(call) || is_discarded(call) && !cx.callee(call).is_any(&is_harmless);
    let is_swapped = name.statement().all(Slot::Target).count() > 1;
    is_swapped
        || !is_appended_to(name)
            && (name.slot() == Slot::Target
                || name.outwards().filter(|it| it.is(Kind::Call)).any(changes))
}

fn sorts(call: Node) -> bool {
    spelled(call).iter().any(|it| words().sorts.is_in_any_case(it))
}

fn walks_hash_map<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let row = call.is(Kind::Call).then(|| cx.callee(call).row(Meaning::Iterate)).flatten();
    row.is_some_and(|row| operand(call, row).is_none_or(|it| cx.is_hash_map(it)))
}

fn lists_different_things(list: Node) -> bool {
    if !list.is(Kind::Array) && !words().list_makers.has(list.called_name()) {
        return false;
    }
    let mut elements = list.children().filter(|it| it.slot() != Slot::Callee);
    elements.next().is_some_and(|first| elements.any(|it| !it.same_code(first)))
}

/// The pairs that `if a != b || c != d { fail }` says are equal.
fn checked_in_turn<'a>(assertion: &Assertion<'a>) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
    let condition = assertion.subject.filter(|it| assertion.negated && it.op() == Op::Or);
    let is_alternative = move |it: &Node<'a>| {
        let mut above = it.ancestors().take_while(|it| Some(*it) != condition);
        it.op() == Op::NotEqual && above.all(|it| it.op() == Op::Or)
    };
    let checks = condition.into_iter().flat_map(Node::own_nodes).filter(is_alternative);
    checks.filter_map(|it| it.child(Slot::Left).zip(it.child(Slot::Right)))
}
