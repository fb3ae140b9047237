//! The port in a value, unless the system assigned it.

use crate::model::{Kind, Node, Op, Slot};
use crate::rules::Context;
use crate::semantics::{Env, FEW, Value, Values};
use crate::vocabulary::{Meaning, words};

/// A number below this is not taken for a port until it is seen at a bind.
const FIRST_UNPRIVILEGED: u16 = 1024;

#[derive(Clone, Copy)]
pub(super) struct Port<'a> {
    pub number: u16,
    /// Where it is written.
    pub origin: Node<'a>,
}

impl Port<'_> {
    pub(super) fn is_likely(&self) -> bool {
        self.number >= FIRST_UNPRIVILEGED
    }
}

pub(super) fn port_in<'a>(
    cx: &Context<'a>,
    values: &Values<'a>,
    value: &Value<'a>,
) -> Option<Port<'a>> {
    let Value::Node(node, env) = value else { return None };
    let node = *node;
    let inner = |it: Option<Node<'a>>| cx.step(|| port_in(cx, values, &values.within(it?, env)));
    let likely = |it: Node<'a>| inner(Some(it)).filter(Port::is_likely);
    let is_environment =
        |it: Option<Node<'a>>| it.is_some_and(|it| it.subtree().any(|it| cx.reads_environment(it)));
    // Where there is a choice, each way that does not fail must give one.
    let every = |ways: &mut dyn Iterator<Item = Node<'a>>| {
        let mut ports = ways.filter(|it| !cx.only_fails(*it)).take(FEW).map(likely);
        let first = ports.next()??;
        ports.all(|it| it.is_some()).then_some(first)
    };
    match (node.kind(), node.op()) {
        (Kind::Number | Kind::Text, _) => {
            Some(Port { number: port_of(node.name())?, origin: node })
        }
        // `("127.0.0.1", 8080)`
        (Kind::Array, _) if node.children().count() == 2 && cx.traits.has_tuples => {
            inner(node.children().last()).or_else(|| likely(node.children().next()?))
        }
        (Kind::Template | Kind::Array, _) | (Kind::Binary, Op::Add) => {
            node.children().take(FEW).find_map(likely)
        }
        (Kind::Binary, Op::Or | Op::Coalesce) if is_environment(node.child(Slot::Left)) => {
            inner(node.child(Slot::Right))
        }
        (Kind::If, _) => every(&mut node.all(Slot::Then).chain(node.all(Slot::Else))),
        (Kind::Match, _) => every(&mut node.children().filter_map(|arm| arm.child(Slot::Body))),
        (Kind::Assign, Op::Add) => likely(node.child(Slot::Target)?),
        // A counter, which may be stepped in any way.
        (Kind::Bind, _) => {
            let writes =
                node.uses().filter(|it| it.slot() == Slot::Target).filter_map(Node::parent);
            let set = writes.filter(|it| it.op() == Op::None).chain(node.parent());
            let is_start = |it: &Node<'a>| it.subtree().all(|it| it.declaration() != Some(node));
            every(&mut set.filter_map(Node::value).filter(is_start))
        }
        (Kind::Call, _) => port_from_call(cx, values, node, env),
        _ => None,
    }
}

fn port_from_call<'a>(
    cx: &Context<'a>,
    values: &Values<'a>,
    call: Node<'a>,
    env: &Env<'a>,
) -> Option<Port<'a>> {
    let inner = |it: Node<'a>| cx.step(|| port_in(cx, values, &values.within(it, env)));
    let likely = |it: Node<'a>| inner(it).filter(Port::is_likely);
    let callee = values.callee(call);
    if callee.is(Meaning::Fallback) {
        call.receiver()?.subtree().find(|it| cx.reads_environment(*it))?;
        // What stands in for a missing value may be worked out only when it is needed.
        let fallback = call.argument(0)?;
        inner(fallback.results().next().filter(|_| fallback.is(Kind::Function)).unwrap_or(fallback))
    } else if callee.is(Meaning::Fill) {
        let counter = call.receiver()?;
        let made = values.within(counter, env).node_if(Kind::Call);
        likely(
            made.filter(|it| values.means(*it, Meaning::Collection))
                .map_or(Some(counter), |it| it.argument(0))?,
        )
    } else if callee.is(Meaning::Random) {
        // The lower end of a range.
        let first = call.argument(0)?;
        likely(
            first
                .child(Slot::Left)
                .filter(|_| first.op() == Op::Range)
                .or(call.argument(1).and(Some(first)))?,
        )
    } else if callee.is(Meaning::Format) || words().list_makers.has(call.called_name()) {
        call.arguments().take(FEW).find_map(likely)
    } else {
        None
    }
}

/// The port in `8080`, `localhost:8080`, `--port=8080` or `/ip4/127.0.0.1/tcp/8080/ws`.
fn port_of(text: &str) -> Option<u16> {
    if !text.contains(|it: char| it.is_ascii_digit())
        || text.contains('\n')
        || words().relayed.is_in(text)
    {
        return None;
    }
    let transports = &words().transports;
    let after_transport = || text.split('/').skip_while(|it| !transports.has(it)).nth(1);
    let digits = match text.split_once("://") {
        Some((scheme, _)) if !transports.ends(scheme) => return None,
        None if text.starts_with('/') => after_transport()?,
        // The end of `::1` is a part of the host.
        _ if text.contains("::") && !text.contains(']') => return None,
        _ => text.rsplit([':', '=']).next()?,
    };
    digits.replace('_', "").parse().ok().filter(|port| *port != 0)
}
