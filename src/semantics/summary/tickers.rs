//! Tickers, which are made before the loop that they pace. One is a delay only as the step of a poll.

use std::sync::Arc;

use super::delays::Delay;
use super::polls::Poll;
use crate::model::{Kind, Node, Slot};
use crate::semantics::{FEW, Semantics};

impl<'a> Semantics<'a> {
    pub(super) fn poll_on_ticker(&self, ticker: &Arc<Delay<'a>>) -> Option<Arc<Poll<'a>>> {
        let (body, turn) = ticks(ticker.node).find_map(turn_after)?;
        let looks = |it: Node| it.is(Kind::If) && it.may_leave();
        // A task that ticks until it is stopped, or until it meets an error, is at work.
        turn.own_nodes().find(|it| looks(*it)).filter(|_| !self.is_in_task(body))?;
        self.polls.get(body, || self.polling_loop(body, ticker).map(Arc::new))
    }
}

/// The places that may wait for a ticker: the call itself, and the uses of its variable.
pub(super) fn ticks(ticker: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let holder = ticker.outwards().take(2).find(|it| it.is(Kind::Let));
    let variable = holder.and_then(|it| it.child(Slot::Target));
    std::iter::once(ticker).chain(variable.into_iter().flat_map(Node::uses).take(FEW))
}

/// The loop that waits for a tick, and the code that each tick runs.
fn turn_after(tick: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let holds = |it: &Node| it.value().is_some_and(|it| it.chain().any(|it| it == tick));
    let wait = tick.outwards().filter(holds).last()?;
    let body = wait.outwards().find(|it| it.is(Kind::Loop))?;
    match wait.kind() {
        Kind::Arm if wait.child(Slot::Body).is_some_and(|it| it.children().next().is_some()) => {
            Some((body, wait))
        }
        Kind::Arm | Kind::Await | Kind::Loop => Some((body, body)),
        _ => None,
    }
}
