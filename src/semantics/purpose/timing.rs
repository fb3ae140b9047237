//! How a pause's length stands to the durations that its test has set, and to the clock.

use super::acts::Acts;
use super::scene::{Scene, is_in_matcher};
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::{Env, FEW, parse_duration};
use crate::vocabulary::{Meaning, Topics};

/// A bare number below this is as likely a count as a duration.
const LEAST_BARE_MS: f64 = 10.0;

#[derive(Default)]
pub(super) struct Timing {
    pub ms: Option<f64>,
    /// What the durations that the pause outlasts, or is made from, are named as.
    pub outlasts: Topics,
    /// The same for those that it falls a little short of.
    pub falls_short: Topics,
    /// The code under test was given about as long, or the very same value, under no telling name.
    pub is_alike: bool,
    /// The pause is only just longer than that.
    pub is_just_over: bool,
    /// It was given a little more or a little less.
    pub is_near_given: bool,

    /// What the names before the pause are about, and those after it.
    pub named_before: Topics,
    pub named_after: Topics,
    /// The test notes the time right beside the pause.
    pub marks_time: bool,
    /// It gives the present time to the code under test.
    pub passes_time: bool,
}

impl Timing {
    pub(super) fn of<'a>(scene: &Scene<'_, 'a>, acts: &Acts<'a>) -> Self {
        let cx = scene.cx;
        let mut timing = Self { ms: cx.ms(&scene.pause.delay), ..Self::default() };
        let hooks = scene.case.map(|it| cx.outline().hooks_of(it)).unwrap_or_default();
        let set_up = || {
            let hooks = hooks.iter().filter(|it| it.sets_up());
            scene.earlier().chain(hooks.flat_map(|it| cx.round(it.body, it.body)))
        };
        timing.add_own_length(scene);
        set_up().for_each(|it| timing.add_setting(scene, it));

        let is_testing = |it: &Node<'a>| it.as_callee().is_some_and(|call| !scene.may_set(call));
        timing.named_before = Topics::of_names(set_up().filter(|it| !is_testing(it)));
        timing.named_after = Topics::of_names(scene.later());

        let is_now = |it: Node<'a>| cx.calls(it, Meaning::Now) && it.arguments().next().is_none();
        let mut beside =
            scene.previous_statement().into_iter().chain(scene.here.statement().following().next());
        timing.marks_time = beside.any(|it| {
            matches!(it.kind(), Kind::Let | Kind::Assign)
                && it.value().is_some_and(|it| it.chain().any(is_now))
        });
        let mut given = scene
            .earlier_calls
            .iter()
            .chain(&acts.interim)
            .chain(&acts.reads)
            .flat_map(|it| it.arguments())
            .flat_map(Node::own_nodes);
        timing.passes_time = given
            .any(|it| is_now(it) && it.as_receiver().is_none_or(|it| cx.calls(it, Meaning::Sum)));
        timing
    }

    fn add_own_length<'a>(&mut self, scene: &Scene<'_, 'a>) {
        let (cx, delay) = (scene.cx, &scene.pause.delay);
        let is_length = |it: &Node<'a>| {
            !it.is(Kind::Function)
                && scene.here.contains(*it)
                && it.declaration().is_none_or(|it| it.param().is_none())
        };
        let calls = delay.route.calls().chain([delay.sleep, scene.here]);
        let parts: Vec<_> =
            calls.flat_map(Node::arguments).filter(is_length).flat_map(Node::own_nodes).collect();
        let values = parts.iter().filter_map(|it| cx.initialiser(*it)).flat_map(Node::own_nodes);
        self.outlasts = Topics::of_names(
            parts.iter().copied().chain(values).filter(|it| it.slot() != Slot::Callee),
        );
        let is_setting = |name: Node<'a>| {
            let mut holders = name.outwards();
            scene.scope.contains(name)
                && name.outwards().all(|it| !it.is(Kind::Call) || cx.delay(it).is_none())
                && holders.any(|it| {
                    matches!(it.kind(), Kind::Property | Kind::Assign)
                        || it.is(Kind::Call) && scene.may_set(it)
                })
        };
        let is_shared = |part: &Node<'a>| match part.kind() {
            Kind::Name => {
                part.declaration().is_some_and(|it| it.uses().take(2 * FEW).any(is_setting))
            }
            Kind::Member if part.as_callee().is_none() => part
                .chain()
                .last()
                .and_then(Node::declaration)
                .is_some_and(|it| !it.has(Flags::IMPORTED)),
            _ => false,
        };
        self.is_alike = !self.outlasts.contains(Topics::PERIOD) && parts.iter().any(is_shared);
    }

    /// Takes note of a node, if it is a duration that is given to something.
    fn add_setting<'a>(&mut self, scene: &Scene<'_, 'a>, value: Node<'a>) {
        let cx = scene.cx;
        let Some((length, is_bare)) = scene.duration(value) else { return };
        let is_deadline =
            value.op() == Op::Add && cx.reads_clock(value) || cx.calls(value, Meaning::Sum);
        let named =
            scene.named_as(value) | if is_deadline { Topics::LIFETIME } else { Topics::empty() };
        let Some(ms) = self.ms else { return self.outlasts |= named };
        if length <= ms {
            self.outlasts |= named;
        } else if length <= 3.0 * ms {
            self.falls_short |= named;
        }
        let is_duration = !is_bare || !cx.traits.has_durations && length >= LEAST_BARE_MS;
        let is_given =
            is_duration && value.slot() == Slot::Argument && !named.contains(Topics::PERIOD);
        self.is_alike |= is_given && (ms / 4.0..=ms).contains(&length);
        self.is_just_over |= is_duration
            && !named.contains(Topics::PERIOD)
            && value.slot() != Slot::Value
            && length < ms
            && ms <= 1.5 * length;
        self.is_near_given |= is_given && (ms / 4.0..=2.0 * ms).contains(&length);
    }
}

impl<'a> Scene<'_, 'a> {
    /// Whether a call's arguments may reach the code under test.
    fn may_set(&self, call: Node<'a>) -> bool {
        let cx = self.cx;
        !cx.callee(call).is_for_testing() && !is_in_matcher(cx, call) && cx.delay(call).is_none()
    }

    /// The length of what an option, a variable or a call is given, and whether that is a bare number.
    fn duration(&self, value: Node<'a>) -> Option<(f64, bool)> {
        let may_be = matches!(
            value.kind(),
            Kind::Number | Kind::Name | Kind::Call | Kind::Binary | Kind::Member | Kind::Text
        );
        let holder = value.parent().filter(|_| may_be)?;
        let is_given = match (holder.kind(), value.slot()) {
            (Kind::Property, _) => holder.parent()?.as_argument().is_none_or(|it| self.may_set(it)),
            (Kind::Let | Kind::Assign, Slot::Value) => true,
            (Kind::Call, Slot::Argument) => self.may_set(holder),
            _ => self.cx.calls(value, Meaning::Sum),
        };
        if value.is(Kind::Text) {
            let has_unit = is_given && value.name().ends_with(char::is_alphabetic);
            return Some((parse_duration(Some(value.name()).filter(|_| has_unit)?)?, false));
        }
        let known = is_given.then(|| self.cx.values.within(value, &Env::EMPTY))?;
        let length = self.cx.values.as_number(&known, Some(0.0)).filter(|it| *it > 0.0)?;
        Some((length, known.node_if(Kind::Number).is_some()))
    }

    /// What the option, variable or call that takes a value is named as.
    fn named_as(&self, value: Node<'a>) -> Topics {
        let Some(holder) = value.parent() else { return Topics::empty() };
        let path = holder.receiver().filter(|it| it.has(Flags::NAMESPACE));
        let names = [
            Some(holder),
            holder.child(Slot::Target),
            holder.callee(),
            path,
            value.as_argument().and(Some(value)),
        ];
        Topics::of_names(names.into_iter().flatten())
    }
}
