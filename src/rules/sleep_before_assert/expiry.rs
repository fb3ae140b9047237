//! Pauses that wait out a lifetime which the test itself set. Only time can do that.

use crate::model::{Flags, Kind, Node, Slot};
use crate::rules::Context;
use crate::semantics::{Assertion, Env, Pause, comments, spelled};
use crate::vocabulary::{Claim, List, words};

/// A bare number below this is a number of seconds.
const FEWEST_MS: f64 = 4.0;

pub(super) fn outlasts_lifetime<'a>(
    cx: &Context<'a>,
    pause: &Pause<'a>,
    bet: &Assertion<'a>,
) -> bool {
    let here = pause.steps[pause.index].node;
    let Some(case) = cx.outline().runner_of(here) else { return false };
    let has_ended = cx.says_nothing_happened(bet) || bet.claim == Some(Claim::Fails);
    let is_lifetime = |name: &str| {
        has_word(name, &words().lifetimes) || has_ended && has_word(name, &words().limits)
    };
    // A task may be written above the code that sets the lifetime it outlasts.
    let is_detached = here.enclosing(Kind::Function) != Some(case.body);
    let nearby = || {
        cx.round(case.body, here)
            .filter(|it| it.precedes(here) || is_detached && here.precedes(*it))
    };
    let amounts = nearby()
        .filter(|it| matches!(it.kind(), Kind::Number | Kind::Name | Kind::Call | Kind::Binary));
    let mut lengths = amounts
        .filter(|it| is_named_as(cx, *it, &is_lifetime, has_ended))
        .filter_map(|it| lifetime_ms(cx, it))
        .peekable();
    if lengths.peek().is_some() {
        return cx.ms(&pause.delay).is_some_and(|ms| lengths.any(|length| length < ms));
    }
    // The length is out of sight, but the test sets one and says that this is what it waits for.
    let says_so =
        comments::about(here).iter().any(|it| has_word(here.file.slice(*it), &words().lifetimes));
    says_so
        && nearby().any(|it| {
            matches!(it.kind(), Kind::Name | Kind::Member | Kind::Property)
                && has_word(it.name(), &words().lifetimes)
        })
}

/// Whether the option, variable, call or parameter that takes a value has such a name.
fn is_named_as<'a>(
    cx: &Context<'a>,
    value: Node<'a>,
    fits: &dyn Fn(&str) -> bool,
    reads_signature: bool,
) -> bool {
    let Some(holder) = value.parent() else { return false };
    match (holder.kind(), value.slot()) {
        (Kind::Property, _) => fits(holder.name()) && !is_in_wait(cx, holder),
        (Kind::Let | Kind::Assign, Slot::Value) => {
            holder.child(Slot::Target).is_some_and(|it| fits(it.name()))
        }
        (Kind::Call, Slot::Argument) if cx.callee(holder).is_for_testing() => false,
        (Kind::Call, Slot::Argument) => {
            let param = || {
                cx.resolve(holder)
                    .function()?
                    .all(Slot::Param)
                    .nth(value.index())?
                    .child(Slot::Target)
            };
            let is_path = holder.receiver().is_some_and(|it| it.has(Flags::NAMESPACE));
            fits(holder.called_name())
                || is_path && spelled(holder).into_iter().any(fits)
                || value.is(Kind::Name) && fits(value.name())
                || reads_signature
                    && cx.values.number(value, &Env::EMPTY).is_some()
                    && param().is_some_and(|it| fits(it.name()))
        }
        _ => false,
    }
}

/// The options of a wait are its budget, not a lifetime.
fn is_in_wait<'a>(_cx: &Context<'a>, option: Node<'a>) -> bool {
    let call = option.parent().and_then(Node::as_argument);
    call.is_some_and(|call| call.arguments().any(|it| it.is(Kind::Function)))
}

fn lifetime_ms<'a>(cx: &Context<'a>, value: Node<'a>) -> Option<f64> {
    let length = cx.deep.number(value, &Env::EMPTY).filter(|it| *it > 0.0)?;
    Some(if length < FEWEST_MS && cx.eval(value).node_if(Kind::Number).is_some() {
        length * 1000.0
    } else {
        length
    })
}

fn has_word(text: &str, list: &List) -> bool {
    let plain: String =
        text.chars().filter(|it| *it != '_').map(|it| it.to_ascii_lowercase()).collect();
    list.iter().any(|word| {
        plain.match_indices(word).any(|(at, _)| !words().not_lifetimes.starts(&plain[at..]))
    })
}
