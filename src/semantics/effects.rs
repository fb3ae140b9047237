//! Whether code only looks, so that it can run again and again.

use super::{Look, Reach, Route, Search, Semantics, is_discarded};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Op, Slot};
use crate::vocabulary::{Meaning, Topics, words, words_of};

const ACTS: [Meaning; 9] = {
    use Meaning::*;
    [Fill, Mutate, Reset, Spawn, Probe, Connect, Wait, Sleep, Subprocess]
};
const LOOKS: [Meaning; 11] = {
    use Meaning::*;
    [View, Same, Lock, Unwrap, Format, Compare, Collection, Iterate, KeepOrder, Now, Fail]
};
const ACTING: Topics = Topics::STARTING
    .union(Topics::SENDING)
    .union(Topics::ENDING)
    .union(Topics::STORING)
    .union(Topics::RECEIVING);

impl<'a> Semantics<'a> {
    /// The part of some code that may change something. A call that is out of sight may, unless it is
    /// named as a look. Within the project's own functions, only a sign of a change counts.
    pub(crate) fn side_effect(&self, code: Node<'a>) -> Option<Node<'a>> {
        let look = |node: Node<'a>, route: &Route<'a>| {
            let scope = route.innermost().unwrap_or(code);
            // A closure's variables may be those of a function that is being looked through.
            let scope = route
                .functions()
                .chain([code])
                .filter(|it| it.contains(scope))
                .max_by_key(|it| it.span().range().len())
                .unwrap_or(scope);
            let changes = match node.kind() {
                _ if !code.contains(node) && (is_on_failure(node) || is_first_time_only(node)) => {
                    false
                }
                Kind::Assign => node != code && writes(node, scope),
                Kind::Await => self.traits.concurrency == Concurrency::Channels,
                Kind::Call => match self.call_changes(node, scope) {
                    Some(changes) => changes,
                    None => return Look::Enter,
                },
                _ => false,
            };
            if changes { Look::Found(node) } else { Look::Pass }
        };
        let how = Search { reach: Reach::Product, with_callbacks: true };
        let (found, route) = self.search(code.subtree(), how, look)?;
        Some(route.first_call().unwrap_or(found))
    }

    /// Nothing where the answer lies in the function that is called.
    fn call_changes(&self, call: Node<'a>, scope: Node<'a>) -> Option<bool> {
        let (callee, name, words) = (self.resolve(call), call.called_name(), words());
        if call.chain().any(|it| self.calls(it, Meaning::Expect)) {
            return Some(words.counting_matchers.is_in(name));
        }
        let is_harmless = call.has(Flags::NEW)
            || callee.is_any(&[Meaning::Log, Meaning::Assert])
            || words.unlocks.has(name)
            || words.deferrals.has(name);
        if !is_harmless && callee.function().is_some_and(|it| it.child(Slot::Body).is_some()) {
            return None;
        }
        if is_harmless
            || call.receiver().is_some_and(|it| is_local(it, scope) && !is_awaited(call))
                && scope.is(Kind::Function)
        {
            return Some(false);
        }
        let (verb, topics) = (
            words_of(name).find(|it| !words.tries.has(it)).unwrap_or_default(),
            Topics::of_start(name),
        );
        Some(match () {
            _ if callee.is_any(&ACTS) || words.consumers.has_any_case(verb) => true,
            _ if topics.contains(Topics::READING)
                || words.looks.has_any_case(verb)
                || callee.is_any(&LOOKS) =>
            {
                false
            }
            _ if topics.intersects(ACTING) || is_awaited(call) => true,
            // A callback is looked through where it is written.
            _ if scope.is(Kind::Function) && is_parameter(call) => false,
            _ if scope.is(Kind::Function) && !is_discarded(call) => is_handed_in(call),
            _ => !self.all_namesakes_look(call),
        })
    }

    /// Whether the project has methods of a call's name, and they all only look.
    fn all_namesakes_look(&self, call: Node<'a>) -> bool {
        let mut methods: Vec<_> = self.methods_in([call.file.id].into_iter(), call).collect();
        if methods.is_empty() {
            methods.extend(
                self.methods_in(self.project.declaring(self.file, call.called_name()), call),
            );
        }
        call.receiver().is_some()
            && !methods.is_empty()
            && methods
                .iter()
                .all(|it| self.step(|| self.side_effect(*it).is_none().then_some(())).is_some())
    }
}

fn is_awaited(call: Node) -> bool {
    call.parent_if(Kind::Await).is_some()
        || call.parent_if(Kind::Return).is_some()
            && call.enclosing(Kind::Function).is_some_and(|it| it.has(Flags::ASYNC))
}

fn is_parameter(call: Node) -> bool {
    call.callee().and_then(Node::declaration).is_some_and(|it| it.param().is_some())
}

/// Whether what is called is a value that could be any function.
fn is_handed_in(call: Node) -> bool {
    let callee = call.callee();
    callee.is_some_and(|it| {
        !matches!(it.kind(), Kind::Name | Kind::Member)
            || it.declaration().is_some_and(|it| it.enclosing(Kind::Function).is_some())
    })
}

/// Whether an assignment can be seen from outside a scope. To fill a cache that is empty cannot.
fn writes(assignment: Node, scope: Node) -> bool {
    let Some(target) = assignment.child(Slot::Target) else { return true };
    let is_if_missing = |branch: Node| {
        let condition = branch
            .child(Slot::Condition)
            .filter(|it| branch.is(Kind::If) && matches!(it.op(), Op::Not | Op::Equal));
        condition.is_some_and(|it| {
            it.children().any(|it| it.same_code(target))
                && it.children().all(|it| it.same_code(target) || it.is(Kind::Null))
        })
    };
    let fills_cache = assignment.op() == Op::Coalesce
        || assignment.op() == Op::None
            && assignment.value().is_some_and(|it| !it.is_literal())
            && assignment.outwards().any(is_if_missing);
    !fills_cache && !is_local(target, scope)
}

/// Whether an expression is a variable of a scope, or a part of something that the scope makes for itself.
fn is_local(expression: Node, scope: Node) -> bool {
    let Some(variable) =
        expression.chain().last().and_then(Node::declaration).filter(|it| scope.contains(*it))
    else {
        return false;
    };
    let is_fresh = |value: Node| match value.kind() {
        Kind::Call => {
            value.has(Flags::NEW) || value.receiver().is_none_or(|it| it.has(Flags::NAMESPACE))
        }
        kind => matches!(kind, Kind::Array | Kind::Object | Kind::Text | Kind::Number),
    };
    let declaration = variable.outwards().find(|it| it.is(Kind::Let));
    expression.is(Kind::Name) && expression.slot() == Slot::Target
        || declaration.is_some_and(|it| it.value().is_none_or(is_fresh))
}

fn is_on_failure(node: Node) -> bool {
    node.outwards().any(|it| it.slot() == Slot::Handler)
}

/// Whether code comes after `if (stored) return stored;` in a function that goes on to fill that store.
fn is_first_time_only(node: Node) -> bool {
    node.ancestors().any(|it| it.is(Kind::Function) && follows_cache_hit(node, it))
}

fn follows_cache_hit<'a>(node: Node<'a>, function: Node<'a>) -> bool {
    let reads = |code: Node, store: Node| {
        let given = code
            .subtree()
            .filter_map(|it| it.declaration()?.outwards().find(|it| it.is(Kind::Let))?.value());
        given
            .filter(|it| function.contains(*it))
            .chain([code])
            .flat_map(Node::subtree)
            .any(|it| it.same_code(store))
    };
    let is_given_early = |store: Node| {
        let mut exits = function
            .own_nodes()
            .filter(|it| it.is(Kind::Return) && it.precedes(node) && it.precedes(store));
        exits.any(|exit| {
            let branch =
                exit.outwards().take_while(|it| *it != function).find(|it| it.is(Kind::If));
            [exit.value(), branch.and_then(|it| it.child(Slot::Condition))]
                .iter()
                .all(|it| it.is_some_and(|it| reads(it, store)))
        })
    };
    let mut stores = function.own_nodes().filter_map(|it| match it.kind() {
        Kind::Assign if it.op() == Op::None => {
            it.child(Slot::Target).filter(|target| it.value().is_some_and(|it| !reads(it, *target)))
        }
        Kind::Call if words().cache_fills.has(it.called_name()) => it.receiver(),
        _ => None,
    });
    stores.any(is_given_early)
}
