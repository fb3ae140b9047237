//! A handle on one node, and the ways to move from it.

use std::hash::{Hash, Hasher};
use std::iter::successors;

use super::file::{IN_MAIN_TREE, NodeData, Tree};
use super::parts::TWIN;
use super::{File, Flags, Kind, Op, Slot, Span};
use crate::finding::Place;

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub file: &'a File,
    /// The part in the high half and the index within it in the low half. Part 0 is the main tree.
    /// As one number it leaves a node a pair of scalars, which is passed in registers.
    address: u64,
}

const _: () = assert!(size_of::<Node>() <= 16);

/// What tells a node from all others in a scan, without borrowing its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeKey {
    file: u32,
    part: u32,
    id: u32,
}

impl Hash for NodeKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(
            u64::from(self.file) << 40 ^ u64::from(self.part) << 24 ^ u64::from(self.id),
        );
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address && self.file.id == other.file.id
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(file: &'a File, id: u32) -> Self {
        Self { file, address: u64::from(id) }
    }

    /// The function in a part that has been lowered.
    pub(super) fn twin(file: &'a File, index: usize) -> Self {
        Self { file, address: (index as u64 + 1) << 32 | u64::from(TWIN) }
    }

    #[inline(always)]
    fn id(self) -> u32 {
        self.address as u32
    }

    #[inline(always)]
    fn part(self) -> u32 {
        (self.address >> 32) as u32
    }

    pub(crate) fn key(self) -> NodeKey {
        NodeKey { file: self.file.id as u32, part: self.part(), id: self.id() }
    }

    /// The siblings after this node.
    pub(crate) fn following(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.parent().filter(|it| it.part() == self.part()).map_or(0, |it| it.data().end);
        let within = move |id| (id < end).then(|| self.at(id));
        successors(within(self.data().end), move |it| within(it.data().end))
    }

    pub(crate) fn is_in_main_tree(self) -> bool {
        self.part() == 0
    }

    fn tree(self) -> &'a Tree {
        if self.part() == 0 { &self.file.tree } else { self.part_tree() }
    }

    /// Kept out of line, so that the test for the main tree is all that callers take in.
    #[cold]
    fn part_tree(self) -> &'a Tree {
        let part = &self.file.tree.parts[self.part() as usize - 1];
        part.tree.get().expect("a part is lowered before any node in it is handed out")
    }

    pub(super) fn data(self) -> &'a NodeData {
        // The check of the bounds also tells the main tree from a part.
        let main = self.file.tree.nodes.as_slice();
        if self.address < main.len() as u64 {
            &main[self.address as usize]
        } else {
            &self.part_tree().nodes[self.id() as usize]
        }
    }

    fn at(self, id: u32) -> Self {
        Self { address: self.address >> 32 << 32 | id as u64, ..self }
    }

    /// What stands for this node in the main tree: itself, or the skeleton of its part.
    fn anchor(self) -> Self {
        let part = self.part().checked_sub(1).map(|index| &self.file.tree.parts[index as usize]);
        part.map_or(self, |it| Self::new(self.file, it.function))
    }

    /// For a twin, its skeleton, which is what names refer to. Any other node is given back.
    pub(crate) fn closed(self) -> Self {
        if self.id() == TWIN { self.anchor() } else { self }
    }

    fn link(self, id: u32) -> Option<Self> {
        (id != 0).then(|| self.at(id))
    }

    pub(crate) fn kind(self) -> Kind {
        self.data().kind
    }

    pub(crate) fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub(crate) fn slot(self) -> Slot {
        self.data().slot
    }

    pub(crate) fn op(self) -> Op {
        self.data().op
    }

    pub(crate) fn has(self, flags: Flags) -> bool {
        self.data().flags.intersects(flags)
    }

    /// The identifier, member, specifier or literal content; empty where there is none.
    pub(crate) fn name(self) -> &'a str {
        self.tree().name(&self.file.text, self.id())
    }

    /// Quicker than comparing [`Self::name`], as most other names have another length.
    pub(crate) fn is_named(self, name: &str) -> bool {
        self.data().name.range().len() == name.len() && self.name() == name
    }

    pub(crate) fn span(self) -> Span {
        self.data().span
    }

    pub(crate) fn text(self) -> &'a str {
        self.file.slice(self.span())
    }

    pub(crate) fn place(self) -> Place {
        self.file.place(self.span())
    }

    /// A method call from its name on, where the chain before it starts on an earlier line.
    pub(crate) fn last_link(self) -> Span {
        let name = self
            .callee()
            .filter(|it| it.is(Kind::Member))
            .map(|it| it.span().end.saturating_sub(it.name().len() as u32));
        let start = name.filter(|&at| {
            self.file.text.is_char_boundary(at as usize) && self.file.line(at) > self.line()
        });
        Span { start: start.unwrap_or(self.span().start), end: self.span().end }
    }

    pub(crate) fn line(self) -> u32 {
        self.file.line(self.span().start)
    }

    pub(crate) fn parent(self) -> Option<Self> {
        let node = if self.part() == 0 { self } else { self.closed() };
        (node.id() != 0).then(|| node.at(node.data().parent))
    }

    /// The parent, if it is of this kind.
    pub(crate) fn parent_if(self, kind: Kind) -> Option<Self> {
        self.parent().filter(|parent| parent.is(kind))
    }

    /// Innermost first, without the node itself.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    /// The node, then its ancestors up to but without the function that it is in.
    pub(crate) fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.ancestors().take_while(|node| !node.is(Kind::Function)))
    }

    pub(crate) fn enclosing(self, kind: Kind) -> Option<Self> {
        self.ancestors().find(|node| node.is(kind))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.data().end;
        let within = move |id| (id < end).then(|| self.at(id));
        successors(within(self.id() + 1), move |child| within(child.data().end))
    }

    pub(crate) fn all(self, slot: Slot) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.slot() == slot)
    }

    pub(crate) fn child(self, slot: Slot) -> Option<Self> {
        let (nodes, end) = (&self.tree().nodes, self.data().end);
        let mut id = self.id() + 1;
        while id < end && nodes[id as usize].slot != slot {
            id = nodes[id as usize].end;
        }
        (id < end).then(|| self.at(id))
    }

    /// The node and everything in it, in source order.
    pub(crate) fn subtree(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.id()..self.data().end).map(move |id| self.at(id))
    }

    /// The part of the subtree that lies within so many nodes of `centre`.
    pub(crate) fn near(self, centre: Self, reach: u32) -> impl Iterator<Item = Self> {
        let centre = if centre.part() == self.part() { centre } else { centre.anchor() };
        let reach = if centre.part() == self.part() { reach } else { 0 };
        (self.id().max(centre.id().saturating_sub(reach))..self.data().end.min(centre.id() + reach))
            .map(move |id| self.at(id))
    }

    /// Like [`Self::subtree`], but nested functions are yielded without being entered.
    pub(crate) fn own_nodes(self) -> impl Iterator<Item = Self> {
        let end = self.data().end;
        successors(Some(self), move |node| {
            let skip = node.id() != self.id() && node.is(Kind::Function);
            let next = if skip { node.data().end } else { node.id() + 1 };
            (next < end).then(|| self.at(next))
        })
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        let other = if self.is_in_main_tree() { other.anchor() } else { other };
        self.file.id == other.file.id
            && self.part() == other.part()
            && (self.id()..self.data().end).contains(&other.id())
    }

    /// Whether this ends before `other` starts, in the same file.
    pub(crate) fn precedes(self, other: Self) -> bool {
        let (one, other) = if self.part() == other.part() {
            (self, other)
        } else {
            (self.anchor(), other.anchor())
        };
        one.file.id == other.file.id && one.data().end <= other.id()
    }

    /// Orders the nodes of one tree as they start in the source. Each part counts afresh.
    pub(crate) fn position(self) -> u32 {
        self.id()
    }

    /// What a name refers to, if that is declared in this file.
    pub(crate) fn declaration(self) -> Option<Self> {
        match self.data().declaration {
            id if id & IN_MAIN_TREE != 0 => Some(Self::new(self.file, id & !IN_MAIN_TREE)),
            id => self.link(id),
        }
    }

    /// The names that refer to this declaration from its own tree, in source order.
    pub(crate) fn uses(self) -> impl Iterator<Item = Self> {
        let next = |node: &Self| node.link(node.data().next_use);
        successors(next(&self.closed()), next)
    }

    /// The declaration of `name` directly in this module.
    pub(crate) fn item(self, name: &str) -> Option<Self> {
        self.items(name).next()
    }

    /// Each declaration of `name` directly in this module, as there may be one for each `cfg`.
    pub(crate) fn items(self, name: &str) -> impl Iterator<Item = Self> {
        let items = &self.tree().items;
        let key = move |&(scope, id): &(u32, u32)| (scope, self.at(id).name());
        let first = items.partition_point(|it| key(it) < (self.id(), name));
        let named = items[first..].iter().take_while(move |it| key(it) == (self.id(), name));
        named.map(move |&(_, id)| self.at(id))
    }
}

impl File {
    /// The node that has this key in any copy of the file.
    pub(crate) fn node(&self, key: NodeKey) -> Node<'_> {
        let node = Node { file: self, address: u64::from(key.part) << 32 | u64::from(key.id) };
        // Opening the skeleton lowers its part.
        _ = (key.part != 0).then(|| node.anchor().opened());
        node
    }
}
