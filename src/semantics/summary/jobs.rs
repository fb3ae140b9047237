//! What a delay is for, as far as the code right round it shows.

use std::sync::Arc;

use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::Semantics;
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::failures::Settles;
use crate::semantics::summary::polls::Poll;
use crate::semantics::summary::usage::Usage;
use crate::vocabulary::{Meaning, Topics, words};

#[derive(Clone)]
pub(crate) enum Job<'a> {
    Guard,
    PollStep(Arc<Poll<'a>>),
    Fixture,
    /// It holds up whatever runs this function.
    Holds,
}

impl<'a> Semantics<'a> {
    pub(crate) fn job(&self, delay: &Arc<Delay<'a>>) -> Job<'a> {
        if let Some(poll) = self.poll_paced_by(delay) {
            return Job::PollStep(poll);
        }
        if let Some(callback) = delay.callback() {
            return self.timer_job(delay, callback);
        }
        let then = delay
            .node
            .as_receiver()
            .filter(|it| self.calls(*it, Meaning::Then))
            .and_then(|it| self.function(it.argument(0)?));
        match self.usage_of(delay) {
            Usage::Raced => Job::Guard,
            _ if then.is_some_and(|it| self.asserts(it)) => Job::Holds,
            Usage::Dropped => Job::Fixture,
            Usage::Deferred if self.is_late_value_for_others(delay) => Job::Fixture,
            _ if self.is_raced_branch(delay.node) => Job::Guard,
            _ if self.keeps_process_alive(delay.node) => Job::Fixture,
            _ if self.paces_input(delay) || self.delivers_late(delay) => Job::Fixture,
            _ => Job::Holds,
        }
    }

    fn timer_job(&self, timer: &Delay<'a>, callback: Node<'a>) -> Job<'a> {
        let function = self.function(callback);
        let body = function.and_then(|it| it.child(Slot::Body));
        // `setTimeout(done, 50)` and `setTimeout(() => done(), 50)` are the same.
        let only_statement = body.and_then(|it| {
            if it.is(Kind::Block) {
                it.children().next().filter(|_| it.children().count() == 1)
            } else {
                Some(it)
            }
        });
        let settler = only_statement.and_then(Node::callee).unwrap_or(callback);
        let handle = timer
            .node
            .parent()
            .filter(|_| timer.node.slot() == Slot::Value)
            .and_then(|it| it.child(Slot::Target));
        let mut uses =
            handle.map(|it| it.declaration().unwrap_or(it)).into_iter().flat_map(Node::uses);
        let is_cancelled = uses
            .any(|it| it.as_argument().is_some_and(|call| self.calls(call, Meaning::CancelTimer)));
        // The check may be in the callback of a call that the timer makes.
        let mut within =
            function.into_iter().flat_map(Node::own_nodes).filter(|it| it.is(Kind::Function));
        let asserts = within.any(|it| {
            let reads = |call: Node<'a>| {
                !words().subscriptions.has(call.called_name()) && !self.callee(call).has_meaning()
            };
            (Some(it) == function || it.as_argument().is_some_and(reads)) && self.asserts(it)
        });
        let declared_by = settler
            .declaration()
            .and_then(Node::param)
            .and_then(Node::parent)
            .and_then(Node::as_argument);
        if timer.row.is == Meaning::Interval {
            Job::Fixture
        } else if self.settles(callback) == Some(Settles::Failure)
            || body.is_some_and(|it| self.only_fails(it))
            || is_cancelled
            || function.is_some_and(|it| self.ends_poll(it))
        {
            // A promise that can only be rejected is a mock that fails late, unless it is in a race.
            let promise = declared_by.filter(|it| self.calls(*it, Meaning::Promise));
            let can_resolve = |it: Node<'a>| {
                it.argument(0)
                    .and_then(|it| it.child(Slot::Param)?.child(Slot::Target)?.uses().next())
                    .is_some()
            };
            if promise.is_some_and(|it| !can_resolve(it) && self.usage(it) != Usage::Raced) {
                Job::Fixture
            } else {
                Job::Guard
            }
        } else if asserts || declared_by.is_some_and(|it| self.declares(it).is_some()) {
            Job::Holds
        } else if declared_by.is_some_and(|it| {
            self.calls(it, Meaning::Promise)
                && timer.node.enclosing(Kind::Function) == it.argument(0)
        }) {
            Job::Guard
        } else {
            Job::Fixture
        }
    }

    /// Whether a timer's callback stops an interval that polls, which makes it that poll's deadline.
    fn ends_poll(&self, callback: Node<'a>) -> bool {
        let cancels = callback.own_nodes().filter(|it| self.calls(*it, Meaning::CancelTimer));
        let stopped = cancels.filter_map(|it| self.initialiser(self.inlined(it.argument(0)?)));
        let mut intervals = stopped.filter(|it| self.calls(*it, Meaning::Interval));
        intervals.any(|it| self.delay(it).is_some_and(|it| self.poll_paced_by(&it).is_some()))
    }

    fn is_raced_branch(&self, node: Node<'a>) -> bool {
        node.enclosing(Kind::Function).is_some_and(|it| {
            it.has(Flags::FUTURE)
                && self.usage(it) == Usage::Raced
                && it.own_nodes().all(|other| !other.is(Kind::Call) || node.contains(other))
        })
    }

    /// Whether a delay is in a loop that sends input and checks nothing.
    fn paces_input(&self, delay: &Delay<'a>) -> bool {
        let Some(body) = delay.node.outwards().find(|it| it.is(Kind::Loop)) else { return false };
        // In a counted loop, to check that each send went well is a part of sending.
        let sends = |it: Node<'a>| Topics::of_start(it.called_name()).contains(Topics::SENDING);
        let is_counted = body.child(Slot::Update).is_some()
            || body.value().is_some_and(|it| it.op() == Op::Range || it.is(Kind::Number));
        let is_feed = is_counted && body.own_nodes().any(sends);
        let checks = |it: Node<'a>| {
            self.assertion(it)
                .is_some_and(|it| !(it.incidental || is_feed && self.only_checks_success(&it)))
                || it.is(Kind::Call)
                    && it != delay.node
                    && self.callee(it).function().is_some_and(|it| self.asserts(it))
        };
        (is_feed || self.produces(body, delay)) && !body.own_nodes().any(checks)
    }

    /// Whether a delay only keeps a child process there: for ever, or until it exits with a fixed code.
    fn keeps_process_alive(&self, delay: Node<'a>) -> bool {
        let is_endless = |it: Node| it.children().all(|it| it.slot() == Slot::Body);
        let is_alone = delay.statement().parent().filter(|it| it.children().count() == 1);
        let exit = delay.next_statement().filter(|it| words().exits.has(it.called_name()));
        is_alone.and_then(|it| it.parent_if(Kind::Loop)).is_some_and(is_endless)
            || exit.and_then(|it| it.argument(0)).is_some_and(|it| self.inlined(it).is_literal())
    }

    /// Whether a promise of a value is kept in a variable that only inner functions read.
    fn is_late_value_for_others(&self, delay: &Delay<'a>) -> bool {
        let variable = delay.node.parent().and_then(|it| it.child(Slot::Target));
        let home = delay.node.enclosing(Kind::Function);
        let is_read_by_other = |name: Node<'a>| {
            name.slot() == Slot::Target
                || name.enclosing(Kind::Function).is_some_and(|it| {
                    Some(it) != home
                        && it.as_argument().is_none_or(|call| self.declares(call).is_none())
                })
        };
        delay.does_more && variable.is_some_and(|it| it.uses().all(is_read_by_other))
    }

    /// Whether a delay's function does nothing but hand over a value or an error afterwards.
    fn delivers_late(&self, delay: &Delay<'a>) -> bool {
        let Some(function) = delay
            .node
            .enclosing(Kind::Function)
            .filter(|it| it.named_by().is_some() && self.declares(*it).is_none())
        else {
            return false;
        };
        let ignored = |it: Node<'a>| {
            it.contains(delay.node)
                || delay.node.contains(it)
                || self.callee(it).is_any(&[Meaning::Same, Meaning::Log, Meaning::Duration])
                || it.has(Flags::NEW)
                || self.fails(it)
                || words().failed_results.has(it.called_name())
        };
        let delivers = delay.does_more
            || function.results().any(|it| !it.contains(delay.node))
            || function.own_nodes().any(|it| self.fails(it))
            || delay.node.as_receiver().is_some();
        delivers
            && !function
                .own_nodes()
                .any(|it| it.is(Kind::Loop) || it.is(Kind::Call) && !ignored(it))
    }
}
