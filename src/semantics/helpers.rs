//! The pollers and sleeps that a project's test code offers.

use std::sync::Arc;

use crate::model::{FileId, Flags, Kind, Node, Slot};
use crate::semantics::engine::Question;
use crate::semantics::summary::flow::{Event, Step};
use crate::semantics::summary::jobs::Job;
use crate::semantics::summary::polls::Ending;
use crate::semantics::summary::usage::Usage;
use crate::semantics::{Env, Semantics, Value};
use crate::vocabulary::Meaning;

/// A function with more nodes than this does more than to pass a condition on.
const SHORT_WRAPPER: usize = 80;

#[derive(Clone, Copy)]
pub(crate) struct Offer<'a> {
    pub function: Node<'a>,
    pub name: &'a str,
    /// Its module gives it out under that name.
    pub is_exported: bool,
    /// It must be awaited.
    pub is_async: bool,
    /// None for a sleep.
    pub condition: Option<Condition<'a>>,
}

/// How a poller takes what it waits for.
#[derive(Clone, Copy)]
pub(crate) struct Condition<'a> {
    pub param: Node<'a>,
    pub is_awaited: bool,
    /// It is tried until it stops throwing, and not until it gives true.
    pub may_throw: bool,
    /// The poller says by its result that time ran out, and does not fail the test.
    pub needs_check: bool,
}

impl<'a> Semantics<'a> {
    /// What a file offers. Asking does not make this file's findings rest on it.
    pub(crate) fn offers(&self, file: FileId) -> Arc<[Offer<'a>]> {
        if file == self.file.id {
            return Arc::clone(self.offers.get_or_init(|| self.own_offers()));
        }
        match self.project.load(file) {
            Ok(file) => self.engine.ask(Question::Offers, file.root(), None).offers,
            Err(_) => Arc::default(),
        }
    }

    /// The support modules that have a timer in them.
    pub(crate) fn timed_support(&self) -> impl Iterator<Item = FileId> {
        self.project.timed_support(self.file)
    }

    fn own_offers(&self) -> Arc<[Offer<'a>]> {
        let is_top_level =
            |it: &Node<'a>| it.ancestors().all(|it| !it.is(Kind::Function) && !it.is(Kind::Class));
        // This much shows without following any call.
        let is_test = |it| self.declares(it).is_some_and(|(kind, _)| kind == Meaning::Test);
        let has_tests = self.nodes(Kind::Function).any(is_test);
        let takes_something = |it: &Node<'a>| it.child(Slot::Param).is_some();
        self.nodes(Kind::Function)
            .filter(takes_something)
            .filter(is_top_level)
            .filter_map(|it| self.offer(it, has_tests))
            .collect()
    }

    fn offer(&self, function: Node<'a>, has_tests: bool) -> Option<Offer<'a>> {
        let name = function.named_by()?.name();
        let condition = self.condition_of(function);
        let sleeps = || {
            !has_tests
                && self.sleeper(function).is_some_and(|it| self.ms(&it).is_none() && !it.does_more)
                && !self.outline().declares_tests()
        };
        (!name.ends_with('!') && (condition.is_some() || sleeps())).then(|| Offer {
            function,
            name,
            is_exported: self.values.member(Value::Node(self.file.root(), Env::EMPTY), name).node()
                == Some(function),
            is_async: self.is_asynchronous(function),
            condition,
        })
    }

    /// The parameter that a function tries until it holds or time runs out, itself or through a poller.
    fn condition_of(&self, function: Node<'a>) -> Option<Condition<'a>> {
        let condition =
            self.step(|| self.polled(function).or_else(|| self.passed_to_poller(function)))?;
        let fails = |it: Node<'a>| self.fails(it) || self.assertion(it).is_some();
        let gives_flag = || {
            function.results().any(|it| it.is(Kind::Bool))
                || !function.has(Flags::ASYNC) && function.child(Slot::Type).is_some()
        };
        let is_silent = condition.needs_check && !function.subtree().any(fails);
        Some(Condition { needs_check: is_silent && gives_flag(), ..condition })
    }

    fn polled(&self, function: Node<'a>) -> Option<Condition<'a>> {
        let call_of = |param: Node<'a>| {
            Some((param, param.child(Slot::Target)?.uses().find_map(Node::as_callee)?))
        };
        let mut called = function.all(Slot::Param).filter_map(call_of);
        let (param, call) = called.next().filter(|(_, call)| call.argument(0).is_none())?;
        let polls = |step: &Step<'a>| matches!(&step.event, Event::Delay(_, Job::PollStep(poll)) if poll.body.contains(call) && (poll.ending == Ending::Fails || step.bounded));
        // A second callback may give the failure's message, but must not judge the first one's result.
        let is_only = called.all(|(_, call)| call.argument(0).is_none());
        let mut functions = function.subtree().filter(|it| it.is(Kind::Function));
        (is_only && functions.any(|it| self.summary(it).iter().any(polls))).then(|| Condition {
            param,
            is_awaited: call.parent_if(Kind::Await).is_some()
                || call.as_argument().is_some() && self.usage(call) == Usage::Awaited,
            may_throw: call.outwards().any(|it| it.is(Kind::Try))
                && call.outwards().all(|it| it.slot() != Slot::Condition && !it.is(Kind::Let)),
            needs_check: true,
        })
    }

    fn passed_to_poller(&self, function: Node<'a>) -> Option<Condition<'a>> {
        let through = |param: Node<'a>| {
            let given =
                param.child(Slot::Target)?.uses().next().filter(|it| it.uses().next().is_none())?;
            let inner =
                self.callee(given.as_argument()?).function().filter(|it| *it != function)?;
            let condition =
                self.condition_of(inner).filter(|it| it.param.index() == given.index())?;
            Some(Condition { param, ..condition })
        };
        let is_short = function.subtree().nth(SHORT_WRAPPER).is_none();
        function.all(Slot::Param).filter(|_| is_short).find_map(through)
    }
}
