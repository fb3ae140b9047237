//! The files and functions in which time plays no part. Most are so, and they need no trace.

use crate::model::{Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::semantics::summary::flow::{Event, Step};
use crate::vocabulary::{Meaning, Row};

const TIMED: [Meaning; 4] =
    [Meaning::Sleep, Meaning::Timer, Meaning::Subprocess, Meaning::FakeClock];

impl<'a> Semantics<'a> {
    /// Whether time may play any part in this file's tests.
    pub(crate) fn keeps_time(&self) -> bool {
        let is_timed = |it: Node<'a>| it.file.id != self.file.id && !self.is_timeless(it);
        // The cheapest evidence comes first.
        *self.keeps_time.get_or_init(|| {
            self.calls_to(&TIMED).next().is_some()
                || self.outline().cases.iter().any(|it| is_timed(it.body))
                || self.nodes(Kind::Call).any(|it| self.is_timed_call(it, is_timed))
        })
    }

    /// Whether a function, and all that it runs, is sure to have no delay, budget or fake clock.
    pub(crate) fn is_timeless(&self, function: Node<'a>) -> bool {
        self.timeless.get(function, || {
            if function.file.id != self.file.id {
                return !self.summary(function).iter().any(|it| self.is_timed_step(it));
            }
            let is_timed = |it: Node<'a>| !function.contains(it) && !self.is_timeless(it);
            !function.subtree().any(|it| it.is(Kind::Call) && self.is_timed_call(it, is_timed))
        })
    }

    /// `is_timed` says it of the function that the call runs.
    fn is_timed_call(&self, call: Node<'a>, is_timed: impl Fn(Node<'a>) -> bool) -> bool {
        let callee = self.callee(call);
        callee.is_any(&TIMED)
            || callee.is(Meaning::Wait) && callee.rows(Meaning::Wait).any(has_budget)
            || callee
                .function()
                .or_else(|| self.values.function_lent_by(call))
                .is_some_and(is_timed)
            || self.delay(call).is_some()
            || call.slot() == Slot::Value && self.retrying_matcher(call).is_some()
    }

    fn is_timed_step(&self, step: &Step<'a>) -> bool {
        match step.event {
            Event::Wait(row) => row.is_some_and(has_budget),
            Event::Act => self.calls(step.node, Meaning::Subprocess),
            Event::Assert(_) => false,
            Event::Helper(it) | Event::Detached(it) => !self.is_timeless(it),
            Event::Delay(..) | Event::Clock(_) | Event::Case => true,
        }
    }
}

fn has_budget(row: &Row) -> bool {
    row.argument.is_some() || row.ms.is_some() || !row.options.is_empty()
}
