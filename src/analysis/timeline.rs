//! Runs through each test with its hooks, keeping track of the clock, to give every delay its role.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use super::clocks::Clock;
use super::delays::Delay;
use super::flow::{Event, Step, Steps};
use super::outline::Case;
use super::polls::{Ending, Poll};
use super::purpose::Purpose;
use crate::finding::Role;
use crate::model::{Flags, Kind, Node};
use crate::vocabulary::Meaning;

/// A task's loop with more nodes than this does work, and does not only wait.
const SHORT_LOOP: usize = 40;

#[derive(Default)]
pub(crate) struct Timeline<'a> {
    /// Every delay in this file, and those elsewhere that its tests reach. One that is reached in
    /// several ways is here for each.
    pub delays: Vec<(Rc<Delay<'a>>, Role)>,
    pub pauses: Vec<Pause<'a>>,
    /// The polls that wait on a real clock for the test's sake.
    pub polls: Vec<Rc<Poll<'a>>>,
    /// The tests and hooks in which a fake clock is in force at some point.
    pub on_fake_clock: FxHashSet<Node<'a>>,
}

/// A pause, in one of the flows that it holds up.
pub(crate) struct Pause<'a> {
    pub delay: Rc<Delay<'a>>,
    pub steps: Steps<'a>,
    pub index: usize,
}

/// The circumstances in which a function runs.
#[derive(Clone, Copy)]
struct Context<'a> {
    clock: Clock<'a>,
    /// A test or hook is waiting for it.
    held: bool,
    bounded: bool,
}

struct Run<'c, 'a> {
    cx: &'c Analysis<'a>,
    timeline: Timeline<'a>,
    /// The clock that a function leaves, for each context that it has run in.
    done: FxHashMap<(Node<'a>, usize, bool, bool), Clock<'a>>,
    reached: FxHashSet<Node<'a>>,
    any_fake_clock: Clock<'a>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn timeline(&self) -> &Timeline<'a> {
        self.timeline.get_or_init(|| {
            let mut run = Run {
                cx: self,
                timeline: Timeline::default(),
                done: FxHashMap::default(),
                reached: FxHashSet::default(),
                any_fake_clock: None,
            };
            run.file();
            run.timeline
        })
    }

    /// The pauses that are not below the project's minimum.
    pub(crate) fn reportable_pauses(&self) -> impl Iterator<Item = &Pause<'a>> {
        self.timeline().pauses.iter().filter(|pause| {
            self.ms(&pause.delay).is_none_or(|ms| ms >= self.project.config.min_delay_ms)
        })
    }
}

impl<'a> Run<'_, 'a> {
    fn file(&mut self) {
        let (cx, root) = (self.cx, self.cx.file.root());
        let mut clock = cx.configured_clock();
        if cx.is_test_code(root) {
            clock = self.function(
                root,
                Context { clock, held: cx.outline().declares_tests(), bounded: false },
            );
        }
        for case in &cx.outline().cases {
            let runs_in_line = cx.calls(case.node, Meaning::Inline) && case.parent.is_some();
            if case.kind != Meaning::Suite && !runs_in_line && !self.reached.contains(&case.node) {
                self.case(case, clock);
            }
        }
        // Nothing says when the remaining functions run, so any fake clock in the file may be in force.
        for function in cx.nodes(Kind::Function) {
            let is_in_line = || {
                function.has(Flags::CLOSURE) && function.named_by().is_none()
                    || function.as_argument().is_some()
            };
            let only_sleeps = || cx.sleep_helper(function).is_some() && cx.is_helper(function);
            if !(self.reached.contains(&function) || is_in_line() || only_sleeps()) {
                self.function(
                    function,
                    Context { clock: self.any_fake_clock, held: false, bounded: false },
                );
            }
        }
    }

    fn case(&mut self, case: &Case<'a>, mut clock: Clock<'a>) {
        let cx = self.cx;
        self.reached.insert(case.node);
        let held = |clock| Context { clock, held: true, bounded: false };
        let mut hooks = cx.outline().hooks_of(case);
        hooks.retain(|hook| hook.sets_up() && (!case.sets_up() || hook.node.precedes(case.node)));
        hooks.sort_by_key(|hook| hook.kind != Meaning::BeforeAll);
        for hook in &hooks {
            clock = self.function(hook.body, held(clock));
        }
        let after = self.function(case.body, held(clock));
        let sets_clock =
            cx.flow(case.body).iter().any(|step| matches!(step.event, Event::Clock(Some(_))));
        if clock.is_some() || after.is_some() || sets_clock {
            self.timeline.on_fake_clock.insert(case.node);
        }
        if let Some(hook) = hooks.last().filter(|_| case.is_test()) {
            self.continue_into(hook.body, case.body, clock);
        }
    }

    /// A pause at the end of a set-up hook is followed by the start of the test.
    fn continue_into(&mut self, hook: Node<'a>, test: Node<'a>, clock: Clock<'a>) {
        let ends = self.cx.ends(hook);
        let Some(index) = ends.iter().rposition(|step| self.cx.is_barrier(step)) else { return };
        if let Event::Delay(delay, _) = &ends[index].event
            && !self.cx.governs(clock, delay)
        {
            let delay = Rc::clone(delay);
            self.timeline.pauses.push(Pause {
                delay,
                steps: ends.into_iter().chain(self.cx.ends(test)).collect(),
                index,
            });
        }
    }

    /// Runs a function, and gives the clock that it leaves.
    fn function(&mut self, function: Node<'a>, mut context: Context<'a>) -> Clock<'a> {
        let key = (
            function,
            context.clock.map_or(0, |it| std::ptr::from_ref(it).addr()),
            context.held,
            context.bounded,
        );
        if let Some(&clock) = self.done.get(&key) {
            return clock;
        }
        self.done.insert(key, context.clock);
        self.reached.insert(function);
        let steps = self.cx.sequence(function);
        let last_assertion = steps.iter().rposition(Step::asserts);
        for (index, step) in steps.iter().enumerate() {
            let here = Context { bounded: context.bounded || step.bounded, ..context };
            match &step.event {
                Event::Clock(clock) => {
                    (context.clock, self.any_fake_clock) = (*clock, clock.or(self.any_fake_clock))
                }
                Event::Helper(helper) => context.clock = self.function(*helper, here),
                Event::Detached(other) => {
                    _ = self.function(*other, Context { held: false, ..here })
                }
                Event::Case if function.is(Kind::Function) => {
                    if let Some(case) = self.cx.outline().case(step.node).filter(|it| {
                        it.parent.is_some_and(|it| self.cx.outline().runner_of(it).is_some())
                    }) {
                        self.case(case, context.clock);
                    }
                }
                Event::Delay(delay, purpose) => {
                    let matters = context.held || last_assertion.is_some_and(|last| index < last);
                    let role = self.role(delay, purpose, here, matters);
                    if role == Role::Pause {
                        self.timeline.pauses.push(Pause {
                            delay: Rc::clone(delay),
                            steps: Rc::clone(&steps),
                            index,
                        });
                    }
                    self.timeline.delays.push((Rc::clone(delay), role));
                }
                _ => {}
            }
        }
        self.done.insert(key, context.clock);
        context.clock
    }

    fn role(
        &mut self,
        delay: &Delay<'a>,
        purpose: &Purpose<'a>,
        context: Context<'a>,
        matters: bool,
    ) -> Role {
        if self.cx.governs(context.clock, delay) {
            return Role::Virtual;
        }
        let is_zero = self.cx.ms(delay) == Some(0.0);
        match purpose {
            Purpose::PollStep(poll) => {
                if !context.bounded && !is_zero && self.waits_for_test(poll, matters) {
                    self.timeline.polls.push(Rc::clone(poll));
                }
                if is_zero { Role::Yield } else { Role::PollStep }
            }
            _ if is_zero => Role::Yield,
            Purpose::Guard => Role::Guard,
            Purpose::Holds if matters || delay.callback().is_some() => Role::Pause,
            Purpose::Holds | Purpose::Fixture => Role::Fixture,
        }
    }

    /// A mock or a producer loops until it is told to stop; that is not a test waiting.
    fn waits_for_test(&self, poll: &Poll<'a>, matters: bool) -> bool {
        let owner = poll
            .site
            .ancestors()
            .filter(|it| it.is(Kind::Function))
            .find(|it| *it != poll.body && it.named_by().is_some());
        let is_helper = owner.or(Some(poll.body)).is_some_and(|it| {
            it.is(Kind::Function) && self.cx.is_helper(it) && self.cx.declares(it).is_none()
        });
        let in_flow = poll.site.enclosing(Kind::Function) == owner || poll.site != poll.body;
        let is_task = poll
            .site
            .enclosing(Kind::Function)
            .and_then(|it| it.outwards().find_map(Node::as_argument))
            .is_some_and(|call| {
                self.cx.calls(call, Meaning::Spawn) && poll.body.subtree().nth(SHORT_LOOP).is_none()
            });
        let only_waits = (is_helper && in_flow || is_task || poll.ending == Ending::Fails)
            && !self.cx.produces(poll.body, &poll.step);
        poll.ending != Ending::Watches && (matters || poll.site != poll.body || only_waits)
    }
}
