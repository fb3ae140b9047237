//! Loops, intervals and recursion that re-check a condition with a delay between tries.

use std::sync::Arc;

use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::Semantics;
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::failures::Settles;
use crate::semantics::summary::usage::{Usage, is_discarded};
use crate::vocabulary::{Claim, Meaning, words, words_of};

pub(crate) struct Poll<'a> {
    /// The loop, or the delay that re-arms a recursion or an interval.
    pub site: Node<'a>,
    /// The loop, or the function that runs on each try.
    pub body: Node<'a>,
    pub step: Arc<Delay<'a>>,
    pub ending: Ending,
    /// The conditions that limit the time or the number of tries.
    pub bounds: Vec<Node<'a>>,
}

impl Poll<'_> {
    /// Whether what decides each turn is itself a send or a receive, as in a mock's main loop.
    pub(crate) fn moves_data(&self) -> bool {
        let deciding = self.body.own_nodes().filter(|it| {
            it.slot() == Slot::Condition
                || it.slot() == Slot::Value && it.parent_if(Kind::Match).is_some()
        });
        let mut verbs =
            deciding.flat_map(Node::own_nodes).filter_map(|it| words_of(it.called_name()).next());
        verbs.any(|it| words().transfers.has_any_case(it))
    }

    /// Whether a try awaits anything but its delay.
    pub(crate) fn is_read_async(&self) -> bool {
        let awaits = |it: Node| it.is(Kind::Await) && !it.contains(self.step.node);
        crate::lang::traits(self.body.file.language).concurrency != Concurrency::Channels
            && self.body.own_nodes().any(awaits)
    }
}

/// What happens when the condition never holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Fails,
    FallsThrough,
    Never,
    /// It is not waiting for the condition but checking that it stays away.
    Watches,
}

/// The ways out of a loop, by what decides them.
#[derive(Default)]
struct Exits<'a> {
    on_success: bool,
    on_failure: bool,
    bounds: Vec<Node<'a>>,
    /// Running out of time or tries is an error, or gives a result.
    reports: bool,
}

impl<'a> Semantics<'a> {
    /// The poll that a delay paces.
    pub(crate) fn poll_paced_by(&self, delay: &Arc<Delay<'a>>) -> Option<Arc<Poll<'a>>> {
        // An arm of a select that looks again when its time is up is a step, not a guard.
        let is_branch = |it: Node| {
            it.is(Kind::If)
                && it.own_nodes().any(|it| matches!(it.kind(), Kind::Return | Kind::Break))
        };
        let looks_again =
            || delay.node.parent_if(Kind::Arm).is_some_and(|arm| arm.own_nodes().any(is_branch));
        if delay.callback().is_none() && self.usage_of(delay) != Usage::Awaited && !looks_again() {
            return None;
        }
        let loops = delay
            .node
            .outwards()
            .filter(|it| it.is(Kind::Loop) && delay.callback().is_none() && !is_last(delay.node));
        // A delay before a `continue` in a loop over a list paces the loop round that one.
        let goes_round = delay.node.statement().following().any(|it| it.is(Kind::Continue));
        let in_loop = loops
            .take(if goes_round { 2 } else { 1 })
            .find_map(|it| self.polls.get(it, || self.polling_loop(it, delay).map(Arc::new)));
        in_loop
            .or_else(|| self.polls.get(delay.node, || self.polling_function(delay).map(Arc::new)))
    }

    fn polling_loop(&self, body: Node<'a>, step: &Arc<Delay<'a>>) -> Option<Poll<'a>> {
        let mut exits = Exits::default();
        exits.bounds.extend(body.value());
        if let Some(condition) = body.child(Slot::Condition) {
            // `while let Some(item) = items.next()` consumes; it does not check again.
            if condition.is(Kind::Let)
                && condition
                    .child(Slot::Target)
                    .is_some_and(|it| words().good_results.has(it.name()))
            {
                exits.bounds.push(condition);
            } else {
                exits.on_success = self.sort_condition(condition, body, &mut exits.bounds);
            }
        }
        let mut asserts = false;
        for node in body.own_nodes() {
            let leaves = node.is(Kind::Return)
                || node.is(Kind::Break)
                    && (node.has(Flags::LABELLED) || node.enclosing(Kind::Loop) == Some(body));
            if leaves || self.fails(node) {
                self.add_exit(node, body, !leaves, &mut exits);
            } else if let Some(assertion) =
                self.assertion_by(node).filter(|it| !it.node.is(Kind::If) && !it.incidental)
            {
                let limit = assertion
                    .node
                    .argument(0)
                    .map(|it| self.inlined(it))
                    .filter(|it| self.is_bound(*it, body));
                let limit = limit.or(Some(assertion.node)
                    .filter(|_| assertion.subject.is_some_and(|it| self.reads_clock(it))));
                exits.reports |= limit.is_some();
                asserts |= limit.is_none();
                exits.bounds.extend(limit);
            }
        }
        // To sleep for as long as is left is to wait for a time, and not for a condition.
        let length = || {
            step.node
                .arguments()
                .flat_map(|it| self.inlined(it).own_nodes())
                .filter_map(Node::declaration)
        };
        let is_left = |it: Node<'a>| {
            it.declaration()
                .is_some_and(|it| it.has(Flags::REASSIGNED) && length().any(|other| other == it))
        };
        if body
            .child(Slot::Condition)
            .is_some_and(|it| it.op().compares() && it.children().any(is_left))
            && exits.bounds.is_empty()
        {
            return None;
        }
        let is_timed = exits.bounds.iter().any(|it| self.reads_clock(*it));
        let is_table = body.value().is_some_and(|it| it.op() != Op::Range && !it.is(Kind::Number));
        let only_checks = || !is_table && !self.produces(body, step);
        if !exits.on_success && !((exits.on_failure || asserts) && (is_timed || only_checks())) {
            return None;
        }
        exits.reports |= self.reports_after(body);
        exits.on_success &= !self.is_denied_after(body);
        Some(exits.into_poll(body, body, step))
    }

    /// An interval, or a function that calls itself after a delay.
    fn polling_function(&self, step: &Arc<Delay<'a>>) -> Option<Poll<'a>> {
        let body = match step.callback() {
            Some(callback) if step.row.is == Meaning::Interval => self.function(callback)?,
            callback => {
                let function = step.node.enclosing(Kind::Function)?;
                match callback {
                    Some(callback) => last_call_of(function, self.inlined(callback)),
                    None => self
                        .self_calls
                        .get(function, || last_call_of(function, function))
                        .filter(|it| step.node.precedes(*it)),
                }?;
                function
            }
        };
        let mut exits = Exits::default();
        for node in body.own_nodes().filter(|it| !it.contains(step.node)) {
            let calls_back = node
                .callee()
                .is_some_and(|it| self.settles(it) == Some(Settles::Success) && is_final(node));
            let leaves = calls_back || node.is(Kind::Return) && step.callback().is_none();
            if leaves || self.fails(node) {
                self.add_exit(node, body, self.fails(node), &mut exits);
            }
        }
        let beside =
            step.node.enclosing(Kind::Function).filter(|_| step.row.is == Meaning::Interval);
        if let Some(guard) =
            beside.into_iter().flat_map(Node::own_nodes).find(|it| self.calls(*it, Meaning::Timer))
        {
            exits.bounds.push(guard);
            exits.reports = true;
        }
        exits.on_success.then(|| exits.into_poll(step.node, body, step))
    }

    fn add_exit(&self, exit: Node<'a>, body: Node<'a>, fails: bool, exits: &mut Exits<'a>) {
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
                    Kind::Select => {
                        match node.value().map(|it| self.initialiser(it).unwrap_or(it)).filter(
                            |it| self.calls(*it, Meaning::Sleep) || self.calls(*it, Meaning::Now),
                        ) {
                            Some(timer) => {
                                bounds.extend(Some(timer).filter(|it| {
                                    !body.contains(*it) || self.calls(*it, Meaning::Now)
                                }))
                            }
                            None => observed = true,
                        }
                    }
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

    /// Adds a condition's limits to `bounds`, and says whether the rest of it observes something.
    fn sort_condition(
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
    fn is_bound(&self, condition: Node<'a>, body: Node<'a>) -> bool {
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
    fn is_denied_after(&self, body: Node<'a>) -> bool {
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
    fn reports_after(&self, body: Node<'a>) -> bool {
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

    /// Whether each turn of a loop does something besides waiting and checking.
    pub(crate) fn produces(&self, body: Node<'a>, step: &Delay<'a>) -> bool {
        let acts = |it: Node<'a>| {
            it.is(Kind::Call)
                && is_discarded(it)
                && !it.contains(step.node)
                && !self.calls(it, Meaning::Log)
                && !self.fails(it)
                && !it.subtree().any(|it| self.assertion_by(it).is_some())
        };
        body.own_nodes().any(|it| it.is(Kind::Yield) || acts(it))
    }
}

/// Whether a loop is sure to be left after a place in it.
fn is_last(place: Node) -> bool {
    let may_go_round = |it: &Node| it.own_nodes().any(|it| it.is(Kind::Continue));
    place.statement().parent().and_then(|it| it.parent_if(Kind::Try)).is_none()
        && place
            .statement()
            .following()
            .take_while(|it| !may_go_round(it))
            .any(|it| it.is(Kind::Return))
}

/// Whether a call is made for its effect, as `resolve()` is and `predicate()` is not.
fn is_final(call: Node) -> bool {
    is_discarded(call)
        || call.parent_if(Kind::Return).is_some()
        || matches!(call.slot(), Slot::Then | Slot::Else)
}

impl<'a> Exits<'a> {
    fn into_poll(self, site: Node<'a>, body: Node<'a>, step: &Arc<Delay<'a>>) -> Poll<'a> {
        let ending = match (self.on_success, self.bounds.is_empty(), self.reports) {
            (false, ..) => Ending::Watches,
            (_, true, _) => Ending::Never,
            (_, _, true) => Ending::Fails,
            _ => Ending::FallsThrough,
        };
        Poll { site, body, step: Arc::clone(step), ending, bounds: self.bounds }
    }
}

/// The last place in `within` that calls a function by its name, or `within` if it is that name.
fn last_call_of<'a>(function: Node<'a>, within: Node<'a>) -> Option<Node<'a>> {
    let name = function.named_by()?.name();
    let mut names = within.subtree().filter(|it| it.is(Kind::Name) && it.name() == name);
    names.rfind(|it| it.as_callee().is_some() || *it == within)
}
