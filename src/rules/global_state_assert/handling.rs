//! Which tests change a store, and whether it is put back between them.

use rustc_hash::FxHashSet;

use super::{Context, Store};
use crate::model::{File, Flags, Kind, Node, Op, Slot};
use crate::rules::parallel::{is_kept_apart, is_serial, runs_in_parallel};
use crate::semantics::Case;
use crate::vocabulary::{Meaning, words};

/// The places that do something to a store, and the names of the functions and types that lead there.
struct Sites<'a> {
    nodes: FxHashSet<Node<'a>>,
    names: FxHashSet<&'a str>,
    /// The declarations of those names.
    entries: FxHashSet<Node<'a>>,
}

impl<'a> Sites<'a> {
    fn add(&mut self, entry: Node<'a>) {
        self.names.insert(entry.name());
        self.entries.insert(entry.closed());
    }

    fn reached_in(&self, code: Node<'a>) -> Option<Node<'a>> {
        // Another module may have a function or a type of the same name.
        let is_entry = |declared: Node<'a>| {
            !matches!(declared.kind(), Kind::Function | Kind::Class)
                || self
                    .entries
                    .iter()
                    .any(|it| it.name() == declared.name() && it.parent() == declared.parent())
        };
        let is_named = |it: &Node<'a>| {
            matches!(it.kind(), Kind::Name | Kind::Member)
                && self.names.contains(&it.name())
                && it.declaration().is_none_or(is_entry)
        };
        code.subtree().find(|it| self.nodes.contains(it)).or_else(|| code.subtree().find(is_named))
    }
}

struct Changer<'a> {
    test: Node<'a>,
    place: Node<'a>,
    /// It deals with the store again as it ends, even if it has failed.
    cleans_up: bool,
}

/// What the tests do to a store.
pub(super) struct Handling<'a> {
    /// The tests that change it: first those of this file, then those that share its scope.
    changers: Vec<Changer<'a>>,
    any_is_parallel: bool,
    all_are_serial: bool,
    resets: Sites<'a>,
}

pub(super) fn handling<'a>(cx: &Context<'a>, store: Store<'a>) -> Handling<'a> {
    let changed = sites(cx, store, |it| changes(cx, it));
    // A suite's variable is out of reach of other suites, whatever they call theirs.
    let scope = store.holder.unwrap_or(store.declaration).enclosing(Kind::Function);
    let scope =
        scope.filter(|it| it.as_argument().is_some_and(|call| cx.outline().case(call).is_some()));
    let tests = cx
        .outline()
        .cases
        .iter()
        .filter(|it| it.is_test() && scope.is_none_or(|scope| scope.contains(it.node)));
    // The same methods change the other objects of a holder's type.
    let holder =
        store.holder.map(|it| sites(cx, Store { declaration: it, holder: None }, |_| true));
    let has_holder = |code: Node<'a>| {
        let is_holder = |it: Node| store.holder.is_some_and(|holder| it.is_named(holder.name()));
        holder.as_ref().is_none_or(|it| it.reached_in(code).is_some())
            || code.subtree().any(is_holder)
    };
    let tests = tests.filter(|it| has_holder(it.body));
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
    let resets = reset_sites(cx, store);
    let changed_in =
        |code: Node<'a>| code.subtree().find(changes_directly).or_else(|| changed.reached_in(code));
    let changer = |test: Node<'a>, place| {
        let mut endings = test.subtree().filter(|it| runs_last(cx, *it));
        let cleans_up = endings.any(|it| changed_in(it).or(resets.reached_in(it)).is_some());
        Changer { test, place, cleans_up }
    };
    let others = beside.filter(|it| cx.declares(*it).is_some() && has_holder(*it));
    let others = others.filter_map(|it| Some(changer(it, changed_in(it)?)));
    let here = changers.iter().map(|(case, place)| changer(case.node, *place));
    Handling {
        changers: here.chain(others).collect(),
        any_is_parallel: changers.iter().any(|(it, _)| runs_in_parallel(cx, it)),
        all_are_serial: changers.iter().all(|(it, _)| is_serial(cx, it)),
        resets,
    }
}

/// A `finally`, a `defer`, or a clean-up that a test registers.
fn runs_last<'a>(cx: &Context<'a>, code: Node<'a>) -> bool {
    code.slot() == Slot::Finally
        || words().deferrals.has(code.called_name())
        || cx.calls(code, Meaning::AfterEach)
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
    let entries: Vec<_> = nodes.iter().filter_map(|it| entry_name(cx, *it)).collect();
    let mut sites = Sites { nodes, names: FxHashSet::default(), entries: FxHashSet::default() };
    entries.into_iter().for_each(|it| sites.add(it));
    // The functions beside the store and the helpers of this file do the same if they call those.
    let beside = declaration.file.functions_opened().filter(|it| !cx.is_test_code(*it));
    let mut bodies: Vec<_> = (beside.chain(cx.nodes(Kind::Function)))
        .filter(|it| it.named_by().is_some())
        .filter_map(|it| it.child(Slot::Body))
        .filter_map(|body| Some((body, entry_name(cx, body)?)))
        .collect();
    while let Some(at) = bodies.iter().position(|(body, _)| sites.reached_in(*body).is_some()) {
        sites.add(bodies.swap_remove(at).1);
    }
    // `module.exports = { erase: reset }`
    let is_alias = |it: &Node<'a>| {
        matches!(it.kind(), Kind::Property | Kind::Export)
            && it.value().is_some_and(|it| it.is(Kind::Name) && sites.names.contains(it.name()))
    };
    let aliases: Vec<_> =
        declaration.file.root().subtree().filter(is_alias).map(Node::name).collect();
    sites.names.extend(aliases);
    // Any module may have one of these.
    sites.names.remove("default");
    sites
}

/// The name by which a test would run the code at a site: its function's, or for code that
/// runs on its own, such as a constructor or `drop`, its type's.
fn entry_name<'a>(cx: &Context<'a>, site: Node<'a>) -> Option<Node<'a>> {
    if site.file.id == cx.file.id && cx.outline().runner_of(site).is_some() {
        return None;
    }
    let function =
        site.ancestors().filter(|it| it.is(Kind::Function) && it.named_by().is_some()).last()?;
    let is_implicit = |_: &Node<'a>| {
        cx.is_test_code(site) && !function.has(Flags::STATIC)
            || words().implicit_methods.has(function.name())
    };
    function.parent_if(Kind::Class).filter(is_implicit).or(function.named_by())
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
    let is_emptied = cx.where_used(name).as_argument().is_some_and(|it| {
        cx.callee(it).function().is_some() && words().emptiers.is_word_of(it.called_name())
            || words().stubbers.has_any_case(it.called_name())
    });
    is_emptied || leads_to(cx, name, &|it| assigns(it) || cx.calls(it, Meaning::Reset))
}

fn reset_sites<'a>(cx: &Context<'a>, store: Store<'a>) -> Sites<'a> {
    // Product code that resets only in some cases is not there to set up a test.
    let is_sure = |it: Node<'a>| cx.is_test_code(it) || it.outwards().all(|it| !it.is(Kind::If));
    // A function may empty a store one entry at a time.
    let is_in_emptier = |it: Node<'a>| {
        it.enclosing(Kind::Function).is_some_and(|it| words().emptiers.is_word_of(it.name()))
            && it.enclosing(Kind::Loop).is_some()
    };
    let mut resets = sites(cx, store, |it| {
        resets(cx, it) && is_sure(it) || is_in_emptier(it) && changes(cx, it)
    });
    if let Some(holder) = store.holder {
        // The other files of a package name it with no import.
        let is_same = |it: &Node<'a>| it.name() == holder.name() && it.declaration().is_none();
        let uses = holder.uses().chain(cx.nodes(Kind::Name).filter(is_same));
        resets.nodes.extend(uses.filter(|it| it.slot() == Slot::Target));
    }
    resets.names.extend(words().module_resets.iter());
    resets
}

fn is_reset_for<'a>(cx: &Context<'a>, resets: &Sites<'a>, test: &Case<'a>) -> bool {
    // Tests that a shared function declares get the hooks of the suites that call it.
    let is_shared = test.node.enclosing(Kind::Function).is_some_and(|it| it.named_by().is_some())
        && cx.outline().runner_of(test.node.parent().unwrap_or(test.node)).is_none();
    let hooks = if is_shared { cx.outline().cases.clone() } else { cx.outline().hooks_of(test) };
    let each_time =
        hooks.iter().filter(|it| matches!(it.kind, Meaning::BeforeEach | Meaning::AfterEach));
    // Where the way to the store is out of sight, the name of a call says enough.
    let tidies = |it: Node<'a>| {
        let (name, words) = (it.called_name(), words());
        let removes_all = words.removals.is_word_of(name) && words.wholes.is_word_of(name);
        it.is(Kind::Call)
            && !cx.callee(it).is_for_testing()
            && it.argument(0).is_none_or(|it| !it.is(Kind::Function))
            && it.receiver().is_none_or(|it| cx.is_module(it))
            && !words.runner_objects.starts(it.text())
            && (words.emptiers.is_word_of(name) || removes_all)
    };
    // `module('title', { beforeEach() { … } })`
    let options = cx.nodes(Kind::Property).filter(|it| words().hook_options.has(it.name()));
    let mut given = options.filter_map(Node::value);
    given.any(|it| resets.reached_in(it).is_some())
        || each_time.chain([test]).any(|case| {
            resets.reached_in(case.node).is_some() || cx.runs(case.body, tidies).is_some()
        })
}

impl<'a> Handling<'a> {
    /// Where another test changes the store, unless `test` is sure to find it fresh.
    pub(super) fn disturbs(&self, cx: &Context<'a>, test: &Case<'a>) -> Option<Node<'a>> {
        let runs_alone = !self.any_is_parallel && !runs_in_parallel(cx, test)
            || self.all_are_serial && is_serial(cx, test);
        let is_other = |it: Node<'a>| !it.contains(test.node) && !test.node.contains(it);
        let mut others = self.changers.iter().filter(|it| is_other(it.test));
        let changed_at = others.find(|it| !(it.cleans_up && runs_alone))?.place;
        // What a test resets for its subtests keeps out the tests beyond it.
        let mut scopes = cx
            .outline()
            .around(test.node)
            .filter(|it| it.is_test() && !it.node.contains(changed_at));
        let is_fresh = is_reset_for(cx, &self.resets, test)
            || scopes.any(|it| is_reset_for(cx, &self.resets, it));
        (!(is_fresh && runs_alone || is_kept_apart(cx))).then_some(changed_at)
    }
}
