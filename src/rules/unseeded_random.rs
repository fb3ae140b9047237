//! Unseeded random values, followed to what they decide.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::semantics::{Env, operand};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "unseeded-random",
    summary: "each run tests something different, and a failure cannot be replayed",
    doc: include_str!("../../rules/unseeded-random/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let reports = deciding_draws(cx).into_iter().map(|draw| {
        let what = match draw.decides {
            Decision::Branch => "which branch runs",
            Decision::Delay => "how long a delay lasts",
            Decision::Choice => "which of several things is used",
        };
        Report::new(
            draw.call,
            format!("an unseeded random value decides {what}"),
            "use fixed values, or draw from a generator with a fixed seed",
        )
        .see(draw.at.place(), "it is used here")
    });
    reports.collect()
}

/// A draw from more values than this is meant to be unique.
const MOST_CHOICES: f64 = 1000.0;

#[derive(Clone, Copy)]
enum Decision {
    Branch,
    Delay,
    /// Which of the test's own things is used.
    Choice,
}

struct Draw<'a> {
    call: Node<'a>,
    decides: Decision,
    at: Node<'a>,
}

fn deciding_draws<'a>(cx: &Context<'a>) -> Vec<Draw<'a>> {
    // A file with no tests may be there only for its types.
    let calls = cx.calls_to(&[Meaning::Random]).filter(|_| cx.outline().declares_tests());
    let draws = calls.filter(|it| !is_benchmark_or_fuzzer(*it)).filter_map(|call| {
        let (decides, at) = decided_by(cx, call).or_else(|| choice(cx, call))?;
        let is_idle = match decides {
            // Such a branch is there to make a union type.
            Decision::Branch => words().type_checks.is_in(&cx.file.text),
            // As it comes, the draw is less than a timer can tell.
            Decision::Delay => call.as_argument() == Some(at) && call.argument(0).is_none(),
            Decision::Choice => false,
        };
        let is_unique = || {
            call.argument(0)
                .and_then(|it| cx.values.number(it, &Env::EMPTY))
                .is_some_and(|it| it > MOST_CHOICES)
        };
        (!is_idle && (!matches!(decides, Decision::Choice) || !is_unique())).then_some(Draw {
            call,
            decides,
            at,
        })
    });
    let draws: Vec<_> = draws.collect();
    if draws.is_empty() || fixes_randomness(cx) { Vec::new() } else { draws }
}

/// Whether the file seeds the generator with a constant, or replaces it.
fn fixes_randomness<'a>(cx: &Context<'a>) -> bool {
    let seeds = |call: Node<'a>| {
        cx.calls(call, Meaning::Seed) && !cx.reads_clock(call)
            || cx.calls(call, Meaning::Spy)
                && call.argument(1).is_some_and(|it| {
                    words()
                        .random_sources
                        .iter()
                        .any(|source| source.rsplit('.').next() == Some(it.name()))
                })
    };
    let mut targets = cx.nodes(Kind::Assign).filter_map(|it| it.child(Slot::Target));
    cx.nodes(Kind::Call).any(seeds) || targets.any(|it| words().random_sources.has(it.text()))
}

fn decided_by<'a>(cx: &Context<'a>, value: Node<'a>) -> Option<(Decision, Node<'a>)> {
    let parent = value.parent()?;
    match (parent.kind(), value.slot()) {
        // A check that only fails the test compares a payload with what came back.
        (Kind::If, Slot::Condition)
            if cx.assertion(parent).is_none() && !only_picks_value(parent) =>
        {
            Some((Decision::Branch, value))
        }
        (Kind::Match, Slot::Value) => Some((Decision::Branch, value)),
        // Characters and words are picked to make a payload.
        (Kind::Index, Slot::Value)
            if parent.slot() == Slot::Argument && !is_of_texts(cx, parent.receiver()?) =>
        {
            Some((Decision::Choice, parent))
        }
        (Kind::Binary, _) if is_identity_check(parent) || parent.op() == Op::Range => None,
        (Kind::Binary | Kind::Unary, _) => decided_by(cx, parent),
        (Kind::Let, Slot::Value) => {
            parent.child(Slot::Target)?.uses().find_map(|it| cx.step(|| decided_by(cx, it)))
        }
        (Kind::Call, Slot::Argument) => decided_through(cx, parent, value),
        _ => None,
    }
}

fn decided_through<'a>(
    cx: &Context<'a>,
    call: Node<'a>,
    argument: Node<'a>,
) -> Option<(Decision, Node<'a>)> {
    let callee = cx.callee(call);
    if callee.is_any(&[Meaning::Same, Meaning::Duration]) {
        return decided_by(cx, call);
    }
    let delays = match callee.first_of(&[Meaning::Sleep, Meaning::Timer, Meaning::Interval]) {
        Some(row) => operand(call, row) == Some(argument),
        None => cx.delay(call).is_some(),
    };
    delays.then_some((Decision::Delay, call))
}

/// A name made from a small draw, whose bound the test also counts up to or checks.
fn choice<'a>(cx: &Context<'a>, draw: Node<'a>) -> Option<(Decision, Node<'a>)> {
    let name = draw.as_argument().filter(|it| cx.calls(*it, Meaning::Format))?;
    let bound = draw.argument(0)?;
    cx.values.number(bound, &Env::EMPTY)?;
    let is_relied_on = |other: Node<'a>| {
        let mut around = other.outwards().take_while(|it| !it.is(Kind::Block));
        other != bound
            && around.any(|it| {
                it.is(Kind::Loop)
                    || cx.assertion(it).is_some()
                    || it.is(Kind::Call)
                        && cx.callee(it).function().is_some_and(|it| cx.asserts(it))
            })
    };
    bound.declaration()?.uses().any(is_relied_on).then_some((Decision::Choice, name))
}

fn is_of_texts<'a>(cx: &Context<'a>, list: Node<'a>) -> bool {
    cx.sources_within(list).any(|it| it.is(Kind::Text))
}

/// `random ? 'a' : 1` gives a payload, and is how TypeScript tests make a union type.
fn only_picks_value(branch: Node) -> bool {
    let acts = |arm: Node| {
        !arm.is(Kind::Function)
            && arm
                .own_nodes()
                .any(|it| matches!(it.kind(), Kind::Call | Kind::Assign | Kind::Block))
    };
    branch.child(Slot::Else).is_some() && !branch.children().skip(1).any(acts)
}

/// `found == id` looks for a value, whichever it is.
fn is_identity_check(comparison: Node) -> bool {
    matches!(comparison.op(), Op::Equal | Op::NotEqual)
        && !comparison.children().any(|it| it.is(Kind::Number))
}

fn is_benchmark_or_fuzzer(node: Node) -> bool {
    let is_named_so = |it: Node| {
        it.is(Kind::Function)
            && it.parent().is_some_and(|it| it.parent().is_none())
            && words().benchmarks.starts(it.name())
    };
    words().fuzz_paths.is_in(&node.file.path) || node.ancestors().any(is_named_so)
}
