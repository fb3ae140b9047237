//! Numbers, with durations in milliseconds.

use super::{Env, Value, Values};
use crate::model::{Kind, Node, Op, Slot};
use crate::vocabulary::{Meaning, Row};

impl<'a> Values<'a> {
    pub(crate) fn number(&self, node: Node<'a>, env: &Env<'a>) -> Option<f64> {
        self.as_number(&self.within(node, env), None)
    }

    /// With `now` given, the clock reads that, which turns a deadline into a span of time.
    pub(crate) fn as_number(&self, value: &Value<'a>, now: Option<f64>) -> Option<f64> {
        let (node, env) = match value {
            Value::Node(node, env) => (*node, env),
            Value::Foreign(path, _) if path[..] == ["Infinity"] => return Some(f64::INFINITY),
            Value::Foreign(path, _) => return self.vocabulary.find(path, Meaning::Duration)?.ms,
            _ => return None,
        };
        let operand = |slot| self.as_number(&self.within(node.child(slot)?, env), now);
        self.budget.step(|| match (node.kind(), node.op()) {
            (Kind::Number | Kind::Text, _) => parse_number(node.name()),
            (Kind::Unary, Op::Negate) => Some(-operand(Slot::Value)?),
            (Kind::Binary, Op::Add) => Some(operand(Slot::Left)? + operand(Slot::Right)?),
            (Kind::Binary, Op::Subtract) => Some(operand(Slot::Left)? - operand(Slot::Right)?),
            (Kind::Binary, Op::Multiply) => Some(operand(Slot::Left)? * operand(Slot::Right)?),
            (Kind::Binary, Op::Divide) => {
                Some(operand(Slot::Left)? / operand(Slot::Right)?).filter(|it| it.is_finite())
            }
            (Kind::Call, _) => self.computed(node, env, now),
            _ => None,
        })
    }

    /// The operand of a row that takes a duration, which may also be a text such as `1m30s`.
    pub(crate) fn as_duration(
        &self,
        value: &Value<'a>,
        row: &Row,
        now: Option<f64>,
    ) -> Option<f64> {
        match (value.node().map(|it| (it.kind(), it.name())), row.bare_ms) {
            (Some((Kind::Number | Kind::Binary, _)), Some(unit)) if !self.has_unit(value) => {
                Some(self.as_number(value, now)? * unit)
            }
            (Some((Kind::Text, text)), _) => super::text::parse_duration(text),
            _ => self.as_number(value, now),
        }
    }

    /// Whether anything but bare numbers goes into a value.
    fn has_unit(&self, value: &Value<'a>) -> bool {
        let Value::Node(node, env) = value else { return true };
        let is_bare = |it: Node<'a>| {
            self.budget.step(|| Some(!self.has_unit(&self.within(it, env)))) == Some(true)
        };
        !(node.is(Kind::Number) || node.is(Kind::Binary) && node.children().all(is_bare))
    }

    /// The literal that does most to make a number what it is.
    pub(crate) fn main_literal(&self, value: &Value<'a>) -> Option<Node<'a>> {
        let Value::Node(node, env) = value else { return None };
        if node.is_literal() {
            return Some(*node);
        }
        let parts = node.receiver().into_iter().chain(node.children());
        let parts = parts.filter(|it| it.slot() != Slot::Callee).map(|it| self.within(it, env));
        let sized = parts.filter_map(|it| {
            let size = self.as_number(&it, Some(0.0))?.abs();
            Some((size, self.budget.step(|| self.main_literal(&it))?))
        });
        Some(sized.reduce(|most, next| if next.0 > most.0 { next } else { most })?.1)
    }

    fn computed(&self, call: Node<'a>, env: &Env<'a>, now: Option<f64>) -> Option<f64> {
        let callee = self.callee(call);
        if callee.is(Meaning::Now) {
            return now;
        }
        if callee.is(Meaning::Sum) {
            let operand = |it: Option<Node<'a>>| self.as_number(&self.within(it?, env), now);
            return Some(operand(call.receiver())? + operand(call.argument(0))?);
        }
        let row = callee.row(Meaning::Duration)?;
        if !row.units.is_empty() {
            let part = |(argument, unit): (Node<'a>, &f64)| {
                Some(self.as_number(&self.within(argument, env), now)? * unit)
            };
            return call.arguments().zip(&row.units).map(part).sum();
        }
        let count = if row.argument.is_some() {
            self.as_number(&self.operand(call, row, env), now)?
        } else {
            1.0
        };
        Some(count * row.ms?)
    }
}

fn parse_number(text: &str) -> Option<f64> {
    let digits = text.replace('_', "");
    match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok().map(f64::from),
        None => digits.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}
