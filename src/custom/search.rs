//! Runs a project's own rules over the test code of one file.

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator, Tree};

use super::query::FINDING;
use super::{Catalogue, Grammar, OwnRule};
use crate::finding::Problem;
use crate::model::{File, Node, Span};
use crate::semantics::Semantics;

pub(crate) struct Match<'a> {
    pub rule: &'a OwnRule,
    pub span: Span,
    /// The innermost node of the model that holds the span.
    pub node: Node<'a>,
}

#[derive(Default)]
pub(crate) struct Found<'a> {
    pub matches: Vec<Match<'a>>,
    /// Test code that the grammar could not parse, where matches may have been missed.
    pub gap: Option<Problem>,
}

/// Parses the file only if a rule is written for its language.
pub(crate) fn search<'a>(
    cx: &Semantics<'a>,
    catalogue: &'a Catalogue,
    is_on: impl Fn(&str) -> bool,
) -> Found<'a> {
    let file = cx.file;
    let Some(grammar) = Grammar::of(&file.path) else { return Found::default() };
    let own = catalogue.own().iter();
    let queries: Vec<_> = own.filter_map(|rule| Some((rule, rule.query_for(grammar)?))).collect();
    if queries.is_empty() {
        return Found::default();
    }
    let tree = parse(grammar, &file.text);
    let mut matches = Vec::new();
    for &(rule, query) in &queries {
        let spans = captured(query, &tree, &file.text).into_iter();
        matches.extend(spans.map(|span| Match { rule, span, node: holder(file, span) }));
    }
    matches.retain(|it| cx.is_test_code(it.node));
    let ids = queries.iter().map(|(rule, _)| rule.id.as_str());
    let on: Vec<_> = ids.filter(|id| is_on(id)).collect();
    let unparsed = errors(&tree).into_iter().find(|span| touches_test_code(cx, *span));
    Found { matches, gap: unparsed.filter(|_| !on.is_empty()).map(|span| gap(file, span, &on)) }
}

fn parse(grammar: Grammar, text: &str) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(&grammar.load()).expect("a query was compiled with this grammar");
    parser.parse(text, None).expect("the parser has a grammar and is never cancelled")
}

fn captured(query: &Query, tree: &Tree, text: &str) -> Vec<Span> {
    let index = query.capture_index_for_name(FINDING).expect("checked when the rule was read");
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    let mut spans = Vec::new();
    while let Some(found) = matches.next() {
        spans.extend(found.nodes_for_capture_index(index).map(span_of));
    }
    spans
}

fn span_of(node: tree_sitter::Node) -> Span {
    Span::new(node.start_byte(), node.end_byte())
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn overlaps(one: Span, other: Span) -> bool {
    one.start < other.end && other.start < one.end
}

fn holder(file: &File, span: Span) -> Node<'_> {
    let mut node = file.root();
    while let Some(child) = child_at(node, span) {
        node = child;
    }
    node
}

/// The model's spans leave out some tokens, such as `pub` and the `#[` of a first attribute, so
/// a child that alone overlaps the span counts as holding it.
fn child_at(node: Node<'_>, span: Span) -> Option<Node<'_>> {
    node.children().find(|it| holds(it.span(), span)).or_else(|| {
        let is_reached = node.parent().is_some() && holds(span, node.span());
        let mut touched = node.children().filter(|it| overlaps(it.span(), span));
        touched.next().filter(|_| !is_reached && touched.next().is_none())
    })
}

/// What the parser skipped or made up, in source order.
fn errors(tree: &Tree) -> Vec<Span> {
    let (mut spans, mut pending) = (Vec::new(), vec![tree.root_node()]);
    pending.retain(tree_sitter::Node::has_error);
    while let Some(node) = pending.pop() {
        let mut cursor = node.walk();
        let faulty: Vec<_> = node.children(&mut cursor).filter(|it| it.has_error()).collect();
        if node.is_error() || faulty.is_empty() {
            spans.push(span_of(node));
        } else {
            pending.extend(faulty.into_iter().rev());
        }
    }
    spans
}

fn touches_test_code(cx: &Semantics, span: Span) -> bool {
    let node = holder(cx.file, span);
    let mut touched = node.subtree().filter(|it| overlaps(it.span(), span));
    cx.is_test_code(node) || touched.any(|it| cx.is_test_code(it))
}

fn gap(file: &File, span: Span, rules: &[&str]) -> Problem {
    let message = format!(
        "tree-sitter cannot parse this part, so `{}` may miss findings; write it another way, \
         or switch that off for this file under `[[overrides]]` in {}",
        rules.join("`, `"),
        crate::paths::CONFIG
    );
    Problem { path: file.path.clone(), message, place: Some(file.place(span)) }
}
