//! Tests that change one environment variable, or the working directory, while they overlap.

use super::parallel::{is_kept_apart, is_serial, runs_in_parallel};
use super::process_state::{State, state_change};
use super::{Context, Report, Rule, Tier};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Language, Node};
use crate::semantics::{Case, Look, Reach, Route, Search};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "parallel-state-change",
    summary: "tests that overlap see each other's change, even if each puts it back",
    doc: include_str!("../../rules/parallel-state-change/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

const IN_TESTS: Search = Search { reach: Reach::TestCode, with_callbacks: true };

/// A change that a test makes, itself or through a helper.
struct Touch<'a> {
    test: Case<'a>,
    /// The change, or the call in the test that tells a helper what to change.
    site: Node<'a>,
    /// The variable, or none for the directory.
    key: Option<&'a str>,
    /// What it is set to, if that is always the same.
    value: Option<&'a str>,
    is_alone: bool,
}

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let tests = cx.outline().cases.iter().filter(|it| it.is_test() && runs_in_parallel(cx, it));
    let tests: Vec<_> = tests.collect();
    // One search for all tests enters each helper once, and mostly finds nothing.
    let look = |node: Node<'a>, _: &Route<'a>| match node.kind() {
        _ if state_change(cx, node).is_some() => Look::Found(()),
        Kind::Call => Look::Enter,
        _ => Look::Pass,
    };
    if tests.len() < 2
        || cx.search(tests.iter().flat_map(|it| it.body.subtree()), IN_TESTS, look).is_none()
    {
        return Vec::new();
    }
    let touches: Vec<_> = tests.into_iter().flat_map(|it| touches(cx, it)).collect();
    let report = |touch: &Touch<'a>| {
        let other = touches.iter().find(|it| clash(touch, it)).filter(|_| !is_kept_apart(cx))?;
        let what = touch.key.map_or("the working directory".to_owned(), |key| format!("`{key}`"));
        let message = format!("this changes {what}, and so does a test that runs at the same time");
        let help = "pass the value to the code under test, or have these tests take one lock or run serially";
        Some(Report::new(touch.site, message, help).see(other.site.place(), "the other change"))
    };
    let is_first = |touch: &&Touch<'a>| {
        !touches.iter().any(|it| {
            it.test.node == touch.test.node && it.key == touch.key && it.site.precedes(touch.site)
        })
    };
    touches.iter().filter(is_first).filter_map(report).collect()
}

fn clash(one: &Touch, other: &Touch) -> bool {
    let is_nested =
        one.test.node.contains(other.test.node) || other.test.node.contains(one.test.node);
    let take_turns = is_nested || one.is_alone && other.is_alone;
    one.key == other.key
        && !take_turns
        && condition(&one.test).zip(condition(&other.test)).is_none_or(|(a, b)| a == b)
        && (one.value.is_none() || one.value != other.value)
}

/// What a test is compiled under. Two with different conditions may never meet.
fn condition<'a>(test: &Case<'a>) -> Option<&'a str> {
    let (text, start) = (&test.node.file.text, test.node.span().start as usize);
    let is_attribute = |it: &&str| it.starts_with('#');
    let above = text[..start].lines().rev().map(str::trim).take_while(is_attribute);
    let below = text[start..].lines().skip(1).map(str::trim).take_while(is_attribute);
    above.chain(below).find(|it| words().conditions.starts(it))
}

fn touches<'a>(cx: &Context<'a>, test: &Case<'a>) -> Vec<Touch<'a>> {
    let (mut found, mut locks) = (Vec::new(), false);
    let look = |node: Node<'a>, route: &Route<'a>| -> Look<()> {
        locks |= cx.calls(node, Meaning::Lock) || cx.calls(node, Meaning::Once);
        if let Some((key, value)) = changed(cx, node, route) {
            found.push((route.first_call().unwrap_or(node), node, key, value));
        }
        if node.is(Kind::Call) { Look::Enter } else { Look::Pass }
    };
    cx.search(test.body.subtree(), IN_TESTS, look);
    // Where tasks switch only at an `await`, a change that none follows is seen by nobody else.
    let can_be_seen = |site: Node<'a>| {
        cx.traits.concurrency != Concurrency::Promises
            || test.body.subtree().any(|it| it.is(Kind::Await) && site.precedes(it))
    };
    let is_own = |site| cx.outline().runner_of(site).is_some_and(|it| it.node == test.node);
    found.retain(|(site, ..)| is_own(*site) && can_be_seen(*site) && !cx.is_switched_off(*site));
    let is_alone = !found.is_empty() && (locks || is_serial(cx, test));
    let touch = |(call, change, key, value): (Node<'a>, Node<'a>, _, _)| {
        let is_told = change.subtree().any(|it| it.declaration().and_then(Node::param).is_some());
        let site = if is_told && call.argument(0).is_some() { call } else { change };
        Touch { test: *test, site, key, value, is_alone }
    };
    found.into_iter().map(touch).collect()
}

/// The key and the value of a [`Touch`]. To remove a variable is to give it an empty value.
fn changed<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
    route: &Route<'a>,
) -> Option<(Option<&'a str>, Option<&'a str>)> {
    let change = state_change(cx, node).filter(|it| !it.only_restores)?;
    let text = |it: Node<'a>| Some(cx.deep.within(it, &route.env()).node_if(Kind::Text)?.name());
    // What is made from texts and the file's constants alone is the same for every test.
    let constant = |value: Node<'a>| {
        let value = cx.initialiser(value).unwrap_or(value);
        let mut variables = value
            .subtree()
            .filter_map(Node::declaration)
            .filter(|it| it.is(Kind::Bind) && !it.has(Flags::IMPORTED))
            .peekable();
        let has_source = variables.peek().is_some() || value.subtree().any(|it| it.is(Kind::Text));
        let is_fixed = has_source && variables.all(|it| it.enclosing(Kind::Function).is_none());
        text(value).or(is_fixed.then(|| value.text()))
    };
    match change.state {
        State::Directory => Some((None, node.argument(0).and_then(constant))),
        State::Environment => {
            let key = change.key.or_else(|| text(node.argument(0)?))?;
            let value = node.argument(1).or(node.value().filter(|_| node.is(Kind::Assign)));
            Some((Some(key), value.map_or(Some(""), constant)))
        }
        _ => None,
    }
}
