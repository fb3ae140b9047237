//! Waiting for a fixed time, in any spelling.

use std::rc::Rc;

use super::Analysis;
use super::flow::Event;
use super::usage::{Usage, is_discarded};
use super::values::{Env, Route, Value};
use crate::model::{Flags, Kind, Node, Slot};
use crate::vocabulary::{Meaning, Row};

#[derive(Clone)]
pub(crate) struct Delay<'a> {
    /// The call as it is written here: a sleep, a promise, a timer or a call to a sleep helper.
    pub node: Node<'a>,
    /// The library call at the bottom of it, and the helpers on the way there.
    pub sleep: Node<'a>,
    pub row: &'a Row,
    pub route: Route<'a>,
    /// It holds up its caller without being awaited.
    pub blocks: bool,
    /// It also delivers a value or does something else, so it is more than a delay.
    pub does_more: bool,
    /// A helper repeats it, so its length is not that of `sleep`.
    repeats: bool,
}

impl<'a> Delay<'a> {
    /// For a timer or interval that nothing waits on, its callback.
    pub(crate) fn callback(&self) -> Option<Node<'a>> {
        self.node.argument(0).filter(|_| self.node == self.sleep && self.row.is != Meaning::Sleep)
    }
}

impl<'a> Analysis<'a> {
    pub(crate) fn delay(&self, call: Node<'a>) -> Option<Rc<Delay<'a>>> {
        let callee = self.callee(call);
        let row =
            callee.first_of(&[Meaning::Sleep, Meaning::Timer, Meaning::Interval, Meaning::Promise]);
        if row.is_none() && callee.function().is_none() && !self.may_be_product_sleep(call) {
            return None;
        }
        self.delays.get(call, || match row {
            Some(row) if row.is == Meaning::Promise => self.promised(call).map(Rc::new),
            Some(row) => self.library_delay(call, row).map(Rc::new),
            None => {
                let callee = if callee.target.is_some() { callee } else { self.deep.callee(call) };
                let Some(function) = callee.function() else {
                    return self.library_delay(call, callee.row(Meaning::Sleep)?).map(Rc::new);
                };
                let inner = self.sleep_helper(function).filter(|it| it.route.has_room())?;
                Some(Rc::new(Delay {
                    node: call,
                    route: inner.route.behind(call, function),
                    ..inner
                }))
            }
        })
    }

    /// Product code is read only for a call that looks the part: a function, not a method, given one amount.
    fn may_be_product_sleep(&self, call: Node<'a>) -> bool {
        let Some(amount) =
            call.argument(0).filter(|_| call.argument(1).is_none() && !call.has(Flags::NEW))
        else {
            return false;
        };
        let is_module = |it: Node<'a>| {
            it.has(Flags::NAMESPACE) || self.initialiser(it).is_some_and(|it| it.is(Kind::Import))
        };
        let is_amount = || match amount.kind() {
            Kind::Number => true,
            Kind::Binary => {
                !amount.op().compares() && amount.subtree().any(|it| it.is(Kind::Number))
            }
            Kind::Name | Kind::Member | Kind::Call => {
                self.values.number(amount, &Env::EMPTY).is_some()
                    || amount.subtree().any(|it| self.calls(it, Meaning::Duration))
            }
            _ => false,
        };
        let is_for_its_effect = || {
            is_discarded(call)
                || self.usage(call) != Usage::Dropped
                || call.as_receiver().is_some_and(|it| it.called_name() == "then")
        };
        call.receiver().is_none_or(is_module)
            && is_for_its_effect()
            && self
                .callee(call)
                .first_of(&[Meaning::Expect, Meaning::Assert, Meaning::Duration, Meaning::Same])
                .is_none()
            && is_amount()
    }

    fn library_delay(&self, call: Node<'a>, row: &'a Row) -> Option<Delay<'a>> {
        let delay = Delay {
            node: call,
            sleep: call,
            row,
            route: Route::default(),
            blocks: row.blocks,
            does_more: false,
            repeats: false,
        };
        // `cy.wait` sleeps when given a number, and waits for a request when given its name.
        (!self.calls(call, Meaning::Wait) || self.ms(&delay).is_some()).then_some(delay)
    }

    /// A promise that only its timer resolves, unless the wait is called off.
    fn promised(&self, promise: Node<'a>) -> Option<Delay<'a>> {
        let executor = promise.argument(0).filter(|it| it.is(Kind::Function))?;
        let calls_off = |it: Node<'a>| {
            it.is(Kind::Call) && self.callee(it).is_any(&[Meaning::Abort, Meaning::CancelTimer])
        };
        let is_for_aborting = |node: Node<'a>| {
            node.ancestors().take_while(|it| *it != executor).any(calls_off) || calls_off(node)
        };
        let only_use = |declaration: Node<'a>| {
            let mut uses = declaration.uses().filter(|it| !is_for_aborting(*it));
            uses.next().filter(|_| uses.next().is_none())
        };
        let resolve = only_use(executor.child(Slot::Param)?.child(Slot::Target)?)?;
        let callback = resolve.enclosing(Kind::Function).filter(|it| *it != executor);
        let given = match callback {
            Some(callback) => callback.named_by().and_then(only_use).unwrap_or(callback),
            None => resolve,
        };
        let timer = given
            .as_argument()
            .filter(|it| given.index() == 0 && it.enclosing(Kind::Function) == Some(executor))?;
        let delay = self.library_delay(timer, self.callee(timer).row(Meaning::Timer)?)?;
        if callback
            .is_some_and(|it| resolve.outwards().any(|it| it.is(Kind::If)) || self.asserts(it))
        {
            return None;
        }
        let value = timer.argument(2).or_else(|| resolve.as_callee()?.argument(0));
        let is_own = |it: Node<'a>| {
            it.contains(timer)
                || it.callee() == Some(resolve)
                || timer.argument(1).is_some_and(|ms| ms.contains(it))
        };
        let has_effect = |it: Node<'a>| {
            matches!(it.kind(), Kind::Call | Kind::Assign)
                && !is_own(it)
                && !is_for_aborting(it)
                && !self.fails(it)
        };
        let does_more = value.is_some_and(|it| !it.is(Kind::Null) && !it.is(Kind::Bool))
            || executor.subtree().any(has_effect);
        Some(Delay { node: promise, does_more, ..delay })
    }

    /// The delay that is a named function's whole job.
    pub(crate) fn sleep_helper(&self, function: Node<'a>) -> Option<Delay<'a>> {
        /// Nothing longer is only a delay, so its flow need not be worked out to know.
        const LONGEST: usize = 120;
        if function.subtree().nth(LONGEST).is_some()
            || function.named_by().is_none()
            || self.declares(function).is_some()
        {
            return None;
        }
        let flow = self.flow(function);
        let mut delays = Vec::new();
        for step in flow.iter() {
            match &step.event {
                Event::Delay(delay, role)
                    if role.is_plain_wait() && delay.callback().is_none() && !delay.does_more =>
                {
                    delays.push(delay)
                }
                _ => return None,
            }
        }
        let delay = Delay::clone(delays.first()?);
        let holds_delay = |it: Node<'a>| delays.iter().any(|delay| it.contains(delay.node));
        let is_chained = |it: &Rc<Delay<'a>>| {
            it.node.as_receiver().is_some_and(|call| self.calls(call, Meaning::Then))
        };
        let is_unit = |it: Node<'a>| {
            it.is(Kind::Null) || it.is(Kind::Array) && it.children().next().is_none()
        };
        if function.own_nodes().any(|it| self.fails(it) || it.is(Kind::Yield))
            || !function.results().all(|it| holds_delay(it) || is_unit(it))
            || delays.iter().any(|it| is_chained(it))
        {
            return None;
        }
        let repeats =
            delay.repeats || delays.len() > 1 || delay.node.outwards().any(|it| it.is(Kind::Loop));
        Some(Delay { blocks: delay.blocks && !function.has(Flags::ASYNC), repeats, ..delay })
    }

    /// A delay's length, where it can be worked out. One that is left out is 0.
    pub(crate) fn ms(&self, delay: &Delay<'a>) -> Option<f64> {
        let ms = self.ms_along(delay, &delay.route)?;
        (!delay.repeats || ms == 0.0).then_some(ms)
    }

    pub(super) fn ms_along(&self, delay: &Delay<'a>, route: &Route<'a>) -> Option<f64> {
        match self.deep.operand(delay.sleep, delay.row, &route.env()) {
            Value::Absent => Some(0.0),
            value => {
                Some(self.deep.as_number(&value, None)?.max(0.0) * delay.row.ms.unwrap_or(1.0))
            }
        }
    }

    /// The numbers that make up a delay's length, then the calls that pass it on.
    pub(crate) fn origins(&self, delay: &Delay<'a>) -> Vec<Node<'a>> {
        let mut numbers = Vec::new();
        let mut pending = vec![self.deep.operand(delay.sleep, delay.row, &delay.route.env())];
        // Only a length that could be worked out is sure to be free of cycles.
        while let Some(value) = pending.pop().filter(|it| self.deep.as_number(it, None).is_some()) {
            let Value::Node(node, env) = value else { continue };
            numbers.extend(node.is_literal().then_some(node));
            let parts = node.children().filter(|it| it.slot() != Slot::Callee);
            pending.extend(parts.map(|it| self.deep.within(it, &env)));
        }
        numbers.into_iter().chain(delay.route.calls()).chain([delay.sleep]).collect()
    }

    pub(super) fn usage_of(&self, delay: &Delay<'a>) -> Usage {
        if delay.blocks { Usage::Awaited } else { self.usage(delay.node) }
    }

    /// The sleep helpers that this file declares: each name, and its length if that is fixed.
    pub(crate) fn declared_sleeps(&self) -> Vec<(Node<'a>, Option<f64>)> {
        let functions = self.nodes(Kind::Function).filter(|it| self.is_helper(*it));
        let written =
            functions.filter_map(|it| Some((it.named_by()?, self.ms(&self.sleep_helper(it)?))));
        let promisified = self.nodes(Kind::Let).filter_map(|statement| {
            let timer =
                statement.value().filter(|it| self.calls(*it, Meaning::Promisify))?.argument(0)?;
            let Value::Foreign(path, _) = self.values.of(timer) else { return None };
            self.vocabulary.find(&path, Meaning::Timer)?;
            Some((statement.child(Slot::Target)?, None))
        });
        written.chain(promisified).collect()
    }

    /// Whether a function is there to be called by test code, rather than handed to the code under test.
    pub(super) fn is_helper(&self, function: Node<'a>) -> bool {
        let Some(name) = function.named_by() else { return false };
        if name.has(Flags::DECLARES) {
            let is_called =
                |it: Node| it.as_callee().is_some() || it.enclosing(Kind::Export).is_some();
            return name.uses().next().is_none() || name.uses().any(is_called);
        }
        function.enclosing(Kind::Export).is_some() && function.enclosing(Kind::Function).is_none()
            || function.subtree().nth(1).is_some() && self.called_methods().contains(&function)
    }
}
