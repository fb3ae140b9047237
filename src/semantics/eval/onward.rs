//! Where a value goes: through variables, fields, arguments and results, to the calls that get it.
//! It is the reverse of `sources.rs`. A field is known by its name, and a list by its elements.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::callee::lends_this;
use super::{Env, Path, Reach, operand};
use crate::lang::Scoping;
use crate::model::{Flags, Kind, Node, NodeKey, Op, Slot};
use crate::semantics::budget::Budget;
use crate::semantics::{Look, Semantics};
use crate::vocabulary::{Meaning, Row, words};

/// A value that lies within more fields than this is let go.
const DEEPEST_FIELD: usize = 6;

/// An expression that holds the value.
#[derive(Clone)]
pub(crate) struct Carrier<'a> {
    pub node: Node<'a>,
    /// The fields under which it does, innermost first.
    pub fields: Path<'a>,
    /// The calls that the value went in by.
    pub env: Env<'a>,
    /// The element as which it last went into a list.
    pub element: Option<Node<'a>>,
}

impl<'a> Carrier<'a> {
    pub(crate) fn of(node: Node<'a>) -> Self {
        Self { node, fields: Path::new(), env: Env::EMPTY, element: None }
    }

    pub(super) fn at(&self, node: Node<'a>) -> Self {
        self.with_fields(node, &self.fields)
    }

    /// Copying a slice is several times quicker than cloning a `SmallVec`.
    fn with_fields(&self, node: Node<'a>, fields: &[&'a str]) -> Self {
        Self {
            node,
            fields: Path::from_slice(fields),
            env: self.env.clone(),
            element: self.element,
        }
    }

    pub(super) fn under(mut self, field: &'a str) -> Self {
        self.fields.push(field);
        self
    }

    /// Whether the value is what a row's `argument` and `options` point at in a call.
    pub(crate) fn is_operand(&self, call: Node<'a>, row: &Row) -> bool {
        let is_option = |key: &String| key.rsplit('.').eq(self.fields.iter().copied());
        let is_placed = match row.argument {
            _ if row.of_receiver => call.receiver() == Some(self.node),
            Some(_) => operand(call, row) == Some(self.node),
            None => self.node.slot() == Slot::Argument,
        };
        is_placed
            && (self.fields.is_empty() && row.argument.is_some()
                || row.options.iter().any(is_option))
    }

    /// What is left of it in one of its fields, if that is the one that holds the value.
    fn in_field(&self, name: &str, embeds: bool) -> Option<Self> {
        let skipped =
            self.fields.iter().rev().take(1 + usize::from(embeds)).position(|it| *it == name);
        let left = match skipped {
            Some(skipped) => self.fields.len() - 1 - skipped,
            // A tuple is a list, and the parts of an address are that address.
            None if name.starts_with(|it: char| it.is_ascii_digit()) => self.fields.len(),
            None if self.fields.is_empty() && words().address_parts.has_any_case(name) => 0,
            None => return None,
        };
        Some(self.with_fields(self.node, &self.fields[..left]))
    }
}

struct Walk<'w, 'a> {
    cx: &'w Semantics<'a>,
    reach: Reach,
    pending: VecDeque<Carrier<'a>>,
    /// Each node, with a hash of its fields and of the call that led to it.
    seen: FxHashSet<(NodeKey, u64)>,
    dead_ends: usize,
}

impl<'a> Semantics<'a> {
    /// The first thing that `look` finds among the calls that get a value, as an argument or as the
    /// receiver. Nearer ones come first, and the value goes on only where `look` says to enter.
    pub(crate) fn onwards<T>(
        &self,
        start: Carrier<'a>,
        reach: Reach,
        mut look: impl FnMut(Node<'a>, &Carrier<'a>) -> Look<T>,
    ) -> Option<T> {
        let mut walk = Walk {
            cx: self,
            reach,
            pending: [start].into(),
            seen: Default::default(),
            dead_ends: 0,
        };
        while let Some(carrier) = walk.pending.pop_front() {
            match carrier.node.as_argument().or_else(|| carrier.node.as_receiver()) {
                Some(call) => match look(call, &carrier) {
                    Look::Found(it) => return Some(it),
                    Look::Enter if !walk.is_spent() => walk.call(call, carrier),
                    Look::Enter | Look::Pass => {}
                    Look::Leave => return None,
                },
                None if walk.is_spent() => {}
                None => _ = walk.outwards(carrier),
            }
        }
        None
    }
}

impl<'a> Walk<'_, 'a> {
    fn is_spent(&self) -> bool {
        Budget::is_spent_by(self.seen.len() + self.dead_ends)
    }

    fn add(&mut self, it: Carrier<'a>) {
        let key = (it.node.key(), FxBuildHasher.hash_one((&it.fields, it.env.calls().next())));
        if it.fields.len() <= DEEPEST_FIELD && !self.is_spent() && self.seen.insert(key) {
            self.pending.push_back(it);
        }
    }

    fn in_field(&self, it: &Carrier<'a>, name: &str) -> Option<Carrier<'a>> {
        it.in_field(name, self.cx.traits.scoping == Scoping::Packages)
    }

    fn outwards(&mut self, it: Carrier<'a>) -> Option<()> {
        let parent = it.node.parent()?;
        match (parent.kind(), it.node.slot()) {
            (_, Slot::Target | Slot::Condition | Slot::Type) => {}
            (Kind::Property, _) => self.add(it.at(parent.parent()?).under(parent.name())),
            (Kind::Spread, _) if parent.parent_if(Kind::Object).is_some() => {
                let is_replaced =
                    parent.following().any(|next| it.fields.last() == Some(&next.name()));
                self.add(it.at(parent.parent().filter(|_| !is_replaced)?));
            }
            (Kind::Member, _) => self.add(self.in_field(&it, parent.name())?.at(parent)),
            (Kind::Let | Kind::Loop | Kind::Param, _) => self.bind(parent.child(Slot::Target)?, it),
            (Kind::Match, Slot::Value) => {
                let patterns = parent.children().filter_map(|arm| arm.child(Slot::Target));
                patterns.for_each(|pattern| self.bind(pattern, it.clone()));
            }
            (Kind::Assign, _) => parent.all(Slot::Target).for_each(|to| self.write(to, it.clone())),
            (Kind::Return, _) => self.give_back(parent.enclosing(Kind::Function)?, it),
            (Kind::Function, _) => self.give_back(parent, it),
            (Kind::Arm, Slot::Body) => self.add(it.at(parent.parent()?)),
            // An option that is a function sets the value on what it is called with.
            (Kind::Call, _) if !it.fields.is_empty() => self.write(parent.argument(0)?, it),
            (Kind::Binary, _) if !matches!(parent.op(), Op::Add | Op::Or | Op::Coalesce) => {}
            (Kind::Array, _) => self.add(Carrier { element: Some(it.node), ..it.at(parent) }),
            (Kind::Block, Slot::Tail)
            | (Kind::Index, Slot::Receiver)
            | (Kind::If | Kind::Binary | Kind::Await | Kind::Propagate, _)
            | (Kind::Template | Kind::Spread | Kind::Object | Kind::Opaque, _) => {
                self.add(it.at(parent));
            }
            _ => {}
        }
        Some(())
    }

    fn bind(&mut self, pattern: Node<'a>, it: Carrier<'a>) {
        match pattern.kind() {
            Kind::Bind => self.read(pattern.uses(), it),
            Kind::Property => {
                if let Some((inner, it)) =
                    pattern.children().next().zip(self.in_field(&it, pattern.name()))
                {
                    self.bind(inner, it);
                }
            }
            _ => {
                let parts = pattern
                    .children()
                    .filter(|it| !matches!(it.slot(), Slot::Type | Slot::Default));
                parts.for_each(|part| self.bind(part, it.clone()));
            }
        }
    }

    /// The uses of a variable, up to one that replaces the value.
    fn read(&mut self, uses: impl Iterator<Item = Node<'a>>, it: Carrier<'a>) {
        let mut replaced_in: Option<Node> = None;
        for name in uses {
            if replaced_in.is_some_and(|block| block.contains(name)) {
                continue;
            }
            match replacement(name, &it.fields) {
                Some(assignment) => replaced_in = assignment.parent(),
                // Most uses read some other field.
                None if name.parent_if(Kind::Member).is_some_and(|member| {
                    member.as_callee().is_none() && self.in_field(&it, member.name()).is_none()
                }) =>
                {
                    self.dead_ends += 1
                }
                None => self.add(it.at(name)),
            }
        }
    }

    /// The value is put into a variable, or into a part of one.
    fn write(&mut self, target: Node<'a>, it: Carrier<'a>) {
        let is_field = |it: &Node| it.is(Kind::Member) && it.as_callee().is_none();
        let it = target.chain().filter(is_field).fold(it, |it, field| it.under(field.name()));
        let Some(root) = target.chain().last() else { return };
        let function = root.enclosing(Kind::Function);
        let is_later =
            |name: &Node<'a>| target.precedes(*name) || name.enclosing(Kind::Function) != function;
        if root.is(Kind::This) {
            let Some(method) =
                root.ancestors().find(|it| it.is(Kind::Function) && !it.has(Flags::CLOSURE))
            else {
                return;
            };
            self.read(method.subtree().filter(|it| it.is(Kind::This)).filter(is_later), it.clone());
            return self.write_instance(method, it);
        }
        let Some(bind) = root.declaration().filter(|it| !it.has(Flags::IMPORTED)) else { return };
        self.read(bind.uses().filter(is_later), it.clone());
        let param = bind.parent_if(Kind::Param).filter(|_| !it.fields.is_empty());
        let Some((param, function)) = param.and_then(|it| Some((it, it.parent()?))) else { return };
        match it.env.left(function) {
            Some((call, env)) => {
                call.argument(param.index())
                    .into_iter()
                    .for_each(|to| self.write(to, Carrier { env: env.clone(), ..it.clone() }));
            }
            None if function.has(Flags::CLOSURE) => self.add(it.at(function)),
            None => {}
        }
    }

    /// A method has put the value into its own object, which its caller holds.
    fn write_instance(&mut self, method: Node<'a>, it: Carrier<'a>) {
        let Some((call, env)) = it.env.left(method) else { return };
        let it = Carrier { env, ..it };
        match call.receiver() {
            _ if call.has(Flags::NEW) => self.add(it.at(call)),
            Some(receiver) => self.write(receiver, it),
            // `super(…)`
            None => call
                .enclosing(Kind::Function)
                .into_iter()
                .for_each(|outer| self.write_instance(outer, it.clone())),
        }
    }

    fn give_back(&mut self, function: Node<'a>, it: Carrier<'a>) {
        match it.env.left(function) {
            Some((call, env)) => self.add(Carrier { node: call, env, ..it }),
            None if function.as_argument().is_some() || function.has(Flags::FUTURE) => {
                self.add(it.at(function))
            }
            None if it.env.calls().next().is_none() => {
                self.cx.calls_of(function).iter().for_each(|call| self.add(it.at(*call)));
            }
            None => {}
        }
    }

    fn call(&mut self, call: Node<'a>, it: Carrier<'a>) {
        let Some(function) = self.cx.function_entered(call, &it.env, self.reach) else {
            return self.library(call, it);
        };
        if it.env.frame_of(function).is_some() {
            return;
        }
        let inside = Carrier { env: it.env.enter(call, function), ..it.clone() };
        if it.node.slot() != Slot::Argument {
            return self.read(function.subtree().filter(|it| it.is(Kind::This)), inside);
        }
        let (mut params, skipped) = (function.all(Slot::Param), usize::from(lends_this(call)));
        let Some(param) = params
            .find(|param| param.index() + skipped == it.node.index() || param.has(Flags::REST))
        else {
            return;
        };
        self.bind(param, inside.clone());
        if let Some(field) = param.child(Slot::Target).filter(|_| param.has(Flags::EXPORTED)) {
            let inside = inside.under(field.name());
            self.read(function.subtree().filter(|it| it.is(Kind::This)), inside.clone());
            self.write_instance(function, inside);
        }
    }

    /// Code that is out of sight is taken to keep the shape of an object, and to convert a bare
    /// value only if its name says so.
    fn library(&mut self, call: Node<'a>, it: Carrier<'a>) {
        use Meaning::*;
        let (callee, name) = (self.cx.callee(call), call.called_name());
        let converts = callee.is_any(&[Same, Format, JoinPath, Fallback, Merge]);
        if callee.is_mocked || callee.is_for_testing() && !converts {
            return;
        }
        if it.node.slot() == Slot::Argument {
            let filled = match () {
                _ if callee.is(Merge) => call.argument(0),
                _ => call.receiver().filter(|_| callee.is(Fill)),
            };
            filled
                .filter(|to| *to != it.node)
                .into_iter()
                .for_each(|to| self.write(to, it.clone()));
        } else if callee.is_any(&[MapEach, Inline, Then, KeepOrder]) {
            let first = call.argument(0).and_then(|callback| callback.child(Slot::Param));
            first.into_iter().for_each(|param| self.bind(param, it.clone()));
        } else if let Some(read) = self.in_field(&it, name) {
            return self.add(read.at(call));
        }
        if call.has(Flags::NEW) && !it.fields.is_empty() {
            // Its options are now a part of something else.
            self.add(it.at(call).under(name));
        } else if converts || !it.fields.is_empty() || words().conversions.is_word_of(name) {
            self.add(it.at(call));
        }
    }
}

/// The assignment by which a use of a variable replaces what it holds under these fields.
pub(super) fn replacement<'a>(name: Node<'a>, fields: &[&str]) -> Option<Node<'a>> {
    let members = std::iter::successors(Some(name), |it| it.parent_if(Kind::Member));
    let target = members.clone().last().filter(|it| it.slot() == Slot::Target)?;
    let mut path = fields.iter().rev();
    let is_same = members.skip(1).all(|it| path.next() == Some(&it.name()));
    let keeps = |value: Node| value.subtree().any(|it| it.same_code(name));
    let assignment = target.parent_if(Kind::Assign).filter(|it| it.op() == Op::None)?;
    (is_same && !assignment.value().is_some_and(keeps)).then_some(assignment)
}
