//! How a front end writes a tree: open a node, add its children, close it.

use super::file::{NodeData, Tree};
use super::names::{self, Declared};
use super::{Flags, Kind, Op, Slot, Span};

/// Where a declared name can be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Visibility {
    /// Anywhere in the enclosing block.
    Block,
    /// Anywhere in the enclosing function.
    Function,
    /// From the end of the declaration to the end of the enclosing block.
    Onwards,
}

pub(crate) struct Builder<'t> {
    text: &'t str,
    tree: Tree,
    declared: Vec<Declared>,
    current: u32,
    next_slot: Slot,
}

impl<'t> Builder<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let mut tree = Tree::default();
        tree.nodes.reserve(text.len() / 10);
        let mut builder =
            Self { text, tree, declared: Vec::new(), current: 0, next_slot: Slot::Other };
        builder.open(Kind::Module, Span::new(0, text.len()));
        builder
    }

    /// Sets the slot of the next node.
    pub(crate) fn slot(&mut self, slot: Slot) -> &mut Self {
        self.next_slot = slot;
        self
    }

    pub(crate) fn open(&mut self, kind: Kind, span: Span) -> &mut Self {
        let id = self.tree.nodes.len() as u32;
        let inherited = self
            .tree
            .nodes
            .get(self.current as usize)
            .map(|parent| parent.flags & Flags::TEST_ONLY);
        self.tree.nodes.push(NodeData {
            kind,
            slot: std::mem::take(&mut self.next_slot),
            op: Op::None,
            flags: inherited.unwrap_or_default(),
            name: Span::new(0, 0),
            span,
            parent: self.current,
            end: id + 1,
            declaration: 0,
            next_use: 0,
        });
        self.current = id;
        self
    }

    fn node(&mut self) -> &mut NodeData {
        &mut self.tree.nodes[self.current as usize]
    }

    /// Names the open node. A name that is a slice of the text costs no copy.
    pub(crate) fn name(&mut self, name: &str) -> &mut Self {
        let mut start = name.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if start >= self.text.len() {
            start = self.text.len() + self.tree.extra_names.len();
            self.tree.extra_names.push_str(name);
        }
        self.node().name = Span::new(start, start + name.len());
        self
    }

    pub(crate) fn op(&mut self, op: Op) -> &mut Self {
        self.node().op = op;
        self
    }

    pub(crate) fn flag(&mut self, flags: Flags, on: bool) -> &mut Self {
        if on {
            self.node().flags |= flags;
        }
        self
    }

    /// Declares the open node's name.
    pub(crate) fn declare(&mut self, visibility: Visibility) -> &mut Self {
        self.declared.push(Declared { node: self.current, visibility });
        self.flag(Flags::DECLARES, true)
    }

    pub(crate) fn close(&mut self) {
        let end = self.tree.nodes.len() as u32;
        let node = self.node();
        node.end = end;
        let (span, parent) = (node.span, node.parent);
        self.current = parent;
        self.next_slot = Slot::Other;
        let parent = self.node();
        parent.span = parent.span.to(span);
    }

    pub(crate) fn leaf(&mut self, kind: Kind, span: Span, name: &str) {
        self.open(kind, span).name(name).close();
    }

    pub(crate) fn finish(mut self, comments: Vec<Span>) -> Tree {
        self.close();
        self.tree.comments = comments;
        names::resolve(&mut self.tree, self.text, &self.declared);
        self.tree
    }
}
