//! Checks that are not written as assertions. They count where a pause has no others.

use super::scene::{Scene, verb};
use super::sequel::excludes;
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::{Assertion, is_discarded};
use crate::vocabulary::{Claim, Meaning, Topics, words};

impl<'a> Scene<'_, 'a> {
    /// A pattern that must match, something that must be found, or a call that is named as a check.
    pub(super) fn tacit_assertion(&self, node: Node<'a>) -> Option<Assertion<'a>> {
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
    pub(super) fn check_at_end(&self) -> Option<Node<'a>> {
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
