//! What becomes of a promise or future: whether anything waits for it.

use super::Analysis;
use crate::model::{Kind, Node, Slot};
use crate::vocabulary::Meaning;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Usage {
    Dropped,
    /// Kept in a variable, and awaited later.
    Deferred,
    Awaited,
    /// It competes with something else.
    Raced,
}

impl<'a> Analysis<'a> {
    pub(super) fn usage(&self, node: Node<'a>) -> Usage {
        self.usage_through(node, 2)
    }

    fn usage_through(&self, node: Node<'a>, variables: u32) -> Usage {
        let Some(parent) = node.parent() else { return Usage::Dropped };
        let onwards = |next| self.usage_through(next, variables);
        match (parent.kind(), node.slot()) {
            (Kind::Await, _) => Usage::Awaited,
            (Kind::Return, _) | (Kind::Function, Slot::Body) => Usage::Awaited,
            (Kind::Arm, Slot::Value) => Usage::Raced,
            (Kind::Block, Slot::Tail)
            | (Kind::Array | Kind::Spread, _)
            | (Kind::If, Slot::Then | Slot::Else) => onwards(parent),
            (Kind::Member, _) => match parent.as_callee() {
                Some(call) if self.calls(call, Meaning::Race) => Usage::Raced,
                Some(call) => onwards(call),
                None => Usage::Dropped,
            },
            (Kind::Call, Slot::Argument) => match self.callee(parent).first_of(&[
                Meaning::Race,
                Meaning::Join,
                Meaning::Wait,
                Meaning::Expect,
            ]) {
                Some(row) if row.is == Meaning::Race => Usage::Raced,
                // A delay under a time-out is there to lose.
                Some(row)
                    if row.is == Meaning::Wait
                        && row.argument.is_some()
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
            (Kind::Let, Slot::Value) if variables > 0 => {
                let uses = parent.child(Slot::Target).into_iter().flat_map(Node::uses).take(16);
                match uses.map(|name| self.usage_through(name, variables - 1)).max() {
                    Some(Usage::Awaited) => Usage::Deferred,
                    other => other.unwrap_or(Usage::Dropped),
                }
            }
            _ => Usage::Dropped,
        }
    }
}

/// Whether nothing uses an expression's value, so that it is there for its effect.
pub(super) fn is_discarded(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        Kind::Await | Kind::Propagate => is_discarded(parent),
        Kind::Block | Kind::Module => node.slot() != Slot::Tail,
        Kind::Let => !parent
            .child(Slot::Target)
            .is_some_and(|target| target.subtree().any(|it| it.uses().next().is_some())),
        _ => false,
    })
}
