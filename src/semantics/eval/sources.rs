//! Where a value comes from, as expressions. [`Values`](super::Values) says what a value is; this is
//! for questions about how it was come by, and for variables that are given several.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::Reach;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::semantics::budget::Budget;
use crate::semantics::operand;
use crate::semantics::{FEW, Semantics};
use crate::vocabulary::{Meaning, words};

pub(super) type Nodes<'a> = SmallVec<[Node<'a>; 2]>;

impl<'a> Semantics<'a> {
    /// The expression that a variable was given, if it keeps it.
    pub(crate) fn initialiser(&self, name: Node<'a>) -> Option<Node<'a>> {
        let bind = name.declaration().filter(|it| !it.has(Flags::REASSIGNED))?;
        bind.parent_if(Kind::Let)?.value()
    }

    /// The expression that last gave a variable its value, going by the order of the source.
    pub(crate) fn latest_value(&self, name: Node<'a>) -> Option<Node<'a>> {
        let bind = name.declaration()?;
        let is_before = |it: &Node<'a>| {
            it.slot() == Slot::Target
                && it.enclosing(Kind::Function).is_none_or(|it| it.contains(name))
                && it.parent().is_some_and(|it| it.precedes(name) && it.op() == Op::None)
        };
        let assignments = bind.uses().take(if bind.has(Flags::REASSIGNED) { FEW * FEW } else { 0 });
        let target = assignments.filter(is_before).last().unwrap_or(bind);
        let pattern = target.outwards().find(|it| it.slot() == Slot::Target)?;
        let statement = pattern.parent().filter(|it| !it.is(Kind::Loop))?;
        let value = statement.value().filter(|it| !it.contains(name))?;
        // `got, want := read(), 1`
        let is_pairwise = value.is(Kind::Array) && target.parent_if(Kind::Array) == Some(pattern);
        if is_pairwise { value.children().nth(target.index()) } else { Some(value) }
    }

    /// An expression as it would be without its temporary variables: those that are used once, with no
    /// wait in between. Any other expression is given back.
    pub(crate) fn inlined(&self, mut node: Node<'a>) -> Node<'a> {
        while let Some(value) = self.initialiser(node).filter(|it| self.is_temporary(node, *it)) {
            node = value;
        }
        node
    }

    fn is_temporary(&self, name: Node<'a>, value: Node<'a>) -> bool {
        let (from, to) = (value.statement(), name.statement());
        let waits =
            |it: Node<'a>| it.is(Kind::Await) || it.is(Kind::Call) && self.delay(it).is_some();
        let between = || from.following().take(FEW).take_while(|it| *it != to);
        from.parent() == to.parent()
            && name
                .declaration()
                .is_some_and(|it| it.uses().nth(1).is_none() && !it.has(Flags::IMPORTED))
            && from.following().take(FEW).any(|it| it == to)
            && !between().flat_map(Node::own_nodes).any(waits)
    }

    /// The one use of a temporary variable that an expression is kept in, or else the expression.
    pub(crate) fn where_used(&self, node: Node<'a>) -> Node<'a> {
        let bind = node
            .parent_if(Kind::Let)
            .filter(|_| node.slot() == Slot::Value)
            .and_then(|it| it.child(Slot::Target));
        let name = bind.and_then(|it| it.uses().next()).filter(|it| self.inlined(*it) != *it);
        name.map_or(node, |it| self.where_used(it))
    }

    /// One step back: what a variable is given, what this file passes for a parameter, what is awaited
    /// or converted, and what a function returns.
    pub(crate) fn stands_for(&self, node: Node<'a>, reach: Reach) -> Nodes<'a> {
        match node.kind() {
            Kind::Name => node.declaration().map(|it| self.given_to(it)).unwrap_or_default(),
            Kind::Await | Kind::Propagate => node.value().into_iter().collect(),
            Kind::Call => match self.callee(node).row(Meaning::Same) {
                Some(row) => operand(node, row).into_iter().collect(),
                None => {
                    let results =
                        self.function_run_by(node, reach).into_iter().flat_map(Node::results);
                    let has_several =
                        |it: &Node| it.is(Kind::Array) && self.traits.has_several_results;
                    results
                        .filter_map(
                            |it| if has_several(&it) { it.children().next() } else { Some(it) },
                        )
                        .collect()
                }
            },
            _ => smallvec![],
        }
    }

    fn given_to(&self, bind: Node<'a>) -> Nodes<'a> {
        if let Some((param, function)) =
            bind.parent_if(Kind::Param).and_then(|it| Some((it, it.parent()?)))
        {
            return self
                .calls_of(function)
                .iter()
                .take(FEW)
                .filter_map(|it| it.argument(param.index()))
                .collect();
        }
        let assigned = bind
            .uses()
            .filter(|it| it.slot() == Slot::Target)
            .take(if bind.has(Flags::REASSIGNED) { FEW } else { 0 });
        let value = |it: Node<'a>| {
            it.parent().filter(|it| it.op() == Op::None && !it.is(Kind::Loop))?.value()
        };
        std::iter::once(bind).chain(assigned).filter_map(value).collect()
    }

    /// An expression, and everything that it [stands for](Self::stands_for), nearest first.
    pub(crate) fn sources(&self, node: Node<'a>, reach: Reach) -> impl Iterator<Item = Node<'a>> {
        self.closure(node, move |it| self.stands_for(it, reach))
    }

    /// Whether a call gives the time now, and not a span or a time that was made from something else.
    pub(crate) fn is_clock_reading(&self, call: Node<'a>) -> bool {
        let made = || self.values.of(call.receiver()?).node_if(Kind::Call);
        self.calls(call, Meaning::Now)
            && !words().deadline_checks.has(call.called_name())
            && call.argument(0).is_none()
            && made().is_none_or(|it| it.argument(0).is_none())
    }

    /// Whether an expression reads the clock, itself or through variables.
    pub(crate) fn reads_clock(&self, expression: Node<'a>) -> bool {
        let is_derived = |it: &Node<'a>| {
            matches!(it.kind(), Kind::Name | Kind::Member | Kind::Binary | Kind::Unary | Kind::Call)
                && !it.has(Flags::NEW)
                && !self.calls(*it, Meaning::Format)
                || self.calls(*it, Meaning::Now)
        };
        let parts = |node: Node<'a>| match node.kind() {
            Kind::Name => node
                .declaration()
                .and_then(|it| it.parent_if(Kind::Let)?.value())
                .filter(is_derived)
                .into_iter()
                .collect(),
            Kind::Function if node != expression => smallvec![],
            _ => node.children().collect(),
        };
        self.closure(expression, parts).any(|it| self.calls(it, Meaning::Now))
    }

    pub(super) fn closure(
        &self,
        first: Node<'a>,
        next: impl Fn(Node<'a>) -> Nodes<'a>,
    ) -> impl Iterator<Item = Node<'a>> {
        let (mut found, mut seen): (SmallVec<[Node<'a>; 8]>, _) =
            (smallvec![first], FxHashSet::default());
        let (mut given, mut expanded) = (0, 0);
        std::iter::from_fn(move || {
            while given == found.len() && expanded < given && !Budget::is_spent_by(given) {
                let from = found[expanded];
                // Only these can lead back to where the walk has been.
                let may_loop = matches!(from.kind(), Kind::Name | Kind::Call | Kind::Member);
                found.extend(
                    next(from)
                        .into_iter()
                        .filter(|it| !may_loop || from.contains(*it) || seen.insert(*it)),
                );
                expanded += 1;
            }
            given += 1;
            found.get(given - 1).copied()
        })
    }
}
