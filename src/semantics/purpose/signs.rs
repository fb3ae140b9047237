//! The signs of each purpose, and their weights.
//!
//! A pause is a bet if the signs of that outweigh all others together. The weights are tenths of a
//! log-odds, fitted to labelled pauses as `docs/accuracy.md` describes.

use super::acts::{Look, verbs};
use super::facts::{Facts, TIMED};
use super::outlook::Outlook::{Changed, Counted, Failure, Gone, Heard, Nothing, Same, Time, Value};
use crate::finding::Purpose::{self, Absence, Bet, Clock, Other};
use crate::vocabulary::Topics as T;

/// The lead that a bet has before any sign is counted.
const HEAD_START: u32 = 3;
/// With less for it than this, a pause that is no bet has no purpose that can be named.
const ENOUGH: u32 = 9;

type Sign = (Purpose, u32, fn(&Facts) -> bool);

const SIGNS: &[Sign] = &[
    // --- What the assertions expect ---
    // A callback has recorded something.
    (Bet, 19, |it| it.outlook == Heard),
    // A callback has recorded an exact number of things.
    (Bet, 12, |it| it.outlook == Counted),
    // What was seen before the pause is now different.
    (Bet, 13, |it| it.outlook == Changed),
    // Something has a value, has gone or fails.
    (Bet, 11, |it| matches!(it.outlook, Value | Gone | Failure)),
    // Something is empty.
    (Absence, 11, |it| it.outlook == Nothing),
    // Everything is as it was.
    (Absence, 30, |it| it.outlook == Same),
    // Times are compared.
    (Clock, 9, |it| it.outlooks.contains(&Time)),
    // Nothing is looked at, though calls must succeed.
    (Other, 18, |it| !it.looks()),
    // And another pause comes next.
    (Other, 11, |it| !it.looks() && it.pauses_again),
    // The first look, or most of them, is at what stays the same.
    (Absence, 3, |it| it.outlook > Same && (it.first == Some(Same) || it.is_mostly_same())),
    // And no later one shows a change, or that a callback has run.
    (Absence, 7, |it| it.first == Some(Same) && it.wants_news() && it.outlook <= Value),
    // One look among others is at what stays the same.
    (Absence, 5, |it| it.wants_news() && it.outlooks.contains(&Same)),
    // Something has happened once, though the test has just done its part again.
    (Absence, 8, |it| it.expects_one && it.acts.has_repeated),
    // Something is as a reading before the pause found it.
    (Absence, 20, |it| it.wants_news() && it.has_snapshot),
    // The first look is at something empty, though later ones are not.
    (Absence, 6, |it| it.first == Some(Nothing) && it.outlook > Nothing),
    // What is empty is something in use, such as connections.
    (Bet, 14, |it| it.first == Some(Nothing) && it.subject.contains(T::ACTIVITY)),
    // What is false is that something has come about.
    (Absence, 18, |it| it.first == Some(Nothing) && it.subject.contains(T::COMPLETION)),
    // What is empty has just been ended.
    (Bet, 10, |it| it.first == Some(Nothing) && it.acts.last_verb.contains(T::ENDING)),
    // What is empty is said to have gone.
    (Bet, 17, |it| {
        it.first == Some(Nothing)
            && !it.subject.contains(T::COMPLETION)
            && (it.prose.own | it.prose.next | it.prose.message | it.prose.title)
                .contains(T::DEPARTURE)
    }),
    // The first look tries once to send or receive.
    (Bet, 4, |it| it.tries_once && it.first != Some(Same) && !it.acts.repeats),
    // It waits for what it reads.
    (Other, 3, |it| verbs(&it.acts.reads).contains(T::AWAITING) && !it.tries_once),
    // It expects something to be pending or idle.
    (Absence, 6, |it| it.expects_standstill),
    // It expects what the test has just given.
    (Bet, 7, |it| it.stage.expects_what_was_given),
    // It expects an entry, or at least so much.
    (Bet, 6, |it| it.wants_news() && it.expects_more),
    // The only looks are inside helpers that are there to act.
    (Other, 18, |it| it.only_in_passing),
    // The looks come after stopped work has been joined.
    (Other, 17, |it| it.looks_after_join),
    // --- What the test did before ---
    // It has just started something.
    (Bet, 3, |it| it.acts.has_started),
    // That is a task that serves.
    (Bet, 1, |it| it.acts.serves),
    // And the calls that follow must succeed.
    (Bet, 13, |it| it.acts.serves && !it.acts.has_bound && !it.looks()),
    // The listener was bound first, so a client need not wait.
    (Other, 11, |it| it.acts.has_bound),
    // It has just ended something.
    (Bet, 1, |it| it.wants_news() && it.acts.last_verb.contains(T::ENDING)),
    // It has just sent something, to someone who is listening.
    (Bet, 5, |it| {
        it.wants_news()
            && it.acts.last_verb.contains(T::SENDING)
            && !it.acts.fresh_verbs.contains(T::SILENCING)
    }),
    // It has handed out a callback.
    (Bet, 2, |it| it.wants_news() && it.acts.has_callback),
    // It has just unsubscribed.
    (Absence, 20, |it| it.acts.fresh_verbs.contains(T::SILENCING)),
    // It has only stored things.
    (Clock, 5, |it| it.acts.is_all_done),
    // It has done nothing since a wait.
    (Absence, 8, |it| it.acts.fresh.is_empty() && it.acts.last_look == Some(Look::Wait)),
    // It has done nothing since an assertion.
    (Absence, 4, |it| it.acts.fresh.is_empty() && it.acts.last_look == Some(Look::Assertion)),
    // It has done nothing since it last looked, and expects an exact count.
    (Absence, 8, |it| it.acts.fresh.is_empty() && it.outlook == Counted),
    // It has waited for the value that it expects.
    (Absence, 9, |it| it.stage.was_awaited),
    // It has paused before.
    (Bet, 4, |it| it.stage.has_paused),
    // It has done nothing since being refused for asking too often.
    (Clock, 24, |it| it.acts.fresh.is_empty() && it.stage.was_limited),
    // It has acted since being refused.
    (Bet, 2, |it| !it.acts.fresh.is_empty() && it.stage.was_refused),
    // It has waited for the very callback whose record it checks.
    (Absence, 10, |it| it.stage.was_signalled),
    // It has sent something, and looks at nothing.
    (Other, 19, |it| !it.looks() && it.acts.fresh_verbs.contains(T::SENDING)),
    // --- What the test does afterwards ---
    // It reaches a server that it has just started.
    (Bet, 7, |it| it.acts.reaches && it.acts.last_look.is_none() && it.awaits_start()),
    // And all that can fail is that.
    (Bet, 7, |it| it.acts.reaches && it.acts.has_started && !it.looks() && !it.pauses_again),
    // It sends once to a new subscriber.
    (Bet, 25, |it| it.acts.may_miss_message && !it.timing.outlasts.contains(T::LIFETIME)),
    // It awaits what it has just started.
    (Other, 1, |it| it.stage.awaits_later),
    // It blocks on receiving something before it looks.
    (Other, 13, |it| it.acts.receives),
    // It goes on to wait, after it has looked.
    (Other, 5, |it| it.looks() && it.waits_next),
    // It makes other calls before it looks, unless only to stop work and count it.
    (Other, 7, |it| it.wants_news() && !it.acts.interim.is_empty() && !it.stops_to_count()),
    // One of those changes something.
    (Other, 8, |it| it.wants_news() && it.changes_first()),
    // It does again what it did just before.
    (Clock, 14, |it| it.wants_news() && it.acts.repeats),
    // It deals with what has run out.
    (Clock, 9, |it| (it.acts.interim_verbs | verbs(&it.acts.reads)).contains(T::SWEEPING)),
    // It stops something, and checks that it has stopped.
    (Other, 13, |it| it.checks_own_stop()),
    // The pause is in a task or a handler, which has more to do than to look.
    (Other, 18, |it| it.acts.is_in_task && !it.only_looks()),
    // The pause is in a mock's method.
    (Other, 20, |it| it.acts.is_in_mock),
    // The pause ends a helper or a hook, which many tests share.
    (Other, 1, |it| it.is_inherited),
    // The pause is a part of cleaning up.
    (Other, 42, |it| it.is_cleaning_up),
    // --- Durations and the clock ---
    // The pause is too short for any work.
    (Clock, 30, |it| it.timing.ms.is_some_and(|ms| ms < 1.0)),
    // It is short.
    (Other, 5, |it| it.timing.ms.is_some_and(|ms| ms <= 20.0)),
    // It is long.
    (Bet, 4, |it| it.timing.ms.is_some_and(|ms| ms >= 2000.0)),
    // Its length comes from a setting or a result.
    (Clock, 2, |it| it.timing.ms.is_none()),
    // It is just over a number of seconds.
    (Clock, 12, |it| {
        it.timing.ms.is_some_and(|ms| ms > 1000.0 && (1.0..=200.0).contains(&(ms % 1000.0)))
    }),
    // It outlasts a lifetime.
    (Clock, 1, |it| it.timing.outlasts.contains(T::LIFETIME)),
    // An entry is looked up after a lifetime, which is when lazy expiry shows.
    (Clock, 14, |it| {
        it.looks_up_entry()
            && (it.says_clock() || (it.timing.outlasts | it.prose.title).contains(T::LIFETIME))
    }),
    // A call fails after a lifetime or a time-out that the test has set.
    (Clock, 6, |it| {
        it.first == Some(Failure) && it.timing.outlasts.intersects(T::LIFETIME | T::LIMIT)
    }),
    // It outlasts a time-out, or the test is about one.
    (Clock, 3, |it| (it.timing.outlasts | it.prose.title).contains(T::LIMIT)),
    // The test has a rate limit or a window.
    (Clock, 7, |it| (it.timing.outlasts | it.timing.named_before).contains(T::WINDOW)),
    // It outlasts the period of background work.
    (Bet, 6, |it| it.wants_news() && it.outlasts_period() && !it.acts_again()),
    // It outlasts a period, and then the test does the work itself.
    (Clock, 3, |it| it.outlasts_period() && it.acts_again()),
    // It stops short of a duration that was set.
    (Absence, 5, |it| it.timing.falls_short.intersects(T::PERIOD | T::LIFETIME | T::LIMIT)),
    // The code under test was given a like duration.
    (Clock, 1, |it| it.timing.is_alike),
    // The pause is only just longer than that, and a call follows.
    (Clock, 8, |it| it.timing.is_just_over && it.calls_first()),
    // A lifetime is spoken of, and about that long was given to the code under test.
    (Clock, 3, |it| {
        it.timing.is_near_given && (it.prose.title | it.prose.own).contains(T::LIFETIME)
    }),
    // The time is noted right beside it.
    (Clock, 17, |it| it.timing.marks_time),
    // The code under test is given the time.
    (Clock, 6, |it| it.timing.passes_time && !it.acts.has_started),
    // It notes the time of the last act.
    (Clock, 4, |it| it.product.is_stamped),
    // It consults the clock when it is next called.
    (Clock, 4, |it| it.product.consults_clock),
    // It does so in the very function that is called.
    (Clock, 9, |it| it.product.consults_at_once),
    // And it has nothing running in the background.
    (Clock, 18, |it| it.product.is_lazy),
    // What is checked is named like a time.
    (Clock, 3, |it| it.subjects.intersects(T::STAMP | T::LIFETIME) && !it.says_bet()),
    // --- Words ---
    // The pause is said to be for an expiry, a window or a timestamp.
    (Clock, 14, |it| it.says_clock()),
    // But for the work that deals with that.
    (Bet, 9, |it| it.says_clock() && it.prose.own.contains(T::BACKGROUND)),
    // It is said to be for time to pass.
    (Clock, 16, |it| it.prose.own.contains(T::PASSING)),
    // It is said to be for work to get somewhere.
    (Bet, 4, |it| it.outlook != Same && (it.prose.own | it.prose.name).contains(T::PROGRESS)),
    // And for nothing else.
    (Bet, 6, |it| it.wants_news() && it.says_bet()),
    // All is as it was, but something is said to have ended meanwhile.
    (Bet, 5, |it| {
        it.outlook == Same
            && !it.acts.fresh.is_empty()
            && (it.prose.own | it.prose.next | it.prose.message).contains(T::DEPARTURE)
    }),
    // All is as it was, but the pause is said to be for work.
    (Bet, 14, |it| it.outlook == Same && it.says_bet()),
    // It is said to wait for something.
    (Bet, 4, |it| it.outlook != Same && it.prose.own.contains(T::ALLOWANCE)),
    // Its comment denies something.
    (Absence, 6, |it| it.is_open() && it.prose.own.intersects(T::DENIAL | T::CONSTANCY)),
    // It gives something a chance to happen.
    (Absence, 14, |it| it.is_open() && it.prose.own.contains(T::CHANCE)),
    // A comment or message nearby says what must not happen.
    (Absence, 15, |it| {
        it.is_open()
            && (it.prose.previous | it.prose.own | it.prose.next | it.prose.message)
                .contains(T::PROHIBITION)
    }),
    // Its own comment says so, though something has happened too.
    (Absence, 27, |it| it.wants_news() && !it.is_open() && it.prose.own.contains(T::PROHIBITION)),
    // Or the words at the assertion do.
    (Absence, 13, |it| {
        it.wants_news()
            && !it.is_open()
            && (it.prose.next | it.prose.message).contains(T::PROHIBITION)
    }),
    // The comment on the assertion denies something.
    (Absence, 3, |it| it.is_open() && it.prose.next.intersects(T::DENIAL | T::CONSTANCY)),
    // The title denies something.
    (Absence, 11, |it| it.is_open() && it.prose.title.contains(T::DENIAL)),
    // The title says that something stays.
    (Absence, 4, |it| it.is_open() && it.prose.title.contains(T::CONSTANCY)),
    // The title says either, but may be about a later part of the test.
    (Bet, 4, |it| it.is_open() && it.says_no_change() && it.stage.is_early),
    // The title says either, and the test has done nothing since it last looked.
    (Absence, 7, |it| it.wants_news() && it.says_no_change() && it.acts.fresh.is_empty()),
    // The title, the suite or a name after the pause is about time.
    (Clock, 7, |it| {
        (it.prose.title | it.prose.suite | it.timing.named_after).intersects(TIMED)
            && !it.says_bet()
    }),
    // Something is said to work in the background.
    (Bet, 4, |it| {
        it.wants_news()
            && (it.prose.own | it.prose.next | it.prose.message | it.prose.title)
                .contains(T::BACKGROUND)
    }),
];

/// `can_fail` is whether anything after the pause could, which a bet needs.
pub(super) fn weigh(facts: &Facts, can_fail: bool) -> Purpose {
    let mut weights = [0; 4];
    for (purpose, weight, _) in SIGNS.iter().filter(|(.., holds)| holds(facts)) {
        weights[*purpose as usize] += weight;
    }
    let [other, clock, absence, bet] = weights;
    if can_fail && HEAD_START + bet > other + clock + absence {
        Bet
    } else if facts.looks() && absence >= ENOUGH.max(clock) {
        Absence
    } else if clock >= ENOUGH {
        Clock
    } else {
        Other
    }
}
