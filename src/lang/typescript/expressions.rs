use oxc_ast::ast::*;
use oxc_ast::match_member_expression;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_span::{GetSpan, Span};

use super::Lower;
use crate::model::{Flags, Kind, Op, Slot};

impl Lower<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) {
        let expression = expression.get_inner_expression();
        let at = expression.span();
        match expression {
            Expression::Identifier(it) if it.name == "undefined" => self.leaf(Kind::Null, at, ""),
            Expression::Identifier(it) => self.leaf(Kind::Name, at, &it.name),
            Expression::ThisExpression(_) => self.leaf(Kind::This, at, ""),
            Expression::NullLiteral(_) => self.leaf(Kind::Null, at, ""),
            Expression::BooleanLiteral(it) => {
                self.leaf(Kind::Bool, at, if it.value { "true" } else { "false" })
            }
            Expression::NumericLiteral(it) => {
                self.leaf(Kind::Number, at, it.raw.as_deref().unwrap_or_default())
            }
            Expression::StringLiteral(it) => self.leaf(Kind::Text, at, &it.value),
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::CallExpression(it) => self.call_expression(it),
            Expression::NewExpression(it) => self.call(at, &it.callee, &it.arguments, true),
            Expression::TaggedTemplateExpression(it) => self.call(at, &it.tag, &[], false),
            Expression::ImportExpression(it) => match &it.source {
                Expression::StringLiteral(source) => self.leaf(Kind::Import, at, &source.value),
                other => self.wrap(Kind::Opaque, at, other),
            },
            match_member_expression!(Expression) => self.member(expression.to_member_expression()),
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => self.call_expression(call),
                ChainElement::TSNonNullExpression(inner) => self.expression(&inner.expression),
                member => self.member(member.to_member_expression()),
            },
            Expression::ArrowFunctionExpression(it) => self.arrow(it),
            Expression::FunctionExpression(it) => self.function(it, None, Flags::empty()),
            Expression::ClassExpression(it) => self.class(it),
            Expression::AwaitExpression(it) => self.wrap(Kind::Await, at, &it.argument),
            Expression::YieldExpression(it) => self.wrap(Kind::Yield, at, &it.argument),
            Expression::ObjectExpression(it) => self.object(it),
            Expression::ArrayExpression(it) => self.array(it),
            Expression::BinaryExpression(it) => {
                self.binary(at, it.operator.as_str(), &it.left, &it.right)
            }
            Expression::LogicalExpression(it) => {
                self.binary(at, it.operator.as_str(), &it.left, &it.right)
            }
            Expression::UnaryExpression(it) => self.unary(it),
            Expression::AssignmentExpression(it) if it.left.is_assignment_target_pattern() => {
                self.open(Kind::Assign, at).slot(Slot::Target);
                self.open(Kind::Opaque, it.left.span());
                Targets(self).visit_assignment_target(&it.left);
                self.tree.close();
                self.child(Slot::Value, &it.right);
                self.tree.close();
            }
            Expression::AssignmentExpression(it) => {
                self.assign(
                    at,
                    it.operator.as_str(),
                    it.left.as_simple_assignment_target(),
                    Some(&it.right),
                );
            }
            Expression::UpdateExpression(it) => {
                self.assign(at, it.operator.as_str(), Some(&it.argument), None)
            }
            Expression::ConditionalExpression(it) => {
                self.open(Kind::If, at);
                self.child(Slot::Condition, &it.test);
                self.child(Slot::Then, &it.consequent);
                self.child(Slot::Else, &it.alternate);
                self.tree.close();
            }
            _ => {
                self.open(Kind::Opaque, at);
                walk_js::walk_expression(self, expression);
                self.tree.close();
            }
        }
    }

    fn call_expression(&mut self, call: &CallExpression) {
        match call.common_js_require() {
            Some(source) => self.leaf(Kind::Import, call.span, &source.value),
            None => self.call(call.span, &call.callee, &call.arguments, false),
        }
    }

    fn call(&mut self, at: Span, callee: &Expression, arguments: &[Argument], new: bool) {
        self.open(Kind::Call, at).flag(Flags::NEW, new);
        self.child(Slot::Callee, callee);
        for argument in arguments {
            self.tree.slot(Slot::Argument);
            match argument {
                Argument::SpreadElement(spread) => {
                    self.wrap(Kind::Spread, spread.span, &spread.argument)
                }
                _ => self.expression(argument.to_expression()),
            }
        }
        self.tree.close();
    }

    fn member(&mut self, member: &MemberExpression) {
        let (name, index) = match member {
            MemberExpression::StaticMemberExpression(it) => (it.property.name.as_str(), None),
            MemberExpression::PrivateFieldExpression(it) => (it.field.name.as_str(), None),
            MemberExpression::ComputedMemberExpression(it) => match &it.expression {
                Expression::StringLiteral(key) => (key.value.as_str(), None),
                index => ("", Some(index)),
            },
        };
        self.open(if index.is_some() { Kind::Index } else { Kind::Member }, member.span())
            .name(name);
        self.child(Slot::Receiver, member.object());
        self.child(Slot::Value, index);
        self.tree.close();
    }

    fn template(&mut self, template: &TemplateLiteral) {
        if let [only] = template.quasis.as_slice() {
            return self.leaf(Kind::Text, template.span, &only.value.raw);
        }
        self.open(Kind::Template, template.span);
        for (index, part) in template.quasis.iter().enumerate() {
            self.leaf(Kind::Text, part.span, &part.value.raw);
            self.child(Slot::Other, template.expressions.get(index));
        }
        self.tree.close();
    }

    fn object(&mut self, object: &ObjectExpression) {
        self.open(Kind::Object, object.span);
        for property in &object.properties {
            match property {
                ObjectPropertyKind::SpreadProperty(spread) => {
                    self.wrap(Kind::Spread, spread.span, &spread.argument)
                }
                ObjectPropertyKind::ObjectProperty(property) => {
                    self.open(Kind::Property, property.span)
                        .name(&property.key.name().unwrap_or_default());
                    self.child(Slot::Value, &property.value);
                    self.tree.close();
                }
            }
        }
        self.tree.close();
    }

    fn array(&mut self, array: &ArrayExpression) {
        self.open(Kind::Array, array.span);
        for element in &array.elements {
            match element {
                ArrayExpressionElement::SpreadElement(spread) => {
                    self.wrap(Kind::Spread, spread.span, &spread.argument)
                }
                ArrayExpressionElement::Elision(hole) => self.leaf(Kind::Null, hole.span, ""),
                _ => self.expression(element.to_expression()),
            }
        }
        self.tree.close();
    }

    fn binary(&mut self, at: Span, symbol: &str, left: &Expression, right: &Expression) {
        self.open(Kind::Binary, at).op(Op::from_symbol(symbol));
        self.child(Slot::Left, left);
        self.child(Slot::Right, right);
        self.tree.close();
    }

    fn unary(&mut self, unary: &UnaryExpression) {
        let op = match unary.operator {
            UnaryOperator::UnaryPlus => return self.expression(&unary.argument),
            UnaryOperator::UnaryNegation => Op::Negate,
            UnaryOperator::LogicalNot => Op::Not,
            _ => Op::Other,
        };
        self.open(Kind::Unary, unary.span).op(op).name(unary.operator.as_str());
        self.child(Slot::Value, &unary.argument);
        self.tree.close();
    }

    fn assign(
        &mut self,
        at: Span,
        symbol: &str,
        target: Option<&SimpleAssignmentTarget>,
        value: Option<&Expression>,
    ) {
        self.open(Kind::Assign, at).op(Op::from_symbol(symbol)).slot(Slot::Target);
        match target {
            Some(SimpleAssignmentTarget::AssignmentTargetIdentifier(it)) => {
                self.leaf(Kind::Name, it.span, &it.name)
            }
            Some(target) => match target.as_member_expression() {
                Some(member) => self.member(member),
                None => self.child(Slot::Target, target.get_expression()),
            },
            None => self.leaf(Kind::Opaque, at, ""),
        }
        self.child(Slot::Value, value);
        self.tree.close();
    }
}

/// Adds the variables that a pattern assigns to.
struct Targets<'l, 't>(&'l mut Lower<'t>);

impl<'a> VisitJs<'a> for Targets<'_, '_> {
    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        self.0.tree.slot(Slot::Target);
        self.0.leaf(Kind::Name, name.span, &name.name);
    }

    fn visit_expression(&mut self, _: &Expression<'a>) {}
}
