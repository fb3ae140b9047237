//! Rust, through syn. A node's span grows to cover its children, so only its own tokens are given.

mod attributes;
mod editions;
mod expressions;
mod items;
mod layout;
mod macros;
mod patterns;
mod skim;
mod types;

use std::ops::Range;

use proc_macro2::LineColumn;
use syn::parse::{Parse, ParseStream, Parser};

pub(super) use layout::measure;

use super::SyntaxError;
use crate::model::{Builder, File, Flags, Kind, Layout, Slot, Span, Tree};

pub(super) fn lower(text: &str, has_product_code: bool) -> Result<Tree, SyntaxError> {
    // proc-macro2 keeps the text of every file that a thread has parsed until it is told to let go.
    proc_macro2::extra::invalidate_current_thread_spans();
    let skimmed = skim::skim(text, has_product_code);
    let mut lower = Lower::new(text, 0..text.len(), Builder::new(text));
    lower.deferred = skimmed.bodies;
    let file = parse_file(&skimmed.code).map_err(|error| SyntaxError {
        message: error.to_string(),
        span: lower.span(error.span()),
    })?;
    // Even what is private can be called from the modules that a file pulls in.
    lower.tree.flag(Flags::EXPORTED, text.contains("pub") || text.contains("mod "));
    lower.attributes(&file.attrs);
    lower.items(&file.items);
    Ok(lower.tree.finish(skimmed.comments))
}

/// Lowers a deferred body. It lets go of no spans, since its caller may still hold some.
fn lower_body<'t>(file: &'t File, braces: Span, tree: Builder<'t>) -> Builder<'t> {
    let mut lower = Lower::new(&file.text, braces.range(), tree);
    lower.statements(&parse_body(file, braces));
    lower.tree
}

fn parse_file(code: &str) -> syn::Result<syn::File> {
    syn::parse_file(code).or_else(|error| editions::parse(syn::File::parse, code).ok_or(error))
}

/// Gives no statements for a body that does not parse.
fn parse_body(file: &File, braces: Span) -> Vec<syn::Stmt> {
    let comments = file.comments();
    let before = |offset| comments.partition_point(|it| it.start < offset);
    let comments = &comments[before(braces.start)..before(braces.end)];
    let code = skim::without(&file.text, braces.range(), comments);
    body.parse_str(&code).ok().or_else(|| editions::parse(body, &code)).unwrap_or_default()
}

fn body(input: ParseStream) -> syn::Result<Vec<syn::Stmt>> {
    let content;
    syn::braced!(content in input);
    content.call(syn::Attribute::parse_inner)?;
    content.call(syn::Block::parse_within)
}

struct Lower<'t> {
    text: &'t str,
    /// Each line's offset, and whether it is ASCII, in which case columns are bytes.
    lines: Vec<(usize, bool)>,
    tree: Builder<'t>,
    /// The insides of the bodies that syn was not shown.
    deferred: Vec<Span>,
    /// Of the generic parameters of the items being lowered.
    bounds: Vec<types::Bound<'t>>,
    /// Present only while a file is being measured.
    layout: Option<Layout>,
}

impl<'t> Lower<'t> {
    /// `parsed` is the part of the text that syn's lines and columns count from.
    fn new(text: &'t str, parsed: Range<usize>, tree: Builder<'t>) -> Self {
        let mut next = parsed.start;
        let line = |line: &str| {
            let start = next;
            next += line.len() + 1;
            (start, line.is_ascii())
        };
        Self {
            text,
            lines: text[parsed].split('\n').map(line).collect(),
            tree,
            deferred: Vec::new(),
            bounds: Vec::new(),
            layout: None,
        }
    }

    fn offset(&self, at: LineColumn) -> usize {
        match self.lines.get(at.line.saturating_sub(1)) {
            Some(&(start, true)) => (start + at.column).min(self.text.len()),
            Some(&(start, false)) => {
                start
                    + self.text[start..].chars().take(at.column).map(char::len_utf8).sum::<usize>()
            }
            None => self.text.len(),
        }
    }

    fn span(&self, span: proc_macro2::Span) -> Span {
        Span::new(self.offset(span.start()), self.offset(span.end()))
    }

    fn open(&mut self, kind: Kind, token: proc_macro2::Span) -> &mut Builder<'t> {
        let span = self.span(token);
        self.tree.open(kind, span)
    }

    /// Opens a node that is named by a token.
    fn open_named(&mut self, kind: Kind, token: proc_macro2::Span) -> &mut Builder<'t> {
        let span = self.span(token);
        self.tree.open(kind, span).name(self.text[span.range()].trim_start_matches("r#"))
    }

    fn text_of(&self, token: proc_macro2::Span) -> &'t str {
        &self.text[self.span(token).range()]
    }

    /// Lowers `a::b::c` as members of a name. A macro's name keeps its `!`, which sets it apart from a function's.
    fn path(&mut self, segments: &[&syn::Ident], is_macro: bool) {
        self.segments(segments, is_macro, false);
    }

    fn segments(&mut self, segments: &[&syn::Ident], is_macro: bool, namespace: bool) {
        let Some((last, before)) = segments.split_last() else { return };
        if before.is_empty() && (*last == "Self" || *last == "self" && !namespace) {
            return self.open(Kind::This, last.span()).close();
        }
        self.open_named(if before.is_empty() { Kind::Name } else { Kind::Member }, last.span());
        if is_macro {
            self.tree.name(&format!("{last}!"));
        }
        self.tree.flag(Flags::NAMESPACE, namespace).slot(Slot::Receiver);
        self.segments(before, false, true);
        self.tree.close();
    }
}

fn idents(path: &syn::Path) -> smallvec::SmallVec<[&syn::Ident; 4]> {
    path.segments.iter().map(|segment| &segment.ident).collect()
}
