//! Whether an assertion after a pause is a bet on that pause being long enough.

use super::Analysis;
use super::assertions::Assertion;
use super::flow::{Event, Step};
use super::timeline::Pause;
use crate::model::{Kind, Node, Op, Slot};
use crate::vocabulary::{Claim, Meaning};

/// How many steps before a pause are searched for what an assertion repeats.
const LOOK_BACK: usize = 60;

/// How the names of recorded times end.
const STAMP_ENDINGS: [&str; 9] =
    ["edAt", "ed_at", "imestamp", "mtime", "mtimeMs", "ModTime", "odified", "lastUse", "lastSeen"];

impl<'a> Analysis<'a> {
    /// The first assertion that would fail if the pause were too short.
    pub(crate) fn bet_on(&self, pause: &Pause<'a>) -> Option<Assertion<'a>> {
        let here = pause.steps[pause.index].node;
        let before = &pause.steps[pause.index.saturating_sub(LOOK_BACK)..pause.index];
        let callback = pause
            .delay
            .callback()
            .map(|it| self.function(it).map(|it| self.sequence(it)).unwrap_or_default());
        let after = callback.as_deref().unwrap_or(&pause.steps[pause.index + 1..]);
        let reachable = after.iter().filter(|step| !excludes(here, step.node));
        let assertions = reachable.take_while(|step| !self.is_barrier(step)).filter_map(|step| {
            match step.event {
                Event::Assert(assertion) => Some(assertion),
                _ => None,
            }
        });
        let assertions: Vec<_> = assertions.take(LOOK_BACK).collect();
        if assertions.iter().any(|it| self.compares_timestamps(it)) {
            return None;
        }
        let bet = assertions.into_iter().find(|it| self.could_poll(it, here, before))?;
        (!self.outlasts_lifetime(pause, &bet)).then_some(bet)
    }

    fn could_poll(&self, assertion: &Assertion<'a>, pause: Node<'a>, before: &[Step<'a>]) -> bool {
        let Some(subject) = assertion.subject else { return true };
        if assertion.is_input_check()
            && !assertion.node.enclosing(Kind::Function).is_some_and(|it| it.contains(pause))
        {
            return false;
        }
        let is_time = self.reads_clock(subject)
            && (assertion.claim != Some(Claim::Equal)
                || subject.own_nodes().any(|it| self.calls(it, Meaning::Now)));
        let is_gap = || self.initialiser(subject).unwrap_or(subject).op() == Op::Subtract;
        let measures = || {
            pause
                .enclosing(Kind::Function)
                .is_some_and(|it| it.near(pause, 400).any(|it| self.calls(it, Meaning::Now)))
        };
        let is_time = is_time
            || matches!(assertion.claim, Some(Claim::AtLeast | Claim::AtMost))
                && is_gap()
                && measures();
        if is_time
            || self.checks_own_input(subject, pause)
            || self.repeats(assertion, before)
            || self.compares_with_snapshot(assertion, pause)
            || self.was_read_before(subject, pause)
        {
            return false;
        }
        if self.keeps_first_value(assertion) {
            return false;
        }
        !self.says_nothing_happened(assertion) || self.was_filled(assertion, before)
    }

    /// A pause before such a comparison is there to move the clock on, which it always does.
    fn compares_timestamps(&self, assertion: &Assertion<'a>) -> bool {
        let is_stamp_name = |name: &str| STAMP_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let is_stamp = |side: Node<'a>| {
            side.chain()
                .chain(self.initialiser(side).into_iter().flat_map(Node::chain))
                .any(|it| is_stamp_name(it.name()))
        };
        let is_reading = |side: Node<'a>| {
            side.is(Kind::Name) && first_value(side).is_some_and(|it| self.calls(it, Meaning::Now))
        };
        let compares =
            matches!(assertion.claim, Some(Claim::Equal | Claim::AtLeast | Claim::AtMost));
        let sides = assertion
            .subject
            .zip(assertion.expected)
            .filter(|(_, expected)| compares && !expected.is_literal());
        sides.is_some_and(|(subject, expected)| {
            is_stamp(subject) || is_reading(expected) && !self.reads_clock(subject)
        })
    }

    /// A handler that checks the request it was given is not waiting for anything.
    fn checks_own_input(&self, subject: Node<'a>, pause: Node<'a>) -> bool {
        let handler = pause
            .enclosing(Kind::Function)
            .filter(|it| it.as_argument().is_some_and(|call| self.declares(call).is_none()));
        let param = subject.chain().last().and_then(Node::declaration).and_then(Node::param);
        handler.is_some()
            && param.and_then(Node::parent) == handler
            && subject.chain().all(|it| !it.is(Kind::Call))
    }

    pub(super) fn says_nothing_happened(&self, assertion: &Assertion<'a>) -> bool {
        let expects_nothing = || assertion.expected.is_some_and(|it| self.is_nothing(it));
        match assertion.claim {
            Some(Claim::Holds | Claim::Contains) => assertion.negated,
            Some(Claim::Called) => assertion.negated != expects_nothing(),
            Some(Claim::Empty) => !assertion.negated,
            Some(Claim::Equal | Claim::Size) if assertion.negated => {
                !expects_nothing() && assertion.expected.is_some_and(Node::is_literal)
            }
            Some(Claim::Equal | Claim::Size) => {
                expects_nothing() || self.is_failed_probe(assertion)
            }
            Some(Claim::AtMost) => !assertion.negated,
            Some(Claim::Fails) => assertion.negated || self.is_failed_probe(assertion),
            _ => self.is_failed_probe(assertion),
        }
    }

    /// `try_recv().is_err()`, however it is spelled.
    fn is_failed_probe(&self, assertion: &Assertion<'a>) -> bool {
        let probes = assertion.subject.is_some_and(|it| {
            self.calls(it, Meaning::Probe) && it.parent_if(Kind::Await).is_none()
        });
        probes
            && (assertion.claim == Some(Claim::Fails)
                || assertion.expected.is_some_and(|it| it.called_name() == "Err"))
    }

    pub(super) fn is_nothing(&self, expected: Node<'a>) -> bool {
        self.values.of(expected).node().is_some_and(|it| match it.kind() {
            Kind::Number => it.name() == "0",
            Kind::Text => it.name().is_empty(),
            // A list that is named here is filled elsewhere.
            Kind::Array | Kind::Object => it == expected && it.children().next().is_none(),
            Kind::Call => {
                it == expected && self.calls(it, Meaning::Collection) && it.argument(0).is_none()
            }
            _ => false,
        })
    }

    /// What an assertion looks at, through a variable that only holds a reading.
    fn reading(&self, subject: Node<'a>) -> Node<'a> {
        let read = self.initialiser(subject).filter(|it| {
            matches!(it.kind(), Kind::Call | Kind::Member | Kind::Await)
                && it.receiver().or(it.value()).is_some()
        });
        // A variable that is handed on, as a spy is, is a thing of its own and not a reading.
        let is_handed_on = |it: Node<'a>| {
            it.slot() == Slot::Value
                || it.as_argument().is_some_and(|call| self.assertion(call).is_none())
        };
        let read = read
            .filter(|_| {
                !subject.declaration().is_some_and(|it| it.uses().take(8).any(is_handed_on))
            })
            .unwrap_or(subject);
        if read.is(Kind::Await) { read.value().unwrap_or(read) } else { read }
    }

    /// The collection itself, where the subject is its size.
    fn whole(&self, subject: Node<'a>) -> Node<'a> {
        let subject = self.reading(subject);
        self.viewed(subject).unwrap_or(subject)
    }

    fn same_subject(&self, one: &Assertion<'a>, other: &Assertion<'a>) -> bool {
        one.subject
            .zip(other.subject)
            .is_some_and(|(one, other)| self.whole(one).same_code(self.whole(other)))
    }

    /// Whether the last thing asserted or awaited about the subject already said this.
    fn repeats(&self, assertion: &Assertion<'a>, before: &[Step<'a>]) -> bool {
        let same_expected = |other: Option<Node<'a>>| {
            assertion
                .expected
                .zip(other)
                .map_or(assertion.expected == other, |(one, other)| one.same_code(other))
        };
        let says_the_same = |it: &Assertion<'a>| {
            it.claim == assertion.claim
                && it.negated == assertion.negated
                && same_expected(it.expected)
        };
        let mut acted = false;
        for step in before.iter().rev() {
            match &step.event {
                Event::Assert(earlier)
                    if self.same_subject(earlier, assertion)
                        && earlier.claim == assertion.claim =>
                {
                    return says_the_same(earlier);
                }
                Event::Wait(_) if self.mentions(step.node, assertion) => {
                    let expects_it = |it: Node<'a>| {
                        assertion.expected.is_some_and(|expected| it.same_code(expected))
                    };
                    return !acted || step.node.subtree().any(expects_it);
                }
                Event::Wait(_) if !acted && was_handed(step.node, assertion) => return true,
                Event::Act | Event::Helper(_) => acted = true,
                _ => {}
            }
        }
        false
    }

    fn mentions(&self, code: Node<'a>, assertion: &Assertion<'a>) -> bool {
        let Some(subject) = assertion.subject.map(|it| self.whole(it)) else { return false };
        code.subtree().take(400).any(|it| it.kind() == subject.kind() && it.same_code(subject))
    }

    fn compares_with_snapshot(&self, assertion: &Assertion<'a>, pause: Node<'a>) -> bool {
        let is_snapshot = |(snapshot, current): (Node<'a>, Node<'a>)| {
            let taken = snapshot
                .chain()
                .last()
                .and_then(|it| self.initialiser(it))
                .filter(|it| it.precedes(pause));
            let current = self.reading(
                current.chain().last().filter(|_| snapshot.is(Kind::Member)).unwrap_or(current),
            );
            taken.is_some_and(|taken| taken.subtree().any(|it| it.same_code(self.whole(current))))
        };
        let pair = assertion.subject.zip(assertion.expected).filter(|_| {
            !assertion.negated
                && matches!(assertion.claim, Some(Claim::Equal | Claim::Size | Claim::Called))
        });
        pair.is_some_and(|(subject, expected)| {
            is_snapshot((expected, subject)) || is_snapshot((subject, expected))
        })
    }

    /// A number or flag that was read before the pause is not changed by it.
    fn was_read_before(&self, subject: Node<'a>, pause: Node<'a>) -> bool {
        self.initialiser(subject).is_some_and(|it| {
            it.precedes(pause)
                && (it.is(Kind::Binary) && it.op().compares()
                    || it.is(Kind::Member) && self.viewed(it).is_some())
        })
    }

    /// `let quiet = true; …; expect(quiet).toBe(true)` says that nothing happened.
    fn keeps_first_value(&self, assertion: &Assertion<'a>) -> bool {
        let first = assertion.subject.and_then(first_value);
        first.is_some_and(|first| match assertion.claim {
            Some(Claim::Holds) => {
                first.is(Kind::Bool) && (first.name() == "true") != assertion.negated
            }
            Some(Claim::Equal) => {
                !assertion.negated
                    && first.is(Kind::Text)
                    && assertion.expected.is_some_and(|it| it.same_code(first))
            }
            _ => false,
        })
    }

    /// Whether there was something in the subject before, so that "nothing" means "has gone".
    fn was_filled(&self, assertion: &Assertion<'a>, before: &[Step<'a>]) -> bool {
        let Some(subject) = assertion
            .subject
            .filter(|_| assertion.claim != Some(Claim::Called) && !self.is_failed_probe(assertion))
        else {
            return false;
        };
        let owner = self.reading(subject).chain().last();
        let fills = |call: Node<'a>| {
            self.calls(call, Meaning::Fill)
                && call.chain().last().zip(owner).is_some_and(|(one, other)| one.same_code(other))
        };
        let same_entry = |earlier: &Assertion<'a>| {
            assertion.claim != Some(Claim::Contains)
                || earlier
                    .expected
                    .zip(assertion.expected)
                    .is_some_and(|(one, other)| one.same_code(other))
        };
        let shrinks = assertion.claim != Some(Claim::AtMost)
            && (assertion.claim != Some(Claim::Equal) || !assertion.negated);
        let reads_content =
            assertion.claim != Some(Claim::Holds) || self.reading(subject).argument(0).is_some();
        let filled_by = |step: &Step<'a>| match &step.event {
            Event::Assert(earlier) => {
                self.same_subject(earlier, assertion)
                    && same_entry(earlier)
                    && !self.says_nothing_happened(earlier)
            }
            Event::Wait(_) => {
                assertion.claim != Some(Claim::Contains) && self.mentions(step.node, assertion)
            }
            Event::Act => reads_content && step.node.chain().any(fills),
            _ => false,
        };
        let starts_filled = first_value(subject).is_some_and(|it| {
            it.is_literal() && !it.is(Kind::Null) && it.name() != "false" && !self.is_nothing(it)
        });
        shrinks && (starts_filled || before.iter().any(filled_by))
    }
}

/// Whether a wait was given, whole, a variable that an assertion then looks into, as in `waitFor(spy)`.
fn was_handed(wait: Node, assertion: &Assertion) -> bool {
    let given = wait
        .arguments()
        .filter(|it| matches!(it.kind(), Kind::Name | Kind::Array))
        .flat_map(Node::own_nodes);
    let mut variables =
        given.filter(|it| it.slot() != Slot::Receiver).filter_map(Node::declaration);
    let checked = || assertion.subject.into_iter().flat_map(Node::arguments);
    variables.any(|variable| checked().any(|it| it.declaration() == Some(variable)))
}

fn first_value(name: Node<'_>) -> Option<Node<'_>> {
    name.declaration()?.parent_if(Kind::Let)?.value()
}

/// Whether two places are in different branches, so that one run cannot reach both.
fn excludes(first: Node, second: Node) -> bool {
    let is_branch = |it: Node| matches!(it.slot(), Slot::Then | Slot::Else) || it.is(Kind::Arm);
    let leaves = |it: Node| {
        it.children()
            .last()
            .is_some_and(|last| matches!(last.kind(), Kind::Return | Kind::Continue | Kind::Throw))
    };
    first
        .outwards()
        .filter(|it| is_branch(*it) && !it.contains(second))
        .any(|branch| leaves(branch) || branch.parent().is_some_and(|it| it.contains(second)))
}
