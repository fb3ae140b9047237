//! Go, through gosyn. `go`, `defer` and a send become calls of those names, and a receive an await.
//!
//! A node's span grows to cover its children, so only its own tokens are given.

mod declarations;
mod expressions;
mod layout;
mod statements;

use std::sync::LazyLock;

use gosyn::ast::{Expression, Ident};
use regex::Regex;

pub(super) use layout::measure;

use super::SyntaxError;
use crate::model::{Builder, Flags, Kind, Slot, Span, Tree};

pub(super) fn lower(text: &str) -> Result<Tree, SyntaxError> {
    let mut lower = Lower::new(text);
    let file = gosyn::parse_source(text).or_else(|_| {
        let (code, inserted) = with_imports_ended(text);
        lower.inserted = inserted;
        gosyn::parse_source(code).map_err(|error| syntax_error(text, &error))
    })?;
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

/// gosyn needs a `;` before the `)` of `import ("a")`. This adds them, and gives their positions.
fn with_imports_ended(text: &str) -> (String, Vec<usize>) {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"//.*|/\*(?s:.*?)\*/|"[^"]*"|`[^`]*`|\w+|[\S\n]"#).expect("a valid pattern")
    });
    let tokens = TOKEN.find_iter(text).filter(|it| !it.as_str().starts_with('/'));
    let head = tokens.take_while(|it| !matches!(it.as_str(), "func" | "var" | "const" | "type"));
    let (mut code, mut inserted) = (String::new(), Vec::new());
    let (mut copied, mut position, mut after_path) = (0, 0, false);
    for token in head {
        if after_path && token.as_str() == ")" {
            let piece = &text[copied..token.start()];
            code.extend([piece, ";"]);
            position += piece.chars().count() + 1;
            inserted.push(position);
            copied = token.start();
        }
        after_path = token.as_str().starts_with(['"', '`']);
    }
    (code + &text[copied..], inserted)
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
    /// The position after each character that the parser was given and the text lacks.
    inserted: Vec<usize>,
    tree: Builder<'t>,
    /// The name of the current method's receiver.
    receiver: Option<&'t str>,
    /// A bare `break` here leaves a loop, and not a `switch` or `select`.
    breaks_loop: bool,
    /// The file has `import . "testing"`.
    dots_testing: bool,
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
            inserted: Vec::new(),
            tree: Builder::new(text),
            receiver: None,
            breaks_loop: true,
            dots_testing: false,
        }
    }

    /// The span of so many bytes at a position.
    fn token(&self, position: usize, length: usize) -> Span {
        let position = if self.inserted.is_empty() {
            position
        } else {
            position - self.inserted.partition_point(|it| *it <= position)
        };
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
