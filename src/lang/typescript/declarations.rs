//! Variables, functions, classes and the types that they declare.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Lower;
use crate::model::{Flags, Kind, Slot, Visibility};

/// Types that only wrap their first argument.
const WRAPPERS: [&str; 4] = ["Promise", "Readonly", "Awaited", "Partial"];

impl Lower<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it),
            Declaration::FunctionDeclaration(it) if it.body.is_some() => {
                self.function(it, None, Flags::empty())
            }
            Declaration::ClassDeclaration(it) => self.class(it),
            Declaration::TSImportEqualsDeclaration(it) => self.import_equals(it),
            _ => {}
        }
    }

    pub(super) fn variables(&mut self, variables: &VariableDeclaration) {
        let visibility =
            if variables.kind.is_var() { Visibility::Function } else { Visibility::Block };
        for variable in variables.declarations.iter().filter(|_| !variables.declare) {
            let at = if variables.declarations.len() == 1 { variables.span } else { variable.span };
            self.open(Kind::Let, at);
            self.pattern(Slot::Target, &variable.id, visibility);
            self.annotation(variable.type_annotation.as_deref());
            self.child(Slot::Value, &variable.init);
            self.tree.close();
        }
    }

    pub(super) fn pattern(&mut self, slot: Slot, pattern: &BindingPattern, visibility: Visibility) {
        self.tree.slot(slot);
        let at = pattern.span();
        match pattern {
            BindingPattern::BindingIdentifier(it) => {
                self.open(Kind::Bind, at).name(&it.name).declare(visibility);
            }
            BindingPattern::AssignmentPattern(it) => {
                self.open(Kind::Param, at);
                self.pattern(Slot::Target, &it.left, visibility);
                self.child(Slot::Default, &it.right);
            }
            BindingPattern::ObjectPattern(it) => {
                self.open(Kind::Object, at);
                for property in &it.properties {
                    self.open(Kind::Property, property.span)
                        .name(&property.key.name().unwrap_or_default());
                    self.pattern(Slot::Target, &property.value, visibility);
                    self.tree.close();
                }
                self.rest(it.rest.as_deref(), visibility);
            }
            BindingPattern::ArrayPattern(it) => {
                self.open(Kind::Array, at);
                for element in &it.elements {
                    match element {
                        Some(element) => self.pattern(Slot::Other, element, visibility),
                        None => self.leaf(Kind::Null, at, ""),
                    }
                }
                self.rest(it.rest.as_deref(), visibility);
            }
        }
        self.tree.close();
    }

    fn rest(&mut self, rest: Option<&BindingRestElement>, visibility: Visibility) {
        if let Some(rest) = rest {
            self.open(Kind::Spread, rest.span);
            self.pattern(Slot::Target, &rest.argument, visibility);
            self.tree.close();
        }
    }

    /// `method` is the class member that gives the function its name and extent.
    pub(super) fn function(
        &mut self,
        function: &Function,
        method: Option<&MethodDefinition>,
        flags: Flags,
    ) {
        self.open(Kind::Function, method.map_or(function.span, |method| method.span));
        self.tree.flag(flags, true).flag(Flags::ASYNC, function.r#async);
        if let Some(method) = method {
            self.tree.name(&method.key.name().unwrap_or_default());
        } else if let Some(id) = &function.id {
            self.tree.name(&id.name);
            if function.is_declaration() {
                self.tree.declare(Visibility::Block);
            }
        }
        self.signature(&function.params, function.return_type.as_deref());
        if let Some(body) = &function.body {
            self.tree.slot(Slot::Body);
            self.block(body.span, &body.statements);
        }
        self.tree.close();
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowFunctionExpression) {
        self.open(Kind::Function, arrow.span)
            .flag(Flags::CLOSURE, true)
            .flag(Flags::ASYNC, arrow.r#async);
        self.signature(&arrow.params, arrow.return_type.as_deref());
        self.tree.slot(Slot::Body);
        match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => self.block(body.span, &body.statements),
            body => self.expression(body.to_expression()),
        }
        self.tree.close();
    }

    fn signature(&mut self, params: &FormalParameters, returns: Option<&TSTypeAnnotation>) {
        for param in &params.items {
            self.tree.slot(Slot::Param);
            self.open(Kind::Param, param.span).flag(Flags::EXPORTED, param.has_modifier());
            self.pattern(Slot::Target, &param.pattern, Visibility::Function);
            self.annotation(param.type_annotation.as_deref());
            self.child(Slot::Default, param.initializer.as_deref());
            self.tree.close();
        }
        if let Some(rest) = &params.rest {
            self.tree.slot(Slot::Param);
            self.open(Kind::Param, rest.span).flag(Flags::REST, true);
            self.pattern(Slot::Target, &rest.rest.argument, Visibility::Function);
            self.tree.close();
        }
        self.annotation(returns);
    }

    pub(super) fn class(&mut self, class: &Class) {
        self.open(Kind::Class, class.span);
        if let Some(id) = &class.id {
            self.tree.name(&id.name).declare(Visibility::Block);
        }
        self.child(Slot::Type, class.heritage.as_ref().map(|base| &base.expression));
        for element in &class.body.body {
            match element {
                ClassElement::MethodDefinition(method) if method.value.body.is_some() => {
                    let mut flags = Flags::empty();
                    flags.set(Flags::GETTER, method.kind == MethodDefinitionKind::Get);
                    flags.set(Flags::STATIC, method.r#static);
                    self.function(&method.value, Some(method), flags);
                }
                ClassElement::PropertyDefinition(field) => {
                    self.open(Kind::Field, field.span).name(&field.key.name().unwrap_or_default());
                    self.tree.flag(Flags::STATIC, field.r#static);
                    self.annotation(field.type_annotation.as_deref());
                    self.child(Slot::Value, &field.value);
                    self.tree.close();
                }
                ClassElement::StaticBlock(block) => self.block(block.span, &block.body),
                _ => {}
            }
        }
        self.tree.close();
    }

    fn annotation(&mut self, annotation: Option<&TSTypeAnnotation>) {
        if let Some(name) =
            annotation.and_then(|annotation| named_type(&annotation.type_annotation))
        {
            self.tree.slot(Slot::Type);
            self.type_name(name);
        }
    }

    fn type_name(&mut self, name: &TSTypeName) {
        match name {
            TSTypeName::IdentifierReference(it) => self.leaf(Kind::Name, it.span, &it.name),
            TSTypeName::ThisExpression(it) => self.leaf(Kind::This, it.span, ""),
            TSTypeName::QualifiedName(it) => {
                self.open(Kind::Member, it.span).name(&it.right.name).slot(Slot::Receiver);
                self.type_name(&it.left);
                self.tree.close();
            }
        }
    }
}

fn named_type<'t, 'a>(ty: &'t TSType<'a>) -> Option<&'t TSTypeName<'a>> {
    match ty {
        TSType::TSUnionType(union) => union.types.iter().find_map(named_type),
        TSType::TSTypeReference(reference) => match &reference.type_name {
            TSTypeName::IdentifierReference(it) if WRAPPERS.contains(&it.name.as_str()) => {
                named_type(reference.type_arguments.as_ref()?.params.first()?)
            }
            name => Some(name),
        },
        _ => None,
    }
}
