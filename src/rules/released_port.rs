//! A port that is given back, and whose number is then used.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Slot};
use crate::semantics::{Look, Reach, Route, Search};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "released-port",
    summary: "anything may take the port between the close and its next use",
    doc: include_str!("../../rules/released-port/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

const HELP: &str = "keep the listener and hand it over, or let the server bind port 0 itself";

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let reads_address = cx.calls_to(&[Meaning::Address]).next().is_some();
    let gives_listener = |(call, _): &(Node<'a>, Node<'a>)| {
        reads_address
            && listener_of(*call)
                .is_some_and(|it| it.uses().any(|it| address_read(cx, it).is_some()))
            && cx.sources(*call, Reach::TestCode).any(|it| cx.calls(it, Meaning::Bind))
    };
    let through_helpers = cx.helper_calls().filter(gives_listener).map(|(call, _)| call);
    let binds = cx.calls_to(&[Meaning::Bind]).chain(through_helpers);
    let released = binds.filter_map(|it| released_port(cx, it));
    let picked = cx.calls_to(&[Meaning::PickPort]).map(|it| (it, None));
    let by_helper = cx.helper_calls().filter(|(_, it)| gives_released_port(cx, *it));
    let picked = picked.chain(by_helper.map(|(call, helper)| (call, helper.named_by()))).map(
        |(call, helper)| {
            let message =
                format!("`{}` finds a port by binding it and letting it go", call.called_name());
            let report = Report::new(call, &message, HELP).caused_by(message);
            helper.into_iter().fold(report, |report, it| report.see(it.place(), "it does so here"))
        },
    );
    let reports = released.map(|it| {
        Report::new(it.bind, "this listener is closed, and its port is used afterwards", HELP)
            .at_last_link()
            .see(it.used.place(), "the port is no longer reserved for this use")
    });
    reports
        .chain(picked)
        .filter(|it| !cx.is_switched_off(it.node) && !is_meant_to_be_closed(cx, it.node))
        .collect()
}

/// Whether the names round a place say that a port with no listener is what the test wants.
fn is_meant_to_be_closed<'a>(cx: &Context<'a>, place: Node<'a>) -> bool {
    let names = |node: Node<'a>| {
        let function = node.enclosing(Kind::Function).and_then(Node::named_by);
        let variable = node.statement().child(Slot::Target);
        let title = cx.outline().runner_of(node).map(|it| it.title());
        function
            .into_iter()
            .chain(variable)
            .map(Node::name)
            .chain(title)
            .chain([node.called_name()])
            .any(|it| words().closed_ports.is_word_of(it))
    };
    let calls = place
        .ancestors()
        .filter(|it| it.is(Kind::Function))
        .last()
        .map_or(&[][..], |it| cx.calls_of(it));
    names(place) || !calls.is_empty() && calls.iter().all(|it| names(*it))
}

/// Whether a helper, by its name and its code, is there to give the number of a port that it has let go.
fn gives_released_port<'a>(cx: &Context<'a>, helper: Node<'a>) -> bool {
    helper.named_by().is_some_and(|it| words().addresses.is_word_of(it.name()))
        && helper.subtree().any(|it| cx.calls(it, Meaning::Bind) && released_port(cx, it).is_some())
}

struct ReleasedPort<'a> {
    bind: Node<'a>,
    /// Where the number is used or handed on once the listener is closed.
    used: Node<'a>,
}

fn released_port<'a>(cx: &Context<'a>, bind: Node<'a>) -> Option<ReleasedPort<'a>> {
    let is_unix_socket = bind.argument(0).is_some_and(|it| words().unix_networks.starts(it.name()));
    if is_unix_socket {
        return None;
    }
    let used = match address_read(cx, bind) {
        // A listener that no variable holds is dropped at once.
        Some(read) => Some(read).filter(|_| cx.traits.drops_values),
        None => use_after_release(cx, listener_of(bind)?),
    }?;
    (!super::hardcoded_port::binds_fixed_port(cx, bind)).then_some(ReleasedPort { bind, used })
}

/// The call that asks this listener for its address.
fn address_read<'a>(cx: &Context<'a>, listener: Node<'a>) -> Option<Node<'a>> {
    links_after(listener).find(|it| cx.calls(*it, Meaning::Address))
}

fn close_of<'a>(cx: &Context<'a>, listener: Node<'a>) -> Option<Node<'a>> {
    let listener = cx.where_used(listener);
    let call = listener.as_receiver().or(listener.as_argument());
    call.filter(|it| cx.calls(*it, Meaning::Close))
}

fn use_after_release<'a>(cx: &Context<'a>, listener: Node<'a>) -> Option<Node<'a>> {
    // `let listener = TcpListener::from(socket);`
    let converted = |name: Node<'a>| {
        name.as_argument()
            .filter(|it| words().conversions.has(it.called_name()))
            .and_then(listener_of)
    };
    let listener =
        listener.uses().find_map(converted).filter(|_| cx.traits.drops_values).unwrap_or(listener);
    let reads: Vec<_> = listener.uses().filter_map(|it| address_read(cx, it)).collect();
    let copies = || reads.iter().flat_map(|it| copies_of(cx, *it));
    let mut closes = listener.uses().filter_map(|it| close_of(cx, it));
    let after_close = closes.find_map(|close| {
        copies().find(|it| {
            runs_after(cx, close, *it) && !is_only_shown(cx, *it) && !is_only_data(cx, *it)
        })
    });
    after_close.or_else(|| {
        let scope = listener.enclosing(Kind::Block).filter(|_| ends_with_scope(cx, listener))?;
        reads.iter().copied().chain(copies()).find(|it| is_result_of(cx, scope, *it))
    })
}

/// The uses of the variables that keep a value, or something made from it.
fn copies_of<'a>(cx: &Context<'a>, value: Node<'a>) -> Vec<Node<'a>> {
    let holder =
        widened(cx, value).parent().filter(|it| matches!(it.kind(), Kind::Let | Kind::Assign));
    let target = holder.and_then(|it| it.child(Slot::Target)).filter(|it| !it.contains(value));
    let variables = target.into_iter().flat_map(Node::subtree).filter_map(|it| {
        if it.is(Kind::Bind) { Some(it) } else { it.declaration().filter(|_| target == Some(it)) }
    });
    let uses = variables.filter(|it| !words().error_variables.has(it.name())).flat_map(Node::uses);
    let later = uses.filter(|it| value.precedes(*it) && it.slot() != Slot::Target);
    later
        .flat_map(|it| [vec![it], cx.step(|| Some(copies_of(cx, it))).unwrap_or_default()].concat())
        .collect()
}

/// The largest expression round a value that only converts it or takes a part of it.
fn widened<'a>(cx: &Context<'a>, value: Node<'a>) -> Node<'a> {
    let last = links_after(value).last().unwrap_or(value);
    let wraps = |it: &Node<'a>| {
        it.is(Kind::Template)
            || it.is(Kind::Call) && cx.callee(*it).is_any(&[Meaning::Same, Meaning::Format])
    };
    last.parent().filter(wraps).map_or(last, |it| widened(cx, it))
}

/// Whether a node comes after a close on the same path, or is in the close's callback.
fn runs_after<'a>(cx: &Context<'a>, close: Node<'a>, node: Node<'a>) -> bool {
    let promise = close.enclosing(Kind::Function).and_then(Node::as_argument);
    let awaited = promise.filter(|it| cx.calls(*it, Meaning::Promise) && !it.contains(node));
    let close = awaited.unwrap_or(close);
    let statement = close.statement();
    let is_direct = statement.enclosing(Kind::Function) == close.enclosing(Kind::Function);
    close.arguments().any(|it| it.contains(node))
        || is_direct
            && close.precedes(node)
            && statement.parent().is_some_and(|it| it.contains(node))
}

fn is_only_shown<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    let shows = [Meaning::Log, Meaning::Fail, Meaning::Assert, Meaning::Expect];
    let parent = widened(cx, value).parent();
    parent.is_some_and(|it| match it.kind() {
        Kind::Call => it.chain().any(|it| it.is(Kind::Call) && cx.callee(it).is_any(&shows)),
        Kind::Binary => it.op().compares(),
        Kind::Let | Kind::Unary | Kind::If => true,
        _ => false,
    })
}

/// Whether a value goes to a function of the project that shows no sign of using the network.
fn is_only_data<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    let look = |it: Node<'a>, route: &Route<'a>| match route.first_call() {
        None => Look::Enter,
        Some(_) if words().network_calls.is_in_any_case(it.called_name()) => Look::Found(()),
        Some(_) => Look::Pass,
    };
    let how = Search { reach: Reach::Product, with_callbacks: true };
    widened(cx, value).as_argument().is_some_and(|call| {
        cx.resolve(call).function().is_some() && cx.search([call], how, look).is_none()
    })
}

/// Whether a listener is only asked for its address, and is closed when its block ends.
fn ends_with_scope<'a>(cx: &Context<'a>, listener: Node<'a>) -> bool {
    let is_deferred = |close: Node| {
        let call = close.enclosing(Kind::Function).and_then(Node::as_argument);
        call.is_some_and(|it| words().deferrals.has(it.called_name()))
    };
    let closes = |name: Node<'a>| close_of(cx, name).is_some_and(is_deferred);
    let sets_up = |name: Node<'a>| {
        name.as_receiver().is_some_and(|it| words().socket_settings.starts(it.called_name()))
    };
    listener.uses().all(|it| address_read(cx, it).is_some() || closes(it) || sets_up(it))
        && (cx.traits.drops_values || listener.uses().any(closes))
}

fn is_result_of<'a>(cx: &Context<'a>, block: Node<'a>, value: Node<'a>) -> bool {
    let whole = widened(cx, value);
    let whole = whole.parent_if(Kind::Array).unwrap_or(whole);
    whole.slot() == Slot::Tail && whole.parent() == Some(block)
        || whole.parent_if(Kind::Return).is_some()
            && whole.enclosing(Kind::Function) == block.enclosing(Kind::Function)
}

/// The members, calls and awaits that a chain applies to a node, in order.
fn links_after(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let links = std::iter::successors(Some(node), |it| {
        it.parent().filter(|parent| parent.chain().nth(1) == Some(*it))
    });
    links.skip(1)
}

/// The variable that holds what a call binds: the one that it is stored in, or else called on.
fn listener_of(bind: Node<'_>) -> Option<Node<'_>> {
    let stored = || {
        let holder = links_after(bind).last().unwrap_or(bind).parent_if(Kind::Let)?;
        holder.child(Slot::Target)?.subtree().find(|it| it.is(Kind::Bind))
    };
    stored()
        .or_else(|| bind.receiver()?.declaration().filter(|it| it.parent_if(Kind::Let).is_some()))
}
