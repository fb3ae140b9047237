//! Assertions on how long something took.

use super::{Context, Report, Rule, Tier};
use crate::lang::Concurrency;
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::semantics::{Assertion, Env};
use crate::vocabulary::{Claim, Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "elapsed-time-assert",
    summary: "how long something takes depends on the machine and on what else it is doing",
    doc: include_str!("../../rules/elapsed-time-assert/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

/// A bound of this much or more only checks that a time is recent.
const AMPLE_MS: f64 = 60_000.0;

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let timers_fire_early = cx.traits.concurrency == Concurrency::Promises;
    let reports = time_bounds(cx).into_iter().filter_map(|bound| {
        if bound.is_upper {
            if cx.values.number(bound.limit, &Env::EMPTY).is_some_and(|ms| ms >= AMPLE_MS)
                && is_in_ms(cx, &bound)
            {
                return None;
            }

            let help = "assert on what happened and in which order, or measure on a fake clock";
            return Some(Report::new(
                bound.node,
                "this sets an upper bound on real elapsed time",
                help,
            ));
        }
        let message = "this lower bound equals the delay, and a timer may fire a little early";
        let help = "allow a few milliseconds under the delay, or measure on a fake clock";
        (timers_fire_early && leaves_no_slack(cx, &bound))
            .then(|| Report::new(bound.node, message, help))
    });
    reports.collect()
}

/// A bare number may be in any unit where durations have a type, and is in nanoseconds from `hrtime`.
fn is_in_ms<'a>(cx: &Context<'a>, bound: &TimeBound<'a>) -> bool {
    if cx.traits.has_durations {
        !cx.values.of(bound.limit).node().is_some_and(Node::is_literal)
    } else {
        !words().fine_clocks.is_in(&cx.file.text)
    }
}

struct TimeBound<'a> {
    node: Node<'a>,
    is_upper: bool,
    limit: Node<'a>,
}

/// The bounds that this file asserts on real elapsed time.
fn time_bounds<'a>(cx: &Context<'a>) -> Vec<TimeBound<'a>> {
    let claims = cx.assertions().flat_map(|it| conjuncts(cx, it));
    let mut claims = claims.filter(Assertion::is_about_order).peekable();
    let has_clock = || {
        let mut lent = cx.helpers_elsewhere().into_iter().flat_map(Node::subtree);
        cx.calls_to(&[Meaning::Now]).next().is_some() || lent.any(|it| cx.calls(it, Meaning::Now))
    };
    if claims.peek().is_none() || !has_clock() {
        return Vec::new();
    }
    let mut bounds: Vec<_> = claims.filter_map(|it| time_bound(cx, &it)).collect();
    // A helper that only makes the check is reported where it is called.
    let calls = bounds.iter().filter(|it| it.node.is(Kind::Call));
    let helpers: Vec<_> = calls.filter_map(|it| cx.callee(it.node).function()).collect();
    bounds.retain(|it| !helpers.iter().any(|helper| helper.contains(it.node)));
    bounds.retain(|it| {
        !is_deadline(cx, it.node)
            && !cx.may_be_on_fake_clock(it.node)
            && !cx.is_switched_off(it.node)
    });
    bounds
}

/// `a && b` asserts both, and so does failing on `a || b`.
fn conjuncts<'a>(cx: &Context<'a>, assertion: Assertion<'a>) -> Vec<Assertion<'a>> {
    let joins = if assertion.negated { Op::Or } else { Op::And };
    match assertion.subject.filter(|it| it.op() == joins && assertion.claim == Some(Claim::Holds)) {
        Some(both) => both
            .children()
            .flat_map(|it| {
                conjuncts(cx, cx.simplified(Assertion { subject: Some(it), ..assertion }))
            })
            .collect(),
        None => vec![assertion],
    }
}

fn time_bound<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> Option<TimeBound<'a>> {
    let (subject, expected) = assertion.subject.zip(assertion.expected)?;
    let is_below = match assertion.claim? {
        Claim::AtMost => !assertion.negated,
        Claim::AtLeast => assertion.negated,
        _ => return None,
    };
    match (is_elapsed(cx, subject), is_elapsed(cx, expected)) {
        (true, false) => {
            Some(TimeBound { node: assertion.node, is_upper: is_below, limit: expected })
        }
        (false, true) => {
            Some(TimeBound { node: assertion.node, is_upper: !is_below, limit: subject })
        }
        _ => None,
    }
}

/// Whether an expression is a span between two readings of the clock, in any unit.
fn is_elapsed<'a>(cx: &Context<'a>, expression: Node<'a>) -> bool {
    let inner = |it: Option<Node<'a>>| {
        it.and_then(|it| cx.step(|| is_elapsed(cx, it).then_some(()))).is_some()
    };
    let is_span = |node: Node<'a>| match (node.kind(), node.op()) {
        (Kind::Binary, Op::Subtract) => {
            node.child(Slot::Right)
                .zip(node.child(Slot::Left))
                .is_some_and(|(from, to)| is_reading(cx, from) && is_reading(cx, to))
                || inner(node.child(Slot::Left))
        }
        (Kind::Binary, Op::Divide | Op::Multiply) => inner(node.child(Slot::Left)),
        (Kind::Call, _) if cx.calls(node, Meaning::Elapsed) => {
            let ends = node.argument(0).zip(node.receiver());
            cx.calls(node, Meaning::Now)
                || ends.is_some_and(|(from, to)| is_reading(cx, from) && is_reading(cx, to))
        }
        (Kind::Call, _) if cx.viewed(node).is_none() => {
            node.argument(0).is_none() && inner(node.receiver())
        }
        _ => false,
    };
    cx.sources_within(expression).any(is_span)
}

fn is_reading<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.sources_within(node).any(|it| cx.is_clock_reading(it))
}

/// In a loop that waits, or before a branch that tries again, a bound on time is a deadline.
fn is_deadline<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let waits = |it: Node<'a>| it.is(Kind::Call) && cx.delay(it).is_some();
    let repeater = node.enclosing(Kind::Function).and_then(Node::as_argument);
    node.child(Slot::Else).is_some_and(|it| it.own_nodes().any(waits))
        || node.is(Kind::If) && repeater.is_some_and(|it| cx.calls(it, Meaning::Interval))
        || cx.within(node).any(|it| {
            it.is(Kind::Loop)
                && it.value().is_none()
                && it.child(Slot::Update).zip(it.child(Slot::Condition)).is_none()
        })
}

/// Whether a lower bound is the very length that the test asked for, in milliseconds or seconds.
fn leaves_no_slack<'a>(cx: &Context<'a>, bound: &TimeBound<'a>) -> bool {
    let (Some(ms), Some(test)) =
        (cx.values.number(bound.limit, &Env::EMPTY), cx.outline().runner_of(bound.node))
    else {
        return false;
    };
    let is_setting = |it: &Node<'a>| {
        matches!(it.kind(), Kind::Number | Kind::Name)
            && matches!(it.slot(), Slot::Argument | Slot::Value | Slot::Right)
    };
    let is_asked = |it: Node<'a>| {
        cx.values.number(it, &Env::EMPTY).is_some_and(|asked| {
            asked == ms || asked * 1000.0 == ms && it.parent_if(Kind::Property).is_some()
        })
    };
    let is_outside_checks = |it: &Node<'a>| {
        !it.statement().own_nodes().any(|it| it.is(Kind::Call) && cx.assertion(it).is_some())
    };
    ms > 0.0
        && test
            .body
            .subtree()
            .filter(is_setting)
            .filter(|it| is_asked(*it))
            .any(|it| is_outside_checks(&it))
}
