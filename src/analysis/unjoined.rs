//! Tasks and promise chains whose assertions the test does not wait for.

use super::Analysis;
use super::usage::is_discarded;
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::vocabulary::Meaning;

impl<'a> Analysis<'a> {
    /// An assertion that a call sets going and that nothing waits for.
    pub(crate) fn unjoined_assertion(&self, call: Node<'a>) -> Option<Node<'a>> {
        let row = self.callee(call).first_of(&[Meaning::Spawn, Meaning::Then, Meaning::Inline])?;
        let task = call.argument(0).filter(|it| it.is(Kind::Function))?;
        let is_loose = match row.is {
            Meaning::Spawn => self.is_detached(call),
            Meaning::Then => self.is_left_behind(call),
            _ => row.blocks && self.is_ignored_by_caller(task) && self.is_left_behind(call),
        };
        let is_in_test = || self.outline().runner_of(call).is_some_and(|it| it.is_test());
        if !is_loose || !is_in_test() || task.subtree().any(|it| self.signals(it, task)) {
            return None;
        }
        self.closing_assertion(task)
    }

    /// Whether no handle, group or scope keeps hold of a spawned task.
    fn is_detached(&self, spawn: Node<'a>) -> bool {
        let owner = spawn.receiver().and_then(Node::declaration);
        let has_owner = owner.is_some_and(|it| it.is(Kind::Bind) && !it.has(Flags::IMPORTED))
            || spawn.chain().skip(1).any(|it| it.is(Kind::Call) || it.is(Kind::This));
        let is_supervised = |it: Node<'a>| {
            self.calls(it, Meaning::FakeClock) || it.is(Kind::Call) && it.called_name() == "model"
        };
        is_discarded(spawn)
            && !has_owner
            && spawn.called_name() != "Go"
            && !spawn.ancestors().any(is_supervised)
    }

    /// Whether a callback goes on after the synchronous call that runs it has returned.
    fn is_ignored_by_caller(&self, callback: Node<'a>) -> bool {
        self.file.language == Language::TypeScript
            && callback.own_nodes().any(|it| it.is(Kind::Await))
    }

    /// Whether a test ends without waiting for this promise, or for anything else.
    fn is_left_behind(&self, call: Node<'a>) -> bool {
        let chain = std::iter::successors(Some(call), |it| it.as_receiver()).last().unwrap_or(call);
        if !chain.parent().is_some_and(|it| it.is(Kind::Block)) || !is_discarded(chain) {
            return false;
        }
        let Some(test) = self.outline().runner_of(call).map(|it| it.body) else { return false };
        let waits =
            |it: Node<'a>| matches!(it.kind(), Kind::Await | Kind::Return) && chain.precedes(it);
        // Through a parameter, the test can tell its runner when it is done.
        let can_end_later = test
            .all(Slot::Param)
            .filter_map(|it| it.child(Slot::Target))
            .any(|it| it.is(Kind::Bind));
        call.enclosing(Kind::Function) == Some(test)
            && !can_end_later
            && !test.own_nodes().any(waits)
            // Cypress queues its commands, and its `then` is one of them.
            && !self.nodes(Kind::Name).any(|it| it.name() == "cy")
    }

    /// Whether a node of a task may tell the test how far the task has come.
    fn signals(&self, node: Node<'a>, task: Node<'a>) -> bool {
        let is_outside = |name: Node<'a>| name.declaration().is_some_and(|it| !task.contains(it));
        match node.kind() {
            Kind::Assign => node.all(Slot::Target).flat_map(Node::chain).any(is_outside),
            Kind::Call => {
                let callee = self.callee(node);
                let is_callback = node.callee().and_then(Node::declaration).is_some_and(|it| {
                    it.is(Kind::Bind)
                        && !it.has(Flags::IMPORTED)
                        && it.enclosing(Kind::Function).is_some()
                });
                is_callback || callee.is_any(&[Meaning::Signal, Meaning::Lock])
            }
            _ => false,
        }
    }

    /// An assertion that is the last thing that a task does, so that no later effect vouches for it.
    fn closing_assertion(&self, task: Node<'a>) -> Option<Node<'a>> {
        let body = task.child(Slot::Body)?;
        let last = if body.is(Kind::Block) { body.children().last()? } else { body };
        let assertion = last.chain().find_map(|it| self.assertion(it))?;
        (!assertion.incidental && !only_reports_errors(last, assertion.subject?)).then_some(last)
    }
}

/// Whether a check only says that the task's own work succeeded, as a server's or a peer's does.
/// The test waits for the effect of that work.
fn only_reports_errors(check: Node, subject: Node) -> bool {
    match check.file.language {
        Language::Go => {
            check.called_name().contains("NoError")
                || subject.subtree().any(|it| it.name() == "err" || it.name().ends_with("Err"))
        }
        Language::Rust => check.is(Kind::If) || subject.called_name() == "is_ok",
        Language::TypeScript => false,
    }
}
