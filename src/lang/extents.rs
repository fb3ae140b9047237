//! Where things lie in a source file, as plain data.

use std::ops::Range;

use crate::finding::Problem;
use crate::model::{Import, Kind, Language, Node, Slot, Span};

/// Ranges of bytes, each list in source order.
#[derive(Debug)]
pub struct Extents {
    /// Functions and closures.
    pub functions: Vec<Range<usize>>,
    /// Statements and items, each from its first token or attribute through its `;` or brace.
    pub statements: Vec<Range<usize>>,
    pub imports: Vec<ImportExtent>,
    /// The name of each function or method that is called, and the statement that the call is in.
    pub calls: Vec<(String, Range<usize>)>,
}

#[derive(Debug)]
pub struct ImportExtent {
    pub statement: Range<usize>,
    /// What the file calls each name, or `*`, and its entry in the statement.
    pub names: Vec<(String, Range<usize>)>,
}

/// Reads one file as product code. The parsers recurse, so deeply nested text needs a large stack.
pub fn extents(path: &str, language: Language, text: &str) -> Result<Extents, Box<Problem>> {
    let file = super::parse(0, path, language, text.to_owned(), true)?;
    let mut functions: Vec<_> = file.functions_opened().map(|it| it.span().range()).collect();
    functions.sort_by_key(|it| it.start);
    let twins = file.functions_opened().filter(|it| it.closed() != *it);
    let nodes = file.root().subtree().chain(twins.flat_map(Node::subtree));
    let in_statement = |it: Node| Some((it.called_name().to_owned(), it.statement_span()?.range()));
    let mut calls: Vec<_> = nodes
        .filter(|it| it.is(Kind::Call) && it.slot() != Slot::Attribute)
        .filter_map(in_statement)
        .collect();
    calls.sort_by_key(|(_, statement)| statement.start);
    Ok(Extents {
        functions,
        statements: file.statements().iter().copied().map(Span::range).collect(),
        imports: file.imports().iter().map(import_extent).collect(),
        calls,
    })
}

fn import_extent(import: &Import) -> ImportExtent {
    let names = import.names.iter().map(|it| (it.local.clone(), it.span.range()));
    ImportExtent { statement: import.statement.range(), names: names.collect() }
}
