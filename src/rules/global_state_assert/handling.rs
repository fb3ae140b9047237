//! Which tests change a store, and whether it is put back between them.

use rustc_hash::FxHashSet;

use super::{Context, Store};
use crate::lang::Concurrency;
use crate::model::{File, Flags, Kind, Node, Op, Slot};
use crate::semantics::Case;
use crate::vocabulary::{Meaning, words};

/// The places that do something to a store, and the names of the functions and types that lead there.
struct Sites<'a> {
    nodes: FxHashSet<Node<'a>>,
    names: FxHashSet<&'a str>,
}

impl<'a> Sites<'a> {
    fn reached_in(&self, code: Node<'a>) -> Option<Node<'a>> {
        let is_named = |it: &Node<'a>| {
            matches!(it.kind(), Kind::Name | Kind::Member) && self.names.contains(&it.name())
        };
        code.subtree().find(|it| self.nodes.contains(it)).or_else(|| code.subtree().find(is_named))
    }
}

/// What the tests do to a store.
pub(super) struct Handling<'a> {
    /// The tests of this file that change it, each with the place.
    changers: Vec<(Case<'a>, Node<'a>)>,
    changed_in_sibling: Option<Node<'a>>,
    any_is_parallel: bool,
    all_are_serial: bool,
    resets: Sites<'a>,
}

pub(super) fn handling<'a>(cx: &Context<'a>, store: Store<'a>) -> Handling<'a> {
    let changed = sites(cx, store, |it| changes(cx, it));
    let tests = cx.outline().cases.iter().filter(|it| it.is_test());
    let changers: Vec<_> =
        tests.filter_map(|it| Some((*it, changed.reached_in(it.body)?))).collect();
    let name = store.declaration.name();
    let mentions = |file: &&File| {
        file.text.contains(name) || changed.names.iter().any(|it| file.text.contains(it))
    };
    let beside = cx.package_siblings().filter(mentions).flat_map(|it| it.root().children());
    let changes_directly = |it: &Node<'a>| {
        store.holder.is_none()
            && it.is(Kind::Name)
            && it.name() == name
            && it.declaration().is_none()
            && changes(cx, *it)
    };
    Handling {
        changed_in_sibling: beside
            .filter(|it| cx.declares(*it).is_some())
            .find_map(|it| it.subtree().find(changes_directly).or_else(|| changed.reached_in(it))),
        any_is_parallel: changers.iter().any(|(it, _)| runs_in_parallel(cx, it)),
        all_are_serial: changers.iter().all(|(it, _)| is_serial(cx, it)),
        resets: reset_sites(cx, store),
        changers,
    }
}

fn sites<'a>(cx: &Context<'a>, store: Store<'a>, does_it: impl Fn(Node<'a>) -> bool) -> Sites<'a> {
    let Store { declaration, .. } = store;
    let scope = declaration
        .is(Kind::Field)
        .then(|| declaration.file.root())
        .into_iter()
        .flat_map(Node::subtree);
    let in_bodies = declaration
        .file
        .deferred_named(declaration.name())
        .filter(|it| declaration.is(Kind::Field) || it.declaration() == Some(declaration));
    let from_here =
        cx.file.root().subtree().chain(cx.file.deferred_named(declaration.name())).filter(|it| {
            it.is(Kind::Member)
                || !declaration.is(Kind::Field)
                    && it.declaration().is_none_or(|it| it.has(Flags::IMPORTED))
        });
    let named_alike = scope.chain(in_bodies).chain(from_here).filter(|it| {
        matches!(it.kind(), Kind::Name | Kind::Member) && it.name() == declaration.name()
    });
    let nodes: FxHashSet<_> =
        declaration.uses().chain(named_alike).filter(|it| does_it(*it)).collect();
    let mut sites =
        Sites { names: nodes.iter().filter_map(|it| entry_name(cx, *it)).collect(), nodes };
    // Helpers of this file that lead to those names do the same.
    for function in
        cx.file.root().subtree().filter(|it| it.is(Kind::Function) && cx.is_test_code(*it))
    {
        let name = function
            .child(Slot::Body)
            .filter(|body| cx.outline().runner_of(*body).is_none() && function.named_by().is_some())
            .filter(|body| sites.reached_in(*body).is_some());
        sites.names.extend(name.and_then(|body| entry_name(cx, body)));
    }
    sites
}

/// The name by which a test would run the code at a site: its function's, or for code that
/// runs on its own, such as a constructor or `drop`, its type's.
fn entry_name<'a>(cx: &Context<'a>, site: Node<'a>) -> Option<&'a str> {
    if site.file.id == cx.file.id && cx.outline().runner_of(site).is_some() {
        return None;
    }
    let function =
        site.ancestors().filter(|it| it.is(Kind::Function) && it.named_by().is_some()).last()?;
    let is_implicit =
        |_: &Node<'a>| cx.is_test_code(site) || words().implicit_methods.has(function.name());
    Some(function.parent_if(Kind::Class).filter(is_implicit).or(function.named_by())?.name())
}

/// Whether what a name leads to through locks and views is then given to `does_it`.
fn leads_to<'a>(cx: &Context<'a>, name: Node<'a>, does_it: &impl Fn(Node<'a>) -> bool) -> bool {
    let mut outer =
        name.outwards().take_while(|it| *it == name || it.chain().any(|inner| inner == name));
    let guard = name.outwards().find(|it| it.is(Kind::Let)).filter(|it| {
        it.value().is_some_and(|value| {
            value.chain().any(|it| it == name)
                && value.chain().any(|it| cx.calls(it, Meaning::Lock))
        })
    });
    let takes_it = |call: Node<'a>| {
        cx.callee(call)
            .first_of(&[Meaning::Fill, Meaning::Mutate, Meaning::Reset])
            .is_some_and(|row| row.argument == Some(name.index() + 1))
    };
    outer.any(does_it)
        || name.as_argument().is_some_and(|call| takes_it(call) && does_it(call))
        || guard
            .and_then(|it| it.child(Slot::Target))
            .is_some_and(|bind| bind.uses().any(|it| leads_to(cx, it, does_it)))
}

fn changes<'a>(cx: &Context<'a>, name: Node<'a>) -> bool {
    let updates = |it: Node<'a>| {
        it.slot() == Slot::Target
            && (it.is(Kind::Index) || it.parent().is_some_and(|it| it.op() != Op::None))
    };
    leads_to(cx, name, &|it| {
        updates(it) || cx.calls(it, Meaning::Fill) || cx.calls(it, Meaning::Mutate)
    })
}

fn resets<'a>(cx: &Context<'a>, name: Node<'a>) -> bool {
    let assigns = |it: Node<'a>| {
        it.slot() == Slot::Target
            && !it.is(Kind::Index)
            && it.parent().is_some_and(|it| it.op() == Op::None)
    };
    leads_to(cx, name, &|it| assigns(it) || cx.calls(it, Meaning::Reset))
}

fn reset_sites<'a>(cx: &Context<'a>, store: Store<'a>) -> Sites<'a> {
    // Product code that resets only in some cases is not there to set up a test.
    let is_sure = |it: Node<'a>| cx.is_test_code(it) || it.outwards().all(|it| !it.is(Kind::If));
    let mut resets = sites(cx, store, |it| resets(cx, it) && is_sure(it));
    resets.nodes.extend(
        store.holder.into_iter().flat_map(Node::uses).filter(|it| it.slot() == Slot::Target),
    );
    resets.names.extend(words().module_resets.iter());
    resets
}

fn is_reset_for<'a>(cx: &Context<'a>, resets: &Sites<'a>, test: &Case<'a>) -> bool {
    let hooks = cx.outline().hooks_of(test);
    let each_time =
        hooks.iter().filter(|it| matches!(it.kind, Meaning::BeforeEach | Meaning::AfterEach));
    each_time.chain([test]).any(|case| resets.reached_in(case.node).is_some())
}

fn runs_in_parallel<'a>(cx: &Context<'a>, test: &Case<'a>) -> bool {
    cx.traits.tests_are_parallel || test.body.own_nodes().any(|it| cx.calls(it, Meaning::Parallel))
}

/// Whether a test is marked to run alone, or starts by taking a lock that it keeps.
fn is_serial<'a>(cx: &Context<'a>, test: &Case<'a>) -> bool {
    test.node.all(Slot::Attribute).any(|it| cx.calls(it, Meaning::Serial))
        || test.body.own_nodes().any(|it| {
            keeps_lock(cx, it)
                || !cx.traits.drops_values
                    && cx.traits.concurrency != Concurrency::Promises
                    && cx.calls(it, Meaning::Lock)
        })
}

/// `let _guard = LOCK.lock();`, or the same through a helper.
fn keeps_lock<'a>(cx: &Context<'a>, statement: Node<'a>) -> bool {
    let is_unused = |it: Node| it.is(Kind::Bind) && it.uses().next().is_none();
    statement.is(Kind::Let)
        && statement.child(Slot::Target).is_some_and(is_unused)
        && statement
            .value()
            .is_some_and(|it| cx.runs(it, |it| cx.calls(it, Meaning::Lock)).is_some())
}

impl<'a> Handling<'a> {
    /// Where another test changes the store, unless `test` is sure to find it fresh.
    pub(super) fn disturbs(&self, cx: &Context<'a>, test: &Case<'a>) -> Option<Node<'a>> {
        let is_other = |it: &Case<'a>| !it.node.contains(test.node) && !test.node.contains(it.node);
        let other = self.changers.iter().find(|(it, _)| is_other(it));
        let changed_at = other.map(|it| it.1).or(self.changed_in_sibling)?;
        let runs_alone = || {
            !self.any_is_parallel && !runs_in_parallel(cx, test)
                || self.all_are_serial && is_serial(cx, test)
        };
        (!(is_reset_for(cx, &self.resets, test) && runs_alone())).then_some(changed_at)
    }
}
