//! The value of a variable or a parameter.

use super::callee::lends_this;
use super::{Env, Value, Values};
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::vocabulary::words;

impl<'a> Values<'a> {
    pub(super) fn declared(&self, declaration: Node<'a>, env: &Env<'a>) -> Value<'a> {
        match declaration.kind() {
            Kind::Bind if env.0.is_none() => {
                self.variables.get(declaration, || self.variable_value(declaration, env))
            }
            Kind::Bind => self.variable_value(declaration, env),
            Kind::Module if declaration.has(Flags::EXTERNAL) => {
                let root = self.project.module_file(declaration).and_then(|file| self.open(file));
                root.map_or(Value::Unknown, |root| Value::Node(root, Env::EMPTY))
            }
            _ => Value::Node(declaration, env.clone()),
        }
    }

    fn variable_value(&self, bind: Node<'a>, env: &Env<'a>) -> Value<'a> {
        if bind.has(Flags::REASSIGNED) { self.reassigned(bind, env) } else { self.bound(bind, env) }
    }

    /// A variable with several values keeps only what they are likely to share: their type.
    fn reassigned(&self, bind: Node<'a>, env: &Env<'a>) -> Value<'a> {
        let mut assignments =
            bind.uses().filter(|name| name.slot() == Slot::Target).filter_map(Node::parent);
        let first = assignments.next().filter(|it| it.op() == Op::None).and_then(Node::value);
        let statement = bind.parent_if(Kind::Let);
        let initial =
            statement.is_none_or(|it| it.value().is_some_and(|value| !value.is(Kind::Null)));
        let value = match (first, statement) {
            (Some(first), Some(statement)) if !initial => {
                self.or_typed(self.follow(first, env), statement)
            }
            _ => self.bound(bind, env),
        };
        let is_only_value = !initial && assignments.next().is_none();
        let is_type = |node: Node<'a>| {
            node.is(Kind::Class) || node.is(Kind::Call) && self.as_number(&value, None).is_none()
        };
        if is_only_value || matches!(value, Value::Foreign(..)) || value.node().is_some_and(is_type)
        {
            value
        } else {
            Value::Node(bind, env.clone())
        }
    }

    /// The value that a pattern, or a part of one, takes.
    pub(crate) fn bound(&self, pattern: Node<'a>, env: &Env<'a>) -> Value<'a> {
        let Some(parent) = pattern.parent() else { return Value::Unknown };
        let value_of = |holder: Option<Node<'a>>| {
            holder.and_then(Node::value).map_or(Value::Unknown, |value| self.follow(value, env))
        };
        match parent.kind() {
            Kind::Let => self.or_typed(value_of(Some(parent)), parent),
            Kind::Arm => value_of(parent.parent_if(Kind::Match)),
            Kind::Param => {
                let given = if parent.slot() == Slot::Param {
                    self.argument(parent, env)
                } else {
                    self.bound(parent, env)
                };
                match parent.child(Slot::Default) {
                    Some(default) if given.is_missing() => self.follow(default, env),
                    _ => self.or_typed(given, parent),
                }
            }
            Kind::Property => parent.parent().map_or(Value::Unknown, |object| {
                self.unlinked_member(self.bound(object, env), parent.name())
            }),
            // `var first, second Type`
            Kind::Array
                if self.traits.has_several_results
                    && let Some(statement) = parent.parent_if(Kind::Let)
                    && statement.value().is_none() =>
            {
                self.or_typed(Value::Unknown, statement)
            }
            Kind::Array => self.element(self.link(self.bound(parent, env)), pattern.index()),
            Kind::Opaque if words().good_results.has(parent.name()) => self.bound(parent, env),
            _ => Value::Unknown,
        }
    }

    fn argument(&self, param: Node<'a>, env: &Env<'a>) -> Value<'a> {
        let Some(frame) = param.parent().and_then(|function| env.frame_of(function)) else {
            return Value::Unknown;
        };
        if frame.call.arguments().any(|argument| argument.is(Kind::Spread)) {
            return Value::Unknown;
        }
        let skips_this = lends_this(frame.call) && self.callee(frame.call).target.is_none();
        match frame.call.argument(param.index() + usize::from(skips_this)) {
            None => Value::Absent,
            Some(_) if param.has(Flags::REST) => Value::Unknown,
            Some(argument) => self.follow(argument, &frame.caller),
        }
    }

    pub(super) fn element(&self, list: Value<'a>, index: usize) -> Value<'a> {
        // Of the several results of a Go call, only the first is followed.
        if index == 0 && self.traits.has_several_results && list.node_if(Kind::Array).is_none() {
            return list;
        }
        let Value::Node(list, env) = list else { return Value::Unknown };
        let is_plain =
            list.is(Kind::Array) && !list.children().any(|element| element.is(Kind::Spread));
        list.children()
            .nth(index)
            .filter(|_| is_plain)
            .map_or(Value::Unknown, |element| self.follow(element, &env))
    }
}
