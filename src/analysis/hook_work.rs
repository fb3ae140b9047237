//! Slow work that a hook waits for.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::model::{Flags, Kind, Node, Slot};
use crate::vocabulary::Meaning;

impl<'a> Analysis<'a> {
    /// The call in a function that leads to a subprocess, build or container, and the call that starts it.
    pub(crate) fn slow_work(&self, function: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
        self.slow_work_in(function, true, &mut FxHashSet::default())
    }

    fn slow_work_in(
        &self,
        function: Node<'a>,
        caller_waits: bool,
        seen: &mut FxHashSet<Node<'a>>,
    ) -> Option<(Node<'a>, Node<'a>)> {
        if !seen.insert(function) {
            return None;
        }
        function.own_nodes().filter(|it| it.is(Kind::Call)).find_map(|call| {
            let callee = self.callee(call);
            let waits = caller_waits && may_be_waited_for(call, function);
            if let Some(row) = callee.first_of(&[Meaning::Subprocess, Meaning::HeavyWork]) {
                let holds_up = waits || row.blocks || call.called_name().ends_with("Sync");
                return (holds_up && !self.is_mocked(&callee.path)).then_some((call, call));
            }
            let executor = call.argument(0).filter(|_| callee.is(Meaning::Promise));
            let inner = callee.function().or_else(|| self.function(executor?))?;
            Some((call, self.slow_work_in(inner, waits, seen)?.1))
        })
    }
}

/// It is awaited or returned, or its function goes on to wait or takes a callback.
fn may_be_waited_for(call: Node, function: Node) -> bool {
    let is_callback = function.as_argument().is_some() && !function.has(Flags::ASYNC);
    is_callback && function.child(Slot::Param).is_some()
        || function.own_nodes().any(|it| it.is(Kind::Await) && !it.precedes(call))
        || function.results().any(|it| it.contains(call) || it.called_name() == "Promise")
}
