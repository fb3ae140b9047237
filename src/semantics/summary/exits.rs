//! The ways out of a loop: which observe a condition, which only bound it, and what follows it.

use std::sync::Arc;

use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::Semantics;
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::polls::{Ending, Poll};
use crate::vocabulary::{Claim, Meaning, words};

/// The ways out of a loop, by what decides them.
#[derive(Default)]
pub(super) struct Exits<'a> {
    pub on_success: bool,
    pub on_failure: bool,
    pub bounds: Vec<Node<'a>>,
    /// Running out of time or tries is an error, or gives a result.
    pub reports: bool,
}

impl<'a> Exits<'a> {
    pub(super) fn into_poll(
        self,
        site: Node<'a>,
        body: Node<'a>,
        step: &Arc<Delay<'a>>,
    ) -> Poll<'a> {
        let ending = match (self.on_success, self.bounds.is_empty(), self.reports) {
            (false, ..) => Ending::Watches,
            (_, true, _) => Ending::Never,
            (_, _, true) => Ending::Fails,
            _ => Ending::FallsThrough,
        };
        Poll { site, body, step: Arc::clone(step), ending, bounds: self.bounds }
    }
}

/// Whether a node is a `return`, or a `break` out of this loop.
pub(super) fn leaves(node: Node, body: Node) -> bool {
    node.is(Kind::Return)
        || node.is(Kind::Break)
            && (node.has(Flags::LABELLED) || node.enclosing(Kind::Loop) == Some(body))
}

/// `if err != nil { return err }`
pub(super) fn hands_on_error(exit: Node) -> bool {
    let branch = exit.parent().filter(|it| it.slot() == Slot::Then).and_then(Node::parent);
    let test = branch
        .and_then(|it| it.child(Slot::Condition))
        .filter(|it| it.op() == Op::NotEqual && it.children().any(|it| it.is(Kind::Null)));
    let error =
        test.and_then(|it| it.child(Slot::Left)).filter(|it| words().names_error(it.name()));
    error.is_some_and(|error| exit.subtree().any(|it| it.same_code(error)))
}

impl<'a> Semantics<'a> {
    /// Whether a node is in a loop that tries again until something has gone well.
    pub(crate) fn is_retried(&self, node: Node<'a>) -> bool {
        let Some(body) = node.outwards().find(|it| it.is(Kind::Loop)) else { return false };
        let mut exits = Exits::default();
        let is_own = |it: &Node| leaves(*it, body) && !hands_on_error(*it) && !it.precedes(node);
        body.own_nodes().filter(is_own).for_each(|it| self.add_exit(it, body, false, &mut exits));
        exits.on_success
    }

    pub(super) fn add_exit(
        &self,
        exit: Node<'a>,
        body: Node<'a>,
        fails: bool,
        exits: &mut Exits<'a>,
    ) {
        let (mut observed, mut bounds) = (false, Vec::new());
        for node in exit.outwards().take_while(|it| *it != body) {
            let Some(parent) = node.parent() else { break };
            // An exit is also decided by the earlier branches that go round again.
            let skips =
                |it: &Node<'a>| it.precedes(node) && it.own_nodes().any(|it| it.is(Kind::Continue));
            for decider in
                parent.children().filter(|it| parent.is(Kind::Block) && skips(it)).chain([parent])
            {
                match decider.kind() {
                    Kind::If | Kind::Match | Kind::Let | Kind::Arm
                        if decider.parent_if(Kind::Select).is_none() =>
                    {
                        let condition = decider
                            .child(Slot::Condition)
                            .or(decider.value())
                            .filter(|it| *it != node);
                        observed |=
                            condition.is_some_and(|it| self.sort_condition(it, body, &mut bounds));
                    }
                    Kind::Loop if skips(&decider) => {
                        let leaves = |it: Node| it.is(Kind::Continue) && it.has(Flags::LABELLED);
                        observed |= decider.own_nodes().any(leaves);
                    }
                    Kind::Try => observed |= node.slot() != Slot::Handler,
                    Kind::Select => match node.value().and_then(|it| self.time_awaited(it)) {
                        Some(timer) => bounds.extend(
                            Some(timer)
                                .filter(|it| !body.contains(*it) || self.calls(*it, Meaning::Now)),
                        ),
                        None => observed = true,
                    },
                    _ => {}
                }
            }
        }
        let only_else =
            exit.outwards().take_while(|it| *it != body).any(|it| it.slot() == Slot::Else)
                && observed;
        exits.on_success |= observed && !fails;
        exits.on_failure |= observed && fails && bounds.is_empty();
        exits.reports |= !bounds.is_empty() && (fails || exit.value().is_some());
        if fails || !only_else {
            exits.bounds.append(&mut bounds);
        }
    }

    /// The timer or deadline that an arm of a `select` waits for.
    pub(super) fn time_awaited(&self, awaited: Node<'a>) -> Option<Node<'a>> {
        let made = |it: Node<'a>| self.initialiser(it).unwrap_or(it);
        let alarm = awaited.receiver().map(made).filter(|it| self.calls(*it, Meaning::Alarm));
        let is_time =
            |it: &Node<'a>| self.calls(*it, Meaning::Sleep) || self.calls(*it, Meaning::Now);
        alarm.or(Some(made(awaited)).filter(is_time))
    }

    /// Adds a condition's limits to `bounds`, and says whether the rest of it observes something.
    pub(super) fn sort_condition(
        &self,
        condition: Node<'a>,
        body: Node<'a>,
        bounds: &mut Vec<Node<'a>>,
    ) -> bool {
        let condition = self.inlined(condition);
        if matches!(condition.op(), Op::And | Op::Or) {
            return condition
                .children()
                .fold(false, |observed, it| self.sort_condition(it, body, bounds) | observed);
        }
        let is_bound = self.is_bound(condition, body);
        bounds.extend(is_bound.then_some(condition));
        !is_bound && !condition.is_literal()
    }

    /// Whether a condition is about the time or the number of tries.
    pub(super) fn is_bound(&self, condition: Node<'a>, body: Node<'a>) -> bool {
        let condition = if condition.op() == Op::Not {
            condition.value().unwrap_or(condition)
        } else {
            condition
        };
        if matches!(condition.op(), Op::And | Op::Or) {
            return false;
        }
        let counts = |side: Node<'a>| self.counter(side, body).is_some();
        // What is asked of each item in a list is not asked again.
        let is_item = |it: Node<'a>| {
            it.declaration()
                .zip(body.child(Slot::Target))
                .is_some_and(|(bind, items)| items.contains(bind))
        };
        if body.value().is_some_and(|it| it.op() != Op::Range) && condition.own_nodes().any(is_item)
        {
            return true;
        }
        let drains = |name: Node<'a>| {
            !name.declaration().is_some_and(|it| body.contains(it))
                && body.own_nodes().any(|it| {
                    self.calls(it, Meaning::Mutate)
                        && it.receiver().is_some_and(|it| it.same_code(name))
                })
        };
        if condition.own_nodes().any(|it| it.slot() == Slot::Receiver && drains(it)) {
            return true;
        }
        let is_comparison = condition.op().compares();
        counts(condition)
            || is_comparison && condition.children().any(counts)
            || (is_comparison || condition.is(Kind::Call)) && self.reads_clock(condition)
    }

    /// The variable behind an expression that moves on with every try.
    pub(crate) fn counter(&self, expression: Node<'a>, body: Node<'a>) -> Option<Node<'a>> {
        let name =
            if expression.is(Kind::Assign) { expression.child(Slot::Target)? } else { expression };
        let bind = name.declaration()?;
        let is_step = |it: Node<'a>| {
            it.parent_if(Kind::Assign).is_some_and(|update| {
                it.slot() == Slot::Target
                    && update.op() != Op::None
                    && body.own_nodes().any(|it| it == update)
            })
        };
        let is_passed_on = |it: Node<'a>| {
            it.parent_if(Kind::Binary).is_some_and(|sum| {
                sum.as_argument().is_some() && matches!(sum.op(), Op::Add | Op::Subtract)
            })
        };
        let is_index = bind.parent() == Some(body)
            && body.value().is_some_and(|it| matches!(it.op(), Op::Range));
        let recurses =
            bind.param().and_then(Node::parent) == Some(body) && bind.uses().any(is_passed_on);
        (is_index || recurses || bind.has(Flags::REASSIGNED) && bind.uses().any(is_step))
            .then_some(bind)
    }

    /// Whether a loop raises a flag, and the test goes on to assert that it has not.
    pub(super) fn is_denied_after(&self, body: Node<'a>) -> bool {
        let raised = body
            .own_nodes()
            .filter(|it| it.is(Kind::Assign) && it.value().is_some_and(|it| it.name() == "true"));
        let mut uses =
            raised.filter_map(|it| it.child(Slot::Target)?.declaration()).flat_map(Node::uses);
        uses.any(|name| {
            let check = self
                .where_used(name)
                .as_argument()
                .filter(|_| body.precedes(name))
                .and_then(|it| self.assertion(it));
            check.is_some_and(|it| it.claim == Some(Claim::Holds) && it.negated)
        })
    }

    /// Whether something after a loop says that it ran out: a failure, an assertion or a result.
    pub(super) fn reports_after(&self, body: Node<'a>) -> bool {
        let scope = body.enclosing(Kind::Function).unwrap_or(body.file.root());
        let gives_result = scope.results().any(|it| {
            body.precedes(it) || body.slot() != Slot::Tail && it.contains(body) && it != body
        });
        let checks = |it: Node<'a>| {
            self.fails(it)
                || self.assertion(it).is_some()
                || self.calls(it, Meaning::Unwrap)
                || it.is(Kind::Call)
                    && self.callee(it).function().is_some_and(|it| self.asserts(it))
        };
        // The next loop's own deadline says nothing about this one.
        let in_later_loop = |it: &Node<'a>| {
            it.outwards()
                .any(|it| it.is(Kind::Loop) && body.precedes(it) && it.child(Slot::Value).is_none())
        };
        let is_case =
            scope.as_argument().into_iter().chain([scope]).any(|it| self.declares(it).is_some());
        let next_loop = scope.own_nodes().find(|it| body.precedes(*it) && in_later_loop(it));
        gives_result
            || scope
                .own_nodes()
                .filter(|it| {
                    body.precedes(*it) && next_loop.is_none_or(|next| it.precedes(next) || is_case)
                })
                .any(checks)
    }
}
