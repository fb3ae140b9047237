//! A handle on one node, and the ways to move from it.

use std::hash::{Hash, Hasher};
use std::iter::successors;

use super::file::NodeData;
use super::{File, Flags, Kind, Op, Slot, Span};
use crate::finding::Place;

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub file: &'a File,
    id: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.file.id == other.file.id
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64((self.file.id as u64) << 32 | u64::from(self.id));
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(file: &'a File, id: u32) -> Self {
        Self { file, id }
    }

    fn data(self) -> &'a NodeData {
        &self.file.tree.nodes[self.id as usize]
    }

    fn at(self, id: u32) -> Self {
        Self { file: self.file, id }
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
        self.file.tree.name(&self.file.text, self.id)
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
        (self.id != 0).then(|| self.at(self.data().parent))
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
        successors(within(self.id + 1), move |child| within(child.data().end))
    }

    pub(crate) fn all(self, slot: Slot) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.slot() == slot)
    }

    pub(crate) fn child(self, slot: Slot) -> Option<Self> {
        self.all(slot).next()
    }

    /// The node and everything in it, in source order.
    pub(crate) fn subtree(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.id..self.data().end).map(move |id| self.at(id))
    }

    /// The part of the subtree that lies within so many nodes of `centre`.
    pub(crate) fn near(self, centre: Self, reach: u32) -> impl Iterator<Item = Self> {
        (self.id.max(centre.id.saturating_sub(reach))..self.data().end.min(centre.id + reach))
            .map(move |id| self.at(id))
    }

    /// Like [`Self::subtree`], but nested functions are yielded without being entered.
    pub(crate) fn own_nodes(self) -> impl Iterator<Item = Self> {
        let end = self.data().end;
        successors(Some(self), move |node| {
            let skip = node.id != self.id && node.is(Kind::Function);
            let next = if skip { node.data().end } else { node.id + 1 };
            (next < end).then(|| self.at(next))
        })
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.file.id == other.file.id && (self.id..self.data().end).contains(&other.id)
    }

    /// Whether this ends before `other` starts, in the same file.
    pub(crate) fn precedes(self, other: Self) -> bool {
        self.file.id == other.file.id && self.data().end <= other.id
    }

    /// Orders the nodes of one file as they start in the source.
    pub(crate) fn position(self) -> u32 {
        self.id
    }

    /// What a name refers to, if that is declared in this file.
    pub(crate) fn declaration(self) -> Option<Self> {
        self.link(self.data().declaration)
    }

    /// The names that refer to this declaration, in source order.
    pub(crate) fn uses(self) -> impl Iterator<Item = Self> {
        successors(self.link(self.data().next_use), |name| name.link(name.data().next_use))
    }

    /// The declaration of `name` directly in this module.
    pub(crate) fn item(self, name: &str) -> Option<Self> {
        let items = &self.file.tree.items;
        let at =
            items.partition_point(|&(module, id)| (module, self.at(id).name()) < (self.id, name));
        let &(module, id) = items.get(at)?;
        Some(self.at(id)).filter(|item| module == self.id && item.name() == name)
    }

    pub(crate) fn value(self) -> Option<Self> {
        self.child(Slot::Value)
    }

    pub(crate) fn callee(self) -> Option<Self> {
        self.child(Slot::Callee)
    }

    pub(crate) fn arguments(self) -> impl Iterator<Item = Self> {
        self.all(Slot::Argument)
    }

    pub(crate) fn argument(self, index: usize) -> Option<Self> {
        self.arguments().nth(index)
    }

    /// What a member is looked up on, or what a method is called on.
    pub(crate) fn receiver(self) -> Option<Self> {
        let member = if self.is(Kind::Call) { self.callee()? } else { self };
        member.child(Slot::Receiver)
    }

    /// The last name of a call's callee, as written.
    pub(crate) fn called_name(self) -> &'a str {
        self.callee().map_or("", Node::name)
    }

    /// The call that this node is the callee of.
    pub(crate) fn as_callee(self) -> Option<Self> {
        self.parent().filter(|_| self.slot() == Slot::Callee)
    }

    /// The call that this node is an argument of.
    pub(crate) fn as_argument(self) -> Option<Self> {
        self.parent().filter(|_| self.slot() == Slot::Argument)
    }

    /// The call of a method on this node.
    pub(crate) fn as_receiver(self) -> Option<Self> {
        self.parent_if(Kind::Member)?.as_callee()
    }

    /// This node's index among the siblings in its slot.
    pub(crate) fn index(self) -> usize {
        let siblings = self.parent().into_iter().flat_map(|parent| parent.all(self.slot()));
        siblings.take_while(|&sibling| sibling != self).count()
    }

    /// The node, then what it is called on or looked up on, down to the start of the chain.
    pub(crate) fn chain(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| match node.kind() {
            Kind::Call => node.callee(),
            Kind::Member | Kind::Index => node.child(Slot::Receiver),
            Kind::Await | Kind::Propagate => node.value(),
            _ => None,
        })
    }

    /// The innermost statement that holds this node.
    pub(crate) fn statement(self) -> Self {
        let in_block = |node: &Self| {
            node.parent().is_some_and(|it| matches!(it.kind(), Kind::Block | Kind::Module))
        };
        std::iter::once(self).chain(self.ancestors()).find(in_block).unwrap_or(self)
    }

    /// The expressions that a function can return.
    pub(crate) fn results(self) -> impl Iterator<Item = Self> {
        let body = self.child(Slot::Body);
        let last =
            body.and_then(
                |body| if body.is(Kind::Block) { body.child(Slot::Tail) } else { Some(body) },
            );
        self.own_nodes().filter(|node| node.is(Kind::Return)).filter_map(Node::value).chain(last)
    }

    /// The node that gives a function its name: itself, or the variable or property that holds it.
    pub(crate) fn named_by(self) -> Option<Self> {
        let holder = self.parent().filter(|_| self.slot() == Slot::Value);
        let holder = holder.and_then(|it| {
            if it.is(Kind::Let) || it.is(Kind::Assign) { it.child(Slot::Target) } else { Some(it) }
        });
        holder.into_iter().chain([self]).find(|node| !node.name().is_empty())
    }

    /// The parameter that this binding is, or is a part of.
    pub(crate) fn param(self) -> Option<Self> {
        self.outwards().find(|node| node.slot() == Slot::Param).filter(|_| self.is(Kind::Bind))
    }

    /// Whether two expressions are written alike, whatever their layout.
    pub(crate) fn same_code(self, other: Self) -> bool {
        let key = |node: Self| (node.kind(), node.op(), node.name());
        self.subtree().map(key).eq(other.subtree().map(key))
    }

    pub(crate) fn is_literal(self) -> bool {
        matches!(self.kind(), Kind::Number | Kind::Text | Kind::Bool | Kind::Null)
    }
}
