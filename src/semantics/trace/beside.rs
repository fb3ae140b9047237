//! Code that runs beside a test, or for it: whether a delay there holds up a check.

use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::budget::Budget;
use crate::semantics::{Semantics, Step};
use crate::vocabulary::Meaning;

impl<'a> Semantics<'a> {
    /// Whether a function that nothing waits for makes a check of its own after one of its steps.
    pub(super) fn is_checked_after(
        &self,
        function: Node<'a>,
        steps: &[Step<'a>],
        index: usize,
    ) -> bool {
        let here = steps[index].node;
        // A handler that only checks its own writes, or other requests, is a mock all the same.
        let is_handler = function.has(Flags::CLOSURE) && function.all(Slot::Param).count() > 1;
        let block = here.statement().parent().filter(|_| is_handler);
        // So is a type's part of an interface, which fails only as the real one might.
        let is_stand_in =
            here.enclosing(Kind::Class).is_some_and(|it| it.child(Slot::Type).is_some());
        let is_task = function.has(Flags::CLOSURE) && function.named_by().is_none();
        let counts = |step: &Step<'a>| {
            let Some(check) = step.assertion().filter(|_| step.asserts()) else { return false };
            let is_part_of_act = is_task && check.is_in_passing();
            let is_staged = check.node.is(Kind::If) && (is_stand_in || check.node.contains(here));
            let is_near =
                |block: Node| block.contains(step.node) && !self.only_checks_success(&check);
            !is_part_of_act && !is_staged && block.is_none_or(is_near)
        };
        steps[index + 1..].iter().take(Budget::NEAR_STEPS).any(counts)
    }

    /// Whether a node is in a callback that a wait calls again and again.
    pub(super) fn is_in_retried_callback(&self, node: Node<'a>) -> bool {
        let callback = node.enclosing(Kind::Function).filter(|it| !it.has(Flags::FUTURE));
        callback.and_then(Node::as_argument).is_some_and(|it| self.calls(it, Meaning::Wait))
    }
}
