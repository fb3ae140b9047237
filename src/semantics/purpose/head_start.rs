//! Pauses that let started work get somewhere before the test acts on it.

use super::facts::Facts;
use super::scene::{Scene, verb};
use crate::finding::Purpose;
use crate::model::Node;
use crate::semantics::Event;
use crate::vocabulary::{Meaning, Topics};

/// The act that would come too early if the work were slow.
pub(super) fn next_act<'a>(
    scene: &Scene<'_, 'a>,
    facts: &Facts<'a>,
    purpose: Purpose,
) -> Option<Node<'a>> {
    let (cx, acts) = (scene.cx, &facts.acts);
    let is_open = purpose == Purpose::Other || purpose == Purpose::Absence && acts.has_started;
    let is_beside_test = facts.is_cleaning_up || acts.is_in_mock;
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
