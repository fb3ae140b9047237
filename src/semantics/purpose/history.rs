//! What a test knew, before a pause, about the thing that it checks afterwards.

use super::outlook::Outlook;
use super::reading::{Reading, is_record, root};
use super::scene::{Scene, verb};
use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::{Assertion, Event, FEW};
use crate::vocabulary::{Claim, Meaning, Topics};

impl<'a> Scene<'_, 'a> {
    /// The outlook of an assertion, where what came before the pause decides it.
    pub(super) fn against_the_past(
        &self,
        assertion: &Assertion<'a>,
        reading: &Reading<'a>,
    ) -> Option<Outlook> {
        let subject = reading.parts[0];
        if assertion.is_hidden() {
            return Some(Outlook::Value);
        }
        if self.looks_again(reading) {
            return Some(Outlook::Changed);
        }
        if self.compares_with_snapshot(assertion, reading) {
            return Some(match assertion.negated {
                _ if assertion.is_about_order() => Outlook::Moved,
                true => Outlook::Changed,
                // A count of what is in use, taken before the work, is one to come back to.
                false
                    if reading.topics().contains(Topics::ACTIVITY)
                        && self.has_acted_since(assertion) =>
                {
                    Outlook::Gone
                }
                false => Outlook::Same,
            });
        }
        let allows_some = || !assertion.expected.is_some_and(|it| self.cx.is_nothing(it));
        // `before < after`
        let is_new =
            |it: Node<'a>| self.cx.latest_value(it).is_some_and(|it| self.here.precedes(it));
        let is_old = self.cx.latest_value(subject).is_some_and(|it| it.precedes(self.here));
        if assertion.is_about_order() && is_old && assertion.expected.is_some_and(is_new) {
            return Some(Outlook::Moved);
        }
        if assertion.claim == Some(Claim::AtMost) && allows_some() {
            let is_in_use = reading.topics().contains(Topics::ACTIVITY);
            return Some(if is_in_use { Outlook::Nothing } else { Outlook::Same });
        }
        let is_assigned =
            self.cx.latest_value(subject).is_some_and(|it| it.parent_if(Kind::Assign).is_some());
        if is_assigned && self.holds_of_first_value(assertion) == Some(true) {
            return Some(Outlook::Same);
        }
        Some(match self.was_established(assertion, reading)? {
            true => Outlook::Same,
            false if self.cx.says_nothing_happened(assertion) => Outlook::Gone,
            false => Outlook::Changed,
        })
    }

    /// Whether an assertion holds of the literal that its variable was given before the pause.
    pub(super) fn holds_of_first_value(&self, assertion: &Assertion<'a>) -> Option<bool> {
        let first = self.cx.latest_value(assertion.subject?)?;
        let holds =
            match assertion.claim.filter(|_| first.is_literal() && first.precedes(self.here))? {
                Claim::Holds if first.is(Kind::Bool) => first.name() == "true",
                Claim::Equal => assertion.expected.filter(|it| it.is_literal())?.same_code(first),
                _ => return None,
            };
        Some(holds != assertion.negated)
    }

    /// Whether the test put something into what an assertion finds empty.
    pub(super) fn was_filled(&self, assertion: &Assertion<'a>, reading: &Reading<'a>) -> bool {
        let cx = self.cx;
        let subject = cx.latest_value(reading.parts[0]).unwrap_or(reading.parts[0]);
        let Some(owner) = root(cx, subject) else { return false };
        let fills = |call: &Node<'a>| {
            cx.calls(*call, Meaning::Fill) && root(cx, *call).is_some_and(|it| it.same_code(owner))
        };
        let reads_content = assertion.claim != Some(Claim::Holds)
            || subject.chain().any(|it| it.argument(0).is_some());
        reads_content && self.earlier_calls.iter().any(fills)
    }

    /// Whether the test ended something between taking what an assertion expects and pausing.
    fn has_acted_since(&self, assertion: &Assertion<'a>) -> bool {
        let taken = assertion.expected.and_then(|it| self.cx.latest_value(it));
        taken.is_some_and(|taken| {
            self.earlier().any(|it| taken.precedes(it) && verb(it).contains(Topics::ENDING))
        })
    }

    /// Whether the pause is taken only because the same reading was not yet right.
    fn looks_again(&self, reading: &Reading<'a>) -> bool {
        let branches = self.here.outwards().filter(|it| it.slot() == Slot::Then);
        let conditions = branches.filter_map(|it| it.parent()?.child(Slot::Condition));
        conditions.flat_map(Node::own_nodes).take(FEW).any(|it| self.is_reading(it, reading))
    }

    fn is_reading(&self, expression: Node<'a>, reading: &Reading<'a>) -> bool {
        !expression.is_literal() && Reading::of(self.cx, expression).key == reading.key
    }

    pub(super) fn compares_with_snapshot(
        &self,
        assertion: &Assertion<'a>,
        one: &Reading<'a>,
    ) -> bool {
        let cx = self.cx;
        let Some(expected) = assertion.expected.filter(|it| !it.is_literal()) else { return false };
        let other = Reading::of(cx, expected);
        let is_old = |it: &Reading<'a>| it.links.first().is_some_and(|it| it.precedes(self.here));
        let copies = |snapshot: Node<'a>, current: Node<'a>| {
            let taken = snapshot
                .chain()
                .last()
                .and_then(|it| cx.latest_value(it))
                .filter(|it| it.precedes(self.here));
            let current = cx.viewed(current).unwrap_or(current);
            matches!(current.kind(), Kind::Name | Kind::Member | Kind::Call)
                && snapshot.chain().all(|it| !it.is(Kind::Call) || cx.viewed(it).is_some())
                && taken.is_some_and(|it| it.subtree().take(FEW).any(|it| it.same_code(current)))
        };
        is_old(one) != is_old(&other) && one.key == other.key
            || copies(expected, one.parts[0])
            || copies(one.parts[0], expected)
    }

    /// Whether the last thing asserted or awaited about a reading said the same, if anything was.
    fn was_established(&self, assertion: &Assertion<'a>, reading: &Reading<'a>) -> Option<bool> {
        let starts = |it: Node| Topics::of_start(it.called_name()).contains(Topics::STARTING);
        let mut has_acted = false;
        for step in self.before.iter().rev() {
            match &step.event {
                Event::Act | Event::Helper(_) if self.empties(step.node, reading) => {
                    return self.cx.says_nothing_happened(assertion).then_some(true);
                }
                _ if self.is_in_other_subtest(step.node) => {}
                _ if self.may_be_skipped(step.node)
                    && !self.is_in_like_loop(step.node, assertion.node) => {}
                Event::Act | Event::Helper(_) if step.node.chain().any(starts) => break,
                Event::Act | Event::Helper(_) => has_acted |= self.acts(step),
                Event::Assert(earlier) => {
                    if let Some(agrees) = self.agrees(&self.as_meant(*earlier), assertion, reading)
                    {
                        return Some(agrees);
                    }
                }
                Event::Wait(_)
                    if !step.node.contains(self.here) && self.waits_on(step.node, reading) =>
                {
                    let mut inside = self.cx.round(step.node, step.node);
                    let is_condition = |it: Node<'a>| {
                        assertion.claim == Some(Claim::Holds)
                            && !assertion.negated
                            && it.is(Kind::Function)
                            && it.results().any(|it| self.is_reading(it, reading))
                    };
                    let says_same = |it| self.is_expected(it, assertion) || is_condition(it);
                    return Some(!has_acted || inside.any(says_same));
                }
                _ => {}
            }
        }
        None
    }

    fn is_in_other_subtest(&self, place: Node<'a>) -> bool {
        let holders = place.ancestors().take_while(|it| !it.contains(self.here));
        holders.filter_map(Node::as_argument).any(|it| self.cx.declares(it).is_some())
    }

    /// Whether two places are in loops over the same things.
    fn is_in_like_loop(&self, earlier: Node<'a>, later: Node<'a>) -> bool {
        let items = |it: Node<'a>| {
            it.outwards().find(|it| it.is(Kind::Loop) && !it.contains(self.here))?.value()
        };
        items(earlier).zip(items(later)).is_some_and(|(one, other)| one.same_code(other))
    }

    /// Whether a place is in a branch, or a loop over cases, that has ended before the pause.
    fn may_be_skipped(&self, place: Node<'a>) -> bool {
        let mut holders = place.outwards().take_while(|it| !it.contains(self.here));
        holders.any(|it| {
            matches!(it.slot(), Slot::Then | Slot::Else)
                || it.is(Kind::Loop) && it.value().is_some()
        })
    }

    /// Whether an earlier assertion says the same as a later one, if both speak of the same thing.
    fn agrees(
        &self,
        earlier: &Assertion<'a>,
        later: &Assertion<'a>,
        reading: &Reading<'a>,
    ) -> Option<bool> {
        let cx = self.cx;
        let sides =
            [Some(*earlier), (earlier.claim == Some(Claim::Equal)).then(|| earlier.turned())];
        let is_about_it =
            |it: &Assertion<'a>| it.subject.is_some_and(|it| self.is_reading(it, reading));
        let earlier = sides
            .into_iter()
            .flatten()
            .find(is_about_it)
            .filter(|it| !cx.only_checks_success(it))?;
        // What a matcher is not known to say, or says with several values, is alike only as a whole.
        let given = |it: &Assertion<'a>| {
            it.node.arguments().skip(if it.claim == Some(Claim::Contains) { 1 } else { usize::MAX })
        };
        let is_alike = match later.claim {
            None => {
                earlier.node.same_code(later.node) && later.node.arguments().any(Node::is_literal)
            }
            _ => earlier
                .expected
                .map_or(later.expected.is_none() && later.claim != Some(Claim::Equal), |it| {
                    self.is_expected(it, later)
                }),
        };
        if is_alike && !given(&earlier).zip(given(later)).all(|(one, other)| one.same_code(other)) {
            return Some(false);
        }
        let is_about_entry = [earlier.claim, later.claim]
            .iter()
            .any(|it| matches!(it, None | Some(Claim::Contains)));
        if earlier.claim == later.claim {
            return (is_alike || !is_about_entry)
                .then_some(is_alike && earlier.negated == later.negated);
        }
        let (was_empty, is_empty) =
            (cx.says_nothing_happened(&earlier), cx.says_nothing_happened(later));
        (!is_about_entry && (was_empty || is_empty)).then_some(was_empty == is_empty)
    }

    fn is_expected(&self, expression: Node<'a>, assertion: &Assertion<'a>) -> bool {
        let value = |it: Node<'a>| self.cx.latest_value(it).unwrap_or(it);
        assertion.expected.is_some_and(|it| value(it).same_code(value(expression)))
    }

    /// Whether an act of the test puts what a reading looks at back to nothing.
    fn empties(&self, act: Node<'a>, reading: &Reading<'a>) -> bool {
        let cx = self.cx;
        let Some(start) = reading.variable().and_then(Node::declaration) else { return false };
        let is_on_it = |it: Node<'a>| root(cx, it).and_then(Node::declaration) == Some(start);
        if act.is(Kind::Assign) {
            return act.child(Slot::Target).is_some_and(is_on_it)
                && act.value().is_some_and(|it| cx.is_nothing(it));
        }
        let operands = || act.arguments().chain(act.receiver());
        if cx.calls(act, Meaning::Reset)
            && act
                .arguments()
                .any(|it| cx.is_nothing(it) || it.is(Kind::Bool) && it.name() == "false")
        {
            return operands().any(is_on_it);
        }
        act.argument(0).is_none()
            && (act.receiver().is_none() || is_on_it(act))
            && verb(act).contains(Topics::EMPTYING)
    }

    /// Whether a wait is about a reading, or was handed what it looks into, as in `waitFor(spy)`.
    fn waits_on(&self, wait: Node<'a>, reading: &Reading<'a>) -> bool {
        let cx = self.cx;
        let Some(end) = reading.links.first() else { return false };
        let is_it = |it: Node<'a>| {
            (it.kind(), it.name(), it.called_name()) == (end.kind(), end.name(), end.called_name())
                && (it.slot() != Slot::Receiver
                    || it
                        .parent()
                        .into_iter()
                        .chain(it.as_receiver())
                        .any(|it| cx.viewed(it).is_some()))
                && self.is_reading(it, reading)
        };
        let is_looked_into = |variable: Node<'a>| {
            let subject = reading.parts[0];
            let mut names =
                subject.arguments().chain(subject.chain().last().filter(|it| is_record(cx, *it)));
            !variable.has(Flags::IMPORTED) && names.any(|it| it.declaration() == Some(variable))
        };
        let given = wait.arguments().filter(|it| matches!(it.kind(), Kind::Name | Kind::Array));
        let handed = given.flat_map(Node::own_nodes).filter(|it| it.slot() != Slot::Receiver);
        cx.round(wait, wait).any(is_it) || handed.filter_map(Node::declaration).any(is_looked_into)
    }
}
