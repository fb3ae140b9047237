//! A condition wait in the form that an edit needs: what to call, and with which arguments.

use super::added::is_added;
use super::own::{must_give_promise, required, written_type};
use super::{Addition, Import, Site, is_handle_type};
use crate::model::{Flags, Kind, Language, Node, Slot};
use crate::semantics::{Condition, Offer};
use crate::vocabulary::{Remedy, Takes, remedies, words};

/// The texts hold the placeholders that `rules/vocabulary/remedies.toml` lists.
#[derive(Default)]
pub(crate) struct Poller {
    pub call: String,
    pub arguments: Vec<String>,
    pub then: String,
    pub takes: Takes,
    pub is_awaited: bool,
    /// What it is given must be async, whether or not that awaits anything.
    pub wants_async: bool,
    pub import: Option<Import>,
    pub additions: Vec<Addition>,
}

/// The budgets that will do, in milliseconds.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// A wait's own budget must be at least this, where it cannot be given one.
    pub least: f64,
    /// From this much on there is no need to give one.
    pub ample: f64,
    /// The one to give.
    pub chosen: f64,
    /// The most that fits the test's cap.
    pub room: f64,
}

impl<'a> Site<'_, 'a> {
    /// The project's own, else a library's, else one to add. `takes` is in order of preference.
    pub(crate) fn writable_poller(&self, takes: &[Takes], allowance: Allowance) -> Option<Poller> {
        let write = |offer: &Offer<'a>| {
            let condition =
                offer.condition.filter(|it| !it.needs_check && self.suits(offer, *it))?;
            self.call_to(offer, condition, allowance).filter(|it| takes.contains(&it.takes))
        };
        let own = self.best(|it| write(it).is_some()).and_then(|(offer, reach)| {
            Some(Poller { call: reach.name, import: reach.import, ..write(&offer)? })
        });
        let rows = remedies().waits.iter().filter(|it| it.language == self.language());
        let library = || {
            rows.filter(|it| takes.contains(&it.takes)).find_map(|it| self.call_by(it, allowance))
        };
        // One that was added before may need a companion, but the project's own gets no rival.
        let has_own =
            || self.best(|it| it.condition.is_some() && !is_added(it.function.file)).is_some();
        let added = || (!has_own()).then(|| self.added_poller(takes))?;
        own.or_else(library).or_else(added)
    }

    fn call_by(&self, row: &Remedy, allowance: Allowance) -> Option<Poller> {
        let ([call, then], import) = self.filled(row, [row.call.as_ref()?, &row.then])?;
        let is_ample = row.ms.is_some_and(|ms| (allowance.ample..=allowance.room).contains(&ms));
        let arguments = row.arguments[..row.arguments.len() - usize::from(is_ample)].to_vec();
        let is_awaited = self.language() == Language::TypeScript;
        Some(Poller {
            call,
            arguments,
            then,
            takes: row.takes,
            is_awaited,
            import,
            ..Poller::default()
        })
    }

    fn call_to(
        &self,
        offer: &Offer<'a>,
        condition: Condition<'a>,
        allowance: Allowance,
    ) -> Option<Poller> {
        let params = offer.function.all(Slot::Param).take_while(|it| !it.has(Flags::REST));
        let mut arguments: Vec<_> =
            params
                .map(|it| {
                    if it == condition.param { Some("{closure}".to_owned()) } else { argument(it) }
                })
                .collect();
        let needed = required(offer.function).count();
        let is_spare = |it: &Option<String>| it.as_ref().is_none_or(|it| it == "{step}");
        while arguments.len() > needed && arguments.last().is_some_and(is_spare) {
            arguments.pop();
        }
        let fill = |(index, it): (usize, Option<String>)| {
            it.or((index >= needed).then(|| "undefined".to_owned()))
        };
        let arguments: Vec<_> =
            arguments.into_iter().enumerate().map(fill).collect::<Option<_>>()?;
        let is_given = arguments.iter().any(|it| it.contains("{ms}") || it.contains("{duration}"));
        let has_its_own = || {
            let budgets = self.cx.budgets(offer.function);
            budgets
                .iter()
                .filter_map(|it| it.ms)
                .any(|ms| (allowance.least..=allowance.room).contains(&ms))
        };
        let takes = match written_type(condition.param) {
            _ if condition.may_throw => Takes::Checks,
            "func() error" => Takes::Error,
            written if self.language() == Language::Go && written != "func() bool" => return None,
            _ => Takes::Truth,
        };
        (is_given || has_its_own()).then(|| Poller {
            arguments,
            takes,
            is_awaited: offer.is_async && self.language() != Language::Go,
            wants_async: condition.is_awaited
                && (self.language() == Language::Rust || must_give_promise(condition.param)),
            ..Poller::default()
        })
    }
}

/// What a parameter is for, going by its name and type.
fn argument(param: Node) -> Option<String> {
    let (target, written) = (param.child(Slot::Target)?, written_type(param));
    if is_handle_type(param) {
        return Some("{t}".to_owned());
    }
    let is_typed = written.contains("Duration")
        || param.child(Slot::Type).is_some_and(|it| it.name() == "Duration");
    if let Some(value) = value_for(target.name(), is_typed).filter(|_| !written.contains("=>")) {
        return Some(value.to_owned());
    }
    let (mut entries, mut seen) = (Vec::new(), Vec::new());
    for (name, value) in options(target).filter_map(|it| Some((it, value_for(it, false)?))) {
        if value != "{step}" && !seen.contains(&value) {
            seen.push(value);
            entries.push(format!("{name}: {value}"));
        }
    }
    let is_object = !entries.is_empty() && param.file.language == Language::TypeScript;
    is_object.then(|| format!("{{ {} }}", entries.join(", ")))
}

fn value_for(name: &str, is_duration: bool) -> Option<&'static str> {
    let words = words();
    match () {
        _ if words.label_names.is_word_of(name) => Some("{label}"),
        _ if words.second_names.is_word_of(name) => None,
        _ if words.step_names.is_word_of(name) => Some("{step}"),
        _ if is_duration => Some("{duration}"),
        _ => words.budget_names.is_word_of(name).then_some("{ms}"),
    }
}

/// The properties that a function reads from a parameter.
fn options(target: Node<'_>) -> impl Iterator<Item = &str> {
    let patterns = target.uses().filter_map(|it| it.parent_if(Kind::Let)?.child(Slot::Target));
    let taken = patterns.chain([target]).filter(|it| it.is(Kind::Object)).flat_map(Node::children);
    let read = target.uses().filter_map(|it| it.parent_if(Kind::Member));
    taken.chain(read).map(Node::name)
}
