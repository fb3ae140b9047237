//! What test code puts into lists, fields and channels, and so what may be read out of them.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::Reach;
use super::sources::Nodes;
use crate::model::{Kind, Node, Op, Slot};
use crate::semantics::{FEW, Semantics};
use crate::vocabulary::{Meaning, words};

/// The values that are given to fields of each name, apart from literals.
pub(crate) type Fields<'a> = FxHashMap<(&'a str, Giver<'a>), Vec<Node<'a>>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Giver<'a> {
    Test(Node<'a>),
    /// Code of this file that is in no test.
    File,
    /// A helper in another file.
    Helper,
}

impl<'a> Semantics<'a> {
    /// Like [`Self::sources`] in test code, where a list also stands for each of its elements and a
    /// field for whatever the same test, or else a helper of it, gives a field of that name.
    pub(crate) fn sources_within(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.closure(node, move |it| {
            let mut next = self.stands_for(it, Reach::TestCode);
            next.extend(self.put_in(it));
            next
        })
    }

    fn put_in(&self, node: Node<'a>) -> Nodes<'a> {
        match node.kind() {
            Kind::Index => node.receiver().into_iter().collect(),
            Kind::Array | Kind::Spread => node.children().take(FEW).collect(),
            // A part of a list.
            Kind::Opaque => node.children().take(1).collect(),
            Kind::Member => self.given_to_field(node, node.name()),
            Kind::Name => node.declaration().map(|it| self.put_in_variable(it)).unwrap_or_default(),
            Kind::Call if self.calls(node, Meaning::MapEach) => {
                node.arguments().last().into_iter().flat_map(Node::results).collect()
            }
            Kind::Call if words().picks.has_any_case(node.called_name()) => {
                node.receiver().into_iter().chain(node.arguments()).collect()
            }
            _ => smallvec![],
        }
    }

    fn put_in_variable(&self, bind: Node<'a>) -> Nodes<'a> {
        let pattern = bind
            .outwards()
            .take_while(|it| !it.is(Kind::Block))
            .find(|it| it.slot() == Slot::Target && it.parent_if(Kind::Property).is_none());
        let whole = match pattern.and_then(Node::parent) {
            _ if let Some(field) = bind.parent_if(Kind::Property) => {
                return self.given_to_field(bind, field.name());
            }
            Some(owner) if matches!(owner.kind(), Kind::Loop | Kind::Arm) => owner.value(),
            Some(owner) if owner.is(Kind::Param) => (owner.parent().and_then(Node::as_argument))
                .filter(|it| self.callee(*it).is_any(&[Meaning::MapEach, Meaning::Inline]))
                .and_then(Node::receiver),
            // `low, high := a, b`
            Some(owner) if pattern != Some(bind) => owner.value().and_then(|it| {
                if it.is(Kind::Array) { it.children().nth(bind.index()) } else { Some(it) }
            }),
            _ => None,
        };
        let added = |name: Node<'a>| {
            let element = std::iter::successors(Some(name), |it| {
                it.parent_if(Kind::Index).filter(|_| it.slot() == Slot::Receiver)
            });
            let element = element.last()?;
            let assignment =
                element.parent_if(Kind::Assign).filter(|_| element.slot() == Slot::Target);
            match (assignment, element.as_receiver().or(element.as_argument())) {
                (Some(it), _) if element != name || it.op() == Op::Add => it.value(),
                (_, Some(call))
                    if self.calls(call, Meaning::Fill) || words().sends.has(call.called_name()) =>
                {
                    call.arguments().last().filter(|it| *it != element)
                }
                _ => None,
            }
        };
        whole.into_iter().chain(bind.uses().take(FEW * FEW).filter_map(added)).collect()
    }

    fn given_to_field(&self, place: Node<'a>, name: &'a str) -> Nodes<'a> {
        let fields = self.fields.get_or_init(|| self.index_fields());
        let givers = [self.outermost_test(place).map(Giver::Test), Some(Giver::File)];
        let given = |giver| fields.get(&(name, giver)).into_iter().flatten().copied();
        let own: Nodes = givers.into_iter().flatten().flat_map(given).collect();
        if own.is_empty() { given(Giver::Helper).collect() } else { own }
    }

    fn outermost_test(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.outline().around(node).filter(|it| it.is_test()).last().map(|it| it.node)
    }

    fn index_fields(&self) -> Fields<'a> {
        let own = self.nodes(Kind::Property).chain(self.nodes(Kind::Assign));
        let own = own.map(|it| (it, self.outermost_test(it).map_or(Giver::File, Giver::Test)));
        let lent = self.helpers_elsewhere().into_iter().flat_map(Node::subtree);
        let mut fields = Fields::default();
        for (node, giver) in own.chain(lent.map(|it| (it, Giver::Helper))) {
            let field = match node.kind() {
                Kind::Property => Some(node),
                Kind::Assign => node.child(Slot::Target).filter(|it| it.is(Kind::Member)),
                _ => None,
            };
            if let Some((field, value)) = field.zip(node.value().filter(|it| !it.is_literal())) {
                let values = fields.entry((field.name(), giver)).or_default();
                values.extend((values.len() < FEW * FEW).then_some(value));
            }
        }
        fields
    }
}
