//! Loops, intervals and recursion that re-check a condition with a delay between tries.

use std::sync::Arc;

use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::exits::{Exits, hands_on_error, leaves};
use crate::semantics::summary::failures::Settles;
use crate::semantics::summary::tickers::ticks;
use crate::semantics::summary::usage::{Usage, is_discarded};
use crate::semantics::{Env, Semantics};
use crate::vocabulary::{Meaning, words, words_of};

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
    /// Whether each turn sends or receives, or the loop runs until it is told to stop, as a mock's does.
    pub(crate) fn keeps_going(&self) -> bool {
        let mut verbs = self.body.own_nodes().filter_map(|it| words_of(it.called_name()).next());
        let is_stop =
            |it: Node| it.is(Kind::Select) && it.children().any(|arm| arm.value().is_none());
        verbs.any(|it| words().transfers.has_any_case(it))
            || self.ending == Ending::Never && self.body.own_nodes().any(is_stop)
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

impl<'a> Semantics<'a> {
    /// The poll that a delay paces.
    pub(crate) fn poll_paced_by(&self, delay: &Arc<Delay<'a>>) -> Option<Arc<Poll<'a>>> {
        if delay.row.is == Meaning::Ticker {
            return self.poll_on_ticker(delay);
        }
        // An arm of a select that looks again when its time is up is a step, not a guard.
        let is_branch = |it: Node| it.is(Kind::If) && it.may_leave();
        let looks_again = || {
            let arm = delay.node.parent_if(Kind::Arm);
            arm.is_some_and(|arm| arm.own_nodes().any(is_branch) || self.only_paces(arm))
        };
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

    /// Whether an arm ends a turn by doing nothing, and the others only wait for time to run out.
    fn only_paces(&self, arm: Node<'a>) -> bool {
        let mut others = arm.parent().into_iter().flat_map(Node::children).filter(|it| *it != arm);
        arm.child(Slot::Body).is_none_or(|it| it.is(Kind::Block) && it.children().next().is_none())
            && arm.statement().following().next().is_none()
            && others.all(|it| it.value().and_then(|it| self.time_awaited(it)).is_some())
    }

    pub(super) fn polling_loop(&self, body: Node<'a>, step: &Arc<Delay<'a>>) -> Option<Poll<'a>> {
        let mut exits = Exits::default();
        let list = body.value().filter(|list| !ticks(step.node).any(|it| list.contains(it)));
        exits.bounds.extend(list);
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
            if leaves(node, body) || self.fails(node) {
                self.add_exit(node, body, !leaves(node, body) || hands_on_error(node), &mut exits);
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
        let is_table = list.is_some_and(|it| it.op() != Op::Range && !it.is(Kind::Number));
        // A list of pauses paces a poll. Any other list is the work itself.
        let mut items =
            body.child(Slot::Target).into_iter().flat_map(Node::subtree).flat_map(Node::uses);
        if is_table
            && items.any(|it| {
                !step.node.contains(self.where_used(it))
                    && !it.outwards().any(|it| {
                        self.calls(it, Meaning::Log) || self.fails(it) || it.op().compares()
                    })
            })
            && body.value().is_some_and(|it| {
                !it.is(Kind::Call) && self.values.number(it, &Env::EMPTY).is_none()
            })
        {
            return None;
        }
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
        let mut exits = Exits::default();
        let body = match step.callback() {
            Some(callback) if step.row.is == Meaning::Interval => self.function(callback)?,
            Some(callback) => {
                let function = step.node.enclosing(Kind::Function)?;
                last_call_of(function, self.inlined(callback)).map(|_| function)?
            }
            None => {
                let function = step.node.enclosing(Kind::Function)?;
                let again = self.self_calls.get(function, || last_call_of(function, function));
                // Where it calls itself only in a branch, to pass that by is a way out.
                let branch = again.filter(|it| step.node.precedes(*it))?.statement().parent();
                if let Some(branch) = branch.filter(|it| it.slot() == Slot::Then) {
                    self.add_exit(branch, function, false, &mut exits);
                }
                function
            }
        };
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

/// The last place in `within` that calls a function by its name, or `within` if it is that name.
fn last_call_of<'a>(function: Node<'a>, within: Node<'a>) -> Option<Node<'a>> {
    let name = function.named_by()?.name();
    let mut names = within.subtree().filter(|it| it.is(Kind::Name) && it.is_named(name));
    names.rfind(|it| it.as_callee().is_some() || *it == within)
}
