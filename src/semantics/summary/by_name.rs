//! Calls whose callee is out of sight: what the project's methods of that name do, and failing that
//! what the name says. What neither settles is listed, so that no scan is blind in silence.

use std::sync::LazyLock;

use super::delays::Delay;
use super::usage::{Usage, is_discarded};
use crate::finding::Unsettled;
use crate::lang::{Concurrency, Scoping};
use crate::model::{FileId, Flags, Kind, Node, Op, Slot};
use crate::semantics::{Callee, Env, Semantics, Value, spelled};
use crate::vocabulary::{Meaning, Row, words, words_of};

/// A smaller number is as likely a count or an index.
pub(super) const LEAST_BARE_MS: f64 = 5.0;

static BY_NAME: LazyLock<Row> = LazyLock::new(|| Row::sleep(None));
static BY_NAME_IN_SECONDS: LazyLock<Row> = LazyLock::new(|| Row::sleep(Some(1000.0)));

pub(crate) fn is_sleep_name(name: &str) -> bool {
    let words = words();
    let mut parts = words_of(name).filter(|it| !words.sleep_fillers.has_any_case(it));
    parts.next().is_some_and(|it| words.sleeps.has_any_case(it)) && parts.next().is_none()
}

pub(super) fn is_fake_clock(name: &str) -> bool {
    words().fake_clocks.is_word_of(name) || words().fake_clocks.has_any_case(name)
}

impl<'a> Semantics<'a> {
    pub(super) fn is_named_like_sleep(&self, call: Node<'a>) -> bool {
        call.argument(0).is_some() && self.callee(call).is_named_like_sleep
    }

    /// Whether an expression shows itself to be a span of time.
    pub(super) fn is_duration(&self, argument: Node<'a>) -> bool {
        let is_unit = |it: Node<'a>| match it.kind() {
            Kind::Call => {
                self.calls(it, Meaning::Duration)
                    || !self.traits.has_durations && words().jitters.is_word_of(it.called_name())
            }
            Kind::Name | Kind::Member if words().durations.is_word_of(it.name()) => {
                it.as_callee().is_none() && it.slot() != Slot::Receiver
            }
            Kind::Member => {
                matches!(self.values.of(it), Value::Foreign(path, _) if self.vocabulary.find(&path, Meaning::Duration).is_some())
            }
            _ => false,
        };
        let value = self.values.of(argument).node().unwrap_or(argument);
        let is_number = || {
            let is_scale = |it: Node<'a>| {
                it.is(Kind::Number)
                    && self.values.number(it, &Env::EMPTY).is_some_and(|it| it >= LEAST_BARE_MS)
            };
            !value.is(Kind::Text) && self.values.number(argument, &Env::EMPTY).is_some()
                || value.op() == Op::Multiply && value.children().any(is_scale)
        };
        matches!(
            value.kind(),
            Kind::Number | Kind::Name | Kind::Member | Kind::Call | Kind::Binary | Kind::Bind
        ) && !value.op().compares()
            && (!self.traits.has_durations && is_number()
                || [argument, value].into_iter().any(|it| is_amount(it, &is_unit)))
    }

    /// The project's methods that a call on a receiver of unknown type may be to, if any has a timer near it.
    pub(super) fn methods_by_name(&self, call: Node<'a>, callee: &Callee<'a>) -> Vec<Node<'a>> {
        // A type parameter is declared nowhere that a name could lead to.
        let is_generic = |it: Node| {
            it.is(Kind::Name)
                && it.declaration().is_none()
                && self.traits.scoping == Scoping::Modules
                && it.name().starts_with(char::is_uppercase)
        };
        let is_unknown = (callee.path.is_empty() || call.receiver().is_some_and(is_generic))
            && callee.target.is_none_or(|it| it.is(Kind::Function));
        if call.receiver().is_none() || !is_unknown || callee.is_mocked {
            return Vec::new();
        }
        let timed = self.project.timed_methods(self.file, call.called_name());
        let mut methods = Vec::new();
        for method in self.methods_in(timed, call) {
            methods.push(method);
            // One that does not sleep settles it.
            if self.sleeper(method).is_none() {
                return methods;
            }
        }
        if !methods.is_empty() {
            methods.extend(
                self.methods_in(self.project.declaring(self.file, call.called_name()), call),
            );
        }
        methods
    }

    /// The methods in some files that a call may mean, going by its name and its arguments.
    pub(in crate::semantics) fn methods_in(
        &self,
        files: impl Iterator<Item = FileId>,
        call: Node<'a>,
    ) -> impl Iterator<Item = Node<'a>> {
        let (name, files) = (call.called_name(), files.filter_map(|it| self.deep.open(it)));
        let fits = move |it: &Node<'a>| {
            let holder = it
                .parent()
                .filter(|it| matches!(it.kind(), Kind::Class | Kind::Property | Kind::Field));
            it.is(Kind::Function)
                && holder.is_some()
                && it.named_by().is_some_and(|it| it.is_named(name))
                && it.child(Slot::Body).is_some()
                && (it.all(Slot::Param).count() == call.arguments().count()
                    || self.traits.concurrency == Concurrency::Promises)
        };
        files.flat_map(Node::subtree).filter(fits).map(Node::opened)
    }

    /// A call that is named like a sleep, is given only a duration, and is waited for.
    pub(super) fn delay_by_name(&self, call: Node<'a>, callee: &Callee<'a>) -> Option<Delay<'a>> {
        let amount = call
            .argument(0)
            .filter(|_| call.argument(1).is_none() && self.is_named_like_sleep(call))?;
        let name = call.called_name();
        let is_method = call.receiver().is_some_and(|it| !self.is_module(it));
        let is_enough = if words().sure_sleeps.is_word_of(name) {
            let value = self.values.of(amount).node().unwrap_or(amount);
            !matches!(
                value.kind(),
                Kind::Function | Kind::Object | Kind::Array | Kind::Bool | Kind::Null
            )
        } else {
            let is_count = is_method
                && self.values.number(amount, &Env::EMPTY).is_some_and(|it| it < LEAST_BARE_MS);
            self.is_duration(amount)
                && !is_count
                && !(is_method && self.traits.has_durations && words().timed_waits.is_word_of(name))
        };
        let is_faked = callee.is_mocked
            || spelled(call).iter().chain(&callee.path).any(|it| is_fake_clock(it))
            || self.is_on_fake_clock(call);
        let is_awaited = self.usage(call) != Usage::Dropped;
        let blocks = self.traits.concurrency != Concurrency::Promises
            && is_discarded(call)
            && call.parent_if(Kind::Await).is_none();
        let is_in_seconds = words_of(name).any(|it| it.to_lowercase().starts_with("sec"));
        let row: &Row = if is_in_seconds { &BY_NAME_IN_SECONDS } else { &BY_NAME };
        // `builder.delay(length).build()`
        let is_setting = is_method
            && self.traits.concurrency != Concurrency::Promises
            && call.as_receiver().is_some_and(|it| !self.callee(it).has_meaning());
        (is_enough && !is_faked && !is_setting && (is_awaited || blocks))
            .then(|| Delay { blocks, ..Delay::new(call, row) })
    }

    /// `Timer::new(duration).await`: a future that is written by hand, and named for what it does.
    pub(super) fn awaited_timer(&self, call: Node<'a>) -> Option<Delay<'a>> {
        let is_timer =
            words().timer_types.has(call.receiver()?.name()) && call.arguments().count() == 1;
        (is_timer && self.usage(call) != Usage::Dropped && self.is_duration(call.argument(0)?))
            .then(|| Delay::new(call, &BY_NAME))
    }

    /// Whether a method's receiver was made to run on a clock of its own, as by `Runtime::with_virtual_time()`.
    pub(super) fn is_on_simulated_time(&self, call: Node<'a>) -> bool {
        let maker =
            call.receiver().and_then(|it| self.initialiser(it)).map_or("", Node::called_name);
        is_fake_clock(maker) && words().clocks.is_word_of(maker)
    }

    fn is_on_fake_clock(&self, call: Node<'a>) -> bool {
        let made = call.receiver().and_then(|it| self.values.of(it).node());
        made.is_some_and(|it| {
            self.calls(it, Meaning::FakeClock)
                || is_fake_clock(it.name())
                || is_fake_clock(it.called_name())
                || it.is(Kind::Object)
                    && it.child(Slot::Type).is_some_and(|it| is_fake_clock(it.name()))
        })
    }

    pub(crate) fn is_module(&self, receiver: Node<'a>) -> bool {
        receiver.has(Flags::NAMESPACE)
            || receiver.declaration().is_some_and(|it| it.has(Flags::IMPORTED))
    }

    /// The waited-for calls of this file that may be delays, and that nothing settles either way.
    pub(crate) fn unsettled_calls(&self) -> impl Iterator<Item = Unsettled> {
        self.nodes(Kind::Call).filter(|it| is_discarded(*it)).filter_map(|call| {
            let amount = call.argument(0).filter(|it| {
                call.argument(1).is_none() && !matches!(it.kind(), Kind::Text | Kind::Function)
            })?;
            let (near, name) = (self.callee(call), call.called_name());
            let blocks = call.parent_if(Kind::Await).is_none();
            let is_open = near.function().is_none()
                && !near.has_meaning()
                && !(blocks && self.traits.concurrency == Concurrency::Promises)
                && self.may_only_wait(call, &near);
            let is_likely = || {
                words().possible_sleeps.is_word_of(name)
                    || call.receiver().is_none_or(|it| self.is_module(it))
                        && !near.path.is_empty()
                        && self.values.number(amount, &Env::EMPTY).is_some()
            };
            let only_notes =
                || words_of(name).next().is_some_and(|it| words().setters.has_any_case(it));
            let is_long =
                || self.values.number(amount, &Env::EMPTY).is_none_or(|it| it >= LEAST_BARE_MS);
            if !(is_open && is_likely() && !only_notes() && self.is_duration(amount) && is_long())
                || self.delay(call).is_some()
            {
                return None;
            }
            let callee = self.resolve(call);
            let is_faked = spelled(call).iter().chain(&callee.path).any(|it| is_fake_clock(it));
            (callee.target.is_none() && !callee.has_meaning() && !is_faked).then(|| Unsettled {
                callee: pattern(&callee.path, name),
                place: call.place(),
                blocks,
            })
        })
    }
}

/// Whether an expression is a unit of time, or arithmetic on one.
fn is_amount<'a>(node: Node<'a>, is_unit: &impl Fn(Node<'a>) -> bool) -> bool {
    is_unit(node) || node.is(Kind::Binary) && node.children().any(|it| is_amount(it, is_unit))
}

fn pattern(path: &[&str], name: &str) -> String {
    match path {
        [] => format!("*.{name}"),
        _ => path.join(if path.iter().any(|it| it.contains('.')) { "::" } else { "." }),
    }
}
