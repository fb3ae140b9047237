//! A file's tests, suites and hooks.

use rustc_hash::FxHashMap;

use crate::lang::Scoping;
use crate::model::{Kind, Node, Slot};
use crate::semantics::eval::spelled;
use crate::semantics::{FEW, Semantics};
use crate::vocabulary::{Meaning, words, words_of};

pub(crate) const DECLARATIONS: [Meaning; 6] = [
    Meaning::Test,
    Meaning::Suite,
    Meaning::BeforeEach,
    Meaning::BeforeAll,
    Meaning::AfterEach,
    Meaning::AfterAll,
];

/// A test, suite or hook.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub kind: Meaning,
    /// The call that declares it, or the function where an attribute does.
    pub node: Node<'a>,
    pub body: Node<'a>,
    /// The suite or test that it is declared in.
    pub parent: Option<Node<'a>>,
}

impl<'a> Case<'a> {
    pub(crate) fn is_test(&self) -> bool {
        self.kind == Meaning::Test
    }

    pub(crate) fn is_hook(&self) -> bool {
        !matches!(self.kind, Meaning::Test | Meaning::Suite)
    }

    pub(crate) fn sets_up(&self) -> bool {
        matches!(self.kind, Meaning::BeforeEach | Meaning::BeforeAll)
    }

    pub(crate) fn title(&self) -> &'a str {
        match self.node.argument(0) {
            _ if self.node.is(Kind::Function) => self.node.name(),
            _ if self.is_hook() => self.node.called_name(),
            Some(title) if title.is(Kind::Text) || title.is(Kind::Function) => title.name(),
            Some(options) if options.is(Kind::Object) => options
                .children()
                .find(|it| words().title_options.has(it.name()))
                .and_then(Node::value)
                .map_or("", Node::name),
            title => title.map_or("", |it| it.text().trim_matches('`')),
        }
    }
}

#[derive(Default)]
pub(crate) struct Outline<'a> {
    /// In source order.
    pub cases: Vec<Case<'a>>,
    by_node: FxHashMap<Node<'a>, usize>,
    /// The hooks declared directly in each suite, or in the file.
    hooks: FxHashMap<Option<Node<'a>>, Vec<Case<'a>>>,
}

impl<'a> Outline<'a> {
    pub(crate) fn declares_tests(&self) -> bool {
        self.cases.iter().any(Case::is_test)
    }

    pub(crate) fn case(&self, node: Node<'a>) -> Option<&Case<'a>> {
        matches!(node.kind(), Kind::Call | Kind::Function)
            .then(|| self.by_node.get(&node))?
            .map(|&index| &self.cases[index])
    }

    /// The cases that hold a node, innermost first.
    pub(crate) fn around(&self, node: Node<'a>) -> impl Iterator<Item = &Case<'a>> {
        std::iter::once(node).chain(node.ancestors()).filter_map(|it| self.case(it))
    }

    /// The test or hook that holds a node.
    pub(crate) fn runner_of(&self, node: Node<'a>) -> Option<&Case<'a>> {
        self.around(node).find(|case| case.kind != Meaning::Suite)
    }

    /// The hooks that run for a case, outermost first.
    pub(crate) fn hooks_of(&self, case: &Case<'a>) -> Vec<Case<'a>> {
        let mut scopes: Vec<_> =
            self.around(case.node).skip(1).map(|it| Some(it.node)).chain([None]).collect();
        scopes.reverse();
        scopes.iter().filter_map(|scope| self.hooks.get(scope)).flatten().copied().collect()
    }

    /// The titles of the suites and the test that hold a node.
    pub(crate) fn title(&self, node: Node<'a>) -> Option<String> {
        self.runner_of(node)?;
        let title = |it: Node<'a>| {
            if it.is(Kind::Module) { Some(it.name()) } else { self.case(it).map(Case::title) }
        };
        let mut titles: Vec<_> = std::iter::once(node)
            .chain(node.ancestors())
            .filter_map(title)
            .filter(|it| !it.is_empty())
            .collect();
        titles.reverse();
        Some(titles.join(" > "))
    }
}

impl<'a> Semantics<'a> {
    pub(crate) fn outline(&self) -> &Outline<'a> {
        self.outline.get_or_init(|| {
            let mut outline = Outline::default();
            let may_declare = |it: &Node| {
                matches!(it.kind(), Kind::Function | Kind::Call) && self.is_test_code(*it)
            };
            for node in self.file.root().subtree().filter(may_declare) {
                let Some((kind, body)) = self.declares(node) else { continue };
                let case = Case {
                    kind,
                    node,
                    body,
                    parent: outline.around(node).next().map(|it| it.node),
                };
                outline.by_node.insert(node, outline.cases.len());
                outline.cases.push(case);
                if case.is_hook() {
                    outline.hooks.entry(case.parent).or_default().push(case);
                }
            }
            outline
        })
    }

    /// Whether an ordinary run leaves a node out: it is in a test that is switched off, in an example
    /// or program that is only compiled, or in a helper that only such code calls.
    pub(crate) fn is_switched_off(&self, node: Node<'a>) -> bool {
        let is_left_out = |function: Node<'a>| {
            let calls = self.calls_of(function);
            let is_example = (words().checked_by_output.starts(function.name())
                || words().programs.has(function.name()))
                && self.traits.checks_go_on;
            let is_off =
                |call: &Node<'a>| self.step(|| self.is_switched_off(*call).then_some(())).is_some();
            self.outline().case(function).is_none()
                && (is_example
                    || self.outline().declares_tests()
                        && !calls.is_empty()
                        && calls.iter().all(is_off))
        };
        self.is_never_built()
            || self.is_in_skipped_case(node)
            || node.ancestors().filter(|it| it.is(Kind::Function)).last().is_some_and(is_left_out)
    }

    /// Go's tools pass over a file that is tagged so, and a folder whose name starts with `_`.
    fn is_never_built(&self) -> bool {
        let first = self.file.comments().iter().take(FEW).map(|it| self.file.slice(*it).trim_end());
        self.traits.scoping == Scoping::Packages
            && (first.into_iter().any(|it| words().unbuilt_marks.has(it))
                || self.file.path.split('/').any(|it| it.starts_with('_')))
    }

    fn is_in_skipped_case(&self, node: Node<'a>) -> bool {
        self.outline().around(node).any(|case| {
            let first = case
                .body
                .child(Slot::Body)
                .and_then(|it| it.children().next())
                .filter(|it| self.outline().case(*it).is_none());
            let mut marks = case.node.all(Slot::Attribute).chain(first);
            self.is_skipped(case) || marks.any(|it| self.calls(it, Meaning::Skip))
        })
    }

    /// A test or suite that never runs. An attribute that ignores one is no such mark, as a flag runs those.
    pub(crate) fn is_skipped(&self, case: &Case<'a>) -> bool {
        let is_marked = || spelled(case.node).iter().any(|it| words().skip_marks.has(it));
        case.node.is(Kind::Call)
            && (is_marked()
                || case.node.callee().is_some_and(|it| it.is(Kind::Name))
                    && self.calls(case.node, Meaning::Skip))
    }

    /// Whether a failure here is what the test expects, by a matcher or by a mark on the test.
    pub(crate) fn is_meant_to_fail(&self, node: Node<'a>) -> bool {
        let (names, marks) = (&words().expected_failures, &words().failing_marks);
        let is_marked = |case: &Case<'a>| spelled(case.node).iter().any(|it| marks.has(it));
        node.ancestors().any(|it| names.has(it.name()) || names.has(it.called_name()))
            || self.outline().runner_of(node).is_some_and(is_marked)
    }

    /// What kind of case a node declares, and its body.
    pub(crate) fn declares(&self, node: Node<'a>) -> Option<(Meaning, Node<'a>)> {
        match node.kind() {
            Kind::Function => {
                let kind = |it: Node<'a>| {
                    self.callee(it).first_of(&DECLARATIONS).map(|row| row.is).or(words()
                        .test_attribute_endings
                        .ends(it.called_name())
                        .then_some(Meaning::Test))
                };
                Some((
                    node.children().take_while(|it| it.slot() == Slot::Attribute).find_map(kind)?,
                    node,
                ))
            }
            Kind::Call if node.slot() != Slot::Attribute && self.traits.declares_by_call => {
                node.arguments().find(|it| !it.is_literal())?;
                let kind = self.declaration_kind(node)?;
                let is_titled =
                    node.arguments().count() > 1 || !matches!(kind, Meaning::Test | Meaning::Suite);
                // A parameter that is called `test`, and is given no title, is a predicate.
                let is_given = node.callee()?.declaration().is_some_and(|it| it.param().is_some());
                if is_given && !is_titled {
                    return None;
                }
                // `pattern.test(name)` declares nothing, even if `name` is a function.
                let given = || node.arguments().filter(|it| is_titled || !it.is(Kind::Name));
                // The rows of a table may hold functions too.
                let body = given()
                    .filter(|it| it.is(Kind::Function))
                    .last()
                    .or_else(|| given().filter_map(|it| self.body_in(it)).last())?;
                Some((kind, body))
            }
            _ => None,
        }
    }

    fn declaration_kind(&self, call: Node<'a>) -> Option<Meaning> {
        let callee = self.callee(call);
        if self.is_named_like_test(call) {
            return Some(Meaning::Test);
        }
        if callee.target.is_none() && !callee.is_any(&DECLARATIONS) && !callee.is(Meaning::Modifier)
        {
            return None;
        }
        let declared = |path: &[&str]| {
            self.vocabulary
                .matches(path)
                .iter()
                .map(|it| it.row.is)
                .find(|it| DECLARATIONS.contains(it))
        };
        let kind_of = |mut path: &[&str]| {
            while declared(path).is_none()
                && let [rest @ .., last] = path
                && self.vocabulary.find(&["?", last], Meaning::Modifier).is_some()
            {
                path = rest;
            }
            declared(path)
        };
        let written = spelled(call);
        let is_method = call.receiver().is_some();
        // A project's wrapper round `test` declares tests; its own function called `context` does not.
        let is_wrapper =
            |kind: &Meaning| callee.target.is_none() || *kind == Meaning::Test && !is_method;
        kind_of(&callee.path).or_else(|| kind_of(&written).filter(is_wrapper))
    }

    /// `testWithClient('title', async (client) => …)`, as a statement of a suite.
    fn is_named_like_test(&self, call: Node<'a>) -> bool {
        let mut name = words_of(call.called_name());
        let suite = || call.parent_if(Kind::Block)?.parent_if(Kind::Function)?.as_argument();
        call.argument(1).is_some_and(|it| it.is(Kind::Function))
            && call.argument(0).is_some_and(|it| it.is(Kind::Text) || it.is(Kind::Template))
            && name.next().is_some_and(|it| words().test_starts.has(it))
            && name.next().is_some()
            && suite().is_some_and(|it| self.declaration_kind(it) == Some(Meaning::Suite))
    }

    /// A callback: as it is, by name, as `{ fn }`, or inside a wrapper such as `withServer(async () => …)`.
    fn body_in(&self, argument: Node<'a>) -> Option<Node<'a>> {
        match argument.kind() {
            Kind::Call => argument.arguments().find(|it| it.is(Kind::Function)),
            Kind::Object => self.function(
                argument.children().find(|it| words().body_options.has(it.name()))?.value()?,
            ),
            _ => self.function(argument),
        }
    }
}
