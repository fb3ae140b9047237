//! Whether an assertion after a pause is a bet on that pause being long enough.

mod expiry;

use super::report::fixed_delay;
use super::{Context, Report, Rule, Tier, remedy};
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::semantics::{Assertion, Event, FEW, Pause, Step};
use crate::vocabulary::{Claim, Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "sleep-before-assert",
    summary: "on a busy machine the work outlasts the delay, and the assertion runs too early",
    doc: include_str!("../../../rules/sleep-before-assert/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let bets = cx.reportable_pauses().filter_map(|pause| Some((&pause.delay, bet_on(cx, pause)?)));
    bets.map(|(delay, assertion)| {
        let ms = cx.ms(delay);
        let message = format!("{} decides whether an assertion holds", fixed_delay(ms));
        let help = format!("wait for the condition itself: {}", remedy::poller(cx, delay.node));
        Report::new(delay.node, message, help)
            .at_last_link()
            .see(assertion.node.place(), "this assertion depends on it")
            .lasting(ms)
            .decided_by(cx.origins(delay))
    })
    .collect()
}

/// The first assertion that would fail if the pause were too short.
fn bet_on<'a>(cx: &Context<'a>, pause: &Pause<'a>) -> Option<Assertion<'a>> {
    let here = pause.steps[pause.index].node;
    let before = pause.before();
    let callback = pause
        .delay
        .callback()
        .map(|it| cx.function(it).map(|it| cx.sequence(it)).unwrap_or_default());
    let after = callback.as_deref().unwrap_or(pause.after());
    let reachable = after.iter().filter(|step| !excludes(here, step.node));
    let assertions =
        reachable.take_while(|step| !cx.is_barrier(step)).filter_map(|step| match step.event {
            Event::Assert(assertion) => Some(assertion),
            _ => None,
        });
    let assertions: Vec<_> = assertions.collect();
    if assertions.iter().any(|it| compares_timestamps(cx, it)) {
        return None;
    }
    let bet = assertions.into_iter().find(|it| could_poll(cx, it, here, before))?;
    (!expiry::outlasts_lifetime(cx, pause, &bet)).then_some(bet)
}

fn could_poll<'a>(
    cx: &Context<'a>,
    assertion: &Assertion<'a>,
    pause: Node<'a>,
    before: &[Step<'a>],
) -> bool {
    let Some(subject) = assertion.subject else { return true };
    if assertion.is_input_check()
        && !assertion.node.enclosing(Kind::Function).is_some_and(|it| it.contains(pause))
    {
        return false;
    }
    let is_time = cx.reads_clock(subject)
        && (assertion.claim != Some(Claim::Equal)
            || subject.own_nodes().any(|it| cx.calls(it, Meaning::Now)));
    let is_gap = || cx.initialiser(subject).unwrap_or(subject).op() == Op::Subtract;
    let measures = || {
        pause
            .enclosing(Kind::Function)
            .is_some_and(|it| cx.round(it, pause).any(|it| cx.calls(it, Meaning::Now)))
    };
    let is_time = is_time
        || matches!(assertion.claim, Some(Claim::AtLeast | Claim::AtMost))
            && is_gap()
            && measures();
    if is_time
        || checks_own_input(cx, subject, pause)
        || repeats(cx, assertion, before)
        || compares_with_snapshot(cx, assertion, pause)
        || was_read_before(cx, subject, pause)
    {
        return false;
    }
    if keeps_first_value(cx, assertion) {
        return false;
    }
    !cx.says_nothing_happened(assertion) || was_filled(cx, assertion, before)
}

/// A pause before such a comparison is there to move the clock on, which it always does.
fn compares_timestamps<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> bool {
    let is_stamp_name = |name: &str| words().timestamp_endings.ends(name);
    let is_stamp = |side: Node<'a>| {
        side.chain()
            .chain(cx.initialiser(side).into_iter().flat_map(Node::chain))
            .any(|it| is_stamp_name(it.name()))
    };
    let is_reading = |side: Node<'a>| {
        side.is(Kind::Name) && first_value(side).is_some_and(|it| cx.calls(it, Meaning::Now))
    };
    let compares = matches!(assertion.claim, Some(Claim::Equal | Claim::AtLeast | Claim::AtMost));
    let sides = assertion
        .subject
        .zip(assertion.expected)
        .filter(|(_, expected)| compares && !expected.is_literal());
    sides.is_some_and(|(subject, expected)| {
        is_stamp(subject) || is_reading(expected) && !cx.reads_clock(subject)
    })
}

/// A handler that checks the request it was given is not waiting for anything.
fn checks_own_input<'a>(cx: &Context<'a>, subject: Node<'a>, pause: Node<'a>) -> bool {
    let handler = pause
        .enclosing(Kind::Function)
        .filter(|it| it.as_argument().is_some_and(|call| cx.declares(call).is_none()));
    let param = subject.chain().last().and_then(Node::declaration).and_then(Node::param);
    handler.is_some()
        && param.and_then(Node::parent) == handler
        && subject.chain().all(|it| !it.is(Kind::Call))
}

/// What an assertion looks at, through a variable that only holds a reading.
fn reading<'a>(cx: &Context<'a>, subject: Node<'a>) -> Node<'a> {
    let read = cx.initialiser(subject).filter(|it| {
        matches!(it.kind(), Kind::Call | Kind::Member | Kind::Await)
            && it.receiver().or(it.value()).is_some()
    });
    // A variable that is handed on, as a spy is, is a thing of its own and not a reading.
    let is_handed_on = |it: Node<'a>| {
        it.slot() == Slot::Value
            || it.as_argument().is_some_and(|call| cx.assertion(call).is_none())
    };
    let read = read
        .filter(|_| !subject.declaration().is_some_and(|it| it.uses().take(FEW).any(is_handed_on)))
        .unwrap_or(subject);
    if read.is(Kind::Await) { read.value().unwrap_or(read) } else { read }
}

/// The collection itself, where the subject is its size.
fn whole<'a>(cx: &Context<'a>, subject: Node<'a>) -> Node<'a> {
    let subject = reading(cx, subject);
    cx.viewed(subject).unwrap_or(subject)
}

fn same_subject<'a>(cx: &Context<'a>, one: &Assertion<'a>, other: &Assertion<'a>) -> bool {
    one.subject
        .zip(other.subject)
        .is_some_and(|(one, other)| whole(cx, one).same_code(whole(cx, other)))
}

/// Whether the last thing asserted or awaited about the subject already said this.
fn repeats<'a>(cx: &Context<'a>, assertion: &Assertion<'a>, before: &[Step<'a>]) -> bool {
    let same_expected = |other: Option<Node<'a>>| {
        assertion
            .expected
            .zip(other)
            .map_or(assertion.expected == other, |(one, other)| one.same_code(other))
    };
    let says_the_same = |it: &Assertion<'a>| {
        it.claim == assertion.claim && it.negated == assertion.negated && same_expected(it.expected)
    };
    let mut acted = false;
    for step in before.iter().rev() {
        match &step.event {
            Event::Assert(earlier)
                if same_subject(cx, earlier, assertion) && earlier.claim == assertion.claim =>
            {
                return says_the_same(earlier);
            }
            Event::Wait(_) if mentions(cx, step.node, assertion) => {
                let expects_it = |it: Node<'a>| {
                    assertion.expected.is_some_and(|expected| it.same_code(expected))
                };
                return !acted || step.node.subtree().any(expects_it);
            }
            Event::Wait(_) if !acted && was_handed(step.node, assertion) => return true,
            Event::Act | Event::Helper(_) => acted = true,
            _ => {}
        }
    }
    false
}

fn mentions<'a>(cx: &Context<'a>, code: Node<'a>, assertion: &Assertion<'a>) -> bool {
    let Some(subject) = assertion.subject.map(|it| whole(cx, it)) else { return false };
    cx.round(code, code).any(|it| it.kind() == subject.kind() && it.same_code(subject))
}

fn compares_with_snapshot<'a>(
    cx: &Context<'a>,
    assertion: &Assertion<'a>,
    pause: Node<'a>,
) -> bool {
    let is_snapshot = |(snapshot, current): (Node<'a>, Node<'a>)| {
        let taken = snapshot
            .chain()
            .last()
            .and_then(|it| cx.initialiser(it))
            .filter(|it| it.precedes(pause));
        let current = reading(
            cx,
            current.chain().last().filter(|_| snapshot.is(Kind::Member)).unwrap_or(current),
        );
        taken.is_some_and(|taken| taken.subtree().any(|it| it.same_code(whole(cx, current))))
    };
    let pair = assertion.subject.zip(assertion.expected).filter(|_| {
        !assertion.negated
            && matches!(assertion.claim, Some(Claim::Equal | Claim::Size | Claim::Called))
    });
    pair.is_some_and(|(subject, expected)| {
        is_snapshot((expected, subject)) || is_snapshot((subject, expected))
    })
}

/// A number or flag that was read before the pause is not changed by it.
fn was_read_before<'a>(cx: &Context<'a>, subject: Node<'a>, pause: Node<'a>) -> bool {
    cx.initialiser(subject).is_some_and(|it| {
        it.precedes(pause)
            && (it.is(Kind::Binary) && it.op().compares()
                || it.is(Kind::Member) && cx.viewed(it).is_some())
    })
}

/// `let quiet = true; …; expect(quiet).toBe(true)` says that nothing happened.
fn keeps_first_value<'a>(_cx: &Context<'a>, assertion: &Assertion<'a>) -> bool {
    let first = assertion.subject.and_then(first_value);
    first.is_some_and(|first| match assertion.claim {
        Some(Claim::Holds) => first.is(Kind::Bool) && (first.name() == "true") != assertion.negated,
        Some(Claim::Equal) => {
            !assertion.negated
                && first.is(Kind::Text)
                && assertion.expected.is_some_and(|it| it.same_code(first))
        }
        _ => false,
    })
}

/// Whether there was something in the subject before, so that "nothing" means "has gone".
fn was_filled<'a>(cx: &Context<'a>, assertion: &Assertion<'a>, before: &[Step<'a>]) -> bool {
    let Some(subject) = assertion
        .subject
        .filter(|_| assertion.claim != Some(Claim::Called) && !cx.is_failed_probe(assertion))
    else {
        return false;
    };
    let owner = reading(cx, subject).chain().last();
    let fills = |call: Node<'a>| {
        cx.calls(call, Meaning::Fill)
            && call.chain().last().zip(owner).is_some_and(|(one, other)| one.same_code(other))
    };
    let same_entry = |earlier: &Assertion<'a>| {
        assertion.claim != Some(Claim::Contains)
            || earlier
                .expected
                .zip(assertion.expected)
                .is_some_and(|(one, other)| one.same_code(other))
    };
    let shrinks = assertion.claim != Some(Claim::AtMost)
        && (assertion.claim != Some(Claim::Equal) || !assertion.negated);
    let reads_content =
        assertion.claim != Some(Claim::Holds) || reading(cx, subject).argument(0).is_some();
    let filled_by = |step: &Step<'a>| match &step.event {
        Event::Assert(earlier) => {
            same_subject(cx, earlier, assertion)
                && same_entry(earlier)
                && !cx.says_nothing_happened(earlier)
        }
        Event::Wait(_) => {
            assertion.claim != Some(Claim::Contains) && mentions(cx, step.node, assertion)
        }
        Event::Act => reads_content && step.node.chain().any(fills),
        _ => false,
    };
    let starts_filled = first_value(subject).is_some_and(|it| {
        it.is_literal() && !it.is(Kind::Null) && it.name() != "false" && !cx.is_nothing(it)
    });
    shrinks && (starts_filled || before.iter().any(filled_by))
}

/// Whether a wait was given, whole, a variable that an assertion then looks into, as in `waitFor(spy)`.
fn was_handed(wait: Node, assertion: &Assertion) -> bool {
    let given = wait
        .arguments()
        .filter(|it| matches!(it.kind(), Kind::Name | Kind::Array))
        .flat_map(Node::own_nodes);
    let mut variables =
        given.filter(|it| it.slot() != Slot::Receiver).filter_map(Node::declaration);
    let checked = || assertion.subject.into_iter().flat_map(Node::arguments);
    variables.any(|variable| checked().any(|it| it.declaration() == Some(variable)))
}

fn first_value(name: Node<'_>) -> Option<Node<'_>> {
    name.declaration()?.parent_if(Kind::Let)?.value()
}

/// Whether two places are in different branches, so that one run cannot reach both.
fn excludes(first: Node, second: Node) -> bool {
    let is_branch = |it: Node| matches!(it.slot(), Slot::Then | Slot::Else) || it.is(Kind::Arm);
    let leaves = |it: Node| {
        it.children()
            .last()
            .is_some_and(|last| matches!(last.kind(), Kind::Return | Kind::Continue | Kind::Throw))
    };
    first
        .outwards()
        .filter(|it| is_branch(*it) && !it.contains(second))
        .any(|branch| leaves(branch) || branch.parent().is_some_and(|it| it.contains(second)))
}
