//! Exact extents, through tree-sitter, since gosyn does not say where a statement ends.

use tree_sitter::{Node, Parser, Tree};

use super::declarations::package_name;
use crate::model::{File, Import, ImportedName, Layout, Span};

/// A statement in which tree-sitter finds an error is left out, as its extent is in doubt.
pub(crate) fn measure(file: &File) -> Layout {
    let mut layout = Layout::default();
    let Some(tree) = parse(&file.text) else { return layout };
    let mut pending = vec![tree.root_node()];
    while let Some(parent) = pending.pop() {
        let children = children(parent);
        if matches!(parent.kind(), "source_file" | "statement_list") {
            note_statements(file, &children, &mut layout);
        }
        if ["_expression", "_literal"].iter().any(|it| parent.kind().ends_with(it)) {
            layout.expressions.push(span(parent));
        }
        pending.extend(children.into_iter().filter(|it| !it.is_error()));
    }
    layout
}

fn parse(text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_go::LANGUAGE.into()).ok()?;
    let is_sound = |tree: &Tree| !tree.root_node().has_error();
    let tree = parser.parse(text, None)?;
    if is_sound(&tree) {
        return Some(tree);
    }
    // The grammar gives `new` only a type, while Go 1.26 allows a value as in any other call.
    parser.parse(text.replace("new(", "New("), None).filter(is_sound).or(Some(tree))
}

fn note_statements(file: &File, list: &[Node], layout: &mut Layout) {
    for (index, node) in list.iter().enumerate().filter(|(_, it)| it.is_named() && !it.has_error())
    {
        let last = list.get(index + 1).filter(|it| it.kind() == ";").unwrap_or(node);
        let statement = span(*node).to(span(*last));
        layout.statements.push(statement);
        if node.kind() == "import_declaration" {
            layout.imports.push(Import { statement, names: imported(file, *node) });
        }
    }
}

fn imported(file: &File, node: Node) -> Vec<ImportedName> {
    if node.kind() != "import_spec" {
        return children(node).into_iter().flat_map(|it| imported(file, it)).collect();
    }
    let field = |name| node.child_by_field_name(name).map(|it| file.slice(span(it)));
    let local = match field("name") {
        Some(".") => "*",
        Some(name) => name,
        None => package_name(field("path").unwrap_or_default().trim_matches(['"', '`'])),
    };
    vec![ImportedName { local: local.to_owned(), span: span(node) }]
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).filter(|it| it.kind() != "comment").collect()
}

fn span(node: Node) -> Span {
    Span::new(node.start_byte(), node.end_byte())
}
