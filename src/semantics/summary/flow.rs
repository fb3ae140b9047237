//! A function's flow: what it does that matters here, in the order in which it runs.

use std::iter::successors;
use std::sync::Arc;

use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::semantics::budget::Budget;
use crate::semantics::engine::Question;
use crate::semantics::eval::Callee;
use crate::semantics::summary::assertions::Assertion;
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::jobs::Job;
use crate::semantics::summary::polls::Ending;
use crate::semantics::summary::usage::{Usage, is_discarded, is_queued};
use crate::semantics::trace::clocks::Clock;
use crate::vocabulary::{Claim, Meaning, Row, words};

pub(crate) type Steps<'a> = Arc<[Step<'a>]>;

#[derive(Clone)]
pub(crate) struct Step<'a> {
    /// Where it happens in this function. For a step of a helper, the call.
    pub node: Node<'a>,
    pub event: Event<'a>,
    /// It lies inside a wait with a budget, which cuts it short.
    pub bounded: bool,
}

#[derive(Clone)]
pub(crate) enum Event<'a> {
    Delay(Arc<Delay<'a>>, Job<'a>),
    Assert(Assertion<'a>),
    /// A condition wait. The row of a library's says where its budget is.
    Wait(Option<&'a Row>),
    Clock(Clock<'a>),
    /// A call to test code that finishes before the next step.
    Helper(Node<'a>),
    /// A function that runs at some other time, or never.
    Detached(Node<'a>),
    /// A test or hook is declared.
    Case,
    /// Anything else that has an effect.
    Act,
}

impl<'a> Semantics<'a> {
    /// The row of a matcher that tries again until it passes.
    pub(crate) fn retrying_matcher(&self, call: Node<'a>) -> Option<&'a Row> {
        self.vocabulary
            .find(&[call.called_name()], Meaning::Matcher)
            .filter(|it| it.claim == Some(Claim::Retries))
    }

    /// The flow of a function, or of a file's top level.
    pub(crate) fn summary(&self, function: Node<'a>) -> Steps<'a> {
        self.flows.get(function, || {
            if let Some(answer) = self.shared(Question::Flow, function) {
                return answer.steps;
            }
            let mut walk = Walk { cx: self, steps: Vec::new(), bounded: false };
            walk.inside(function);
            walk.steps.into()
        })
    }

    /// Whether a function runs the callback that it is given, before it finishes.
    fn runs_argument(&self, function: Node<'a>, index: usize) -> bool {
        if words().future_runners.starts(function.name()) {
            return true;
        }
        let bind = function.all(Slot::Param).nth(index).and_then(|it| it.child(Slot::Target));
        bind.into_iter().flat_map(Node::uses).map(|it| self.where_used(it)).any(|name| {
            let is_direct = name.outwards().all(|it| !it.is(Kind::Loop))
                && name
                    .ancestors()
                    .filter(|it| it.is(Kind::Function))
                    .take_while(|it| *it != function)
                    .all(|it| self.usage(it) == Usage::Awaited && it.has(Flags::FUTURE));
            let passed_on = name
                .as_argument()
                .is_some_and(|call| self.callee(call).is_any(&[Meaning::Inline, Meaning::Join]));
            is_direct
                && (name.as_callee().is_some()
                    || passed_on
                    || name.parent_if(Kind::Await).is_some())
        })
    }
}

struct Walk<'c, 'a> {
    cx: &'c Semantics<'a>,
    steps: Vec<Step<'a>>,
    bounded: bool,
}

impl<'a> Walk<'_, 'a> {
    fn push(&mut self, node: Node<'a>, event: Event<'a>) {
        self.steps.push(Step { node, event, bounded: self.bounded });
    }

    fn inside(&mut self, node: Node<'a>) {
        for child in node.children() {
            match child.slot() {
                Slot::Attribute => {
                    self.steps.extend(self.cx.clock_set_by(child).map(|clock| Step {
                        node: child,
                        event: Event::Clock(clock),
                        bounded: false,
                    }))
                }
                Slot::Type | Slot::Param => {}
                _ => self.visit(child),
            }
        }
    }

    fn visit(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::Name
            | Kind::Bind
            | Kind::Number
            | Kind::Text
            | Kind::Bool
            | Kind::Null
            | Kind::This
            | Kind::Import => {}
            Kind::Function => self.function(node),
            Kind::Call => self.call(node),
            Kind::Loop => self.in_loop(node),
            Kind::Select => {
                // With a default arm it only looks.
                if node.children().all(|arm| arm.value().is_some())
                    || self.cx.traits.concurrency == Concurrency::Futures
                {
                    self.push(node, Event::Wait(None));
                }
                self.assertion(node);
                self.inside(node);
            }
            _ => {
                self.inside(node);
                self.after(node);
            }
        }
    }

    fn after(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::Await
                if self.cx.traits.concurrency == Concurrency::Channels
                    || node
                        .value()
                        .is_some_and(|it| matches!(it.kind(), Kind::Name | Kind::Member)) =>
            {
                let timer = node.value().map(|it| {
                    it.receiver().filter(|_| words().timer_channels.has(it.name())).unwrap_or(it)
                });
                let is_delay = timer
                    .map(|it| self.cx.initialiser(it).unwrap_or(it))
                    .is_some_and(|it| it.is(Kind::Call) && self.cx.delay(it).is_some());
                if !is_delay {
                    self.push(node, Event::Wait(None));
                }
            }
            Kind::Assign => {
                let bind = node.child(Slot::Target).and_then(Node::declaration);
                if bind
                    .is_none_or(|it| it.enclosing(Kind::Function) != node.enclosing(Kind::Function))
                {
                    self.push(node, Event::Act);
                }
            }
            _ => _ = self.assertion(node),
        }
    }

    fn assertion(&mut self, node: Node<'a>) -> bool {
        let Some(assertion) = self.cx.assertion(node) else { return false };
        // `await expect(promise).resolves…` waits for the promise first.
        let awaits_promise = assertion.node.parent_if(Kind::Await).is_some()
            && node
                .argument(0)
                .is_some_and(|it| it.is(Kind::Name) && !self.cx.inlined(it).is(Kind::Member));
        if assertion.claim == Some(Claim::Retries) || awaits_promise {
            self.push(assertion.node, Event::Wait(self.cx.retrying_matcher(assertion.node)));
        } else {
            self.push(assertion.node, Event::Assert(assertion));
        }
        true
    }

    fn function(&mut self, function: Node<'a>) {
        if function.has(Flags::FUTURE) && self.cx.usage(function) == Usage::Awaited {
            self.inside(function);
        } else if function.parent_if(Kind::Class).is_none()
            && function.named_by().is_none_or(|it| !it.has(Flags::DECLARES))
        {
            self.push(function, Event::Detached(function));
        }
    }

    /// What a polling loop asserts on each try is a part of its wait.
    fn in_loop(&mut self, node: Node<'a>) {
        let first = self.steps.len();
        self.inside(node);
        let polls = |step: &Step<'a>| matches!(&step.event, Event::Delay(_, Job::PollStep(poll)) if poll.body == node && poll.ending != Ending::Watches);
        let receives = || node.value().is_some_and(|it| self.cx.is_channel(it));
        // A ticker is made a little before its loop.
        let mut steps = self.steps[first.saturating_sub(Budget::NEAR_STEPS)..].iter();
        if node.has(Flags::ASYNC) || receives() || steps.any(polls) {
            self.steps
                .insert(first, Step { node, event: Event::Wait(None), bounded: self.bounded });
        }
    }

    fn call(&mut self, call: Node<'a>) {
        let cx = self.cx;
        if let Some((kind, body)) = cx.declares(call) {
            return if (kind == Meaning::Suite || cx.calls(call, Meaning::Inline))
                && call.contains(body)
            {
                self.inside(body)
            } else {
                self.push(call, Event::Case)
            };
        }
        call.callee().into_iter().for_each(|callee| self.called(callee));
        if let Some(delay) = cx.delay(call) {
            let job = cx.job(&delay);
            let callback = delay.callback().and_then(|it| cx.function(it));
            self.push(call, Event::Delay(delay, job));
            return callback.into_iter().for_each(|it| self.push(call, Event::Detached(it)));
        }
        let callee = cx.callee(call);
        match callee.function() {
            Some(function) => self.helper(call, function),
            None => self.library(call, &callee),
        }
    }

    /// A function that is called where it is written runs in line, unless nothing awaits it.
    fn called(&mut self, callee: Node<'a>) {
        if !callee.is(Kind::Function) {
            self.visit(callee);
        }
    }

    fn helper(&mut self, call: Node<'a>, function: Node<'a>) {
        let cx = self.cx;
        let usage = cx.usage(call);
        let in_line =
            usage == Usage::Awaited || usage != Usage::Raced && !cx.is_asynchronous(function);
        let (callbacks, others): (Vec<_>, Vec<_>) = call.arguments().partition(|it| {
            in_line && it.is(Kind::Function) && cx.runs_argument(function, it.index())
        });
        others.into_iter().for_each(|it| self.visit(it));
        self.push(call, if in_line { Event::Helper(function) } else { Event::Detached(function) });
        for callback in callbacks {
            let clock = cx.clock_round_argument(function, callback.index());
            clock.into_iter().for_each(|it| self.push(call, Event::Clock(Some(it))));
            self.inside(callback);
            clock.into_iter().for_each(|_| self.push(call, Event::Clock(None)));
        }
    }

    fn library(&mut self, call: Node<'a>, callee: &Callee<'a>) {
        let cx = self.cx;
        // A project's macro that is handed a future is there to await it.
        let is_in_macro = || {
            let holder = call.as_argument().filter(|it| it.called_name().ends_with('!'));
            holder.is_some_and(|it| !cx.callee(it).has_meaning())
        };
        let active = |row: &&Row| row.blocks || cx.usage(call) == Usage::Awaited || is_in_macro();
        let ends_delay =
            || call.receiver().is_some_and(|it| it.is(Kind::Call) && cx.delay(it).is_some());
        let waits_for_nothing = || {
            let body = call.argument(0).and_then(|it| it.child(Slot::Body));
            body.is_some_and(|it| it.is(Kind::Block) && it.children().next().is_none())
        };
        // `request.timeout(limit).send()` sets a limit, and waits for nothing.
        let is_setting = |row: &Row| {
            let next = call.as_receiver().filter(|_| !row.blocks && call.argument(1).is_none());
            cx.traits.concurrency == Concurrency::Futures
                && next.is_some_and(|it| it.arguments().all(|it| !it.is(Kind::Function)))
        };
        // A query waits for its element, but what is checked in a `then` is checked once.
        let is_checked_once = || {
            let mut links = successors(call.as_receiver(), |it| it.as_receiver());
            let first_check = links.find(|it| {
                it.arguments().any(|it| it.is(Kind::Function))
                    || words().chain_starts.has(it.called_name())
            });
            is_queued(call)
                && first_check.is_some_and(|it| {
                    cx.calls(it, Meaning::Then)
                        && it.arguments().any(|it| it.is(Kind::Function) && cx.asserts(it))
                })
        };
        let wait = callee.rows(Meaning::Wait).find(active).filter(|row| {
            !callee.is(Meaning::Expect)
                && !ends_delay()
                && !waits_for_nothing()
                && !is_setting(row)
                && !is_checked_once()
        });
        let asserts_later =
            |it: Node<'a>| callee.is(Meaning::Then) && it.is(Kind::Function) && cx.asserts(it);
        // What checks something in a callback that is awaited is a part of the test, whoever runs it.
        let checks_in_line = |it: Node<'a>| {
            it.is(Kind::Function)
                && !callee.has_meaning()
                && call.parent_if(Kind::Await).is_some()
                && cx.asserts(it)
        };
        let runs_callbacks = callee.is(Meaning::Promise)
            || callee
                .first_of(&[Meaning::Inline, Meaning::Then])
                .is_some_and(|row| active(&row) || row.is == Meaning::Inline);
        let outer = self.bounded;
        // Such a clock is in force for the callback alone.
        let scoped_clock = callee.row(Meaning::FakeClock).filter(|_| runs_callbacks);
        if scoped_clock.is_some() {
            self.push(call, Event::Clock(scoped_clock));
        }
        if wait.is_some() {
            self.push(call, Event::Wait(wait));
            self.bounded |= wait.is_some_and(|row| row.argument.is_some());
        }
        for argument in call.arguments() {
            if argument.is(Kind::Function)
                && (runs_callbacks || asserts_later(argument) || checks_in_line(argument))
            {
                self.inside(argument);
            } else {
                self.visit(argument);
            }
        }
        self.bounded = outer;
        if wait.is_some() || self.assertion(call) {
            return;
        }
        let awaited = || cx.usage(call) == Usage::Awaited;
        let joins_tasks = || {
            call.arguments().flat_map(Node::own_nodes).any(|it| {
                it.is(Kind::Name)
                    && it.as_callee().is_none()
                    && it.parent().is_some_and(|it| it == call || it.is(Kind::Array))
            })
        };
        if let Some(clock) = cx.clock_set_by(call) {
            self.push(call, Event::Clock(clock.filter(|_| scoped_clock.is_none())));
        } else if callee.is_any(&[Meaning::Promise, Meaning::Race]) && awaited()
            || callee.row(Meaning::Join).is_some_and(|it| active(&it)) && joins_tasks()
        {
            self.push(call, Event::Wait(None));
        } else if callee.is(Meaning::Subprocess)
            || (is_discarded(call) || call.parent_if(Kind::Await).is_some())
                && !runs_callbacks
                && !callee.is_any(&[Meaning::Log, Meaning::Join])
        {
            self.push(call, Event::Act);
        }
    }
}
