//! The parts of calls, functions and statements, by name.

use std::iter::successors;

use super::{Kind, Node, Slot};

impl<'a> Node<'a> {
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
        siblings.take_while(|&sibling| sibling != self.closed()).count()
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

    /// The next statement that does more than declare a variable.
    pub(crate) fn next_statement(self) -> Option<Self> {
        self.statement().following().find(|it| !it.is(Kind::Let))
    }

    /// Whether it holds a `return` or a `break` of its own.
    pub(crate) fn may_leave(self) -> bool {
        self.own_nodes().any(|it| matches!(it.kind(), Kind::Return | Kind::Break))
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
        let is_unread = |it: Self| it.is(Kind::Opaque) && it.children().next().is_none();
        let key =
            |it: Self| (it.kind(), it.op(), if is_unread(it) { it.text() } else { it.name() });
        self.subtree().map(key).eq(other.subtree().map(key))
    }

    pub(crate) fn is_literal(self) -> bool {
        matches!(self.kind(), Kind::Number | Kind::Text | Kind::Bool | Kind::Null)
    }
}
