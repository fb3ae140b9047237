//! Go, through gosyn. `go`, `defer` and a send become calls of those names, and a receive an await.
//!
//! A node's span grows to cover its children, so only its own tokens are given.

mod declarations;
mod expressions;
mod statements;

use gosyn::ast::{Expression, Ident};

use super::SyntaxError;
use crate::model::{Builder, Flags, Kind, Slot, Span, Tree};

pub(super) fn lower(text: &str) -> Result<Tree, SyntaxError> {
    let file = gosyn::parse_source(text).map_err(|error| syntax_error(text, &error))?;
    let mut lower = Lower::new(text);
    lower.tree.flag(Flags::EXPORTED, true);
    file.imports.iter().for_each(|it| lower.import(it));
    file.decl.iter().for_each(|it| lower.top_level(it));
    let mut comments: Vec<_> =
        file.comments.iter().map(|it| lower.token(it.pos, it.text.len())).collect();
    // The parser sees a comment twice where it backs up.
    comments.sort_by_key(|it| it.start);
    comments.dedup();
    Ok(lower.tree.finish(comments))
}

fn syntax_error(text: &str, error: &anyhow::Error) -> SyntaxError {
    let ((line, _), message) = match error.downcast_ref() {
        Some(gosyn::Error::UnexpectedToken { location, .. }) => {
            (*location, "unexpected token; if Go accepts this line, run gofmt on it".to_owned())
        }
        Some(gosyn::Error::Else { location, reason, .. }) => (*location, reason.clone()),
        _ => ((1, 0), error.to_string()),
    };
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let indent = text[start..].len() - text[start..].trim_start_matches([' ', '\t']).len();
    SyntaxError { message, span: Span::new(start + indent, start + indent + 1) }
}

struct Lower<'t> {
    text: &'t str,
    /// The parser counts characters. After each wide one: its count, and how far bytes are ahead.
    wide: Vec<(usize, usize)>,
    tree: Builder<'t>,
    /// The name of the current method's receiver.
    receiver: Option<&'t str>,
    /// A bare `break` here leaves a loop, and not a `switch` or `select`.
    breaks_loop: bool,
}

impl<'t> Lower<'t> {
    fn new(text: &'t str) -> Self {
        let characters = if text.is_ascii() { "" } else { text }.char_indices().enumerate();
        let wide = characters
            .filter(|(_, (_, it))| !it.is_ascii())
            .map(|(count, (at, it))| (count + 1, at + it.len_utf8() - count - 1));
        Self {
            text,
            wide: wide.collect(),
            tree: Builder::new(text),
            receiver: None,
            breaks_loop: true,
        }
    }

    /// The span of so many bytes at a position.
    fn token(&self, position: usize, length: usize) -> Span {
        let passed = self.wide.partition_point(|(count, _)| *count <= position);
        let start = position + passed.checked_sub(1).map_or(0, |last| self.wide[last].1);
        Span::new(
            self.text.floor_char_boundary(start),
            self.text.floor_char_boundary(start + length),
        )
    }

    fn text_of(&self, position: usize, written: &str) -> &'t str {
        &self.text[self.token(position, written.len()).range()]
    }

    /// Opens a node at a keyword or a bracket.
    fn open(&mut self, kind: Kind, position: usize) -> &mut Builder<'t> {
        let span = self.token(position, 1);
        self.tree.open(kind, span)
    }

    fn open_named(&mut self, kind: Kind, name: &Ident) -> &mut Builder<'t> {
        let span = self.token(name.pos, name.name.len());
        self.tree.open(kind, span).name(&self.text[span.range()])
    }

    fn child<'e>(&mut self, slot: Slot, expression: impl Into<Option<&'e Expression>>) {
        if let Some(expression) = expression.into() {
            self.tree.slot(slot);
            self.expression(expression);
        }
    }

    /// Several values are one list.
    fn values(&mut self, values: &[Expression]) {
        if values.len() < 2 {
            return self.child(Slot::Value, values.first());
        }
        self.tree.slot(Slot::Value).open(Kind::Array, Span::NONE);
        values.iter().for_each(|it| self.expression(it));
        self.tree.close();
    }

    /// Opens a call of something that is a keyword or a convention in the source.
    fn open_call(&mut self, name: &str, position: usize) {
        self.open(Kind::Call, position).slot(Slot::Callee);
        self.open(Kind::Name, position).name(name).flag(Flags::NAMESPACE, true).close();
    }
}
