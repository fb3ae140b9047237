//! One look at the number of goroutines, compared with an earlier one.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Slot};
use crate::remedy::Site;
use crate::semantics::{Assertion, Event};
use crate::vocabulary::Meaning;

pub(super) const RULE: Rule = Rule {
    id: "goroutine-count-assert",
    summary: "goroutines start and end in their own time, so two counts differ though nothing has leaked",
    doc: include_str!("../../rules/goroutine-count-assert/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::Go],
    check,
};

/// A test that allows this many more is looking for a gross leak, which stragglers cannot mimic.
const AMPLE_SLACK: f64 = 5.0;

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    if cx.calls_to(&[Meaning::ProcessFigure]).nth(1).is_none() {
        return Vec::new();
    }
    let report = |(assertion, _): (Assertion<'a>, _)| {
        let parts = parts(cx, &assertion);
        let mut counts: Vec<_> =
            parts.iter().filter(|it| cx.calls(**it, Meaning::ProcessFigure)).collect();
        counts.sort_by_key(|it| it.key());
        counts.dedup();
        let [earlier, .., later] = counts[..] else { return None };
        let is_quiet = has_slack(cx, &parts)
            || is_waited_for(cx, *earlier, *later)
            || cx.is_switched_off(assertion.node);
        let help =
            format!("wait for the count to settle: {}", Site::at(cx, assertion.node).poller());
        let report = Report::new(
            assertion.node,
            "this compares two counts of the process's goroutines, once",
            help,
        );
        (!is_quiet).then(|| report.see(earlier.place(), "the first count"))
    };
    cx.assertions_in_tests().filter_map(report).collect()
}

/// The code that an assertion compares, and that which gave its variables their values.
fn parts<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> Vec<Node<'a>> {
    let sides = [assertion.subject, assertion.expected].into_iter().flatten();
    let with_values = |it: Node<'a>| {
        std::iter::once(it).chain(cx.initialiser(it).into_iter().flat_map(Node::subtree))
    };
    sides.flat_map(Node::subtree).flat_map(with_values).flat_map(with_values).collect()
}

fn has_slack<'a>(cx: &Context<'a>, parts: &[Node<'a>]) -> bool {
    let amount = |it: &Node<'a>| cx.values.as_number(&cx.values.of(*it), None);
    parts.iter().filter_map(amount).any(|it| it >= AMPLE_SLACK)
}

/// Whether the later count is taken again and again, or comes after a wait that takes it.
fn is_waited_for<'a>(cx: &Context<'a>, earlier: Node<'a>, later: Node<'a>) -> bool {
    let is_repeated = |count: Node<'a>| {
        let mut around = count.ancestors().take_while(|it| !it.contains(earlier));
        around.any(|it| {
            it.is(Kind::Loop)
                || it.slot() == Slot::Argument && it.is(Kind::Function) && !it.contains(later)
        })
    };
    let function = later.enclosing(Kind::Function);
    let is_retried = function.and_then(Node::as_argument).is_some_and(|call| {
        let steps = call.enclosing(Kind::Function).map(|it| cx.sequence(it)).unwrap_or_default();
        steps.iter().any(|it| it.node == call && matches!(it.event, Event::Wait(_)))
    });
    let mut since = cx
        .calls_to(&[Meaning::ProcessFigure])
        .filter(|it| earlier.precedes(*it) && !later.precedes(*it));
    is_retried || since.any(is_repeated)
}
