//! Waiting for a fixed time, in any spelling.

use std::sync::Arc;

use super::by_name::LEAST_BARE_MS;
use super::usage::{Usage, is_discarded, is_queued};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Slot, Span};
use crate::semantics::{Callee, Env, Reach, Route, Semantics, Value};
use crate::vocabulary::{Meaning, Row, words};

const DELAYS: [Meaning; 5] =
    [Meaning::Sleep, Meaning::Timer, Meaning::Interval, Meaning::Ticker, Meaning::Promise];

#[derive(Clone)]
pub(crate) struct Delay<'a> {
    /// The call as it is written here: a sleep, a promise, a timer or a call to a function that sleeps.
    pub node: Node<'a>,
    /// The call at the bottom of it, and the functions on the way there.
    pub sleep: Node<'a>,
    pub row: &'a Row,
    pub route: Route<'a>,
    /// It holds up its caller without being awaited.
    pub blocks: bool,
    /// It also delivers a value or does something else, so it is more than a delay.
    pub does_more: bool,
    /// A helper repeats it, so its length is not that of `sleep`.
    pub(super) repeats: bool,
}

impl<'a> Delay<'a> {
    pub(super) fn new(call: Node<'a>, row: &'a Row) -> Self {
        Self {
            node: call,
            sleep: call,
            row,
            route: Route::default(),
            blocks: row.blocks,
            does_more: false,
            repeats: false,
        }
    }

    /// Where it is reported: on its own line, unless it is in the middle of one queued command.
    pub(crate) fn span(&self) -> Span {
        let is_within = is_queued(self.node) && self.node.as_receiver().is_some();
        if is_within { self.node.span() } else { self.node.last_link() }
    }

    /// For a timer or interval that nothing waits on, its callback.
    pub(crate) fn callback(&self) -> Option<Node<'a>> {
        let calls_back = !matches!(self.row.is, Meaning::Sleep | Meaning::Ticker);
        self.node.argument(0).filter(|_| self.node == self.sleep && calls_back)
    }
}

impl<'a> Semantics<'a> {
    pub(crate) fn delay(&self, call: Node<'a>) -> Option<Arc<Delay<'a>>> {
        let callee = self.callee(call);
        let row = callee.first_of(&DELAYS);
        if row.is_none() && callee.function().is_none() && !self.may_only_wait(call, &callee) {
            return None;
        }
        let delay = || match row {
            Some(row) if row.is == Meaning::Promise => self.promised(call),
            Some(row) if row.is == Meaning::Ticker => {
                let ticker = Arc::new(Delay::new(call, row));
                self.poll_on_ticker(&ticker).map(|_| Delay::clone(&ticker))
            }
            Some(row) => self.library_delay(call, row),
            None => self.delay_through(call),
        };
        self.delays.get(call, || delay().map(Arc::new))
    }

    /// Product code is read only for a call that could be a delay: one that is there for its effect,
    /// and is given nothing, or an amount.
    pub(super) fn may_only_wait(&self, call: Node<'a>, callee: &Callee<'a>) -> bool {
        // `waitFor(300)` has no condition to wait for.
        let has_no_condition = callee.is_named_like_sleep
            && callee.is(Meaning::Wait)
            && call
                .argument(0)
                .is_some_and(|it| self.initialiser(it).unwrap_or(it).is(Kind::Number));
        if call.has(Flags::NEW)
            || callee.is_settled()
            || callee.is_known_not_to_sleep() && !has_no_condition
        {
            return false;
        }
        let is_work = |it: Node| matches!(it.kind(), Kind::Function | Kind::Array | Kind::Template);
        if call.arguments().any(is_work)
            || call.slot() == Slot::Attribute
            || call.called_name().ends_with('!')
        {
            return false;
        }
        let is_for_its_effect = || match self.usage(call) {
            Usage::Dropped => {
                is_discarded(call) && self.traits.concurrency != Concurrency::Promises
            }
            Usage::Awaited => call
                .parent_if(Kind::Await)
                .is_none_or(|it| is_discarded(it) || self.usage(it) == Usage::Awaited),
            Usage::Deferred | Usage::Raced => call.argument(0).is_some(),
        };
        let is_handed_setting = || {
            call.argument(1).is_none()
                && call.argument(0).is_some_and(|it| self.inlined(it).is(Kind::Member))
        };
        callee.is_named_like_sleep && call.argument(0).is_some()
            || match call.argument(0) {
                None => self.may_have_timer(call) && is_for_its_effect(),
                Some(_) => {
                    is_for_its_effect()
                        && (call.arguments().any(|it| self.may_be_amount(it))
                            || is_handed_setting())
                        && self.may_have_timer(call)
                }
            }
    }

    /// A method is looked for only if one of its name has a timer, or it is given a span of time.
    fn may_have_timer(&self, call: Node<'a>) -> bool {
        let is_span = |it: Node<'a>| {
            self.is_duration(it)
                && self.values.number(it, &Env::EMPTY).is_none_or(|it| it >= LEAST_BARE_MS)
        };
        call.receiver().is_none_or(|it| self.is_module(it))
            || self.project.timed_methods(self.file, call.called_name()).next().is_some()
            || call.arguments().any(is_span)
    }

    /// A number or a duration; or a name, of which nothing may be known.
    fn may_be_amount(&self, argument: Node<'a>) -> bool {
        match argument.kind() {
            Kind::Number => true,
            Kind::Name if argument.declaration().is_some_and(|it| it.param().is_some()) => true,
            Kind::Name | Kind::Member | Kind::Call | Kind::Binary => self.is_duration(argument),
            _ => false,
        }
    }

    pub(super) fn library_delay(&self, call: Node<'a>, row: &'a Row) -> Option<Delay<'a>> {
        let delay = Delay::new(call, row);
        // One call may sleep when given a number, and wait for a request when given its name.
        let waits = self.callee(call).rows(Meaning::Wait).any(|it| it.blocks == row.blocks);
        (!waits || row.of_receiver || call.argument(0).is_some_and(|it| self.is_duration(it)))
            .then_some(delay)
    }

    /// A call to a function that only waits, or to one that is out of sight and is named so.
    fn delay_through(&self, call: Node<'a>) -> Option<Delay<'a>> {
        if self.is_on_simulated_time(call) {
            return None;
        }
        let callee = self.resolve(call);
        if let Some(row) = callee.row(Meaning::Sleep) {
            return self.library_delay(call, row);
        }
        if let Some(delay) = self.awaited_timer(call) {
            return Some(delay);
        }
        let behind = |function: Node<'a>| {
            let inner = self.sleeper(function)?;
            Some(Delay {
                node: call,
                route: inner.route.behind(call, function),
                ..Delay::clone(&inner)
            })
        };
        let known = callee.function().filter(|it| it.child(Slot::Body).is_some());
        let candidates = known.map_or_else(|| self.methods_by_name(call, &callee), |it| vec![it]);
        let mut delays = candidates.iter().map(|it| behind(*it));
        match delays.next() {
            Some(Some(first)) if delays.all(|it| it.is_some()) => Some(first),
            // However a function that is called `sleep` is built, it sleeps.
            Some(_)
                if (!words().sure_sleeps.has_any_case(call.called_name())
                    || known.is_some_and(|it| self.is_no_sleep(it)))
                    && !known.is_some_and(|it| self.times_its_argument(it)) =>
            {
                None
            }
            _ => self.delay_by_name(call, &callee),
        }
    }

    /// A delay's length, where it can be worked out. One that is left out is 0.
    pub(crate) fn ms(&self, delay: &Delay<'a>) -> Option<f64> {
        let ms = self.ms_along(delay, &delay.route)?;
        (!delay.repeats || ms <= self.traits.flush_ms).then_some(ms)
    }

    /// Whether a delay is so short that it only lets queued work run.
    pub(crate) fn is_flush(&self, delay: &Delay<'a>) -> bool {
        self.ms(delay).is_some_and(|ms| ms <= self.traits.flush_ms)
    }

    pub(crate) fn ms_along(&self, delay: &Delay<'a>, route: &Route<'a>) -> Option<f64> {
        match self.deep.operand(delay.sleep, delay.row, &route.env()) {
            Value::Absent => Some(0.0),
            value => Some(
                self.deep.as_duration(&value, delay.row, None)?.max(0.0)
                    * delay.row.ms.unwrap_or(1.0),
            ),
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
        numbers
            .into_iter()
            .chain(delay.route.calls().take(crate::semantics::FEW))
            .chain([delay.sleep])
            .collect()
    }

    pub(super) fn usage_of(&self, delay: &Delay<'a>) -> Usage {
        if delay.blocks { Usage::Awaited } else { self.usage(delay.node) }
    }

    /// The names of the sleep helpers that this file declares. One that is a flush is not among them.
    pub(crate) fn declared_sleeps(&self) -> Vec<Node<'a>> {
        let functions = self.nodes(Kind::Function).filter(|it| self.is_helper(*it));
        let written = functions
            .filter(|it| self.sleeper(*it).is_some_and(|it| !it.does_more && !self.is_flush(&it)))
            .filter(|it| !self.is_token_work(*it))
            .filter(|it| self.is_plain_sleep(*it) && !self.only_flushes(*it))
            .filter_map(Node::named_by);
        let promisified = self.calls_to(&[Meaning::Promisify]).filter_map(|call| {
            let (statement, timer) = call.parent_if(Kind::Let).zip(call.argument(0))?;
            let Value::Foreign(path, _) = self.values.of(timer) else { return None };
            self.vocabulary.find(&path, Meaning::Timer)?;
            statement.child(Slot::Target)
        });
        written.chain(promisified).collect()
    }

    /// A function that always sleeps for too short a time to wait for anything stands in for work.
    fn is_token_work(&self, sleep: Node<'a>) -> bool {
        let ms = self.sleeper(sleep).and_then(|it| self.ms(&it));
        sleep.child(Slot::Param).is_none() && ms.is_some_and(|ms| ms < 1.0)
    }

    /// Whether every call leaves a sleep at a default length that is a flush.
    fn only_flushes(&self, sleep: Node<'a>) -> bool {
        let calls = self.calls_of(sleep);
        self.outline().declares_tests()
            && !calls.is_empty()
            && calls.iter().all(|it| {
                it.argument(0).is_none() && self.delay(*it).is_some_and(|it| self.is_flush(&it))
            })
    }

    /// Whether a plain sleep could take the place of a function that only delays. That is not so if
    /// it acts as well, ignores what it is given, or asks the clock, the environment or a mode how long.
    fn is_plain_sleep(&self, function: Node<'a>) -> bool {
        let is_statement =
            |it: &Node<'a>| it.parent().is_some_and(|it| it.is(Kind::Block)) && is_discarded(*it);
        let acts = function.own_nodes().filter(|it| {
            it.is(Kind::Call)
                && is_statement(it)
                && !it.subtree().any(|it| it.is(Kind::Call) && self.delay(it).is_some())
        });
        let (logs, others): (Vec<_>, Vec<_>) = acts.partition(|it| self.calls(*it, Meaning::Log));
        let is_looped = function.own_nodes().any(|it| it.is(Kind::Loop));
        let is_given = |it: Node| it.declaration().is_some_and(|it| it.param().is_some());
        let asks = |it: Node<'a>| {
            !is_looped && self.calls(it, Meaning::Now)
                || (self.reads_environment(it)
                    || it.is(Kind::Text)
                        && it.parent().is_some_and(|it| it.subtree().any(is_given)))
                    && it.outwards().any(|it| it.slot() == Slot::Condition)
        };
        // A timer's channel is for a `select`, and a class of one test's own is that test's input.
        let gives_timer = self.traits.concurrency == Concurrency::Channels
            && function.results().any(|it| self.calls(it, Meaning::Sleep));
        let class = function.parent_if(Kind::Class);
        logs.len() <= 1
            && !gives_timer
            && class.is_none_or(|it| self.outline().runner_of(it).is_none())
            && !function.own_nodes().any(|it| {
                it.is(Kind::Arm)
                    && it.parent_if(Kind::Match).is_some()
                    && it.subtree().any(|it| it.is(Kind::Call) && self.delay(it).is_some())
            })
            && others.is_empty()
            && !function.all(Slot::Param).any(|it| it.text().starts_with("_:"))
            && !function.own_nodes().any(asks)
    }

    /// Whether a function is there to be called by test code, rather than handed to the code under test.
    pub(crate) fn is_helper(&self, function: Node<'a>) -> bool {
        let Some(name) = function.named_by() else { return false };
        if name.has(Flags::DECLARES) {
            let is_called =
                |it: Node| it.as_callee().is_some() || it.enclosing(Kind::Export).is_some();
            return name.uses().next().is_none() || name.uses().any(is_called);
        }
        function.enclosing(Kind::Export).is_some() && function.enclosing(Kind::Function).is_none()
            || function.subtree().nth(1).is_some() && !self.calls_of(function).is_empty()
    }

    /// Whether a delay's function is product code that the test is about, so that it is no pause.
    pub(crate) fn is_under_test(&self, delay: &Delay<'a>) -> bool {
        let Some(function) =
            self.function_run_by(delay.node, Reach::Product).filter(|it| !self.is_test_code(*it))
        else {
            return false;
        };
        let name = function.named_by().map_or("", Node::name);
        let is_subject = |title: &str| {
            let mut words = title
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .filter(|it| !it.is_empty());
            words.next_back().is_some_and(|it| it == name) && words.nth(1).is_none()
        };
        let file = crate::paths::file_name(&self.file.path);
        let is_beside = self.is_in_same_module(function, delay.node);
        let is_mentioned = |title: &str| title.to_lowercase().contains(&name.to_lowercase());
        // A title may name the sleep that its test only uses.
        let is_about_more = || {
            let is_other = |call: Node<'a>| {
                let callee = self.callee(call);
                !callee.has_meaning()
                    && call
                        .callee()
                        .and_then(Node::declaration)
                        .is_some_and(|it| it.has(Flags::IMPORTED))
                    && self
                        .function_run_by(call, Reach::Product)
                        .is_none_or(|it| it.file.id != function.file.id && !self.is_test_code(it))
            };
            let body = self.outline().runner_of(delay.node).map(|it| it.body);
            body.is_some_and(|body| {
                self.round(body, delay.node).any(|it| it.is(Kind::Call) && is_other(it))
            })
        };
        file.split(['.', '-']).next().is_some_and(|it| it.trim_end_matches("_test") == name)
            || self
                .outline()
                .around(delay.node)
                .any(|it| is_subject(it.title()) || is_beside && is_mentioned(it.title()))
                && !is_about_more()
    }

    fn is_in_same_module(&self, function: Node<'a>, call: Node<'a>) -> bool {
        let stem = |it: Node<'a>| {
            it.file.path.split('.').next().unwrap_or_default().trim_end_matches("_test")
        };
        stem(function) == stem(call)
    }
}
