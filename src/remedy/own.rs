//! Choosing among a project's own pollers and sleeps, and writing the call.

use std::cmp::Reverse;

use super::reach::Reach;
use super::{Site, is_handle_type};
use crate::model::{Flags, Language, Node, Slot};
use crate::semantics::{Condition, Offer};
use crate::vocabulary::{words, words_of};

impl<'a> Site<'_, 'a> {
    pub(super) fn own_poller(&self) -> Option<String> {
        let (offer, reach) =
            self.best(|offer| offer.condition.is_some_and(|it| self.suits(offer, it)))?;
        let condition = offer.condition?;
        let call = format!("{}({})", reach.name, self.arguments(offer.function, condition));
        let call = match self.language() {
            Language::TypeScript => format!("await {call}"),
            Language::Rust if offer.is_async => format!("{call}.await"),
            Language::Rust | Language::Go => call,
        };
        let check = if condition.needs_check { ", and check its result" } else { "" };
        Some(format!("`{call}`{}{check}", reach.how))
    }

    pub(super) fn own_sleep(&self) -> Option<String> {
        self.shared_sleep().map(|(_, reach)| format!("`{}`{}", reach.name, reach.how))
    }

    pub(crate) fn shared_sleep(&self) -> Option<(Offer<'a>, Reach)> {
        let is_shared =
            |offer: &Offer| self.cx.project.is_shared_helper(offer.function.file, false);
        let is_async = self.language() == Language::TypeScript || self.node.has(Flags::ASYNC);
        let fits = |offer: &Offer<'a>| {
            offer.condition.is_none() && is_shared(offer) && offer.is_async == is_async
        };
        self.best(fits)
    }

    /// A poller that blocks would starve the tasks of an async test.
    pub(super) fn suits(&self, offer: &Offer<'a>, condition: Condition<'a>) -> bool {
        let is_alike = match self.language() {
            Language::TypeScript => offer.is_async,
            Language::Rust => offer.is_async == self.is_async(),
            Language::Go => {
                self.handle().is_some()
                    || offer.function.all(Slot::Param).all(|it| !is_handle_type(it))
            }
        };
        let takes_promise =
            condition.is_awaited && !written_type(condition.param).ends_with("=> boolean");
        is_alike && (takes_promise || !self.is_read_async)
    }

    /// The helper that the project names, else one that this file uses, else the nearest.
    pub(super) fn best(&self, fits: impl Fn(&Offer<'a>) -> bool) -> Option<(Offer<'a>, Reach)> {
        let (cx, own) = (self.cx, self.node.file);
        let named: Vec<_> = cx.project.helpers(own.language).collect();
        let siblings = cx.project.test_siblings(own).filter(|it| cx.project.has_timer(*it));
        let mut files: Vec<_> = cx
            .timed_support()
            .chain(named.iter().copied())
            .chain(siblings)
            .chain([own.id])
            .collect();
        files.sort_unstable();
        files.dedup();
        let mut offers: Vec<_> = files
            .iter()
            .flat_map(|it| cx.offers(*it).to_vec())
            .filter(|it| {
                fits(it)
                    && !it.function.contains(self.node)
                    && (named.contains(&it.function.file.id) || is_general(it))
            })
            .collect();
        offers.sort_by_cached_key(|offer| {
            let file = offer.function.file;
            let nearness = file
                .path
                .split('/')
                .zip(own.path.split('/'))
                .take_while(|(one, other)| one == other)
                .count();
            let is_simple = offer.condition.is_none_or(|it| !it.needs_check);
            let is_used = !cx.calls_of(offer.function).is_empty();
            (
                Reverse((named.contains(&file.id), is_used, is_simple, nearness)),
                required(offer.function).count(),
            )
        });
        offers.into_iter().find_map(|offer| Some((offer, self.reach(&offer)?)))
    }

    /// The parameters' names stand for what the user must fill in.
    fn arguments(&self, function: Node<'a>, condition: Condition<'a>) -> String {
        let argument = |param: Node<'a>| match param.child(Slot::Target).map_or("", Node::name) {
            _ if param == condition.param => self.closure(condition),
            name if is_handle_type(param) => self.handle().unwrap_or(name).to_owned(),
            "" => "…".to_owned(),
            name => name.to_owned(),
        };
        let count = required(function).count().max(condition.param.index() + 1);
        function.all(Slot::Param).take(count).map(argument).collect::<Vec<_>>().join(", ")
    }

    fn closure(&self, condition: Condition<'a>) -> String {
        let awaits = if self.is_read_async { "async " } else { "" };
        match self.language() {
            Language::TypeScript if condition.may_throw => format!("{awaits}() => expect(…)"),
            Language::TypeScript
                if condition.is_awaited
                    && !self.is_read_async
                    && must_give_promise(condition.param) =>
            {
                "async () => …".to_owned()
            }
            Language::TypeScript => format!("{awaits}() => …"),
            Language::Rust if condition.is_awaited => "|| async { … }".to_owned(),
            Language::Rust => "|| …".to_owned(),
            Language::Go => format!(
                "{} {{ … }}",
                Some(written_type(condition.param))
                    .filter(|it| it.starts_with("func"))
                    .unwrap_or("func() …")
            ),
        }
    }
}

fn is_general(offer: &Offer) -> bool {
    words_of(offer.name).all(|it| words().general_words.has_any_case(it))
}

/// The parameters that a call cannot leave out.
pub(super) fn required(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    function.all(Slot::Param).take_while(|it| {
        it.child(Slot::Default).is_none()
            && !it.has(Flags::REST)
            && !written_type(*it).starts_with('?')
    })
}

/// What follows a parameter's name, up to the next parameter.
pub(crate) fn written_type(param: Node<'_>) -> &str {
    let Some(name) = param.child(Slot::Target) else { return "" };
    let rest = param.file.text.get(name.span().end as usize..).unwrap_or_default();
    let mut depth = 0;
    let end = rest.find(|it| {
        depth += i32::from(it == '(') - i32::from(it == ')');
        depth < 0 || depth == 0 && it == ',' || it == '\n'
    });
    rest[..end.unwrap_or(rest.len())].trim()
}

pub(super) fn must_give_promise(param: Node) -> bool {
    written_type(param).split_once("=>").is_some_and(|(_, result)| {
        result.trim_start().starts_with("Promise<") && !result.contains("> |")
    })
}
