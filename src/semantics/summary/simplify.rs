//! One claim written in several ways, brought to one form.

use super::assertions::{Assertion, compares};
use crate::model::{Kind, Node, Op, Slot};
use crate::semantics::Semantics;
use crate::vocabulary::{Claim, Meaning, words};

impl<'a> Semantics<'a> {
    /// Moves what a condition says, as in `assert(!list.is_empty())`, into the claim.
    pub(crate) fn simplified(&self, mut it: Assertion<'a>) -> Assertion<'a> {
        while let Some(subject) = it.subject.map(|it| self.inlined(it)) {
            (it.subject, it.expected) = (Some(subject), it.expected.map(|it| self.inlined(it)));
            let operands = (subject.child(Slot::Left), subject.child(Slot::Right));
            it = match (it.claim, it.expected) {
                (Some(Claim::Equal), Some(expected))
                    if self.is_constant(subject) && !self.is_constant(expected) =>
                {
                    it.turned()
                }
                (Some(Claim::Equal), Some(expected))
                    if expected.is(Kind::Bool) || expected.is(Kind::Null) =>
                {
                    Assertion {
                        claim: Some(Claim::Holds),
                        expected: None,
                        negated: it.negated == (expected.name() == "true"),
                        ..it
                    }
                }
                // `if diff := cmp.Diff(want, got); diff != "" { … }`
                (Some(Claim::Equal | Claim::Empty), expected)
                    if expected.is_none_or(|it| it.is(Kind::Text) && it.name().is_empty())
                        && let Some(call) = self.difference(subject) =>
                {
                    Assertion {
                        subject: call.argument(1),
                        expected: call.argument(0),
                        claim: Some(Claim::Equal),
                        ..it
                    }
                }
                (Some(Claim::Holds), _) => match (subject.kind(), subject.op()) {
                    (Kind::Unary, Op::Not) => {
                        Assertion { subject: subject.value(), negated: !it.negated, ..it }
                    }
                    (Kind::Binary, op) if op.compares() => {
                        let below = matches!(op, Op::Less | Op::LessOrEqual) != it.negated;
                        let (claim, negated) = match op {
                            Op::Equal | Op::NotEqual => {
                                (Claim::Equal, it.negated != (op == Op::NotEqual))
                            }
                            _ => (if below { Claim::AtMost } else { Claim::AtLeast }, false),
                        };
                        Assertion {
                            subject: operands.0,
                            expected: operands.1,
                            claim: Some(claim),
                            negated,
                            ..it
                        }
                    }
                    (Kind::Call, _) if self.calls(subject, Meaning::Compare) => Assertion {
                        subject: subject.argument(0),
                        expected: subject.argument(1),
                        claim: Some(Claim::Equal),
                        ..it
                    },
                    (Kind::Call, _) => match subject.receiver().zip(
                        self.matcher(subject.called_name())
                            .filter(|it| compares(it) || subject.argument(0).is_none()),
                    ) {
                        Some((receiver, matcher)) => Assertion { subject: Some(receiver), ..it }
                            .with(matcher, subject.argument(0)),
                        None => break,
                    },
                    _ => break,
                },
                _ => break,
            };
        }
        it
    }

    /// The call that gives the difference between two values, if a subject is that.
    fn difference(&self, subject: Node<'a>) -> Option<Node<'a>> {
        let call = self.latest_value(subject).unwrap_or(subject);
        (words().differences.has(call.called_name()) && call.argument(1).is_some()).then_some(call)
    }
}
