//! What test code does, worked out once for every language. Rules ask four questions of it:
//!
//! - what a call calls: [`Semantics::resolve`], in `eval/callee.rs`;
//! - what an expression is: [`Semantics::eval`], in `eval/`;
//! - what a function does, in terms of its parameters: [`Semantics::summary`], in `summary/`;
//! - what happens when the tests run, and what each delay is for: [`Semantics::trace`], in `trace/`.
//!
//! For any other question, [`Semantics::search`] follows calls, [`Semantics::sources`] follows a value
//! back and [`Semantics::onwards`] follows it on.
//! A [`Semantics`] belongs to one file; the [`Engine`] shares summaries between files.

mod budget;
pub(crate) mod comments;
mod effects;
mod engine;
mod eval;
mod footprint;
mod helpers;
mod memo;
mod purpose;
mod search;
mod summary;

mod trace;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lang::{self, Scoping, Traits};
use crate::model::{File, FileId, Kind, Node, NodeKey};
use crate::paths::folder;
use crate::project::Project;
use crate::vocabulary::{Meaning, Vocabulary};
use budget::Budget;
pub(crate) use budget::FEW;
use engine::{Answer, Asking, Question};
pub(crate) use engine::{Engine, Knowledge};
pub(crate) use eval::onward::Carrier;
pub(crate) use eval::stores::Store;
pub(crate) use eval::supplies::Supply;
pub(crate) use eval::text::{SHARED_DIRECTORY, UNKNOWN, parse_duration};
pub(crate) use eval::{Callee, Env, Reach, Route, Value, Values, operand, spelled};
pub(crate) use footprint::Footprints;
pub(crate) use helpers::{Condition, Offer};
use memo::Memo;
pub(crate) use purpose::Expects;
pub(crate) use search::{Look, Search};
pub(crate) use summary::assertions::Assertion;
pub(crate) use summary::budgets::headroom;
pub(crate) use summary::delays::Delay;
pub(crate) use summary::flow::{Event, Step, Steps};
pub(crate) use summary::polls::{Ending, Poll};
pub(crate) use summary::usage::is_discarded;
pub(crate) use trace::Pause;
pub(crate) use trace::clocks::Clock;
pub(crate) use trace::outline::Case;

pub(crate) struct Semantics<'a> {
    pub project: &'a Project<'a>,
    pub file: &'a File,
    pub traits: &'static Traits,
    pub vocabulary: &'a Vocabulary,
    /// Stops at the edge of test code, so it is cheap enough to ask about every call.
    pub values: Values<'a>,
    /// Goes on into product code.
    pub deep: Values<'a>,
    engine: &'a dyn Knowledge,
    /// The question that this is there to answer, if it is not there to scan its file.
    asking: Option<Rc<Asking>>,
    budget: Budget,
    /// The clock that is in force before the file runs.
    first_clock: OnceCell<Clock<'a>>,
    keeps_time: OnceCell<bool>,
    outline: OnceCell<trace::outline::Outline<'a>>,
    trace: OnceCell<trace::Trace<'a>>,
    assertions: OnceCell<Vec<Assertion<'a>>>,
    /// This file's test code, by kind.
    nodes: [OnceCell<Vec<Vec<Node<'a>>>>; 2],
    helper_calls: OnceCell<Vec<(Node<'a>, Node<'a>)>>,
    known_calls: OnceCell<Vec<(Node<'a>, Rc<Callee<'a>>)>>,
    given_values: OnceCell<Vec<(Node<'a>, Value<'a>)>>,
    fields: OnceCell<eval::contents::Fields<'a>>,
    offers: OnceCell<Arc<[Offer<'a>]>>,
    purposes: OnceCell<FxHashMap<Node<'a>, purpose::Judgement<'a>>>,
    calls_of: OnceCell<FxHashMap<Node<'a>, Vec<Node<'a>>>>,
    delays: Memo<'a, Option<Arc<Delay<'a>>>>,
    sleepers: Memo<'a, Option<Arc<Delay<'a>>>>,
    polls: Memo<'a, Option<Arc<summary::polls::Poll<'a>>>>,
    timeless: Memo<'a, bool>,
    self_calls: Memo<'a, Option<Node<'a>>>,
    flows: Memo<'a, Steps<'a>>,
    sequences: Memo<'a, Steps<'a>>,
    budgets: Memo<'a, Rc<[summary::budgets::Budget<'a>]>>,
    labels: Memo<'a, Arc<[summary::labels::Label<'a>]>>,
}

impl<'a> Semantics<'a> {
    pub(crate) fn new(engine: &'a dyn Knowledge, file: &'a File) -> Self {
        Self::with(engine, file, None)
    }

    fn with(engine: &'a dyn Knowledge, file: &'a File, asking: Option<Rc<Asking>>) -> Self {
        let project = engine.project();
        Self {
            project,
            file,
            traits: lang::traits(file.language),
            vocabulary: project.vocabulary(file.language),
            values: Values::new(engine, file, Reach::TestCode, asking.is_none()),
            deep: Values::new(engine, file, Reach::Product, asking.is_none()),
            engine,
            asking,
            budget: Budget::default(),
            first_clock: OnceCell::new(),
            keeps_time: OnceCell::new(),
            outline: OnceCell::new(),
            trace: OnceCell::new(),
            assertions: OnceCell::new(),
            nodes: Default::default(),
            helper_calls: OnceCell::new(),
            known_calls: OnceCell::new(),
            given_values: OnceCell::new(),
            fields: OnceCell::new(),
            offers: OnceCell::new(),
            purposes: OnceCell::new(),
            calls_of: OnceCell::new(),
            delays: Memo::default(),
            sleepers: Memo::default(),
            polls: Memo::default(),
            timeless: Memo::default(),
            self_calls: Memo::default(),
            flows: Memo::default(),
            sequences: Memo::default(),
            budgets: Memo::default(),
            labels: Memo::default(),
        }
    }

    /// Works a summary out from nothing but the function.
    fn answer(&self, question: Question, function: NodeKey) -> Answer<'a> {
        let function = self.file.node(function);
        let answer = match question {
            Question::Flow => Answer { steps: self.summary(function), ..Answer::default() },
            Question::Sequence => Answer { steps: self.sequence(function), ..Answer::default() },
            Question::Labels => Answer { labels: self.labels(function), ..Answer::default() },
            Question::Offers => Answer { offers: self.offers(self.file.id), ..Answer::default() },
            Question::Delay => Answer { delay: self.sleeper(function), ..Answer::default() },
        };
        Answer { rests_on: self.dependencies().into(), ..answer }
    }

    /// The engine's answer, for a function of another file.
    fn shared(&self, question: Question, function: Node<'a>) -> Option<Answer<'a>> {
        let answer = (function.file.id != self.file.id)
            .then(|| self.engine.ask(question, function, self.asking.as_ref()))?;
        let others = answer.rests_on.iter().filter(|it| **it != self.file.id);
        self.deep.touched.borrow_mut().extend(others);
        Some(answer)
    }

    /// What a call calls, wherever that is.
    pub(crate) fn resolve(&self, call: Node<'a>) -> Rc<Callee<'a>> {
        let near = self.callee(call);
        if near.is_settled() { near } else { self.deep.callee(call) }
    }

    /// The same as far as test code goes. No product file is read for it.
    pub(crate) fn callee(&self, call: Node<'a>) -> Rc<Callee<'a>> {
        self.values.callee(call)
    }

    /// What an expression stands for, wherever that is written.
    pub(crate) fn eval(&self, node: Node<'a>) -> Value<'a> {
        self.deep.of(node)
    }

    /// Takes one step of a rule's question, within the engine's budget.
    pub(crate) fn step<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        self.budget.step(work)
    }

    /// This file's test code of one kind, in source order.
    pub(crate) fn nodes(&self, kind: Kind) -> impl Iterator<Item = Node<'a>> {
        // Most nodes are leaves and members, and those are seldom asked for.
        let is_minor = |it| {
            matches!(
                it,
                Kind::Name | Kind::Member | Kind::Bind | Kind::Text | Kind::Number | Kind::Param
            )
        };
        let by_kind = self.nodes[usize::from(is_minor(kind))].get_or_init(|| {
            let mut by_kind = vec![Vec::new(); Kind::Opaque as usize + 1];
            let all = self.is_test_code(self.file.root());
            let wanted =
                self.file.root().subtree().filter(|it| is_minor(it.kind()) == is_minor(kind));
            for node in wanted.filter(|node| all || self.is_test_code(*node)) {
                by_kind[node.kind() as usize].push(node);
            }
            by_kind
        });
        by_kind[kind as usize].iter().copied()
    }

    /// This file's calls that have any of these meanings, in source order.
    pub(crate) fn calls_to(&self, meanings: &[Meaning]) -> impl Iterator<Item = Node<'a>> {
        let known = self.known_calls.get_or_init(|| {
            let calls = self.nodes(Kind::Call).map(|it| (it, self.callee(it)));
            calls.filter(|(_, callee)| callee.has_meaning()).collect()
        });
        known.iter().filter(|(_, callee)| callee.is_any(meanings)).map(|(call, _)| *call)
    }

    pub(crate) fn is_test_code(&self, node: Node) -> bool {
        self.values.is_test_code(node)
    }

    /// Whether a node is in the project's home for waiting. Where a folder's files share a scope, there
    /// are no support modules within it, so a function that other files call is such a home.
    pub(crate) fn is_in_shared_helper(&self, node: Node<'a>) -> bool {
        let function =
            std::iter::once(node).chain(node.ancestors()).filter(|it| it.is(Kind::Function)).last();
        let is_called_elsewhere = |function: Node<'a>| {
            let call = format!("{}(", function.name());
            let is_call = |it: Node| it.as_callee().is_some() && it.is_named(function.name());
            !function.name().is_empty()
                && self.declares(function).is_none()
                && self
                    .package_siblings()
                    .any(|it| it.text.contains(&call) && it.root().subtree().any(is_call))
        };
        let is_only_statement =
            |call: Node| call.parent().is_some_and(|it| it.children().count() <= 2);
        let calls = function.map_or(&[][..], |it| self.calls_of(it));
        let wrappers = calls
            .iter()
            .take(FEW)
            .filter(|it| is_only_statement(**it))
            .filter_map(|it| it.enclosing(Kind::Function));
        self.project.is_shared_helper(
            self.file,
            self.outline().declares_tests()
                && !function.into_iter().chain(wrappers).any(is_called_elsewhere),
        )
    }

    /// The other test code that shares this file's scope.
    pub(crate) fn package_siblings(&self) -> impl Iterator<Item = &'a File> {
        let package = (self.traits.scoping == Scoping::Packages)
            .then(|| self.project.package_files(folder(&self.file.path)));
        let others = package.into_iter().flatten().filter(|file| *file != self.file.id);
        others.filter_map(|file| Some(self.values.open(file)?.file))
    }

    /// The other files that the answers so far rest on.
    pub(crate) fn dependencies(&self) -> Vec<FileId> {
        let mut files: Vec<_> =
            self.values.touched.borrow().union(&self.deep.touched.borrow()).copied().collect();
        files.sort_unstable();
        files
    }

    /// The calls in this file's test code to other test code, each with its function.
    pub(crate) fn helper_calls(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let with_helper = |call| Some((call, self.callee(call).function()?));
        self.helper_calls
            .get_or_init(|| self.nodes(Kind::Call).filter_map(with_helper).collect())
            .iter()
            .copied()
    }

    /// The helpers in other files that this one calls, each once.
    pub(crate) fn helpers_elsewhere(&self) -> Vec<Node<'a>> {
        let helpers = self.helper_calls().map(|(_, helper)| helper);
        let mut helpers: Vec<_> = helpers.filter(|it| it.file.id != self.file.id).collect();
        helpers.sort_by_key(|it| it.key());
        helpers.dedup();
        helpers
    }

    /// The calls in this file to one of its helpers.
    pub(crate) fn calls_of(&self, function: Node<'a>) -> &[Node<'a>] {
        let all = self.calls_of.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            self.helper_calls()
                .for_each(|(call, helper)| all.entry(helper).or_default().push(call));
            all
        });
        all.get(&function).map_or(&[], Vec::as_slice)
    }

    /// What a node lies within, going on from a helper that has one call in this file to that call.
    pub(crate) fn within(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let caller = |it: &Node<'a>| match self.calls_of(it.enclosing(Kind::Function)?) {
            [only] => Some(*only),
            _ => None,
        };
        std::iter::successors(Some(node), caller).take(FEW).flat_map(Node::outwards)
    }

    /// Whether the node is a call with this meaning.
    pub(crate) fn calls(&self, node: Node<'a>, meaning: Meaning) -> bool {
        node.is(Kind::Call) && self.values.means(node, meaning)
    }

    /// The function in test code that an expression is, or names.
    pub(crate) fn function(&self, node: Node<'a>) -> Option<Node<'a>> {
        let may_be = matches!(node.kind(), Kind::Function | Kind::Name | Kind::Member);
        may_be
            .then(|| self.values.of(node).node_if(Kind::Function))?
            .filter(|it| self.is_test_code(*it))
    }
}
