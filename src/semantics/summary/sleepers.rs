//! Functions whose completion depends only on a timer, in test code or product code.
//!
//! Such a function may also log, count, scale its duration and be called off. One that is named like
//! a sleep may do anything else that it does not wait for.

use std::sync::Arc;

use super::by_name::is_sleep_name;
use super::delays::Delay;
use super::failures::Settles;
use super::jobs::Job;
use super::usage::{Usage, is_discarded};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::engine::Question;
use crate::semantics::{Event, Semantics};
use crate::vocabulary::{Meaning, words};

/// Calls that do nothing that a test could observe or wait for.
const HARMLESS: [Meaning; 12] = [
    Meaning::Log,
    Meaning::Same,
    Meaning::Duration,
    Meaning::Now,
    Meaning::Sum,
    Meaning::Fallback,
    Meaning::Format,
    Meaning::Environment,
    Meaning::Random,
    Meaning::Unwrap,
    Meaning::Abort,
    Meaning::CancelTimer,
];

struct Reading<'r, 'a> {
    cx: &'r Semantics<'a>,
    function: Node<'a>,
    is_named: bool,
    delays: Vec<Arc<Delay<'a>>>,
}

impl<'a> Semantics<'a> {
    /// The delay that is a named function's whole job.
    pub(crate) fn sleeper(&self, function: Node<'a>) -> Option<Arc<Delay<'a>>> {
        self.sleepers.get(function, || match self.shared(Question::Delay, function) {
            Some(answer) => answer.delay,
            None => {
                let name =
                    function.named_by().filter(|_| self.declares(function).is_none())?.name();
                let mut reading = Reading {
                    cx: self,
                    function,
                    is_named: is_sleep_name(name),
                    delays: Vec::new(),
                };
                reading.conclude().map(Arc::new)
            }
        })
    }

    /// Whether a free function is given no work, and makes its first argument the length of a timer.
    pub(super) fn times_its_argument(&self, function: Node<'a>) -> bool {
        let length = function.child(Slot::Param).and_then(|it| it.child(Slot::Target));
        let is_timed = |name: Node<'a>| {
            let timer = name.as_argument().filter(|it| self.calls(*it, Meaning::Timer));
            let resolve = timer.and_then(|it| it.argument(0));
            resolve.is_some_and(|it| {
                self.settles(it) == Some(Settles::Success)
                    && it.declaration().is_some_and(|it| it.uses().count() == 1)
            })
        };
        let is_rest_idle = function.all(Slot::Param).skip(1).all(|it| self.is_about_aborting(it));
        function.enclosing(Kind::Class).is_none()
            && is_rest_idle
            && length.is_some_and(|it| it.uses().any(is_timed))
    }

    /// Whether a function shows that it is not a sleep, whatever it is called: it polls, does
    /// nothing, or moves a fake clock.
    pub(super) fn is_no_sleep(&self, function: Node<'a>) -> bool {
        let is_double = |it: Node| it.is(Kind::Class) && super::by_name::is_fake_clock(it.name());
        self.is_test_code(function)
            || function.ancestors().any(is_double)
            || !function.subtree().any(|it| it.is(Kind::Call) || it.is(Kind::Object))
    }
}

impl<'a> Reading<'_, 'a> {
    fn conclude(&mut self) -> Option<Delay<'a>> {
        let (cx, function) = (self.cx, self.function);
        self.read(function.child(Slot::Body)?)?;
        let first = Delay::clone(self.delays.first()?);
        let is_chained = first.node.as_receiver().is_some_and(|it| cx.calls(it, Meaning::Then));
        let delivers = is_chained || first.does_more && function.all(Slot::Param).count() > 1;
        let mut does_more =
            first.does_more && !self.is_named || delivers && cx.is_test_code(function);
        // What is called `wait` and brings something back has waited for that.
        let may_answer =
            self.is_named && !words().timed_waits.is_word_of(function.named_by()?.name());
        for result in function.results().filter(|it| !self.is_nothing_more(*it)) {
            // A value that is passed through, or the error of a wait that was called off.
            let is_passed =
                result.subtree().filter_map(Node::declaration).any(|it| it.param().is_some());
            (may_answer || is_passed && (self.is_named || !cx.is_test_code(function)))
                .then_some(())?;
            let is_value = result.is(Kind::Name) || cx.is_test_code(function);
            does_more |= is_passed && is_value && !cx.is_about_aborting(result);
        }
        if first.does_more && !self.is_named && cx.is_test_code(function) {
            return None;
        }
        let follows =
            |it: &Arc<Delay<'a>>| it.node != first.node && !are_alternatives(first.node, it.node);
        let repeats = first.repeats
            || self.delays.iter().any(follows)
            || first.node.outwards().any(|it| it.is(Kind::Loop));
        let is_pending =
            function.has(Flags::ASYNC) || first.node.enclosing(Kind::Function) != Some(function);
        let blocks = !is_pending
            && (first.blocks
                || cx.traits.concurrency == Concurrency::Channels && !self.returns(&first)
                || self.blocks_on(&first));
        Some(Delay { blocks, repeats, does_more, ..first })
    }

    fn returns(&self, delay: &Delay<'a>) -> bool {
        self.function.results().any(|it| it == delay.node)
    }

    fn blocks_on(&self, delay: &Delay<'a>) -> bool {
        delay.node.outwards().any(|it| {
            it.is(Kind::Call) && self.cx.callee(it).row(Meaning::Join).is_some_and(|it| it.blocks)
        })
    }

    /// Whether a result is the delay itself, or says only that all went well.
    fn is_nothing_more(&self, result: Node<'a>) -> bool {
        let result = self.cx.initialiser(result).unwrap_or(result);
        let is_unit = |it: Node<'a>| {
            it.is(Kind::Null) || it.is(Kind::Array) && it.children().next().is_none()
        };
        is_unit(result)
            || self.delays.iter().any(|it| result.contains(it.node))
            || words().good_results.has(result.called_name())
                && result.argument(0).is_some_and(is_unit)
            || result
                .outwards()
                .any(|it| matches!(it.kind(), Kind::Arm | Kind::If) && self.is_abort_branch(it))
    }

    fn is_abort_branch(&self, branch: Node<'a>) -> bool {
        let decider = branch.child(Slot::Condition).or(branch.value());
        decider.is_some_and(|it| self.cx.is_about_aborting(it))
    }

    /// Gives nothing as soon as the function shows that it does more.
    fn read(&mut self, node: Node<'a>) -> Option<()> {
        match node.kind() {
            Kind::Function if !node.has(Flags::FUTURE) => {
                return (self.is_named || self.cx.is_about_aborting(node)).then_some(());
            }
            Kind::Yield => return None,
            Kind::Arm | Kind::If if self.is_abort_branch(node) && !self.holds_timer(node) => {
                return Some(());
            }
            Kind::Select => return node.children().try_for_each(|it| self.read_arm(it)),
            Kind::Call => return self.read_call(node),
            Kind::Throw => return self.may_refuse(node),
            Kind::Await => {
                let awaited = node.value()?;
                self.read(awaited)?;
                let source = self.cx.initialiser(
                    awaited.chain().last().filter(|_| !awaited.is(Kind::Call)).unwrap_or(awaited),
                );
                let is_ours =
                    |it: Node<'a>| self.delays.iter().any(|delay| it.contains(delay.node));
                return (is_ours(source.unwrap_or(awaited)) || self.is_other_branch(awaited))
                    .then_some(());
            }
            Kind::Assign if !self.is_named && !self.is_own_or_count(node) => return None,
            _ => {}
        }
        node.children().filter(|it| it.slot() != Slot::Type).try_for_each(|it| self.read(it))
    }

    fn holds_timer(&self, code: Node<'a>) -> bool {
        code.own_nodes().any(|it| {
            it.is(Kind::Call)
                && self.cx.callee(it).is_any(&[Meaning::Sleep, Meaning::Timer, Meaning::Promise])
        })
    }

    /// An arm of a select is the timer, or the wait's being called off.
    fn read_arm(&mut self, arm: Node<'a>) -> Option<()> {
        if self.is_abort_branch(arm) {
            // One that sends, or goes round again, is for a signal of another kind.
            let sends = arm.value().is_some_and(|it| words().sends.has(it.called_name()));
            let goes_round = arm.outwards().any(|it| it.is(Kind::Loop)) && !arm.may_leave();
            return (!sends && !goes_round).then_some(());
        }
        let source = arm.value()?;
        let source = source
            .chain()
            .last()
            .and_then(|it| self.cx.initialiser(it))
            .filter(|_| !source.is(Kind::Call))
            .unwrap_or(source);
        let delay =
            source.chain().filter(|it| it.is(Kind::Call)).find_map(|it| self.cx.delay(it))?;
        if self.cx.poll_paced_by(&delay).is_some() {
            return None;
        }
        if self.delays.iter().all(|it| it.node != delay.node) {
            self.delays.push(delay);
        }
        arm.all(Slot::Body).try_for_each(|it| self.read(it))
    }

    fn read_call(&mut self, call: Node<'a>) -> Option<()> {
        let cx = self.cx;
        if let Some(delay) = cx.delay(call) {
            return self.take(delay);
        }
        if cx.fails(call) {
            return self.may_refuse(call);
        }
        let callee = cx.callee(call);
        if callee.row(Meaning::Inline).is_some_and(|it| !it.blocks) {
            return self.read(call.argument(0)?.child(Slot::Body)?);
        }
        let passes_on = callee.is_any(&[Meaning::Join, Meaning::Race])
            || callee.is(Meaning::Then) && self.is_named;
        let is_idle = |helper: Node<'a>| {
            cx.summary(helper).iter().all(|it| matches!(it.event, Event::Detached(_)))
        };
        let is_harmless = || match callee.function() {
            Some(helper) => {
                !is_discarded(call) && is_idle(helper) || self.is_named && !cx.waits(helper)
            }
            None if callee.is_any(&[
                Meaning::Assert,
                Meaning::Expect,
                Meaning::Promise,
                Meaning::Spawn,
                Meaning::FakeClock,
            ]) =>
            {
                false
            }
            None if callee.is_any(&HARMLESS) || self.is_clean_up(call) => true,
            None if callee.rows(Meaning::Wait).any(|it| it.blocks) => {
                call.receiver().is_some_and(|it| it.is(Kind::Call) && cx.delay(it).is_some())
            }
            None => {
                self.is_named
                    || self.counts(call)
                    || !is_discarded(call) && cx.usage(call) == Usage::Dropped
            }
        };
        if !passes_on && !is_harmless() {
            return None;
        }
        let is_clean_up = self.is_clean_up(call);
        let mut parts = call.children().filter(|it| !(it.is(Kind::Function) && is_clean_up));
        let before = self.delays.len();
        parts.try_for_each(|it| self.read(it))?;
        // What a delay is joined or raced with must be a delay too, or its being called off.
        let mut rivals = call
            .arguments()
            .flat_map(|it| if it.is(Kind::Array) { it.children().collect() } else { vec![it] });
        let is_ours = |it: Node<'a>| {
            it.is(Kind::Function)
                || cx.is_about_aborting(it)
                || self.delays[before..].iter().any(|delay| it.contains(delay.node))
        };
        (!passes_on || rivals.all(is_ours)).then_some(())
    }

    fn take(&mut self, delay: Arc<Delay<'a>>) -> Option<()> {
        let cx = self.cx;
        let is_chained = delay.node.as_receiver().is_some_and(|it| cx.calls(it, Meaning::Then));
        let counts = match cx.job(&delay) {
            _ if delay.callback().is_some() => return self.is_named.then_some(()),
            Job::PollStep(_) => false,
            Job::Holds => !is_chained || self.is_named,
            // The call that it is an argument of decides.
            Job::Guard => true,
            Job::Fixture => {
                cx.usage_of(&delay) != Usage::Dropped
                    && (self.is_named || !cx.is_test_code(delay.node))
            }
        };
        counts.then(|| self.delays.push(delay))
    }

    /// A sleep may refuse a duration, or a runtime that it does not know. It may not always fail.
    fn may_refuse(&self, failure: Node<'a>) -> Option<()> {
        let is_conditional = failure.outwards().any(|it| matches!(it.kind(), Kind::If | Kind::Arm));
        let is_fallback = self.delays.first().is_some_and(|it| are_alternatives(it.node, failure));
        (self.is_named && (is_conditional || is_fallback) && !self.cx.is_test_code(failure))
            .then_some(())
    }

    /// Whether an awaited call is a branch of a sleep for another runtime, and is out of sight.
    fn is_other_branch(&self, awaited: Node<'a>) -> bool {
        let takes_argument = awaited
            .arguments()
            .flat_map(Node::subtree)
            .filter_map(Node::declaration)
            .any(|it| it.param().is_some());
        let is_branch = awaited.outwards().skip(1).any(|it| {
            matches!(it.kind(), Kind::If | Kind::Arm)
                || it.is(Kind::Block) && it.slot() != Slot::Body
        });
        self.is_named && takes_argument && is_branch && !self.cx.is_test_code(awaited)
    }

    fn is_own_or_count(&self, assignment: Node<'a>) -> bool {
        let target = assignment.child(Slot::Target).and_then(|it| it.chain().last()?.declaration());
        let is_local = target.is_some_and(|it| self.function.contains(it) && it.param().is_none());
        is_local || assignment.op() == Op::Add
    }

    /// `counter.fetch_add(1, …)` and the like, but not what adds to a collection.
    fn counts(&self, call: Node<'a>) -> bool {
        self.cx.calls(call, Meaning::Fill)
            && call.arguments().any(|it| it.is(Kind::Number))
            && self.cx.traits.concurrency != Concurrency::Promises
    }

    /// `defer timer.Stop()`.
    fn is_clean_up(&self, call: Node<'a>) -> bool {
        let is_timer = |name: Node<'a>| {
            self.cx.initialiser(name).is_some_and(|it| self.cx.calls(it, Meaning::Sleep))
        };
        words().deferrals.has(call.called_name()) && call.subtree().any(is_timer)
    }
}

/// Whether one run of a function cannot reach both: they are in different branches, the first
/// returns, or each is compiled on its own terms.
fn are_alternatives(first: Node, second: Node) -> bool {
    let apart = first.outwards().take_while(|it| !it.contains(second));
    let is_branch = |it: Node| {
        matches!(it.slot(), Slot::Then | Slot::Else)
            || matches!(it.kind(), Kind::Arm | Kind::Return | Kind::Block)
    };
    apart.into_iter().any(is_branch)
}
