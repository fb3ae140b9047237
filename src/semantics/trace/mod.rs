//! Runs through each test with its hooks, keeping track of the clock, to give every delay its role.

mod beside;
pub(super) mod clocks;
pub(super) mod outline;
mod timeless;

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::Role;
use crate::model::{Flags, Kind, Node};
use crate::semantics::Semantics;
use crate::semantics::budget::Budget;
use crate::semantics::purpose::Judgement;
use crate::semantics::summary::delays::Delay;
use crate::semantics::summary::flow::{Event, Step, Steps};
use crate::semantics::summary::jobs::Job;
use crate::semantics::summary::polls::{Ending, Poll};
use crate::semantics::trace::clocks::Clock;
use crate::semantics::trace::outline::Case;
use crate::vocabulary::Meaning;

/// A task's loop with more nodes than this does work, and does not only wait.
const SHORT_LOOP: usize = 40;

#[derive(Default)]
pub(crate) struct Trace<'a> {
    /// Every delay in this file, and those elsewhere that its tests reach. One that is reached in
    /// several ways is here for each.
    pub delays: Vec<(Arc<Delay<'a>>, Role)>,
    pub pauses: Vec<Pause<'a>>,
    /// The polls that wait on a real clock for the test's sake.
    pub polls: Vec<Arc<Poll<'a>>>,
    /// The tests and hooks in which a fake clock is in force at some point.
    pub on_fake_clock: FxHashSet<Node<'a>>,
}

/// A pause, in one of the flows that it holds up.
pub(crate) struct Pause<'a> {
    pub delay: Arc<Delay<'a>>,
    pub steps: Steps<'a>,
    pub index: usize,
    pub(super) judgement: OnceCell<Judgement<'a>>,
}

impl<'a> Pause<'a> {
    /// The steps that lead up to it, as far back as can matter.
    pub(crate) fn before(&self) -> &[Step<'a>] {
        &self.steps[self.index.saturating_sub(Budget::NEAR_STEPS)..self.index]
    }

    pub(crate) fn after(&self) -> &[Step<'a>] {
        let after = &self.steps[self.index + 1..];
        &after[..after.len().min(Budget::NEAR_STEPS)]
    }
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
    cx: &'c Semantics<'a>,
    trace: Trace<'a>,
    /// The clock that a function leaves, for each context that it has run in.
    done: FxHashMap<(Node<'a>, usize, bool, bool), Clock<'a>>,
    reached: FxHashSet<Node<'a>>,
    any_fake_clock: Clock<'a>,
}

impl<'a> Semantics<'a> {
    pub(crate) fn trace(&self) -> &Trace<'a> {
        self.trace.get_or_init(|| {
            let mut run = Run {
                cx: self,
                trace: Trace::default(),
                done: FxHashMap::default(),
                reached: FxHashSet::default(),
                any_fake_clock: None,
            };
            if self.keeps_time() {
                run.file();
            }
            run.trace
        })
    }

    /// Says which fake clock the runner installs before this file runs. It must come before the trace.
    pub(crate) fn start_with(&self, clock: Clock<'a>) {
        _ = self.first_clock.set(clock);
    }

    /// The pauses that are not below the project's minimum.
    pub(crate) fn reportable_pauses(&self) -> impl Iterator<Item = &Pause<'a>> {
        self.trace().pauses.iter().filter(|pause| {
            self.ms(&pause.delay).is_none_or(|ms| ms >= self.project.config.min_delay_ms())
        })
    }
}

impl<'a> Run<'_, 'a> {
    fn file(&mut self) {
        let (cx, root) = (self.cx, self.cx.file.root());
        let mut clock = cx.first_clock.get().copied().flatten();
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
            let only_sleeps = || cx.sleeper(function).is_some() && cx.is_helper(function);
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
        if case.node.is(Kind::Call) {
            clock = cx.callee(case.node).row(Meaning::FakeClock).or(clock);
        }
        let mut hooks = cx.outline().hooks_of(case);
        hooks.retain(|hook| hook.sets_up() && (!case.sets_up() || hook.node.precedes(case.node)));
        hooks.sort_by_key(|hook| hook.kind != Meaning::BeforeAll);
        for hook in &hooks {
            clock = self.function(hook.body, held(clock));
        }
        let after = self.function(case.body, held(clock));
        let sets_clock = || {
            !cx.is_timeless(case.body)
                && cx.summary(case.body).iter().any(|it| matches!(it.event, Event::Clock(Some(_))))
        };
        if clock.is_some() || after.is_some() || sets_clock() {
            self.trace.on_fake_clock.insert(case.node);
        }
        if let Some(hook) = hooks.last().filter(|it| case.is_test() && !cx.is_timeless(it.body)) {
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
            let delay = Arc::clone(delay);
            self.trace.pauses.push(Pause {
                delay,
                steps: ends.into_iter().chain(self.cx.ends(test)).collect(),
                index,
                judgement: OnceCell::new(),
            });
        }
    }

    /// Runs a function, and gives the clock that it leaves.
    fn function(&mut self, function: Node<'a>, mut context: Context<'a>) -> Clock<'a> {
        if context.clock.is_none() && self.cx.is_timeless(function) {
            return None;
        }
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
        let (cx, steps) = (self.cx, self.cx.sequence(function));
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
                Event::Delay(delay, job) => {
                    let matters = context.held || cx.is_checked_after(function, &steps, index);
                    let role = self.role(delay, job, here, matters);
                    if role == Role::Pause {
                        self.trace.pauses.push(Pause {
                            delay: Arc::clone(delay),
                            steps: Arc::clone(&steps),
                            index,
                            judgement: OnceCell::new(),
                        });
                    }
                    self.trace.delays.push((Arc::clone(delay), role));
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
        job: &Job<'a>,
        context: Context<'a>,
        matters: bool,
    ) -> Role {
        if self.cx.governs(context.clock, delay) {
            return Role::Virtual;
        }
        let is_flush = self.cx.is_flush(delay);
        match job {
            Job::PollStep(poll) => {
                // A task or a mock that acts on each turn is at work, whatever it checks afterwards.
                let is_in_closure = poll.site.enclosing(Kind::Function).is_some_and(|it| {
                    it.has(Flags::CLOSURE)
                        && (it.named_by().is_none()
                            || it.enclosing(Kind::Function).is_some()
                                && self.cx.calls_of(it).iter().all(|it| self.cx.is_in_task(*it)))
                });
                let is_at_work = !context.held
                    && (is_in_closure || poll.ending == Ending::Never)
                    && self.cx.produces(poll.body, &poll.step);
                let is_serving = !context.held && is_in_closure && poll.keeps_going();
                if !context.bounded
                    && !is_serving
                    && self.waits_for_test(poll, matters && !is_at_work)
                {
                    self.trace.polls.push(Arc::clone(poll));
                }
                if is_flush { Role::Yield } else { Role::PollStep }
            }
            _ if is_flush => Role::Yield,
            Job::Guard => Role::Guard,
            Job::Holds if self.cx.is_in_retried_callback(delay.node) => Role::PollStep,
            Job::Holds if delay.route.first_call().is_some() && self.cx.is_under_test(delay) => {
                Role::Fixture
            }
            Job::Holds if matters || delay.callback().is_some() => Role::Pause,
            Job::Holds | Job::Fixture => Role::Fixture,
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
