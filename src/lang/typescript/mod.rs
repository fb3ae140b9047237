//! TypeScript and JavaScript, through oxc.

mod declarations;
mod depth;
mod dialects;
mod expressions;
mod flow;
mod layout;
mod modules;
mod statements;

use oxc_ast::ast::{Expression, Statement};
use oxc_ast_visit::VisitJs;

pub(super) use depth::is_shallow;
pub(crate) use flow::is_flow;
pub(super) use layout::measure;

use super::SyntaxError;
use crate::model::{Builder, Flags, Kind, Slot, Span, Tree};

pub(super) fn lower(path: &str, text: &str, has_product_code: bool) -> Result<Tree, SyntaxError> {
    let lowered = dialects::parse(path, text, &|program| {
        let mut lower = Lower { tree: Builder::new(text) };
        lower.tree.flag(Flags::EXPORTED, text.contains("export"));
        lower.visit_statements(&program.body);
        lower.tree.finish(program.comments.iter().map(|comment| span(comment.span)).collect())
    });
    match lowered {
        // Flow is read only in part, so this is no sign of a mistake in the file.
        Err(_) if has_product_code && is_flow(path, text) => {
            Ok(Builder::new(text).finish(Vec::new()))
        }
        lowered => lowered,
    }
}

fn span(span: oxc_span::Span) -> Span {
    Span { start: span.start, end: span.end }
}

struct Lower<'t> {
    tree: Builder<'t>,
}

/// Syntax that the model has no use for, such as JSX, is walked by oxc for the code inside it.
impl<'a> VisitJs<'a> for Lower<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.statement(statement);
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.expression(expression);
    }
}

impl<'t> Lower<'t> {
    fn open(&mut self, kind: Kind, at: oxc_span::Span) -> &mut Builder<'t> {
        self.tree.open(kind, span(at))
    }

    fn leaf(&mut self, kind: Kind, at: oxc_span::Span, name: &str) {
        self.tree.leaf(kind, span(at), name);
    }

    fn child<'e, 'a: 'e>(&mut self, slot: Slot, expression: impl Into<Option<&'e Expression<'a>>>) {
        if let Some(expression) = expression.into() {
            self.tree.slot(slot);
            self.expression(expression);
        }
    }

    /// A node that holds at most a value.
    fn wrap<'e, 'a: 'e>(
        &mut self,
        kind: Kind,
        at: oxc_span::Span,
        value: impl Into<Option<&'e Expression<'a>>>,
    ) {
        self.open(kind, at);
        self.child(Slot::Value, value);
        self.tree.close();
    }
}
