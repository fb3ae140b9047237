use gosyn::ast::{BasicLit, Call, Element, Expression, LiteralValue, Operation};
use gosyn::token::{LitKind, Operator};

use super::Lower;
use crate::model::{Flags, Kind, Op, Slot, Span};

impl Lower<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) {
        match expression {
            Expression::Ident(it) => {
                let kind = match it.name.as_str() {
                    "true" | "false" => Kind::Bool,
                    "nil" => Kind::Null,
                    name if self.receiver == Some(name) => Kind::This,
                    _ => Kind::Name,
                };
                self.open_named(kind, it).close();
            }
            Expression::BasicLit(it) => self.literal(it),
            Expression::Call(it) => self.call(it),
            Expression::Selector(it) => {
                self.open_named(Kind::Member, &it.sel);
                self.child(Slot::Receiver, &*it.x);
                self.tree.close();
            }
            Expression::Index(it) => {
                self.open(Kind::Index, it.pos.1);
                self.child(Slot::Receiver, &*it.left);
                self.child(Slot::Value, &*it.index);
                self.tree.close();
            }
            Expression::Slice(it) => {
                self.open(Kind::Opaque, it.pos.1);
                std::iter::once(&it.left)
                    .chain(it.index.iter().flatten())
                    .for_each(|it| self.expression(it));
                self.tree.close();
            }
            Expression::Operation(it) => self.operation(it),
            Expression::FuncLit(it) => {
                self.open(Kind::Function, it.typ.pos).flag(Flags::CLOSURE, true);
                self.close_function(&it.typ, Some(&it.body));
            }
            Expression::CompositeLit(it) => self.composite(Some(&it.typ), &it.val),
            Expression::Paren(it) => self.expression(&it.expr),
            Expression::Star(it) => self.expression(&it.right),
            Expression::TypePointer(it) => self.expression(&it.typ),
            Expression::TypeAssert(it) => self.expression(&it.left),
            Expression::IndexList(it) => self.expression(&it.left),
            Expression::TypeMap(it) => self.built_in_type("map", it.pos.0),
            Expression::TypeSlice(it) => self.built_in_type("[]", it.pos.0),
            Expression::TypeArray(it) => self.built_in_type("[]", it.pos.0),
            Expression::TypeChannel(it) => self.built_in_type("chan", it.pos.0),
            _ => self.tree.leaf(Kind::Opaque, Span::NONE, ""),
        }
    }

    fn built_in_type(&mut self, name: &str, position: usize) {
        self.open(Kind::Name, position).name(name).flag(Flags::NAMESPACE, true).close();
    }

    fn literal(&mut self, literal: &BasicLit) {
        let span = self.token(literal.pos, literal.value.len());
        let written = &self.text[span.range()];
        match literal.kind {
            LitKind::String | LitKind::Char => self.tree.leaf(
                Kind::Text,
                span,
                written.get(1..written.len().saturating_sub(1)).unwrap_or_default(),
            ),
            _ => self.tree.leaf(Kind::Number, span, written),
        }
    }

    pub(super) fn call(&mut self, call: &Call) {
        self.open(Kind::Call, call.pos.1);
        self.child(Slot::Callee, &*call.func);
        let plain = call.args.len().saturating_sub(usize::from(call.dots.is_some()));
        call.args[..plain].iter().for_each(|it| self.child(Slot::Argument, it));
        if let Some(rest) = call.args.get(plain) {
            self.tree.slot(Slot::Argument).open(Kind::Spread, Span::NONE);
            self.child(Slot::Value, rest);
            self.tree.close();
        }
        self.tree.close();
    }

    fn operation(&mut self, operation: &Operation) {
        let (kind, op) = match (operation.op, &operation.y) {
            (op, Some(_)) => (Kind::Binary, Op::from_symbol(op.into())),
            (Operator::And | Operator::Star | Operator::Add, None) => {
                return self.expression(&operation.x);
            }
            (Operator::Arrow, None) => (Kind::Await, Op::None),
            (Operator::Not, None) => (Kind::Unary, Op::Not),
            _ => (Kind::Unary, Op::Negate),
        };
        self.open(kind, operation.pos).op(op);
        self.child(if kind == Kind::Binary { Slot::Left } else { Slot::Value }, &*operation.x);
        self.child(Slot::Right, operation.y.as_deref());
        self.tree.close();
    }

    fn composite(&mut self, ty: Option<&Expression>, literal: &LiteralValue) {
        let is_list = matches!(ty, Some(Expression::TypeSlice(_) | Expression::TypeArray(_)));
        let span = self.token(literal.pos.0, 1).to(self.token(literal.pos.1, 1));
        self.tree.open(if is_list { Kind::Array } else { Kind::Object }, span);
        self.declared_type(ty.filter(|_| !is_list));
        for entry in &literal.values {
            match &entry.key {
                Some(Element::Expr(Expression::Ident(name))) => {
                    _ = self.open_named(Kind::Property, name).slot(Slot::Value)
                }
                Some(_) => _ = self.tree.open(Kind::Property, Span::NONE).slot(Slot::Value),
                None => {}
            }
            match &entry.val {
                Element::Expr(value) => self.expression(value),
                Element::LitValue(value) => self.composite(None, value),
            }
            if entry.key.is_some() {
                self.tree.close();
            }
        }
        self.tree.close();
    }
}
