//! Which tests run side by side in one process.

use super::Context;
use crate::lang::Concurrency;
use crate::model::{Kind, Node, Slot};
use crate::paths::{folders, join};
use crate::semantics::{Case, spelled};
use crate::vocabulary::{Meaning, words};

pub(super) fn runs_in_parallel<'a>(cx: &Context<'a>, test: &Case<'a>) -> bool {
    let says_so = |case: &Case<'a>| {
        is_marked(case, &words().concurrent_marks)
            || case.is_test() && case.body.own_nodes().any(|it| cx.calls(it, Meaning::Parallel))
    };
    cx.traits.tests_are_parallel
        || cx.outline().around(test.node).any(says_so)
        || cx.runners().iter().any(|it| it.tests_are_concurrent)
}

/// Whether a test is marked to run alone, or starts by taking a lock that it keeps.
pub(super) fn is_serial<'a>(cx: &Context<'a>, test: &Case<'a>) -> bool {
    let locks_by_hand = !cx.traits.drops_values && cx.traits.concurrency != Concurrency::Promises;
    let holders = test.node.ancestors().chain([test.node]);
    holders.flat_map(|it| it.all(Slot::Attribute)).any(|it| cx.calls(it, Meaning::Serial))
        || cx.outline().around(test.node).any(|it| is_marked(it, &words().serial_marks))
        || (test.body.own_nodes())
            .any(|it| keeps_lock(cx, it) || locks_by_hand && cx.calls(it, Meaning::Lock))
}

/// Whether the project's settings give each test a process, or run one test at a time.
pub(super) fn is_kept_apart(cx: &Context) -> bool {
    let named =
        |name| folders(&cx.file.path).filter_map(move |it| cx.project.find(&join(it, name)));
    let says_so = |file| cx.project.read(file).is_ok_and(|it| words().one_at_a_time.is_in(&it));
    let workflows = words().workflow_folders.iter().flat_map(|it| cx.project.starting_with(it));
    cx.traits.tests_are_parallel
        && (words().forking_libraries.is_in(&cx.file.text)
            || words().process_per_test.iter().flat_map(named).next().is_some()
            || words().task_files.iter().flat_map(named).chain(workflows).any(says_so))
}

fn is_marked(case: &Case, marks: &crate::vocabulary::List) -> bool {
    case.node.is(Kind::Call) && spelled(case.node).iter().any(|it| marks.has(it))
}

/// `let _guard = LOCK.lock();`, or the same through a helper.
fn keeps_lock<'a>(cx: &Context<'a>, statement: Node<'a>) -> bool {
    let is_unused = |it: Node| it.is(Kind::Bind) && it.uses().next().is_none();
    statement.is(Kind::Let)
        && statement.child(Slot::Target).is_some_and(is_unused)
        && statement
            .value()
            .is_some_and(|it| cx.runs(it, |it| cx.calls(it, Meaning::Lock)).is_some())
}
