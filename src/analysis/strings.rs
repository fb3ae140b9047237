//! The text of a string or path, as far as it is the same on every run.

use super::Analysis;
use super::values::{Env, Value};
use crate::model::{Flags, Kind, Language, Node, Op};
use crate::vocabulary::Meaning;

/// Stands for a part that varies, or cannot be worked out.
pub(super) const UNKNOWN: &str = "\0";
/// Stands for the temporary directory, or one in the repository.
pub(super) const SHARED_DIRECTORY: &str = "\u{1}";

const DEEPEST: u32 = 5;

impl<'a> Analysis<'a> {
    /// The text of the operand of a call with this meaning.
    pub(super) fn operand_text(&self, call: Node<'a>, meaning: Meaning) -> Option<String> {
        let row = self.callee(call).row(meaning)?;
        Some(self.text_of(&self.values.operand(call, row, &Env::EMPTY), 0))
    }

    fn text_of(&self, value: &Value<'a>, depth: u32) -> String {
        let known = match value {
            Value::Node(node, env) if depth < DEEPEST => self.written_text(*node, env, depth + 1),
            Value::Foreign(path, _) => self
                .vocabulary
                .find(path, Meaning::SharedDirectory)
                .map(|_| SHARED_DIRECTORY.to_owned()),
            _ => None,
        };
        known.unwrap_or_else(|| UNKNOWN.to_owned())
    }

    fn written_text(&self, node: Node<'a>, env: &Env<'a>, depth: u32) -> Option<String> {
        let text = |part: Node<'a>| {
            let varies = part.declaration().is_some_and(|it| it.has(Flags::REASSIGNED));
            let value = if varies { Value::Unknown } else { self.values.within(part, env) };
            self.text_of(&value, depth)
        };
        match node.kind() {
            Kind::Text | Kind::Number => Some(node.name().to_owned()),
            Kind::Template => Some(node.children().take(16).map(text).collect()),
            Kind::Binary if node.op() == Op::Add => Some(node.children().map(text).collect()),
            _ if self.calls(node, Meaning::SharedDirectory) => Some(SHARED_DIRECTORY.to_owned()),
            _ if self.calls(node, Meaning::JoinPath) => {
                let is_method =
                    node.file.language == Language::Rust && node.called_name() == "join";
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
