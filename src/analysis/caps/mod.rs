//! The time-out that the runner would really apply to a test or hook.

mod configured;
mod data;
mod go;
mod in_file;
mod nextest;
mod nextest_filter;
mod scripts;
mod settings;

pub(super) use in_file::Setter;
pub(crate) use settings::Shared;

use super::Analysis;
use super::outline::Case;
use super::values::spelled;
use crate::finding::Place;
use crate::model::{Kind, Language};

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

/// A test or suite that never runs. Rust's `#[ignore]` is not such a mark, as a flag runs those.
pub(super) fn is_skipped(case: &Case) -> bool {
    const MARKS: [&str; 6] = ["skip", "todo", "fixme", "xit", "xtest", "xdescribe"];
    case.node.is(Kind::Call) && spelled(case.node).iter().any(|it| MARKS.contains(it))
}

/// A case in a function that only other files call runs under their settings and suites.
fn is_lent(case: &Case) -> bool {
    let functions =
        case.node.ancestors().filter(|it| it.is(Kind::Function) && it.as_argument().is_none());
    functions
        .filter_map(|it| it.named_by())
        .any(|name| name.uses().all(|it| it.as_callee().is_none()))
}

impl<'a> Analysis<'a> {
    /// A case's cap, where it has one and that is known.
    pub(crate) fn cap(&self, case: &Case<'a>) -> Option<Cap> {
        if self.outline().around(case.node).any(is_skipped) {
            return None;
        }
        let stated = self.project.config.timeout_ms(&self.file.path, case.is_hook());
        let stated =
            stated.map(|ms| Cap { ms, source: "from flakeratchet.toml".to_owned(), place: None });
        let cap = match self.file.language {
            Language::Rust => Some(
                self.attribute_cap(case).tighter(stated.unwrap_or_else(|| self.nextest_cap(case))),
            ),
            Language::Go => self.go_cap(case, stated),
            Language::TypeScript if self.runners().is_empty() => {
                stated.map(|cap| self.cap_under_any_runner(case, cap))
            }
            Language::TypeScript => Cap::most_generous(self.runners().iter().map(|runner| {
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
