//! Changes to what a whole process shares: its environment, directory, globals and timers.

use super::Context;
use crate::model::{Kind, Node, Slot};
use crate::vocabulary::{Meaning, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Environment,
    Directory,
    Global,
    Spy,
    Clock,
}

/// A node that changes some state, or changes it back.
#[derive(Clone, Copy)]
pub(super) struct Change<'a> {
    pub node: Node<'a>,
    pub state: State,
    /// The variable or property, where only one is changed and its name is known.
    pub key: Option<&'a str>,
    pub only_restores: bool,
}

impl Change<'_> {
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.state == other.state && self.key.zip(other.key).is_none_or(|(a, b)| a == b)
    }
}

/// What each kind of call changes, and whether it only puts that back.
const EFFECTS: [(Meaning, State, bool); 9] = [
    (Meaning::SetEnvironment, State::Environment, false),
    (Meaning::RestoreEnvironment, State::Environment, true),
    (Meaning::SetDirectory, State::Directory, false),
    (Meaning::SetGlobal, State::Global, false),
    (Meaning::RestoreGlobals, State::Global, true),
    (Meaning::Spy, State::Spy, false),
    (Meaning::RestoreSpies, State::Spy, true),
    (Meaning::FakeClock, State::Clock, false),
    (Meaning::RealClock, State::Clock, true),
];

/// The changes that are written in this file, in source order.
pub(super) fn changes<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let meanings = EFFECTS.map(|it| it.0);
    let nodes = cx.calls_to(&meanings).chain(cx.nodes(Kind::Assign)).chain(cx.nodes(Kind::Unary));
    let mut changes: Vec<_> = nodes.filter_map(|it| state_change(cx, it)).collect();
    changes.sort_by_key(|it| it.node.key());
    changes
}

pub(super) fn state_change<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Change<'a>> {
    match node.kind() {
        Kind::Call => changing_call(cx, node),
        _ if !cx.traits.has_global_object => None,
        Kind::Assign => changed_property(node, node.child(Slot::Target)?),
        Kind::Unary if node.name() == "delete" => changed_property(node, node.value()?),
        _ => None,
    }
}

fn changing_call<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Change<'a>> {
    let callee = Some(cx.callee(node)).filter(|it| it.has_meaning())?;
    let &(_, state, only_restores) = EFFECTS.iter().find(|it| callee.is(it.0))?;
    let name = node.argument(0).filter(|_| matches!(state, State::Environment | State::Global));
    let key = name.and_then(|it| cx.values.of(it).node_if(Kind::Text)).map(Node::name);
    Some(Change { node, state, key, only_restores })
}

fn changed_property<'a>(node: Node<'a>, target: Node<'a>) -> Option<Change<'a>> {
    let owner = target.child(Slot::Receiver)?;
    let key = match target.kind() {
        Kind::Member => Some(target.name()),
        _ => target.value().filter(|it| it.is(Kind::Text)).map(Node::name),
    };
    let (state, key) = match () {
        _ if words().environments.has(target.text()) => (State::Environment, None),
        _ if words().environments.has(owner.text()) => (State::Environment, key),
        _ if is_global(owner) => (State::Global, key),
        _ => return None,
    };
    Some(Change { node, state, key, only_restores: false })
}

pub(super) fn is_global(node: Node) -> bool {
    node.is(Kind::Name) && node.declaration().is_none() && words().globals.has(node.name())
}
