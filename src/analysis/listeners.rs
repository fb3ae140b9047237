//! The end of a listener's life: a port that is given back, and a close that nothing waits for.

use super::Analysis;
use crate::model::{Kind, Language, Node, Slot};
use crate::vocabulary::Meaning;

/// A call with one of these in its name may bind a port or connect to it.
const NETWORK_WORDS: [&str; 9] =
    ["listen", "bind", "dial", "connect", "serve", "start", "spawn", "fetch", "client"];

pub(crate) struct ReleasedPort<'a> {
    pub bind: Node<'a>,
    /// Where the number is used or handed on once the listener is closed.
    pub used: Node<'a>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn released_port(&self, bind: Node<'a>) -> Option<ReleasedPort<'a>> {
        let is_unix_socket = || bind.argument(0).is_some_and(|it| it.name().starts_with("unix"));
        if !self.calls(bind, Meaning::Bind) || is_unix_socket() {
            return None;
        }
        let used = match self.address_read(bind) {
            // Rust drops a listener that no variable holds.
            Some(read) => Some(read).filter(|_| bind.file.language == Language::Rust),
            None => self.use_after_release(listener_of(bind)?),
        }?;
        self.fixed_port(bind).is_none().then_some(ReleasedPort { bind, used })
    }

    /// The call that asks this listener for its address.
    fn address_read(&self, listener: Node<'a>) -> Option<Node<'a>> {
        links_after(listener).find(|it| self.calls(*it, Meaning::Address))
    }

    fn close_of(&self, listener: Node<'a>) -> Option<Node<'a>> {
        let call = listener.as_receiver().or(listener.as_argument());
        call.filter(|it| self.calls(*it, Meaning::Close))
    }

    fn use_after_release(&self, listener: Node<'a>) -> Option<Node<'a>> {
        let reads: Vec<_> = listener.uses().filter_map(|it| self.address_read(it)).collect();
        let copies = || reads.iter().flat_map(|it| self.copies_of(*it, 2));
        let mut closes = listener.uses().filter_map(|it| self.close_of(it));
        let after_close = closes.find_map(|close| {
            copies().find(|it| {
                self.runs_after(close, *it) && !self.is_only_shown(*it) && !self.is_only_data(*it)
            })
        });
        after_close.or_else(|| {
            let scope =
                listener.enclosing(Kind::Block).filter(|_| self.ends_with_scope(listener))?;
            reads.iter().copied().chain(copies()).find(|it| self.is_result_of(scope, *it))
        })
    }

    /// The uses of the variables that keep a value, or something made from it.
    fn copies_of(&self, value: Node<'a>, hops: u32) -> Vec<Node<'a>> {
        let holder = self
            .widened(value)
            .parent()
            .filter(|it| hops > 0 && matches!(it.kind(), Kind::Let | Kind::Assign));
        let target = holder.and_then(|it| it.child(Slot::Target)).filter(|it| !it.contains(value));
        let variables = target.into_iter().flat_map(Node::subtree).filter_map(|it| {
            if it.is(Kind::Bind) {
                Some(it)
            } else {
                it.declaration().filter(|_| target == Some(it))
            }
        });
        let uses = variables.filter(|it| it.name() != "err").flat_map(Node::uses);
        let later = uses.filter(|it| value.precedes(*it) && it.slot() != Slot::Target);
        later.flat_map(|it| [vec![it], self.copies_of(it, hops - 1)].concat()).collect()
    }

    /// The largest expression round a value that only converts it or takes a part of it.
    fn widened(&self, value: Node<'a>) -> Node<'a> {
        let last = links_after(value).last().unwrap_or(value);
        let wraps = |it: &Node<'a>| {
            it.is(Kind::Template)
                || it.is(Kind::Call) && self.callee(*it).is_any(&[Meaning::Same, Meaning::Format])
        };
        last.parent().filter(wraps).map_or(last, |it| self.widened(it))
    }

    /// Whether a node comes after a close on the same path, or is in the close's callback.
    fn runs_after(&self, close: Node<'a>, node: Node<'a>) -> bool {
        let promise = close.enclosing(Kind::Function).and_then(Node::as_argument);
        let awaited = promise.filter(|it| self.calls(*it, Meaning::Promise) && !it.contains(node));
        let close = awaited.unwrap_or(close);
        let statement = close.statement();
        let is_direct = statement.enclosing(Kind::Function) == close.enclosing(Kind::Function);
        close.arguments().any(|it| it.contains(node))
            || is_direct
                && close.precedes(node)
                && statement.parent().is_some_and(|it| it.contains(node))
    }

    fn is_only_shown(&self, value: Node<'a>) -> bool {
        let shows = [Meaning::Log, Meaning::Fail, Meaning::Assert, Meaning::Expect];
        let parent = self.widened(value).parent();
        parent.is_some_and(|it| match it.kind() {
            Kind::Call => it.chain().any(|it| it.is(Kind::Call) && self.callee(it).is_any(&shows)),
            Kind::Binary => it.op().compares(),
            Kind::Let | Kind::Unary | Kind::If => true,
            _ => false,
        })
    }

    /// Whether a value goes to a function of the project that shows no sign of using the network.
    fn is_only_data(&self, value: Node<'a>) -> bool {
        let call = self.widened(value).as_argument();
        let function = call.and_then(|it| self.deep.callee(it).function());
        let may_connect = |it: Node| {
            let name = it.called_name().to_lowercase();
            NETWORK_WORDS.iter().any(|word| name.contains(word))
        };
        function.is_some_and(|it| !it.subtree().any(may_connect))
    }

    /// Whether a listener is only asked for its address, and is closed when its block ends.
    fn ends_with_scope(&self, listener: Node<'a>) -> bool {
        let is_deferred = |close: Node| {
            let call = close.enclosing(Kind::Function).and_then(Node::as_argument);
            call.is_some_and(|it| it.called_name() == "defer")
        };
        let closes = |name: Node<'a>| self.close_of(name).is_some_and(is_deferred);
        listener.uses().all(|it| self.address_read(it).is_some() || closes(it))
            && (listener.file.language == Language::Rust || listener.uses().any(closes))
    }

    fn is_result_of(&self, block: Node<'a>, value: Node<'a>) -> bool {
        let whole = self.widened(value);
        let whole = whole.parent_if(Kind::Array).unwrap_or(whole);
        whole.slot() == Slot::Tail && whole.parent() == Some(block)
            || whole.parent_if(Kind::Return).is_some()
                && whole.enclosing(Kind::Function) == block.enclosing(Kind::Function)
    }

    /// Whether a teardown hook starts to close a server, and has no way to learn that it has closed.
    pub(crate) fn is_unawaited_close(&self, call: Node<'a>) -> bool {
        if !self.calls(call, Meaning::BeginClose) {
            return false;
        }
        let hook = self.outline().runner_of(call).filter(|it| it.is_hook() && !it.sets_up());
        let hears_close = |it: Node| it.is(Kind::Text) && it.name() == "close";
        let drops_connections = |it: Node| it.name() == "closeAllConnections";
        hook.is_some_and(|hook| {
            // With no test to follow, nothing can meet the server while it closes.
            let mut tests = self.outline().cases.iter().filter(|it| it.is_test());
            tests.any(|it| hook.node.precedes(it.node))
                && !hook.body.subtree().any(|it| hears_close(it) || drops_connections(it))
        })
    }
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
