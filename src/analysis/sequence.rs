//! A flow with its helpers' steps put in. Only the two ends of a helper can meet its caller's steps,
//! so only those are copied, and helpers that call helpers cost no more than their own length.

use super::Analysis;
use super::flow::{Event, Step, Steps};
use super::purpose::Purpose;
use crate::model::{Flags, Kind, Language, Node};

/// How many assertions are kept from each end of a helper.
const KEPT: usize = 12;

impl<'a> Analysis<'a> {
    pub(crate) fn sequence(&self, function: Node<'a>) -> Steps<'a> {
        self.sequences.get(function, || {
            let flow = self.flow(function);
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
    pub(super) fn ends(&self, function: Node<'a>) -> Vec<Step<'a>> {
        let steps = self.sequence(function);
        let assertions = |steps: &[Step<'a>]| {
            steps
                .iter()
                .filter(|it| matches!(it.event, Event::Assert(_)))
                .take(KEPT)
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
    pub(super) fn is_barrier(&self, step: &Step<'a>) -> bool {
        match &step.event {
            Event::Wait(_) => true,
            Event::Delay(delay, Purpose::Holds) => {
                delay.callback().is_none() && self.ms(delay) != Some(0.0)
            }
            _ => false,
        }
    }

    /// Whether a function, or a helper that it calls, makes an assertion on purpose.
    pub(super) fn asserts(&self, function: Node<'a>) -> bool {
        self.sequence(function).iter().any(Step::asserts)
    }

    /// Whether a function's work goes on after it has returned.
    pub(super) fn is_asynchronous(&self, function: Node<'a>) -> bool {
        let is_pending = |step: &Step<'a>| match &step.event {
            Event::Delay(delay, _) => !delay.blocks && delay.callback().is_none(),
            Event::Wait(row) => row.is_none_or(|it| !it.blocks),
            _ => false,
        };
        let returns_future =
            || function.results().any(|it| it.is(Kind::Function) && it.has(Flags::FUTURE));
        function.has(Flags::ASYNC)
            || returns_future()
            || function.file.language == Language::TypeScript
                && self.sequence(function).iter().any(is_pending)
    }
}

impl Step<'_> {
    /// `if (x) throw …` is left out: a mock does that too.
    pub(super) fn asserts(&self) -> bool {
        matches!(self.event, Event::Assert(it) if !it.incidental && !it.is_input_check())
    }
}
