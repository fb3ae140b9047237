//! What a call calls: rows of the vocabulary, or a function of the project.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::{Env, Path, Reach, Value, Values};
use crate::lang::Scoping;
use crate::model::{Kind, Node};
use crate::semantics::summary::by_name::is_sleep_name;
use crate::vocabulary::{Meaning, Row, without_scheme, words};

#[derive(Default)]
pub(crate) struct Callee<'a> {
    rows: SmallVec<[&'a Row; 2]>,
    /// A bit for the meaning of each row.
    meanings: u128,
    /// The function or class, where it is within reach.
    pub target: Option<Node<'a>>,
    /// The library path, where there is one.
    pub path: Path<'a>,
    /// The test file replaces the module that it comes from.
    pub is_mocked: bool,
    /// By the name that it is called by, or the one that it was imported under.
    pub is_named_like_sleep: bool,
    /// A row names it in full, or says that it does nothing, so no code is read for it.
    pub is_described: bool,
    /// Its rows go by the start of its name alone.
    is_guessed: bool,
    /// The values of its arguments decided which rows apply.
    reads_arguments: bool,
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
        self.target.filter(|target| target.is(Kind::Function)).map(Node::opened)
    }

    /// Whether reading product code could say no more.
    pub(crate) fn is_settled(&self) -> bool {
        self.target.is_some() || self.is_mocked || self.is_described
    }

    pub(crate) fn is_known_not_to_sleep(&self) -> bool {
        self.has_meaning() && !self.is_guessed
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

/// Whether a call is written like `function.call(this, …)`.
pub(super) fn lends_this(call: Node) -> bool {
    crate::lang::traits(call.file.language).scoping == Scoping::Exports
        && words().lend_this.has(call.called_name())
}

/// The expression that a row's `argument` points at.
pub(crate) fn operand<'a>(call: Node<'a>, row: &Row) -> Option<Node<'a>> {
    match row.argument? {
        0 => call.receiver(),
        position => call.argument(position - 1),
    }
}

impl<'a> Values<'a> {
    pub(crate) fn callee(&self, call: Node<'a>) -> Rc<Callee<'a>> {
        let identify = || self.callees.get(call, || Some(self.by_spelling(call, call.callee()?)));
        self.callees.peek(call, Option::clone).unwrap_or_else(identify).unwrap_or_default()
    }

    /// Kept out of line, so that looking up a known callee stays light.
    #[inline(never)]
    fn by_spelling(&self, call: Node<'a>, callee: Node<'a>) -> Rc<Callee<'a>> {
        let spelling = self.spelling(call, callee);
        if let Some(known) =
            spelling.as_ref().and_then(|it| self.spellings.borrow().get(it).cloned())
        {
            return known;
        }
        let found = Rc::new(self.identify(call, callee));
        if let Some(spelling) = spelling.filter(|_| !found.reads_arguments) {
            self.spellings.borrow_mut().insert(spelling, Rc::clone(&found));
        }
        found
    }

    /// Asked so often that it is worth not cloning the callee.
    pub(crate) fn means(&self, call: Node<'a>, meaning: Meaning) -> bool {
        let known =
            self.callees.peek(call, |callee| callee.as_ref().is_some_and(|it| it.is(meaning)));
        known.unwrap_or_else(|| self.callee(call).is(meaning))
    }

    /// The function in `function.call(this, …)`.
    pub(crate) fn function_lent_by(&self, call: Node<'a>) -> Option<Node<'a>> {
        let function =
            self.of(call.receiver().filter(|_| lends_this(call))?).node_if(Kind::Function)?;
        (self.reach == Reach::Product || self.is_test_code(function)).then(|| function.opened())
    }

    /// Whether a callee comes from a module that its file replaces, as `vi.mock('node:net')` does.
    fn is_mocked(&self, callee: Node<'a>) -> bool {
        let is_mock = |it: &Node<'a>| {
            it.is(Kind::Call) && self.vocabulary.find(&spelled(*it), Meaning::MockModule).is_some()
        };
        let all = || match self.traits.scoping {
            Scoping::Exports if self.is_scanned => {
                self.home.root().children().filter(is_mock).collect()
            }
            _ => Vec::new(),
        };
        let mocks = self.mocks.get_or_init(all);
        if mocks.is_empty() {
            return false;
        }
        let initialiser =
            |name: Node<'a>| name.declaration()?.enclosing(Kind::Let)?.value()?.chain().last();
        let roots = std::iter::successors(callee.chain().last(), |it| initialiser(*it))
            .take(crate::semantics::FEW);
        let Some(import) = roots.last().filter(|it| it.is(Kind::Import)) else { return false };
        // A package is replaced for the code under test too. A relative path means another file there.
        if callee.file.id != self.home.id && import.name().starts_with('.') {
            return false;
        }
        let replaces = |mock: &Node<'a>| {
            // A factory that spreads the real module replaces only what it names.
            let keeps = |factory: Node| {
                factory.is(Kind::Object)
                    || factory.subtree().any(|it| it.is(Kind::Spread))
                        && factory.subtree().all(|it| it.name() != callee.name())
            };
            mock.argument(0)
                .is_some_and(|it| without_scheme(it.name()) == without_scheme(import.name()))
                && !mock.argument(1).is_some_and(keeps)
        };
        mocks.iter().any(replaces)
    }

    /// Whether a row is for this call, apart from its pattern.
    fn applies(&self, row: &'a Row, call: Node<'a>) -> bool {
        let is_on = |key: &'a String| {
            let given = self.holder(call, row).into_iter().flat_map(Node::arguments);
            given
                .map(|it| self.nested(self.of(it), key))
                .any(|it| it.node().is_some_and(|it| it.name() == "true"))
        };
        row.arity.is_none_or(|arity| arity == call.arguments().count())
            && (row.only_with.is_empty() || row.only_with.iter().any(is_on))
    }

    /// Whether a callee is declared in the file that a row names, if it names one.
    fn is_in_file_of(&self, row: &Row, callee: Node<'a>) -> bool {
        row.file.as_ref().is_none_or(|path| {
            let anywhere = Values::new(self.engine, self.home, Reach::Product, false);
            anywhere.function_behind(callee).is_some_and(|it| it.file.path == *path)
        })
    }

    fn function_behind(&self, callee: Node<'a>) -> Option<Node<'a>> {
        match self.follow(callee, &Env::EMPTY) {
            Value::Foreign(path, Some(from)) => {
                self.read_behind(&path, self.locate(from, &path)).node()
            }
            value => value.node(),
        }
    }

    fn identify(&self, call: Node<'a>, callee: Node<'a>) -> Callee<'a> {
        if self.is_mocked(callee) {
            return Callee { is_mocked: true, ..Callee::default() };
        }
        let mut value = self.of(callee);
        if value.node_if(Kind::Module).is_some() {
            // `require('./sleep')(…)`, or Rust's `mod sleep; pub use sleep::sleep;`.
            value = self.member(
                value,
                if self.traits.scoping == Scoping::Exports { "default" } else { callee.name() },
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
            let by_name = [&written[1..], path.last().map_or(&[][..], std::slice::from_ref)];
            let [as_written, as_exported] = by_name.map(|it| self.vocabulary.matches(it));
            matches.extend(as_written.into_iter().filter(|it| it.own.is_some()));
            matches.extend(as_exported.into_iter().filter(|it| it.row.file.is_some()));
            matches.retain(|it| self.is_in_file_of(it.row, callee));
            matches.iter().for_each(|it| it.mark_used());
        }
        matches.retain(|it| it.row.is != Meaning::Matcher);
        if matches.iter().any(|it| it.row.is == Meaning::Inert) {
            return Callee { path, is_described: true, ..Callee::default() };
        }
        // The project's own code says what it does, unless its configuration says otherwise.
        let target = target.filter(|_| !matches.iter().any(|it| it.own.is_some()));
        let is_exact = matches.iter().any(|it| !it.guess);
        let applies = |row: &&'a Row| self.applies(row, call);
        let rows: SmallVec<[&Row; 2]> = matches
            .iter()
            .filter(|it| target.is_none() && !(it.guess && is_exact))
            .map(|it| it.row)
            .filter(applies)
            .collect();
        Callee {
            meanings: rows.iter().fold(0, |bits, row| bits | bit(row.is)),
            is_described: !rows.is_empty() && matches.iter().any(|it| it.specific),
            is_guessed: !is_exact,
            is_named_like_sleep: is_sleep_name(callee.name())
                || path.last().is_some_and(|it| *it != callee.name() && is_sleep_name(it)),
            reads_arguments: matches.iter().any(|it| !it.row.only_with.is_empty()),
            is_mocked: false,
            rows,
            target,
            path,
        }
    }

    /// The value that a row's `argument` and `options` point at.
    pub(crate) fn operand(&self, call: Node<'a>, row: &'a Row, env: &Env<'a>) -> Value<'a> {
        let Some(call) = self.holder(call, row) else { return Value::Unknown };
        let option = |value: Value<'a>| {
            let mut given = row.options.iter().map(|key| self.nested(value.clone(), key));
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

    /// The call that has a row's arguments.
    fn holder(&self, call: Node<'a>, row: &Row) -> Option<Node<'a>> {
        if row.of_receiver { self.of(call.receiver()?).node_if(Kind::Call) } else { Some(call) }
    }

    fn nested(&self, object: Value<'a>, keys: &'a str) -> Value<'a> {
        keys.split('.').fold(object, |value, key| self.member(value, key))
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
        row.options.iter().map(|key| self.nested(object.clone(), key)).find(|it| !it.is_missing())
    }
}
