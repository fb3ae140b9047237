//! Collections and counters that outlive a test, and who changes them.

mod handling;

use rustc_hash::FxHashMap;

use super::{Context, Report, Rule, Tier};
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::semantics::{Assertion, Case, Store};
use crate::vocabulary::{Claim, Meaning};
use handling::{Handling, handling};

pub(super) const RULE: Rule = Rule {
    id: "global-state-assert",
    summary: "the result depends on which other tests have run, or are running",
    doc: include_str!("../../../rules/global-state-assert/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let mut stores = FxHashMap::default();
    let wholes = cx.assertions_in_tests().filter(|(it, _)| is_about_whole(cx, it));
    let reports = wholes.filter_map(|(assertion, test)| {
        Some(report(assertion.node, shared_state(cx, &assertion, test, &mut stores)?))
    });
    reports.collect()
}

fn report<'a>(node: Node<'a>, state: SharedState<'a>) -> Report<'a> {
    let SharedState { declaration, changed_at } = state;
    let Some(changed_at) = changed_at else {
        let name = declaration.called_name();
        let message = format!("this asserts on `{name}`, a figure of the whole process");
        return Report::new(
            node,
            message,
            "compare it with a reading taken at the start of the test",
        );
    };
    let message = format!(
        "this asserts on the whole of `{}`, which outlives the test and which another test changes",
        declaration.name()
    );
    Report::new(node, message, "assert on this test's own entry, or give each test fresh state")
        .see(declaration.place(), "it is declared here")
        .see(changed_at.place(), "another test changes it here")
}

struct SharedState<'a> {
    /// The variable or field, or the call that reads a figure of the whole process.
    declaration: Node<'a>,
    /// Where another test changes it.
    changed_at: Option<Node<'a>>,
}

/// The state that an assertion in `test` checks the whole of, if another test can change it too.
fn shared_state<'a>(
    cx: &Context<'a>,
    assertion: &Assertion<'a>,
    test: &Case<'a>,
    stores: &mut FxHashMap<Store<'a>, Handling<'a>>,
) -> Option<SharedState<'a>> {
    let subject = assertion.subject?;
    let reading = cx.initialiser(subject).unwrap_or(subject);
    if let Some(figure) = reading.chain().find(|it| cx.calls(*it, Meaning::ProcessFigure)) {
        let is_whole = reading == figure || cx.viewed(reading) == Some(figure);
        return (is_whole && assertion.expected.is_none_or(Node::is_literal))
            .then_some(SharedState { declaration: figure, changed_at: None });
    }
    let store = cx.store(subject)?;
    let mut expected = assertion.expected.into_iter().flat_map(Node::subtree);
    if expected.any(|it| is_earlier_reading(cx, it, store)) {
        return None;
    }
    // A variable that is set to this very value says what was done last, and not how much.
    let mut set_to = store
        .declaration
        .uses()
        .filter(|it| it.slot() == Slot::Target)
        .filter_map(|it| it.parent().filter(|it| it.op() == Op::None)?.value());
    if assertion
        .expected
        .is_some_and(|expected| !cx.is_nothing(expected) && set_to.any(|it| it.same_code(expected)))
    {
        return None;
    }
    let changed_at =
        stores.entry(store).or_insert_with(|| handling(cx, store)).disturbs(cx, test)?;
    Some(SharedState { declaration: store.declaration, changed_at: Some(changed_at) })
}

fn is_earlier_reading<'a>(cx: &Context<'a>, name: Node<'a>, store: Store<'a>) -> bool {
    let reads_store = |it| cx.store(it) == Some(store);
    reads_store(name)
        || name.declaration().is_some_and(|bind| {
            bind.has(Flags::REASSIGNED)
                || cx.initialiser(name).is_some_and(|it| it.subtree().any(reads_store))
        })
}

fn is_about_whole<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> bool {
    let is_amount = |it: Node<'a>| {
        matches!(it.kind(), Kind::Number | Kind::Array)
            || (it.is(Kind::Name) || cx.calls(it, Meaning::Same))
                && cx.values.of(it).node_if(Kind::Number).is_some()
            || cx.is_nothing(it)
    };
    !assertion.negated
        && matches!(assertion.claim, Some(Claim::Equal | Claim::Size | Claim::Empty))
        && assertion.expected.is_none_or(is_amount)
}
