//! Pauses that let started work get somewhere before the test acts on it.

use super::acts::Acts;
use super::facts::Facts;
use super::scene::{Scene, verb};
use crate::finding::Purpose;
use crate::lang::Concurrency;
use crate::model::{Kind, Node, Slot};
use crate::semantics::{Event, FEW};
use crate::vocabulary::{Meaning, Topics, words};

/// The act that would come too early if the work were slow.
pub(super) fn next_act<'a>(
    scene: &Scene<'_, 'a>,
    facts: &Facts<'a>,
    purpose: Purpose,
) -> Option<Node<'a>> {
    let (cx, acts) = (scene.cx, &facts.acts);
    let recent = acts.fresh.iter().rev().take(FEW).copied().chain(scene.previous_statement());
    let has_spawned = recent.flat_map(Node::subtree).any(|it| cx.calls(it, Meaning::Spawn));
    // A call that is merely named like a start has often done all that is needed when it returns.
    let has_launched = acts.fresh.iter().any(|it| is_launch(scene, *it));
    let is_open = match purpose {
        Purpose::Other => {
            has_spawned && !takes_turns(scene) || has_launched || keeps_promise(scene, acts)
        }
        // To see that a program has not yet ended is a part of waiting for it to start.
        Purpose::Absence => has_launched,
        Purpose::Bet | Purpose::Clock => false,
    };
    let is_beside_test = facts.is_cleaning_up || acts.is_in_mock || acts.is_in_task;
    if !is_open || is_beside_test || !says_so(facts) || scene.pause.delay.callback().is_some() {
        return None;
    }
    // What a join is given starts there and then. Any other wait makes up for a short pause.
    let join = scene.receipt().filter(|it| it.chain().any(|it| cx.calls(it, Meaning::Join)));
    let mut calls = scene.later().chain(join.into_iter().flat_map(Node::own_nodes));
    let act = calls.find(|it| {
        scene.is_own_call(*it)
            && !cx.calls(*it, Meaning::ProcessFigure)
            && !verb(*it).intersects(Topics::READING | Topics::AWAITING)
    })?;
    // A bound listener queues its clients, and a closed channel stays closed for those who come late.
    let is_kept = acts.has_bound
        || act.receiver().is_none()
            && cx.calls(act, Meaning::Signal)
            && verb(act).contains(Topics::ENDING);
    let is_harmless = is_kept
        || verb(act).contains(Topics::SILENCING)
        || verb(act).contains(Topics::ENDING) && !is_checked_later(scene);
    (!is_harmless).then_some(act)
}

/// On one thread, a task runs as far as it can as soon as the test pauses, however briefly.
fn takes_turns(scene: &Scene) -> bool {
    let mut marks = scene.case.into_iter().flat_map(|it| it.node.all(Slot::Attribute));
    scene.cx.traits.concurrency == Concurrency::Futures
        && !scene.pause.delay.blocks
        && !marks.any(|it| it.subtree().any(|it| words().thread_pools.has(it.name())))
}

/// Whether a call starts another program.
fn is_launch<'a>(scene: &Scene<'_, 'a>, call: Node<'a>) -> bool {
    let cx = scene.cx;
    let is_command = |it: Node<'a>| cx.calls(cx.initialiser(it).unwrap_or(it), Meaning::Subprocess);
    cx.calls(call, Meaning::Launch)
        || verb(call).contains(Topics::STARTING) && call.chain().any(is_command)
}

/// Whether one of the last acts gave a promise that is awaited only after the pause.
fn keeps_promise<'a>(scene: &Scene<'_, 'a>, acts: &Acts<'a>) -> bool {
    let kept = acts.fresh.iter().filter_map(|it| it.parent_if(Kind::Let)?.child(Slot::Target));
    let is_joined = |name: Node<'a>| {
        let join = name.parent_if(Kind::Array).and_then(Node::as_argument);
        name.parent_if(Kind::Await).is_some()
            || join.is_some_and(|it| scene.cx.calls(it, Meaning::Join))
    };
    kept.flat_map(|it| it.uses().take(FEW)).any(|it| scene.here.precedes(it) && is_joined(it))
}

/// Whether the pause's own comment says that it waits for work, and not for what may or may not come.
fn says_so(facts: &Facts) -> bool {
    let own = facts.prose.own;
    facts.says_bet()
        && own.contains(Topics::PROGRESS)
        && own.intersects(Topics::PAUSING | Topics::ALLOWANCE)
        && !own.intersects(Topics::CHANCE | Topics::CONSTANCY | Topics::AMBLING)
}

fn is_checked_later(scene: &Scene) -> bool {
    scene.pause.after().iter().any(|step| match &step.event {
        Event::Assert(it) => !scene.cx.only_checks_success(it),
        _ => false,
    })
}
