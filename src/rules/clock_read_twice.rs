//! Equality with a reading of the clock that the other side cannot have been given.

use super::{Context, Report, Rule, Tier};
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::semantics::{Assertion, FEW};
use crate::vocabulary::{Claim, Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "clock-read-twice",
    summary: "the two readings differ whenever the clock ticks between them",
    doc: include_str!("../../rules/clock-read-twice/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    if cx.calls_to(&[Meaning::Now]).next().is_none() {
        return Vec::new();
    }
    let reports = cx.assertions().filter_map(|assertion| {
        let reading = separate_reading(cx, &assertion)?;
        let report = Report::new(
            assertion.node,
            "this expects two separate readings of the clock to be equal",
            "read the clock before and after and assert that the value lies between, or use a fake clock",
        );
        Some(report.see(reading.place(), "the test reads the clock here"))
    });
    let in_tables = cx.calls_to(&[Meaning::Now]).filter_map(|reading| {
        let other = reading_beside_table(cx, reading)?;
        let message =
            "the expected values come from this reading of the clock, and the input from another";
        let report =
            Report::new(reading, message, "read the clock once, and pass that to the helper");
        Some(report.see(other.place(), "the helper reads it here"))
    });
    reports.chain(in_tables).collect()
}

/// Where a helper reads the clock, if the test's own reading goes only into what its table expects.
fn reading_beside_table<'a>(cx: &Context<'a>, reading: Node<'a>) -> Option<Node<'a>> {
    let variable = reading
        .parent_if(Kind::Let)?
        .child(Slot::Target)
        .filter(|_| cx.is_clock_reading(reading))?;
    let is_expected = |name: Node| {
        name.outwards()
            .any(|it| it.is(Kind::Property) && words().expectations.is_word_of(it.name()))
    };
    variable.uses().next().filter(|_| variable.uses().all(is_expected))?;
    let test = cx
        .outline()
        .runner_of(reading)
        .filter(|_| !cx.may_be_on_fake_clock(reading) && !may_set_time(cx))?;
    let is_loose = |it: Node| words().tolerances.is_in(it.name());
    let helpers = reading
        .statement()
        .parent()?
        .children()
        .filter_map(|it| cx.callee(it.value().filter(|it| it.is(Kind::Call))?).function());
    helpers
        .filter(|_| !test.body.subtree().any(is_loose))
        .find_map(|it| cx.runs(it, |it| cx.is_clock_reading(it)))
}

fn separate_reading<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> Option<Node<'a>> {
    let is_exact = assertion.claim == Some(Claim::Equal)
        && !assertion.negated
        && !words().tolerances.is_in(assertion.node.called_name());
    let (subject, expected) = assertion.subject.zip(assertion.expected).filter(|_| is_exact)?;
    let reading =
        [(expected, subject), (subject, expected)].into_iter().find_map(|(one, other)| {
            let mut variables = Vec::new();
            let reading = reading_in(cx, one, &mut variables).filter(|_| !cx.is_constant(other))?;
            variables.iter().all(|it| is_only_expected(cx, *it, other)).then_some(reading)
        })?;
    (!cx.may_be_on_fake_clock(assertion.node) && !may_set_time(cx)).then_some(reading)
}

/// The reading that an expression only converts, shifts or holds, and the variables on the way.
fn reading_in<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
    variables: &mut Vec<Node<'a>>,
) -> Option<Node<'a>> {
    if node.is(Kind::Name) {
        let value = cx.initialiser(node)?;
        let reading = cx.step(|| reading_in(cx, value, variables))?;
        variables.extend(node.declaration());
        return Some(reading);
    }
    let name = node.called_name();
    let parts: Vec<_> = match (node.kind(), node.op()) {
        (Kind::Call, _)
            if cx.calls(node, Meaning::Elapsed) || words().slow_parts.is_word_of(name) =>
        {
            return None;
        }
        (Kind::Call, _)
            if cx.is_clock_reading(node)
                && node.receiver().is_none_or(|it| cx.values.of(it).node().is_none()) =>
        {
            return Some(node);
        }
        (Kind::Call, _)
            if cx.callee(node).is_any(&[Meaning::Same, Meaning::Format, Meaning::Now]) =>
        {
            node.receiver().into_iter().chain(node.arguments()).collect()
        }
        (Kind::Call, _) if words().time_forms.is_word_of(name) => {
            node.receiver().into_iter().collect()
        }
        (Kind::Index, _) => node.receiver().into_iter().collect(),
        (Kind::Binary, Op::Subtract) => node
            .child(Slot::Left)
            .filter(|_| !node.child(Slot::Right).is_some_and(|it| cx.reads_clock(it)))
            .into_iter()
            .collect(),
        (Kind::Binary, Op::Add | Op::Multiply | Op::Divide)
        | (Kind::Template | Kind::Object | Kind::Property | Kind::Array, _) => {
            node.children().take(FEW).collect()
        }
        _ => return None,
    };
    parts.into_iter().find_map(|it| reading_in(cx, it, variables))
}

/// Whether a variable goes nowhere but into what checks expect.
fn is_only_expected<'a>(cx: &Context<'a>, variable: Node<'a>, actual: Node<'a>) -> bool {
    let is_kept_back = |name: Node<'a>| {
        let statement = name.statement();
        let mut calls =
            name.outwards().take_while(|it| statement.contains(*it)).filter_map(Node::as_argument);
        let is_given = calls.any(|it| {
            !cx.callee(it).is_for_testing()
                && !cx.calls(it, Meaning::Now)
                && !words().take_matchers.has(it.called_name())
                && !it.chain().any(|it| cx.calls(it, Meaning::Expect))
        });
        let onwards =
            |it: Node<'a>| cx.step(|| is_only_expected(cx, it, actual).then_some(())).is_some();
        !is_given
            && !actual.contains(name)
            && match statement.kind() {
                Kind::Let => {
                    statement.child(Slot::Target).is_some_and(|it| it.is(Kind::Bind) && onwards(it))
                }
                _ => statement
                    .own_nodes()
                    .any(|it| cx.assertion(it).is_some() || cx.calls(it, Meaning::Fail)),
            }
    };
    !variable.has(Flags::REASSIGNED)
        && variable.enclosing(Kind::Function).is_some()
        && variable.uses().all(is_kept_back)
}

/// Whether this file or a set-up file may stop the clock in a way that leaves timers alone.
fn may_set_time<'a>(cx: &Context<'a>) -> bool {
    let sets = |it: Node<'a>| {
        words().time_setters.is_in_any_case(it.name()) && !it.is(Kind::Text)
            || it.is(Kind::Call)
                && it.argument(0).is_some_and(|it| words().clock_objects.has(cx.inlined(it).name()))
            || it.slot() == Slot::Target
                && it.chain().any(|it| words().clock_objects.has(it.name()))
    };
    cx.file.root().subtree().any(sets) || cx.is_configured(&[], &sets)
}
