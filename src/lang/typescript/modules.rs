//! Imports and exports. An import becomes a variable whose value is a module or one of its members.

use oxc_ast::ast::*;
use oxc_span::Span;

use super::Lower;
use crate::model::{Flags, Kind, Slot, Visibility};

impl Lower<'_> {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDeclaration) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(it) => self.import(it),
            ModuleDeclaration::ExportDeclaration(it) => self.declaration(&it.declaration),
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                for specifier in &it.specifiers {
                    self.open_export(specifier.span, &specifier.exported.name());
                    self.leaf(Kind::Name, specifier.span, &specifier.local.name());
                    self.tree.close();
                }
            }
            ModuleDeclaration::ExportFromDeclaration(it) => {
                for specifier in &it.specifiers {
                    self.open_export(specifier.span, &specifier.exported.name());
                    self.imported(&it.source, Some(&specifier.local.name()));
                    self.tree.close();
                }
            }
            ModuleDeclaration::ExportAllDeclaration(it) => {
                match &it.exported {
                    Some(name) => self.open_export(it.span, &name.name()),
                    None => _ = self.open(Kind::Glob, it.span).slot(Slot::Value),
                }
                self.imported(&it.source, None);
                self.tree.close();
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => {
                self.open_export(it.span, "default");
                match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.function(it, None, Flags::empty())
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => self.class(it),
                    other => self.child(Slot::Value, other.as_expression()),
                }
                self.tree.close();
            }
            ModuleDeclaration::TSExportAssignment(it) => {
                self.export(it.span, "default", &it.expression)
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    /// Lowers `module.exports = x` and `exports.name = x`, and says whether it was one of them.
    pub(super) fn common_js_export(&mut self, expression: &Expression) -> bool {
        let Expression::AssignmentExpression(assignment) = expression else { return false };
        let AssignmentTarget::StaticMemberExpression(target) = &assignment.left else {
            return false;
        };
        let name = if target.object.is_specific_id("module") && target.property.name == "exports" {
            "default"
        } else if target.object.is_specific_id("exports")
            || target.object.is_specific_member_access("module", "exports")
        {
            &target.property.name
        } else {
            return false;
        };
        self.export(assignment.span, name, &assignment.right);
        true
    }

    fn export(&mut self, at: Span, name: &str, value: &Expression) {
        self.open_export(at, name);
        self.expression(value);
        self.tree.close();
    }

    fn open_export(&mut self, at: Span, name: &str) {
        self.open(Kind::Export, at).name(name).slot(Slot::Value);
    }

    fn import(&mut self, import: &ImportDeclaration) {
        if import.specifiers.is_none() {
            self.imported(&import.source, None);
        }
        for specifier in import.specifiers.iter().flatten() {
            let member = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    Some(it.imported.name().as_str())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            self.bind_import(specifier.local(), &import.source, member);
        }
    }

    pub(super) fn import_equals(&mut self, import: &TSImportEqualsDeclaration) {
        if let TSModuleReference::ExternalModuleReference(module) = &import.module_reference {
            self.bind_import(&import.id, &module.expression, None);
        }
    }

    fn bind_import(
        &mut self,
        local: &BindingIdentifier,
        source: &StringLiteral,
        member: Option<&str>,
    ) {
        self.open(Kind::Let, local.span).slot(Slot::Target);
        self.open(Kind::Bind, local.span)
            .name(&local.name)
            .flag(Flags::IMPORTED, true)
            .declare(Visibility::Block)
            .close();
        self.tree.slot(Slot::Value);
        self.imported(source, member);
        self.tree.close();
    }

    fn imported(&mut self, source: &StringLiteral, member: Option<&str>) {
        if let Some(member) = member {
            self.open(Kind::Member, source.span).name(member).slot(Slot::Receiver);
        }
        self.leaf(Kind::Import, source.span, &source.value);
        if member.is_some() {
            self.tree.close();
        }
    }
}
