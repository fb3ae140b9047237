//! TypeScript and JavaScript, through oxc.

mod declarations;
mod expressions;
mod modules;
mod statements;

use std::cell::RefCell;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, Statement};
use oxc_ast_visit::VisitJs;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::SyntaxError;
use crate::model::{Builder, Flags, Kind, Slot, Span, Tree};

thread_local! {
    static ARENA: RefCell<Allocator> = RefCell::default();
}

pub(super) fn lower(path: &str, text: &str) -> Result<Tree, SyntaxError> {
    let source_type = SourceType::from_path(path).unwrap_or_default();
    // Test runners take JSX in any JavaScript file.
    let source_type = source_type.with_jsx(source_type.is_javascript());
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    };
    ARENA.with_borrow_mut(|arena| {
        arena.reset();
        let parsed = Parser::new(arena, text, source_type).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.iter().next() {
            let start = error.labels.first().map_or(0, |label| label.offset() as usize);
            return Err(SyntaxError {
                message: error.message.to_string(),
                span: Span::new(start, start + 1),
            });
        }
        let mut lower = Lower { tree: Builder::new(text) };
        lower.tree.flag(Flags::EXPORTED, text.contains("export"));
        lower.visit_statements(&parsed.program.body);
        Ok(lower
            .tree
            .finish(parsed.program.comments.iter().map(|comment| span(comment.span)).collect()))
    })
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
