//! Ports that test code chooses, and whether they reach something that binds.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::semantics::{Env, Look, Reach, Route, Search, Value, Values};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "hardcoded-port",
    summary: "another test, another run or another program may hold the port",
    doc: include_str!("../../rules/hardcoded-port/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let calls = cx.nodes(Kind::Call).map(|it| (it, fixed_port(cx, it)));
    let options = cx
        .nodes(Kind::Assign)
        .chain(cx.nodes(Kind::Property))
        .map(|it| (it, fixed_port_option(cx, it)));
    let reports = calls.chain(options).filter_map(|(call, fixed)| {
        let fixed = fixed?;
        let report = Report::new(
            call,
            format!("the fixed port {} is bound", fixed.port),
            "bind port 0, and ask the listener which port it was given",
        );
        Some(
            report
                .at_last_link()
                .see(fixed.origin.place(), "the port is chosen here")
                .see(fixed.bind.place(), "it is bound here"),
        )
    });
    reports.collect()
}

/// A bare number below this is not taken for a port until it is seen at a bind.
const FIRST_UNPRIVILEGED: u16 = 1024;

struct FixedPort<'a> {
    port: u16,
    /// Where the number is written.
    origin: Node<'a>,
    /// The call that binds it.
    bind: Node<'a>,
}

/// The fixed port that a call binds, itself or through the function that it calls.
fn fixed_port<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<FixedPort<'a>> {
    let callee = cx.callee(call);
    let has_no_port = || !callee.is(Meaning::Bind) && !call.arguments().any(may_hold_port);
    if callee.is_for_testing() || has_no_port() {
        return None;
    }
    let look = |node: Node<'a>, route: &Route<'a>| {
        if !node.is(Kind::Call) {
            return Look::Pass;
        }
        match given_port(cx, node, route) {
            Some(_) if cx.function_run_by(node, Reach::Product).is_some() => Look::Enter,
            Some((port, origin)) if !is_helpers_choice(cx, node, origin, route) => {
                Look::Found(FixedPort { port, origin, bind: node })
            }
            None if hands_on_port(cx, node, route) => Look::Enter,
            _ => Look::Pass,
        }
    };
    Some(cx.search([call], Search { reach: Reach::Product, with_callbacks: true }, look)?.0)
}

pub(super) fn binds_fixed_port<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    fixed_port(cx, call).is_some()
}

/// The fixed port in an option such as `opts.Port = 4222`, if the options go on to something that starts a server.
fn fixed_port_option<'a>(cx: &Context<'a>, option: Node<'a>) -> Option<FixedPort<'a>> {
    let target = if option.is(Kind::Assign) { option.child(Slot::Target)? } else { option };
    let value = option
        .value()
        .filter(|_| words().port_option_endings.ends(target.name()) && !target.is(Kind::Name))?;
    let (port, origin) = port_in(cx, &cx.deep, &cx.eval(value))?;
    let literal = option
        .outwards()
        .take_while(|it| matches!(it.kind(), Kind::Property | Kind::Object))
        .last();
    let variable = match literal {
        Some(literal) => literal.parent_if(Kind::Let).and_then(|it| it.child(Slot::Target)),
        None => target.chain().last()?.declaration(),
    };
    let later = variable.into_iter().flat_map(Node::uses).filter(|it| option.precedes(*it));
    let bind = literal
        .into_iter()
        .chain(later)
        .filter_map(|it| cx.where_used(it).as_argument())
        .find_map(|call| start_after(cx, call))?;
    Some(FixedPort { port, origin, bind })
}

/// Where a call starts a server, or where the server that it makes is started.
fn start_after<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let made = call.parent_if(Kind::Let).and_then(|it| it.subtree().find(|it| it.is(Kind::Bind)));
    let starts = |it: Node<'a>| cx.calls(it, Meaning::Start);
    let mut direct =
        made.into_iter().flat_map(Node::uses).filter_map(Node::as_receiver).chain([call]);
    direct.find(|it| starts(*it)).or_else(|| cx.runs(cx.callee(call).function()?, starts))
}

/// The fixed port that a bind is given, or that a helper gives to a program that it starts.
fn given_port<'a>(cx: &Context<'a>, call: Node<'a>, route: &Route<'a>) -> Option<(u16, Node<'a>)> {
    let callee = cx.callee(call);
    if can_be_called_off(cx, call, route) {
        None
    } else if callee.is(Meaning::Bind) {
        port_operand(cx, call, &route.env()).or_else(|| default_port(cx, call, route))
    } else if callee.is(Meaning::ProgramArgument) && route.first_call().is_some() {
        port_operand(cx, call, &route.env())
    } else {
        None
    }
}

/// A bind that is given an abort signal may never happen.
fn can_be_called_off<'a>(cx: &Context<'a>, call: Node<'a>, route: &Route<'a>) -> bool {
    let options = || cx.values.within(call.argument(0)?, &route.env()).node_if(Kind::Object);
    cx.calls(call, Meaning::Bind)
        && options()
            .is_some_and(|it| it.children().any(|option| words().abort_options.has(option.name())))
}

fn port_operand<'a>(cx: &Context<'a>, call: Node<'a>, env: &Env<'a>) -> Option<(u16, Node<'a>)> {
    let operand = match cx.callee(call).row(Meaning::Bind) {
        Some(row) => cx.deep.operand(call, row, env),
        None => cx.deep.within(named_port(call)?, env),
    };
    port_in(cx, &cx.deep, &operand)
}

/// A port that a helper chooses itself is that helper's finding, not its caller's.
fn is_helpers_choice<'a>(
    cx: &Context<'a>,
    bind: Node<'a>,
    origin: Node<'a>,
    route: &Route<'a>,
) -> bool {
    route.functions().any(|it| it.contains(origin))
        || route.first_call().is_some() && port_operand(cx, bind, &Env::EMPTY).is_some()
}

/// Whether an argument may hold the test's port. This is asked before product code is read.
fn hands_on_port<'a>(cx: &Context<'a>, call: Node<'a>, route: &Route<'a>) -> bool {
    let env = route.env();
    let helper = route.innermost();
    call.arguments()
        .filter(|it| may_hold_port(*it))
        .filter(|it| helper.is_none_or(|helper| uses_variable_of(*it, helper)))
        .any(|it| carries_port(cx, &cx.values.within(it, &env)))
}

fn may_hold_port(argument: Node) -> bool {
    let text = argument.name();
    match argument.kind() {
        Kind::Function | Kind::Bool | Kind::Null | Kind::This => false,
        _ => {
            !argument.is_literal()
                || text.len() > 3 && text.ends_with(|it: char| it.is_ascii_digit())
        }
    }
}

/// `function start(port = 3000) { server.listen(port) }`.
fn default_port<'a>(
    cx: &Context<'a>,
    bind: Node<'a>,
    route: &Route<'a>,
) -> Option<(u16, Node<'a>)> {
    let param = bind
        .argument(0)
        .filter(|_| route.first_call().is_none())?
        .declaration()?
        .parent_if(Kind::Param)?;
    port_in(cx, &cx.deep, &cx.eval(param.child(Slot::Default)?))
}

/// Whether a value is a likely port, or an object that holds one.
fn carries_port<'a>(cx: &Context<'a>, value: &Value<'a>) -> bool {
    match value {
        Value::Node(object, env) if object.is(Kind::Object) => {
            let is_nested = |it: &Node<'a>| it.value().is_some_and(|it| it.is(Kind::Object));
            let parts = object
                .children()
                .filter(|it| it.is(Kind::Spread) || names_address(*it) || is_nested(it));
            parts.filter_map(Node::value).any(|it| {
                cx.step(|| carries_port(cx, &cx.values.within(it, env)).then_some(())).is_some()
            })
        }
        _ => port_in(cx, &cx.values, value).is_some_and(|(port, _)| port >= FIRST_UNPRIVILEGED),
    }
}

/// The non-zero port in a number or an address, unless the system assigned it.
fn port_in<'a>(
    cx: &Context<'a>,
    values: &Values<'a>,
    value: &Value<'a>,
) -> Option<(u16, Node<'a>)> {
    let Value::Node(node, env) = value else { return None };
    let node = *node;
    let inner = |it: Option<Node<'a>>| cx.step(|| port_in(cx, values, &values.within(it?, env)));
    let base = |it| inner(it).filter(|(port, _)| *port >= FIRST_UNPRIVILEGED);
    let is_environment = |it: Option<Node<'a>>| {
        it.is_some_and(|it| it.subtree().any(|it| reads_environment(cx, it)))
    };
    match (node.kind(), node.op()) {
        (Kind::Number | Kind::Text, _) => Some((port_of(node.name())?, node)),
        (Kind::Template, _) => inner(port_part(node)),
        // `("127.0.0.1", 8080)`
        (Kind::Array, _) if node.children().count() == 2 && cx.traits.has_tuples => {
            inner(node.children().last())
        }
        (Kind::Binary, Op::Add) => {
            base(node.child(Slot::Right)).or_else(|| base(node.child(Slot::Left)))
        }
        (Kind::Binary, Op::Or | Op::Coalesce) if is_environment(node.child(Slot::Left)) => {
            inner(node.child(Slot::Right))
        }
        (Kind::Assign, Op::Add) => base(node.child(Slot::Target)),
        (Kind::Bind, _) if only_counts(node) => base(node.parent()?.value()),

        (Kind::Call, _) => {
            let callee = values.callee(node);
            if callee.is(Meaning::Format) {
                return inner(formatted_port(node));
            }
            let fallback = node
                .argument(0)
                .filter(|_| callee.is(Meaning::Fallback) && is_environment(node.receiver()));
            let counter = node.receiver().filter(|_| callee.is(Meaning::Fill)).and_then(|it| {
                let made = values
                    .within(it, env)
                    .node()
                    .filter(|it| it.is(Kind::Call) && values.means(*it, Meaning::Collection));
                made.map_or(Some(it), |it| it.argument(0))
            });
            // What stands in for a missing value may be worked out only when it is needed.
            let fallback = fallback
                .map(|it| it.results().next().filter(|_| it.is(Kind::Function)).unwrap_or(it));
            inner(fallback).or_else(|| base(counter))
        }
        _ => None,
    }
}

fn reads_environment<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_table = || match cx.values.of(node) {
        Value::Foreign(path, _) => cx.vocabulary.find(&path, Meaning::Environment).is_some(),
        _ => false,
    };
    cx.calls(node, Meaning::Environment) || node.is(Kind::Member) && is_table()
}

/// The port in `8080`, `:8080` or `localhost:8080`.
fn port_of(text: &str) -> Option<u16> {
    text.rsplit(':')
        .next()?
        .replace('_', "")
        .parse()
        .ok()
        .filter(|port| *port != 0 && !text.contains("://"))
}

/// The part of a template that stands where an address has its port.
fn port_part(template: Node<'_>) -> Option<Node<'_>> {
    let parts: Vec<_> =
        template.children().filter(|it| !it.name().is_empty() || !it.is(Kind::Text)).collect();
    match parts[..] {
        [.., last] if last.is(Kind::Text) && last.name().contains(':') => Some(last),
        [.., before, last] if before.name().ends_with(':') => Some(last),
        [only] => Some(only),
        _ => None,
    }
}

/// The argument of a formatting call that ends the address.
fn formatted_port(call: Node<'_>) -> Option<Node<'_>> {
    let pattern = call.argument(0)?;
    let ends_in_placeholder = pattern
        .text()
        .trim_end_matches('"')
        .trim_end_matches(['d', 's', 'v'])
        .ends_with(['}', '%']);
    if ends_in_placeholder { call.arguments().last() } else { Some(pattern) }
}

/// Whether a variable is only ever stepped, and never given a new value.
fn only_counts(bind: Node) -> bool {
    let mut writes = bind.uses().filter(|it| it.slot() == Slot::Target);
    writes.all(|it| it.parent().is_some_and(|it| it.op() != Op::None))
}

fn names_address(property: Node) -> bool {
    words().addresses.is_in_any_case(property.name())
}

fn uses_variable_of(expression: Node, function: Node) -> bool {
    expression.own_nodes().filter_map(Node::declaration).any(|it| function.contains(it))
}

/// What the code itself calls a port, among the arguments for a program.
fn named_port(call: Node<'_>) -> Option<Node<'_>> {
    call.arguments().flat_map(Node::subtree).find(|it| {
        matches!(it.kind(), Kind::Name | Kind::Member)
            && it.as_callee().is_none()
            && it.name().split('_').any(|word| words().ports.has_any_case(word))
    })
}
