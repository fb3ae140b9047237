//! Go, through gosyn. `go`, `defer` and a send become calls of those names, and a receive an await.
//!
//! A node's span grows to cover its children, so only its own tokens are given.

mod declarations;
mod expressions;
mod layout;
mod pieces;
mod statements;

use std::ops::Range;
use std::sync::LazyLock;

use gosyn::ast::{Declaration, Expression, Ident};
use regex::Regex;

pub(super) use layout::measure;

use super::SyntaxError;
use crate::model::{Builder, File, Flags, Kind, Slot, Span, Tree};

/// What makes a file of a piece of one.
const CLAUSE: &str = "package p\n";

/// The parser's tables and tree are many times the size of the text, so it is given a function at a
/// time. A cut in the wrong place leaves a piece that does not parse, and then it is given the whole.
pub(super) fn lower(text: &str, has_product_code: bool) -> Result<Tree, SyntaxError> {
    let in_pieces = || {
        let mut lower = Lower::new(text, Builder::new(text));
        for piece in pieces::of(text, has_product_code) {
            let code = lower.turn_to(piece.range, if piece.body.is_some() { "}" } else { "" });
            lower.deferred = piece.body;
            lower.file(&gosyn::parse_source(code).ok()?);
        }
        Some(lower.finish())
    };
    in_pieces().map_or_else(|| lower_whole(text), Ok)
}

fn lower_whole(text: &str) -> Result<Tree, SyntaxError> {
    let mut lower = Lower::new(text, Builder::new(text));
    let file = gosyn::parse_source(lower.turn_to(0..text.len(), "")).or_else(|_| {
        let (code, inserted) = with_imports_ended(text);
        lower.inserted = inserted;
        gosyn::parse_source(code).map_err(|error| syntax_error(text, &error))
    })?;
    lower.file(&file);
    Ok(lower.finish())
}

/// Lowers a deferred body, whose function starts its line. One that does not parse stays empty.
fn lower_body<'t>(file: &'t File, braces: Span, tree: Builder<'t>) -> Builder<'t> {
    let mut lower = Lower::new(&file.text, tree);
    let start = file.text[..braces.range().start].rfind('\n').map_or(0, |it| it + 1);
    let parsed = gosyn::parse_source(lower.turn_to(start..braces.range().end, ""));
    if let Some(Declaration::Function(function)) = parsed.iter().flat_map(|it| &it.decl).next() {
        lower.receiver = lower.receiver_of(function);
        function.body.iter().for_each(|it| lower.statements(&it.list, braces.end));
    }
    lower.tree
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
    /// Where the parser's text starts in this one, and how long the clause before it is.
    origin: (usize, usize),
    /// The parser counts characters. After each wide one: its count, and how far bytes are ahead.
    wide: Vec<(usize, usize)>,
    /// The position after each character that the parser was given and the text lacks.
    inserted: Vec<usize>,
    tree: Builder<'t>,
    comments: Vec<Span>,
    /// The body of the function being lowered, if the parser was not shown it.
    deferred: Option<Span>,
    /// The name of the current method's receiver.
    receiver: Option<&'t str>,
    /// A bare `break` here leaves a loop, and not a `switch` or `select`.
    breaks_loop: bool,
    /// The file has `import . "testing"`.
    dots_testing: bool,
}

impl<'t> Lower<'t> {
    fn new(text: &'t str, tree: Builder<'t>) -> Self {
        Self {
            text,
            origin: (0, 0),
            wide: Vec::new(),
            inserted: Vec::new(),
            tree,
            comments: Vec::new(),
            deferred: None,
            receiver: None,
            breaks_loop: true,
            dots_testing: false,
        }
    }

    /// Makes ready for a part of the text, and gives it as a file for the parser.
    fn turn_to(&mut self, part: Range<usize>, ending: &str) -> String {
        let clause = if part.start == 0 { "" } else { CLAUSE };
        self.origin = (part.start, clause.len());
        let part = &self.text[part];
        let characters = if part.is_ascii() { "" } else { part }.char_indices().enumerate();
        let wide = characters
            .filter(|(_, (_, it))| !it.is_ascii())
            .map(|(count, (at, it))| (count + 1, at + it.len_utf8() - count - 1));
        self.wide = wide.collect();
        [clause, part, ending].concat()
    }

    fn file(&mut self, file: &gosyn::ast::File) {
        file.imports.iter().for_each(|it| self.import(it));
        file.decl.iter().for_each(|it| self.top_level(it));
        for comment in &file.comments {
            self.comments.push(self.token(comment.pos, comment.text.len()));
        }
    }

    fn finish(mut self) -> Tree {
        // The parser sees a comment twice where it backs up.
        self.comments.sort_by_key(|it| it.start);
        self.comments.dedup();
        self.tree.flag(Flags::EXPORTED, true);
        self.tree.finish(self.comments)
    }

    /// The span of so many bytes at a position.
    fn token(&self, position: usize, length: usize) -> Span {
        let position = if self.inserted.is_empty() {
            position
        } else {
            position - self.inserted.partition_point(|it| *it <= position)
        };
        let position = position.saturating_sub(self.origin.1);
        let passed = self.wide.partition_point(|(count, _)| *count <= position);
        let start =
            self.origin.0 + position + passed.checked_sub(1).map_or(0, |last| self.wide[last].1);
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
