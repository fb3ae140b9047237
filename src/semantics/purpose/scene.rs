//! What surrounds a pause: what the test did before it, and what it does and checks afterwards.

use super::outlook::{Check, Outlook};
use crate::model::{Kind, Node, Slot};
use crate::semantics::{Case, Event, Pause, Semantics, Step};
use crate::vocabulary::{Meaning, Topics, words};

/// Calls that look, convert or arrange, and set nothing going.
const IDLE: [Meaning; 10] = {
    use Meaning::*;
    [View, Unwrap, Lock, Now, Promise, Collection, Inline, Then, Join, Inert]
};

pub(super) struct Scene<'s, 'a> {
    pub cx: &'s Semantics<'a>,
    pub pause: &'s Pause<'a>,
    /// The delay, or the call that leads to it.
    pub here: Node<'a>,
    pub case: Option<&'s Case<'a>>,
    /// The test's body, or the helper's.
    pub scope: Node<'a>,
    pub before: &'s [Step<'a>],
    /// The next wait or pause.
    pub barrier: Option<Step<'a>>,
    /// The assertions before that.
    pub checks: Vec<Check<'a>>,
    /// They come after that wait, which only joins work that the test has stopped.
    pub looks_after_join: bool,
    /// The test's [own calls](Self::is_own_call) before the pause, in the order in which they run.
    pub earlier_calls: Vec<Node<'a>>,
}

impl<'s, 'a> Scene<'s, 'a> {
    pub(super) fn new(cx: &'s Semantics<'a>, pause: &'s Pause<'a>) -> Self {
        let here = pause.steps[pause.index].node;
        let case = cx.outline().runner_of(here);
        let outermost = || here.ancestors().filter(|it| it.is(Kind::Function)).last();
        let scope = case.map(|it| it.body).or_else(outermost).unwrap_or(here.file.root());
        let (before, checks, earlier_calls) = (pause.before(), Vec::new(), Vec::new());
        let mut scene = Self {
            cx,
            pause,
            here,
            case,
            scope,
            before,
            barrier: None,
            checks,
            looks_after_join: false,
            earlier_calls,
        };
        scene.earlier_calls = scene.earlier().filter(|it| scene.is_own_call(*it)).collect();
        scene.earlier_calls.sort_by_key(|it| it.span().end);
        match pause.delay.callback() {
            Some(callback) => {
                scene.follow(&cx.function(callback).map(|it| cx.sequence(it)).unwrap_or_default())
            }
            None => scene.follow(pause.after()),
        }
        scene
    }

    /// The code before the pause, callbacks too.
    pub(super) fn earlier(&self) -> impl Iterator<Item = Node<'a>> {
        self.cx.round(self.scope, self.here).filter(|it| it.precedes(self.here))
    }

    pub(super) fn previous_statement(&self) -> Option<Node<'a>> {
        let block = self.here.statement().parent();
        self.earlier().filter(|it| it.parent() == block).last()
    }

    /// The code from the pause to the next wait.
    pub(super) fn later(&self) -> impl Iterator<Item = Node<'a>> {
        let (callback, end) =
            (self.pause.delay.callback(), self.barrier.as_ref().map(|it| it.node));
        let follows = move |node| callback.map_or(self.here.precedes(node), |it| it.contains(node));
        self.cx
            .round(self.scope, self.here)
            .filter(move |it| follows(*it) && end.is_none_or(|end| it.precedes(end)))
    }

    /// The first assertion that looks at what the pause has led to.
    pub(super) fn first_look(&self) -> Option<&Check<'a>> {
        self.checks.iter().find(|it| it.looks())
    }

    /// What could fail before the next wait: the most telling assertion, or else an unwrapped result.
    pub(super) fn stake(&self) -> Option<Node<'a>> {
        let function = self.here.enclosing(Kind::Function);
        let unwraps = |it: &Node<'a>| {
            (it.is(Kind::Propagate) || self.cx.calls(*it, Meaning::Unwrap))
                && it.enclosing(Kind::Function) == function
        };
        let first_positive = self.checks.iter().find(|it| it.outlook >= Outlook::Failure);
        let check = first_positive.or_else(|| self.checks.iter().rev().max_by_key(|it| it.outlook));
        check.map(|it| it.assertion.node).or_else(|| self.later().find(unwraps))
    }

    /// The wait that comes next, if that is not another pause.
    pub(super) fn receipt(&self) -> Option<Node<'a>> {
        self.barrier.as_ref().filter(|it| matches!(it.event, Event::Wait(_))).map(|it| it.node)
    }

    /// Whether a node is a call in the flow that the pause holds up, and is not a part of testing.
    pub(super) fn is_own_call(&self, node: Node<'a>) -> bool {
        let cx = self.cx;
        if !node.is(Kind::Call) || node.slot() == Slot::Attribute {
            return false;
        }
        let runs_in_line = |function: Node<'a>| {
            let holder = function.as_argument().map(|it| cx.callee(it));
            self.pause.delay.callback() == Some(function)
                || holder
                    .is_some_and(|it| it.is_any(&[Meaning::Inline, Meaning::Then, Meaning::Join]))
        };
        let only_checks = |step: &Step<'a>| match &step.event {
            Event::Assert(it) => !cx.only_checks_success(it),
            Event::Act => is_in_matcher(cx, step.node),
            event => matches!(event, Event::Delay(..)),
        };
        let callee = cx.callee(node);
        let functions = node.ancestors().take_while(|it| !it.contains(self.here));
        !callee.is_for_testing()
            && !callee.is_any(&IDLE)
            && !words().deferrals.has(node.called_name())
            && !words().unlocks.has(node.called_name())
            && !is_in_matcher(cx, node)
            && callee.function().is_none_or(|it| cx.as_named(node).is_none() || !cx.asserts(it))
            && functions.filter(|it| it.is(Kind::Function)).all(runs_in_line)
            && callee
                .function()
                .map(|it| cx.summary(it))
                .is_none_or(|it| it.is_empty() || !it.iter().all(only_checks))
    }

    /// Whether a node is a call whose name says that it is there to make an assertion.
    pub(super) fn is_named_as_check(&self, node: Node<'a>) -> bool {
        let topics = Topics::of_start(node.called_name());
        topics.contains(Topics::CHECKING) && self.cx.callee(node).function().is_some()
            || words().comparisons.ends(node.called_name())
            || topics.contains(Topics::ASSERTING)
                && node.argument(0).is_some()
                && !self.cx.callee(node).has_meaning()
                && !is_in_matcher(self.cx, node)
    }

    /// Whether a step does something, other than to sleep or check through a helper.
    pub(super) fn acts(&self, step: &Step<'a>) -> bool {
        matches!(step.event, Event::Act | Event::Helper(_))
            && (!step.node.is(Kind::Call) || step.node.chain().any(|it| self.is_own_call(it)))
    }
}

/// Whether a call is a link of a chain such as `expect(…).toBe(…)` or `….should.equal(…)`.
pub(super) fn is_in_matcher<'a>(cx: &Semantics<'a>, call: Node<'a>) -> bool {
    call.chain().any(|it| {
        cx.calls(it, Meaning::Expect) || it.is(Kind::Member) && words().chain_starts.has(it.name())
    })
}

/// What a call's name says that it does.
pub(super) fn verb(call: Node) -> Topics {
    match call.called_name() {
        name if words().sends.has(name) => Topics::SENDING,
        name => Topics::of(name),
    }
}
