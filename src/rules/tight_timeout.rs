//! Limits so short that an ordinary stall of the machine fails the test.

use super::{Context, Report, Rule, Tier};
use crate::finding::{Role, duration};
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::paths::file_name;
use crate::semantics::{Delay, Env};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "tight-timeout",
    summary: "a busy machine can stall for longer than this, and the test then fails though nothing is wrong",
    doc: include_str!("../../rules/tight-timeout/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::TypeScript, Language::Go],
    check,
};

const LONGEST_TIGHT_MS: f64 = 200.0;

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let guards =
        cx.trace().delays.iter().filter(|(it, role)| *role == Role::Guard && fails_test(cx, it));
    let guards = guards.filter_map(|(it, _)| Some((it.node, cx.ms(it)?)));
    let waits = cx
        .calls_to(&[Meaning::Wait, Meaning::Watchdog])
        .filter_map(|it| Some((it, failing_budget(cx, it)?)));
    let options = cx.nodes(Kind::Property).filter_map(|it| Some((it, request_limit(cx, it)?)));
    let limits = guards.chain(waits).chain(options).chain(caps(cx));
    let tight = limits.filter(|(node, ms)| {
        *ms > cx.traits.flush_ms && *ms <= LONGEST_TIGHT_MS && node.file.id == cx.file.id
    });
    let report = |(node, ms): (Node<'a>, f64)| {
        let message = format!("the test fails if this takes longer than {}", duration(ms));
        Report::new(
            node,
            message,
            "allow several seconds: a longer limit costs nothing while the test passes",
        )
        .lasting(Some(ms))
    };
    tight
        .filter(|(it, _)| {
            !cx.may_be_on_fake_clock(*it) && !cx.is_switched_off(*it) && !cx.is_meant_to_fail(*it)
        })
        .map(report)
        .collect()
}

fn fails_test<'a>(cx: &Context<'a>, guard: &Delay<'a>) -> bool {
    let arm = guard.node.parent_if(Kind::Arm);
    let outcome =
        guard.callback().and_then(|it| cx.function(it)).or(arm).and_then(|it| it.child(Slot::Body));
    // A timer that nothing can forestall is a mock that fails late.
    let is_a_limit = || {
        let executor = guard.node.enclosing(Kind::Function);
        let promise =
            executor.and_then(Node::as_argument).filter(|it| cx.calls(*it, Meaning::Promise));
        let resolve =
            promise.and(executor).and_then(|it| it.child(Slot::Param)?.child(Slot::Target));
        guard.node.slot() == Slot::Value
            || promise.is_some_and(|it| cx.is_raced(it))
            || resolve.is_some_and(|it| it.uses().next().is_some())
    };
    outcome.is_some_and(|it| cx.only_fails(it))
        && match arm {
            Some(arm) => may_have_to_wait(cx, arm),
            None => is_a_limit(),
        }
}

/// Whether a `select` waits for a channel that a task or a callback of the test fills. Product code
/// may well have filled its own before it returned.
fn may_have_to_wait<'a>(cx: &Context<'a>, arm: Node<'a>) -> bool {
    let others = arm.parent().into_iter().flat_map(Node::children).filter(|it| *it != arm);
    let awaited = others.filter(|it| !it.child(Slot::Body).is_some_and(|it| cx.only_fails(it)));
    let mut uses = awaited.filter_map(|it| it.value()?.declaration()).flat_map(Node::uses);
    uses.any(|name| {
        name.enclosing(Kind::Function).is_some_and(|it| !it.contains(arm) && it.has(Flags::CLOSURE))
    })
}

/// The budget that a wait is given, if to run out of it is to fail.
fn failing_budget<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<f64> {
    let row = cx.callee(call).first_of(&[Meaning::Watchdog, Meaning::Wait])?;
    // A test about time may need its limit to be short.
    if cx
        .outline()
        .runner_of(call)
        .is_some_and(|it| words().limit_titles.is_in_any_case(it.title()))
        || words().limit_titles.is_in_any_case(file_name(&cx.file.path))
    {
        return None;
    }
    let ms = cx.deep.as_duration(&cx.deep.operand(call, row, &Env::EMPTY), row, None)?;

    let fails = match row.is {
        Meaning::Watchdog => cx.only_fails(call.arguments().last()?.child(Slot::Body)?),
        // A poll on one thread looks once more when its time is up.
        _ => {
            row.blocks
                && !words().watches.is_word_of(call.called_name())
                && call.arguments().any(|it| it.is(Kind::Function))
        }
    };
    fails.then_some(ms)
}

/// The time-out of a request that is expected to be answered.
fn request_limit<'a>(cx: &Context<'a>, option: Node<'a>) -> Option<f64> {
    let call =
        option.parent().filter(|_| words().limit_options.has(option.name()))?.as_argument()?;
    let test = cx.outline().runner_of(call).filter(|_| cx.calls(call, Meaning::Connect))?;
    cx.values
        .number(option.value()?, &Env::EMPTY)
        .filter(|_| !words().limit_titles.is_in_any_case(test.title()))
}

/// The caps that this file puts on tests which wait for a timer.
fn caps<'a>(cx: &Context<'a>) -> Vec<(Node<'a>, f64)> {
    let delays = cx.trace().delays.iter().filter(|(_, role)| *role != Role::Virtual);
    let mut cases: Vec<_> = delays.filter_map(|(it, _)| cx.outline().runner_of(it.node)).collect();
    cases.dedup_by_key(|it| it.node);
    let timed = cases.into_iter().filter(|it| {
        it.body.has(Flags::ASYNC) && it.node.is(Kind::Call) && !cx.is_meant_to_fail(it.body)
    });
    let cap = |case| {
        let cap = cx.cap(case).filter(|it| it.ms <= LONGEST_TIGHT_MS)?;
        let place = cap.place.filter(|it| it.path == cx.file.path)?;
        Some((cx.nodes(Kind::Number).find(|it| it.line() == place.line)?, cap.ms))
    };
    timed.filter_map(cap).collect()
}
