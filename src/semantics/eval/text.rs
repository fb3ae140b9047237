//! The text of a string or path, as far as it is the same on every run.

use crate::model::{Flags, Kind, Node, Op};
use crate::semantics::Semantics;
use crate::semantics::eval::{Env, Value};
use crate::vocabulary::{Meaning, words};

/// Stands for a part that varies, or cannot be worked out.
pub(crate) const UNKNOWN: &str = "\0";
/// Stands for the temporary directory, or one in the repository.
pub(crate) const SHARED_DIRECTORY: &str = "\u{1}";

impl<'a> Semantics<'a> {
    /// The text of the operand of a call with this meaning.
    pub(crate) fn operand_text(
        &self,
        call: Node<'a>,
        meaning: Meaning,
        env: &Env<'a>,
    ) -> Option<String> {
        let row = self.callee(call).row(meaning)?;
        Some(self.text_of(&self.values.operand(call, row, env)))
    }

    pub(crate) fn text_of(&self, value: &Value<'a>) -> String {
        let known = match value {
            Value::Node(node, env) => self.step(|| self.written_text(*node, env)),
            Value::Foreign(path, _) => self
                .vocabulary
                .find(path, Meaning::SharedDirectory)
                .map(|_| SHARED_DIRECTORY.to_owned()),
            _ => None,
        };
        known.unwrap_or_else(|| UNKNOWN.to_owned())
    }

    fn written_text(&self, node: Node<'a>, env: &Env<'a>) -> Option<String> {
        let text = |part: Node<'a>| {
            let varies = part.declaration().is_some_and(|it| it.has(Flags::REASSIGNED));
            let value = if varies { Value::Unknown } else { self.values.within(part, env) };
            self.text_of(&value)
        };
        match node.kind() {
            Kind::Text | Kind::Number => Some(node.name().to_owned()),
            Kind::Template => Some(node.children().map(text).collect()),
            Kind::Binary if node.op() == Op::Add => Some(node.children().map(text).collect()),
            _ if self.calls(node, Meaning::SharedDirectory) => Some(SHARED_DIRECTORY.to_owned()),
            _ if self.calls(node, Meaning::JoinPath) => {
                let is_method = self
                    .callee(node)
                    .row(Meaning::JoinPath)
                    .is_some_and(|it| it.argument == Some(0));
                let parts = node.receiver().filter(|_| is_method).into_iter();
                Some(parts.chain(node.arguments()).map(text).collect::<Vec<_>>().join("/"))
            }
            _ if self.calls(node, Meaning::Format) => {
                Some(text(node.argument(0)?).replace(['%', '{'], UNKNOWN))
            }
            _ => None,
        }
    }
}

/// Milliseconds, or a time such as `0.4s`, `1m 30s`, `1m30s` or `10 millis`.
pub(crate) fn parse_duration(text: &str) -> Option<f64> {
    let (mut rest, mut total) = (text.trim(), None);
    while !rest.is_empty() {
        let (number, after) = rest
            .split_at(rest.find(|it: char| it.is_alphabetic() || it == ' ').unwrap_or(rest.len()));
        let after = after.trim_start();
        let unit;
        (unit, rest) =
            after.split_at(after.find(|it: char| !it.is_alphabetic()).unwrap_or(after.len()));
        let (_, ms) = words().units.iter().find(|(names, _)| names.has(unit))?;
        total = Some(total.unwrap_or(0.0) + number.replace('_', "").parse::<f64>().ok()? * ms);
        rest = rest.trim_start();
    }
    total
}
