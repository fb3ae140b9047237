//! What becomes of a promise or future: whether anything waits for it.

use crate::lang::Concurrency;
use crate::model::{Kind, Node, Slot};
use crate::semantics::{FEW, Semantics};
use crate::vocabulary::{Meaning, words};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usage {
    Dropped,
    /// Kept in a variable, and awaited later.
    Deferred,
    Awaited,
    /// It competes with something else.
    Raced,
}

impl<'a> Semantics<'a> {
    pub(crate) fn usage(&self, node: Node<'a>) -> Usage {
        self.step(|| Some(self.usage_here(node))).unwrap_or(Usage::Dropped)
    }

    /// Whether a node is in a function that is handed to a call which starts a task.
    pub(crate) fn is_in_task(&self, node: Node<'a>) -> bool {
        let starter = node.enclosing(Kind::Function).and_then(Node::as_argument);
        starter.is_some_and(|it| self.calls(it, Meaning::Spawn))
    }

    pub(crate) fn is_raced(&self, node: Node<'a>) -> bool {
        self.usage(node) == Usage::Raced
    }

    fn usage_here(&self, node: Node<'a>) -> Usage {
        let Some(parent) = node.parent() else { return Usage::Dropped };
        let onwards = |next| self.usage(next);
        match (parent.kind(), node.slot()) {
            (Kind::Await | Kind::Yield, _) => Usage::Awaited,
            (Kind::Return, _) | (Kind::Function, Slot::Body) => Usage::Awaited,
            (Kind::Arm, Slot::Value) => Usage::Raced,
            (Kind::Block, Slot::Tail)
            | (Kind::Array | Kind::Spread, _)
            | (Kind::If, Slot::Then | Slot::Else) => onwards(parent),
            (Kind::Member, _) => match parent.as_callee() {
                Some(call) if self.calls(call, Meaning::Race) => Usage::Raced,
                Some(call)
                    if self
                        .callee(call)
                        .rows(Meaning::Wait)
                        .any(|it| it.blocks && it.arity == Some(0))
                        && self.calls(node, Meaning::Sleep) =>
                {
                    Usage::Awaited
                }
                Some(call) => onwards(call),
                None if words().timer_channels.has(parent.name()) => onwards(parent),
                None => Usage::Dropped,
            },
            (Kind::Call, Slot::Argument) => match self.callee(parent).first_of(&[
                Meaning::Race,
                Meaning::Join,
                Meaning::Wait,
                Meaning::Expect,
                Meaning::Same,
            ]) {
                Some(row) if row.is == Meaning::Race => Usage::Raced,
                // A delay under a time-out is there to lose.
                Some(row)
                    if row.is == Meaning::Wait
                        && (row.argument.is_some()
                            || self.traits.concurrency == Concurrency::Channels)
                        && self
                            .initialiser(node)
                            .into_iter()
                            .chain([node])
                            .any(|it| self.calls(it, Meaning::Sleep)) =>
                {
                    Usage::Raced
                }
                Some(row) if row.blocks => Usage::Awaited,
                Some(_) => onwards(parent),
                None => Usage::Dropped,
            },
            (Kind::Let, Slot::Value) => {
                let uses = parent.child(Slot::Target).into_iter().flat_map(Node::uses).take(FEW);
                match uses.map(|name| self.usage(name)).max() {
                    Some(Usage::Awaited) => Usage::Deferred,
                    other => other.unwrap_or(Usage::Dropped),
                }
            }
            _ => Usage::Dropped,
        }
    }
}

/// Whether nothing uses an expression's value, so that it is there for its effect.
pub(crate) fn is_discarded(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        Kind::Await | Kind::Propagate => is_discarded(parent),
        Kind::Block | Kind::Module => node.slot() != Slot::Tail,
        Kind::Let => !parent
            .child(Slot::Target)
            .is_some_and(|target| target.subtree().any(|it| it.uses().next().is_some())),
        _ => false,
    })
}

/// Whether a call is a command that its runner queues, so that it needs no `await`.
pub(super) fn is_queued(call: Node) -> bool {
    call.chain().last().is_some_and(|it| words().command_queues.has(it.name()))
}
