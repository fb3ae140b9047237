//! Fake and paused clocks, and the delays that they govern.

use super::Analysis;
use super::delays::Delay;
use super::values::{Env, Value};
use crate::model::{Kind, Node};
use crate::vocabulary::{Meaning, Row};

/// The fake clock in force, if any.
pub(crate) type Clock<'a> = Option<&'a Row>;

/// Options of JavaScript's fake timers: lists of what to fake or to leave, and switches that let time pass.
const FAKE_ONLY: [&str; 2] = ["toFake", "apis"];
const LEAVE_REAL: [&str; 2] = ["doNotFake", "toNotFake"];
const ADVANCES: [&str; 2] = ["shouldAdvanceTime", "advanceTimers"];
/// Timers that a fake clock replaces, so that one saved beforehand stays real.
const REPLACED: [&str; 2] = ["global", "promises"];

impl<'a> Analysis<'a> {
    /// The clock after a call or attribute, if it sets one.
    pub(super) fn clock_set_by(&self, call: Node<'a>) -> Option<Clock<'a>> {
        let row = self.callee(call).first_of(&[Meaning::RealClock, Meaning::FakeClock])?;
        if row.is == Meaning::RealClock {
            return Some(None);
        }
        if row.argument.is_some() || !row.options.is_empty() {
            let switch = self.values.operand(call, row, &Env::EMPTY);
            return (!is_off(&switch)).then_some(Some(row));
        }
        let leaves_real = call
            .argument(0)
            .is_some_and(|options| self.leaves_timers_real(&self.values.of(options)));
        Some((!leaves_real).then_some(row))
    }

    pub(super) fn leaves_timers_real(&self, options: &Value<'a>) -> bool {
        let option = |key| self.values.member(options.clone(), key);
        let lists_timer = |key| {
            option(key)
                .node_if(Kind::Array)
                .map(|list| list.children().any(|it| it.name() == "setTimeout"))
        };
        FAKE_ONLY.into_iter().any(|key| lists_timer(key) == Some(false))
            || LEAVE_REAL.into_iter().any(|key| lists_timer(key) == Some(true))
            || ADVANCES.into_iter().any(|key| {
                option(key).node().is_some_and(Node::is_literal) && !is_off(&option(key))
            })
    }

    pub(super) fn governs(&self, clock: Clock<'a>, delay: &Delay<'a>) -> bool {
        let is_saved = || delay.sleep.callee().is_some_and(|it| it.declaration().is_some());
        let governs = |timer: &String| {
            clock.is_some_and(|it| it.timers.contains(timer))
                && !(REPLACED.contains(&timer.as_str()) && is_saved())
        };
        delay.row.timers.iter().any(governs)
    }
}

fn is_off(switch: &Value) -> bool {
    switch.is_missing() || switch.node_if(Kind::Bool).is_some_and(|it| it.name() == "false")
}
