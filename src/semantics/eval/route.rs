//! The calls that lead to a piece of code. They give its parameters their values.

use std::rc::Rc;
use std::sync::Arc;

use crate::model::Node;
use crate::semantics::budget::Budget;

/// The calls that led to an expression, innermost first.
#[derive(Clone, Default)]
pub(crate) struct Env<'a>(pub(super) Option<Rc<Frame<'a>>>);

pub(super) struct Frame<'a> {
    pub call: Node<'a>,
    function: Node<'a>,
    pub caller: Env<'a>,
}

impl<'a> Env<'a> {
    pub(crate) const EMPTY: Self = Self(None);

    pub(super) fn enter(&self, call: Node<'a>, function: Node<'a>) -> Self {
        Self(Some(Rc::new(Frame { call, function, caller: self.clone() })))
    }

    fn frames(&self) -> impl Iterator<Item = &Frame<'a>> {
        std::iter::successors(self.0.as_deref(), |frame| frame.caller.0.as_deref())
    }

    pub(super) fn frame_of(&self, function: Node<'a>) -> Option<&Frame<'a>> {
        self.frames().find(|frame| frame.function == function)
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = Node<'a>> {
        self.frames().map(|frame| frame.call)
    }

    /// The call by which a function was entered, and the calls that led to that one.
    pub(super) fn left(&self, function: Node<'a>) -> Option<(Node<'a>, Self)> {
        self.frame_of(function).map(|frame| (frame.call, frame.caller.clone()))
    }
}

/// The calls that lead from a function to something in a helper, outermost first, each with its callee.
///
/// This is how a summary speaks of a function's parameters: each caller puts its own call in front,
/// and shares the rest. So a chain of helpers can be of any length.
#[derive(Clone, Default)]
pub(crate) struct Route<'a>(Option<Arc<Link<'a>>>);

struct Link<'a> {
    call: Node<'a>,
    function: Node<'a>,
    rest: Route<'a>,
    length: usize,
    /// The innermost links, as many as can matter to a value at the end.
    end: Route<'a>,
}

impl<'a> Route<'a> {
    pub(crate) fn behind(&self, call: Node<'a>, function: Node<'a>) -> Self {
        let length = self.len() + 1;
        let end = if length > Budget::FRAMES { self.end().clone() } else { Self::default() };
        Self(Some(Arc::new(Link { call, function, rest: self.clone(), length, end })))
    }

    fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |it| it.length)
    }

    fn end(&self) -> &Self {
        self.0.as_deref().filter(|it| it.length > Budget::FRAMES).map_or(self, |it| &it.end)
    }

    fn links(&self) -> impl Iterator<Item = &Link<'a>> {
        std::iter::successors(self.0.as_deref(), |it| it.rest.0.as_deref())
    }

    pub(crate) fn then(&self, inner: &Self) -> Self {
        let outer: Vec<_> = self.end().links().collect();
        outer.into_iter().rfold(inner.clone(), |route, it| route.behind(it.call, it.function))
    }

    pub(crate) fn env(&self) -> Env<'a> {
        self.end().links().fold(Env::EMPTY, |env, it| env.enter(it.call, it.function))
    }

    pub(crate) fn first_call(&self) -> Option<Node<'a>> {
        self.calls().next()
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = Node<'a>> {
        self.links().map(|it| it.call)
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = Node<'a>> {
        self.links().map(|it| it.function)
    }

    /// The function at the end.
    pub(crate) fn innermost(&self) -> Option<Node<'a>> {
        self.end().functions().last()
    }
}
