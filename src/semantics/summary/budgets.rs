//! How long a function is prepared to wait, in terms of its parameters.

use std::rc::Rc;
use std::sync::Arc;

use crate::model::{Kind, Node, Op, Slot};
use crate::semantics::eval::{Env, Route, Value};
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::flow::{Event, Step};
use crate::semantics::summary::jobs::Job;
use crate::semantics::summary::polls::Poll;
use crate::semantics::{FEW, Semantics};
use crate::vocabulary::{Meaning, Row};

#[derive(Clone)]
pub(crate) struct Budget<'a> {
    /// The wait, loop or delay that has the budget.
    pub source: Node<'a>,
    /// The calls that lead to it.
    pub route: Route<'a>,
    amount: Amount<'a>,
    pub ms: Option<f64>,
}

#[derive(Clone)]
enum Amount<'a> {
    /// An argument of a library call, or its default.
    Given(&'a Row),
    Pause(Arc<Delay<'a>>),
    Guard(Arc<Delay<'a>>),
    Poll(Arc<Poll<'a>>),
}

impl<'a> Budget<'a> {
    /// A pause always takes its whole length; anything else only when it is about to fail.
    pub(crate) fn is_pause(&self) -> bool {
        matches!(self.amount, Amount::Pause(_))
    }

    /// Whether it is a library call that holds up the whole thread.
    pub(crate) fn blocks(&self) -> bool {
        matches!(self.amount, Amount::Given(row) if row.blocks)
    }

    /// The call in the function's own body that reaches the budget.
    pub(crate) fn first_call(&self) -> Node<'a> {
        self.route.first_call().unwrap_or(self.source)
    }

    /// What the budget needs of a cap.
    pub(crate) fn needs(&self, cap_ms: f64) -> f64 {
        self.ms.unwrap_or(0.0) + if self.is_pause() { 0.0 } else { headroom(cap_ms) }
    }
}

/// What a wait must leave of a cap, to have time to report its own failure.
pub(crate) fn headroom(cap_ms: f64) -> f64 {
    (cap_ms / 5.0).min(1000.0)
}

/// Adds a budget, unless a known one of its kind is at least as large.
fn keep<'a>(kept: &mut Vec<Budget<'a>>, budget: Budget<'a>) {
    let is_known = budget.ms.is_some();
    let is_rival = |it: &Budget| is_known && it.ms.is_some() && it.is_pause() == budget.is_pause();
    match kept.iter().position(is_rival) {
        Some(at) if budget.ms > kept[at].ms => kept[at] = budget,
        None if is_known || kept.len() < FEW => kept.push(budget),
        _ => {}
    }
}

impl<'a> Semantics<'a> {
    /// The largest known pause and wait that a function reaches, and those that depend on its arguments.
    pub(crate) fn budgets(&self, function: Node<'a>) -> Rc<[Budget<'a>]> {
        self.budgets.get(function, || {
            let mut kept = Vec::new();
            let flow = self.summary(function);
            let steps = flow.iter().filter(|step| !step.bounded);
            for mut budget in steps.flat_map(|step| self.budgets_at(step)) {
                budget.ms = budget.ms.or_else(|| self.amount(&budget));
                keep(&mut kept, budget);
            }
            kept.into()
        })
    }

    fn budgets_at(&self, step: &Step<'a>) -> Vec<Budget<'a>> {
        let (source, amount) = match &step.event {
            Event::Helper(helper) => {
                let behind = |it: &Budget<'a>| Budget {
                    route: it.route.behind(step.node, *helper),
                    ..it.clone()
                };
                return self.budgets(*helper).iter().map(behind).collect();
            }
            Event::Wait(Some(row)) => (step.node, Amount::Given(row)),
            Event::Act if step.node.is(Kind::Call) => {
                match self.callee(step.node).row(Meaning::Subprocess) {
                    Some(row) => (step.node, Amount::Given(row)),
                    None => return Vec::new(),
                }
            }
            Event::Delay(delay, Job::Holds)
                if delay.route.calls().chain([delay.sleep]).any(|it| self.is_on_request(it)) =>
            {
                return Vec::new();
            }
            Event::Delay(delay, Job::Holds) => (step.node, Amount::Pause(Arc::clone(delay))),
            Event::Delay(delay, Job::Guard) if self.guards_a_wait(delay) => {
                (step.node, Amount::Guard(Arc::clone(delay)))
            }
            Event::Delay(_, Job::PollStep(poll)) => (poll.site, Amount::Poll(Arc::clone(poll))),
            _ => return Vec::new(),
        };
        vec![Budget { source, route: Route::default(), amount, ms: None }]
    }

    /// Whether a pause is in a branch that only some callers, or some environments, take.
    fn is_on_request(&self, pause: Node<'a>) -> bool {
        let is_given = |it: Node<'a>| {
            let source = self.initialiser(it).unwrap_or(it).chain().last();
            self.reads_environment(it)
                || source.and_then(Node::declaration).is_some_and(|it| it.param().is_some())
        };
        let conditions = pause.outwards().filter(|it| it.is(Kind::If));
        let mut names =
            conditions.filter_map(|it| it.child(Slot::Condition)).flat_map(Node::subtree);
        names.any(|it| is_given(it) && !pause.subtree().any(|own| own.same_code(it)))
    }

    /// A timer that rejects the promise it is in gives that wait a budget. One that races a fixed
    /// outcome may be meant never to fire.
    fn guards_a_wait(&self, guard: &Delay<'a>) -> bool {
        let promise = guard.sleep.enclosing(Kind::Function).and_then(Node::as_argument);
        guard.callback().is_some() && promise.is_some_and(|it| self.calls(it, Meaning::Promise))
    }

    /// Where the number that decides a budget is written. A library's default has no such place.
    pub(crate) fn number_behind(&self, budget: &Budget<'a>) -> Option<Node<'a>> {
        let route = &budget.route;
        self.deep.main_literal(&match &budget.amount {
            Amount::Given(row) => self.given_budget(budget, row)?.0,
            Amount::Pause(delay) | Amount::Guard(delay) => {
                self.deep.operand(delay.sleep, delay.row, &route.then(&delay.route).env())
            }
            Amount::Poll(poll) => {
                let is_limit = |it: &&Node<'a>| self.limit(**it, poll, route) == budget.ms;
                let sides = sides(*poll.bounds.iter().find(is_limit)?)?;
                let values = sides.map(|it| self.at_start(it, poll, &route.env()));
                let size = |it: &Value<'a>| self.deep.as_number(it, Some(0.0)).map(f64::abs);
                values.into_iter().reduce(|a, b| if size(&b) > size(&a) { b } else { a })?
            }
        })
    }

    /// How long a poll goes on, if that is known without its caller.
    pub(crate) fn budget_of_poll(&self, poll: &Arc<Poll<'a>>) -> Option<f64> {
        let amount = Amount::Poll(Arc::clone(poll));
        self.amount(&Budget { source: poll.site, route: Route::default(), amount, ms: None })
    }

    fn amount(&self, budget: &Budget<'a>) -> Option<f64> {
        match &budget.amount {
            Amount::Given(row) => match self.given_budget(budget, row) {
                Some((value, row)) => self.deep.as_duration(&value, row, Some(0.0)),
                None => row.ms,
            },
            Amount::Pause(delay) | Amount::Guard(delay) => {
                self.ms_along(delay, &budget.route.then(&delay.route))
            }
            Amount::Poll(poll) => {
                let limits: Option<Vec<f64>> = poll
                    .bounds
                    .iter()
                    .map(|bound| self.limit(*bound, poll, &budget.route))
                    .collect();
                limits?.into_iter().reduce(f64::min)
            }
        }
        .filter(|ms| ms.is_finite())
    }

    /// What a wait is given, or else what this file sets as the default, with the row that reads it.
    fn given_budget(&self, budget: &Budget<'a>, wait: &'a Row) -> Option<(Value<'a>, &'a Row)> {
        let set_by = |call: Node<'a>| {
            let row =
                self.callee(call).rows(Meaning::SetBudget).find(|it| it.timers == wait.timers)?;
            Some((self.deep.operand(call, row, &Env::EMPTY), row))
                .filter(|(it, _)| !it.is_missing())
        };
        match self.deep.operand(budget.source, wait, &budget.route.env()) {
            Value::Absent => self.calls_to(&[Meaning::SetBudget]).find_map(set_by),
            value => Some((value, wait)),
        }
    }

    /// How long one of a poll's bounds lets it run.
    fn limit(&self, bound: Node<'a>, poll: &Poll<'a>, route: &Route<'a>) -> Option<f64> {
        let env = route.env();
        let [left, right] = sides(bound)?;
        let start = |side| self.deep.as_number(&self.at_start(side, poll, &env), Some(0.0));
        let distance = (start(left)? - start(right)?).abs();
        if self.reads_clock(bound) {
            return Some(distance);
        }
        let step_ms = self.ms_along(&poll.step, &route.then(&poll.step.route))?;
        let mut updates = [left, right]
            .into_iter()
            .filter_map(|side| self.counter(side, poll.body))
            .flat_map(Node::uses);
        let stride = updates.find_map(|it| {
            it.parent_if(Kind::Assign).filter(|_| it.slot() == Slot::Target)?.value()
        });
        Some(distance / stride.map_or(Some(1.0), |it| self.deep.number(it, &env))? * step_ms)
    }

    /// An expression's value on the first try.
    fn at_start(&self, side: Node<'a>, poll: &Poll<'a>, env: &Env<'a>) -> Value<'a> {
        self.counter(side, poll.body)
            .map_or_else(|| self.deep.within(side, env), |bind| self.deep.bound(bind, env))
    }
}

/// The two things that a poll's bound compares.
fn sides(bound: Node<'_>) -> Option<[Node<'_>; 2]> {
    let bound = if bound.op() == Op::Not { bound.value()? } else { bound };
    let left = bound.child(Slot::Left).or(bound.receiver())?;
    Some([left, bound.child(Slot::Right).or(bound.argument(0))?])
}
