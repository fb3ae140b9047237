//! Assertions in every style, reduced to a subject and a claim about it.

use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::semantics::operand;
use crate::semantics::summary::flow::Event;
use crate::semantics::summary::usage::Usage;
use crate::semantics::trace::outline::Case;
use crate::vocabulary::{Claim, Meaning, Row, Topics, without_scheme, words};

#[derive(Clone, Copy)]
pub(crate) struct Assertion<'a> {
    pub node: Node<'a>,
    pub subject: Option<Node<'a>>,
    pub claim: Option<Claim>,
    pub expected: Option<Node<'a>>,
    pub negated: bool,
    /// An `unwrap` or `?`: it checks something only in passing.
    pub incidental: bool,
}

impl<'a> Assertion<'a> {
    pub(crate) fn about(node: Node<'a>, subject: Option<Node<'a>>, claim: Option<Claim>) -> Self {
        Self { node, subject, claim, expected: None, negated: false, incidental: false }
    }

    pub(super) fn with(self, matcher: &Row, expected: Option<Node<'a>>) -> Self {
        Self { claim: matcher.claim, expected, negated: self.negated != matcher.negated, ..self }
    }
}

impl<'a> Semantics<'a> {
    pub(crate) fn assertion(&self, node: Node<'a>) -> Option<Assertion<'a>> {
        let assertion = match node.kind() {
            Kind::Call => self.asserting_call(node)?,
            Kind::Member if words().chain_starts.has(node.name()) && node.as_callee().is_none() => {
                self.chained(node, node.receiver())
            }
            Kind::Propagate => self.unwrapped(node, node.value()?)?,
            // One that fails either way only chooses its message.
            Kind::If if self.only_fails(node) => return None,
            // `if (x) throw …` asserts that `x` is false.
            Kind::If if node.child(Slot::Then).is_some_and(|then| self.only_fails(then)) => {
                Assertion {
                    negated: true,
                    ..Assertion::about(node, node.child(Slot::Condition), Some(Claim::Holds))
                }
            }
            Kind::If if node.child(Slot::Else).is_some_and(|it| self.only_fails(it)) => {
                Assertion::about(node, node.child(Slot::Condition), Some(Claim::Holds))
            }
            Kind::Select => self.looking_select(node)?,
            _ => return None,
        };
        Some(self.simplified(assertion))
    }

    /// A select with a default arm asserts that something has come if that arm fails, and else that
    /// nothing has if another does.
    fn looking_select(&self, select: Node<'a>) -> Option<Assertion<'a>> {
        let fails = |arm: &Node<'a>| arm.child(Slot::Body).is_some_and(|it| self.only_fails(it));
        let negated = !fails(&select.children().find(|arm| arm.value().is_none())?);
        let subject =
            select.children().filter(|arm| !negated || fails(arm)).find_map(Node::value)?;
        Some(Assertion { negated, ..Assertion::about(select, Some(subject), Some(Claim::Holds)) })
    }

    /// The assertions written in this file's test code.
    pub(crate) fn assertions(&self) -> impl Iterator<Item = Assertion<'a>> {
        let all = self.assertions.get_or_init(|| {
            let nodes = self.nodes(Kind::Call).chain(self.nodes(Kind::If));
            nodes
                .filter_map(|node| self.assertion(node).or_else(|| self.wrapped_assertion(node)))
                .collect()
        });
        all.iter().copied()
    }

    /// The assertions written in this file's tests, each with its test.
    pub(crate) fn assertions_in_tests(&self) -> impl Iterator<Item = (Assertion<'a>, &Case<'a>)> {
        self.assertions().filter_map(|it| {
            Some((it, self.outline().runner_of(it.node).filter(|case| case.is_test())?))
        })
    }

    /// A call to a helper that does nothing but assert one thing.
    fn wrapped_assertion(&self, call: Node<'a>) -> Option<Assertion<'a>> {
        let helper =
            Some(call).filter(|it| it.is(Kind::Call)).and_then(|it| self.callee(it).function())?;
        let flow = self.summary(helper);
        // What it does on the way to failing is a part of that.
        let is_inside = |node: Node<'a>| {
            flow.iter().any(|it| it.node != node && it.node.is(Kind::If) && it.node.contains(node))
        };
        let mut steps =
            flow.iter().filter(|it| !matches!(it.event, Event::Act) && !is_inside(it.node));
        match (steps.next().map(|it| &it.event), steps.next()) {
            (Some(Event::Assert(inner)), None) => {
                Some(self.at_call(*inner, call, helper)).filter(|it| {
                    it.subject.is_some_and(|it| it.file.id == call.file.id && !helper.contains(it))
                })
            }
            _ => None,
        }
    }

    fn asserting_call(&self, call: Node<'a>) -> Option<Assertion<'a>> {
        let row =
            self.callee(call).first_of(&[Meaning::Expect, Meaning::Assert, Meaning::Unwrap])?;
        let subject = operand(call, row);
        match row.is {
            Meaning::Expect => Some(self.chained(call, subject)),
            Meaning::Unwrap => self.unwrapped(call, call.receiver()?),
            _ if row.checker => {
                let mut rest = call.arguments().skip(row.argument?);
                let (checker, expected) = (rest.next(), rest.next());
                Some(self.checked_by(Assertion::about(call, subject, None), checker, expected))
            }
            _ => {
                // `assert := newAssert(t)` holds the handle that the library's functions are given.
                let is_variable =
                    |it: Node| it.declaration().is_some_and(|it| !it.has(Flags::IMPORTED));
                if row.argument == Some(2)
                    && call.receiver().is_some_and(is_variable)
                    && self.traits.has_several_results
                    && let Some(named) =
                        self.as_named(call).filter(|it| it.claim != Some(Claim::Called))
                {
                    return Some(named);
                }
                let plain = Assertion::about(call, subject, None);
                let name = self
                    .callee(call)
                    .path
                    .iter()
                    .rfind(|it| **it != "default")
                    .map(|it| without_scheme(it));
                let matcher = self.matcher(call.called_name()).or_else(|| self.matcher(name?));

                let expected = |matcher| call.argument(row.argument?).filter(|_| compares(matcher));
                Some(matcher.map_or(plain, |matcher| plain.with(matcher, expected(matcher))))
            }
        }
    }

    /// Reads `Equals, 2`, `Not(IsNil)` and `eq(2)`.
    fn checked_by(
        &self,
        assertion: Assertion<'a>,
        checker: Option<Node<'a>>,
        expected: Option<Node<'a>>,
    ) -> Assertion<'a> {
        let Some(checker) = checker else { return assertion };
        let name = if checker.is(Kind::Call) { checker.called_name() } else { checker.name() };
        if words().negations.has_any_case(name) {
            return self.checked_by(
                Assertion { negated: !assertion.negated, ..assertion },
                checker.argument(0),
                expected,
            );
        }
        self.matcher(name)
            .map_or(assertion, |row| assertion.with(row, checker.argument(0).or(expected)))
    }

    /// A helper's assertion on its parameters, as an assertion on the arguments of `call`.
    pub(crate) fn at_call(
        &self,
        assertion: Assertion<'a>,
        call: Node<'a>,
        helper: Node<'a>,
    ) -> Assertion<'a> {
        let argument = |name: Node<'a>| {
            call.argument(
                name.declaration()?
                    .parent_if(Kind::Param)
                    .filter(|it| it.parent() == Some(helper))?
                    .index(),
            )
        };
        // A variable that holds a conversion of a parameter stands for it.
        let converted = |name: Node<'a>| {
            let made = self.latest_value(name).filter(|it| it.arguments().count() == 1)?;
            argument(made.argument(0)?)
                .filter(|_| assertion.expected.is_some_and(|it| !it.is_literal()))
        };
        let given = |side: Option<Node<'a>>| {
            side.map(|it| argument(it).or_else(|| converted(it)).unwrap_or(it))
        };
        let is_refusal = assertion.is_input_check()
            && !Topics::of_start(call.called_name()).contains(Topics::ASSERTING);
        let node = if is_refusal { assertion.node } else { call };
        self.simplified(Assertion {
            node,
            subject: given(assertion.subject),
            expected: given(assertion.expected),
            ..assertion
        })
    }

    fn unwrapped(&self, node: Node<'a>, result: Node<'a>) -> Option<Assertion<'a>> {
        let call = result
            .chain()
            .find(|it| it.is(Kind::Call))
            .filter(|it| self.calls(*it, Meaning::Probe))?;
        if node.as_argument().is_some_and(|it| self.calls(it, Meaning::Assert)) {
            return None;
        }
        Some(Assertion {
            incidental: true,
            ..Assertion::about(node, Some(call), Some(Claim::Holds))
        })
    }

    /// A call to a project's own asserting function, read as a library's of that name would be.
    pub(crate) fn as_named(&self, call: Node<'a>) -> Option<Assertion<'a>> {
        let is_handle = |it: &Node| it.index() == 0 && words().test_handles.has(it.name());
        let mut given = call.arguments().filter(|it| !is_handle(it));
        let plain = Assertion::about(call, Some(given.next()?), None);
        let (second, matcher) = (given.next(), self.matcher(call.called_name()));
        let is_checker = |it: Node| {
            it.is(Kind::Name) && it.declaration().is_none() && self.matcher(it.name()).is_some()
        };
        Some(self.simplified(match matcher {
            _ if second.is_some_and(is_checker) => self.checked_by(plain, second, given.next()),
            // A bare `Assert` that is given a value, and no message, compares the two.
            Some(row)
                if row.claim == Some(Claim::Holds)
                    && second.is_some_and(|it| it.is_literal() && !it.is(Kind::Text)) =>
            {
                Assertion { claim: Some(Claim::Equal), expected: second, ..plain }
            }
            _ => plain.with(matcher?, second.filter(|_| matcher.is_some_and(compares))),
        }))
    }

    pub(super) fn matcher(&self, name: &str) -> Option<&'a Row> {
        self.vocabulary.find(&[name], Meaning::Matcher)
    }

    /// Reads `expect(subject).not.toBe(expected)`, starting from the `expect`.
    fn chained(&self, start: Node<'a>, subject: Option<Node<'a>>) -> Assertion<'a> {
        let mut assertion = Assertion::about(start, subject, None);
        let looks_once = || {
            start.is(Kind::Call)
                && matches!(self.callee(start).path[..], [library, _] if words().single_look_expects.has(library))
        };
        while let Some(member) = assertion.node.parent_if(Kind::Member) {
            assertion.node = member.as_callee().unwrap_or(member);
            let expected = assertion.node.argument(0);
            let is_last = member.parent_if(Kind::Member).is_none();
            // Some links are handed the matcher.
            if let Some(matcher) =
                expected.filter(|it| it.is(Kind::Call) && words().take_matchers.has(member.name()))
            {
                assertion.negated = words().take_negated_matchers.has(member.name());
                return self
                    .matcher(matcher.called_name())
                    .map_or(assertion, |row| assertion.with(row, matcher.argument(0)));
            }
            match self.matcher(member.name()) {
                _ if words().negations.has(member.name()) => assertion.negated = !assertion.negated,
                // Without `await`, or in a runner of unit tests, the same names are matchers that look once.
                Some(row)
                    if row.claim == Some(Claim::Retries)
                        && (self.usage(assertion.node) == Usage::Dropped || looks_once()) =>
                {
                    assertion.claim = Some(Claim::Holds);
                }
                Some(row) if is_last || row.claim == Some(Claim::Retries) => {
                    return assertion.with(row, expected);
                }
                _ => {}
            }
        }
        assertion
    }
}

/// Whether a matcher takes a value to compare with.
pub(super) fn compares(matcher: &Row) -> bool {
    !matches!(matcher.claim, Some(Claim::Holds | Claim::Empty | Claim::Fails))
}
