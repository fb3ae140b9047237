//! Slow work that a hook waits for.

use super::{Context, Report, Rule, Tier};
use crate::finding::duration;
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::semantics::{Case, Look, Reach, Route, Search};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "uncapped-hook-work",
    summary: "a subprocess, build or container can outlast the runner's short default time-out",
    doc: include_str!("../../rules/uncapped-hook-work/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::TypeScript],
    check,
};

/// A default above this leaves room for slow work.
const SHORT_CAP_MS: f64 = 10_000.0;

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    cx.outline().cases.iter().filter(|it| it.is_hook()).filter_map(|it| uncapped(cx, it)).collect()
}

fn uncapped<'a>(cx: &Context<'a>, hook: &Case<'a>) -> Option<Report<'a>> {
    let (call, work) = slow_work(cx, hook.body)?;
    let cap = cx.cap(hook).filter(|it| it.is_default() && it.ms <= SHORT_CAP_MS)?;
    let message = format!(
        "the hook waits for `{}` under a cap of {}, {}",
        work.called_name(),
        duration(cap.ms),
        cap.source
    );
    let site = if hook.node.contains(call) { call } else { hook.node };
    let help = "give the hook a time-out of its own, above the longest that this work may take";
    Some(Report::new(site, message, help).see(work.place(), "the work starts here"))
}

/// The call in a hook that leads to a subprocess, build or container, and the call that starts it.
fn slow_work<'a>(cx: &Context<'a>, hook: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let look = |node: Node<'a>, route: &Route<'a>| {
        if node.is(Kind::Function)
            && node.as_argument().is_some_and(|it| cx.calls(it, Meaning::Promise))
        {
            return Look::Enter;
        }
        let waits = || route.calls().chain([node]).all(|it| may_be_waited_for(cx, it));
        match node
            .is(Kind::Call)
            .then(|| cx.callee(node).first_of(&[Meaning::Subprocess, Meaning::HeavyWork]))
        {
            Some(Some(_)) if is_quick(cx, node) => Look::Pass,
            Some(Some(row))
                if row.blocks || words().blocking_endings.ends(node.called_name()) || waits() =>
            {
                Look::Found(node)
            }
            Some(None) => Look::Enter,
            _ => Look::Pass,
        }
    };
    let (start, route) = cx.search(
        hook.own_nodes(),
        Search { reach: Reach::TestCode, with_callbacks: false },
        look,
    )?;
    let in_hook = route.first_call().unwrap_or(start);
    let promises = in_hook
        .ancestors()
        .take_while(|it| *it != hook)
        .filter(|it| cx.calls(*it, Meaning::Promise));
    Some((promises.last().unwrap_or(in_hook), start))
}

fn is_quick<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let command = call.argument(0).map(|it| cx.text_of(&cx.values.of(it))).unwrap_or_default();
    !command.contains("&&")
        && command.split(' ').next().is_some_and(|it| words().quick_programs.has(it))
}

/// It is awaited or returned, or its function goes on to wait or takes a callback.
fn may_be_waited_for<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let Some(function) = call.enclosing(Kind::Function) else { return false };
    let is_callback = function.as_argument().is_some() && !function.has(Flags::ASYNC);
    is_callback && function.child(Slot::Param).is_some()
        || function.own_nodes().any(|it| it.is(Kind::Await) && !it.precedes(call))
        || function.results().any(|it| it.contains(call) || cx.calls(it, Meaning::Promise))
}
