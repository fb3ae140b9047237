//! What an assertion after a pause expects of the time that has gone by.

use std::iter::successors;

use super::reading::{Reading, is_record};
use super::scene::{Scene, verb};
use crate::model::{Flags, Kind, Node, Op};
use crate::semantics::{Assertion, Env, FEW, is_discarded};
use crate::vocabulary::{Claim, Meaning, Topics, words};

/// In rising order of how surely it needs work to have been done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outlook {
    /// The pause cannot affect what it looks at.
    Settled,
    /// Only that a call went well.
    Success,
    /// It compares times.
    Time,
    /// What was so before the pause still is, or a callback has recorded nothing.
    Same,
    /// Something is empty, missing or false, and was not seen otherwise.
    Nothing,
    /// A call fails.
    Failure,
    /// What was there before the pause has gone.
    Gone,
    /// Something that was not looked at before has a value.
    Value,
    /// It is above or below what the same reading gave before the pause.
    Moved,
    /// What was seen before the pause is now different.
    Changed,
    /// A callback has recorded an exact number of things. After a wait, that may mean "no more".
    Counted,
    /// A callback has recorded something.
    Heard,
}

pub(super) struct Check<'a> {
    /// With what it reads as its subject, as libraries differ in which side comes first.
    pub assertion: Assertion<'a>,
    pub reading: Reading<'a>,
    pub outlook: Outlook,
    /// It is made inside a helper that is there to act.
    pub is_in_passing: bool,
}

impl<'a> Check<'a> {
    /// Whether it looks at the state that the pause has led to.
    pub(super) fn looks(&self) -> bool {
        self.outlook > Outlook::Success
    }

    pub(super) fn expects_standstill(&self) -> bool {
        let read =
            self.reading.links.first().filter(|_| self.assertion.claim == Some(Claim::Holds));
        let state = self.assertion.expected.or(read.copied()).filter(|_| !self.assertion.negated);
        state.is_some_and(|it| {
            Topics::of(it.callee().unwrap_or(it).name()).contains(Topics::STANDSTILL)
        })
    }

    pub(super) fn is_read_async(&self, scene: &Scene<'_, 'a>) -> bool {
        let fresh = self.reading.parts.iter().filter(|it| !it.precedes(scene.here));
        fresh.flat_map(|it| it.own_nodes()).any(|it| it.is(Kind::Await))
            || self.assertion.node.parent_if(Kind::Await).is_some()
    }
}

impl<'a> Scene<'_, 'a> {
    pub(super) fn check(&self, assertion: Assertion<'a>) -> Check<'a> {
        let assertion = self.oriented(self.as_meant(assertion));
        let subject = assertion.subject.unwrap_or(assertion.node);
        let reading = Reading::of(self.cx, subject);
        let outlook = match assertion.node.kind() {
            Kind::Select if assertion.negated => Outlook::Same,
            Kind::Select if reading.calls().all(|it| it.precedes(self.here)) => Outlook::Heard,
            Kind::Select => Outlook::Value,
            _ => (self.by_name(&assertion, subject))
                .or_else(|| self.unrelated(&assertion, subject))
                .unwrap_or_else(|| self.expectation(&assertion, &reading)),
        };
        Check { assertion, reading, outlook, is_in_passing: assertion.is_in_passing() }
    }

    /// The check that a mock makes by itself.
    pub(super) fn heard(&self, expectation: Node<'a>) -> Check<'a> {
        let assertion = Assertion::about(expectation, None, Some(Claim::Called));
        Check {
            assertion,
            reading: Reading::of(self.cx, expectation),
            outlook: Outlook::Heard,
            is_in_passing: false,
        }
    }

    /// An assertion on the values that its writer had in mind.
    pub(super) fn as_meant(&self, assertion: Assertion<'a>) -> Assertion<'a> {
        let (cx, node) = (self.cx, assertion.node);
        let is_own = node.is(Kind::Call) && cx.callee(node).function().is_some();
        is_own.then(|| cx.as_named(node)).flatten().unwrap_or(assertion)
    }

    fn oriented(&self, assertion: Assertion<'a>) -> Assertion<'a> {
        let sides = assertion
            .subject
            .zip(assertion.expected)
            .filter(|_| assertion.claim == Some(Claim::Equal) || assertion.is_about_order());
        let is_turned = sides.is_some_and(|(one, other)| {
            !self.cx.is_constant(other) && self.liveness(other) > self.liveness(one)
        });
        if is_turned { assertion.turned() } else { assertion }
    }

    /// How likely a side of a comparison is to be what was observed, and not what was expected.
    fn liveness(&self, side: Node<'a>) -> u8 {
        let reading = Reading::of(self.cx, side);
        let is_new = |it: Node<'a>| !it.precedes(self.here);
        let is_made = |it: Node<'a>| {
            it.is_literal()
                || it.has(Flags::NEW)
                || matches!(it.kind(), Kind::Object | Kind::Array | Kind::Template | Kind::If)
        };
        match reading.links.first().filter(|it| !is_made(**it)) {
            _ if reading.is_of_record(self.cx) => 3,
            Some(_) if reading.calls().any(is_new) => 2,
            Some(link) if is_new(*link) && !link.is(Kind::Name) => 1,
            _ => 0,
        }
    }

    /// The outlook of a check whose code says nothing to its caller, going by how it is called.
    fn by_name(&self, assertion: &Assertion<'a>, subject: Node<'a>) -> Option<Outlook> {
        let value = self.cx.latest_value(subject).unwrap_or(subject);
        let call = if assertion.is_hidden()
            || assertion.claim.is_none()
                && Topics::of_start(assertion.node.called_name()).contains(Topics::ASSERTING)
        {
            assertion.node
        } else {
            Some(value).filter(|it| self.is_named_as_check(*it))?
        };
        let name = call.called_name();
        let is_repeat = || {
            let last = self.earlier().filter(|it| it.called_name() == name).last();
            call.argument(1).is_some() && last.is_some_and(|it| it.same_code(call))
        };
        if !self.is_named_as_check(call) && !is_discarded(call) {
            None
        } else if is_repeat() {
            Some(Outlook::Same)
        } else if Topics::of(name).contains(Topics::VOID) && !words().success_checks.is_in(name) {
            Some(Outlook::Nothing)
        } else {
            self.is_named_as_check(call).then_some(Outlook::Value)
        }
    }

    /// The outlook of an assertion that is not about the state of the code under test.
    fn unrelated(&self, assertion: &Assertion<'a>, subject: Node<'a>) -> Option<Outlook> {
        // To find that a file is there is a look.
        let finds_file = || {
            let mut before = self.later().filter(|it| it.precedes(subject)).take(FEW);
            before.any(|it| it.is(Kind::Call) && words().file_checks.has(it.called_name()))
        };

        if self.is_part_of_act(assertion, subject) {
            Some(Outlook::Success)
        } else if self.cx.only_checks_success(assertion) {
            Some(if finds_file() { Outlook::Value } else { Outlook::Success })
        } else if self.is_settled(assertion, subject) {
            Some(Outlook::Settled)
        } else {
            self.compares_times(assertion, subject).then_some(Outlook::Time)
        }
    }

    /// Whether an assertion reads like a look, but only says that an act has gone well.
    fn is_part_of_act(&self, assertion: &Assertion<'a>, subject: Node<'a>) -> bool {
        // A query that fails if it finds nothing is also how a test gets hold of something to act on.
        // So is a helper that checks what it gives.
        let gives = |it: Node<'a>| it.parent_if(Kind::Let).is_some() && !is_discarded(it);
        let node = assertion.node;
        let only_acts = || {
            !Topics::of(node.called_name()).contains(Topics::CHECKING)
                && (!is_discarded(node)
                    || Topics::of_start(node.called_name()).contains(Topics::ENDING))
        };
        let is_lookup = assertion.claim.is_none() && gives(node)
            || assertion.is_hidden()
                && (gives(node.parent_if(Kind::Await).unwrap_or(node)) || only_acts());
        // Where errors are results, an act that gives nothing has gone well.
        let acts = Topics::STARTING
            | Topics::SENDING
            | Topics::ENDING
            | Topics::STORING
            | Topics::EMPTYING;
        let is_act = self.cx.traits.has_several_results
            && assertion.claim == Some(Claim::Holds)
            && assertion.negated
            && subject.is(Kind::Call)
            && verb(subject).intersects(acts)
            && words().nil_checks.ends(assertion.node.called_name());
        let is_answered = !assertion.negated
            && assertion.expected.is_some_and(|it| {
                words().good_statuses.has(it.name())
                    && (!it.is(Kind::Number)
                        || Topics::of_names(subject.chain()).contains(Topics::ANSWER))
            });
        is_lookup || is_act || is_answered
    }

    fn expectation(&self, assertion: &Assertion<'a>, reading: &Reading<'a>) -> Outlook {
        let cx = self.cx;
        let is_part = |whole: &Check<'a>| {
            whole.outlook == Outlook::Same
                && whole.assertion.claim != Some(Claim::Contains)
                && reading.is_within(&whole.reading)
        };
        if self.checks.iter().any(is_part) {
            return Outlook::Same;
        }
        if let Some(outlook) = self.against_the_past(assertion, reading) {
            return outlook;
        }
        let is_empty = cx.says_nothing_happened(assertion);
        let is_about_calls = assertion.claim == Some(Claim::Called)
            || assertion.claim == Some(Claim::Contains)
                && words().call_words.is_word_of(assertion.node.called_name());
        if is_about_calls || reading.is_of_record(cx) {
            let is_number =
                assertion.expected.is_some_and(|it| cx.values.number(it, &Env::EMPTY).is_some());
            let has_waited = || {
                self.before.iter().any(|it| cx.is_barrier(it))
                    || self.earlier_calls.iter().any(|it| it.parent_if(Kind::Await).is_some())
            };
            return match self.holds_of_first_value(assertion).unwrap_or(is_empty) {
                // No longer to be busy is news.
                true if reading.links.len() > 1
                    && Topics::of(reading.links[0].name()).contains(Topics::ACTIVITY) =>
                {
                    Outlook::Nothing
                }
                true => Outlook::Same,
                false if is_number && assertion.claim != Some(Claim::AtLeast) && has_waited() => {
                    Outlook::Counted
                }
                false => Outlook::Heard,
            };
        }
        match is_empty {
            true if cx.is_failed_probe(assertion) => Outlook::Same,
            true if self.was_filled(assertion, reading) => Outlook::Gone,
            true => Outlook::Nothing,
            false if cx.expects_failure(assertion) => Outlook::Failure,
            false => Outlook::Value,
        }
    }

    fn is_settled(&self, assertion: &Assertion<'a>, subject: Node<'a>) -> bool {
        let cx = self.cx;
        let is_helpers_refusal = assertion.is_input_check()
            && !assertion.node.enclosing(Kind::Function).is_some_and(|it| it.contains(self.here));
        // A handler that checks the request it was given is not waiting for anything.
        let handler = self
            .here
            .enclosing(Kind::Function)
            .filter(|it| it.as_argument().is_some_and(|call| cx.declares(call).is_none()));
        let param = subject.chain().last().and_then(Node::declaration).and_then(Node::param);
        let is_own_input = handler.is_some()
            && param.and_then(Node::parent) == handler
            && subject.chain().all(|it| !it.is(Kind::Call));
        // Where values are copied or borrowed, nothing else can change what a variable equals.
        let cannot_change = |value: Node<'a>| {
            value.is(Kind::Binary)
                || value.is_literal()
                || value.is(Kind::Member) && cx.viewed(value).is_some()
                || assertion.claim == Some(Claim::Holds)
                || assertion.claim == Some(Claim::Equal) && !cx.traits.shares_objects
        };
        let is_live = |side: Node<'a>| {
            side.is(Kind::Call) && !cx.is_constant(side) && self.liveness(side) > 1
        };
        let was_read =
            cx.latest_value(subject).is_some_and(|it| it.precedes(self.here) && cannot_change(it));
        subject.is(Kind::Bool) && assertion.claim == Some(Claim::Holds)
            || is_helpers_refusal
            || is_own_input
            || was_read && !is_record(cx, subject) && !assertion.expected.is_some_and(is_live)
    }

    fn compares_times(&self, assertion: &Assertion<'a>, subject: Node<'a>) -> bool {
        let cx = self.cx;
        let is_now = |it: Node<'a>| cx.calls(it, Meaning::Now) || cx.calls(it, Meaning::Elapsed);
        let value = cx.latest_value(subject).unwrap_or(subject);
        let orders_times = || {
            cx.reads_clock(subject)
                || assertion.expected.is_some_and(|it| cx.reads_clock(it))
                || value.op() == Op::Subtract && self.earlier().any(is_now)
        };
        let is_relative = assertion.expected.is_some_and(|it| !it.is_literal())
            && (assertion.is_about_order() || assertion.negated);
        let source =
            |it: Node<'a>| successors(Some(it), |it| cx.latest_value(*it)).take(FEW).last();
        let is_own_length = |it: Node<'a>| {
            let mut lengths = self.here.arguments().chain(self.pause.delay.sleep.arguments());
            !it.is_literal()
                && lengths.any(|length| length.same_code(it) || source(length) == source(it))
        };
        value.chain().any(is_now)
            || assertion.is_about_order()
                && (assertion.expected.is_some_and(is_own_length) || orders_times())
            || is_relative && Topics::of_names(value.chain()).contains(Topics::STAMP)
    }
}
