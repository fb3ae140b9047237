//! Fake and paused clocks, and the delays that they govern.

use crate::model::{Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::semantics::eval::{Env, Value};
use crate::semantics::summary::delays::Delay;
use crate::vocabulary::{Meaning, Row, words};

/// The fake clock in force, if any.
pub(crate) type Clock<'a> = Option<&'a Row>;

impl<'a> Semantics<'a> {
    /// Whether a fake clock is installed at some point of the test that runs a node.
    pub(crate) fn may_be_on_fake_clock(&self, node: Node<'a>) -> bool {
        let installs =
            |it: Node<'a>| self.calls(it, Meaning::FakeClock) && self.clock_set_by(it).is_some();
        let fakes = |code| self.runs(code, installs).is_some();
        let faked = &self.trace().on_fake_clock;
        match self.outline().around(node).filter(|it| it.is_test()).last() {
            Some(test) => faked.contains(&test.node) || fakes(test.node),
            None => !faked.is_empty() || node.enclosing(Kind::Function).is_some_and(fakes),
        }
    }

    /// The clock after a call or attribute, if it sets one.
    pub(crate) fn clock_set_by(&self, call: Node<'a>) -> Option<Clock<'a>> {
        let row = self.callee(call).first_of(&[Meaning::RealClock, Meaning::FakeClock])?;
        if row.is == Meaning::RealClock {
            // One with an argument runs only that on the real clock.
            return row.argument.is_none().then_some(None);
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

    /// The fake clock that a function hands one of its parameters to, to be run on.
    pub(crate) fn clock_round_argument(&self, function: Node<'a>, index: usize) -> Clock<'a> {
        let bind = function.all(Slot::Param).nth(index)?.child(Slot::Target)?;
        let mut holders = bind
            .uses()
            .flat_map(|it| self.where_used(it).ancestors())
            .filter(|it| it.is(Kind::Call));
        holders.find_map(|call| self.callee(call).row(Meaning::FakeClock))
    }

    pub(crate) fn leaves_timers_real(&self, options: &Value<'a>) -> bool {
        let option = |key| self.values.member(options.clone(), key);
        let lists_timer = |key| {
            option(key)
                .node_if(Kind::Array)
                .map(|list| list.children().any(|it| words().faked_timers.has(it.name())))
        };
        words().fake_only.iter().any(|key| lists_timer(key) == Some(false))
            || words().leave_real.iter().any(|key| lists_timer(key) == Some(true))
            || words().advancing.iter().any(|key| {
                option(key).node().is_some_and(Node::is_literal) && !is_off(&option(key))
            })
    }

    /// Whether an expression names what runs code on the real clock.
    fn is_real_clock(&self, name: Node<'a>) -> bool {
        name.is(Kind::Member)
            && self.vocabulary.find(&crate::semantics::spelled(name), Meaning::RealClock).is_some()
    }

    pub(crate) fn governs(&self, clock: Clock<'a>, delay: &Delay<'a>) -> bool {
        let is_saved = || delay.sleep.callee().is_some_and(|it| it.declaration().is_some());
        let governs = |timer: &String| {
            clock.is_some_and(|it| it.timers.contains(timer))
                && !(words().replaced_timers.has(timer) && is_saved())
        };
        let on_real_clock = |it: Node<'a>| {
            it.is(Kind::Call) && self.calls(it, Meaning::RealClock)
                || it.is(Kind::Call) && it.arguments().any(|it| self.is_real_clock(it))
        };
        delay.row.timers.iter().any(governs) && !delay.node.outwards().any(on_real_clock)
    }
}

fn is_off(switch: &Value) -> bool {
    switch.is_missing() || switch.node_if(Kind::Bool).is_some_and(|it| it.name() == "false")
}
