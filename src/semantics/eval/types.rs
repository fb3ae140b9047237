//! What kind of thing a value is.

use crate::model::{Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::semantics::eval::Value;
use crate::vocabulary::{Meaning, words};

impl<'a> Semantics<'a> {
    pub(crate) fn is_channel(&self, expression: Node<'a>) -> bool {
        let made = self.initialiser(expression).filter(|it| words().makers.has(it.called_name()));
        made.and_then(|it| it.argument(0)).is_some_and(|it| words().channel_types.has(it.name()))
    }

    pub(crate) fn reads_environment(&self, node: Node<'a>) -> bool {
        let is_table = || match self.values.of(node) {
            Value::Foreign(path, _) => self.vocabulary.find(&path, Meaning::Environment).is_some(),
            _ => false,
        };
        self.calls(node, Meaning::Environment) || node.is(Kind::Member) && is_table()
    }

    pub(crate) fn is_hash_map(&self, expression: Node<'a>) -> bool {
        let names_one = |path: &[&str]| self.vocabulary.find(path, Meaning::HashMap).is_some();
        let is_type = |ty: Node<'a>| ty.is(Kind::Name) && names_one(&[ty.name()]);
        if expression
            .declaration()
            .and_then(|it| it.parent()?.child(Slot::Type))
            .is_some_and(is_type)
        {
            return true;
        }
        match self.eval(expression) {
            Value::Foreign(path, _) => names_one(&path),
            Value::Node(made, _) if words().makers.has(made.called_name()) => {
                made.argument(0).is_some_and(is_type)
            }
            Value::Node(made, _) if made.is(Kind::Object) => {
                made.child(Slot::Type).is_some_and(is_type)
            }
            Value::Node(made, _) => self.calls(made, Meaning::HashMap),
            _ => false,
        }
    }
}
