//! Waits on one object that are followed by an assertion on another.

use super::Analysis;
use super::assertions::Assertion;
use super::flow::{Event, Step};
use crate::model::{Flags, Kind, Node, Slot};

pub(crate) struct Proxy<'a> {
    pub wait: Node<'a>,
    pub watched: Node<'a>,
    pub asserted: Node<'a>,
    pub assertion: Node<'a>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn proxies(&self) -> Vec<Proxy<'a>> {
        let tests = self
            .outline()
            .cases
            .iter()
            .filter(|it| it.is_test() && !self.timeline().on_fake_clock.contains(&it.node));
        let in_test = |steps: &[Step<'a>]| {
            (0..steps.len()).filter_map(|index| self.proxy(&steps[index..])).collect::<Vec<_>>()
        };
        tests.flat_map(|test| in_test(&self.sequence(test.body))).collect()
    }

    fn proxy(&self, steps: &[Step<'a>]) -> Option<Proxy<'a>> {
        let (wait, after) =
            steps.split_first().filter(|(first, _)| matches!(first.event, Event::Wait(_)))?;
        let condition = wait.node.arguments().find(|it| it.is(Kind::Function))?;
        let watched: Vec<_> = objects(condition).collect();
        let later = after.iter().skip_while(|it| wait.node.contains(it.node));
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
        if assertions.iter().flat_map(|it| objects(it.node)).any(is_related) {
            return None;
        }
        let reads_state = |it: &&Assertion<'a>| {
            it.subject.is_some_and(|it| it.receiver().is_some()) && !self.says_nothing_happened(it)
        };
        let assertion = assertions.iter().find(reads_state)?;
        let asserted = assertion
            .subject?
            .chain()
            .last()?
            .declaration()
            .filter(|it| is_object(*it) && it.precedes(wait.node))?;
        Some(Proxy {
            wait: wait.node,
            watched: *watched.first()?,
            asserted,
            assertion: assertion.node,
        })
    }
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
    callbacks.take(16).any(|callback| other.uses().any(|it| callback.contains(it)))
}
