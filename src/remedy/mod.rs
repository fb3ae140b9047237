//! Remedies that compile where they are given: the project's own helper if the file can reach one
//! that fits, else a library's that it has.

mod added;
mod libraries;
mod own;
mod poller;
mod reach;

use crate::finding::duration;
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::semantics::Delay;
use crate::timeouts::Context;
use crate::vocabulary::{Meaning, remedies, words};
pub(crate) use added::Addition;
pub(crate) use own::written_type;
pub(crate) use poller::{Allowance, Poller};
pub(crate) use reach::Import;

/// Common pollers give up after this long, unless told otherwise.
const SHORTEST_BUDGET_MS: f64 = 1000.0;

/// The place that advice is for.
pub(crate) struct Site<'c, 'a> {
    cx: &'c Context<'a>,
    node: Node<'a>,
    /// The delay that is to go.
    delay: Option<&'c Delay<'a>>,
    /// What is waited for can only be read by awaiting it.
    is_read_async: bool,
}

impl<'c, 'a> Site<'c, 'a> {
    pub(crate) fn at(cx: &'c Context<'a>, node: Node<'a>) -> Self {
        Self { cx, node, delay: None, is_read_async: false }
    }

    pub(crate) fn of(cx: &'c Context<'a>, delay: &'c Delay<'a>, is_read_async: bool) -> Self {
        Self { cx, node: delay.node, delay: Some(delay), is_read_async }
    }

    /// How to wait for a condition here.
    pub(crate) fn poller(&self) -> String {
        let found = self.own_poller().or_else(|| self.library(&remedies().waits));
        let advice = found.unwrap_or_else(|| self.poller_to_adopt());
        let must_become_async = self.language() == Language::TypeScript
            && !self.is_async()
            && self.delay.is_none_or(|it| !it.blocks);
        let advice = if must_become_async {
            format!("{advice}, in a function made `async`")
        } else {
            advice
        };
        match self.delay.and_then(|it| self.cx.ms(it)).filter(|ms| *ms >= SHORTEST_BUDGET_MS) {
            Some(ms) => format!("{advice}; allow it well over {}", duration(ms)),
            None => advice,
        }
    }

    fn poller_to_adopt(&self) -> String {
        let (name, home) = match self.language() {
            Language::TypeScript => ("waitUntil", "a shared test module"),
            Language::Go if self.node.file.path.ends_with("_test.go") => {
                ("waitUntil", "a test file that this package shares")
            }
            Language::Go => ("waitUntil", "this package"),
            Language::Rust => {
                let is_apart =
                    self.cx.project.cargo_target(self.node.file.id).test_binary.is_some();
                let home = if is_apart {
                    "a module that this test binary shares"
                } else {
                    "a `#[cfg(test)]` module of this crate"
                };
                (if self.is_async() { "wait_until_async" } else { "wait_until" }, home)
            }
        };
        format!("`{name}`, copied from `flakeratchet explain hand-rolled-poll` to {home}")
    }

    /// How to take real time out of the test.
    pub(crate) fn fake_clock(&self) -> String {
        self.library(&remedies().clocks)
            .unwrap_or_else(|| "one that the test gives to the code".to_owned())
    }

    /// The one sleep to use here, if there is one.
    pub(crate) fn sleep(&self) -> Option<String> {
        self.own_sleep().or_else(|| match self.language() {
            Language::TypeScript => self.library(&remedies().sleeps),
            Language::Rust | Language::Go => {
                Some("the library's sleep at each place, with its reason".to_owned())
            }
        })
    }

    /// How to undo a change to the process: its directory, or else a variable or a global.
    pub(crate) fn restore(&self, is_directory: bool) -> String {
        let rows = if is_directory { &remedies().directories } else { &remedies().environments };
        match self.language() {
            Language::TypeScript => "restore it in `afterEach` or a `finally` block".to_owned(),
            Language::Rust => "pass the value in, or restore it from a guard's `Drop`".to_owned(),
            // The runner's own calls panic there.
            Language::Go if self.is_parallel() => {
                "pass the value in, as parallel tests share the process".to_owned()
            }
            Language::Go => match self.library(rows) {
                Some(call) => format!("use {call}, which undoes the change when the test ends"),
                None => "restore it with `defer`".to_owned(),
            },
        }
    }

    /// Whether a test that runs this code, or one round that, runs beside others.
    fn is_parallel(&self) -> bool {
        let cx = self.cx;
        let callers =
            self.node.enclosing(Kind::Function).into_iter().flat_map(|it| cx.calls_of(it));
        let mut functions = callers
            .chain([&self.node])
            .flat_map(|it| it.ancestors())
            .filter(|it| it.is(Kind::Function));
        functions.any(|it| it.own_nodes().any(|it| cx.calls(it, Meaning::Parallel)))
    }

    fn language(&self) -> Language {
        self.node.file.language
    }

    /// Whether `await` can be written here.
    pub(crate) fn is_async(&self) -> bool {
        self.node
            .statement()
            .enclosing(Kind::Function)
            .is_some_and(|it| it.has(Flags::ASYNC | Flags::FUTURE))
    }

    /// The name of the handle by which the test is failed.
    pub(crate) fn handle(&self) -> Option<&'a str> {
        let is_untyped_first = |it: &Node<'a>| it.index() == 0 && it.child(Slot::Type).is_none();
        let is_of_case = |it: &Node<'a>| {
            it.parent().and_then(Node::as_argument).is_some_and(|it| self.cx.declares(it).is_some())
        };
        let is_handle =
            |it: &Node<'a>| is_handle_type(*it) || is_untyped_first(it) && is_of_case(it);
        let params = self
            .node
            .ancestors()
            .filter(|it| it.is(Kind::Function))
            .flat_map(|it| it.all(Slot::Param));
        params
            .filter(is_handle)
            .filter_map(|it| it.child(Slot::Target))
            .map(Node::name)
            .find(|it| !matches!(*it, "" | "_"))
    }
}

fn is_handle_type(param: Node) -> bool {
    param.child(Slot::Type).is_some_and(|it| words().test_handle_types.has(it.name()))
}
