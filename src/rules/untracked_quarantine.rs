//! Tests that are switched off, and what is said about why.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Slot};
use crate::semantics::comments;
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "untracked-quarantine",
    summary: "a flaky test that is skipped with no issue is forgotten, and so is its cause",
    doc: include_str!("../../rules/untracked-quarantine/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let report = |call| {
        Report::new(
            call,
            "the test is skipped as flaky, and no issue tracks it",
            "fix the test, or put an issue's link or number beside the skip",
        )
    };
    let declarations = cx.outline().cases.iter().map(|it| it.node).filter(|it| it.is(Kind::Call));
    cx.calls_to(&[Meaning::Skip])
        .chain(declarations)
        .filter(|it| is_untracked_quarantine(cx, *it))
        .map(report)
        .collect()
}

/// Whether a call skips a test as flaky, and nothing near it names an issue.
fn is_untracked_quarantine<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let option = skip_option(cx, call);
    // `test.skipIf(…)` is judged with the call that it starts.
    if option.is_none() && !cx.calls(call, Meaning::Skip) || call.as_callee().is_some() {
        return false;
    }
    let title = cx.outline().case(call).map_or("", |it| it.title());
    let mut notes = skip_reasons(cx, call, option);
    notes.extend(comments_on_skip(call));
    let is_tagged = words().flaky_tags.is_in_any_case(title);
    (is_tagged || notes.iter().any(|it| says_flaky(it)))
        && !notes.into_iter().chain([title]).any(names_issue)
}

/// The value in `test(name, { skip: … }, fn)`.
fn skip_option<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let options = cx.outline().case(call)?.node.arguments().filter(|it| it.is(Kind::Object));
    let option = options.flat_map(Node::children).find(|it| words().skip_options.has(it.name()));
    option?.value().filter(|it| it.text() != "false")
}

/// The arguments and conditions of a skip.
fn skip_reasons<'a>(cx: &Context<'a>, call: Node<'a>, option: Option<Node<'a>>) -> Vec<&'a str> {
    let declares = cx.outline().case(call).is_some();
    let links = call.chain().skip(usize::from(declares));
    let gate = call.outwards().find(|it| it.is(Kind::If)).and_then(|it| it.child(Slot::Condition));
    let given = links.flat_map(Node::arguments).chain(option).chain(gate);
    let constant = |it| cx.values.of(it).node_if(Kind::Text).unwrap_or(it);
    given.filter(|it| !it.is(Kind::Function)).map(|it| constant(it).text()).collect()
}

/// Those at the skip, at its condition, and above the test that it opens.
fn comments_on_skip(call: Node<'_>) -> Vec<&str> {
    let gate = call.outwards().find(|it| it.is(Kind::If));
    let function = call.enclosing(Kind::Function).filter(|_| {
        let opens = gate.unwrap_or(call).statement().index() == 0
            && call.arguments().all(|it| !it.is(Kind::Function));
        call.slot() == Slot::Attribute || opens
    });
    let attributes = function.into_iter().flat_map(|it| it.all(Slot::Attribute));
    let nodes = [call].into_iter().chain(gate).chain(function).chain(attributes);
    nodes.flat_map(comments::about).map(|span| call.file.slice(span)).collect()
}

fn says_flaky(text: &str) -> bool {
    words().flaky_phrases.is_in_any_case(text)
        || text.split(|it: char| !it.is_alphabetic()).any(|it| words().flaky.has_any_case(it))
}

/// A link, `#12`, `issue 12`, `issues/12` or `ABC-12`.
fn names_issue(text: &str) -> bool {
    let introduces_number = |before: &str| {
        let key =
            before.strip_suffix('-').and_then(|it| it.rsplit(|c: char| !c.is_alphabetic()).next());
        let word = before.trim_end_matches([' ', ':', '/', '-']).to_lowercase();
        before.ends_with('#')
            || word
                .rsplit(|c: char| !c.is_alphabetic())
                .next()
                .is_some_and(|it| words().issue_words.has(it))
            || key.is_some_and(|it| {
                it.len() > 1 && it.chars().all(char::is_uppercase) && !words().standards.has(it)
            })
    };
    text.contains("://")
        || text
            .match_indices(|it: char| it.is_ascii_digit())
            .any(|(at, _)| introduces_number(&text[..at]))
}
