//! Changes to process-wide state that a test leaves behind for the next one.

use super::Analysis;
use super::outline::Case;
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::vocabulary::Meaning;

/// JavaScript's objects that every test in a process shares.
const GLOBALS: [&str; 7] = ["globalThis", "global", "window", "console", "process", "Date", "Math"];
/// Changing to what one of these returned is changing back.
const DIRECTORY_READS: [&str; 3] = ["cwd", "current_dir", "Getwd"];
/// A call with one of these in its name may put anything back.
const TIDYING_WORDS: [&str; 6] = ["restore", "reset", "clean", "teardown", "guard", "defer"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Environment,
    Directory,
    Global,
    Spy,
    Clock,
}

/// A node that changes some state, or changes it back.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub node: Node<'a>,
    pub state: State,
    /// The variable or property, where only one is changed and its name is known.
    key: Option<&'a str>,
    only_restores: bool,
}

impl Change<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        self.state == other.state && self.key.zip(other.key).is_none_or(|(a, b)| a == b)
    }
}

pub(crate) struct Leak<'a> {
    pub change: Change<'a>,
    /// A restore that a failed assertion skips.
    pub skipped_restore: Option<Node<'a>>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn leaks(&self) -> Vec<Leak<'a>> {
        let nodes = self.file.root().subtree().filter(|it| {
            matches!(it.kind(), Kind::Call | Kind::Assign | Kind::Unary) && self.is_test_code(*it)
        });
        let changes: Vec<_> = nodes.filter_map(|it| self.state_change(it)).collect();
        changes.iter().filter_map(|it| self.leak(*it, &changes)).collect()
    }

    fn state_change(&self, node: Node<'a>) -> Option<Change<'a>> {
        match node.kind() {
            Kind::Call => self.changing_call(node),
            _ if node.file.language != Language::TypeScript => None,
            Kind::Assign => changed_property(node, node.child(Slot::Target)?),
            Kind::Unary if node.name() == "delete" => changed_property(node, node.value()?),
            _ => None,
        }
    }

    fn changing_call(&self, node: Node<'a>) -> Option<Change<'a>> {
        const EFFECTS: [(Meaning, State, bool); 9] = [
            (Meaning::SetEnvironment, State::Environment, false),
            (Meaning::RestoreEnvironment, State::Environment, true),
            (Meaning::SetDirectory, State::Directory, false),
            (Meaning::SetGlobal, State::Global, false),
            (Meaning::RestoreGlobals, State::Global, true),
            (Meaning::Spy, State::Spy, false),
            (Meaning::RestoreSpies, State::Spy, true),
            (Meaning::FakeClock, State::Clock, false),
            (Meaning::RealClock, State::Clock, true),
        ];
        let callee = Some(self.callee(node)).filter(|it| it.has_meaning())?;
        let &(_, state, only_restores) = EFFECTS.iter().find(|it| callee.is(it.0))?;
        let name = node.argument(0).filter(|_| matches!(state, State::Environment | State::Global));
        let key = name.and_then(|it| self.values.of(it).node_if(Kind::Text)).map(Node::name);
        Some(Change { node, state, key, only_restores })
    }

    fn leak(&self, change: Change<'a>, all: &[Change<'a>]) -> Option<Leak<'a>> {
        let test = self.outline().runner_of(change.node).filter(|it| it.is_test())?;
        if !is_in_line(change.node, test) || !self.outlives_test(&change) {
            return None;
        }
        let hooks = self.outline().hooks_of(test);
        let mut others = all.iter().filter(|it| it.node != change.node && it.overlaps(&change));
        let is_earlier = |it: &Change| test.body.contains(it.node) && it.node.precedes(change.node);
        if others.clone().any(|it| is_earlier(it) || self.always_runs(it.node, test, &hooks)) {
            return None;
        }
        let restore = others.rfind(|it| test.body.contains(it.node)).map(|it| it.node);
        let is_safe = restore.is_some_and(|it| !self.can_stop_between(change.node, it, test))
            || !self.has_neighbour(test)
            || self.may_be_tidied(test, &hooks, &change)
            || self.runner_restores(change.state);
        (!is_safe).then_some(Leak { change, skipped_restore: restore.filter(|it| !sets_text(*it)) })
    }

    fn outlives_test(&self, change: &Change<'a>) -> bool {
        let node = change.node;
        let is_scoped = || {
            node.statement().text().starts_with("using ")
                || node.chain().last().and_then(Node::declaration).is_some_and(|it| {
                    it.param().is_some() || it.is(Kind::Bind) && !it.has(Flags::IMPORTED)
                })
        };
        match change.state {
            _ if change.only_restores => false,
            State::Directory => {
                let saved = node.argument(0).and_then(|it| self.initialiser(it));
                !saved.is_some_and(|it| it.chain().any(|it| DIRECTORY_READS.contains(&it.name())))
            }
            State::Spy => !is_scoped() && replaces_shared_method(node),
            // Elsewhere a fake clock belongs to one test's runtime. A kept handle has its own restore.
            State::Clock => {
                node.file.language == Language::TypeScript
                    && node.slot() != Slot::Value
                    && !is_scoped()
            }
            _ => true,
        }
    }

    /// Whether a node runs however the test ends. One in a helper is taken to.
    fn always_runs(&self, node: Node<'a>, test: &Case<'a>, hooks: &[Case<'a>]) -> bool {
        match self.outline().runner_of(node) {
            _ if test.body.contains(node) => !is_in_line(node, test),
            Some(case) if case.is_hook() && hooks.iter().any(|it| it.node == case.node) => {
                case.kind != Meaning::BeforeAll
            }
            Some(case) => case.body.contains(test.node) && !is_in_line(node, case),
            None => node.enclosing(Kind::Function).is_some(),
        }
    }

    fn can_stop_between(&self, change: Node<'a>, restore: Node<'a>, test: &Case<'a>) -> bool {
        // Go's `t.Error` and `assert` let the test go on.
        let stops = |it: Node<'a>| match it.file.language {
            Language::Go => {
                it.called_name().starts_with("Fatal") || it.text().starts_with("require")
            }
            _ => self.assertion(it).is_some(),
        };
        let (from, to) = (change.statement(), restore.statement());
        let mut calls = test.body.subtree().filter(|it| it.is(Kind::Call));
        calls.any(|it| from.precedes(it) && it.precedes(to) && stops(it))
    }

    /// Whether another test can see what this one leaves. Go runs a whole package in one process.
    fn has_neighbour(&self, test: &Case<'a>) -> bool {
        let mut tests = self.outline().cases.iter().filter(|it| it.is_test());
        match self.file.language {
            Language::Go => true,
            Language::Rust => tests.any(|it| it.node != test.node),
            Language::TypeScript => tests.any(|it| test.node.precedes(it.node)),
        }
    }

    /// Whether the test or a hook calls something that may restore the state out of sight.
    fn may_be_tidied(&self, test: &Case<'a>, hooks: &[Case<'a>], change: &Change<'a>) -> bool {
        let tidies = |call: Node<'a>| {
            let callee = self.callee(call);
            if let Some(helper) = callee.function() {
                let mut changes = helper.subtree().filter_map(|it| self.state_change(it));
                if changes.any(|it| it.overlaps(change)) {
                    return true;
                }
            }
            let name = call.callee().map_or("", Node::text).to_lowercase();
            let is_plain = !callee.has_meaning() && name != "defer" && !name.contains(['(', '\n']);
            is_plain
                && !name.starts_with("vi.")
                && !name.starts_with("jest.")
                && TIDYING_WORDS.iter().any(|it| name.contains(it))
        };
        let bodies = hooks.iter().chain([test]).flat_map(|it| it.body.subtree());
        // A helper that is called beside the test may declare hooks for it.
        let scopes =
            test.node.ancestors().filter(|it| matches!(it.kind(), Kind::Block | Kind::Module));
        let beside =
            scopes.flat_map(Node::children).filter(|it| self.outline().case(*it).is_none());
        bodies.chain(beside).filter(|it| it.is(Kind::Call)).any(tidies)
    }

    fn runner_restores(&self, state: State) -> bool {
        let settings: &[&str] = match state {
            State::Environment => &["unstubEnvs"],
            State::Global => &["unstubGlobals"],
            State::Spy => &["restoreMocks", "mockReset", "resetMocks"],
            State::Clock => &["fakeTimers"],
            State::Directory => &[],
        };
        self.is_configured(settings, &|node| {
            node.enclosing(Kind::Function).is_some()
                && self.state_change(node).is_some_and(|it| it.state == state)
        })
    }
}

/// Whether a node runs only if the test gets that far.
fn is_in_line(node: Node, test: &Case) -> bool {
    node.enclosing(Kind::Function) == Some(test.body)
        && node.outwards().all(|it| it.slot() != Slot::Finally)
}

fn changed_property<'a>(node: Node<'a>, target: Node<'a>) -> Option<Change<'a>> {
    let owner = target.child(Slot::Receiver)?;
    let key = match target.kind() {
        Kind::Member => Some(target.name()),
        _ => target.value().filter(|it| it.is(Kind::Text)).map(Node::name),
    };
    let (state, key) = match (owner.text(), target.name()) {
        ("process", "env") => (State::Environment, None),
        ("process.env", _) => (State::Environment, key),
        _ if is_global(owner) => (State::Global, key),
        _ => return None,
    };
    Some(Change { node, state, key, only_restores: false })
}

/// A literal is one more value to test with, and not the one that was there before.
fn sets_text(change: Node) -> bool {
    change.value().or(change.argument(1)).is_some_and(|it| it.is(Kind::Text))
}

fn is_global(node: Node) -> bool {
    node.is(Kind::Name) && node.declaration().is_none() && GLOBALS.contains(&node.name())
}

/// Whether a spy is on a global or an import, and changes what the method does.
fn replaces_shared_method(spy: Node) -> bool {
    let is_shared =
        |it: Node| is_global(it) || it.declaration().is_some_and(|it| it.has(Flags::IMPORTED));
    let lasts =
        |it: Node| it.called_name().starts_with("mock") && !it.called_name().ends_with("Once");
    let owner = spy.argument(0).filter(|it| it.chain().all(|it| !it.is(Kind::Call)));
    owner.and_then(|it| it.chain().last()).is_some_and(is_shared)
        && spy.as_receiver().is_some_and(lasts)
}
