//! Ways to take a delay out or shorten it, for a trial. They are never saved.

use std::ops::Range;

use super::Change;
use crate::model::{Kind, Language, Node, Slot};
use crate::remedy::Import;
use crate::semantics::{Delay, Env, operand};
use crate::timeouts::Context;
use crate::vocabulary::Meaning;

pub struct Knob {
    path: String,
    ms: Option<f64>,
    removal: Option<(Range<usize>, String)>,
    length: Option<Length>,
}

enum Length {
    /// The argument that gives it.
    Given(Range<usize>, String),
    /// A call that is given none, and a sleep to put in its place, with `{us}` for microseconds.
    Hidden(Range<usize>, &'static str, Option<Import>),
}

impl Knob {
    pub fn without(&self) -> Option<Change> {
        match (&self.removal, &self.length) {
            (Some((range, text)), _) => Some(Change::of(&self.path, range.clone(), text.clone())),
            (None, Some(Length::Given(range, text))) => {
                Some(Change::of(&self.path, range.clone(), format!("({text}) * 0")))
            }
            (None, _) => self.lasting(0.0),
        }
    }

    /// Nothing where the length is unknown.
    pub fn divided_by(&self, divisor: u32) -> Option<Change> {
        let ms = self.ms? / f64::from(divisor);
        match self.length.as_ref()? {
            Length::Given(range, text) => {
                Some(Change::of(&self.path, range.clone(), format!("({text}) / {divisor}")))
            }
            Length::Hidden(..) => self.lasting(ms),
        }
    }

    fn lasting(&self, ms: f64) -> Option<Change> {
        let Some(Length::Hidden(range, sleep, import)) = &self.length else { return None };
        let text = sleep.replace("{us}", &(ms * 1000.0).round().to_string());
        Some(Change {
            imports: import.iter().cloned().collect(),
            ..Change::of(&self.path, range.clone(), text)
        })
    }
}

pub(super) fn knob(cx: &Context, offset: u32) -> Option<Knob> {
    let mut delays = cx.trace().delays.iter().map(|(it, _)| it);
    let delay = delays.find(|it| it.node.file.id == cx.file.id && it.span().start == offset)?;
    // The statement stays, so that nothing it uses becomes unused.
    let never = if cx.file.language == Language::TypeScript { "(Date.now() < 0)" } else { "false" };
    let statement =
        statement_of(cx, delay).filter(|_| !delay.does_more).and_then(Node::statement_span);
    Some(Knob {
        path: cx.file.path.clone(),
        ms: cx.ms(delay),
        removal: statement.map(|it| {
            (it.range(), format!("if {never} {{ {} }}", cx.file.slice(it).replace('\r', "")))
        }),
        length: length(cx, delay),
    })
}

fn length<'a>(cx: &Context<'a>, delay: &Delay<'a>) -> Option<Length> {
    let is_amount = |it: &Node<'a>| cx.deep.number(*it, &Env::EMPTY).is_some();
    let given = match delay.node.contains(delay.sleep) {
        true => operand(delay.sleep, delay.row),
        false => delay.node.arguments().find(is_amount),
    };
    if let Some(given) = given {
        return Some(Length::Given(
            given.exact_span().range(),
            given.exact_text().replace('\r', ""),
        ));
    }
    let (sleep, import) = match cx.file.language {
        _ if delay.does_more => return None,
        Language::TypeScript if !delay.blocks => {
            ("new Promise((done) => setTimeout(done, {us} / 1000))", None)
        }
        Language::Go if delay.blocks => {
            ("time.Sleep({us} * time.Microsecond)", Some(Import::package("time")))
        }
        Language::Rust if delay.blocks => {
            ("std::thread::sleep(std::time::Duration::from_micros({us}))", None)
        }
        Language::Rust if cx.project.depends_on(cx.file, "tokio") => {
            ("tokio::time::sleep(std::time::Duration::from_micros({us}))", None)
        }
        _ => return None,
    };
    Some(Length::Hidden(delay.node.span().range(), sleep, import))
}

/// The statement that does nothing but wait for a delay, perhaps inside a wrapper such as `act`.
pub(super) fn statement_of<'a>(cx: &Context<'a>, delay: &Delay<'a>) -> Option<Node<'a>> {
    let is_alone = |it: Node<'a>| it.parent().is_some_and(|it| it.children().count() == 1);
    let is_wrapper = |it: Node<'a>| {
        it.is(Kind::Function)
            && it.as_argument().is_some_and(|call| {
                cx.calls(call, Meaning::Inline)
                    && call.argument(1).is_none()
                    && !cx.callee(call).rows(Meaning::Inline).any(|it| it.blocks)
            })
    };
    let mut node = Some(delay.node).filter(|_| delay.callback().is_none())?;
    loop {
        let parent = node.parent()?;
        node = match parent.kind() {
            Kind::Await => parent,
            Kind::Block if is_alone(node) && parent.parent().is_some_and(is_wrapper) => parent,
            Kind::Block => return Some(node).filter(|it| it.is(Kind::Await) || delay.blocks),
            Kind::Function if node.slot() == Slot::Body && is_wrapper(parent) => {
                parent.as_argument()?
            }
            _ => return None,
        };
    }
}
