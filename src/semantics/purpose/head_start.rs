//! Pauses that let started work get somewhere before the test acts on it.

use super::acts::Acts;
use super::facts::Facts;
use super::scene::{Scene, verb};
use crate::finding::Purpose;
use crate::model::{Kind, Node, Slot};
use crate::semantics::{Event, FEW};
use crate::vocabulary::{Meaning, Topics};

/// The act that would come too early if the work were slow.
pub(super) fn next_act<'a>(
    scene: &Scene<'_, 'a>,
    facts: &Facts<'a>,
    purpose: Purpose,
) -> Option<Node<'a>> {
    let (cx, acts) = (scene.cx, &facts.acts);
    let recent = acts.fresh.iter().rev().take(FEW).copied().chain(scene.previous_statement());
    let has_spawned = recent.flat_map(Node::subtree).any(|it| cx.calls(it, Meaning::Spawn));
    let is_open = match purpose {
        Purpose::Other => acts.has_started || has_spawned || keeps_promise(scene, acts),
        // To see that a program has not yet ended is a part of waiting for it to start.
        Purpose::Absence => {
            acts.has_started && !has_spawned && facts.prose.own.contains(Topics::STARTING)
        }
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
    // A bound listener queues its clients. To stop work early is harmless unless something is checked.
    let is_harmless = acts.has_bound && acts.reaches
        || verb(act).contains(Topics::ENDING) && !is_checked_later(scene);
    (!is_harmless).then_some(act)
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
