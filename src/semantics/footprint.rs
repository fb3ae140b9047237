//! A number for all the test code that a test is made of, which an edit to any of it changes.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::{Case, Semantics};
use crate::model::{Flags, Kind, Node, Span};

pub(crate) struct Footprints<'s, 'a> {
    cx: &'s Semantics<'a>,
    /// For a piece of code, its own number and the declarations that it names.
    pieces: FxHashMap<Node<'a>, (u64, Rc<[Node<'a>]>)>,
    /// The cases, and what lies around them.
    holders: FxHashSet<Node<'a>>,
}

impl<'s, 'a> Footprints<'s, 'a> {
    pub(crate) fn new(cx: &'s Semantics<'a>) -> Self {
        let cases = cx.outline().cases.iter().map(|it| it.node);
        let holders = cases.flat_map(|it| it.ancestors().chain([it])).collect();
        Self { cx, pieces: FxHashMap::default(), holders }
    }

    /// The test, its hooks, the statements that run around it, and all that those name in turn.
    pub(crate) fn of(&mut self, test: &Case<'a>) -> u64 {
        let hooks = self.cx.outline().hooks_of(test).into_iter().map(|it| it.node);
        let beside = test.node.ancestors().flat_map(Node::children);
        let setting = beside
            .filter(|it| !self.holders.contains(it) && !declares(*it) && self.cx.is_test_code(*it));
        let mut pending: Vec<_> = hooks.chain(setting).chain([test.node]).collect();
        let mut seen: FxHashSet<_> = pending.iter().copied().collect();
        let mut sum = 0_u64;
        while let Some(code) = pending.pop() {
            let (number, named) = self.piece(code);
            sum = sum.wrapping_add(number);
            pending.extend(named.iter().filter(|it| seen.insert(**it)));
        }
        sum
    }

    fn piece(&mut self, code: Node<'a>) -> (u64, Rc<[Node<'a>]>) {
        if !self.pieces.contains_key(&code) {
            let names =
                code.opened().subtree().filter(|it| matches!(it.kind(), Kind::Name | Kind::Member));
            let found = names.filter_map(|it| self.declaration(it)).flat_map(with_its_methods);
            let named =
                found.filter(|it| !code.contains(*it) && !self.holders.contains(it)).collect();
            self.pieces.insert(code, (number(code), named));
        }
        self.pieces[&code].clone()
    }

    /// The statement of test code that declares what a name stands for.
    fn declaration(&self, name: Node<'a>) -> Option<Node<'a>> {
        let declared = name.declaration().filter(|it| !it.has(Flags::IMPORTED));
        let found = declared
            .or_else(|| self.cx.values.variable(name))
            .or_else(|| self.cx.eval(name).node())?;
        let is_statement = |it: &Node<'a>| {
            it.parent().is_some_and(|it| {
                it.is(Kind::Module) || it.is(Kind::Class) || self.holders.contains(&it)
            })
        };
        let statement = std::iter::once(found).chain(found.ancestors()).find(is_statement)?;
        Some(statement.closed()).filter(|it| !it.is(Kind::Module) && self.cx.is_test_code(*it))
    }
}

/// Whether a statement matters only to the code that names it.
fn declares(statement: Node) -> bool {
    use Kind::*;
    matches!(statement.kind(), Let | Function | Class | Module | Import | Export | Glob)
}

/// The code under test may call any method of a stand-in, and they may lie in blocks beside it.
fn with_its_methods(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let beside = declaration
        .parent()
        .filter(|_| declaration.is(Kind::Class))
        .into_iter()
        .flat_map(Node::children);
    beside
        .filter(move |it| it.is(Kind::Class) && it.name() == declaration.name())
        .chain([declaration])
}

/// Layout, comments and the marks that formatters change count for nothing, except in text.
fn number(code: Node) -> u64 {
    let (mut hasher, span) = (FxHasher::default(), code.span());
    let comments = code.file.comments();
    let within = comments[comments.partition_point(|it| it.start < span.start)..].iter();
    let mut start = span.start;
    for gap in within
        .copied()
        .take_while(|it| it.end <= span.end)
        .chain([Span { start: span.end, end: span.end }])
    {
        let text = code.file.slice(Span { start, end: gap.start }).bytes();
        text.filter(|it| !it.is_ascii_whitespace() && !b"'\",;()".contains(it))
            .for_each(|it| hasher.write_u8(it));
        start = gap.end;
    }
    code.opened()
        .subtree()
        .for_each(|it| (it.kind() as u8, it.name().replace('\r', "")).hash(&mut hasher));
    hasher.finish()
}
