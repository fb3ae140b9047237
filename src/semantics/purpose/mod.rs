//! Why a test pauses. No one thing settles that, so the signs for each purpose are weighed.
//!
//! A [`Scene`] is what surrounds a pause. From it come what each assertion expects (`outlook`), what
//! the test does (`acts`) and how far it has got (`stage`), which durations it has set (`timing`),
//! what the code under test does (`product`) and what the words say (`prose`).
//! `signs` is the table that turns those into a purpose.

mod acts;
mod facts;
mod head_start;
mod history;
mod outlook;
mod product;
mod prose;
mod reading;
mod scene;
mod sequel;
mod signs;
mod stage;
mod tacit;
mod timing;

use rustc_hash::FxHashMap;

use crate::finding::Purpose;
use crate::lang::Concurrency;
use crate::model::Node;
use crate::semantics::{Assertion, Pause, Semantics};
use facts::Facts;
use outlook::Outlook;
use scene::Scene;

#[derive(Clone, Copy)]
pub(crate) struct Judgement<'a> {
    pub purpose: Purpose,
    /// For a bet, what would fail if the pause were too short.
    pub stake: Option<Node<'a>>,
    /// For a pause that gives started work a head start, the act that counts on it.
    pub next_act: Option<Node<'a>>,
    /// What is checked can only be read by awaiting it.
    pub is_read_async: bool,
}

/// What an assertion asks of the time that a pause lets go by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expects {
    /// The pause cannot affect it.
    Regardless,
    /// A call has gone well.
    Success,
    /// It compares times.
    Time,
    /// What was so before still is.
    Same,
    /// Something is empty, missing or false.
    Nothing,
    Change,
}

impl<'a> Semantics<'a> {
    pub(crate) fn expects(&self, pause: &Pause<'a>, assertion: Assertion<'a>) -> Expects {
        match Scene::new(self, pause).check(assertion).outlook {
            Outlook::Settled => Expects::Regardless,
            Outlook::Success => Expects::Success,
            Outlook::Time => Expects::Time,
            Outlook::Same => Expects::Same,
            Outlook::Nothing => Expects::Nothing,
            // That it was ever there is a guess, which a run must bear out.
            Outlook::Gone if self.says_nothing_happened(&assertion) => Expects::Nothing,
            _ => Expects::Change,
        }
    }

    /// For each delay that is a pause, the most telling of the flows that it holds up.
    pub(crate) fn purposes(&self) -> &FxHashMap<Node<'a>, Judgement<'a>> {
        self.purposes.get_or_init(|| {
            let mut all: Vec<_> =
                self.trace().pauses.iter().map(|it| (it.delay.node, self.judge(it))).collect();
            all.sort_by_key(|(_, it)| it.purpose);
            all.into_iter().collect()
        })
    }

    pub(crate) fn judge(&self, pause: &Pause<'a>) -> Judgement<'a> {
        *pause.judgement.get_or_init(|| {
            let scene = Scene::new(self, pause);
            let facts = Facts::of(&scene);
            let stake =
                scene.stake().or_else(|| scene.receipt().filter(|_| facts.acts.may_miss_message));
            let purpose = signs::weigh(&facts, stake.is_some());

            Judgement {
                purpose,
                stake: stake.filter(|_| purpose == Purpose::Bet),
                next_act: head_start::next_act(&scene, &facts, purpose),
                is_read_async: self.traits.concurrency != Concurrency::Channels
                    && scene.checks.iter().any(|it| it.is_read_async(&scene)),
            }
        })
    }
}
