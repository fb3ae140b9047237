//! Where the runner is told to try a failed test again.

use super::{Context, Report, Rule, Tier};
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::paths::file_name;
use crate::semantics::{Env, Value};
use crate::vocabulary::{Meaning, words};

pub(crate) const RULE: Rule = Rule {
    id: "retry-mask",
    summary: "a test that passes on its second try hides the race that failed the first",
    doc: include_str!("../../rules/retry-mask/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

pub(crate) const MESSAGE: &str = "the runner retries failed tests here, which hides flakes";
pub(crate) const HELP: &str = "remove the retries, and fix the tests that then fail";

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    retries_in_tests(cx).into_iter().map(report).collect()
}

/// The scan uses this for a runner's configuration too.
pub(crate) fn report(node: Node<'_>) -> Report<'_> {
    Report::new(node, MESSAGE, HELP).at_last_link()
}

/// Whether a file is a runner's configuration that can hold retries.
pub(crate) fn may_configure_retries(path: &str) -> bool {
    let (name, words) = (file_name(path), words());
    words.retry_files.ends(path)
        || words.retry_files.starts(name)
        || words.retry_tools.starts(name)
            && words.retry_scripts.is_in(name)
            && Language::of(name).is_some()
}

/// Whether a line of TOML, YAML or JSON switches retries on.
pub(crate) fn line_sets_retries(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    let mut parts = code
        .split(|it: char| !it.is_alphanumeric() && !"-_/".contains(it))
        .filter(|it| !it.is_empty());
    if !parts.next().is_some_and(|it| words().retry_options.has(it)) {
        return false;
    }
    let count = if code.contains('{') {
        parts.skip_while(|it| !words().retry_counts.has(it)).nth(1)
    } else {
        parts.next()
    };
    count.and_then(|it| it.parse::<u32>().ok()).is_some_and(|it| it > 0)
}

/// The calls, attributes and options of tests that switch retries on.
fn retries_in_tests<'a>(cx: &Context<'a>) -> Vec<Node<'a>> {
    let arguments = cx.outline().cases.iter().flat_map(|it| it.node.arguments());
    let options = arguments.filter(|it| it.is(Kind::Object)).flat_map(Node::children);
    let calls = cx.calls_to(&[Meaning::Retry]).filter(|it| call_sets_retries(cx, *it));
    let all = options.filter(|it| option_sets_retries(cx, *it)).chain(calls);
    all.filter(|it| !cx.is_switched_off(*it) && !exercises_retries(cx, *it)).collect()
}

/// A test that counts its own attempts, or is meant to fail, has retrying as its subject.
fn exercises_retries<'a>(cx: &Context<'a>, setting: Node<'a>) -> bool {
    let Some(scope) = cx.outline().around(setting).next() else { return false };
    let mut tests =
        cx.outline().cases.iter().filter(|it| it.is_test() && scope.node.contains(it.node));
    tests.any(|test| cx.is_meant_to_fail(test.body) || counts_attempts(test.body))
}

/// The properties that do so, where this file is a runner's configuration.
pub(crate) fn retries_in_settings<'a>(cx: &Context<'a>) -> Vec<Node<'a>> {
    let is_runners = |it: &Node| {
        it.ancestors()
            .filter(|it| it.is(Kind::Property))
            .all(|it| words().retry_sections.has(it.name()))
            && it
                .ancestors()
                .all(|it| !it.is(Kind::Call) || words().config_wrappers.is_in(it.called_name()))
    };
    let unmasks = |it: Node| {
        words().unmasking_options.has(it.name())
            && it.value().is_some_and(|it| it.name() != "false")
    };
    if cx.file.root().subtree().any(unmasks) {
        return Vec::new();
    }
    cx.file.root().subtree().filter(|it| option_sets_retries(cx, *it)).filter(is_runners).collect()
}

fn option_sets_retries<'a>(cx: &Context<'a>, option: Node<'a>) -> bool {
    option.is(Kind::Property)
        && words().retry_options.has(option.name())
        && option.value().is_some_and(|it| may_exceed(cx, &cx.eval(it), 0.0))
}

fn call_sets_retries<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    cx.callee(call).row(Meaning::Retry).is_some_and(|row| {
        row.argument.is_none()
            || may_exceed(
                cx,
                &cx.deep.operand(call, row, &Env::EMPTY),
                f64::from(u8::from(row.counts_first)),
            )
    })
}

/// Whether a count, or one of its branches, is known to be above `none`.
fn may_exceed<'a>(cx: &Context<'a>, count: &Value<'a>, none: f64) -> bool {
    let inner = |it: Value<'a>| cx.step(|| may_exceed(cx, &it, none).then_some(())).is_some();
    match count {
        Value::Node(node, env) if node.is(Kind::If) => [Slot::Then, Slot::Else]
            .into_iter()
            .filter_map(|slot| node.child(slot))
            .any(|it| inner(cx.deep.within(it, env))),
        Value::Node(node, _) if node.is(Kind::Object) => {
            words().retry_counts.iter().any(|key| inner(cx.deep.member(count.clone(), key)))
        }
        _ => cx.deep.as_number(count, None).is_some_and(|it| it > none),
    }
}

/// It reads the runner's count, or steps a variable that outlives one attempt.
fn counts_attempts(body: Node) -> bool {
    let steps_outer = |it: Node| {
        let variable = it.child(Slot::Target).and_then(Node::declaration);
        it.op() == Op::Add && variable.is_some_and(|it| !body.contains(it))
    };
    body.own_nodes()
        .any(|it| words().attempt_counters.has(it.name()) || it.is(Kind::Assign) && steps_outer(it))
}
