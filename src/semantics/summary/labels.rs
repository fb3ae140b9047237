//! The label of a project's own condition wait: a parameter that ends up in its failure message.

use std::sync::Arc;

use crate::model::{Kind, Node, Slot};
use crate::semantics::engine::Question;
use crate::semantics::eval::{Route, Value};
use crate::semantics::summary::flow::Event;
use crate::semantics::summary::jobs::Job;
use crate::semantics::{FEW, Semantics};
use crate::vocabulary::{Meaning, words};

/// A part of a failure message that depends on the function's arguments.
#[derive(Clone)]
pub(crate) struct Label<'a> {
    part: Node<'a>,
    route: Route<'a>,
}

impl<'a> Semantics<'a> {
    /// Where the wait that `call` makes would print a label, if it takes one and is given none.
    pub(crate) fn missing_label(&self, call: Node<'a>, function: Node<'a>) -> Option<Node<'a>> {
        function.child(Slot::Param)?;
        let mut missing = None;
        for label in self.labels(function).iter() {
            let value = self.values.within(label.part, &label.route.behind(call, function).env());
            let is_default = |text: Node<'a>| {
                label.route.functions().chain([function]).any(|helper| helper.contains(text))
            };
            match value.node() {
                _ if value.is_missing()
                    || value.node_if(Kind::Text).is_some_and(|it| it.name().is_empty()) =>
                {
                    missing = missing.or(Some(label.part))
                }
                Some(text) if text.is(Kind::Text) && is_default(text) => {
                    missing = missing.or(Some(label.part))
                }
                Some(text) if matches!(text.kind(), Kind::Text | Kind::Template) => return None,
                // Whatever else was passed for a text may be the label.
                _ if self.is_text_by_default(label) => return None,
                _ => {}
            }
        }
        missing
    }

    fn is_text_by_default(&self, label: &Label<'a>) -> bool {
        let declared = label.part.declaration().and_then(Node::parent);
        let default = declared
            .and_then(|it| it.child(Slot::Default).or_else(|| it.value()?.child(Slot::Right)));
        default.is_some_and(|it| it.is(Kind::Text))
    }

    pub(crate) fn labels(&self, function: Node<'a>) -> Arc<[Label<'a>]> {
        self.labels.get(function, || {
            if let Some(answer) = self.shared(Question::Labels, function) {
                return answer.labels;
            }
            let flow = self.summary(function);
            let polls = flow
                .iter()
                .any(|it| matches!(it.event, Event::Wait(_) | Event::Delay(_, Job::PollStep(_))))
                || self.waits_in_callback(function);
            let failures = function.subtree().filter(|it| {
                polls
                    && (self.fails(*it)
                        || words().error_endings.ends(it.called_name())
                        || self.calls(*it, Meaning::Assert))
            });
            let is_part = |it: &Node<'a>| {
                matches!(it.kind(), Kind::Name | Kind::Member)
                    && (!matches!(it.slot(), Slot::Callee | Slot::Receiver)
                        || it.as_receiver().is_some_and(|call| self.calls(call, Meaning::Fallback)))
            };
            let mut labels: Vec<_> = failures
                .flat_map(|it| self.message_of(it))
                .flat_map(Node::subtree)
                .filter(|it| is_part(it) && !self.is_put_to_use(*it, function))
                .map(|part| Label { part, route: Route::default() })
                .collect();
            for step in flow.iter() {
                if let Event::Helper(helper) = step.event {
                    labels.extend(
                        self.labels(helper)
                            .iter()
                            .map(|it| Label { route: it.route.behind(step.node, helper), ..*it }),
                    );
                }
            }
            labels.retain(|it| self.depends_on_arguments(it));
            labels.into_iter().take(FEW).collect()
        })
    }

    /// Whether a function also hands a value to a library that does more than word a message. It is
    /// then what is awaited or expected, and no label.
    fn is_put_to_use(&self, part: Node<'a>, function: Node<'a>) -> bool {
        let is_wording = |call: Node<'a>| {
            let callee = self.callee(call);
            callee.is_any(&[
                Meaning::Log,
                Meaning::Format,
                Meaning::Assert,
                Meaning::Fallback,
                Meaning::Same,
            ]) || callee.function().is_some()
                || self.fails(call)
                || words().error_endings.ends(call.called_name())
                || call.contains(part)
        };
        let same = function.subtree().filter(|it| it.name() == part.name() && it.same_code(part));
        same.filter_map(Node::as_argument).any(|it| !is_wording(it))
    }

    /// What a failure prints. An assertion's first argument is what it checks.
    fn message_of(&self, failure: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let checked = if self.calls(failure, Meaning::Assert) {
            failure
                .arguments()
                .take_while(|it| !matches!(it.kind(), Kind::Text | Kind::Template))
                .count()
        } else {
            0
        };
        failure.value().into_iter().chain(failure.arguments().skip(checked))
    }

    fn waits_in_callback(&self, function: Node<'a>) -> bool {
        let polls = |inner| {
            self.summary(inner)
                .iter()
                .any(|it| matches!(it.event, Event::Delay(_, Job::PollStep(_))))
        };
        function.subtree().skip(1).filter(|it| it.is(Kind::Function)).any(polls)
    }

    fn depends_on_arguments(&self, label: &Label<'a>) -> bool {
        match self.values.within(label.part, &label.route.env()) {
            Value::Node(node, _) => {
                node.is(Kind::Binary) || node.is(Kind::Call) && self.calls(node, Meaning::Fallback)
            }
            Value::Absent => false,
            _ => true,
        }
    }
}
