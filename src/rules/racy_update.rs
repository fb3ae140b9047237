//! Tasks that run side by side and update one variable.

use super::{Context, Report, Rule, Tier};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::semantics::{Look, Reach, Route, Search};
use crate::vocabulary::{Meaning, words};

pub(super) const RULE: Rule = Rule {
    id: "racy-update",
    summary: "tasks that update one variable at once overwrite each other",
    doc: include_str!("../../rules/racy-update/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let reports = cx.calls_to(&[Meaning::Spawn, Meaning::Join]).filter_map(|call| {
        let race = race_started_by(cx, call)?;
        let message = format!("concurrent tasks update `{}` with no lock", race.variable.text());
        let help = match cx.file.language {
            Language::TypeScript => "read and write it with no `await` between, or queue the calls",
            _ => "hold a lock round the update, or make it one atomic operation",
        };
        Some(Report::new(call, message, help).see(race.update.place(), "it is written here"))
    });
    reports.collect()
}

struct Race<'a> {
    update: Node<'a>,
    variable: Node<'a>,
}

/// Code that runs several times at once.
#[derive(Clone, Copy)]
struct Run<'a> {
    code: Node<'a>,
    /// Each run has its own copy of what is declared in here.
    private: Node<'a>,
    shares_this: bool,
}

impl<'a> Run<'a> {
    fn of(code: Node<'a>, private: Node<'a>) -> Self {
        Self { code, private, shares_this: true }
    }
}

/// The race between the tasks that a call starts or gathers.
fn race_started_by<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Race<'a>> {
    let run = match cx.callee(call).first_of(&[Meaning::Spawn, Meaning::Join])?.is {
        Meaning::Spawn => spawned_repeatedly(cx, call),
        _ if cx.traits.concurrency == Concurrency::Promises => gathered(cx, call.argument(0)?),
        _ => None,
    };
    race_in(cx, run?)
}

/// A task that is started by a loop which does not wait for it.
fn spawned_repeatedly<'a>(cx: &Context<'a>, spawn: Node<'a>) -> Option<Run<'a>> {
    let repeat = spawn.outwards().find(|it| it.is(Kind::Loop))?;
    let is_conditional = spawn.outwards().take_while(|it| *it != repeat).any(is_branch);
    if is_conditional || repeat.own_nodes().any(|it| may_take_turns(cx, it)) {
        return None;
    }
    Some(Run::of(cx.function(spawn.argument(0)?)?, repeat))
}

/// What makes each promise of a list.
fn gathered<'a>(cx: &Context<'a>, list: Node<'a>) -> Option<Run<'a>> {
    let pushed = list.declaration().into_iter().flat_map(Node::uses).find_map(|name| {
        let push = name.as_receiver().filter(|it| words().appends.has(it.called_name()))?;
        let repeat = push.outwards().find(|it| it.is(Kind::Loop) && !it.contains(list))?;
        let waits = repeat.own_nodes().any(|it| it.is(Kind::Await));
        Some(Run::of(push.argument(0).filter(|_| !waits)?, repeat))
    });
    let list = cx.initialiser(list).unwrap_or(list);
    pushed.or_else(|| {
        if list.is(Kind::Array) {
            let (first, second) = (list.children().next()?, list.children().nth(1)?);
            return first.callee()?.same_code(second.callee()?).then(|| Run::of(first, first));
        }
        let callback = list.arguments().last().filter(|_| cx.calls(list, Meaning::MapEach))?;
        cx.eval(callback).node_if(Kind::Function).map(Node::opened).map(|it| Run::of(it, it))
    })
}

fn race_in<'a>(cx: &Context<'a>, task: Run<'a>) -> Option<Race<'a>> {
    let look = |node: Node<'a>, route: &Route<'a>| {
        let called = |code| Run { code, private: code, shares_this: !copies_receiver(cx, code) };
        let run = route.innermost().map_or(task, called);
        if let Some(race) = (node == run.code).then(|| lost_update(cx, run)).flatten() {
            return Look::Found(race);
        }
        let is_shared_call = || {
            node.callee().is_some_and(|it| is_shared(cx, it, run))
                && !cx.calls(node, Meaning::Assert)
        };
        match node.kind() {
            _ if may_take_turns(cx, node) => Look::Leave,
            kind if !matches!(kind, Kind::Assign | Kind::Call) => Look::Pass,
            _ if node.outwards().take_while(|it| *it != run.code).any(is_branch) => Look::Pass,
            Kind::Assign => bare_write(cx, node, run).map_or(Look::Pass, Look::Found),
            Kind::Call if is_shared_call() => Look::Enter,
            _ => Look::Pass,
        }
    };
    Some(
        cx.search(
            task.code.own_nodes(),
            Search { reach: Reach::Product, with_callbacks: false },
            look,
        )?
        .0,
    )
}

/// Whether what follows a node may run in one task at a time, or in only one of them.
fn may_take_turns<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    match node.kind() {
        Kind::Await => match cx.traits.concurrency {
            Concurrency::Promises => {
                !node.value().is_some_and(|it| it.is(Kind::Call) && !may_take_turns(cx, it))
            }
            _ => node.enclosing(Kind::Function).is_none_or(|it| !is_start_signal(node, it)),
        },
        Kind::Select => true,
        Kind::Return => node.outwards().any(is_branch),
        Kind::Call => {
            words().sends.has(node.called_name())
                || words().turn_takers.is_in_any_case(node.called_name())
        }
        _ => false,
    }
}

/// Whether every run means the same thing by an expression.
fn is_shared<'a>(cx: &Context<'a>, place: Node<'a>, run: Run<'a>) -> bool {
    match place.kind() {
        Kind::This => run.shares_this,
        Kind::Member => place.receiver().is_some_and(|it| is_shared(cx, it, run)),
        Kind::Name => match place.declaration() {
            Some(bind) if run.private.contains(bind) => cx
                .initialiser(place)
                .filter(|it| words().copies.has(it.called_name()))
                .and_then(|it| it.receiver().or(it.argument(0)))
                .is_some_and(|it| it.precedes(place) && is_shared(cx, it, run)),
            Some(_) => true,
            None => !place.has(Flags::NAMESPACE),
        },
        _ => false,
    }
}

/// A write that is a race by itself, which only Go both compiles and runs in parallel.
fn bare_write<'a>(cx: &Context<'a>, update: Node<'a>, run: Run<'a>) -> Option<Race<'a>> {
    let targets =
        update.all(Slot::Target).filter(|_| cx.traits.concurrency == Concurrency::Channels);
    // Go's named results are not declared in the tree, so a name must be traced to a variable.
    let is_variable = |target: Node<'a>| {
        let root = target.chain().last().unwrap_or(target);
        root.is(Kind::This) || root.name() != "_" && cx.deep.variable(root).is_some()
    };
    let variable =
        targets.filter(|it| is_variable(*it)).find(|target| match target.receiver() {
            Some(map) if target.is(Kind::Index) => is_shared(cx, map, run) && cx.is_hash_map(map),
            _ => is_shared(cx, *target, run),
        })?;
    Some(Race { update, variable })
}

/// A write of something computed from an earlier read, where another task can come between.
fn lost_update<'a>(cx: &Context<'a>, run: Run<'a>) -> Option<Race<'a>> {
    run.code.own_nodes().find_map(|update| {
        let (variable, value) = written(cx, update).filter(|it| is_shared(cx, it.0, run))?;
        let read = read_behind(cx, update, variable, value)?;
        let nodes = || run.code.own_nodes();
        let is_guarded = nodes().any(|it| it.precedes(read) && may_take_turns(cx, it));
        let yields = |it: Node| it.is(Kind::Await) && read.precedes(it) && !update.precedes(it);
        let is_open = update.is(Kind::Call) || nodes().any(yields);
        (run.code.contains(read) && is_open && !is_guarded).then_some(Race { update, variable })
    })
}

/// The variable that a node sets, and the value.
fn written<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    match (node.kind(), cx.traits.concurrency == Concurrency::Promises) {
        (Kind::Assign, true) => node.child(Slot::Target).zip(node.value()),
        (Kind::Call, false) if cx.calls(node, Meaning::Reset) => {
            node.receiver().zip(node.argument(0))
        }
        _ => None,
    }
}

/// Where the old value that goes into a write was read.
fn read_behind<'a>(
    cx: &Context<'a>,
    update: Node<'a>,
    variable: Node<'a>,
    value: Node<'a>,
) -> Option<Node<'a>> {
    if matches!(update.op(), Op::Add | Op::Subtract | Op::Multiply) {
        return Some(variable);
    }
    let read_in = |code: Node<'a>| code.own_nodes().find(|it| it.same_code(variable));
    let is_computed = value.is(Kind::Array)
        || value.is(Kind::Binary) && matches!(value.op(), Op::Add | Op::Subtract | Op::Multiply);
    let mut sources = value.own_nodes().filter_map(|it| cx.initialiser(it));
    if is_computed {
        read_in(value).or_else(|| sources.find_map(read_in))
    } else {
        sources.filter(|it| it.is(Kind::Binary) && it.op() == Op::Add).find_map(read_in)
    }
}

fn is_branch(node: Node) -> bool {
    node.is(Kind::Arm) || matches!(node.slot(), Slot::Then | Slot::Else)
}

/// Whether a receive is from a channel that is only ever closed, to let all tasks go at once.
fn is_start_signal(receive: Node, task: Node) -> bool {
    let is_closed = |it: Node| {
        it.as_argument().is_some_and(|call| words().channel_closers.has(call.called_name()))
    };
    receive.value().and_then(Node::declaration).is_some_and(|channel| {
        channel.parent_if(Kind::Let).is_some()
            && !task.contains(channel)
            && channel.uses().all(|it| it.parent() == Some(receive) || is_closed(it))
    })
}

/// Whether a Go method takes its receiver by value. The tree leaves pointers out.
fn copies_receiver(cx: &Context, method: Node) -> bool {
    let receiver = method.parent_if(Kind::Class).and_then(|it| it.child(Slot::Type));
    let is_pointer = |ty: Node| ty.file.text[..ty.span().start as usize].ends_with('*');
    cx.traits.copies_receivers && !receiver.is_some_and(is_pointer)
}
