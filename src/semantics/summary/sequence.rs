//! A flow with its helpers' steps put in. Only the two ends of a helper can meet its caller's steps,
//! so only those are copied, and helpers that call helpers cost no more than their own length.

use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::engine::Question;
use crate::semantics::summary::flow::{Event, Step, Steps};
use crate::semantics::summary::jobs::Job;
use crate::semantics::{Assertion, FEW, Semantics};

impl<'a> Semantics<'a> {
    pub(crate) fn sequence(&self, function: Node<'a>) -> Steps<'a> {
        self.sequences.get(function, || {
            if let Some(answer) = self.shared(Question::Sequence, function) {
                return answer.steps;
            }
            let flow = self.summary(function);
            if !flow.iter().any(|step| matches!(step.event, Event::Helper(_))) {
                return flow;
            }
            let mut steps = Vec::new();
            for step in flow.iter() {
                steps.push(step.clone());
                if let Event::Helper(helper) = step.event {
                    let here = |event| match event {
                        Event::Assert(assertion) => {
                            Event::Assert(self.at_call(assertion, step.node, helper))
                        }
                        other => other,
                    };
                    steps.extend(
                        self.ends(helper)
                            .into_iter()
                            .map(|inner| Step { event: here(inner.event), ..*step }),
                    );
                }
            }
            steps.into()
        })
    }

    /// A function's assertions up to its first wait, and its last wait with the assertions after it.
    pub(crate) fn ends(&self, function: Node<'a>) -> Vec<Step<'a>> {
        let steps = self.sequence(function);
        let assertions = |steps: &[Step<'a>]| {
            steps
                .iter()
                .filter(|it| matches!(it.event, Event::Assert(_)))
                .take(FEW)
                .cloned()
                .collect::<Vec<_>>()
        };
        let mut waits = (0..steps.len()).filter(|&index| self.is_barrier(&steps[index]));
        let Some(first) = waits.next() else { return assertions(&steps) };
        let last = waits.next_back().unwrap_or(first);
        let mut ends = assertions(&steps[..first]);
        ends.extend((first != last).then(|| Step { event: Event::Wait(None), ..steps[first] }));
        ends.push(steps[last].clone());
        ends.extend(assertions(&steps[last..]));
        ends
    }

    /// Whether what follows a step no longer depends on an earlier pause.
    pub(crate) fn is_barrier(&self, step: &Step<'a>) -> bool {
        match &step.event {
            Event::Wait(_) => true,
            Event::Delay(delay, Job::Holds) => delay.callback().is_none() && !self.is_flush(delay),
            _ => false,
        }
    }

    /// Whether a function, or a helper that it calls, makes an assertion on purpose.
    pub(crate) fn asserts(&self, function: Node<'a>) -> bool {
        self.sequence(function).iter().any(Step::asserts)
    }

    /// The assertion that a node is, or the first that it makes through a helper which does nothing else.
    pub(crate) fn assertion_by(&self, node: Node<'a>) -> Option<Assertion<'a>> {
        self.assertion(node).or_else(|| {
            let helper = node.is(Kind::Call).then(|| self.callee(node).function())??;
            let steps = self.summary(helper);
            let mut made = steps.iter().filter_map(|step| match step.event {
                Event::Assert(it) if !it.incidental => Some(it),
                _ => None,
            });
            let is_check = |step: &Step<'a>| made.clone().any(|it| it.node.contains(step.node));
            (steps.len() <= FEW && steps.iter().all(is_check)).then(|| made.next())?
        })
    }

    /// Whether a function, or a helper that it calls, waits for anything.
    pub(super) fn waits(&self, function: Node<'a>) -> bool {
        self.sequence(function)
            .iter()
            .any(|it| matches!(it.event, Event::Wait(_) | Event::Delay(..)))
    }

    /// Whether a function's work goes on after it has returned.
    pub(crate) fn is_asynchronous(&self, function: Node<'a>) -> bool {
        let is_pending = |step: &Step<'a>| match &step.event {
            Event::Delay(delay, _) => !delay.blocks && delay.callback().is_none(),
            Event::Wait(row) => row.is_none_or(|it| !it.blocks),
            _ => false,
        };
        let returns_future =
            || function.results().any(|it| it.is(Kind::Function) && it.has(Flags::FUTURE));
        function.has(Flags::ASYNC)
            || returns_future()
            || self.traits.concurrency == Concurrency::Promises
                && self.sequence(function).iter().any(is_pending)
    }
}

impl<'a> Step<'a> {
    pub(crate) fn assertion(&self) -> Option<Assertion<'a>> {
        if let Event::Assert(it) = self.event { Some(it) } else { None }
    }

    /// `if (x) throw …`, and a closure's choice whose last branch fails, are left out: a mock has those.
    pub(crate) fn asserts(&self) -> bool {
        let is_choice = |it: &Assertion| {
            let is_in_closure =
                || it.node.enclosing(Kind::Function).is_some_and(|it| it.named_by().is_none());
            it.node.is(Kind::If) && it.node.child(Slot::Else).is_some() && is_in_closure()
        };
        self.assertion().is_some_and(|it| !it.incidental && !it.is_input_check() && !is_choice(&it))
    }
}
