//! The exact extent of statements, expressions and imports, for editing source.
//!
//! A node's span leaves out keywords and punctuation. A scan needs no more, so a file is measured
//! only when first asked, by parsing it again.

use std::cmp::Reverse;

use super::{File, Node, Span};

pub(crate) type Measure = fn(&File) -> Layout;

#[derive(Default)]
pub(crate) struct Layout {
    pub statements: Vec<Span>,
    pub expressions: Vec<Span>,
    pub imports: Vec<Import>,
}

pub(crate) struct Import {
    pub statement: Span,
    pub names: Vec<ImportedName>,
}

pub(crate) struct ImportedName {
    /// What the file calls it, or `*` where every name is brought in.
    pub local: String,
    /// Its entry in the statement, without a separator: `a as b`, `c::D` in Rust's braces, `e "f"`.
    pub span: Span,
}

impl File {
    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let mut layout = (self.measure)(self);
            layout.statements.sort_by_key(|it| (it.start, Reverse(it.end)));
            layout.imports.sort_by_key(|it| it.statement.start);
            Box::new(layout)
        })
    }

    /// Each statement and item, from its first token or attribute through its `;` or closing brace.
    /// They are in source order, and those of deferred bodies are among them.
    pub(crate) fn statements(&self) -> &[Span] {
        &self.layout().statements
    }

    /// In source order, at any depth.
    pub(crate) fn imports(&self) -> &[Import] {
        &self.layout().imports
    }
}

impl<'a> Node<'a> {
    /// An expression as it is written, with the brackets, casts and references that have no node.
    pub(crate) fn exact_span(self) -> Span {
        let holds =
            |outer: &Span, inner: Span| outer.start <= inner.start && inner.end <= outer.end;
        let (own, parent) = (self.span(), self.parent().map(Node::span));
        let round = self.file.layout().expressions.iter().filter(|it| holds(it, own));
        let only_own = round.filter(|it| parent.is_none_or(|parent| !holds(it, parent)));
        only_own.fold(own, |widest, it| widest.to(*it))
    }

    pub(crate) fn exact_text(self) -> &'a str {
        self.file.slice(self.exact_span())
    }

    /// The innermost of the file's [statements](File::statements) that holds this node.
    pub(crate) fn statement_span(self) -> Option<Span> {
        let outwards = std::iter::once(self).chain(self.ancestors());
        let placed = outwards.take_while(|it| it.parent().is_some());
        let span = placed.map(Node::span).find(|it| *it != Span::NONE)?;
        let statements = self.file.statements();
        let started = &statements[..statements.partition_point(|it| it.start <= span.start)];
        started.iter().rev().copied().find(|it| span.end <= it.end)
    }
}
