//! What a delay is for, as far as the code right round it shows.

use std::sync::Arc;

use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::failures::Settles;
use crate::semantics::summary::polls::Poll;
use crate::semantics::summary::usage::Usage;
use crate::vocabulary::{Meaning, words};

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

    fn is_raced_branch(&self, node: Node<'a>) -> bool {
        node.enclosing(Kind::Function).is_some_and(|it| {
            it.has(Flags::FUTURE)
                && self.usage(it) == Usage::Raced
                && it.own_nodes().all(|other| !other.is(Kind::Call) || node.contains(other))
        })
    }

    /// Whether a delay is in a loop that sends input and checks nothing.
    fn paces_input(&self, delay: &Delay<'a>) -> bool {
        let checks = |it: Node<'a>| {
            self.assertion(it).is_some_and(|it| !it.incidental)
                || it.is(Kind::Call)
                    && it != delay.node
                    && self.callee(it).function().is_some_and(|it| self.asserts(it))
        };
        let body = delay.node.outwards().find(|it| it.is(Kind::Loop));
        body.is_some_and(|body| self.produces(body, delay) && !body.own_nodes().any(checks))
    }

    /// Whether a promise of a value is kept in a variable that only inner functions read.
    fn is_late_value_for_others(&self, delay: &Delay<'a>) -> bool {
        let variable = delay.node.parent().and_then(|it| it.child(Slot::Target));
        let home = delay.node.enclosing(Kind::Function);
        let is_read_by_other = |name: Node<'a>| {
            name.enclosing(Kind::Function).is_some_and(|it| {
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
