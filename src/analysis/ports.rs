//! Ports that test code chooses, and whether they reach something that binds.

use rustc_hash::FxHashSet;

use super::Analysis;
use super::values::{Env, Route, Value, Values};
use crate::model::{Kind, Node, Op, Slot};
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
        if !callee.is(Meaning::Bind) && callee.has_meaning() || self.is_mocked(&callee.path) {
            return None;
        }
        self.bound_by(call, &Route::default(), &mut FxHashSet::default())
    }

    fn bound_by(
        &self,
        call: Node<'a>,
        route: &Route<'a>,
        seen: &mut FxHashSet<Node<'a>>,
    ) -> Option<FixedPort<'a>> {
        let env = route.env();
        let callee = self.callee(call);
        // A port that a helper chooses itself is that helper's finding, not its caller's.
        let supplied = |found: &(u16, Node<'a>)| !route.functions().any(|it| it.contains(found.1));
        let row = callee.row(Meaning::Bind).or_else(|| {
            callee
                .row(Meaning::ProgramArgument)
                .filter(|_| route.first_call().is_some() && passes_port(call))
        });
        let direct = row.and_then(|row| {
            self.port_in(&self.deep, &self.deep.operand(call, row, &env), 0)
                .or_else(|| self.default_port(call, route))
        });
        let is_carried = |argument: Node<'a>| {
            let is_from_caller = |it: Node<'a>| {
                it.declaration().is_some_and(|it| {
                    route.functions().last().is_some_and(|function| function.contains(it))
                })
            };
            (route.first_call().is_none() || argument.own_nodes().take(60).any(is_from_caller))
                && self.carries_port(&self.values.within(argument, &env), 0)
        };
        if direct.is_none() && !call.arguments().any(|it| !it.is(Kind::Function) && is_carried(it))
        {
            return None;
        }
        match self.deep.callee(call).function() {
            Some(function) if route.functions().count() < DEEPEST && seen.insert(function) => {
                let route = route.then(&Route::default().behind(call, function));
                function
                    .subtree()
                    .filter(|it| it.is(Kind::Call))
                    .find_map(|inner| self.bound_by(inner, &route, seen))
            }
            Some(_) => None,
            None => {
                let is_own_choice = |row| {
                    route.first_call().is_some()
                        && self
                            .port_in(&self.deep, &self.deep.operand(call, row, &Env::EMPTY), 0)
                            .is_some()
                };
                let (port, origin) =
                    direct.filter(|found| supplied(found) && !row.is_some_and(is_own_choice))?;
                Some(FixedPort { port, origin, bind: call })
            }
        }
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
                let names_address = |it: &Node<'a>| {
                    ["port", "addr", "listen", "bind"]
                        .iter()
                        .any(|word| it.name().to_lowercase().contains(word))
                };
                let parts = object.children().filter(|it| {
                    it.is(Kind::Spread) && depth < 2 || names_address(it) || is_nested(it)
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
            (Kind::Template, _) => {
                let parts: Vec<_> = node
                    .children()
                    .filter(|it| !it.name().is_empty() || !it.is(Kind::Text))
                    .collect();
                match parts[..] {
                    [.., last] if last.is(Kind::Text) && last.name().contains(':') => {
                        inner(Some(last))
                    }
                    [.., before, last] if before.name().ends_with(':') => inner(Some(last)),
                    [only] => inner(Some(only)),
                    _ => None,
                }
            }
            // `("127.0.0.1", 8080)`
            (Kind::Array, _)
                if node.children().count() == 2
                    && node.file.language != crate::model::Language::TypeScript =>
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
            (Kind::Bind, _)
                if node.uses().all(|it| {
                    it.slot() != Slot::Target || it.parent().is_some_and(|it| it.op() != Op::None)
                }) =>
            {
                base(node.parent()?.value())
            }
            (Kind::Function, _) => inner(node.results().next()).filter(|_| depth > 0),
            (Kind::Call, _) => {
                let callee = values.callee(node);
                if callee.is(Meaning::Format) {
                    let ends_in_placeholder =
                        node.argument(0)?.text().trim_end_matches('"').ends_with(":{}");
                    return inner(if ends_in_placeholder {
                        node.arguments().last()
                    } else {
                        node.argument(0)
                    });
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
        let is_table = || matches!(self.values.of(node), Value::Foreign(path, _) if self.vocabulary.find(&path, Meaning::Environment).is_some());
        self.calls(node, Meaning::Environment) || node.is(Kind::Member) && is_table()
    }

    /// Whether the file replaces the module that a path starts in, as `vi.mock('node:net')` does.
    fn is_mocked(&self, path: &[&str]) -> bool {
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

/// Whether a program is given something that the code itself calls a port.
fn passes_port(call: Node) -> bool {
    call.arguments().flat_map(Node::subtree).any(|it| {
        it.is(Kind::Name) && it.name().to_lowercase().split('_').any(|word| word == "port")
    })
}
