//! Where in its test a pause falls: what the steps on either side have shown, or are yet to.

use super::acts::Acts;
use super::outlook::{Check, Outlook};
use super::scene::Scene;
use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::{Event, FEW, Step};
use crate::vocabulary::Topics;

pub(super) struct Stage {
    pub has_paused: bool,
    /// The last checks before the pause found a call refused, and refused for coming too often.
    pub was_refused: bool,
    pub was_limited: bool,
    /// The callback that fills what is checked has also ended the wait just before the pause.
    pub was_signalled: bool,
    /// The last wait was given the value that is expected.
    pub was_awaited: bool,
    /// A value that the last acts were given is what the checks expect.
    pub expects_what_was_given: bool,
    /// What the last acts returned is awaited after the pause.
    pub awaits_later: bool,
    /// The test goes on to act and look again, so its title is about more than this.
    pub is_early: bool,
}

impl Stage {
    pub(super) fn of<'a>(scene: &Scene<'_, 'a>, acts: &Acts<'a>) -> Self {
        let (cx, first) = (scene.cx, scene.first_look());
        let barrier = scene.before.iter().rev().find(|it| cx.is_barrier(it));
        let wait = barrier.filter(|it| matches!(it.event, Event::Wait(_))).map(|it| it.node);
        let since_wait = scene.before.iter().rev().take_while(|it| !cx.is_barrier(it));
        let last_checks = || since_wait.clone().filter_map(Step::assertion).take(3);
        let is_of_limit = |code: Node| {
            code.subtree().take(4 * FEW).any(|it| Topics::of(it.name()).contains(Topics::WINDOW))
        };
        let is_awaited =
            |it: Node<'a>| scene.here.precedes(it) && it.parent_if(Kind::Await).is_some();
        let mut kept =
            acts.fresh.iter().filter_map(|it| it.parent_if(Kind::Let)?.child(Slot::Target));
        Self {
            has_paused: scene.before.iter().any(|it| matches!(it.event, Event::Delay(..))),
            was_refused: last_checks()
                .any(|it| !cx.only_checks_success(&it) && cx.expects_failure(&it)),
            was_limited: last_checks().any(|it| {
                [Some(it.node), it.subject, it.expected].into_iter().flatten().any(is_of_limit)
            }),
            was_signalled: wait.zip(first).is_some_and(|(wait, it)| scene.was_signalled(wait, it)),
            was_awaited: wait.zip(first.and_then(|it| it.assertion.expected)).is_some_and(
                |(wait, expected)| wait.subtree().take(4 * FEW).any(|it| it.same_code(expected)),
            ),
            expects_what_was_given: acts.fresh.iter().rev().take(2).any(|it| scene.is_echoed(*it)),
            awaits_later: kept.any(|it| it.uses().take(FEW).any(is_awaited)),
            is_early: first.is_some_and(|it| scene.looks_again_after(it)),
        }
    }
}

impl<'a> Scene<'_, 'a> {
    fn was_signalled(&self, wait: Node<'a>, check: &Check<'a>) -> bool {
        let names = wait.subtree().take(4 * FEW).filter_map(Node::declaration);
        let awaited: Vec<_> =
            names.filter(|it| it.param().is_none() && !it.has(Flags::IMPORTED)).collect();
        let record = check.reading.variable().filter(|_| check.reading.is_of_record(self.cx));
        let uses = record.and_then(Node::declaration).into_iter().flat_map(Node::uses).take(FEW);
        let writers =
            uses.filter_map(|it| it.enclosing(Kind::Function)).filter(|it| !it.contains(self.here));
        writers
            .flat_map(Node::own_nodes)
            .filter_map(Node::declaration)
            .any(|it| awaited.contains(&it))
    }

    fn is_echoed(&self, act: Node<'a>) -> bool {
        let is_telling = |it: &Node<'a>| match it.kind() {
            Kind::Text => !it.name().is_empty(),
            Kind::Number => it.name().len() > 1,
            _ => it
                .declaration()
                .is_some_and(|it| it.precedes(self.here) && !it.has(Flags::IMPORTED)),
        };
        let checks =
            self.checks.iter().filter(|it| !it.assertion.negated && it.outlook >= Outlook::Value);
        let expected = checks.take(4).filter_map(|it| it.assertion.expected);
        let given = || act.arguments().flat_map(Node::own_nodes).take(4 * FEW);
        let mut values = expected.flat_map(|it| it.subtree().take(FEW)).filter(is_telling);
        values.any(|value| given().any(|it| it.same_code(value)))
    }

    fn looks_again_after(&self, check: &Check<'a>) -> bool {
        let rest =
            self.pause.after().iter().skip_while(|it| !check.assertion.node.precedes(it.node));
        let mut checks = rest
            .skip_while(|it| !self.acts(it))
            .filter(|it| it.asserts())
            .filter_map(Step::assertion);
        checks.any(|it| !self.cx.only_checks_success(&it))
    }
}
