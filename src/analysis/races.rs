//! Tasks that run side by side and update one variable.

use super::Analysis;
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::vocabulary::Meaning;

/// How many calls are followed from a task to an update.
const MAX_CALLS: u32 = 3;

pub(crate) struct Race<'a> {
    pub update: Node<'a>,
    pub variable: Node<'a>,
}

/// Code that runs several times at once.
#[derive(Clone, Copy)]
struct Run<'a> {
    code: Node<'a>,
    /// Each run has its own copy of what is declared in here.
    private: Node<'a>,
    shares_this: bool,
    calls_left: u32,
}

impl<'a> Run<'a> {
    fn of(code: Node<'a>, private: Node<'a>) -> Self {
        Self { code, private, shares_this: true, calls_left: MAX_CALLS }
    }
}

impl<'a> Analysis<'a> {
    /// The race between the tasks that a call starts or gathers.
    pub(crate) fn race_started_by(&self, call: Node<'a>) -> Option<Race<'a>> {
        let run = match self.callee(call).first_of(&[Meaning::Spawn, Meaning::Join])?.is {
            Meaning::Spawn => self.spawned_repeatedly(call),
            _ if self.file.language == Language::TypeScript => self.gathered(call.argument(0)?),
            _ => None,
        };
        self.race_in(run?)
    }

    /// A task that is started by a loop which does not wait for it.
    fn spawned_repeatedly(&self, spawn: Node<'a>) -> Option<Run<'a>> {
        let repeat = spawn.outwards().find(|it| it.is(Kind::Loop))?;
        let is_conditional = spawn.outwards().take_while(|it| *it != repeat).any(is_branch);
        if is_conditional || repeat.own_nodes().any(|it| self.may_take_turns(it)) {
            return None;
        }
        Some(Run::of(self.function(spawn.argument(0)?)?, repeat))
    }

    /// What makes each promise of a list.
    fn gathered(&self, list: Node<'a>) -> Option<Run<'a>> {
        let pushed = list.declaration().into_iter().flat_map(Node::uses).find_map(|name| {
            let push = name.as_receiver().filter(|it| it.called_name() == "push")?;
            let repeat = push.outwards().find(|it| it.is(Kind::Loop) && !it.contains(list))?;
            let waits = repeat.own_nodes().any(|it| it.is(Kind::Await));
            Some(Run::of(push.argument(0).filter(|_| !waits)?, repeat))
        });
        let list = self.initialiser(list).unwrap_or(list);
        pushed.or_else(|| {
            if list.is(Kind::Array) {
                let (first, second) = (list.children().next()?, list.children().nth(1)?);
                return first.callee()?.same_code(second.callee()?).then(|| Run::of(first, first));
            }
            let callback =
                list.arguments().last().filter(|_| self.calls(list, Meaning::MapEach))?;
            self.deep.of(callback).node_if(Kind::Function).map(|it| Run::of(it, it))
        })
    }

    fn race_in(&self, run: Run<'a>) -> Option<Race<'a>> {
        let in_line =
            |node: &Node<'a>| !node.outwards().take_while(|it| *it != run.code).any(is_branch);
        if let Some(race) = self.lost_update(run) {
            return Some(race);
        }
        let mut unguarded = run.code.own_nodes().take_while(|it| !self.may_take_turns(*it));
        unguarded.find_map(|node| match node.kind() {
            Kind::Assign if in_line(&node) => self.bare_write(node, run),
            Kind::Call if in_line(&node) => self.race_in(self.entered(node, run)?),
            _ => None,
        })
    }

    /// Whether what follows a node may run in one task at a time, or in only one of them.
    fn may_take_turns(&self, node: Node<'a>) -> bool {
        match node.kind() {
            Kind::Await => match node.file.language {
                Language::TypeScript => {
                    !node.value().is_some_and(|it| it.is(Kind::Call) && !self.may_take_turns(it))
                }
                _ => node.enclosing(Kind::Function).is_none_or(|it| !is_start_signal(node, it)),
            },
            Kind::Select => true,
            Kind::Return => node.outwards().any(is_branch),
            Kind::Call => {
                let name = node.called_name().to_ascii_lowercase();
                name == "<-"
                    || ["lock", "acquire", "wait", "join"].iter().any(|it| name.contains(it))
            }
            _ => false,
        }
    }

    /// The run of the function behind a call.
    fn entered(&self, call: Node<'a>, run: Run<'a>) -> Option<Run<'a>> {
        let calls_left = run.calls_left.checked_sub(1)?;
        if !self.is_shared(call.callee()?, run) || self.callee(call).is(Meaning::Assert) {
            return None;
        }
        let code = self.deep.callee(call).function()?;
        Some(Run { code, private: code, shares_this: !copies_receiver(code), calls_left })
    }

    /// Whether every run means the same thing by an expression.
    fn is_shared(&self, place: Node<'a>, run: Run<'a>) -> bool {
        match place.kind() {
            Kind::This => run.shares_this,
            Kind::Member => place.receiver().is_some_and(|it| self.is_shared(it, run)),
            Kind::Name => match place.declaration() {
                Some(bind) if run.private.contains(bind) => self
                    .initialiser(place)
                    .filter(|it| it.called_name() == "clone")
                    .and_then(|it| it.receiver().or(it.argument(0)))
                    .is_some_and(|it| it.precedes(place) && self.is_shared(it, run)),
                Some(_) => true,
                None => !place.has(Flags::NAMESPACE),
            },
            _ => false,
        }
    }

    /// A write that is a race by itself, which only Go both compiles and runs in parallel.
    fn bare_write(&self, update: Node<'a>, run: Run<'a>) -> Option<Race<'a>> {
        let targets = update.all(Slot::Target).filter(|_| self.file.language == Language::Go);
        // Go's named results are not declared in the tree, so a name must be traced to a variable.
        let is_variable = |target: Node<'a>| {
            let root = target.chain().last().unwrap_or(target);
            root.is(Kind::This) || root.name() != "_" && self.deep.variable(root).is_some()
        };
        let variable =
            targets.filter(|it| is_variable(*it)).find(|target| match target.receiver() {
                Some(map) if target.is(Kind::Index) => {
                    self.is_shared(map, run) && self.is_hash_map(map)
                }
                _ => self.is_shared(*target, run),
            })?;
        Some(Race { update, variable })
    }

    /// A write of something computed from an earlier read, where another task can come between.
    fn lost_update(&self, run: Run<'a>) -> Option<Race<'a>> {
        run.code.own_nodes().find_map(|update| {
            let (variable, value) = self.written(update).filter(|it| self.is_shared(it.0, run))?;
            let read = self.read_behind(update, variable, value)?;
            let nodes = || run.code.own_nodes();
            let is_guarded = nodes().any(|it| it.precedes(read) && self.may_take_turns(it));
            let yields = |it: Node| it.is(Kind::Await) && read.precedes(it) && !update.precedes(it);
            let is_open = update.is(Kind::Call) || nodes().any(yields);
            (run.code.contains(read) && is_open && !is_guarded).then_some(Race { update, variable })
        })
    }

    /// The variable that a node sets, and the value.
    fn written(&self, node: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
        match (node.kind(), self.file.language) {
            (Kind::Assign, Language::TypeScript) => node.child(Slot::Target).zip(node.value()),
            (Kind::Call, Language::Rust | Language::Go) if self.calls(node, Meaning::Reset) => {
                node.receiver().zip(node.argument(0))
            }
            _ => None,
        }
    }

    /// Where the old value that goes into a write was read.
    fn read_behind(
        &self,
        update: Node<'a>,
        variable: Node<'a>,
        value: Node<'a>,
    ) -> Option<Node<'a>> {
        if matches!(update.op(), Op::Add | Op::Subtract | Op::Multiply) {
            return Some(variable);
        }
        let read_in = |code: Node<'a>| code.own_nodes().find(|it| it.same_code(variable));
        let is_computed = value.is(Kind::Array)
            || value.is(Kind::Binary)
                && matches!(value.op(), Op::Add | Op::Subtract | Op::Multiply);
        let mut sources = value.own_nodes().filter_map(|it| self.initialiser(it));
        if is_computed {
            read_in(value).or_else(|| sources.find_map(read_in))
        } else {
            sources.filter(|it| it.is(Kind::Binary) && it.op() == Op::Add).find_map(read_in)
        }
    }
}

fn is_branch(node: Node) -> bool {
    node.is(Kind::Arm) || matches!(node.slot(), Slot::Then | Slot::Else)
}

/// Whether a receive is from a channel that is only ever closed, to let all tasks go at once.
fn is_start_signal(receive: Node, task: Node) -> bool {
    let is_closed = |it: Node| it.as_argument().is_some_and(|call| call.called_name() == "close");
    receive.value().and_then(Node::declaration).is_some_and(|channel| {
        channel.parent_if(Kind::Let).is_some()
            && !task.contains(channel)
            && channel.uses().all(|it| it.parent() == Some(receive) || is_closed(it))
    })
}

/// Whether a Go method takes its receiver by value. The tree leaves pointers out.
fn copies_receiver(method: Node) -> bool {
    let receiver = method.parent_if(Kind::Class).and_then(|it| it.child(Slot::Type));
    let is_pointer = |ty: Node| ty.file.text[..ty.span().start as usize].ends_with('*');
    method.file.language == Language::Go && !receiver.is_some_and(is_pointer)
}
