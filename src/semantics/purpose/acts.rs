//! What a test does on either side of a pause.

use std::iter::successors;

use super::scene::{Scene, verb};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::{Event, FEW, Step, is_discarded, spelled};
use crate::vocabulary::{Meaning, Topics, words};

/// What the test last did, other than to act.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Assertion,
    Wait,
    Pause,
}

pub(super) struct Acts<'a> {
    pub last_look: Option<Look>,
    /// The calls since that, which the pause follows on.
    pub fresh: Vec<Node<'a>>,
    pub fresh_verbs: Topics,
    pub last_verb: Topics,
    /// The last of them is one that it had made before.
    pub has_repeated: bool,
    pub has_started: bool,
    /// What it has started is a task that serves.
    pub serves: bool,

    /// Nothing in the test so far suggests work that outlives its call.
    pub is_all_done: bool,
    pub has_callback: bool,
    /// The calls between the pause and the first look, without those that read its subject.
    pub interim: Vec<Node<'a>>,
    pub interim_verbs: Topics,
    /// The calls in that span that only fetch something.
    pub lookups: Vec<Node<'a>>,
    /// The calls that read that subject, after the pause.
    pub reads: Vec<Node<'a>>,
    /// The test does again what it did just before the pause.
    pub repeats: bool,
    /// It has only looked since it last acted, and now does one of its earlier acts again.
    pub retries: bool,
    /// It blocks on a call that receives something before it looks.
    pub receives: bool,
    /// It has bound a listener itself, and only left the accepting to a task.
    pub has_bound: bool,
    /// The first thing that it does after the pause is to reach a server.
    pub reaches: bool,
    /// One party subscribes, and after the pause another sends once. No wait makes up for a lost message.
    pub may_miss_message: bool,
    /// The pause is in a task or a callback, and not in the body of its test or helper.
    pub is_in_task: bool,
    pub is_in_mock: bool,
}

impl<'a> Acts<'a> {
    pub(super) fn of(scene: &Scene<'_, 'a>) -> Self {
        let (cx, earlier) = (scene.cx, &scene.earlier_calls);
        let look = scene.before.iter().rev().find_map(|it| Some((it.node, scene.look(it)?)));
        let old = earlier.iter().rposition(|call| look.is_some_and(|(it, _)| !follows(*call, it)));
        let fresh = earlier[old.map_or(0, |it| it + 1)..].to_vec();
        let last_verb = fresh.last().map_or(Topics::empty(), |it| verb(*it));
        let spawns = |it: &Node<'a>| cx.calls(*it, Meaning::Spawn);
        let is_unawaited = |it: &Node<'a>| {
            cx.traits.concurrency == Concurrency::Promises
                && it.parent_if(Kind::Await).is_none()
                && is_discarded(*it)
        };
        let has_callback = earlier.iter().any(|it| it.arguments().any(holds_callback));
        let is_running = || {
            has_callback
                || fresh.iter().any(is_unawaited)
                || earlier.iter().any(spawns)
                || verbs(earlier).contains(Topics::STARTING)
        };

        let first = scene.first_look();
        let later: Vec<_> =
            scene.later().filter(|it| scene.is_own_call(*it)).take(4 * FEW).collect();
        let reads: Vec<_> = first
            .into_iter()
            .flat_map(|it| it.reading.calls())
            .filter(|it| !it.precedes(scene.here))
            .collect();
        let is_interim = |call: &Node<'a>| {
            first.is_none_or(|it| call.precedes(it.assertion.node))
                && !reads.iter().any(|it| it.contains(*call))
                && !Topics::of_start(call.called_name()).contains(Topics::FLUSHING)
                && !scene.only_prepares(*call)
        };
        let (lookups, interim): (Vec<_>, Vec<_>) =
            later.iter().copied().filter(is_interim).partition(|it| only_fetches(*it));
        let is_among = |call: &Node<'a>, calls: &[Node<'a>]| {
            calls.iter().any(|it| it.called_name() == call.called_name())
        };
        let changes = |it: &&Node<'a>| verb(**it).intersects(Topics::SENDING | Topics::STORING);
        Self {
            last_look: look.map(|(_, it)| it),
            fresh_verbs: verbs(&fresh),
            last_verb,
            has_repeated: fresh
                .last()
                .is_some_and(|it| is_among(it, &earlier[..earlier.len() - 1])),
            has_started: last_verb.contains(Topics::STARTING) || fresh.iter().any(spawns),
            serves: fresh
                .iter()
                .rev()
                .take(6)
                .filter(|it| spawns(it))
                .any(|it| Topics::of_names(it.subtree().take(FEW * FEW)).contains(Topics::SERVING)),
            is_all_done: last_verb.contains(Topics::STORING) && !is_running(),
            has_callback,
            interim_verbs: verbs(&interim),
            repeats: interim.iter().any(|it| is_among(it, &fresh[fresh.len().saturating_sub(2)..]))
                || reads.iter().filter(changes).any(|it| is_among(it, &fresh)),
            retries: fresh.is_empty()
                && interim
                    .iter()
                    .chain(reads.iter().filter(changes))
                    .any(|it| it.receiver().is_some() && is_among(it, earlier)),
            receives: interim.iter().chain(&reads).any(|it| receives(*it)),
            has_bound: fresh.iter().any(spawns) && verbs(earlier).contains(Topics::BINDING),
            reaches: later.iter().take(6).any(|it| scene.reaches_server(*it)),
            may_miss_message: first.is_none()
                && !last_verb.contains(Topics::ENDING)
                && scene.receipt().is_some()
                && scene.sends_to_new_subscriber(&fresh, &later),
            is_in_task: scene.is_in_task(),
            is_in_mock: scene.is_in_mock(),
            fresh,
            interim,
            lookups,
            reads,
        }
    }
}

pub(super) fn verbs(calls: &[Node]) -> Topics {
    calls.iter().map(|it| verb(*it)).collect()
}

/// Whether a call comes after a look, or is made on what that look has found.
fn follows(call: Node, look: Node) -> bool {
    look.precedes(call)
        || call.statement() == call && call.receiver().is_some_and(|it| it.contains(look))
}

fn receives(call: Node) -> bool {
    let fills_buffer = words().buffer_reads.has(call.called_name()) && call.argument(0).is_some();
    fills_buffer
        || verb(call).contains(Topics::RECEIVING) && !words().tries.starts(call.called_name())
}

fn only_fetches(call: Node) -> bool {
    Topics::of_start(call.called_name()).contains(Topics::READING)
        && !is_discarded(call)
        && !verb(call).contains(Topics::STORING)
}

fn holds_callback(argument: Node) -> bool {
    let options = argument.children().filter(|_| argument.is(Kind::Object)).filter_map(Node::value);
    options.chain([argument]).any(|it| it.is(Kind::Function))
}

impl<'a> Scene<'_, 'a> {
    fn look(&self, step: &Step<'a>) -> Option<Look> {
        match &step.event {
            _ if step.node == self.here => None,
            Event::Assert(it) => (!self.cx.only_checks_success(it)).then_some(Look::Assertion),
            Event::Wait(_) => (!self.only_finishes_call(step.node)).then_some(Look::Wait),
            _ => self.cx.is_barrier(step).then_some(Look::Pause),
        }
    }

    /// Whether a wait is only a part of an act: the promise of a call, or a helper that takes a while.
    fn only_finishes_call(&self, wait: Node<'a>) -> bool {
        let cx = self.cx;
        let is_helper = |it: Node<'a>| it.is(Kind::Call) && cx.callee(it).function().is_some();
        match wait.value().and_then(|it| cx.initialiser(it)).filter(|_| wait.is(Kind::Await)) {
            Some(promised) => self.is_own_call(promised) && !is_helper(promised),
            None => is_helper(wait) && cx.vocabulary.find(&spelled(wait), Meaning::Wait).is_none(),
        }
    }

    /// Whether a call only fills in a list, or something that was made after the pause.
    fn only_prepares(&self, call: Node<'a>) -> bool {
        let owner = call.receiver().and_then(|it| it.chain().last());
        let is_new =
            |it: Node<'a>| self.cx.latest_value(it).is_some_and(|it| self.here.precedes(it));
        call.receiver().and_then(|it| self.cx.initialiser(it)).is_some_and(|it| it.is(Kind::Array))
            || verb(call).contains(Topics::STORING)
                && is_discarded(call)
                && call.receiver().is_some_and(|it| it.is(Kind::Member))
                && owner.is_some_and(is_new)
    }

    fn reaches_server(&self, call: Node<'a>) -> bool {
        self.cx.callee(call).is_any(&[Meaning::Probe, Meaning::Connect])
            || spelled(call).iter().any(|it| Topics::of(it).contains(Topics::REACHING))
    }

    fn sends_to_new_subscriber(&self, fresh: &[Node<'a>], later: &[Node<'a>]) -> bool {
        let subscribes = |it: &Node| verb(*it).contains(Topics::SUBSCRIBING);
        // A publisher that was declared on a connection stands for that connection.
        let declared_by = |call: &Node<'a>| {
            self.cx.latest_value(call.chain().last()?)?.subtree().find(subscribes)
        };
        let party = |call: Node<'a>| {
            successors(Some(call), declared_by).take(FEW).last()?.chain().last()?.declaration()
        };
        let mut subscribers = fresh.iter().copied().filter(subscribes).filter_map(party);
        let send = || {
            later
                .iter()
                .find(|it| it.receiver().is_some() && it.argument(0).is_some())
                .and_then(|it| party(*it))
        };
        subscribers.any(|it| send().is_some_and(|sender| sender != it))
    }

    /// A method of the test's own that the code under test can call, or that is slow by a setting.
    fn is_in_mock(&self) -> bool {
        let delay = self.pause.delay.node;
        let class = delay
            .enclosing(Kind::Class)
            .filter(|it| !it.contains(self.here) || self.case.is_none());
        let is_suite = |class: &Node| {
            let cases = self.cx.outline().cases.iter();
            cases
                .filter_map(|it| it.node.enclosing(Kind::Class))
                .any(|it| it.is_named(class.name()))
        };
        class.filter(|it| !is_suite(it)).is_some_and(|it| {
            it.child(Slot::Type).is_some()
                || delay.arguments().flat_map(Node::chain).any(|it| it.is(Kind::This))
        })
    }

    fn is_in_task(&self) -> bool {
        let functions = self.here.ancestors().filter(|it| it.is(Kind::Function));
        functions.take_while(|it| *it != self.scope).any(|it| self.is_task(it))
    }

    fn is_task(&self, function: Node<'a>) -> bool {
        let cx = self.cx;
        let in_options = || function.parent_if(Kind::Property)?.parent()?.as_argument();
        let Some(call) = function.as_argument().or_else(in_options) else { return false };
        let is_handed_to_product = || {
            call.as_argument()
                .is_some_and(|it| !cx.callee(it).is_for_testing() && !cx.calls(it, Meaning::Join))
        };
        // A test's last call tends to be a wrapper round the rest of it.
        let last = self.scope.child(Slot::Body).and_then(|it| it.children().last());
        let is_left_behind = |outer| {
            cx.sequence(outer)
                .iter()
                .any(|it| matches!(it.event, Event::Detached(other) if other == function))
        };
        let is_handler = || {
            !function.has(Flags::FUTURE)
                && !cx.callee(call).has_meaning()
                && !call
                    .argument(0)
                    .is_some_and(|title| title.is(Kind::Text) && title.name().contains(' '))
                && !last.is_some_and(|it| it.contains(call))
                && call.enclosing(Kind::Function).is_some_and(is_left_behind)
        };
        cx.calls(call, Meaning::Spawn)
            || cx.calls(call, Meaning::Inline) && is_handed_to_product()
            || is_handler()
    }
}
