//! A second opinion on nesting. JSX text and regular expressions may hold any quote or bracket,
//! which misleads an estimate. tree-sitter knows them, and does not recurse.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::lang::limits::MAX_DEPTH;

/// The parser reports after every hundred steps, and takes fewer steps than that on this many bytes
/// of real code. A count, unlike a time limit, gives the same answer on every run.
const BYTES_PER_REPORT: usize = 10;

/// Whether the text is sure to nest no deeper than the limit.
pub(crate) fn is_shallow(path: &str, text: &str) -> bool {
    parse(path, text).is_some_and(|tree| is_within_limit(&tree))
}

fn parse(path: &str, text: &str) -> Option<Tree> {
    let grammar = if path.ends_with("ts") {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT
    } else {
        tree_sitter_typescript::LANGUAGE_TSX
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let mut reports = 0..text.len() / BYTES_PER_REPORT;
    let mut go_on = |_: &ParseState| {
        reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
    };
    let options = ParseOptions::new().progress_callback(&mut go_on);
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

fn is_within_limit(tree: &Tree) -> bool {
    let mut cursor = tree.walk();
    // Any byte that the grammar could not place may open a level.
    let (mut depth, mut unplaced) = (0, 0);
    loop {
        if cursor.node().is_error() {
            unplaced += cursor.node().byte_range().len();
        }
        if depth + unplaced > MAX_DEPTH {
            return false;
        }
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return true;
            }
            depth -= 1;
        }
    }
}
