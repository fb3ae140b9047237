//! Promises that only a timer resolves.

use super::delays::Delay;
use crate::model::{Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::vocabulary::{Meaning, words};

impl<'a> Semantics<'a> {
    /// The delay that a promise is, if nothing else resolves it unless the wait is called off.
    pub(super) fn promised(&self, promise: Node<'a>) -> Option<Delay<'a>> {
        let executor = promise.argument(0).filter(|it| it.is(Kind::Function))?;
        let resolve = executor.child(Slot::Param)?.child(Slot::Target)?;
        let mut uses = resolve.uses().filter(|it| !self.is_for_aborting(*it, executor)).peekable();
        let first = *uses.peek()?;
        let (timer, delay) = self.timer_behind(first, executor)?;
        let is_after_timer = |it: Node<'a>| {
            // A failure of the timer is its being called off.
            self.timer_behind(it, executor).is_some_and(|(its, _)| its == timer)
                || it.as_argument().is_some_and(|call| call.chain().any(|link| link == timer))
        };
        let callback = first.enclosing(Kind::Function).filter(|it| *it != executor);
        if !uses.all(is_after_timer)
            || callback.is_some_and(|it| self.observes(first, executor) || self.asserts(it))
        {
            return None;
        }
        let value = timer
            .argument(2)
            .filter(|_| delay.callback().is_some())
            .or_else(|| first.as_callee()?.argument(0));
        let is_own = |it: Node<'a>| {
            it.contains(timer)
                || it.callee() == Some(first)
                || it.argument(0) == Some(first) && self.calls(it, Meaning::Timer)
                || it
                    .outwards()
                    .filter_map(Node::as_argument)
                    .any(|it| it == timer || self.calls(it, Meaning::Timer))
        };
        let has_effect = |it: Node<'a>| {
            matches!(it.kind(), Kind::Call | Kind::Assign)
                && !is_own(it)
                && !self.is_for_aborting(it, executor)
                && !it.outwards().any(|it| self.fails(it))
                && !self.keeps_handle(it, timer)
        };
        let does_more = value.is_some_and(|it| !it.is(Kind::Null) && !it.is(Kind::Bool))
            || executor.subtree().any(has_effect);
        Some(Delay { node: promise, does_more, blocks: false, ..delay })
    }

    /// The timer or sleep in an executor after which a name is called.
    fn timer_behind(&self, name: Node<'a>, executor: Node<'a>) -> Option<(Node<'a>, Delay<'a>)> {
        let only_use = |declaration: Node<'a>| {
            let mut uses = declaration.uses().filter(|it| !self.is_for_aborting(*it, executor));
            uses.next().filter(|_| uses.next().is_none())
        };
        let given = match name.enclosing(Kind::Function).filter(|it| *it != executor) {
            Some(callback) => callback.named_by().and_then(only_use).unwrap_or(callback),
            None => name,
        };
        let given = self.where_used(given);
        let call = given.as_argument()?;
        // One timer may set the next, and the length is then none of theirs.
        if let Some(outer) = call.enclosing(Kind::Function).filter(|it| *it != executor) {
            let row =
                self.callee(call).row(Meaning::Timer).filter(|_| outer.named_by().is_none())?;
            let is_all = outer.own_nodes().all(|it| !it.is(Kind::Call) || call.contains(it));
            let (_, earlier) = self
                .timer_behind(call, executor)
                .filter(|_| is_all && !self.observes(call, executor))?;
            let delay =
                self.library_delay(call, row).filter(|it| !self.is_flush(it)).unwrap_or(earlier);
            return Some((call, Delay { repeats: true, ..delay }));
        }
        if let Some(row) = self.callee(call).row(Meaning::Timer) {
            return Some((call, self.library_delay(call, row).filter(|_| given.index() == 0)?));
        }
        if self.calls(call, Meaning::Then) {
            let sleep = call.receiver().filter(|it| it.is(Kind::Call))?;
            return Some((sleep, Delay::clone(&*self.delay(sleep)?)));
        }
        Some((call, self.timer_through(call, given.index())?))
    }

    /// A call to a function that hands the callback in this position to a timer, and to nothing else.
    fn timer_through(&self, call: Node<'a>, position: usize) -> Option<Delay<'a>> {
        let has_amount = call
            .arguments()
            .any(|it| it.index() != position && !it.is(Kind::Text) && !it.is(Kind::Function));
        let function = has_amount.then(|| self.resolve(call).function())??;
        let mut uses = function.all(Slot::Param).nth(position)?.child(Slot::Target)?.uses();
        let only = uses.next().filter(|_| uses.next().is_none())?;
        let (_, inner) = self.step(|| {
            self.timer_behind(only, function).filter(|_| !self.observes(only, function))
        })?;
        Some(Delay { node: call, route: inner.route.behind(call, function), ..inner })
    }

    /// Whether it takes more than a function's arguments to say if a node is reached.
    fn observes(&self, node: Node<'a>, within: Node<'a>) -> bool {
        let conditions =
            node.outwards().filter(|it| it.is(Kind::If)).filter_map(|it| it.child(Slot::Condition));
        let is_argument = |it: Node<'a>| {
            it.declaration().is_some_and(|it| it.param().is_some() && !within.contains(it))
        };
        conditions.flat_map(Node::subtree).any(|it| match it.kind() {
            Kind::Name => !is_argument(it),
            kind => matches!(kind, Kind::Call | Kind::Member | Kind::This),
        })
    }

    /// Whether a node belongs to calling the wait off, or to not starting it.
    fn is_for_aborting(&self, node: Node<'a>, executor: Node<'a>) -> bool {
        let calls_off = |it: Node<'a>| {
            it.is(Kind::Call) && self.callee(it).is_any(&[Meaning::Abort, Meaning::CancelTimer])
        };
        let is_handler = |it: Node<'a>| match it.kind() {
            Kind::If => it.child(Slot::Condition).is_some_and(|it| self.is_about_aborting(it)),
            // A function that stops the timer is given to what aborts, or is kept under such a name.
            Kind::Function => it.named_by().is_some_and(|name| {
                let is_given = name.uses().any(|it| {
                    it.as_argument().is_some_and(|call| self.calls(call, Meaning::Abort))
                });
                is_given && name.uses().all(|it| it.as_argument().is_none_or(calls_off))
                    || words().aborts.is_word_of(name.name())
            }),
            _ => calls_off(it),
        };
        std::iter::once(node)
            .chain(node.ancestors())
            .take_while(|it| *it != executor)
            .any(is_handler)
    }

    pub(super) fn is_about_aborting(&self, code: Node<'a>) -> bool {
        code.own_nodes().any(|it| {
            matches!(it.kind(), Kind::Name | Kind::Member) && words().aborts.is_word_of(it.name())
        })
    }

    /// `handle.unref()`, where the handle is the timer's.
    fn keeps_handle(&self, node: Node<'a>, timer: Node<'a>) -> bool {
        self.calls(node, Meaning::Same)
            && node.receiver().and_then(|it| self.initialiser(it)) == Some(timer)
    }
}
