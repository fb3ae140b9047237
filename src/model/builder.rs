//! How a front end writes a tree: open a node, add its children, close it.

use std::sync::OnceLock;

use super::file::{NodeData, Tree};
use super::names::{self, Declared};
use super::parts::{LowerBody, Part};
use super::{Flags, Kind, Node, Op, Slot, Span};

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
    /// While set, new nodes are [`Flags::TEST_ONLY`] whatever their parent is.
    pub test_only: bool,
}

impl<'t> Builder<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self::with_room(text, text.len())
    }

    fn with_room(text: &'t str, bytes: usize) -> Self {
        let mut tree = Tree::default();
        tree.nodes.reserve(bytes / 10);
        let mut builder = Self {
            text,
            tree,
            declared: Vec::new(),
            current: 0,
            next_slot: Slot::Other,
            test_only: false,
        };
        builder.open(Kind::Module, Span::new(0, text.len()));
        builder
    }

    /// Starts a part with a copy of a skeleton, which is left open and without a body.
    pub(super) fn for_twin(skeleton: Node<'t>) -> Self {
        let mut builder = Self::with_room(&skeleton.file.text, skeleton.text().len());
        builder.open_copy(skeleton);
        builder.node().flags -= Flags::DEFERRED;
        skeleton.children().filter(|it| it.slot() != Slot::Body).for_each(|it| builder.copy(it));
        builder
    }

    fn open_copy(&mut self, node: Node) {
        self.slot(node.slot()).open(node.kind(), node.span()).name(node.name()).op(node.op());
        self.flag(node.data().flags, true);
    }

    fn copy(&mut self, node: Node) {
        self.open_copy(node);
        if node.has(Flags::DECLARES) {
            self.declare(Visibility::Onwards);
        }
        node.children().for_each(|it| self.copy(it));
        self.close();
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
            flags: if self.test_only { Flags::TEST_ONLY } else { inherited.unwrap_or_default() },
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

    /// Gives the open function an empty body, which `lower` fills in its twin.
    pub(crate) fn defer_body(&mut self, braces: Span, lower: LowerBody) {
        self.tree.parts.push(Part { function: self.current, lower, tree: OnceLock::new() });
        self.flag(Flags::DEFERRED, true).slot(Slot::Body).open(Kind::Block, braces).close();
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

    pub(super) fn finish_twin(self, skeleton: Node) -> Tree {
        let mut tree = self.finish(Vec::new());
        names::resolve_outwards(&mut tree, skeleton);
        tree
    }
}
