//! Which checks rest on a pause: those from it to the next wait that would make up for its being short.

use super::outlook::Outlook;
use super::scene::{Scene, verb};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::summary::jobs::Job;
use crate::semantics::{Assertion, Event, FEW, Semantics, Step, is_discarded};
use crate::vocabulary::{Claim, Meaning, Topics, words};

impl<'a> Scene<'_, 'a> {
    pub(super) fn follow(&mut self, steps: &[Step<'a>]) {
        let (cx, here) = (self.cx, self.here);
        // The next subtest starts afresh.
        let end = self.case.filter(|it| it.is_test()).map(|it| it.body);
        let steps = steps.iter().take_while(|it| end.is_none_or(|end| !end.precedes(it.node)));
        let mut steps =
            steps.filter(|it| !excludes(here, it.node) && !runs_beside(cx, here, it.node));
        let mut is_open = true;
        for step in steps.by_ref() {
            if self.makes_up(step) || is_retried(here, step.node) {
                self.barrier = Some(step.clone());
                break;
            }
            // A helper that checks what it paused for is judged in its own flow.
            let is_helpers_own =
                step.node == here && step.assertion().is_some() && here != self.pause.delay.node;
            // What is checked after the test has acted again is about that act.
            let has_moved_on = self.looks_directly() && is_discarded(step.node) && self.acts(step);
            is_open &= !is_helpers_own && !has_moved_on && self.checks.len() < FEW;
            // `if (!handle) throw …` only guards what comes next.
            let is_guard = |it: &Assertion| self.first_look().is_some() && it.is_input_check();
            if is_open && let Some(assertion) = step.assertion().filter(|it| !is_guard(it)) {
                self.add(assertion);
            }
        }
        if self.looks_directly() {
            self.checks.retain(|it| !it.is_in_passing);
        }
        let stops = |it: Node<'a>| {
            self.is_own_call(it) && Topics::of_start(it.called_name()).contains(Topics::ENDING)
        };
        if self.first_look().is_none() && self.receipt().is_some() && self.later().any(stops) {
            let rest = steps.clone().take_while(|it| !cx.is_barrier(it) && !self.acts(it));
            let after_join: Vec<_> = rest.filter_map(Step::assertion).take(FEW).collect();
            after_join.into_iter().for_each(|it| self.add(it));
            self.looks_after_join = self.first_look().is_some();
        }
        if self.first_look().is_none() {
            let samples = steps.filter_map(Step::assertion).take(FEW);
            let mut others: Vec<_> = samples.filter(|it| self.is_on_sample(it)).collect();
            others.extend(self.later().find_map(|it| self.tacit_assertion(it)));
            others.into_iter().for_each(|it| self.add(it));
        }
        if self.first_look().is_none() && self.barrier.is_none() {
            self.checks.extend(self.check_at_end().map(|it| self.heard(it)));
        }
    }

    fn looks_directly(&self) -> bool {
        self.checks.iter().any(|it| it.looks() && !it.is_in_passing)
    }

    /// `if a || b { fail }` is two checks.
    fn add(&mut self, assertion: Assertion<'a>) {
        let is_joint = |it: &Node| {
            assertion.claim == Some(Claim::Holds) && matches!(it.op(), Op::And | Op::Or)
        };
        match assertion.subject.filter(is_joint) {
            Some(both) if self.checks.len() < FEW => both.children().for_each(|part| {
                self.add(self.cx.simplified(Assertion { subject: Some(part), ..assertion }));
            }),
            _ => {
                let check = self.check(assertion);
                self.checks.extend((check.outlook != Outlook::Settled).then_some(check));
            }
        }
    }

    /// Whether a step gives the work more time. A helper that stops the work gives none, and neither
    /// does one that only waits for the answer to its own question.
    fn makes_up(&self, step: &Step<'a>) -> bool {
        let cx = self.cx;
        let paces =
            matches!(step.event, Event::Delay(_, Job::PollStep(_))) && self.first_look().is_none();
        let Event::Wait(row) = step.event else { return paces || cx.is_barrier(step) };
        let helper =
            Some(step.node).filter(|it| it.is(Kind::Call)).and_then(|it| cx.callee(it).function());
        let polls = |it| cx.sequence(it).iter().any(|it| matches!(it.event, Event::Delay(..)));
        if helper.is_none_or(polls) {
            return true;
        }
        let name = step.node.called_name();
        let topics = Topics::of(name);
        let only_asks = row.is_none()
            && !topics.contains(Topics::AWAITING)
            && (!is_discarded(step.node) || self.is_named_as_check(step.node));
        !only_asks && !topics.contains(Topics::ENDING)
    }

    /// Whether an assertion that comes after the next wait is on a value that was read before it.
    fn is_on_sample(&self, assertion: &Assertion<'a>) -> bool {
        let sample = assertion.subject.and_then(|it| self.cx.latest_value(it));
        sample.zip(self.barrier.as_ref()).is_some_and(|(it, barrier)| {
            self.here.precedes(it)
                && it.precedes(barrier.node)
                && (it.is(Kind::Member) || self.cx.viewed(it).is_some() && !it.is(Kind::Await))
        })
    }

    /// A pattern that must match, something that must be found, or a call that is named as a check.
    fn tacit_assertion(&self, node: Node<'a>) -> Option<Assertion<'a>> {
        let cx = self.cx;
        let fails = |it: Option<Node<'a>>| it.is_some_and(|it| cx.only_fails(it));
        let returns_error = |block: Node<'a>| {
            let result =
                block.children().last().filter(|it| it.is(Kind::Return)).and_then(Node::value);
            result.is_some_and(|it| words().failed_results.has(it.called_name()))
        };
        let is_about_value = |arm: Node<'a>| {
            arm.child(Slot::Target).is_none_or(|it| !words().failed_results.has(it.name()))
        };
        let mut claim = None;
        let subject = match node.kind() {
            Kind::Match => node.value().filter(|_| {
                node.children().any(|arm| fails(arm.child(Slot::Body)) && is_about_value(arm))
            }),
            Kind::If if node.child(Slot::Then).is_some_and(returns_error) => {
                node.child(Slot::Condition).filter(|it| !it.is(Kind::Let))
            }
            Kind::Let => node.value().filter(|_| fails(node.child(Slot::Else))),
            Kind::Call if self.is_named_as_check(node) => {
                let is_result =
                    node.parent_if(Kind::Propagate).is_some() || node.slot() == Slot::Tail;
                Some(node).filter(|it| is_discarded(*it) || is_result)
            }
            Kind::Call if cx.calls(node, Meaning::Unwrap) => {
                claim = Some(Claim::Holds);
                node.receiver()
                    .filter(|it| Topics::of_start(it.called_name()).contains(Topics::FINDING))
            }
            Kind::Call
                if is_discarded(node)
                    && !cx.callee(node).has_meaning()
                    && cx.callee(node).function().is_none()
                    && node.receiver().is_none()
                    && let Some(named) = cx.as_named(node) =>
            {
                return Some(named);
            }
            // `gauges.With(func(all) { … })` hands over what there is now.
            Kind::Call
                if self.here.statement().following().next() == Some(node)
                    && verb(node).is_empty() =>
            {
                node.arguments()
                    .find(|it| it.is(Kind::Function) && cx.asserts(*it))
                    .filter(|_| {
                        cx.traits.concurrency != Concurrency::Promises
                            && !cx.callee(node).has_meaning()
                    })
                    .and(Some(node))
            }
            _ => None,
        };
        let is_own = node.enclosing(Kind::Function) == self.here.enclosing(Kind::Function);
        Some(Assertion::about(node, Some(subject.filter(|_| is_own)?), claim))
    }

    /// What is checked when the test ends: an example's output, or the calls that a mock expects.
    fn check_at_end(&self) -> Option<Node<'a>> {
        let case = self.case.filter(|_| self.cx.traits.concurrency != Concurrency::Promises)?;
        if words().checked_by_output.starts(case.node.name()) {
            let prints =
                |it: &Node<'a>| self.cx.calls(*it, Meaning::Log) && !excludes(self.here, *it);
            let is_compared = words().output_marks.is_in(case.body.text())
                && self.here.statement().parent() == case.body.child(Slot::Body);
            return self.later().find(prints).or(self
                .earlier_calls
                .last()
                .copied()
                .filter(|_| is_compared));
        }
        let is_count = |it: Node| it.is(Kind::Number) && it.name() != "0" || it.op() == Op::Range;
        let counts = |call: Node<'a>| {
            call.receiver().is_some_and(|it| !it.has(Flags::NAMESPACE))
                && words().call_counts.has(call.called_name())
                && call.argument(0).is_some_and(is_count)
        };
        // With no count, such a call is expected once.
        let expects_once = |call: Node<'a>| {
            (is_discarded(call) || call.as_argument().is_some())
                && call.chain().any(|it| words().call_recorders.has(it.called_name()))
                && call.chain().all(|it| !words().call_counts.has(it.called_name()))
        };
        let is_latest = |it: &Node<'a>| {
            self.before.iter().all(|step| step.node.precedes(*it) || !self.cx.is_barrier(step))
        };
        self.earlier()
            .find(|it| it.is(Kind::Call) && (counts(*it) || expects_once(*it) && is_latest(it)))
    }
}

/// Whether two places are in different branches, so that one run cannot reach both.
fn excludes(first: Node, second: Node) -> bool {
    let is_branch = |it: Node| matches!(it.slot(), Slot::Then | Slot::Else) || it.is(Kind::Arm);
    let leaves = |it: Node| {
        it.children()
            .last()
            .is_some_and(|last| matches!(last.kind(), Kind::Return | Kind::Continue | Kind::Throw))
    };
    first
        .outwards()
        .filter(|it| is_branch(*it) && !it.contains(second))
        .any(|branch| leaves(branch) || branch.parent().is_some_and(|it| it.contains(second)))
}

/// Whether something starts together with a delay, in one join, and so does not come after it.
fn runs_beside<'a>(cx: &Semantics<'a>, delay: Node<'a>, other: Node<'a>) -> bool {
    let join = delay.parent_if(Kind::Array).and_then(Node::as_argument);
    join.is_some_and(|it| cx.calls(it, Meaning::Join) && it.contains(other))
}

/// Whether a place is in a later loop that goes round for as long as it takes.
fn is_retried(pause: Node, place: Node) -> bool {
    let is_endless =
        |it: Node| it.is(Kind::Loop) && it.value().is_none() && it.child(Slot::Condition).is_none();
    place.outwards().take_while(|it| !it.contains(pause)).any(is_endless)
}
