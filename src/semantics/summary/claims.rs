//! What an assertion's subject and claim amount to.

use crate::model::{Kind, Node, Slot};
use crate::semantics::summary::assertions::Assertion;
use crate::semantics::{FEW, Semantics, operand};
use crate::vocabulary::{Claim, Meaning, Topics, words};

impl Assertion<'_> {
    /// The same claim, with its two sides exchanged.
    pub(crate) fn turned(self) -> Self {
        let claim = match self.claim {
            Some(Claim::AtLeast) => Some(Claim::AtMost),
            Some(Claim::AtMost) => Some(Claim::AtLeast),
            other => other,
        };
        Self { subject: self.expected, expected: self.subject, claim, ..self }
    }

    pub(crate) fn is_about_order(&self) -> bool {
        matches!(self.claim, Some(Claim::AtLeast | Claim::AtMost))
    }

    /// Whether a helper makes it on something of its own, which says nothing to its caller.
    pub(crate) fn is_hidden(&self) -> bool {
        let subject = self.subject.unwrap_or(self.node);
        let functions = subject.ancestors().filter(|it| it.is(Kind::Function));
        let helper = functions.take_while(|it| !it.contains(self.node)).last();
        let mut names = subject.subtree().chain(self.expected).filter_map(Node::declaration);
        helper.is_some_and(|helper| names.any(|it| helper.contains(it)))
    }

    /// Whether it is hidden in a helper that is there to act.
    pub(crate) fn is_in_passing(&self) -> bool {
        self.is_hidden()
            && !Topics::of(self.node.called_name()).intersects(Topics::CHECKING | Topics::VOID)
    }

    /// Whether it is a conditional `throw`, which any code may hold.
    pub(crate) fn is_input_check(&self) -> bool {
        self.node.is(Kind::If) && crate::lang::traits(self.node.file.language).throws_freely
    }
}

impl<'a> Semantics<'a> {
    pub(crate) fn says_nothing_happened(&self, assertion: &Assertion<'a>) -> bool {
        let expects_nothing = || assertion.expected.is_some_and(|it| self.is_nothing(it));
        match assertion.claim {
            Some(Claim::Holds | Claim::Contains) => assertion.negated,
            Some(Claim::Called) => assertion.negated != expects_nothing(),
            Some(Claim::Empty) => !assertion.negated,
            Some(Claim::Equal | Claim::Size) if assertion.negated => {
                !expects_nothing()
                    && assertion.expected.is_some_and(|it| {
                        it.is_literal() && !Topics::of(it.name()).contains(Topics::VOID)
                    })
            }
            Some(Claim::Equal | Claim::Size) => {
                expects_nothing() || self.is_failed_probe(assertion)
            }
            Some(Claim::AtMost) => !assertion.negated,
            Some(Claim::Fails) => assertion.negated || self.is_failed_probe(assertion),
            _ => self.is_failed_probe(assertion),
        }
    }

    /// Whether all that an assertion says is that a call gave no error.
    pub(crate) fn only_checks_success(&self, assertion: &Assertion<'a>) -> bool {
        let written = assertion.subject.and_then(Node::as_argument).and_then(Node::callee);
        let names = || assertion.node.subtree().take(FEW).chain(written).map(Node::name);
        let is_named_so =
            assertion.node.is(Kind::Call) && names().any(|it| words().success_checks.has(it));
        let is_none = match assertion.claim {
            Some(Claim::Holds | Claim::Fails) => assertion.negated,
            _ => false,
        };
        assertion.incidental
            || is_named_so
                && !assertion
                    .subject
                    .is_some_and(|it| it.chain().any(|it| self.calls(it, Meaning::Probe)))
            || is_none
                && (assertion.claim == Some(Claim::Fails)
                    || assertion.subject.is_some_and(is_error))
    }

    pub(crate) fn expects_failure(&self, assertion: &Assertion<'a>) -> bool {
        assertion.claim == Some(Claim::Fails)
            || assertion.subject.is_some_and(|it| it.own_nodes().any(is_error))
    }

    /// `try_recv().is_err()`, however it is spelled.
    pub(crate) fn is_failed_probe(&self, assertion: &Assertion<'a>) -> bool {
        let probes = assertion.subject.is_some_and(|it| {
            self.calls(it, Meaning::Probe) && it.parent_if(Kind::Await).is_none()
        });
        probes
            && (assertion.claim == Some(Claim::Fails)
                || assertion.expected.is_some_and(|it| {
                    words().failed_results.has(it.called_name())
                        && !Topics::of(it.text()).contains(Topics::DEPARTURE)
                }))
    }

    /// A literal, with or without a conversion round it.
    pub(crate) fn is_constant(&self, node: Node<'a>) -> bool {
        node.is_literal()
            || node.is(Kind::Array) && node.children().all(Node::is_literal)
            || self.calls(node, Meaning::Same) && node.argument(0).is_some_and(Node::is_literal)
    }

    pub(crate) fn is_nothing(&self, expected: Node<'a>) -> bool {
        let expected = self.viewed(expected).filter(|it| it.is_literal()).unwrap_or(expected);
        self.values.of(expected).node().is_some_and(|it| match it.kind() {
            Kind::Number => it.name() == "0",
            Kind::Text => it.name().is_empty(),
            // A list that is named here is filled elsewhere.
            Kind::Array | Kind::Object => {
                it == expected && it.children().all(|it| it.slot() == Slot::Type)
            }
            Kind::Call => {
                it == expected && self.calls(it, Meaning::Collection) && it.argument(0).is_none()
            }
            _ => false,
        })
    }

    /// What an expression shows the whole of: `list` for `list.length` or `[...list]`.
    pub(crate) fn viewed(&self, node: Node<'a>) -> Option<Node<'a>> {
        match node.kind() {
            Kind::Await | Kind::Propagate => node.value(),
            Kind::Array => node
                .children()
                .next()
                .filter(|it| it.is(Kind::Spread) && node.children().count() == 1)?
                .value(),
            Kind::Member => {
                self.vocabulary.find(&["?", node.name()], Meaning::View).and(node.receiver())
            }
            Kind::Call => {
                operand(node, self.callee(node).first_of(&[Meaning::View, Meaning::Same])?)
            }
            _ => None,
        }
    }
}

/// Whether an expression is a variable that is named for holding an error.
fn is_error(node: Node) -> bool {
    node.is(Kind::Name) && words().names_error(node.name())
}
