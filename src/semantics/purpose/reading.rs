//! What an assertion looks at, whichever variables it passes through on the way.

use std::hash::{Hash, Hasher};
use std::iter::successors;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::{FEW, Semantics, is_discarded};
use crate::vocabulary::{Meaning, Topics, words};

/// An expression, with each variable that only holds a reading replaced by that reading.
pub(super) struct Reading<'a> {
    /// The expression, then what its first name was given, and so on.
    pub parts: SmallVec<[Node<'a>; 4]>,
    /// The calls and members from its end down to its start, without those that only show or unwrap.
    pub links: SmallVec<[Node<'a>; 8]>,
    /// Equal for two readings of one thing.
    pub key: u64,
}

impl<'a> Reading<'a> {
    pub(super) fn of(cx: &Semantics<'a>, expression: Node<'a>) -> Self {
        let parts: SmallVec<[_; 4]> =
            successors(Some(expression), |it| read_into(cx, root(cx, *it)?)).take(4).collect();
        let mut links = SmallVec::<[Node; 8]>::new();
        for (index, part) in parts.iter().enumerate() {
            let shown = || chain(cx, *part).filter(|it| cx.viewed(*it).is_none());
            // A variable whose getters are called is more than what it was made from.
            let keeps_name = index + 1 == parts.len()
                || shown().any(|it| it.is(Kind::Call) && it.argument(0).is_none())
                    && root(cx, *part).and_then(looped_over).is_none();
            links.extend(shown().filter(|it| keeps_name || !it.is(Kind::Name)));
        }
        let mut hasher = FxHasher::default();
        for link in &links {
            let is_given = |it: &Node| {
                !matches!(it.slot(), Slot::Callee | Slot::Receiver) && !it.is(Kind::Function)
            };
            let given = link.children().filter(is_given).flat_map(Node::subtree);
            given.chain([*link]).for_each(|it| it.name().hash(&mut hasher));
        }
        Self { parts, links, key: hasher.finish() }
    }

    /// What its names are about.
    pub(super) fn topics(&self) -> Topics {
        Topics::of_names(self.parts.iter().take(2).flat_map(|it| it.own_nodes().take(4 * FEW)))
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = Node<'a>> {
        self.links.iter().copied().filter(|it| it.is(Kind::Call))
    }

    /// Whether it looks at a part of what another reading does.
    pub(super) fn is_within(&self, whole: &Self) -> bool {
        let inner = self.links.len().checked_sub(whole.links.len()).filter(|it| *it > 0);
        inner.zip(whole.links.first()).is_some_and(|(at, end)| self.links[at].same_code(*end))
    }

    /// The variable that it starts from.
    pub(super) fn variable(&self) -> Option<Node<'a>> {
        self.links.last().copied().filter(|it| it.is(Kind::Name))
    }

    /// Whether it only looks into a variable that a callback or a task fills in.
    pub(super) fn is_of_record(&self, cx: &Semantics<'a>) -> bool {
        let only_sifts = |call: Node<'a>| {
            cx.calls(call, Meaning::Lock) || call.arguments().any(|it| it.is(Kind::Function))
        };
        self.variable().is_some_and(|it| self.calls().all(only_sifts) && is_record(cx, it))
    }
}

/// Like [`Node::chain`], but it also goes through what only shows its argument, as `len(list)` does.
fn chain<'a>(cx: &Semantics<'a>, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    successors(Some(node), |it| cx.viewed(*it).or_else(|| it.chain().nth(1)))
}

/// The variable that an expression starts from.
pub(super) fn root<'a>(cx: &Semantics<'a>, node: Node<'a>) -> Option<Node<'a>> {
    chain(cx, node).last().filter(|it| it.is(Kind::Name) && it.as_callee().is_none())
}

/// The reading that a variable holds. One that is handed on or acted on is a thing of its own.
fn read_into<'a>(cx: &Semantics<'a>, name: Node<'a>) -> Option<Node<'a>> {
    if let Some(items) = looped_over(name) {
        return Some(items);
    }
    let value = cx.latest_value(name)?;
    let reads = matches!(
        value.kind(),
        Kind::Call | Kind::Member | Kind::Index | Kind::Await | Kind::Propagate
    );
    let makes = value.has(Flags::NEW)
        || cx.calls(value, Meaning::Collection)
        || cx.calls(value, Meaning::Inert)
        || cx.calls(value, Meaning::Spy);
    let acts =
        |call: Node| is_discarded(call) && !Topics::of(call.called_name()).contains(Topics::ENDING);
    let is_handed_on =
        |it: Node<'a>| it.parent_if(Kind::Property).is_some() || it.as_receiver().is_some_and(acts);
    (reads && !makes && !name.declaration()?.uses().take(FEW).any(is_handed_on)).then_some(value)
}

/// The list that a loop's variable goes through.
fn looped_over(name: Node<'_>) -> Option<Node<'_>> {
    let bind = name.declaration()?;
    let target = bind.outwards().find(|it| it.slot() == Slot::Target)?;
    // Of a key and a value, it is the value that stands for the list.
    let is_value = target.subtree().rfind(|it| it.is(Kind::Bind)) == Some(bind);
    target.parent_if(Kind::Loop).filter(|_| is_value)?.value().filter(|it| !it.contains(name))
}

/// Whether a variable is a spy, or is changed by code that runs beside the test.
pub(super) fn is_record<'a>(cx: &Semantics<'a>, name: Node<'a>) -> bool {
    let Some(bind) = name.declaration() else { return false };
    let is_own_flow = |function: Node<'a>| {
        function.contains(name)
            || function.as_argument().is_some_and(|it| cx.declares(it).is_some())
    };
    let is_beside = |it: Node<'a>| {
        let function = it.enclosing(Kind::Function);
        function != bind.enclosing(Kind::Function) && !function.is_some_and(is_own_flow)
    };
    // Where values have owners, a handle is cloned in order to be given away.
    let is_cloned = |it: Node<'a>| {
        let call = it.as_receiver().or(it.as_argument());
        cx.traits.drops_values && call.is_some_and(|it| words().copies.has(it.called_name()))
    };
    let makes_spy = |it: Node<'a>| cx.calls(it, Meaning::Inert) || cx.calls(it, Meaning::Spy);
    cx.latest_value(name).is_some_and(|it| it.chain().any(makes_spy))
        || bind
            .uses()
            .take(4 * FEW)
            .any(|it| is_beside(it) && is_changed_at(cx, it) || is_cloned(it))
}

fn is_changed_at<'a>(cx: &Semantics<'a>, name: Node<'a>) -> bool {
    let starts_with_it = |outer: &Node<'a>| {
        chain(cx, *outer).any(|it| it == name) || outer.argument(0) == Some(name)
    };
    let changes = [Meaning::Fill, Meaning::Reset, Meaning::Mutate];
    let mut uses = name.outwards().take_while(starts_with_it);
    uses.any(|it| it.slot() == Slot::Target || it.is(Kind::Call) && cx.callee(it).is_any(&changes))
}
