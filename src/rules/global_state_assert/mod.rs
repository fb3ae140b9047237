//! Collections and counters that outlive a test, and who changes them.

mod handling;

use rustc_hash::FxHashMap;

use super::{Context, Report, Rule, Tier};
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::semantics::{Assertion, Case, Store, spelled};
use crate::vocabulary::{Claim, Meaning, words};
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
        let is_absolute = assertion.expected.is_none_or(Node::is_literal);
        return (is_whole && is_absolute && !is_own_figure(cx, figure, test))
            .then_some(SharedState { declaration: figure, changed_at: None });
    }
    let store = cx.store(subject)?;
    let mut expected = assertion.expected.into_iter().flat_map(Node::subtree);
    if expected.any(|it| is_earlier_reading(cx, it, store)) {
        return None;
    }
    if says_what_was_last(cx, assertion, store)
        || is_sequel(cx, assertion, store, test)
        || is_in_story(cx, store)
    {
        return None;
    }
    let changed_at =
        stores.entry(store).or_insert_with(|| handling(cx, store)).disturbs(cx, test)?;
    Some(SharedState { declaration: store.declaration, changed_at: Some(changed_at) })
}

/// A figure for one key, such as an event's name, that no other test of the file speaks of.
fn is_own_figure<'a>(cx: &Context<'a>, figure: Node<'a>, test: &Case<'a>) -> bool {
    let mut tests = cx.outline().cases.iter().filter(|it| it.is_test());
    let key = figure.argument(0).filter(|it| it.is(Kind::Text));
    key.is_some_and(|key| {
        test.body.subtree().any(|it| it != key && it.same_code(key))
            && !tests
                .any(|it| it.node != test.node && it.body.subtree().any(|it| it.same_code(key)))
    })
}

/// A variable that is set to this very value, or to what a caller gives, does not add up.
fn says_what_was_last<'a>(cx: &Context<'a>, assertion: &Assertion<'a>, store: Store<'a>) -> bool {
    let targets = store.declaration.uses().filter(|it| it.slot() == Slot::Target);
    let mut set_to = targets.filter_map(|it| it.parent().filter(|it| it.op() == Op::None)?.value());
    let is_given = |it: Node| it.declaration().is_some_and(|it| it.param().is_some());
    let expected = assertion.expected.filter(|it| !cx.is_nothing(*it));
    expected.is_some_and(|expected| set_to.any(|it| it.same_code(expected) || is_given(it)))
}

/// A test that starts by expecting something in the tests' own record is there to check on the one
/// before it, as tests of hooks and retries are. Fresh state would defeat it.
fn is_sequel<'a>(
    cx: &Context<'a>,
    assertion: &Assertion<'a>,
    store: Store<'a>,
    test: &Case<'a>,
) -> bool {
    let steps = cx.summary(test.body);
    let mut before = steps.iter().take_while(|it| it.node.precedes(assertion.node));
    cx.is_test_code(store.declaration)
        && assertion.expected.is_some_and(|it| !cx.is_nothing(it))
        && before.all(|it| it.assertion().is_some())
        && !test.body.subtree().any(|it| it.is(Kind::Assign))
}

/// A suite that is marked to run in order hands its own variables from test to test on purpose.
fn is_in_story<'a>(cx: &Context<'a>, store: Store<'a>) -> bool {
    let is_ordered = |suite: &Case<'a>| {
        let marks = suite.node.arguments().filter(|it| !it.is_literal()).map(Node::name);
        marks.chain(spelled(suite.node)).any(|it| words().ordered_marks.is_word_of(it))
    };
    cx.outline().around(store.holder.unwrap_or(store.declaration)).any(is_ordered)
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
