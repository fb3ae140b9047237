//! Fixed ports that no test run competes for.

use super::Context;
use crate::model::{Flags, Kind, Language, Node};
use crate::paths::{file_name, stem};
use crate::project::names_in;
use crate::vocabulary::{Claim, Meaning, words};

pub(super) fn is_excused<'a>(cx: &Context<'a>, site: Node<'a>, bind: Node<'a>) -> bool {
    cx.is_switched_off(site)
        || is_program(cx)
        || is_in_own_network(cx, bind)
        || is_mocked(cx, bind)
        || cx.is_retried(site)
        || cx.is_retried(bind)
        || is_for_debugging(cx, bind)
        || is_in_failing_row(site)
        || is_meant_to_be_refused(cx, site)
}

/// A program among the tests is started by hand or deployed, unless it is a script that other code names.
fn is_program(cx: &Context) -> bool {
    let (file, project) = (cx.file, cx.project);
    let is_named_in = |other| {
        let (name, stem) = (file_name(&file.path), file_name(stem(&file.path)));
        let names = |text: String| {
            text.contains(stem) && names_in(&text).any(|it| it == name || it == stem)
        };
        other != file.id
            && Language::of(project.path(other)).is_some()
            && project.read(other).is_ok_and(names)
    };
    !cx.outline().declares_tests()
        && match cx.traits.has_global_object {
            true => {
                !file.root().has(Flags::EXPORTED)
                    && !project.seems_to_declare_tests(file.id)
                    && !(0..project.paths().len()).any(is_named_in)
            }
            false => words().programs.iter().any(|it| file.root().item(it).is_some()),
        }
}

fn is_in_own_network<'a>(cx: &Context<'a>, bind: Node<'a>) -> bool {
    words().own_networks.is_in(&cx.file.text)
        || bind.arguments().take(2).any(|it| words().container_programs.has(it.name()))
}

/// The bind is a method in product code, and this file makes a mock that has one of that name.
fn is_mocked<'a>(cx: &Context<'a>, bind: Node<'a>) -> bool {
    let is_stand_in = |it: Node<'a>| it.chain().any(|it| words().mock_makers.has(it.name()));
    !cx.is_test_code(bind)
        && (cx.nodes(Kind::Property))
            .any(|it| it.name() == bind.called_name() && it.value().is_some_and(is_stand_in))
}

/// A listener that is no test's, and whose failure is only logged, is there for a person to look at.
fn is_for_debugging<'a>(cx: &Context<'a>, bind: Node<'a>) -> bool {
    let outermost = bind.ancestors().filter(|it| it.is(Kind::Function)).last();
    outermost.is_some_and(|it| words().initialisers.has(it.name()))
        && bind.as_argument().is_some_and(|it| cx.calls(it, Meaning::Log))
}

/// A row of a table of cases that says which error it expects.
fn is_in_failing_row(site: Node) -> bool {
    let row = site.outwards().find(|it| it.is(Kind::Object) && it.parent_if(Kind::Array).is_some());
    let is_set = |it: Node| match it.kind() {
        Kind::Null => false,
        Kind::Bool => it.is_named("true"),
        Kind::Text => !it.name().is_empty(),
        _ => true,
    };
    let mut columns = row.into_iter().flat_map(Node::children);
    columns.any(|it| words().errors.is_word_of(it.name()) && it.value().is_some_and(is_set))
}

/// The next thing that the test checks is a failure, with nothing bound on the way.
fn is_meant_to_be_refused<'a>(cx: &Context<'a>, site: Node<'a>) -> bool {
    let Some(test) = cx.outline().runner_of(site).filter(|it| it.is_test()) else { return false };
    let mut checks =
        cx.assertions().filter(|it| test.body.contains(it.node) && !it.node.precedes(site));
    checks.next().is_some_and(|check| {
        let is_between = |it: &Node<'a>| site.precedes(*it) && it.precedes(check.node);
        let is_of_start = |it: Node<'a>| {
            cx.latest_value(it)
                .unwrap_or(it)
                .subtree()
                .any(|it| it == site || words().starters.has_any_case(it.called_name()))
        };
        let sides = || check.subject.into_iter().chain(check.expected);
        let is_error =
            |it: Node| it.declaration().is_none() && words().errors.is_word_of(it.name());
        let names_error = check.claim == Some(Claim::Equal)
            && !check.negated
            && sides().any(|it| !it.is_literal() && is_error(it));
        (cx.expects_failure(&check) && !cx.only_checks_success(&check) || names_error)
            && sides().flat_map(|it| [it].into_iter().chain(it.receiver())).any(is_of_start)
            && !cx.calls_to(&[Meaning::Bind]).any(|it| is_between(&it))
    })
}
