//! A sleep and the checks that depend on it become a condition wait.

use super::attempt::{Attempt, Line, parts};
use super::call::{Call, allowance};
use super::condition::{Clause, narrows};
use super::guards::guarded;
use super::knobs::statement_of;
use super::text::{self, has_long_text, outdented};
use super::window::{Check, Window, assertion_of};
use super::{Change, Doubt, Why};
use crate::lang::Concurrency;
use crate::model::{Kind, Node, Slot, Span};
use crate::remedy::Site;
use crate::semantics::Delay;
use crate::timeouts::Context;
use crate::vocabulary::{Meaning, Takes, words};

/// How many times the length of the sleep a wait must allow, and should.
const LEAST_TIMES: f64 = 2.0;
const AMPLE_TIMES: f64 = 20.0;

pub(super) fn change(cx: &Context, offset: u32) -> Result<Change, Why> {
    let is_here = |node: Node, span: Span| node.file.id == cx.file.id && span.start == offset;
    let pauses: Vec<_> =
        cx.trace().pauses.iter().filter(|it| is_here(it.delay.node, it.delay.span())).collect();
    let delay = &pauses.first().ok_or(Why::InHelper)?.delay;
    let statement =
        statement_of(cx, delay).filter(|_| !delay.does_more).ok_or(Why::NotAStatement)?;
    let is_beside =
        |stake: Node| statement.enclosing(Kind::Function).is_none_or(|it| it.contains(stake));
    if !pauses.iter().filter_map(|it| cx.judge(it).stake).any(is_beside) {
        return Err(Why::InHelper);
    }
    let window = Window::after(cx, statement, &pauses)?;
    let doubtful = window.checks.iter().filter(|it| it.is_doubtful);
    let sequels = window.sequels.iter().map(|it| doubt_of_sequel(&window, *it));
    let doubts: Vec<_> = doubtful
        .map(|it| doubt(&window, statement, it))
        .chain(sequels)
        .collect::<Result<_, _>>()?;
    match wait(cx, delay, statement, &window) {
        Ok(change) => Ok(Change { doubts, ..change }),
        Err(why) => Err(doubts.first().map_or(why, Doubt::why)),
    }
}

fn doubt<'a>(window: &Window<'a>, sleep: Node<'a>, check: &Check<'a>) -> Result<Doubt, Why> {
    let (file, line) = (sleep.file, check.statement.line());
    let mut code = window.reads_for([check.statement]);
    if check.assertion.is_none() || !code.iter().all(|it| it.is(Kind::Let)) {
        return Err(Why::LosesWindow(line));
    }
    code.push(check.statement);
    let mut block = "{\n".to_owned();
    for statement in code {
        block += &(outdented(file, text::statement(statement)?) + "\n");
    }
    let start = text::statement(sleep)?.range().start;
    Ok(Doubt { line, probe: Change::of(&file.path, start..start, block + "}\n") })
}

/// The check is made before the actions that lead up to it as well.
fn doubt_of_sequel<'a>(window: &Window<'a>, check: Node<'a>) -> Result<Doubt, Why> {
    let last = window.last();
    let (file, end) = (check.file, text::statement(last)?.range().end);
    let early = format!("\n{}\n", outdented(file, text::statement(check)?));
    Ok(Doubt { line: check.line(), probe: Change::of(&file.path, end..end, early) })
}

fn wait<'a>(
    cx: &Context<'a>,
    delay: &Delay<'a>,
    statement: Node<'a>,
    window: &Window<'a>,
) -> Result<Change, Why> {
    let ms = cx.ms(delay).unwrap_or(0.0);
    let allowance = allowance(cx, statement, ms * LEAST_TIMES, ms * AMPLE_TIMES)?;

    let condition = condition(cx, window);
    let mut takes = Vec::from_iter(throws(cx, window).then_some(Takes::Checks));
    takes.extend(condition.is_ok().then_some(Takes::Truth));
    takes.extend(
        (condition.is_ok() && window.checks.iter().all(|it| it.assertion.is_some()))
            .then_some(Takes::Error),
    );
    let awaits = |code: Node| {
        cx.traits.concurrency != Concurrency::Channels
            && code.own_nodes().any(|it| it.is(Kind::Await))
    };
    let is_read_async =
        window.reads.iter().copied().chain(window.checks.iter().map(|it| it.statement)).any(awaits);
    let site = Site::of(cx, delay, is_read_async);
    let can_wait = site.is_async() || cx.traits.concurrency != Concurrency::Promises;
    let Some(poller) = site.writable_poller(&takes, allowance).filter(|_| can_wait) else {
        return Err(condition.err().unwrap_or(Why::NoPoller));
    };
    let takes = poller.takes;
    let call = Call { site: &site, poller, budget_ms: allowance.chosen, statement, is_read_async };
    match takes {
        Takes::Checks => wrapped(call, window),
        Takes::Truth | Takes::Error => before(call, &condition?),
    }
}

/// What must hold for the checks to pass. They stay as they are, after the wait.
fn condition<'a>(cx: &Context<'a>, window: &Window<'a>) -> Result<Attempt<'a>, Why> {
    let (mut clauses, mut own_lines) = (Vec::<Clause>::new(), Vec::new());
    for check in window.checks.iter().filter(|it| !it.follows) {
        let cannot = Why::NoCondition(check.statement.line());
        let Some(assertion) = check.assertion else {
            own_lines.push(each(cx, check.statement).ok_or(cannot)?);
            continue;
        };
        for clause in Clause::asserted(cx, &assertion, true).ok_or(cannot)? {
            if clauses.iter().all(|it| it.text != clause.text) {
                clauses.push(clause);
            }
        }
        own_lines.extend(opening_read(check.statement));
    }
    let code: Vec<_> = own_lines.iter().flat_map(Line::parts).chain(parts(&clauses)).collect();
    let reads = window.reads_for(code.iter().copied());
    if let Some(code) = reads.iter().chain(&code).find(|it| has_long_text(**it)) {
        return Err(Why::NoCondition(code.line()));
    }
    let (mut lines, clauses) = guarded(cx, window, reads, clauses);
    lines.extend(own_lines);
    Ok(Attempt::Condition(lines, clauses))
}

/// `if got := read(); got != want`
fn opening_read(check: Node<'_>) -> Option<Line<'_>> {
    check.child(Slot::Other).filter(|_| check.is(Kind::If)).map(Line::Read)
}

/// A loop over a list that only reads and asserts, as one that gives up at the first failure.
fn each<'a>(cx: &Context<'a>, each: Node<'a>) -> Option<Line<'a>> {
    let body = each.child(Slot::Body).filter(|_| each.is(Kind::Loop) && each.value().is_some())?;
    let statements = if body.is(Kind::Block) { body.children().collect() } else { vec![body] };
    let mut lines = Vec::new();
    for statement in statements {
        match assertion_of(cx, statement) {
            Some(assertion) => {
                lines.extend(opening_read(statement));
                lines.push(Line::TooEarly(Clause::asserted(cx, &assertion, false)?));
            }
            None => lines.push(Line::Read(Some(statement).filter(|it| it.is(Kind::Let))?)),
        }
    }
    Some(Line::Each(each, lines))
}

/// Whether the checks can be tried again as they are. One that is made on the test's handle fails it for good.
fn throws<'a>(cx: &Context<'a>, window: &Window<'a>) -> bool {
    let is_on_handle = |it: Node<'a>| {
        it.receiver().and_then(Node::declaration).is_some_and(|it| it.param().is_some())
            || it.arguments().any(|it| words().test_handles.has(it.name()) && it.is(Kind::Name))
            || it.chain().any(|it| words().soft_checks.has(it.name()))
    };
    let checks = window.checks.iter().map(|it| it.statement);
    let last = window.last();
    cx.traits.throws_freely
        && !checks.clone().any(is_on_handle)
        && !checks
            .clone()
            .any(|it| !it.chain().any(|it| cx.calls(it, Meaning::Expect)) && narrows(cx, it, last))
        && !checks.chain(window.reads.iter().copied()).any(has_long_text)
}

/// Puts the wait in the place of the sleep alone. A comment beside that goes above.
fn before<'a>(call: Call<'_, 'a>, condition: &Attempt<'a>) -> Result<Change, Why> {
    let (file, sleep) = (call.statement.file, text::statement(call.statement)?);
    let comment = text::comment_beside(file, sleep);
    let mut change = call.replacing(comment.map_or(sleep, |it| sleep.to(it)), condition, &[])?;
    if let Some(comment) = comment {
        let margin = text::indentation(&file.text, sleep.range().start);
        change.splices[0]
            .text
            .insert_str(0, &format!("{}\n{margin}", file.slice(comment).trim_end()));
    }
    Ok(change)
}

/// Moves the whole window into the wait. What later lines need of its reads is read again.
fn wrapped<'a>(call: Call<'_, 'a>, window: &Window<'a>) -> Result<Change, Why> {
    let (file, last) = (call.statement.file, window.last());
    let (sleep, last_span) = (text::statement(call.statement)?, text::statement(last)?);
    let end = text::comment_beside(file, last_span).map_or(last_span.end, |it| it.end);
    let rest = &file.text[sleep.end as usize..];
    let start = sleep.end + (rest.len() - rest.trim_start().len()) as u32;
    let declared = window.reads_for(last.following());
    let declared: Vec<_> = declared.into_iter().filter(|it| it.is(Kind::Let)).collect();
    let attempt = Attempt::Checks(outdented(file, Span { start, end }));
    call.replacing(Span { start: sleep.start, end }, &attempt, &declared)
}
