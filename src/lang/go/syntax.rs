//! tree-sitter's tree, copied in one pass. Every step through the original is a call into C, and
//! finding a child by its field walks the node again.

use std::cell::RefCell;
use std::sync::LazyLock;

use tree_sitter::{Language, Parser, TreeCursor};

use crate::lang::SyntaxError;
use crate::model::Span;

struct Grammar {
    language: Language,
    /// Each kind's name, and whether it is a rule rather than a token.
    kinds: Vec<(String, bool)>,
    fields: Vec<String>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let language = Language::from(tree_sitter_go::LANGUAGE);
    let kind = |id| {
        (
            language.node_kind_for_id(id).unwrap_or_default().to_owned(),
            language.node_kind_is_named(id),
        )
    };
    let kinds = (0..language.node_kind_count() as u16).map(kind).collect();
    let fields = (0..=language.field_count() as u16)
        .map(|id| language.field_name_for_id(id).unwrap_or_default().to_owned())
        .collect();
    Grammar { language, kinds, fields }
});

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR.language).expect("the grammar suits this tree-sitter");
        parser
    });
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    span: Span,
    /// One past the last descendant.
    end: usize,
}

pub(super) struct Parsed<'t> {
    text: &'t str,
    entries: Vec<Entry>,
    pub comments: Vec<Span>,
}

#[derive(Clone, Copy)]
pub(super) struct Syntax<'p> {
    parsed: &'p Parsed<'p>,
    index: usize,
}

pub(super) fn parse(text: &str) -> Result<Parsed<'_>, SyntaxError> {
    // The grammar wants the last declaration ended.
    let ended = if text.ends_with('\n') {
        std::borrow::Cow::Borrowed(text)
    } else {
        format!("{text}\n").into()
    };
    let unreadable = |message: String, span| SyntaxError { message, span };
    let tree = PARSER.with_borrow_mut(|parser| parser.parse(ended.as_bytes(), None));
    let tree = tree.ok_or_else(|| unreadable("the parser gave up".to_owned(), Span::new(0, 0)))?;
    let mut node = tree.root_node();
    if node.has_error() {
        while let Some(child) =
            node.children(&mut node.walk()).find(|it| it.has_error()).filter(|_| !node.is_error())
        {
            node = child;
        }
        let message = if node.is_missing() {
            format!("expected `{}`", node.kind())
        } else {
            "unexpected text".to_owned()
        };
        return Err(unreadable(message, Span::new(node.start_byte(), node.start_byte() + 1)));
    }
    let mut parsed =
        Parsed { text, entries: Vec::with_capacity(text.len() / 6), comments: Vec::new() };
    parsed.copy(&mut tree.walk());
    Ok(parsed)
}

impl<'t> Parsed<'t> {
    fn copy(&mut self, cursor: &mut TreeCursor) {
        let node = cursor.node();
        let (kind, is_named) = &GRAMMAR.kinds[usize::from(node.kind_id())];
        if !is_named {
            return;
        }
        let span =
            Span::new(node.start_byte().min(self.text.len()), node.end_byte().min(self.text.len()));
        if kind == "comment" {
            return self.comments.push(span);
        }
        let index = self.entries.len();
        self.entries.push(Entry {
            kind,
            field: &GRAMMAR.fields[cursor.field_id().map_or(0, |id| usize::from(id.get()))],
            span,
            end: 0,
        });
        if !kind.ends_with("string_literal") && node.child_count() > 0 && cursor.goto_first_child()
        {
            self.copy(cursor);
            while cursor.goto_next_sibling() {
                self.copy(cursor);
            }
            cursor.goto_parent();
        }
        self.entries[index].end = self.entries.len();
    }

    pub(super) fn root(&self) -> Syntax<'_> {
        Syntax { parsed: self, index: 0 }
    }
}

impl<'p> Syntax<'p> {
    fn entry(self) -> &'p Entry {
        &self.parsed.entries[self.index]
    }

    pub(super) fn kind(self) -> &'static str {
        self.entry().kind
    }

    pub(super) fn span(self) -> Span {
        self.entry().span
    }

    pub(super) fn text(self) -> &'p str {
        &self.parsed.text[self.span().range()]
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let end = self.entry().end;
        let within = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().end))
    }

    pub(super) fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub(super) fn all(self, field: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.entry().field == field)
    }

    pub(super) fn get(self, field: &str) -> Option<Self> {
        self.all(field).next()
    }

    /// The operator that follows this operand.
    pub(super) fn operator_after(self) -> &'p str {
        operator(self.parsed.text[self.span().end as usize..].trim_start())
    }
}

fn operator(text: &str) -> &str {
    const LONG: [&str; 16] = [
        "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "++", "--", "<<", ">>", ":=",
        "|=",
    ];
    LONG.into_iter()
        .find(|it| text.starts_with(it))
        .unwrap_or_else(|| text.get(..1).unwrap_or_default())
}
