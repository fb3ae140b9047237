//! The one walk through calls. A rule says what to make of each node, and never follows a call itself.

use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::{Env, Reach, Route, Semantics, Value};
use crate::model::{Flags, Kind, Node, Slot};
use crate::vocabulary::words;

/// What a rule makes of a node.
pub(crate) enum Look<T> {
    Found(T),
    /// Go on inside the function that this calls or is, if there is one.
    Enter,
    Pass,
    /// Nothing further in this function matters.
    Leave,
}

#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub reach: Reach,
    /// The callbacks that a function holds count as a part of it.
    pub with_callbacks: bool,
}

struct Walk<'w, 'a, F> {
    cx: &'w Semantics<'a>,
    how: Search,
    look: F,
    entered: FxHashSet<Node<'a>>,
}

impl<'a> Semantics<'a> {
    /// The first thing found in some nodes or in what they run, with the calls that lead to it.
    /// `look` is given those calls too, and sees each function's own node first.
    pub(crate) fn search<T>(
        &self,
        nodes: impl IntoIterator<Item = Node<'a>>,
        how: Search,
        look: impl FnMut(Node<'a>, &Route<'a>) -> Look<T>,
    ) -> Option<(T, Route<'a>)> {
        Walk { cx: self, how, look, entered: FxHashSet::default() }.among(nodes, &Route::default())
    }

    /// Whether some code, or a helper that it calls, has a node that fits.
    pub(crate) fn runs(&self, code: Node<'a>, fits: impl Fn(Node<'a>) -> bool) -> Option<Node<'a>> {
        let look = |node: Node<'a>, _: &Route<'a>| match node.kind() {
            _ if fits(node) => Look::Found(node),
            Kind::Call => Look::Enter,
            _ => Look::Pass,
        };
        let how = Search { reach: Reach::TestCode, with_callbacks: true };
        Some(self.search(code.subtree(), how, look)?.0)
    }

    /// The nodes of some code that are near enough to a place in it to matter.
    pub(crate) fn round(&self, code: Node<'a>, centre: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        code.near(centre, Budget::NEAR_NODES)
    }

    /// The function that a call runs, also by way of `function.call(this, …)`.
    pub(crate) fn function_run_by(&self, call: Node<'a>, reach: Reach) -> Option<Node<'a>> {
        match reach {
            Reach::TestCode => {
                self.callee(call).function().or_else(|| self.values.function_lent_by(call))
            }
            Reach::Product => {
                self.resolve(call).function().or_else(|| self.deep.function_lent_by(call))
            }
        }
    }

    /// The same where the calls that led here may tell what is called, and for a constructor.
    pub(crate) fn function_entered(
        &self,
        call: Node<'a>,
        env: &Env<'a>,
        reach: Reach,
    ) -> Option<Node<'a>> {
        let (values, callee) = match reach {
            Reach::TestCode => (&self.values, self.callee(call)),
            Reach::Product => (&self.deep, self.resolve(call)),
        };
        let written = call.callee().filter(|_| callee.target.is_some() || !callee.is_settled())?;
        let base = || values.of(call.enclosing(Kind::Class)?.child(Slot::Type)?).node();
        let target = match callee.target {
            None if words().base_constructors.has(written.text()) => base(),
            None if let Some(lent) = values.function_lent_by(call) => Some(lent),
            None if may_be_given(written) => {
                env.calls().next().and_then(|_| values.within(written, env).node())
            }
            known => known,
        }?;
        let constructor = || {
            let class = Value::Node(target, Env::EMPTY);
            words().constructors.iter().find_map(|it| values.member(class.clone(), it).node())
        };
        let function = if target.is(Kind::Class) { constructor()? } else { target };
        let is_in_reach = reach == Reach::Product || self.is_test_code(function);
        (function.is(Kind::Function) && is_in_reach)
            .then(|| function.opened())
            .filter(|it| it.child(Slot::Body).is_some())
    }
}

impl<'a, T, F: FnMut(Node<'a>, &Route<'a>) -> Look<T>> Walk<'_, 'a, F> {
    fn among(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'a>>,
        route: &Route<'a>,
    ) -> Option<(T, Route<'a>)> {
        for node in nodes {
            match (self.look)(node, route) {
                Look::Found(it) => return Some((it, route.clone())),
                Look::Enter => {
                    if let Some(found) = self.enter(node, route) {
                        return Some(found);
                    }
                }
                Look::Pass => {}
                Look::Leave => break,
            }
        }
        None
    }

    fn enter(&mut self, node: Node<'a>, route: &Route<'a>) -> Option<(T, Route<'a>)> {
        let is_call = node.is(Kind::Call);
        let function = if is_call { self.cx.function_run_by(node, self.how.reach)? } else { node };
        if Budget::is_spent_by(self.entered.len()) || !self.entered.insert(function) {
            return None;
        }
        let route = if is_call {
            route.then(&Route::default().behind(node, function))
        } else {
            route.clone()
        };
        if self.how.with_callbacks {
            self.among(function.subtree(), &route)
        } else {
            self.among(function.own_nodes(), &route)
        }
    }
}

/// Whether what a callee is may depend on the calls that led to it, unlike a global, an import or a class's own member.
fn may_be_given(callee: Node) -> bool {
    callee.chain().any(|it| it.is(Kind::Call))
        || callee.chain().last().is_some_and(|start| match start.kind() {
            Kind::Name => start.declaration().is_some_and(|it| !it.has(Flags::IMPORTED)),
            Kind::This => start.ancestors().any(|it| it.is(Kind::Object)),
            _ => true,
        })
}
