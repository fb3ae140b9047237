//! Lists whose order comes from walking a hash map, and assertions that depend on that order.

use super::Analysis;
use super::assertions::Assertion;
use super::usage::is_discarded;
use super::values::{Value, spelled};
use crate::model::{Kind, Node, Op, Slot};
use crate::vocabulary::{Claim, Meaning};

/// How many variables and calls a list is followed through.
const MAX_HOPS: u32 = 8;

impl<'a> Analysis<'a> {
    /// The walk over a hash map whose order an assertion depends on.
    pub(crate) fn hash_order_behind(&self, assertion: &Assertion<'a>) -> Option<Node<'a>> {
        let pairs = self.equated(assertion).into_iter().chain(checked_in_turn(assertion));
        pairs.flat_map(|(left, right)| [(left, right), (right, left)]).find_map(
            |(actual, expected)| {
                let list = self.ordered_by(actual, expected)?;
                self.walk_behind(list, MAX_HOPS)
            },
        )
    }

    /// The two things that an assertion says are equal.
    fn equated(&self, assertion: &Assertion<'a>) -> Option<(Node<'a>, Node<'a>)> {
        if assertion.claim != Some(Claim::Equal) || assertion.negated {
            return None;
        }
        let subject = assertion.subject?;
        let mut calls = subject.as_receiver().into_iter().chain(self.initialiser(subject));
        match calls.find(|it| self.calls(*it, Meaning::Compare)) {
            Some(call) => call.argument(0).zip(call.argument(1)),
            // Further arguments are options, which may well ignore order.
            None if subject.as_receiver().is_some() => None,
            None => Some((subject, assertion.expected?)),
        }
    }

    /// The list that must have several elements in one order for `actual` to equal `expected`.
    fn ordered_by(&self, actual: Node<'a>, expected: Node<'a>) -> Option<Node<'a>> {
        let expected = self.initialiser(expected).unwrap_or(expected);
        if actual.is(Kind::Index) {
            let is_later = actual.value().is_some_and(|it| it.is(Kind::Number) && it.name() != "0");
            return actual.receiver().filter(|_| is_later && expected.is(Kind::Text));
        }
        let joined = self.initialiser(actual).unwrap_or(actual);
        let separator = joined.arguments().last().filter(|it| it.is(Kind::Text));
        let has_several = match separator {
            Some(separator) if joined.called_name().eq_ignore_ascii_case("join") => {
                !separator.name().is_empty() && expected.name().contains(separator.name())
            }
            _ => lists_different_things(expected),
        };
        has_several.then_some(actual)
    }

    fn walk_behind(&self, list: Node<'a>, hops: u32) -> Option<Node<'a>> {
        let hops = hops.checked_sub(1)?;
        match list.kind() {
            Kind::Name => self.walk_into(list, hops),
            Kind::Await | Kind::Propagate => self.walk_behind(list.value()?, hops),
            Kind::Call if self.walks_hash_map(list) => Some(list),
            Kind::Call => match self.callee(list).first_of(&[Meaning::KeepOrder, Meaning::Same]) {
                Some(row) => self.walk_behind(self.values.operand_node(list, row)?, hops),
                None => self.deep.callee(list).function()?.results().find_map(|result| {
                    let is_tuple = result.is(Kind::Array);
                    self.walk_behind(
                        if is_tuple { result.children().next()? } else { result },
                        hops,
                    )
                }),
            },
            _ => None,
        }
    }

    /// The walk that fills a variable, unless something may reorder it.
    fn walk_into(&self, name: Node<'a>, hops: u32) -> Option<Node<'a>> {
        let bind = name.declaration().filter(|it| it.is(Kind::Bind))?;
        let mut earlier = bind.uses().filter(|it| it.precedes(name));
        if earlier.any(|it| self.may_reorder(it)) {
            return None;
        }
        let filling = bind.uses().filter(|it| it.precedes(name) && self.is_appended_to(*it));
        let mut loops = filling.flat_map(Node::outwards).filter(|it| it.is(Kind::Loop));
        let walk = loops.find_map(|it| {
            it.value().filter(|items| {
                !it.contains(bind) && (self.walks_hash_map(*items) || self.is_hash_map(*items))
            })
        });
        let pattern = bind.parent_if(Kind::Array).filter(|_| bind.index() == 0).unwrap_or(bind);
        walk.or_else(|| self.walk_behind(pattern.parent_if(Kind::Let)?.value()?, hops))
    }

    fn is_appended_to(&self, name: Node<'a>) -> bool {
        let is_target = |it: Node| it.slot() == Slot::Target;
        is_target(name) && name.parent().is_some_and(|it| it.op() == Op::Add)
            || name.parent_if(Kind::Index).is_some_and(is_target) && name.slot() == Slot::Receiver
            || name.as_receiver().is_some_and(|it| it.called_name() == "push")
    }

    /// Whether a use of a list replaces it, or hands it to a call that is there for its effect.
    fn may_reorder(&self, name: Node<'a>) -> bool {
        let is_harmless = [Meaning::Assert, Meaning::Expect, Meaning::Fail, Meaning::Log];
        let changes = |call: Node<'a>| {
            spelled(call).iter().any(|it| it.to_ascii_lowercase().contains("sort"))
                || is_discarded(call) && !self.callee(call).is_any(&is_harmless)
        };
        let is_swapped = name.statement().all(Slot::Target).count() > 1;
        is_swapped
            || !self.is_appended_to(name)
                && (name.slot() == Slot::Target
                    || name.outwards().filter(|it| it.is(Kind::Call)).any(changes))
    }

    fn walks_hash_map(&self, call: Node<'a>) -> bool {
        let row = call.is(Kind::Call).then(|| self.callee(call).row(Meaning::Iterate)).flatten();
        row.and_then(|row| self.values.operand_node(call, row))
            .is_some_and(|it| self.is_hash_map(it))
    }

    pub(super) fn is_hash_map(&self, expression: Node<'a>) -> bool {
        let names_one = |path: &[&str]| self.vocabulary.find(path, Meaning::HashMap).is_some();
        let is_type = |ty: Node<'a>| ty.is(Kind::Name) && names_one(&[ty.name()]);
        if expression
            .declaration()
            .and_then(|it| it.parent()?.child(Slot::Type))
            .is_some_and(is_type)
        {
            return true;
        }
        match self.deep.of(expression) {
            Value::Foreign(path, _) => names_one(&path),
            Value::Node(made, _) if made.called_name() == "make" => {
                made.argument(0).is_some_and(is_type)
            }
            Value::Node(made, _) if made.is(Kind::Object) => {
                made.child(Slot::Type).is_some_and(is_type)
            }
            Value::Node(made, _) => self.calls(made, Meaning::HashMap),
            _ => false,
        }
    }
}

fn lists_different_things(list: Node) -> bool {
    if !list.is(Kind::Array) && list.called_name() != "vec!" {
        return false;
    }
    let mut elements = list.children().filter(|it| it.slot() != Slot::Callee);
    elements.next().is_some_and(|first| elements.any(|it| !it.same_code(first)))
}

/// The pairs that `if a != b || c != d { fail }` says are equal.
fn checked_in_turn<'a>(assertion: &Assertion<'a>) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
    let condition = assertion.subject.filter(|it| assertion.negated && it.op() == Op::Or);
    let is_alternative = move |it: &Node<'a>| {
        let mut above = it.ancestors().take_while(|it| Some(*it) != condition);
        it.op() == Op::NotEqual && above.all(|it| it.op() == Op::Or)
    };
    let checks = condition.into_iter().flat_map(Node::own_nodes).filter(is_alternative);
    checks.filter_map(|it| it.child(Slot::Left).zip(it.child(Slot::Right)))
}
