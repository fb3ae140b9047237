//! A loop that polls becomes a call to a condition wait.

use super::attempt::{Attempt, Line, parts};
use super::call::{Call, allowance};
use super::condition::{Clause, narrows};
use super::knobs::statement_of;
use super::text::{self, has_long_text};
use super::{Change, Splice, Why};
use crate::model::{Kind, Node, Op, Slot};
use crate::remedy::Site;
use crate::semantics::{Ending, Poll};
use crate::timeouts::Context;
use crate::vocabulary::{Meaning, Takes, words};

/// What a loop is made of, apart from its delay and its bounds.
#[derive(Default)]
struct Turn<'a> {
    reads: Vec<Node<'a>>,
    clauses: Vec<Clause<'a>>,
    /// It leaves the whole function when the condition holds.
    returns: bool,
}

pub(super) fn change(cx: &Context, offset: u32) -> Result<Change, Why> {
    let mut polls = cx.trace().polls.iter();
    let poll = polls.find(|it| it.site.file.id == cx.file.id && it.site.span().start == offset);
    let poll = poll
        .filter(|it| it.site.is(Kind::Loop) && it.site.statement() == it.site)
        .ok_or(Why::NotAPlainLoop)?;
    if let Some(call) = poll.site.subtree().find(|it| steps_clock(poll, *it)) {
        return Err(Why::AdvancesClock(call.line()));
    }
    let Turn { reads, clauses, returns } = turn(cx, poll)?;
    if parts(&clauses).into_iter().any(|it| narrows(cx, it, poll.site)) {
        return Err(Why::NotAPlainLoop);
    }
    let mut span = text::statement(poll.site)?;
    if returns {
        // All that may follow is the failure, which the wait now gives.
        let is_body = poll.site.parent().and_then(|it| it.parent_if(Kind::Function)).is_some();
        for failure in poll.site.following() {
            span = span.to(text::statement(
                Some(failure).filter(|it| cx.fails(*it)).ok_or(Why::NotAPlainLoop)?,
            )?);
        }
        is_body.then_some(()).ok_or(Why::NotAPlainLoop)?;
    }
    let own_ms = if poll.ending == Ending::Never {
        0.0
    } else {
        cx.budget_of_poll(poll).ok_or(Why::BudgetUnknown)?
    };
    let allowance = allowance(cx, poll.site, own_ms, own_ms.max(1.0) * 2.0)?;
    let (is_read_async, statement) = (poll.is_read_async(), poll.site);
    let site = Site::of(cx, &poll.step, is_read_async);
    let poller =
        site.writable_poller(&[Takes::Truth, Takes::Error], allowance).ok_or(Why::NoPoller)?;
    let kept: Vec<_> = reads.iter().copied().chain(parts(&clauses)).collect();
    let spent = spent(poll, &kept, span.end)?;
    let call = Call { site: &site, poller, budget_ms: allowance.chosen, statement, is_read_async };
    let mut change = call.replacing(
        span,
        &Attempt::Condition(reads.into_iter().map(Line::Read).collect(), clauses),
        &[],
    )?;
    for declaration in spent {
        let range = text::with_its_lines(&cx.file.text, text::statement(declaration)?.range());
        change.splices.push(Splice { range, text: String::new() });
    }
    Ok(change)
}

fn steps_clock<'a>(poll: &Poll<'a>, call: Node<'a>) -> bool {
    call.is(Kind::Call)
        && !call.contains(poll.step.node)
        && words().clock_steps.is_word_of(call.called_name())
}

fn turn<'a>(cx: &Context<'a>, poll: &Poll<'a>) -> Result<Turn<'a>, Why> {
    let is_bound = |it: &Node<'a>| {
        poll.bounds.iter().any(|bound| it.contains(*bound) || cx.inlined(*it) == *bound)
    };
    let mut turn = Turn::default();
    let goes_on = poll.site.child(Slot::Condition).into_iter().flat_map(|it| split(it, Op::And));
    let observed: Vec<_> = goes_on.filter(|it| !is_bound(it) && !it.is_literal()).collect();
    match observed[..] {
        [] => {}
        [only] if !only.is(Kind::Let) => turn.clauses = Clause::of(only, false),
        _ => return Err(Why::NotAPlainLoop),
    }
    let step = statement_of(cx, &poll.step).ok_or(Why::NotAPlainLoop)?;
    let body =
        poll.site.child(Slot::Body).filter(|it| it.is(Kind::Block)).ok_or(Why::NotAPlainLoop)?;
    for statement in body.children().filter(|it| *it != step) {
        let condition = statement.child(Slot::Condition).filter(|_| statement.is(Kind::If));
        let is_count = statement.is(Kind::Assign) && cx.counter(statement, poll.body).is_some();
        let only_bounds = condition.is_some_and(|it| split(it, Op::Or).iter().all(is_bound))
            || cx.assertion(statement).is_some() && !statement.is(Kind::If) && is_bound(&statement);
        match (statement.kind(), condition) {
            _ if is_count || only_bounds => {}
            (Kind::Let | Kind::Assign, _)
                if statement.op() == Op::None && !has_long_text(statement) =>
            {
                turn.reads.push(statement)
            }
            (_, Some(condition))
                if turn.clauses.is_empty() && !condition.is(Kind::Let) && !is_bound(&condition) =>
            {
                let exit = only_exit(statement).ok_or(Why::NotAPlainLoop)?;
                turn.reads.extend(statement.child(Slot::Other));
                (turn.clauses, turn.returns) = (Clause::of(condition, true), exit.is(Kind::Return));
            }
            (Kind::Call | Kind::Await, _) if !cx.calls(statement, Meaning::Log) => {
                return Err(Why::LoopActs(statement.line()));
            }
            _ => return Err(Why::NotAPlainLoop),
        }
    }
    let mut used = turn.clauses.iter().flat_map(|it| &it.parts);
    let is_read_late = |name: Node<'a>| {
        name.declaration().is_some_and(|bind| {
            body.contains(bind)
                && !turn.reads.iter().any(|it| it.contains(bind))
                && !name
                    .enclosing(Kind::Function)
                    .is_some_and(|it| it.contains(bind) && body.contains(it))
        })
    };
    if turn.clauses.is_empty()
        || used.any(|it| has_long_text(*it) || it.subtree().any(is_read_late))
    {
        return Err(Why::NotAPlainLoop);
    }
    Ok(turn)
}

fn split(condition: Node<'_>, op: Op) -> Vec<Node<'_>> {
    match condition.op() == op && condition.is(Kind::Binary) {
        true => condition.children().flat_map(|it| split(it, op)).collect(),
        false => vec![condition],
    }
}

/// The bare `break` or `return` that is all that a branch does.
fn only_exit(branch: Node<'_>) -> Option<Node<'_>> {
    let then = branch.child(Slot::Then).filter(|_| branch.child(Slot::Else).is_none())?;
    let exit = if then.is(Kind::Block) {
        then.children().next().filter(|it| it.following().next().is_none())?
    } else {
        then
    };
    let is_bare = exit.value().is_none() && !exit.has(crate::model::Flags::LABELLED);
    (matches!(exit.kind(), Kind::Break | Kind::Return) && is_bare).then_some(exit)
}

/// The declarations before a loop that only its bounds use, such as a deadline. A counter that later
/// code reads cannot go.
fn spent<'a>(poll: &Poll<'a>, kept: &[Node<'a>], end: u32) -> Result<Vec<Node<'a>>, Why> {
    let before =
        poll.site.parent().into_iter().flat_map(Node::children).filter(|it| it.precedes(poll.site));
    let declarations: Vec<_> = before.filter(|it| it.is(Kind::Let)).collect();
    let mut spent: Vec<Node> = Vec::new();
    for declaration in declarations.into_iter().rev() {
        let Some(bind) = declaration.child(Slot::Target).filter(|it| it.is(Kind::Bind)) else {
            continue;
        };
        let goes = |name: Node<'a>| {
            let is_replaced = !name.precedes(poll.site) && name.span().end <= end;
            is_replaced && !kept.iter().any(|it| it.contains(name))
                || spent.iter().any(|it| it.contains(name))
        };
        if bind.uses().next().is_some() && bind.uses().all(goes) {
            spent.push(declaration);
        } else if bind.uses().any(|it| goes(it) && it.slot() == Slot::Target) {
            return Err(Why::NotAPlainLoop);
        }
    }
    Ok(spent)
}
