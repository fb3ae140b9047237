//! The time-out that the runner would really apply to a test or hook.

mod configured;
mod data;
mod go;
mod in_file;
mod nextest;
mod nextest_filter;
mod runner;
mod scripts;
mod settings;
mod setups;

use in_file::Setter;
pub(crate) use settings::{GLOBAL_TIMEOUT, Shared};

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::finding::Place;
use crate::lang;
use crate::model::File;
use crate::model::Kind;
use crate::semantics::Case;
use crate::semantics::Semantics;
use crate::vocabulary::Runner;

/// A test file as its runner would run it: what its code does, and under which settings.
pub(crate) struct Context<'a> {
    semantics: Semantics<'a>,
    shared: &'a Shared<'a>,
    package_cap: OnceCell<Cap>,
    runners: OnceCell<Vec<&'static Runner>>,
    /// By the runner's name.
    setups: RefCell<FxHashMap<String, Rc<[setups::Setup]>>>,
    setters: OnceCell<Vec<Setter<'a>>>,
    sets_timeout_out_of_sight: OnceCell<bool>,
    configured_caps: RefCell<FxHashMap<(&'static str, bool), Cap>>,
}

impl<'a> Deref for Context<'a> {
    type Target = Semantics<'a>;

    fn deref(&self) -> &Semantics<'a> {
        &self.semantics
    }
}

#[derive(Clone)]
pub(crate) struct Cap {
    /// Infinite where there is no limit, and where the limit cannot be worked out.
    pub ms: f64,
    /// Where it came from, to follow "cap 5 s, ".
    pub source: String,
    pub place: Option<Place>,
}

impl Cap {
    /// Whether nothing in the project chose it.
    pub(crate) fn is_default(&self) -> bool {
        self.place.is_none() && self.source.contains("'s default")
    }

    fn none() -> Self {
        Self { ms: f64::INFINITY, source: String::new(), place: None }
    }

    fn at(ms: Option<f64>, what: &str, place: Place) -> Self {
        let source = format!("from {what} ({}:{})", place.path, place.line);
        Self { ms: ms.unwrap_or(f64::INFINITY), source, place: Some(place) }
    }

    fn most_generous(caps: impl IntoIterator<Item = Self>) -> Option<Self> {
        caps.into_iter().reduce(|best, next| if next.ms > best.ms { next } else { best })
    }

    fn tighter(self, other: Self) -> Self {
        if other.ms < self.ms { other } else { self }
    }
}

/// A case in a function that only other files call runs under their settings and suites.
fn is_lent(case: &Case) -> bool {
    let functions =
        case.node.ancestors().filter(|it| it.is(Kind::Function) && it.as_argument().is_none());
    functions
        .filter_map(|it| it.named_by())
        .any(|name| name.uses().all(|it| it.as_callee().is_none()))
}

impl<'a> Context<'a> {
    pub(crate) fn new(shared: &'a Shared<'a>, file: &'a File) -> Self {
        Self {
            semantics: Semantics::new(shared.engine, file),
            shared,
            runners: OnceCell::new(),
            package_cap: OnceCell::new(),
            setups: RefCell::default(),
            setters: OnceCell::new(),
            sets_timeout_out_of_sight: OnceCell::new(),
            configured_caps: RefCell::default(),
        }
    }

    /// A case's cap, where it has one and that is known.
    pub(crate) fn cap(&self, case: &Case<'a>) -> Option<Cap> {
        if self.outline().around(case.node).any(|it| self.is_skipped(it)) {
            return None;
        }
        let stated = self.project.config.timeout_ms(&self.file.path, case.is_hook());
        let stated =
            stated.map(|ms| Cap { ms, source: "from flakeratchet.toml".to_owned(), place: None });
        let cap = match self.traits.runner {
            lang::Runner::Cargo => Some(
                self.attribute_cap(case).tighter(stated.unwrap_or_else(|| self.nextest_cap(case))),
            ),
            lang::Runner::GoTest => self.go_cap(case, stated),
            lang::Runner::Configured if self.runners().is_empty() => {
                stated.map(|cap| self.cap_under_any_runner(case, cap))
            }
            lang::Runner::Configured => Cap::most_generous(self.runners().iter().map(|runner| {
                self.cap_in_file(runner, case, &|| {
                    let configured = || {
                        if is_lent(case) {
                            Cap::none()
                        } else {
                            self.configured_cap(runner, case.is_hook())
                        }
                    };
                    stated.clone().unwrap_or_else(configured)
                })
            })),
        };
        cap.filter(|cap| cap.ms.is_finite() && cap.ms > 0.0)
    }

    fn cap_under_any_runner(&self, case: &Case<'a>, stated: Cap) -> Cap {
        let caps = crate::vocabulary::runners()
            .iter()
            .map(|runner| self.cap_in_file(runner, case, &|| stated.clone()));
        Cap::most_generous(caps).unwrap_or(stated)
    }
}
