//! All that is known about a pause, in the terms that the signs use.

use super::acts::{Acts, verbs};

use super::outlook::{Check, Outlook};
use super::product::Product;
use super::prose::Prose;
use super::scene::{Scene, verb};
use super::stage::Stage;
use super::timing::Timing;
use crate::model::{Kind, Slot};
use crate::semantics::{Event, is_discarded};
use crate::vocabulary::{Claim, Meaning, Topics};

/// The topics that have to do with time itself.
pub(super) const TIMED: Topics = Topics::LIFETIME.union(Topics::STAMP).union(Topics::WINDOW);

pub(super) struct Facts<'a> {
    /// Those of the assertions that look at what the pause has led to.
    pub outlooks: Vec<Outlook>,
    pub first: Option<Outlook>,
    /// The most telling of them: if any assertion is a bet, the pause is.
    pub outlook: Outlook,
    /// What the first one's subject is named as, and all of theirs.
    pub subject: Topics,
    pub subjects: Topics,
    pub tries_once: bool,
    /// It expects a state in which nothing has happened yet.
    pub expects_standstill: bool,
    /// One of them expects what the same reading gave before the pause.
    pub has_snapshot: bool,

    expects_growth: bool,
    /// The first expects an entry, or at least so much.
    pub expects_more: bool,
    pub expects_one: bool,
    pub only_in_passing: bool,
    pub looks_after_join: bool,
    pub waits_next: bool,

    pub pauses_again: bool,
    pub is_inherited: bool,
    pub is_cleaning_up: bool,

    pub acts: Acts<'a>,
    pub stage: Stage,
    pub timing: Timing,
    pub product: Product,
    pub prose: Prose,
}

impl<'a> Facts<'a> {
    pub(super) fn of(scene: &Scene<'_, 'a>) -> Self {
        let acts = Acts::of(scene);
        let looks = || scene.checks.iter().filter(|it| it.looks());
        let first = scene.first_look();
        let probes = |check: &Check<'a>| {
            check.reading.parts[0].chain().any(|it| scene.cx.calls(it, Meaning::Probe))
        };
        let expects_growth = first.is_some_and(|it| it.assertion.claim == Some(Claim::AtLeast));
        let expects_entry = |it: &Check<'a>| {
            it.outlook == Outlook::Value
                && it.assertion.claim == Some(Claim::Contains)
                && !it.assertion.negated
        };
        Self {
            outlooks: looks().map(|it| it.outlook).collect(),
            first: first.map(|it| it.outlook),
            outlook: looks().map(|it| it.outlook).max().unwrap_or(Outlook::Success),
            subject: first.map_or(Topics::empty(), |it| it.reading.topics()),
            subjects: looks().map(|it| it.reading.topics()).collect(),
            tries_once: first.is_some_and(probes) || verbs(&acts.reads).contains(Topics::SENDING),

            expects_standstill: first.is_some_and(Check::expects_standstill),
            has_snapshot: looks().any(|it| {
                it.outlook == Outlook::Same
                    && scene.compares_with_snapshot(&it.assertion, &it.reading)
            }),
            expects_growth,
            expects_more: expects_growth || first.is_some_and(expects_entry),
            expects_one: first
                .and_then(|it| it.assertion.expected)
                .is_some_and(|it| it.is_named("1")),
            only_in_passing: first.is_some_and(|it| it.is_in_passing),
            looks_after_join: scene.looks_after_join,
            waits_next: scene.receipt().is_some(),

            pauses_again: scene
                .barrier
                .as_ref()
                .is_some_and(|it| matches!(it.event, Event::Delay(..))),
            is_inherited: scene.pause.delay.node != scene.here
                && scene
                    .cx
                    .summary(
                        scene.pause.delay.node.enclosing(Kind::Function).unwrap_or(scene.scope),
                    )
                    .len()
                    > 1,
            is_cleaning_up: scene.pause.delay.node.outwards().any(|it| it.slot() == Slot::Finally),
            stage: Stage::of(scene, &acts),
            timing: Timing::of(scene, &acts),
            product: Product::of(scene, &acts),
            prose: Prose::of(scene, &acts),
            acts,
        }
    }

    pub(super) fn looks(&self) -> bool {
        self.first.is_some()
    }

    /// Whether an assertion could need something to have happened.
    pub(super) fn wants_news(&self) -> bool {
        self.looks() && self.outlook != Outlook::Same
    }

    /// Whether the assertions could as well mean that nothing more has happened. Words settle that.
    pub(super) fn is_open(&self) -> bool {
        use Outlook::{Counted, Failure, Nothing, Value};
        matches!(self.outlook, Nothing | Failure | Value | Counted) && !self.expects_more
    }

    /// Whether the first thing that the test does after the pause is a plain look.
    pub(super) fn only_looks(&self) -> bool {
        self.looks()
            && self.acts.interim.is_empty()
            && self.acts.reads.iter().all(|it| it.argument(0).is_none())
    }

    pub(super) fn is_mostly_same(&self) -> bool {
        self.outlooks.iter().filter(|it| **it == Outlook::Same).count() * 2 > self.outlooks.len()
    }

    pub(super) fn awaits_start(&self) -> bool {
        self.acts.has_started
            || self.acts.fresh_verbs.contains(Topics::STARTING)
            || self.prose.own.contains(Topics::PROGRESS)
    }

    /// Whether the test changes something before it looks. To stop work in order to count it is no change.
    pub(super) fn changes_first(&self) -> bool {
        let Acts { interim, interim_verbs, .. } = &self.acts;
        (interim_verbs.contains(Topics::STORING) || interim.iter().any(|it| is_discarded(*it)))
            && !interim_verbs.contains(Topics::ENDING)
    }

    pub(super) fn stops_to_count(&self) -> bool {
        self.acts.interim.iter().all(|it| verb(*it).contains(Topics::ENDING))
            && self.outlook >= Outlook::Value
            && !self.checks_own_stop()
    }

    /// Whether the code under test is called between the pause and the first look.
    pub(super) fn calls_first(&self) -> bool {
        [&self.acts.interim, &self.acts.lookups, &self.acts.reads].iter().any(|it| !it.is_empty())
    }

    pub(super) fn acts_again(&self) -> bool {
        self.acts.repeats || self.acts.retries || self.changes_first()
    }

    pub(super) fn outlasts_period(&self) -> bool {
        (self.timing.outlasts | self.prose.own | self.prose.next).contains(Topics::PERIOD)
    }

    pub(super) fn checks_own_stop(&self) -> bool {
        let is_about_stop = self.subject.intersects(Topics::DEPARTURE | Topics::STATUS)
            || self.outlooks.contains(&Outlook::Failure);
        self.acts.interim_verbs.contains(Topics::ENDING)
            && self.outlook < Outlook::Counted
            && is_about_stop
            && !self.expects_growth
    }

    /// Whether the first look asks for something by its key.
    pub(super) fn looks_up_entry(&self) -> bool {
        self.acts.reads.iter().any(|it| it.argument(0).is_some_and(|it| !it.is(Kind::Function)))
    }

    /// Whether the pause's own comment is of work alone. It is nearer than any other words.
    pub(super) fn says_bet(&self) -> bool {
        let others = TIMED | Topics::PASSING | Topics::DENIAL;
        self.prose.own.intersects(Topics::PROGRESS | Topics::ALLOWANCE)
            && !self.prose.own.intersects(others)
    }

    pub(super) fn says_no_change(&self) -> bool {
        self.prose.title.intersects(Topics::DENIAL | Topics::CONSTANCY)
    }

    pub(super) fn says_clock(&self) -> bool {
        (self.prose.own | self.prose.name).intersects(TIMED)
    }
}
