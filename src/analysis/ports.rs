//! Ports that test code chooses, and whether they reach something that binds.

use rustc_hash::FxHashSet;

use super::Analysis;
use super::values::{Env, Route, Value, Values};
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::vocabulary::Meaning;

/// How many calls deep a port is followed.
const DEEPEST: usize = 6;
/// A bare number below this is not taken for a port until it is seen at a bind.
const FIRST_UNPRIVILEGED: u16 = 1024;

pub(crate) struct FixedPort<'a> {
    pub port: u16,
    /// Where the number is written.
    pub origin: Node<'a>,
    /// The call that binds it.
    pub bind: Node<'a>,
}

impl<'a> Analysis<'a> {
    /// The fixed port that a call binds, itself or through the function that it calls.
    pub(crate) fn fixed_port(&self, call: Node<'a>) -> Option<FixedPort<'a>> {
        let callee = self.callee(call);
        if callee.is_for_testing() || self.is_mocked(&callee.path) {
            return None;
        }
        self.bound_by(call, &Route::default(), &mut FxHashSet::default())
    }

    /// The fixed port in an option such as `opts.Port = 4222`, if the options go on to something that starts a server.
    pub(crate) fn fixed_port_option(&self, option: Node<'a>) -> Option<FixedPort<'a>> {
        let target = if option.is(Kind::Assign) { option.child(Slot::Target)? } else { option };
        let value =
            option.value().filter(|_| target.name().ends_with("Port") && !target.is(Kind::Name))?;
        let (port, origin) = self.port_in(&self.deep, &self.deep.of(value), 0)?;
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
            .filter_map(Node::as_argument)
            .find_map(|call| self.start_after(call, 0))?;
        Some(FixedPort { port, origin, bind })
    }

    /// Where a call starts a server, or where the server that it makes is started.
    fn start_after(&self, call: Node<'a>, depth: usize) -> Option<Node<'a>> {
        let made = call
            .parent_if(Kind::Let)
            .and_then(|it| it.subtree().find(|it| it.is(Kind::Bind)))
            .filter(|_| depth == 0);
        let mut direct =
            made.into_iter().flat_map(Node::uses).filter_map(Node::as_receiver).chain([call]);
        let within = || {
            let helper = self.callee(call).function().filter(|_| depth < 3)?;
            helper
                .subtree()
                .filter(|it| it.is(Kind::Call))
                .find_map(|it| self.start_after(it, depth + 1))
        };
        direct.find(|it| self.calls(*it, Meaning::Start)).or_else(within)
    }

    fn bound_by(
        &self,
        call: Node<'a>,
        route: &Route<'a>,
        seen: &mut FxHashSet<Node<'a>>,
    ) -> Option<FixedPort<'a>> {
        let direct = self.given_port(call, route);
        if direct.is_none() && !self.hands_on_port(call, route) {
            return None;
        }
        let Some(function) = self.deep.function_run_by(call) else {
            let (port, origin) = direct.filter(|it| !self.is_helpers_choice(call, it.1, route))?;
            return Some(FixedPort { port, origin, bind: call });
        };
        if route.functions().count() >= DEEPEST || !seen.insert(function) {
            return None;
        }
        let route = route.then(&Route::default().behind(call, function));
        let mut calls = function.subtree().filter(|it| it.is(Kind::Call));
        calls.find_map(|inner| self.bound_by(inner, &route, seen))
    }

    /// The fixed port that a bind is given, or that a helper gives to a program that it starts.
    fn given_port(&self, call: Node<'a>, route: &Route<'a>) -> Option<(u16, Node<'a>)> {
        let callee = self.callee(call);
        if self.can_be_called_off(call, route) {
            None
        } else if callee.is(Meaning::Bind) {
            self.port_operand(call, &route.env()).or_else(|| self.default_port(call, route))
        } else if callee.is(Meaning::ProgramArgument) && route.first_call().is_some() {
            self.port_operand(call, &route.env())
        } else {
            None
        }
    }

    /// A bind that is given an abort signal may never happen.
    fn can_be_called_off(&self, call: Node<'a>, route: &Route<'a>) -> bool {
        let options = || self.values.within(call.argument(0)?, &route.env()).node_if(Kind::Object);
        self.calls(call, Meaning::Bind)
            && options().is_some_and(|it| it.children().any(|option| option.name() == "signal"))
    }

    fn port_operand(&self, call: Node<'a>, env: &Env<'a>) -> Option<(u16, Node<'a>)> {
        let operand = match self.callee(call).row(Meaning::Bind) {
            Some(row) => self.deep.operand(call, row, env),
            None => self.deep.within(named_port(call)?, env),
        };
        self.port_in(&self.deep, &operand, 0)
    }

    /// A port that a helper chooses itself is that helper's finding, not its caller's.
    fn is_helpers_choice(&self, bind: Node<'a>, origin: Node<'a>, route: &Route<'a>) -> bool {
        route.functions().any(|it| it.contains(origin))
            || route.first_call().is_some() && self.port_operand(bind, &Env::EMPTY).is_some()
    }

    /// Whether an argument may hold the test's port. This is asked before product code is read.
    fn hands_on_port(&self, call: Node<'a>, route: &Route<'a>) -> bool {
        let env = route.env();
        let helper = route.functions().last();
        call.arguments()
            .filter(|it| !matches!(it.kind(), Kind::Function | Kind::Bool | Kind::Null))
            .filter(|it| {
                !it.is_literal()
                    || it.name().len() > 3
                        && it.name().ends_with(|last: char| last.is_ascii_digit())
            })
            .filter(|it| helper.is_none_or(|helper| uses_variable_of(*it, helper)))
            .any(|it| self.carries_port(&self.values.within(it, &env), 0))
    }

    /// `function start(port = 3000) { server.listen(port) }`.
    fn default_port(&self, bind: Node<'a>, route: &Route<'a>) -> Option<(u16, Node<'a>)> {
        let param = bind
            .argument(0)
            .filter(|_| route.first_call().is_none())?
            .declaration()?
            .parent_if(Kind::Param)?;
        self.port_in(&self.deep, &self.deep.of(param.child(Slot::Default)?), 0)
    }

    /// Whether a value is a likely port, or an object that holds one.
    fn carries_port(&self, value: &Value<'a>, depth: u32) -> bool {
        match value {
            Value::Node(object, env) if object.is(Kind::Object) => {
                let is_nested =
                    |it: &Node<'a>| depth < 2 && it.value().is_some_and(|it| it.is(Kind::Object));
                let parts = object.children().filter(|it| {
                    it.is(Kind::Spread) && depth < 2 || names_address(*it) || is_nested(it)
                });
                parts
                    .filter_map(Node::value)
                    .any(|it| self.carries_port(&self.values.within(it, env), depth + 1))
            }
            _ => self
                .port_in(&self.values, value, 0)
                .is_some_and(|(port, _)| port >= FIRST_UNPRIVILEGED),
        }
    }

    /// The non-zero port in a number or an address, unless the system assigned it.
    fn port_in(
        &self,
        values: &Values<'a>,
        value: &Value<'a>,
        depth: u32,
    ) -> Option<(u16, Node<'a>)> {
        let Value::Node(node, env) = value else { return None };
        let node = *node;
        let inner = |it: Option<Node<'a>>| {
            self.port_in(values, &values.within(it.filter(|_| depth < 8)?, env), depth + 1)
        };
        let base = |it| inner(it).filter(|(port, _)| *port >= FIRST_UNPRIVILEGED);
        let is_environment = |it: Option<Node<'a>>| {
            it.is_some_and(|it| it.subtree().any(|it| self.reads_environment(it)))
        };
        match (node.kind(), node.op()) {
            (Kind::Number | Kind::Text, _) => Some((port_of(node.name())?, node)),
            (Kind::Template, _) => inner(port_part(node)),
            // `("127.0.0.1", 8080)`
            (Kind::Array, _)
                if node.children().count() == 2 && node.file.language != Language::TypeScript =>
            {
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
            (Kind::Function, _) => inner(node.results().next()).filter(|_| depth > 0),
            (Kind::Call, _) => {
                let callee = values.callee(node);
                if callee.is(Meaning::Format) {
                    return inner(formatted_port(node));
                }
                let fallback = node
                    .argument(0)
                    .filter(|_| callee.is(Meaning::Fallback) && is_environment(node.receiver()));
                let counter = node
                    .receiver()
                    .filter(|_| callee.is(Meaning::Fill))
                    .or(node.argument(0).filter(|_| callee.is(Meaning::Collection) && depth > 0));
                inner(fallback).or_else(|| base(counter))
            }
            _ => None,
        }
    }

    fn reads_environment(&self, node: Node<'a>) -> bool {
        let is_table = || match self.values.of(node) {
            Value::Foreign(path, _) => self.vocabulary.find(&path, Meaning::Environment).is_some(),
            _ => false,
        };
        self.calls(node, Meaning::Environment) || node.is(Kind::Member) && is_table()
    }

    /// Whether the file replaces the module that a path starts in, as `vi.mock('node:net')` does.
    pub(super) fn is_mocked(&self, path: &[&str]) -> bool {
        let mocks = |it: Node<'a>| {
            self.calls(it, Meaning::MockModule)
                && it.argument(0).is_some_and(|it| path.first() == Some(&it.name()))
        };
        path.len() > 1
            && self.vocabulary.find(path, Meaning::Bind).is_some()
            && self.file.root().children().any(mocks)
    }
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
    let name = property.name().to_lowercase();
    ["port", "addr", "listen", "bind"].iter().any(|word| name.contains(word))
}

fn uses_variable_of(expression: Node, function: Node) -> bool {
    expression.own_nodes().take(60).filter_map(Node::declaration).any(|it| function.contains(it))
}

/// What the code itself calls a port, among the arguments for a program.
fn named_port(call: Node<'_>) -> Option<Node<'_>> {
    call.arguments().flat_map(Node::subtree).find(|it| {
        matches!(it.kind(), Kind::Name | Kind::Member)
            && it.as_callee().is_none()
            && it.name().to_lowercase().split('_').any(|word| word == "port")
    })
}
