//! A lowered file: its text, nodes and comments.

use std::sync::OnceLock;

use super::layout::{Layout, Measure};
use super::parts::Part;
use super::{Flags, Kind, Language, Node, Op, Slot, Span};
use crate::finding::Place;

/// How much of its line a place keeps. In minified code, every place has the whole file for a line.
const SHOWN_BYTES: usize = 2_000;

/// A file's position in its source's list of paths.
pub(crate) type FileId = usize;

/// Marks a declaration, as seen from a part, that lies in the main tree.
pub(super) const IN_MAIN_TREE: u32 = 1 << 31;

/// Node 0 is the file itself, which is never a child, a use or a declaration, so 0 means "none".
#[derive(Clone, Copy)]
pub(super) struct NodeData {
    pub kind: Kind,
    pub slot: Slot,
    pub op: Op,
    pub flags: Flags,
    /// A range of the text or, past the text's end, of the extra names.
    pub name: Span,
    pub span: Span,
    pub parent: u32,
    /// One past the last descendant.
    pub end: u32,
    /// For a name, its declaration.
    pub declaration: u32,
    /// Chains a declaration to its first use, and each use to the next.
    pub next_use: u32,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<NodeData>,
    /// Names that are not spelled in the text.
    pub(super) extra_names: String,
    /// The declarations made directly in a module, or in a block that a part may look into, as
    /// (scope, declaration), sorted by scope and name.
    pub(super) items: Vec<(u32, u32)>,
    pub(super) comments: Vec<Span>,
    /// One for each deferred function, in source order.
    pub(super) parts: Vec<Part>,
}

impl Tree {
    #[inline]
    pub(super) fn name<'a>(&'a self, text: &'a str, id: u32) -> &'a str {
        let range = self.nodes[id as usize].name.range();
        if range.end <= text.len() {
            &text[range]
        } else {
            &self.extra_names[range.start - text.len()..range.end - text.len()]
        }
    }
}

pub(crate) struct File {
    pub id: FileId,
    pub path: String,
    pub language: Language,
    pub text: String,
    pub(super) tree: Tree,
    line_starts: OnceLock<Vec<u32>>,
    pub(super) measure: Measure,
    pub(super) layout: OnceLock<Box<Layout>>,
}

impl File {
    pub(crate) fn new(
        id: FileId,
        path: &str,
        language: Language,
        text: String,
        tree: Tree,
    ) -> Self {
        Self {
            id,
            path: path.to_owned(),
            language,
            text,
            tree,
            line_starts: OnceLock::new(),
            measure: |_| Layout::default(),
            layout: OnceLock::new(),
        }
    }

    /// Says how to find the exact extents of statements. Without it, the file has none.
    pub(crate) fn measured_by(self, measure: Measure) -> Self {
        Self { measure, ..self }
    }

    /// Gives back the room that was reserved for nodes. It copies, as an allocator may not shrink a block.
    pub(crate) fn compact(mut self) -> Self {
        self.tree.nodes = self.tree.nodes.drain(..).collect();
        self
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// Of the main tree.
    pub(crate) fn node_count(&self) -> usize {
        self.tree.nodes.len()
    }

    /// In source order.
    pub(crate) fn comments(&self) -> &[Span] {
        &self.tree.comments
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line of a byte offset, counted from 1.
    pub(crate) fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The text from the start of the line up to a byte offset.
    pub(crate) fn line_before(&self, offset: u32) -> &str {
        let start = self.line_starts()[self.line(offset) as usize - 1];
        &self.text[start as usize..offset as usize]
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        let range = span.range();
        let (start, end) = (range.start as u32, range.end as u32);
        let column = |offset| self.line_before(offset).chars().count() as u32 + 1;
        let from_line = &self.text[range.start - self.line_before(start).len()..];
        let from_line = &from_line[..from_line.floor_char_boundary(SHOWN_BYTES)];
        Place {
            path: self.path.clone(),
            line: self.line(start),
            column: column(start),
            end_line: self.line(end),
            end_column: column(end),
            source_line: from_line.lines().next().unwrap_or_default().to_owned(),
        }
    }
}
