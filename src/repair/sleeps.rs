//! A private sleep becomes the shared one.

use super::{Change, Splice, Why};
use crate::model::{Kind, Node, Slot};
use crate::remedy::{Site, written_type};
use crate::timeouts::Context;

/// The sleeps that only this file can call.
pub(super) fn private_names(cx: &Context) -> Vec<String> {
    let names = cx.declared_sleeps().into_iter().filter(|it| is_private(cx, *it));
    names.map(|it| it.name().to_owned()).collect()
}

fn is_private<'a>(cx: &Context<'a>, name: Node<'a>) -> bool {
    let declaration = name.statement_span().map_or("", |it| cx.file.slice(it));
    let is_offered = declaration.starts_with("export")
        || declaration.lines().any(|it| it.trim_start().starts_with("pub"));
    cx.outline().declares_tests()
        && !is_offered
        && !name.uses().any(|it| {
            it.enclosing(Kind::Export).is_some() && it.enclosing(Kind::Function).is_none()
        })
        && !cx.package_siblings().any(|it| it.text.contains(&format!("{}(", name.name())))
}

pub(super) fn change(cx: &Context, offset: u32) -> Result<Change, Why> {
    let mut names = cx.declared_sleeps().into_iter();
    let name = names
        .find(|it| it.span().start == offset)
        .filter(|it| is_private(cx, *it))
        .ok_or(Why::SleepIsShared)?;
    let (offer, reach) = Site::at(cx, name).shared_sleep().ok_or(Why::NoSharedSleep)?;
    let own =
        if name.is(Kind::Function) { Some(name) } else { name.parent().and_then(Node::value) };
    if !own.is_some_and(|it| behave_alike(cx, it, offer.function)) {
        return Err(Why::SleepsDiffer);
    }
    let declaration = super::text::statement(name)?;
    // The statement may declare other things too, and the new name must be free wherever the old one is used.
    let is_taken = |it: Node| {
        it.is(Kind::Bind) && it != name && it.name() == reach.name && reach.import.is_some()
    };
    let is_beside = |it: Node| it != name.statement() && it.statement_span() == Some(declaration);
    if cx.nodes(Kind::Bind).any(is_taken)
        || name.statement().parent().into_iter().flat_map(Node::children).any(is_beside)
    {
        return Err(Why::SleepsDiffer);
    }
    let range = super::text::with_its_lines(
        &cx.file.text,
        super::text::with_its_comments(cx.file, declaration),
    );
    let renames =
        name.uses().map(|it| Splice { range: it.span().range(), text: reach.name.clone() });
    let mut change = Change::of(&cx.file.path, range, String::new());
    change.splices.extend(renames);
    change.imports.extend(reach.import);
    Ok(change)
}

/// Both take just a length, in one unit, and no fake clock in this file could tell them apart.
fn behave_alike<'a>(cx: &Context<'a>, own: Node<'a>, shared: Node<'a>) -> bool {
    let length = |function: Node<'a>| {
        let mut params = function.all(Slot::Param);
        let param =
            params.next().filter(|it| it.child(Slot::Default).is_none() || function == shared)?;
        let is_spare = |it: Node| {
            function == shared
                && (it.child(Slot::Default).is_some() || written_type(it).starts_with('?'))
        };
        let delay = cx.sleeper(function).filter(|_| params.all(is_spare))?;
        let bind = param.child(Slot::Target)?;
        // A length that is scaled on its way has another unit.
        let is_plain = bind.uses().all(|it| it.as_argument().is_some());
        let wrapper = bind
            .uses()
            .filter_map(Node::as_argument)
            .map(Node::called_name)
            .find(|_| cx.traits.has_durations);
        let scale = bind
            .uses()
            .filter_map(|it| it.outwards().find(|it| it.is(Kind::Binary)))
            .map(Node::text)
            .next();
        (is_plain || scale.is_some()).then(|| {
            let written =
                cx.traits.has_durations.then(|| written_type(param).rsplit([':', '.', ' ']).next());
            let is_typed = written.flatten() == Some("Duration");
            (
                (written, wrapper.filter(|_| !is_typed), scale, delay.blocks, delay.row.ms),
                &delay.row.timers,
            )
        })
    };
    let has_fake_clock = !cx.trace().on_fake_clock.is_empty();
    length(own)
        .zip(length(shared))
        .is_some_and(|(own, shared)| own.0 == shared.0 && (own.1 == shared.1 || !has_fake_clock))
}
