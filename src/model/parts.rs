//! Function bodies that are lowered only when something asks for them.
//!
//! The main tree holds such a function as a skeleton, whose body is an empty block. Its twin, with
//! the real body, lies in a tree of its own: a part of the file.

use std::sync::OnceLock;

use super::file::Tree;
use super::{Builder, File, Flags, Kind, Node, Slot, Span};

/// Adds the statements that lie between a body's braces to the block that the builder has open.
pub(crate) type LowerBody = for<'t> fn(&'t File, Span, Builder<'t>) -> Builder<'t>;

/// The twin's place in its part. As in every tree, 0 means "none".
pub(super) const TWIN: u32 = 1;

pub(super) struct Part {
    /// The skeleton's place in the main tree.
    pub function: u32,
    pub lower: LowerBody,
    pub tree: OnceLock<Box<Tree>>,
}

impl Part {
    /// The signature is copied, so it cannot differ from the skeleton's.
    fn build(&self, skeleton: Node) -> Box<Tree> {
        let body = skeleton.child(Slot::Body).map_or(Span::NONE, Node::span);
        let mut builder = Builder::for_twin(skeleton);
        builder.slot(Slot::Body).open(Kind::Block, body);
        let mut builder = (self.lower)(skeleton.file, body, builder);
        builder.close();
        builder.close();
        Box::new(builder.finish_twin(skeleton))
    }
}

impl<'a> Node<'a> {
    /// Whether this is a skeleton: a function whose body is empty until it is [opened](Self::opened).
    pub(crate) fn is_deferred(self) -> bool {
        self.has(Flags::DEFERRED)
    }

    /// For a skeleton, its twin. Any other node is given back.
    pub(crate) fn opened(self) -> Self {
        if !self.is_deferred() {
            return self;
        }
        let parts = &self.file.tree.parts;
        let index = parts.partition_point(|it| it.function < self.position());
        parts[index].tree.get_or_init(|| parts[index].build(self));
        Self::twin(self.file, index)
    }
}

impl File {
    /// The twins of the skeletons that are `wanted`, in source order.
    fn twins<'a>(&'a self, wanted: impl Fn(Node<'a>) -> bool) -> impl Iterator<Item = Node<'a>> {
        let skeletons = self.tree.parts.iter().map(|it| Node::new(self, it.function));
        skeletons.filter(move |it| wanted(*it)).map(Node::opened)
    }

    /// Every function and closure, with its real body: first those that were never deferred.
    pub(crate) fn functions_opened(&self) -> impl Iterator<Item = Node<'_>> {
        let nodes = self.root().subtree().chain(self.twins(|_| true).flat_map(Node::subtree));
        nodes.filter(|it| it.is(Kind::Function) && !it.is_deferred())
    }

    /// The nodes with this name in deferred bodies, which `uses` and `subtree` do not see from the
    /// main tree. A body whose text lacks the name can have none, and stays closed.
    pub(crate) fn deferred_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Node<'a>> {
        let twins = self.twins(move |it| it.text().contains(name.trim_end_matches('!')));
        let bodies = twins.filter_map(|it| it.child(Slot::Body));
        bodies.flat_map(Node::subtree).filter(move |it| it.is_named(name))
    }
}
