//! What test code does, worked out once for every language.
//!
//! An [`Analysis`] belongs to one file. It reads other files through [`Values`], and remembers a
//! summary for each function that it meets, so a helper costs the same however often it is called.

pub(crate) mod assertions;
mod bets;
pub(crate) mod budgets;
pub(crate) mod caps;
mod clocks;
pub(crate) mod comments;
pub(crate) mod delays;
mod elapsed;
mod expiry;
mod external_hosts;
pub(crate) mod flow;
mod hash_order;
pub(crate) mod helpers;
mod hook_work;
mod labels;
pub(crate) mod leaks;
mod listeners;
mod memo;
pub(crate) mod outline;
pub(crate) mod polls;
pub(crate) mod ports;
mod proxies;
mod purpose;
mod quarantine;
mod races;
pub(crate) mod randomness;
pub(crate) mod retries;
mod runner;
mod sequence;
mod shared_paths;
pub(crate) mod shared_state;
mod strings;
pub(crate) mod timeline;
mod unjoined;
mod usage;
pub(crate) mod values;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{File, FileId, Kind, Language, Node};
use crate::project::Project;
use crate::project::paths::folder;
use crate::vocabulary::{Meaning, Runner, Vocabulary};
use memo::Memo;
use values::{Callee, Reach, Values};

pub(crate) struct Analysis<'a> {
    pub project: &'a Project<'a>,
    pub file: &'a File,
    shared: &'a caps::Shared<'a>,
    vocabulary: &'a Vocabulary,
    /// Stops at the edge of test code, so it is cheap enough to ask about every call.
    values: Values<'a>,
    /// Goes on into product code.
    deep: Values<'a>,
    outline: OnceCell<outline::Outline<'a>>,
    timeline: OnceCell<timeline::Timeline<'a>>,
    assertions: OnceCell<Vec<assertions::Assertion<'a>>>,
    /// This file's test code, by kind.
    nodes: OnceCell<Vec<Vec<Node<'a>>>>,
    runners: OnceCell<Vec<&'static Runner>>,
    setters: OnceCell<Vec<caps::Setter<'a>>>,
    sets_timeout_out_of_sight: OnceCell<bool>,
    configured_caps: RefCell<FxHashMap<(&'static str, bool), caps::Cap>>,
    offers: OnceCell<Vec<(helpers::Offer, Node<'a>)>>,
    called: OnceCell<FxHashSet<Node<'a>>>,
    delays: Memo<'a, Option<Rc<delays::Delay<'a>>>>,
    polls: Memo<'a, Option<Rc<polls::Poll<'a>>>>,
    self_calls: Memo<'a, Option<Node<'a>>>,
    flows: Memo<'a, flow::Steps<'a>>,
    sequences: Memo<'a, flow::Steps<'a>>,
    budgets: Memo<'a, Rc<[budgets::Budget<'a>]>>,
    labels: Memo<'a, Rc<[labels::Label<'a>]>>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(shared: &'a caps::Shared<'a>, file: &'a File) -> Self {
        let project = shared.project;
        Self {
            project,
            shared,
            file,
            vocabulary: project.vocabulary(file.language),
            values: Values::new(project, file, Reach::TestCode),
            deep: Values::new(project, file, Reach::Product),
            outline: OnceCell::new(),
            timeline: OnceCell::new(),
            assertions: OnceCell::new(),
            nodes: OnceCell::new(),
            runners: OnceCell::new(),
            setters: OnceCell::new(),
            sets_timeout_out_of_sight: OnceCell::new(),
            configured_caps: RefCell::default(),
            offers: OnceCell::new(),
            called: OnceCell::new(),
            delays: Memo::default(),
            polls: Memo::default(),
            self_calls: Memo::default(),
            flows: Memo::default(),
            sequences: Memo::default(),
            budgets: Memo::default(),
            labels: Memo::default(),
        }
    }

    /// This file's test code of one kind, in source order.
    pub(crate) fn nodes(&self, kind: Kind) -> impl Iterator<Item = Node<'a>> {
        let by_kind = self.nodes.get_or_init(|| {
            let mut by_kind = vec![Vec::new(); Kind::Opaque as usize + 1];
            let all = self.is_test_code(self.file.root());
            for node in self.file.root().subtree().filter(|node| all || self.is_test_code(*node)) {
                by_kind[node.kind() as usize].push(node);
            }
            by_kind
        });
        by_kind[kind as usize].iter().copied()
    }

    pub(crate) fn is_test_code(&self, node: Node) -> bool {
        self.values.is_test_code(node)
    }

    /// Whether a node is in the project's home for waiting. Go has no support modules within a
    /// package, so there a function that other files call is such a home.
    pub(crate) fn is_in_shared_helper(&self, node: Node<'a>) -> bool {
        let function =
            std::iter::once(node).chain(node.ancestors()).filter(|it| it.is(Kind::Function)).last();
        let is_called_elsewhere = |function: Node<'a>| {
            let call = format!("{}(", function.name());
            !function.name().is_empty()
                && self.declares(function).is_none()
                && self
                    .package_siblings()
                    .any(|it| it.text.contains(&call) && !it.text.contains(&format!(") {call}")))
        };
        self.project.is_shared_helper(
            self.file,
            self.outline().declares_tests() && !function.is_some_and(is_called_elsewhere),
        )
    }

    /// The other test code that shares this file's scope, as the files of a Go package do.
    fn package_siblings(&self) -> impl Iterator<Item = &'a File> {
        let package = (self.file.language == Language::Go)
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

    fn callee(&self, call: Node<'a>) -> Rc<Callee<'a>> {
        self.values.callee(call)
    }

    /// The calls in this file's test code to other test code, each with its function.
    pub(crate) fn helper_calls(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        self.nodes(Kind::Call).filter_map(|call| Some((call, self.callee(call).function()?)))
    }

    fn called_methods(&self) -> &FxHashSet<Node<'a>> {
        self.called.get_or_init(|| self.helper_calls().map(|(_, function)| function).collect())
    }

    /// Whether the node is a call with this meaning.
    fn calls(&self, node: Node<'a>, meaning: Meaning) -> bool {
        node.is(Kind::Call) && self.values.means(node, meaning)
    }

    /// The function that an expression is, or names.
    fn function(&self, node: Node<'a>) -> Option<Node<'a>> {
        let may_be = matches!(node.kind(), Kind::Function | Kind::Name | Kind::Member);
        may_be
            .then(|| self.values.of(node).node_if(Kind::Function))?
            .filter(|it| self.is_test_code(*it))
    }

    /// The expression that a variable was given, if it keeps it.
    fn initialiser(&self, name: Node<'a>) -> Option<Node<'a>> {
        let bind = name.declaration().filter(|it| !it.has(crate::model::Flags::REASSIGNED))?;
        bind.parent_if(Kind::Let)?.value()
    }

    /// Whether an expression reads the clock, itself or through variables.
    fn reads_clock(&self, expression: Node<'a>) -> bool {
        fn within<'a>(cx: &Analysis<'a>, expression: Node<'a>, hops: u32) -> bool {
            expression.own_nodes().take(40).any(|node| {
                let given = || {
                    node.declaration()?
                        .parent_if(Kind::Let)?
                        .value()
                        .filter(|it| hops > 0 && !it.is(Kind::Function))
                };
                cx.calls(node, Meaning::Now) || given().is_some_and(|it| within(cx, it, hops - 1))
            })
        }
        within(self, expression, 2)
    }
}
