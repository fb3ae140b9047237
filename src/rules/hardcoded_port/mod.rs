//! Ports that test code chooses, and whether they reach something that binds.

mod excuses;
mod numbers;

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::semantics::{Carrier, Env, Look, Reach, Route, Search, Supply, operand};
use crate::vocabulary::{Meaning, words};
use excuses::is_excused;
use numbers::{Port, port_in};

pub(super) const RULE: Rule = Rule {
    id: "hardcoded-port",
    summary: "another test, another run or another program may hold the port",
    doc: include_str!("../../../rules/hardcoded-port/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

/// A port that lies within more fields than this is a part of a server's data, and no setting.
const DEEPEST_OPTION: usize = 3;

/// A port, where test code supplies it, and the call that binds it.
struct Bound<'a> {
    site: Node<'a>,
    port: Port<'a>,
    bind: Node<'a>,
}

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let mut found: Vec<_> =
        cx.calls_to(&[Meaning::Bind]).filter_map(|it| bound_by(cx, it)).collect();
    let likely = |value: &_| port_in(cx, &cx.values, value).filter(Port::is_likely);
    for Supply { site, carrier, found: port } in cx.supplies(&words().addresses, likely) {
        let site = computation_of(port, site).or_else(|| option_before(port, site)).unwrap_or(site);
        // An option is one finding, however many calls pass its object on.
        let is_counted = |it: &Bound<'a>| {
            let is_near = || it.site.enclosing(Kind::Function) == site.enclosing(Kind::Function);
            let is_same_use =
                !carrier.fields.is_empty() || site.contains(it.site) || it.site.contains(site);
            [it.site, it.bind].contains(&site)
                || it.port.origin == port.origin
                    && (!site.is(Kind::Call) || is_same_use && is_near())
        };
        if !found.iter().any(is_counted)
            && let Some(bind) = bind_reached(cx, carrier, port)
            && !found.iter().any(|it| it.site == bind)
            && !is_told_to_dial(cx, &found, &Bound { site, port, bind })
        {
            found.push(Bound { site, port, bind });
        }
    }
    let report = |Bound { site, port, bind }: Bound<'a>| {
        let message = format!("the fixed port {} is bound", port.number);
        Report::new(site, message, "bind port 0, and ask the listener which port it was given")
            .at_last_link()
            .see(port.origin.place(), "the port is chosen here")
            .see(bind.place(), "it is bound here")
    };
    found.into_iter().filter(|it| !is_excused(cx, it.site, it.bind)).map(report).collect()
}

/// A program that is given a port which the same test has just bound is that server's client.
fn is_told_to_dial<'a>(cx: &Context<'a>, found: &[Bound<'a>], given: &Bound<'a>) -> bool {
    let Bound { site, port, bind } = *given;
    let is_launch = |call| cx.calls(call, Meaning::Subprocess);
    let test = |node| cx.outline().runner_of(node).map(|it| it.node);
    let is_server = |it: &Bound<'a>| it.port.origin == port.origin && !is_launch(it.bind);
    is_launch(bind) && found.iter().any(|it| is_server(it) && test(it.site) == test(site))
}

pub(super) fn binds_fixed_port<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    bound_by(cx, call).is_some()
}

/// The fixed port that a library's bind is given. It may be a low one, or come from product code.
fn bound_by<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Bound<'a>> {
    let row = cx.callee(call).row(Meaning::Bind)?;
    // `function start(port = 3000) { server.listen(port) }`
    let default = || {
        let param = call.argument(0)?.declaration()?.parent_if(Kind::Param)?;
        port_in(cx, &cx.deep, &cx.eval(param.child(Slot::Default)?))
    };
    let port = port_in(cx, &cx.deep, &cx.deep.operand(call, row, &Env::EMPTY)).or_else(default)?;
    // `listen(settings.port)` is supplied by that setting.
    let is_read = operand(call, row).is_some_and(|it| it.is(Kind::Member));
    let option =
        port.origin.parent_if(Kind::Property).filter(|it| is_read && it.file.id == cx.file.id);
    Some(Bound { site: option.unwrap_or(call), port, bind: real_bind(cx, call, &Env::EMPTY)? })
}

/// The statement of the same function that holds the base from which a port is worked out.
fn computation_of<'a>(port: Port<'a>, site: Node<'a>) -> Option<Node<'a>> {
    let is_summed = |it: Node| it.parent().is_some_and(|it| it.op() == Op::Add);
    let statement = Some(port.origin.statement())
        .filter(|it| it.is(Kind::Let) && port.origin.is(Kind::Number))?;
    let is_base = match statement.value()? {
        value if value == port.origin => statement.child(Slot::Target)?.uses().all(is_summed),
        value => is_summed(port.origin) && port.origin.parent() == Some(value),
    };
    (is_base && statement.enclosing(Kind::Function)?.contains(site)).then_some(statement)
}

/// The option that holds a port, in settings that the same function makes and then passes on.
fn option_before<'a>(port: Port<'a>, site: Node<'a>) -> Option<Node<'a>> {
    let option = port.origin.parent_if(Kind::Property)?;
    (option.precedes(site) && option.enclosing(Kind::Function)?.contains(site)).then_some(option)
}

/// The call that binds a value, or that gives it to a server's program.
fn bind_reached<'a>(cx: &Context<'a>, start: Carrier<'a>, port: Port<'a>) -> Option<Node<'a>> {
    let holds_port = |it: &Node<'a>| {
        port_in(cx, &cx.values, &cx.values.of(*it)).is_some_and(|it| it.origin == port.origin)
    };
    let list = cx.values.of(start.node).node_if(Kind::Array);
    let given = list.and_then(|it| it.children().find(holds_port)).unwrap_or(start.node);
    cx.onwards(start, Reach::Product, |call, it| {
        let callee = cx.callee(call);
        if callee.rows(Meaning::Bind).any(|row| it.is_operand(call, row)) {
            return real_bind(cx, call, &it.env).map_or(Look::Pass, Look::Found);
        }
        if callee.is_any(&[Meaning::Subprocess, Meaning::ProgramArgument])
            && is_for_listening(cx, call, it, [given, port.origin])
        {
            return Look::Found(call);
        }
        if starts_with_option(cx, call, it) && real_bind(cx, call, &it.env).is_some() {
            return Look::Found(call);
        }
        if callee.is(Meaning::Connect) { Look::Pass } else { Look::Enter }
    })
}

/// Whether test code starts something that was given a port of its own. Inside a large server, the
/// way from there to the bind may be too long to follow.
fn starts_with_option<'a>(cx: &Context<'a>, call: Node<'a>, it: &Carrier<'a>) -> bool {
    let words = words();
    call.receiver() == Some(it.node)
        && words.starters.has_any_case(call.called_name())
        && it.fields.first().is_some_and(|it| words.own_ports.is_word_of(it))
        && it.fields.len() <= DEEPEST_OPTION
        && !it.fields.iter().any(|it| words.dialled.is_word_of(it))
        && cx.is_test_code(call)
        && (call.argument(0).is_none() || cx.function_run_by(call, Reach::Product).is_some())
}

/// A call that has the name of a bind is one, unless the project's code behind it shows otherwise.
fn real_bind<'a>(cx: &Context<'a>, call: Node<'a>, env: &Env<'a>) -> Option<Node<'a>> {
    let look = |node: Node<'a>, route: &Route<'a>| match node.kind() {
        Kind::Call if cx.function_run_by(node, Reach::Product).is_some() => Look::Enter,
        Kind::Call if cx.calls(node, Meaning::Bind) && opens_port(cx, node, &route.env()) => {
            Look::Found(node)
        }
        _ => Look::Pass,
    };
    let how = Search { reach: Reach::Product, with_callbacks: true };
    Some(cx.search([call], how, look).filter(|_| opens_port(cx, call, env))?.0)
}

/// A Unix socket has no port, and a bind that is given an abort signal may never happen.
fn opens_port<'a>(cx: &Context<'a>, bind: Node<'a>, env: &Env<'a>) -> bool {
    let mut given = bind.arguments().take(2).filter_map(|it| cx.deep.within(it, env).node());
    !given.any(|it| match it.kind() {
        Kind::Text => words().unix_networks.starts(it.name()),
        Kind::Object => it.children().any(|option| words().abort_options.has(option.name())),
        _ => false,
    })
}

/// Whether a program is told to listen on a port, going by the flag and by what starts it.
fn is_for_listening<'a>(
    cx: &Context<'a>,
    call: Node<'a>,
    it: &Carrier<'a>,
    written: [Node<'a>; 2],
) -> bool {
    let words = words();
    if written.iter().any(|it| words.durations.is_word_of(flag_before(*it))) {
        return false;
    }
    let single = written
        .into_iter()
        .chain([it.node])
        .chain(it.element)
        .filter(|it| !it.is(Kind::Array) && !it.is(Kind::Object));
    let labels =
        single.flat_map(|it| [it.text(), flag_before(it)]).chain(it.fields.iter().copied());
    let names_server = |call: Node<'a>| {
        call.callee()
            .into_iter()
            .chain(call.arguments())
            .any(|it| words.servers.is_word_of(it.text()))
    };
    let is_launcher = it.env.calls().next().is_some() && cx.calls(call, Meaning::ProgramArgument);
    labels
        .clone()
        .any(|it| words.listening.is_word_of(it) || is_launcher && words.own_ports.is_word_of(it))
        || labels.clone().any(|it| words.port_flags.is_word_of(it))
            && it.env.calls().chain([call]).any(names_server)
}

/// The text before a value in a list of arguments.
fn flag_before(value: Node<'_>) -> &str {
    // `"--port", String(port)` and `arg("--port").arg(port)`
    let alone_in = value.as_argument().filter(|it| it.argument(1).is_none());
    if let Some(flag) = alone_in.and_then(|it| it.receiver()?.arguments().last()) {
        return flag.name();
    }
    let value = alone_in.unwrap_or(value);
    let before =
        value.parent().into_iter().flat_map(Node::children).take_while(|it| *it != value).last();
    before.filter(|it| it.is(Kind::Text) && !it.name().contains(['=', '.'])).map_or("", Node::name)
}
