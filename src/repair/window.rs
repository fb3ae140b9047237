//! The reads and checks that depend on a sleep, and whether a wait for them would do as well.

use super::Why;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::{Assertion, Expects, FEW, Pause, Step};
use crate::timeouts::Context;
use crate::vocabulary::{Claim, Meaning, words};

/// The statements from a sleep to the last check that follows it with no action between.
#[derive(Default)]
pub(super) struct Window<'a> {
    /// Those that give a variable its value, or take a lock for that.
    pub reads: Vec<Node<'a>>,
    pub checks: Vec<Check<'a>>,
    /// Later checks that something is absent or the same. Only a run can show that they are about a later action.
    pub sequels: Vec<Node<'a>>,
}

pub(super) struct Check<'a> {
    pub statement: Node<'a>,
    /// Nothing for a statement that holds assertions, such as a loop or a call to a helper.
    pub assertion: Option<Assertion<'a>>,
    /// It is about something that an earlier check has seen arrive, or that the sleep cannot affect.
    pub follows: bool,
    /// It reads as one that nothing has happened. Only a run can show that it is about a change.
    pub is_doubtful: bool,
}

/// The names by which code reaches a value: `queue`, `items`, [`ELEMENT`], `0`, `id`.
type Path<'a> = Vec<&'a str>;

const ELEMENT: &str = "[]";

impl<'a> Window<'a> {
    pub(super) fn after(
        cx: &Context<'a>,
        sleep: Node<'a>,
        pauses: &[&Pause<'a>],
    ) -> Result<Self, Why> {
        if let Some(tripwire) = tripwire(cx, sleep) {
            return Err(Why::LosesWindow(tripwire.line()));
        }
        let mut window = Self::default();
        let stop = window.gather(cx, sleep);
        let last = window.checks.last().map(|it| it.statement);
        let last = last.ok_or(stop.clone().unwrap_or(Why::InHelper))?;
        window.reads.retain(|it| it.precedes(last));
        let arrivals = window.sort_checks(cx, pauses[0])?;
        for pause in pauses {
            let steps = pause.after().iter().take_while(|it| !cx.is_barrier(it));
            for later in steps
                .filter(|it| !it.node.precedes(last) && !last.contains(it.node))
                .filter_map(Step::assertion)
            {
                let expects = cx.expects(pause, later);
                if window.is_within(&later, &arrivals) {
                    continue;
                }
                if matches!(expects, Expects::Same | Expects::Nothing) {
                    if !can_be_made_after(cx, later.node, last) {
                        return Err(Why::LosesWindow(later.node.line()));
                    }
                    window.sequels.push(later.node);
                }
                // The sleep may have been for this check too, and the wait cannot make it.
                if let Some(why @ Why::SideEffect(_)) =
                    stop.clone().filter(|_| expects == Expects::Change)
                {
                    return Err(why);
                }
            }
        }
        window.sequels.sort_by_key(|it| it.position());
        window.sequels.dedup();
        Ok(window)
    }

    pub(super) fn last(&self) -> Node<'a> {
        self.checks[self.checks.len() - 1].statement
    }

    /// Takes in statements up to the first that does more than look, and says what is wrong with that one.
    fn gather(&mut self, cx: &Context<'a>, sleep: Node<'a>) -> Option<Why> {
        for statement in sleep.following().filter(|it| !is_aside(cx, *it)) {
            let assertion = assertion_of(cx, statement).filter(|it| !it.incidental);
            let is_check = assertion.is_some()
                || holds_only_checks(cx, statement)
                || checks_through_helper(cx, statement);
            if !is_check && !is_read(cx, statement) {
                return Some(Why::ActionBetween(statement.line()));
            } else if let Some(effect) = cx.side_effect(statement) {
                return Some(Why::SideEffect(effect.line()));
            } else if is_check {
                self.checks.push(Check {
                    statement,
                    assertion,
                    follows: false,
                    is_doubtful: false,
                });
            } else {
                self.reads.push(statement);
            }
        }
        None
    }

    /// Marks the checks that need no waiting for, and gives the paths of what the others see arrive.
    fn sort_checks(&mut self, cx: &Context<'a>, pause: &Pause<'a>) -> Result<Vec<Path<'a>>, Why> {
        let (mut arrivals, mut awaited) = (Vec::new(), Vec::new());
        for index in 0..self.checks.len() {
            let made = assertions(cx, pause, &self.checks[index]);
            let mut follows = !made.is_empty();
            for assertion in made {
                let is_of_read = || {
                    sides(&assertion).flat_map(Node::subtree).any(|it| self.read_of(it).is_some())
                };
                match cx.expects(pause, assertion) {
                    Expects::Regardless => {}
                    Expects::Success if !is_of_read() => {}
                    _ if self.is_within(&assertion, &arrivals)
                        && !lists_snapshot(cx, &assertion) => {}
                    Expects::Time => return Err(Why::ComparesTimes(assertion.node.line())),
                    expects => {
                        follows = false;
                        awaited.push((expects, index));
                        arrivals.extend(
                            self.arrival(cx, &assertion).filter(|_| expects == Expects::Change),
                        );
                    }
                }
            }
            self.checks[index].follows = follows;
        }
        // Alone, a check for nothing is shown to be about a change when the test fails without the sleep.
        awaited.retain(|(expects, _)| *expects != Expects::Success);
        for (expects, index) in &awaited {
            self.checks[*index].is_doubtful |=
                *expects == Expects::Same || *expects == Expects::Nothing && awaited.len() > 1;
        }
        match self.checks.iter().all(|it| it.follows) {
            true => Err(Why::NoCondition(self.checks[0].statement.line())),
            false => Ok(arrivals),
        }
    }

    /// What has come whole once an assertion holds: a list that has its length, an element, or a value.
    fn arrival(&self, cx: &Context<'a>, assertion: &Assertion<'a>) -> Option<Path<'a>> {
        let subject = sides(assertion).find(|it| !cx.is_constant(*it))?;
        let mut path =
            self.path(cx.viewed(subject).filter(|it| !it.is(Kind::Call)).unwrap_or(subject));
        let is_replaced = subject.chain().last().and_then(Node::declaration).is_some_and(|it| {
            it.has(Flags::REASSIGNED) && !self.reads.iter().any(|read| read.contains(it))
        });
        match path.iter().position(|it| *it == ELEMENT) {
            // What grows is not whole.
            Some(_) if matches!(assertion.claim, Some(Claim::AtLeast | Claim::AtMost)) => {
                return None;
            }
            Some(at) => path.truncate(at + 2),
            None if is_replaced && path.len() > 1 => path.truncate(1),
            None if matches!(
                assertion.claim,
                Some(Claim::AtLeast | Claim::AtMost | Claim::Contains)
            ) =>
            {
                return None;
            }
            None => {}
        }
        Some(path).filter(|it| !it.is_empty())
    }

    fn is_within(&self, assertion: &Assertion<'a>, arrivals: &[Path<'a>]) -> bool {
        let parts =
            sides(assertion).flat_map(Node::own_nodes).filter(|it| it.slot() != Slot::Callee);
        let mut paths = parts.map(|it| self.path(it));
        paths.any(|path| arrivals.iter().any(|it| path.starts_with(it)))
    }

    /// A variable of the window stands for what it was read from. A call's arguments are a part of its link.
    fn path(&self, value: Node<'a>) -> Path<'a> {
        let mut links: Vec<_> = value.chain().collect();
        links.reverse();
        let mut path = Path::new();
        for link in links {
            match link.kind() {
                Kind::Name => {
                    match self.read_of(link).and_then(Node::value).filter(|it| !it.contains(link)) {
                        Some(read) => path = self.path(read),
                        None => path.push(link.name()),
                    }
                }
                Kind::This | Kind::Member => path.push(link.name()),
                Kind::Index => path.extend(
                    [ELEMENT]
                        .into_iter()
                        .filter(|_| link.value().is_some_and(|it| it.is(Kind::Number)))
                        .chain(link.value().map(Node::text)),
                ),
                Kind::Call => path.extend(link.arguments().map(Node::text)),
                _ => {}
            }
        }
        path
    }

    /// The statement of the window that last gave a variable its value.
    pub(super) fn read_of(&self, name: Node<'a>) -> Option<Node<'a>> {
        let variable = name.declaration()?;
        let sets = |read: &&Node<'a>| {
            let mut targets = read.child(Slot::Target).into_iter().flat_map(Node::subtree);
            read.precedes(name)
                && targets.any(|it| it == variable || it.declaration() == Some(variable))
        };
        self.reads.iter().rfind(sets).copied()
    }

    /// The reads that some code needs, in order, with the locks that they are made under.
    pub(super) fn reads_for(&self, code: impl IntoIterator<Item = Node<'a>>) -> Vec<Node<'a>> {
        let (mut pending, mut needed): (Vec<_>, Vec<_>) = (code.into_iter().collect(), Vec::new());
        while let Some(code) = pending.pop() {
            for read in code.subtree().filter_map(|it| self.read_of(it)) {
                if !needed.contains(&read) {
                    needed.push(read);
                    pending.push(read);
                }
            }
        }
        self.reads.iter().copied().filter(|it| it.is(Kind::Call) || needed.contains(it)).collect()
    }
}

/// Whether a check only looks, and at nothing that is made or set between an earlier statement and it.
fn can_be_made_after<'a>(cx: &Context<'a>, check: Node<'a>, earlier: Node<'a>) -> bool {
    let is_later =
        |it: Node<'a>| !check.contains(it) && (earlier.precedes(it) || it.has(Flags::REASSIGNED));
    check.parent() == earlier.parent()
        && cx.side_effect(check).is_none()
        && !check.subtree().filter_map(Node::declaration).any(is_later)
}

/// Whether an assertion spells out a list that a getter gives. Unlike a record of calls, which only
/// grows, such a list may have its length before it has its content.
pub(super) fn lists_snapshot<'a>(cx: &Context<'a>, assertion: &Assertion<'a>) -> bool {
    let is_getter = |it: Node<'a>| {
        it.is(Kind::Call)
            && it.argument(0).is_none()
            && it.receiver().is_some()
            && !cx.callee(it).has_meaning()
            && !words().sorts.has(it.called_name())
    };
    let read = |side: Node<'a>| side.chain().last().and_then(|it| cx.latest_value(it));
    let links = sides(assertion).flat_map(|it| [it].into_iter().chain(read(it)));
    sides(assertion).any(|it| it.is(Kind::Array) && it.children().next().is_some())
        && links.flat_map(Node::chain).any(is_getter)
}

/// The assertion that is the whole of a statement.
pub(super) fn assertion_of<'a>(cx: &Context<'a>, statement: Node<'a>) -> Option<Assertion<'a>> {
    let inner = statement.value().filter(|_| statement.is(Kind::Await)).unwrap_or(statement);
    inner.chain().filter_map(|it| cx.assertion(it)).find(|it| it.node == inner)
}

fn sides<'a>(assertion: &Assertion<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    [assertion.subject, assertion.expected].into_iter().flatten()
}

fn assertions<'a>(cx: &Context<'a>, pause: &Pause<'a>, check: &Check<'a>) -> Vec<Assertion<'a>> {
    match check.assertion {
        Some(assertion) => vec![assertion],
        None if check.statement.is(Kind::Call) => pause
            .after()
            .iter()
            .filter(|it| it.node == check.statement)
            .filter_map(Step::assertion)
            .collect(),
        None => check.statement.own_nodes().filter_map(|it| cx.assertion(it)).collect(),
    }
}

/// A callback that was handed out before a sleep, and fails the test if it is ever called.
fn tripwire<'a>(cx: &Context<'a>, sleep: Node<'a>) -> Option<Node<'a>> {
    let earlier = sleep.enclosing(Kind::Function)?.subtree().filter(|it| it.precedes(sleep));
    let mut bodies = earlier
        .filter(|it| it.is(Kind::Function) && it.as_argument().is_some())
        .filter_map(|it| it.child(Slot::Body));
    // One that throws is more often a faulty handler, which the product is to cope with.
    bodies.find(|body| {
        cx.only_fails(*body)
            && body.own_nodes().any(|it| it.receiver().is_some() && cx.calls(it, Meaning::Fail))
    })
}

/// A loop or a branch that makes assertions, and cannot leave the test.
fn holds_only_checks<'a>(cx: &Context<'a>, statement: Node<'a>) -> bool {
    matches!(statement.kind(), Kind::Loop | Kind::If)
        && statement.own_nodes().any(|it| cx.assertion(it).is_some())
        && !statement
            .own_nodes()
            .any(|it| matches!(it.kind(), Kind::Return | Kind::Break | Kind::Continue))
}

fn checks_through_helper<'a>(cx: &Context<'a>, statement: Node<'a>) -> bool {
    statement.is(Kind::Call) && cx.callee(statement).function().is_some_and(|it| cx.asserts(it))
}

/// It gives variables their values, or takes a lock for that.
fn is_read<'a>(cx: &Context<'a>, statement: Node<'a>) -> bool {
    let target =
        statement.child(Slot::Target).filter(|it| !matches!(it.kind(), Kind::Member | Kind::Index));
    matches!(statement.kind(), Kind::Let | Kind::Assign)
        && statement.op() == Op::None
        && target.is_some()
        || cx.calls(statement, Meaning::Lock)
}

/// It logs, or lets a lock go.
fn is_aside<'a>(cx: &Context<'a>, statement: Node<'a>) -> bool {
    let mut calls = statement.subtree().take(FEW).filter(|_| statement.is(Kind::Call));
    cx.calls(statement, Meaning::Log) && cx.side_effect(statement).is_none()
        || calls.any(|it| words().unlocks.has(it.called_name()))
}
