//! Changes to process-wide state that a test leaves behind for the next one.

use super::process_state::{Change, State, changes, is_global, state_change};
use super::{Context, Report, Rule, Tier};
use crate::lang::Scoping;
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::remedy::Site;
use crate::semantics::Case;
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "unrestored-state",
    summary: "later tests inherit the change, so their results depend on order",
    doc: include_str!("../../rules/unrestored-state/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    leaks(cx).iter().map(|it| report(cx, it)).collect()
}

fn report<'a>(cx: &Context<'a>, leak: &Leak<'a>) -> Report<'a> {
    let (node, state) = (leak.change.node, leak.change.state);
    let what = match state {
        State::Environment => "the environment is changed",
        State::Directory => "the working directory is changed",
        State::Global => "a global is changed",
        State::Spy => "a shared object's method is replaced",
        State::Clock => "fake timers are installed",
    };
    let help = Site::at(cx, node).restore(state == State::Directory);
    match leak.skipped_restore {
        Some(restore) => {
            Report::new(node, format!("{what}, and a failed assertion skips the restore"), help)
                .see(restore.place(), "this runs only if the test gets here")
        }
        None => Report::new(node, format!("{what} and never restored"), help),
    }
}

struct Leak<'a> {
    change: Change<'a>,
    /// A restore that a failed assertion skips.
    skipped_restore: Option<Node<'a>>,
}

fn leaks<'a>(cx: &Context<'a>) -> Vec<Leak<'a>> {
    let changes = changes(cx);
    changes.iter().filter_map(|it| leak(cx, *it, &changes)).collect()
}

fn leak<'a>(cx: &Context<'a>, change: Change<'a>, all: &[Change<'a>]) -> Option<Leak<'a>> {
    let test = cx.outline().runner_of(change.node).filter(|it| it.is_test())?;
    if !is_in_line(change.node, test)
        || cx.is_switched_off(change.node)
        || !outlives_test(cx, &change)
    {
        return None;
    }
    let hooks = cx.outline().hooks_of(test);
    let mut others = all.iter().filter(|it| it.node != change.node && it.overlaps(&change));
    let is_earlier = |it: &Change| test.body.contains(it.node) && it.node.precedes(change.node);
    if others.clone().any(|it| is_earlier(it) || always_runs(cx, it.node, test, &hooks)) {
        return None;
    }
    let restore = others.rfind(|it| test.body.contains(it.node)).map(|it| it.node);
    let is_safe = restore.is_some_and(|it| !can_stop_between(cx, change.node, it, test))
        || !has_neighbour(cx, test)
        || may_be_tidied(cx, test, &hooks, &change)
        || runner_restores(cx, change.state);
    (!is_safe).then_some(Leak { change, skipped_restore: restore.filter(|it| !sets_text(*it)) })
}

fn outlives_test<'a>(cx: &Context<'a>, change: &Change<'a>) -> bool {
    let node = change.node;
    let is_scoped = || {
        words().scoped_declarations.starts(node.statement().text())
            || node.chain().last().and_then(Node::declaration).is_some_and(|it| {
                it.param().is_some() || it.is(Kind::Bind) && !it.has(Flags::IMPORTED)
            })
    };
    match change.state {
        _ if change.only_restores => false,
        State::Directory => {
            let saved = node.argument(0).and_then(|it| cx.initialiser(it));
            !saved.is_some_and(|it| it.chain().any(|it| words().directory_reads.has(it.name())))
        }
        State::Spy => !is_scoped() && replaces_shared_method(node),
        // Elsewhere a fake clock belongs to one test's runtime. A kept handle has its own restore.
        State::Clock => cx.traits.has_global_object && node.slot() != Slot::Value && !is_scoped(),
        _ => true,
    }
}

/// Whether a node runs however the test ends. One in a helper is taken to.
fn always_runs<'a>(cx: &Context<'a>, node: Node<'a>, test: &Case<'a>, hooks: &[Case<'a>]) -> bool {
    match cx.outline().runner_of(node) {
        _ if test.body.contains(node) => !is_in_line(node, test),
        Some(case) if case.is_hook() && hooks.iter().any(|it| it.node == case.node) => {
            case.kind != Meaning::BeforeAll
        }
        Some(case) => case.body.contains(test.node) && !is_in_line(node, case),
        None => node.enclosing(Kind::Function).is_some(),
    }
}

fn can_stop_between<'a>(
    cx: &Context<'a>,
    change: Node<'a>,
    restore: Node<'a>,
    test: &Case<'a>,
) -> bool {
    let stops = |it: Node<'a>| match cx.traits.checks_go_on {
        true => {
            words().stopping_checks.starts(it.called_name())
                || words().stopping_checks.starts(it.text())
        }
        false => cx.runs(it, |it| it.is(Kind::Call) && cx.assertion(it).is_some()).is_some(),
    };
    let (from, to) = (change.statement(), restore.statement());
    let mut calls = test.body.subtree().filter(|it| it.is(Kind::Call));
    calls.any(|it| from.precedes(it) && it.precedes(to) && stops(it))
}

/// Whether another test can see what this one leaves.  The files of a package run in one process.
fn has_neighbour<'a>(cx: &Context<'a>, test: &Case<'a>) -> bool {
    let mut tests = cx.outline().cases.iter().filter(|it| it.is_test());
    cx.traits.scoping == Scoping::Packages
        || tests.any(|it| {
            if cx.traits.tests_are_parallel {
                it.node != test.node
            } else {
                test.node.precedes(it.node)
            }
        })
}

/// Whether the test or a hook calls something that may restore the state out of sight.
fn may_be_tidied<'a>(
    cx: &Context<'a>,
    test: &Case<'a>,
    hooks: &[Case<'a>],
    change: &Change<'a>,
) -> bool {
    let tidies = |call: Node<'a>| {
        let callee = cx.callee(call);
        let changes_it = |it: Node<'a>| state_change(cx, it).is_some_and(|it| it.overlaps(change));
        if callee.function().is_some_and(|helper| cx.runs(helper, changes_it).is_some()) {
            return true;
        }
        let name = call.callee().map_or("", Node::text).to_lowercase();
        let is_plain =
            !callee.has_meaning() && !words().deferrals.has(&name) && !name.contains(['(', '\n']);
        is_plain && !words().runner_objects.starts(&name) && words().tidying.is_in(&name)
    };
    let bodies = hooks.iter().chain([test]).flat_map(|it| it.body.subtree());
    // A helper that is called beside the test may declare hooks for it.
    let scopes = test.node.ancestors().filter(|it| matches!(it.kind(), Kind::Block | Kind::Module));
    let beside = scopes.flat_map(Node::children).filter(|it| cx.outline().case(*it).is_none());
    bodies.chain(beside).filter(|it| it.is(Kind::Call)).any(tidies)
}

fn runner_restores<'a>(cx: &Context<'a>, state: State) -> bool {
    let settings = match state {
        State::Environment => Some(&words().environment_restores),
        State::Global => Some(&words().global_restores),
        State::Spy => Some(&words().spy_restores),
        State::Clock => Some(&words().clock_restores),
        State::Directory => None,
    };
    let settings: Vec<_> = settings.into_iter().flat_map(|it| it.iter()).collect();
    cx.is_configured(&settings, &|node| {
        node.enclosing(Kind::Function).is_some()
            && state_change(cx, node).is_some_and(|it| it.state == state)
    })
}

/// Whether a node runs only if the test gets that far.
fn is_in_line(node: Node, test: &Case) -> bool {
    node.enclosing(Kind::Function) == Some(test.body)
        && node.outwards().all(|it| it.slot() != Slot::Finally)
}

/// A literal is one more value to test with, and not the one that was there before.
fn sets_text(change: Node) -> bool {
    change.value().or(change.argument(1)).is_some_and(|it| it.is(Kind::Text))
}

/// Whether a spy is on a global or an import, and changes what the method does.
fn replaces_shared_method(spy: Node) -> bool {
    let is_shared =
        |it: Node| is_global(it) || it.declaration().is_some_and(|it| it.has(Flags::IMPORTED));
    let lasts = |it: Node| {
        words().spy_replacers.starts(it.called_name())
            && !words().once_endings.ends(it.called_name())
    };
    let owner = spy.argument(0).filter(|it| it.chain().all(|it| !it.is(Kind::Call)));
    owner.and_then(|it| it.chain().last()).is_some_and(is_shared)
        && spy.as_receiver().is_some_and(lasts)
}
