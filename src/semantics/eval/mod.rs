//! What an expression stands for: it is followed through names, imports, fields, arguments and
//! returns until it reaches a literal, a declaration, a library or something unknown.

mod bindings;
mod callee;
pub(super) mod contents;
mod members;
mod numbers;
pub(super) mod onward;
mod route;
mod sources;
mod spelling;
pub(super) mod stores;
pub(super) mod supplies;
pub(super) mod text;
mod types;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::lang::{self, Scoping, Traits};
use crate::semantics::Knowledge;
use crate::semantics::budget::Budget;

pub(crate) use callee::{Callee, operand, spelled};
pub(crate) use route::{Env, Route};

use crate::model::{File, FileId, Flags, Kind, Node, Op, Slot};
use crate::project::{OWN_PACKAGE, Project, Standing};
use crate::semantics::memo::Memo;
use crate::vocabulary::{Meaning, Vocabulary};

/// A file, and how many names of a path led to it.
type Located = Option<(FileId, usize)>;

pub(crate) type Path<'a> = SmallVec<[&'a str; 4]>;

#[derive(Clone, Default)]
pub(crate) enum Value<'a> {
    /// A literal, function, class or module, or an expression that cannot be followed further.
    Node(Node<'a>, Env<'a>),
    /// Something outside the code read so far, such as `tokio::time::sleep`. If it was imported,
    /// the file that did so.
    Foreign(Path<'a>, Option<&'a File>),
    /// An argument or property that was left out.
    Absent,
    #[default]
    Unknown,
}

impl<'a> Value<'a> {
    pub(crate) fn node(&self) -> Option<Node<'a>> {
        if let Self::Node(node, _) = self { Some(*node) } else { None }
    }

    pub(crate) fn node_if(&self, kind: Kind) -> Option<Node<'a>> {
        self.node().filter(|node| node.is(kind))
    }

    pub(crate) fn is_missing(&self) -> bool {
        matches!(self, Self::Absent) || self.node_if(Kind::Null).is_some()
    }
}

/// How far imports are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    TestCode,
    Product,
}

pub(crate) struct Values<'a> {
    project: &'a Project<'a>,
    vocabulary: &'a Vocabulary,
    home: &'a File,
    reach: Reach,
    callees: Memo<'a, Option<Rc<Callee<'a>>>>,
    spellings: RefCell<FxHashMap<spelling::Spelling<'a>, Rc<Callee<'a>>>>,
    /// What each variable holds, where no call gives parameters a value.
    variables: Memo<'a, Value<'a>>,
    /// The file behind the start of each imported path, by the file that writes it.
    located: RefCell<FxHashMap<(FileId, Path<'a>), Located>>,
    module_members: RefCell<FxHashMap<(Node<'a>, &'a str), Option<Value<'a>>>>,
    /// The other files that were read.
    pub touched: RefCell<FxHashSet<FileId>>,
    budget: Budget,
    engine: &'a dyn Knowledge,
    traits: &'static Traits,
    /// The home file is being scanned, and not just read for a summary.
    is_scanned: bool,
    /// The calls by which the home file replaces modules.
    mocks: OnceCell<Vec<Node<'a>>>,
}

impl<'a> Values<'a> {
    pub(crate) fn new(
        engine: &'a dyn Knowledge,
        home: &'a File,
        reach: Reach,
        is_scanned: bool,
    ) -> Self {
        let project = engine.project();
        let is_dense = reach == Reach::TestCode && is_scanned;
        Self {
            project,
            vocabulary: project.vocabulary(home.language),
            home,
            reach,
            callees: if is_dense { Memo::dense_for(home) } else { Memo::default() },
            variables: if is_dense { Memo::dense_for(home) } else { Memo::default() },
            spellings: RefCell::new(FxHashMap::with_capacity_and_hasher(
                if is_dense { home.node_count() / 24 } else { 0 },
                Default::default(),
            )),
            located: RefCell::default(),
            module_members: RefCell::default(),
            touched: RefCell::default(),
            budget: Budget::default(),
            engine,
            traits: lang::traits(home.language),
            is_scanned,
            mocks: OnceCell::new(),
        }
    }

    pub(crate) fn is_test_code(&self, node: Node) -> bool {
        match self.project.standing(node.file.id) {
            Standing::TestCode => true,
            Standing::Candidate => node.file.id == self.home.id && self.is_scanned,
            _ => node.has(Flags::TEST_ONLY),
        }
    }

    pub(crate) fn of(&self, node: Node<'a>) -> Value<'a> {
        self.within(node, &Env::EMPTY)
    }

    /// The variable that a name or path refers to, in this file or at the top of another.
    pub(crate) fn variable(&self, name: Node<'a>) -> Option<Node<'a>> {
        let elsewhere = || {
            let Value::Foreign(path, Some(from)) = self.follow(name, &Env::EMPTY) else {
                return None;
            };
            let (file, taken) = self.locate(from, &path)?;
            self.open(file).filter(|_| taken + 1 == path.len())?.item(path[taken])
        };
        name.declaration()
            .filter(|it| !it.has(Flags::IMPORTED))
            .or_else(elsewhere)
            .filter(|it| it.is(Kind::Bind) && !it.has(Flags::IMPORTED))
    }

    pub(crate) fn within(&self, node: Node<'a>, env: &Env<'a>) -> Value<'a> {
        self.link(self.follow(node, env))
    }

    fn guarded(&self, step: impl FnOnce() -> Value<'a>) -> Value<'a> {
        self.budget.step(|| Some(step())).unwrap_or(Value::Unknown)
    }

    /// Like [`Self::within`], but an import is left as a path, so no file is read for it yet.
    fn follow(&self, node: Node<'a>, env: &Env<'a>) -> Value<'a> {
        let inner = |slot| node.child(slot).map_or(Value::Unknown, |inner| self.follow(inner, env));
        self.guarded(|| match node.kind() {
            Kind::Name => {
                node.declaration().map_or_else(|| self.global(node), |it| self.declared(it, env))
            }
            Kind::Import => Value::Foreign(
                smallvec![self.project.canonical_specifier(&node.file.path, node.name())],
                Some(node.file),
            ),
            Kind::Member => self.unlinked_member(inner(Slot::Receiver), node.name()),
            Kind::This => self.this(node, env),
            Kind::Await | Kind::Propagate => inner(Slot::Value),
            Kind::Block => inner(Slot::Tail),
            Kind::Call => self.returned(node, env),
            Kind::Binary if matches!(node.op(), Op::Coalesce | Op::Or) => {
                self.or_else(node, node.child(Slot::Left), node.child(Slot::Right), env)
            }
            _ => Value::Node(node, env.clone()),
        })
    }

    fn or_else(
        &self,
        whole: Node<'a>,
        first: Option<Node<'a>>,
        second: Option<Node<'a>>,
        env: &Env<'a>,
    ) -> Value<'a> {
        let (Some(first), Some(second)) = (first, second) else { return Value::Unknown };
        let value = self.within(first, env);
        let is_known = |node: Node| {
            node.is_literal()
                || matches!(node.kind(), Kind::Object | Kind::Template | Kind::Function)
        };
        if value.is_missing() {
            self.follow(second, env)
        } else if value.node().is_some_and(is_known) || self.as_number(&value, None).is_some() {
            value
        } else {
            Value::Node(whole, env.clone())
        }
    }

    fn this(&self, node: Node<'a>, env: &Env<'a>) -> Value<'a> {
        let is_method =
            |it: &Node| it.is(Kind::Field) || it.is(Kind::Function) && !it.has(Flags::CLOSURE);
        let owner = node.ancestors().find(is_method).and_then(Node::parent);
        let owner = owner.and_then(|it| {
            if it.is(Kind::Property) { it.parent() } else { it.is(Kind::Class).then_some(it) }
        });
        owner.map_or(Value::Unknown, |owner| Value::Node(owner, env.clone()))
    }

    fn returned(&self, call: Node<'a>, env: &Env<'a>) -> Value<'a> {
        let callee = self.callee(call);
        if let Some(row) = callee.row(Meaning::Same) {
            return operand(call, row).map_or(Value::Unknown, |inner| self.follow(inner, env));
        }
        if callee.is(Meaning::Fallback) {
            return self.or_else(call, call.receiver(), call.argument(0), env);
        }
        let opaque = Value::Node(call, env.clone());
        let Some(target) = callee.target.map(Node::opened) else { return opaque };
        if target.is(Kind::Class) {
            return Value::Node(target, env.clone());
        }
        let mut results = target.results();
        let only = results.next().filter(|_| results.next().is_none());
        let value = only.map(|result| self.follow(result, &env.enter(call, target)));
        match self.or_typed(value.unwrap_or(Value::Unknown), target) {
            Value::Unknown => opaque,
            value => value,
        }
    }

    /// Falls back on a declaration's type where its value says nothing.
    fn or_typed(&self, value: Value<'a>, declaration: Node<'a>) -> Value<'a> {
        let Some(ty) = declaration.child(Slot::Type) else { return value };
        let typed = || self.follow(ty, &Env::EMPTY);
        match &value {
            Value::Unknown => typed(),
            Value::Node(node, _) if node.is(Kind::Call) => Some(self.link(typed()))
                .filter(|it| it.node_if(Kind::Class).is_some())
                .unwrap_or(value),
            _ => value,
        }
    }

    /// Reads the file behind an imported path, unless the vocabulary already says what it is.
    fn link(&self, value: Value<'a>) -> Value<'a> {
        let Value::Foreign(path, Some(from)) = &value else { return value };
        let is_described =
            || self.vocabulary.matches(path).iter().any(|it| it.specific && it.row.file.is_none());
        let located =
            self.locate(from, path).filter(|(file, _)| self.is_in_reach(*file) && !is_described());
        match self.read_behind(path, located) {
            Value::Node(node, _) if self.is_replaced(node, path, from) => Value::Unknown,
            linked => linked,
        }
    }

    /// Whether a file assigns to a number that another declares, as tests do to shorten a setting.
    fn is_replaced(&self, value: Node<'a>, path: &Path<'a>, file: &File) -> bool {
        let Some(name) = path.last() else { return false };
        let is_target =
            |it: Node| it.slot() == Slot::Target && it.is_named(name) && it.declaration().is_none();
        matches!(value.kind(), Kind::Number | Kind::Binary)
            && file.text.contains(&format!("{name} = "))
            && file.root().subtree().any(|it| is_target(it) && !it.is(Kind::Bind))
    }

    fn read_behind(&self, path: &Path<'a>, located: Located) -> Value<'a> {
        let Some((root, taken)) = located.and_then(|(file, taken)| Some((self.open(file)?, taken)))
        else {
            // As the vocabulary would spell it.
            return Value::Foreign(
                path.iter().copied().skip_while(|it| *it == OWN_PACKAGE).collect(),
                None,
            );
        };
        let module = Value::Node(root, Env::EMPTY);
        let inside = || {
            self.link(
                path[taken..].iter().fold(module, |value, name| self.unlinked_member(value, name)),
            )
        };
        match self.guarded(inside) {
            Value::Unknown => Value::Foreign(path.clone(), None),
            linked => linked,
        }
    }

    fn locate(&self, from: &File, path: &Path<'a>) -> Located {
        let deciding = match self.traits.scoping {
            Scoping::Exports => 1,
            Scoping::Packages => 2,
            Scoping::Modules => path.len(),
        };
        let key = (from.id, Path::from_slice(&path[..deciding.min(path.len())]));
        *self.located.borrow_mut().entry(key).or_insert_with(|| self.project.locate(from, path))
    }

    fn is_in_reach(&self, file: FileId) -> bool {
        self.reach == Reach::Product
            || file == self.home.id
            || matches!(self.project.standing(file), Standing::TestCode | Standing::Mixed)
    }

    pub(crate) fn open(&self, file: FileId) -> Option<Node<'a>> {
        if file == self.home.id {
            return Some(self.home.root());
        }
        if !self.is_in_reach(file) {
            return None;
        }
        self.touched.borrow_mut().insert(file);
        self.project.load(file).as_ref().ok().map(File::root)
    }
}
