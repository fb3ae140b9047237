use super::declarations::plain_type;
use super::{Lower, Syntax};
use crate::model::{Kind, Op, Slot};

impl<'t> Lower<'t> {
    pub(super) fn expression(&mut self, node: Syntax<'t>) {
        let mut leaf = |kind, name| self.tree.leaf(kind, node.span(), name);
        match node.kind() {
            "identifier" if self.receiver == Some(node.text()) => {
                self.tree.leaf(Kind::This, node.span(), "")
            }
            "identifier" | "type_identifier" | "package_identifier" => {
                self.tree.leaf(Kind::Name, node.span(), node.text())
            }
            "int_literal" | "float_literal" => leaf(Kind::Number, node.text()),
            "interpreted_string_literal" | "raw_string_literal" | "rune_literal" => {
                leaf(
                    Kind::Text,
                    node.text().get(1..node.text().len().saturating_sub(1)).unwrap_or_default(),
                );
            }
            "true" | "false" => leaf(Kind::Bool, node.text()),
            "nil" => leaf(Kind::Null, ""),
            "map_type" => leaf(Kind::Name, "map"),
            "slice_type" | "array_type" => leaf(Kind::Name, "[]"),
            "channel_type" => leaf(Kind::Name, "chan"),
            "func_literal" => self.function(node),
            _ => match transparent(node) {
                Some(inner) => self.expression(inner),
                None => {
                    self.open_expression(node);
                    self.tree.close();
                }
            },
        }
    }

    /// Opens the expression's node and adds its children.
    fn open_expression(&mut self, node: Syntax<'t>) {
        match node.kind() {
            "call_expression" => {
                self.open(Kind::Call, node);
                self.child(Slot::Callee, node.get("function"));
                node.get("arguments")
                    .into_iter()
                    .flat_map(Syntax::children)
                    .for_each(|it| self.child(Slot::Argument, Some(it)));
            }
            "selector_expression" | "qualified_type" => {
                self.open(Kind::Member, node).name(node.children().last().map_or("", Syntax::text));
                self.child(Slot::Receiver, node.first());
            }
            "index_expression" => {
                self.open(Kind::Index, node);
                self.child(Slot::Receiver, node.get("operand"));
                self.child(Slot::Value, node.get("index"));
            }
            "binary_expression" => {
                self.open(Kind::Binary, node)
                    .op(Op::from_symbol(node.first().map_or("", Syntax::operator_after)));
                self.child(Slot::Left, node.get("left"));
                self.child(Slot::Right, node.get("right"));
            }
            "unary_expression" => {
                let op = if node.text().starts_with('!') { Op::Not } else { Op::Negate };
                self.open(
                    if node.text().starts_with("<-") { Kind::Await } else { Kind::Unary },
                    node,
                )
                .op(op);
                self.child(Slot::Value, node.first());
            }
            "variadic_argument" => {
                self.open(Kind::Spread, node);
                self.child(Slot::Value, node.first());
            }
            "composite_literal" => self.open_literal(node, node.get("type"), node.get("body")),
            "literal_value" => self.open_literal(node, None, Some(node)),
            "expression_list" => {
                self.open(Kind::Array, node);
                node.children().for_each(|it| self.expression(it));
            }
            "struct_type" | "interface_type" | "function_type" => _ = self.open(Kind::Opaque, node),
            _ => {
                self.open(Kind::Opaque, node);
                node.children().for_each(|it| self.expression(it));
            }
        }
    }

    fn open_literal(&mut self, node: Syntax<'t>, ty: Option<Syntax<'t>>, body: Option<Syntax<'t>>) {
        let is_list =
            ty.is_some_and(|it| it.kind().contains("slice") || it.kind().contains("array"));
        self.open(if is_list { Kind::Array } else { Kind::Object }, node);
        self.child(Slot::Type, ty.filter(|_| !is_list).map(plain_type));
        for element in body.into_iter().flat_map(Syntax::children) {
            if element.kind() == "keyed_element" {
                self.open(Kind::Property, element)
                    .name(element.first().map_or("", |key| key.text().trim_matches('"')));
                self.child(Slot::Value, element.children().last());
                self.tree.close();
            } else {
                self.expression(element);
            }
        }
    }
}

/// What an expression stands for, where the rest is only types, pointers or brackets.
fn transparent(node: Syntax<'_>) -> Option<Syntax<'_>> {
    match node.kind() {
        "parenthesized_expression"
        | "literal_element"
        | "type_assertion_expression"
        | "type_instantiation_expression"
        | "pointer_type" => node.first(),
        "type_conversion_expression" => node.get("operand"),
        "unary_expression" if node.text().starts_with(['&', '*', '+']) => node.first(),
        "expression_list" if node.children().nth(1).is_none() => node.first(),
        _ => None,
    }
}
