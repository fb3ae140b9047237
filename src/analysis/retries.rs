//! Where the runner is told to try a failed test again.

use super::Analysis;
use super::values::{Env, Value, spelled};
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::project::paths::file_name;
use crate::vocabulary::Meaning;

const KEYS: [&str; 2] = ["retry", "retries"];
/// The properties of a configuration under which those keys are the runner's.
const SECTIONS: [&str; 5] = ["test", "projects", "workspace", "e2e", "component"];
const TOOLS: [&str; 4] = ["vitest.", "vite.", "playwright.", "cypress."];

/// Whether a file is a runner's configuration that can hold retries.
pub(crate) fn may_configure_retries(path: &str) -> bool {
    let name = file_name(path);
    let is_script = || {
        (name.contains(".config.") || name.contains(".workspace."))
            && TOOLS.iter().any(|it| name.starts_with(it))
            && Language::of(name).is_some()
    };
    path.ends_with(".config/nextest.toml")
        || name == "bunfig.toml"
        || name.starts_with(".mocharc")
        || is_script()
}

/// Whether a line of TOML, YAML or JSON switches retries on.
pub(crate) fn line_sets_retries(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    let mut words = code
        .split(|it: char| !it.is_alphanumeric() && !"-_/".contains(it))
        .filter(|it| !it.is_empty());
    if !words.next().is_some_and(|it| KEYS.contains(&it)) {
        return false;
    }
    let count = if code.contains('{') {
        words.skip_while(|it| *it != "count").nth(1)
    } else {
        words.next()
    };
    count.and_then(|it| it.parse::<u32>().ok()).is_some_and(|it| it > 0)
}

impl<'a> Analysis<'a> {
    /// The calls, attributes and options of tests that switch retries on.
    pub(crate) fn retries_in_tests(&self) -> Vec<Node<'a>> {
        let arguments = self.outline().cases.iter().flat_map(|it| it.node.arguments());
        let options = arguments.filter(|it| it.is(Kind::Object)).flat_map(Node::children);
        let calls = self.nodes(Kind::Call).filter(|it| self.call_sets_retries(*it));
        let all = options.filter(|it| self.option_sets_retries(*it)).chain(calls);
        all.filter(|it| !self.is_switched_off(*it) && !self.exercises_retries(*it)).collect()
    }

    /// A test that counts its own attempts, or is meant to fail, has retrying as its subject.
    fn exercises_retries(&self, setting: Node<'a>) -> bool {
        let Some(scope) = self.outline().around(setting).next() else { return false };
        let mut tests =
            self.outline().cases.iter().filter(|it| it.is_test() && scope.node.contains(it.node));
        tests.any(|test| spelled(test.node).contains(&"fails") || counts_attempts(test.body))
    }

    /// The properties that do so, where this file is a runner's configuration.
    pub(crate) fn retries_in_settings(&self) -> Vec<Node<'a>> {
        let is_runners = |it: &Node| {
            it.ancestors()
                .filter(|it| it.is(Kind::Property))
                .all(|it| SECTIONS.contains(&it.name()))
                && it.ancestors().all(|it| {
                    !it.is(Kind::Call)
                        || it.called_name().contains("Config")
                        || it.called_name().starts_with("define")
                })
        };
        self.file
            .root()
            .subtree()
            .filter(|it| self.option_sets_retries(*it))
            .filter(is_runners)
            .collect()
    }

    fn option_sets_retries(&self, option: Node<'a>) -> bool {
        option.is(Kind::Property)
            && KEYS.contains(&option.name())
            && option.value().is_some_and(|it| self.may_exceed(&self.deep.of(it), 0.0, 0))
    }

    fn call_sets_retries(&self, call: Node<'a>) -> bool {
        // Ginkgo counts attempts, the first included.
        let none = if self.file.language == Language::Go { 1.0 } else { 0.0 };
        self.callee(call).row(Meaning::Retry).is_some_and(|row| {
            row.argument.is_none()
                || self.may_exceed(&self.deep.operand(call, row, &Env::EMPTY), none, 0)
        })
    }

    /// Whether a count, or one of its branches, is known to be above `none`.
    fn may_exceed(&self, count: &Value<'a>, none: f64, depth: u32) -> bool {
        let inner = |it: Value<'a>| depth < 4 && self.may_exceed(&it, none, depth + 1);
        match count {
            Value::Node(node, env) if node.is(Kind::If) => [Slot::Then, Slot::Else]
                .into_iter()
                .filter_map(|slot| node.child(slot))
                .any(|it| inner(self.deep.within(it, env))),
            Value::Node(node, _) if node.is(Kind::Object) => ["count", "runMode"]
                .into_iter()
                .any(|key| inner(self.deep.member(count.clone(), key))),
            _ => self.deep.as_number(count, None).is_some_and(|it| it > none),
        }
    }
}

/// It reads the runner's count, or steps a variable that outlives one attempt.
fn counts_attempts(body: Node) -> bool {
    let steps_outer = |it: Node| {
        let variable = it.child(Slot::Target).and_then(Node::declaration);
        it.op() == Op::Add && variable.is_some_and(|it| !body.contains(it))
    };
    body.own_nodes().any(|it| it.name() == "retryCount" || it.is(Kind::Assign) && steps_outer(it))
}
