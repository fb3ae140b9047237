//! Which checks rest on a pause: those from it to the next wait that would make up for its being short.

use super::outlook::Outlook;
use super::scene::Scene;
use crate::model::{Kind, Node, Op, Slot};
use crate::semantics::summary::jobs::Job;
use crate::semantics::{Assertion, Event, FEW, Semantics, Step, is_discarded};
use crate::vocabulary::{Claim, Meaning, Topics};

impl<'a> Scene<'_, 'a> {
    pub(super) fn follow(&mut self, steps: &[Step<'a>]) {
        let (cx, here) = (self.cx, self.here);
        if here.next_statement().is_some_and(|it| cx.fails(it)) {
            return;
        }
        // The next subtest starts afresh.
        let end = self.case.filter(|it| it.is_test()).map(|it| it.body);
        let steps = steps.iter().take_while(|it| end.is_none_or(|end| !end.precedes(it.node)));
        let mut steps =
            steps.filter(|it| !excludes(here, it.node) && !runs_beside(cx, here, it.node));
        let mut is_open = true;
        for step in steps.by_ref() {
            if self.makes_up(step) || is_in_endless_loop(here, step.node) {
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
        if self.first_look().is_none() && self.stops_and_waits() {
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

    /// Whether the next wait is for work that has just been stopped, which it gives no more time.
    fn stops_and_waits(&self) -> bool {
        let stops = |it: Node<'a>| {
            self.is_own_call(it) && Topics::of_start(it.called_name()).contains(Topics::ENDING)
        };
        self.receipt().is_some() && self.later().any(stops)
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
        let is_looped = || step.node.outwards().any(|it| it.is(Kind::Loop));
        let paces = self.first_look().is_none()
            && match step.event {
                Event::Delay(_, Job::PollStep(_)) => true,
                Event::Delay(_, Job::Fixture) => is_discarded(step.node) && is_looped(),
                _ => false,
            };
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
}

/// Whether two places are in different branches, so that one run cannot reach both.
pub(super) fn excludes(first: Node, second: Node) -> bool {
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
fn is_in_endless_loop(pause: Node, place: Node) -> bool {
    let is_endless =
        |it: Node| it.is(Kind::Loop) && it.value().is_none() && it.child(Slot::Condition).is_none();
    place.outwards().take_while(|it| !it.contains(pause)).any(is_endless)
}
