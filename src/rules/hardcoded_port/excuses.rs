//! Fixed ports that no test run competes for.

use super::Context;
use crate::model::{Flags, Kind, Language, Node};
use crate::paths::{file_name, stem};
use crate::project::names_in;
use crate::vocabulary::{Meaning, words};

pub(super) fn is_excused<'a>(cx: &Context<'a>, site: Node<'a>, bind: Node<'a>) -> bool {
    cx.is_switched_off(site)
        || is_program(cx)
        || is_in_own_network(cx, bind)
        || is_mocked(cx, bind)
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

/// The next thing that the test checks is a failure, with nothing bound on the way.
fn is_meant_to_be_refused<'a>(cx: &Context<'a>, site: Node<'a>) -> bool {
    let Some(test) = cx.outline().runner_of(site).filter(|it| it.is_test()) else { return false };
    let mut checks =
        cx.assertions().filter(|it| test.body.contains(it.node) && !it.node.precedes(site));
    checks.next().is_some_and(|check| {
        let is_between = |it: &Node<'a>| site.precedes(*it) && it.precedes(check.node);
        let is_of_start = |it: Node<'a>| {
            cx.initialiser(it)
                .unwrap_or(it)
                .subtree()
                .any(|it| it == site || words().starters.has_any_case(it.called_name()))
        };
        cx.expects_failure(&check)
            && check.subject.is_some_and(is_of_start)
            && !cx.calls_to(&[Meaning::Bind]).any(|it| is_between(&it))
    })
}
