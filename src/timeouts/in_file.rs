//! Time-outs that test code sets: in arguments, on suites, through calls and in attributes.

use super::{Cap, Context};
use crate::model::{Kind, Node, Slot};
use crate::semantics::{Case, Env, Value, parse_duration, spelled};
use crate::vocabulary::{Meaning, Row, Runner, SetterScope, Zero};

/// A call or assignment that sets a time-out.
#[derive(Clone, Copy)]
pub(crate) struct Setter<'a> {
    node: Node<'a>,
    row: &'a Row,
}

impl Setter<'_> {
    /// Playwright's `test.slow()`.
    fn triples(&self) -> bool {
        self.node.is(Kind::Call) && self.row.argument.is_none()
    }
}

impl<'a> Context<'a> {
    pub(super) fn cap_in_file(
        &self,
        runner: &Runner,
        case: &Case<'a>,
        otherwise: &dyn Fn() -> Cap,
    ) -> Cap {
        if self.is_set_out_of_sight() {
            return Cap::none();
        }
        let applies = |cap: &Cap| cap.ms != 0.0 || runner.zero != Zero::Ignored;
        let enclosing = runner.setter_scope == SetterScope::Enclosing;
        let levels = self.outline().around(case.node).flat_map(|scope| {
            let is_own = scope.node == case.node;
            let set_within = enclosing.then(|| self.set_within(scope, case)).flatten();
            let by_arguments = (is_own || runner.suite_arguments && case.is_test())
                .then(|| self.argument_cap(runner, scope))
                .flatten();
            [set_within, self.chained_cap(scope), by_arguments]
        });
        let mut levels = levels.flatten().filter(applies);
        let own =
            if runner.suites_cap_their_tests { levels.reduce(Cap::tighter) } else { levels.next() };
        let by_file = || {
            self.file_setter(runner, case)
                .and_then(|it| self.set_by(it, runner, case.is_hook()))
                .filter(applies)
        };
        let mut cap = own.or_else(by_file).unwrap_or_else(otherwise);
        if self.setters().iter().any(|it| it.triples() && self.slows(it.node, case)) {
            (cap.ms, cap.source) = (cap.ms * 3.0, format!("{}, tripled by `slow()`", cap.source));
        }
        cap
    }

    /// A `slow()` reaches the test or suite that it is in, and from a hook, that hook's tests.
    fn slows(&self, call: Node<'a>, case: &Case<'a>) -> bool {
        let owner = self.outline().around(call).next();
        owner.is_none_or(|it| it.node.contains(case.node) || self.runs_for(it, case))
    }

    fn runs_for(&self, hook: &Case<'a>, case: &Case<'a>) -> bool {
        self.outline().hooks_of(case).iter().any(|it| it.node == hook.node)
    }

    /// A function that is no callback, and neither is a case's body nor declares one.
    fn is_free_function(&self, node: Node<'a>) -> bool {
        let is_apart = |case: &Case<'a>| case.body != node && !node.contains(case.node);
        node.is(Kind::Function)
            && node.as_argument().is_none()
            && self.outline().cases.iter().all(is_apart)
    }

    fn setters(&self) -> &[Setter<'a>] {
        self.setters.get_or_init(|| self.setters_in(self.file.root()).collect())
    }

    pub(super) fn setters_in(&self, root: Node<'a>) -> impl Iterator<Item = Setter<'a>> {
        root.subtree().filter_map(|node| {
            let row = match node.kind() {
                Kind::Call
                    if node.file.id == self.file.id
                        || self.vocabulary.has_name(node.called_name(), Meaning::SetTimeout) =>
                {
                    self.callee(node)
                        .row(Meaning::SetTimeout)
                        .filter(|row| row.argument.is_none() || node.argument(0).is_some())
                }
                Kind::Assign if node.child(Slot::Target)?.is(Kind::Member) => {
                    self.vocabulary.find(&spelled(node.child(Slot::Target)?), Meaning::SetTimeout)
                }
                _ => None,
            };
            Some(Setter { node, row: row? })
        })
    }

    /// A helper, fixture or imported module sets a time-out, and when it does so is not known.
    fn is_set_out_of_sight(&self) -> bool {
        *self.sets_timeout_out_of_sight.get_or_init(|| {
            let in_helper =
                |it: &Setter<'a>| it.node.ancestors().any(|it| self.is_free_function(it));
            let imported = self.nodes(Kind::Import).filter_map(|it| self.values.of(it).node());
            let sets = |module: Node<'a>| {
                self.setters_in(module)
                    .any(|it| it.node.ancestors().all(|it| self.declares(it).is_none()))
            };
            self.setters().iter().any(in_helper) || imported.into_iter().any(sets)
        })
    }

    /// The last time-out set directly in a test, hook or suite, or on the test by a suite's `beforeEach`.
    fn set_within(&self, scope: &Case<'a>, case: &Case<'a>) -> Option<Cap> {
        let sets_current_test = |it: &Setter<'a>, hook: &Case<'a>| {
            hook.kind == Meaning::BeforeEach
                && case.is_test()
                && !spelled(it.node).ends_with(&["this", "timeout"])
                && self.runs_for(hook, case)
        };
        let is_within = |it: &&Setter<'a>| {
            self.outline().around(it.node).next().is_some_and(|owner| {
                owner.node == scope.node || scope.node == case.node && sets_current_test(it, owner)
            })
        };
        Cap::most_generous(
            self.setters()
                .iter()
                .filter(|it| !it.triples())
                .filter(is_within)
                .filter_map(|it| self.set_by_keys(*it, &it.row.options)),
        )
    }

    /// Mocha's `it(…).timeout(ms)`.
    fn chained_cap(&self, scope: &Case<'a>) -> Option<Cap> {
        let mut chain = std::iter::successors(scope.node.as_receiver(), |it| it.as_receiver());
        let argument = chain.find(|it| it.called_name() == "timeout")?.argument(0)?;
        Some(self.cap_from(&self.eval(argument), "`.timeout()`", argument))
    }

    fn argument_cap(&self, runner: &Runner, scope: &Case<'a>) -> Option<Cap> {
        let what = if scope.kind == Meaning::Suite { "its suite" } else { "its own time-out" };
        let arguments =
            scope.node.arguments().filter(|it| !it.contains(scope.body) || it.is(Kind::Object));
        let is_title = |it: Node<'a>| it.index() == 0 && !scope.is_hook() && !it.is(Kind::Object);
        arguments.filter(|it| !is_title(*it) && self.function(*it).is_none()).find_map(|argument| {
            let value = self.eval(argument);
            if value.node_if(Kind::Object).is_none() {
                let is_number = self.deep.as_number(&value, None).is_some();
                let may_count = runner.trailing_number || runner.options_object && !is_number;
                return (may_count && !value.is_missing())
                    .then(|| self.cap_from(&value, what, argument));
            }
            let is_tagged = !self.deep.member(value.clone(), "tags").is_missing();
            let timeout = Some(self.deep.member(value, "timeout")).filter(|it| !it.is_missing());
            // A tag may bring a time-out of its own.
            timeout
                .map(|it| self.cap_from(&it, what, argument))
                .or(is_tagged.then(Cap::none))
                .filter(|_| runner.options_object)
        })
    }

    /// The call that sets the time-out for a whole file, or for the tests declared after it.
    fn file_setter(&self, runner: &Runner, case: &Case<'a>) -> Option<Setter<'a>> {
        let depth = |node| self.outline().around(node).count();
        let collected = self.setters().iter().filter(|it| {
            !it.triples()
                && (runner.setter_scope == SetterScope::Process
                    || self.outline().runner_of(it.node).is_none())
        });
        let relevant = collected.filter(|it| self.set_by(**it, runner, case.is_hook()).is_some());
        match runner.setter_scope {
            SetterScope::Enclosing => relevant.filter(|it| depth(it.node) == 0).last(),
            SetterScope::File => relevant.last(),
            // The bodies of suites run after the top level.
            SetterScope::Later => {
                let order = |node: Node<'a>, depth: usize| (depth > 0, node.position());
                let declared = order(case.node, depth(case.node) - 1);
                relevant
                    .filter(|it| order(it.node, depth(it.node)) < declared)
                    .max_by_key(|it| order(it.node, depth(it.node)))
            }
            SetterScope::Process => {
                let ms =
                    |it: &&Setter<'a>| self.set_by(**it, runner, false).map_or(0.0, |cap| cap.ms);
                relevant.max_by(|one, other| ms(one).total_cmp(&ms(other)))
            }
        }
        .copied()
    }

    pub(super) fn set_by(
        &self,
        setter: Setter<'a>,
        runner: &Runner,
        for_hook: bool,
    ) -> Option<Cap> {
        let keys = if for_hook { &runner.hook_keys } else { &runner.test_keys };
        let own = setter.row.options.iter().position(|option| keys.contains(option));
        self.set_by_keys(setter, own.map_or(&[], |index| &setter.row.options[index..=index]))
    }

    fn set_by_keys(&self, setter: Setter<'a>, keys: &'a [String]) -> Option<Cap> {
        let mut value = self.eval(setter.node.argument(0).or(setter.node.value())?);
        if !setter.row.options.is_empty() {
            value = self.deep.member(value, keys.first()?);
        }
        let what =
            format!("`{}`", setter.node.callee().or(setter.node.child(Slot::Target))?.text());
        (!value.is_missing()).then(|| self.cap_from(&value, &what, setter.node))
    }

    fn cap_from(&self, value: &Value<'a>, what: &str, at: Node<'a>) -> Cap {
        Cap::at(self.largest(value), what, at.place())
    }

    /// A number, or the most generous of its branches.
    pub(super) fn largest(&self, value: &Value<'a>) -> Option<f64> {
        match value {
            Value::Node(text, _) if text.is(Kind::Text) => parse_duration(text.name()),
            Value::Node(choice, env) if choice.is(Kind::If) => {
                let branch = |slot| {
                    self.step(|| self.largest(&self.deep.within(choice.child(slot)?, env)))
                        .filter(|ms| *ms > 0.0)
                };
                Some(branch(Slot::Then)?.max(branch(Slot::Else)?))
            }
            _ => self.deep.as_number(value, None),
        }
    }

    /// `#[timeout(…)]` of ntest or rstest. One that stands before a `#[case]` is for that case alone.
    pub(super) fn attribute_cap(&self, case: &Case<'a>) -> Cap {
        let attributes: Vec<_> = case.node.all(Slot::Attribute).collect();
        let is_timeout = |it: &&Node<'a>| self.calls(**it, Meaning::SetTimeout);
        let is_case = |it: &&Node<'a>| spelled(**it).contains(&"case");
        if !attributes.iter().rev().take_while(|it| !is_case(it)).any(|it| is_timeout(&it)) {
            return Cap::none();
        }
        let cap = |it: &Node<'a>| {
            Cap::at(
                it.argument(0).and_then(|ms| self.deep.number(ms, &Env::EMPTY)),
                "`#[timeout]`",
                it.place(),
            )
        };
        Cap::most_generous(attributes.iter().filter(is_timeout).map(cap)).unwrap_or_else(Cap::none)
    }
}
