//! Waits on one object that are followed by an assertion on another.

use super::{Context, Report, Rule, Tier};
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::semantics::{Assertion, Event, FEW, Step};

pub(super) const RULE: Rule = Rule {
    id: "proxy-wait",
    summary: "the object that was waited for can be ready before the one that is asserted on",
    doc: include_str!("../../rules/proxy-wait/README.md"),
    tier: Tier::Off,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let reports = proxies(cx).into_iter().map(|proxy| {
        let (watched, asserted) = (proxy.watched.name(), proxy.asserted.name());
        let message =
            format!("this waits on `{watched}`, and the test then asserts on `{asserted}`");
        Report::new(proxy.wait, message, format!("wait on `{asserted}` itself"))
            .see(proxy.assertion.place(), "this may not hold yet")
    });
    reports.collect()
}

struct Proxy<'a> {
    wait: Node<'a>,
    watched: Node<'a>,
    asserted: Node<'a>,
    assertion: Node<'a>,
}

fn proxies<'a>(cx: &Context<'a>) -> Vec<Proxy<'a>> {
    let tests = cx
        .outline()
        .cases
        .iter()
        .filter(|it| it.is_test() && !cx.trace().on_fake_clock.contains(&it.node));
    let in_test = |steps: &[Step<'a>]| {
        (0..steps.len()).filter_map(|index| proxy(cx, &steps[index..])).collect::<Vec<_>>()
    };
    tests.flat_map(|test| in_test(&cx.sequence(test.body))).collect()
}

fn proxy<'a>(cx: &Context<'a>, steps: &[Step<'a>]) -> Option<Proxy<'a>> {
    let (wait, after) =
        steps.split_first().filter(|(first, _)| matches!(first.event, Event::Wait(_)))?;
    let condition = wait.node.arguments().find(|it| it.is(Kind::Function))?;
    let watched: Vec<_> = objects(condition).collect();
    let later = after.iter().skip_while(|it| wait.node.contains(it.node));
    let later = later
        .filter(|it| !matches!(it.event, Event::Helper(_)) || cx.assertion_by(it.node).is_none());
    let assertions: Vec<Assertion> = later
        .map_while(|it| if let Event::Assert(it) = it.event { Some(it) } else { None })
        .collect();
    let is_related = |object: Node<'a>| {
        watched.iter().any(|it| {
            *it == object
                || is_made_from(*it, object)
                || is_made_from(object, *it)
                || is_filled_with(*it, object)
        })
    };
    if assertions
        .iter()
        .flat_map(|it| [Some(it.node), it.subject])
        .flatten()
        .flat_map(objects)
        .any(is_related)
    {
        return None;
    }
    let reads_state = |it: &&Assertion<'a>| {
        it.subject.is_some_and(|it| it.receiver().is_some()) && !cx.says_nothing_happened(it)
    };
    let assertion = assertions.iter().find(reads_state)?;
    let asserted = assertion
        .subject?
        .chain()
        .last()?
        .declaration()
        .filter(|it| is_object(*it) && it.precedes(wait.node))?;
    Some(Proxy { wait: wait.node, watched: *watched.first()?, asserted, assertion: assertion.node })
}

fn is_object(bind: Node) -> bool {
    bind.is(Kind::Bind) && !bind.has(Flags::IMPORTED) && bind.param().is_none()
}

/// The variables from outside a piece of code that it reads.
fn objects(code: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    code.subtree()
        .filter(|it| it.slot() != Slot::Callee)
        .filter_map(Node::declaration)
        .filter(move |it| is_object(*it) && !code.contains(*it))
}

/// Whether one variable's value is built from another, or the two are declared together.
fn is_made_from(bind: Node, source: Node) -> bool {
    bind.enclosing(Kind::Let).is_some_and(|it| {
        it.contains(source) || it.subtree().any(|it| it.declaration() == Some(source))
    })
}

/// Whether one callback touches both, so that they change together.
fn is_filled_with(one: Node, other: Node) -> bool {
    let home = one.enclosing(Kind::Function);
    let callbacks =
        one.uses().filter_map(|it| it.enclosing(Kind::Function)).filter(|it| Some(*it) != home);
    callbacks.take(FEW).any(|callback| other.uses().any(|it| callback.contains(it)))
}
