//! Exact extents.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::{dialects, span};
use crate::model::{File, Import, ImportedName, Layout};

pub(crate) fn measure(file: &File) -> Layout {
    let measured = dialects::parse(&file.path, &file.text, &|program| {
        let mut layout = Layout::default();
        layout.visit_program(program);
        layout
    });
    measured.unwrap_or_default()
}

impl<'a> Visit<'a> for Layout {
    fn visit_directive(&mut self, directive: &Directive<'a>) {
        self.statements.push(span(directive.span));
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let extent = extent(statement);
        self.statements.push(extent);
        self.imports.extend(imported(statement).map(|names| Import { statement: extent, names }));
        walk::walk_statement(self, statement);
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.expressions.push(span(expression.span()));
        walk::walk_expression(self, expression);
    }

    /// A label is a part of its statement.
    fn visit_labeled_statement(&mut self, labeled: &LabeledStatement<'a>) {
        walk::walk_statement(self, &labeled.body);
    }
}

/// oxc leaves out the decorators that stand before `export`.
fn extent(statement: &Statement) -> crate::model::Span {
    let class = match statement {
        Statement::ExportDeclaration(it) => match &it.declaration {
            Declaration::ClassDeclaration(class) => Some(class),
            _ => None,
        },
        Statement::ExportDefaultDeclaration(it) => match &it.declaration {
            ExportDefaultDeclarationKind::ClassDeclaration(class) => Some(class),
            _ => None,
        },
        _ => None,
    };
    let decorators = class.into_iter().flat_map(|it| &it.decorators);
    decorators.fold(span(statement.span()), |whole, it| whole.to(span(it.span)))
}

/// The names that a statement brings in, if it is an `import` or declares one `require`.
fn imported(statement: &Statement) -> Option<Vec<ImportedName>> {
    match statement {
        Statement::ImportDeclaration(it) => {
            Some(it.specifiers.iter().flatten().map(|it| name(it.local(), it.span())).collect())
        }
        Statement::TSImportEqualsDeclaration(it) => Some(vec![name(&it.id, it.id.span)]),
        Statement::VariableDeclaration(it) => match &it.declarations[..] {
            [only] if only.init.as_ref().is_some_and(is_required) => Some(bound(&only.id)),
            _ => None,
        },
        _ => None,
    }
}

fn is_required(value: &Expression) -> bool {
    match value.get_inner_expression() {
        Expression::CallExpression(it) => it.common_js_require().is_some(),
        Expression::StaticMemberExpression(it) => is_required(&it.object),
        _ => false,
    }
}

fn bound(pattern: &BindingPattern) -> Vec<ImportedName> {
    let BindingPattern::ObjectPattern(object) = pattern else {
        return pattern.get_binding_identifiers().iter().map(|it| name(it, it.span)).collect();
    };
    let entry = |it: &BindingProperty| match it.value.get_binding_identifier() {
        Some(local) => vec![name(local, it.span)],
        None => bound(&it.value),
    };
    let rest = object
        .rest
        .iter()
        .filter_map(|it| Some(name(it.argument.get_binding_identifier()?, it.span)));
    object.properties.iter().flat_map(entry).chain(rest).collect()
}

fn name(local: &BindingIdentifier, entry: oxc_span::Span) -> ImportedName {
    ImportedName { local: local.name.to_string(), span: span(entry) }
}
