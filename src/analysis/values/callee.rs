//! What a call calls: rows of the vocabulary, or a function of the project.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::{Env, Path, Reach, Value, Values};
use crate::model::{Kind, Language, Node};
use crate::vocabulary::{Meaning, Row};

#[derive(Default)]
pub(crate) struct Callee<'a> {
    rows: SmallVec<[&'a Row; 2]>,
    /// A bit for the meaning of each row.
    meanings: u128,
    /// The function or class, where it is within reach.
    pub target: Option<Node<'a>>,
    /// The library path, where there is one.
    pub path: Path<'a>,
}

impl<'a> Callee<'a> {
    pub(crate) fn rows(&self, meaning: Meaning) -> impl Iterator<Item = &'a Row> {
        self.rows.iter().copied().filter(move |row| row.is == meaning)
    }

    pub(crate) fn row(&self, meaning: Meaning) -> Option<&'a Row> {
        self.is(meaning).then(|| self.rows(meaning).next())?
    }

    pub(crate) fn is(&self, meaning: Meaning) -> bool {
        self.meanings & bit(meaning) != 0
    }

    pub(crate) fn first_of(&self, meanings: &[Meaning]) -> Option<&'a Row> {
        meanings.iter().find_map(|&meaning| self.row(meaning))
    }

    pub(crate) fn is_any(&self, meanings: &[Meaning]) -> bool {
        meanings.iter().any(|&meaning| self.is(meaning))
    }

    pub(crate) fn has_meaning(&self) -> bool {
        self.meanings != 0
    }

    /// Whether it is a part of testing, whose arguments set nothing in the code under test.
    pub(crate) fn is_for_testing(&self) -> bool {
        use Meaning::*;
        self.is_any(&[
            Test, Suite, SetTimeout, Sleep, Timer, Interval, Wait, Expect, Assert, Fail, FakeClock,
            Duration, Same, Format, Log,
        ])
    }

    pub(crate) fn function(&self) -> Option<Node<'a>> {
        self.target.filter(|target| target.is(Kind::Function))
    }
}

fn bit(meaning: Meaning) -> u128 {
    1 << meaning as u32
}

/// The names of a chain as they are written, behind a `?` that only a `*` in a pattern matches.
pub(crate) fn spelled(node: Node<'_>) -> Path<'_> {
    let named = node.chain().take(12).filter_map(|it| match it.kind() {
        Kind::Name | Kind::Member => Some(it.name()),
        Kind::This => Some("this"),
        _ => None,
    });
    let mut path: Path = named.take(3).collect();
    path.push("?");
    path.reverse();
    path
}

/// Whether a call is written like JavaScript's `function.call(this, …)`.
pub(super) fn lends_this(call: Node) -> bool {
    call.file.language == Language::TypeScript && call.called_name() == "call"
}

/// The expression that a row's `argument` points at.
pub(super) fn operand<'a>(call: Node<'a>, row: &Row) -> Option<Node<'a>> {
    match row.argument? {
        0 => call.receiver(),
        position => call.argument(position - 1),
    }
}

impl<'a> Values<'a> {
    pub(crate) fn callee(&self, call: Node<'a>) -> Rc<Callee<'a>> {
        let identify =
            || Rc::new(call.callee().map(|callee| self.identify(call, callee)).unwrap_or_default());
        self.callees.get(call, || Some(identify())).unwrap_or_default()
    }

    /// Asked so often that it is worth not cloning the callee.
    pub(crate) fn means(&self, call: Node<'a>, meaning: Meaning) -> bool {
        let known =
            self.callees.peek(call, |callee| callee.as_ref().is_some_and(|it| it.is(meaning)));
        known.unwrap_or_else(|| self.callee(call).is(meaning))
    }

    /// The function that a call runs, also by way of `function.call(this, …)`.
    pub(crate) fn function_run_by(&self, call: Node<'a>) -> Option<Node<'a>> {
        let borrowed =
            || self.of(call.receiver().filter(|_| lends_this(call))?).node_if(Kind::Function);
        self.callee(call).function().or_else(borrowed)
    }

    fn identify(&self, call: Node<'a>, callee: Node<'a>) -> Callee<'a> {
        let mut value = self.of(callee);
        if value.node_if(Kind::Module).is_some() {
            // `require('./sleep')(…)`, or Rust's `mod sleep; pub use sleep::sleep;`.
            value = self.member(
                value,
                if call.file.language == Language::TypeScript { "default" } else { callee.name() },
            );
        }
        if let Some(maker) = value.node_if(Kind::Call) {
            value = self.result_path(maker);
        }
        let in_reach = |node: &Node| self.reach == Reach::Product || self.is_test_code(*node);
        let target =
            value.node().filter(|it| it.is(Kind::Function) || it.is(Kind::Class)).filter(in_reach);
        let path = if let Value::Foreign(path, _) = value { path } else { smallvec![] };
        let written = spelled(callee);
        let mut matches = self.vocabulary.matches(&path);
        if written.last() != path.last() || written.len() > 2 {
            matches.extend(self.vocabulary.matches(&written));
        }
        if self.vocabulary.has_own_rows() {
            matches.extend(self.vocabulary.matches(&written[1..]).into_iter().filter(|it| it.own));
        }
        matches.retain(|it| it.row.is != Meaning::Matcher);
        if matches.iter().any(|it| it.row.is == Meaning::Inert) {
            return Callee { path, ..Callee::default() };
        }
        // The project's own code says what it does, unless its configuration says otherwise.
        let target = target.filter(|_| !matches.iter().any(|it| it.own));
        let is_exact = matches.iter().any(|it| !it.guess);
        let applies = |row: &&Row| row.arity.is_none_or(|arity| arity == call.arguments().count());
        let rows: SmallVec<[&Row; 2]> = matches
            .iter()
            .filter(|it| target.is_none() && !(it.guess && is_exact))
            .map(|it| it.row)
            .filter(applies)
            .collect();
        Callee { meanings: rows.iter().fold(0, |bits, row| bits | bit(row.is)), rows, target, path }
    }

    /// The value that a row's `argument` and `options` point at.
    pub(crate) fn operand(&self, call: Node<'a>, row: &'a Row, env: &Env<'a>) -> Value<'a> {
        let option = |value: Value<'a>| {
            let mut given = row.options.iter().map(|key| self.member(value.clone(), key));
            given.find(|it| !it.is_missing()).unwrap_or(Value::Absent)
        };
        if row.argument.is_none() {
            return call
                .arguments()
                .filter_map(|it| self.option(it, row, env))
                .find(|it| !it.is_missing())
                .unwrap_or(Value::Absent);
        }
        let value = operand(call, row).map_or(Value::Absent, |node| self.within(node, env));
        if value.node_if(Kind::Object).is_some() { option(value) } else { value }
    }

    /// An option in an object, or in an attribute's `name = value`.
    fn option(&self, argument: Node<'a>, row: &'a Row, env: &Env<'a>) -> Option<Value<'a>> {
        if argument.is(Kind::Assign) {
            let is_option = argument
                .children()
                .next()
                .is_some_and(|key| row.options.iter().any(|it| it == key.name()));
            return Some(self.within(argument.value().filter(|_| is_option)?, env));
        }
        let object =
            Some(self.within(argument, env)).filter(|it| it.node_if(Kind::Object).is_some())?;
        row.options.iter().map(|key| self.member(object.clone(), key)).find(|it| !it.is_missing())
    }

    pub(crate) fn operand_node(&self, call: Node<'a>, row: &Row) -> Option<Node<'a>> {
        operand(call, row)
    }
}
