//! Assertions on how long something took.

use super::Analysis;
use super::assertions::Assertion;
use super::values::Env;
use crate::model::{Kind, Node, Op, Slot};
use crate::vocabulary::{Claim, Meaning};

/// How many variables are followed back to a reading of the clock.
const HOPS: u32 = 3;

pub(crate) struct TimeBound<'a> {
    pub node: Node<'a>,
    pub is_upper: bool,
    pub limit: Node<'a>,
}

impl<'a> Analysis<'a> {
    /// The bounds that this file asserts on real elapsed time.
    pub(crate) fn time_bounds(&self) -> Vec<TimeBound<'a>> {
        if !self
            .nodes(Kind::Call)
            .any(|it| self.calls(it, Meaning::Now) || self.calls(it, Meaning::Elapsed))
        {
            return Vec::new();
        }
        let claims = self.assertions().flat_map(|it| self.conjuncts(it));
        claims
            .filter_map(|it| self.time_bound(&it))
            .filter(|it| !self.is_deadline(it.node) && !self.may_be_faked(it.node))
            .collect()
    }

    /// `a && b` asserts both, and so does failing on `a || b`.
    fn conjuncts(&self, assertion: Assertion<'a>) -> Vec<Assertion<'a>> {
        let joins = if assertion.negated { Op::Or } else { Op::And };
        match assertion
            .subject
            .filter(|it| it.op() == joins && assertion.claim == Some(Claim::Holds))
        {
            Some(both) => both
                .children()
                .flat_map(|it| {
                    self.conjuncts(self.simplified(Assertion { subject: Some(it), ..assertion }))
                })
                .collect(),
            None => vec![assertion],
        }
    }

    fn time_bound(&self, assertion: &Assertion<'a>) -> Option<TimeBound<'a>> {
        let (subject, expected) = assertion.subject.zip(assertion.expected)?;
        let is_below = match assertion.claim? {
            Claim::AtMost => !assertion.negated,
            Claim::AtLeast => assertion.negated,
            _ => return None,
        };
        match (self.is_elapsed(subject, HOPS), self.is_elapsed(expected, HOPS)) {
            (true, false) => {
                Some(TimeBound { node: assertion.node, is_upper: is_below, limit: expected })
            }
            (false, true) => {
                Some(TimeBound { node: assertion.node, is_upper: !is_below, limit: subject })
            }
            _ => None,
        }
    }

    /// Whether an expression is a span between two readings of the clock, in any unit.
    fn is_elapsed(&self, node: Node<'a>, hops: u32) -> bool {
        let is_span = |from: Option<Node<'a>>, to: Option<Node<'a>>| {
            from.zip(to).is_some_and(|(from, to)| {
                self.is_reading(from, hops)
                    && (self.is_reading(to, hops) || self.calls(to, Meaning::Now))
            })
        };
        match (node.kind(), node.op()) {
            (Kind::Binary, Op::Subtract) => {
                is_span(node.child(Slot::Right), node.child(Slot::Left))
            }
            (Kind::Binary, Op::Divide | Op::Multiply) => {
                node.child(Slot::Left).is_some_and(|it| self.is_elapsed(it, hops))
            }
            (Kind::Call, _) if self.calls(node, Meaning::Elapsed) => {
                self.calls(node, Meaning::Now)
                    || node.argument(0).is_some_and(|it| self.is_reading(it, hops))
            }
            (Kind::Call, _) if self.calls(node, Meaning::Same) => {
                node.argument(0).or(node.receiver()).is_some_and(|it| self.is_elapsed(it, hops))
            }
            (Kind::Call, _) => {
                node.argument(0).is_none()
                    && node.receiver().is_some_and(|it| self.is_elapsed(it, hops))
            }
            (Kind::Name, _) => hops > 0 && given_to(node).any(|it| self.is_elapsed(it, hops - 1)),
            _ => false,
        }
    }

    fn is_reading(&self, node: Node<'a>, hops: u32) -> bool {
        let is_now = |it: Node<'a>| self.calls(it, Meaning::Now) && it.argument(0).is_none();
        is_now(node) || hops > 0 && given_to(node).any(|it| self.is_reading(it, hops - 1))
    }

    /// In a loop that waits, a bound on time is the loop's deadline.
    fn is_deadline(&self, node: Node<'a>) -> bool {
        node.outwards()
            .any(|it| it.is(Kind::Loop) && it.value().is_none() && it.child(Slot::Update).is_none())
    }

    fn may_be_faked(&self, node: Node<'a>) -> bool {
        let fakes = |code: Node<'a>| {
            code.subtree().any(|it| {
                it.is(Kind::Call)
                    && self.clock_set_by(it).is_some()
                    && self.calls(it, Meaning::FakeClock)
            })
        };
        let faked = &self.timeline().on_fake_clock;
        match self.outline().around(node).filter(|it| it.is_test()).last() {
            Some(test) => faked.contains(&test.node) || fakes(test.node),
            None => !faked.is_empty(),
        }
    }

    /// Whether a lower bound is the very length that the test asked for, in milliseconds or seconds.
    pub(crate) fn leaves_no_slack(&self, bound: &TimeBound<'a>) -> bool {
        let (Some(ms), Some(test)) =
            (self.values.number(bound.limit, &Env::EMPTY), self.outline().runner_of(bound.node))
        else {
            return false;
        };
        let is_setting = |it: &Node<'a>| {
            matches!(it.kind(), Kind::Number | Kind::Name)
                && matches!(it.slot(), Slot::Argument | Slot::Value | Slot::Right)
        };
        let is_asked = |it: Node<'a>| {
            self.values.number(it, &Env::EMPTY).is_some_and(|asked| {
                asked == ms || asked * 1000.0 == ms && it.parent_if(Kind::Property).is_some()
            })
        };
        let is_outside_checks = |it: &Node<'a>| {
            !it.statement().own_nodes().any(|it| it.is(Kind::Call) && self.assertion(it).is_some())
        };
        ms > 0.0
            && test
                .body
                .subtree()
                .filter(is_setting)
                .filter(|it| is_asked(*it))
                .any(|it| is_outside_checks(&it))
    }
}

/// The values that a variable is given.
fn given_to(name: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let bind = name.declaration();
    let assigned =
        bind.into_iter().flat_map(Node::uses).filter(|it| it.slot() == Slot::Target).take(4);
    bind.into_iter().chain(assigned).filter_map(|it| {
        it.parent().filter(|it| it.op() == Op::None && !it.is(Kind::Loop))?.value()
    })
}
