//! Collections and counters that outlive a test, and who changes them.

use super::Analysis;
use super::assertions::Assertion;
use super::outline::Case;
use super::values::Value;
use crate::model::{Flags, Kind, Language, Node, Op, Slot};
use crate::vocabulary::{Claim, Meaning};

/// How many views, variables and getters are followed.
const DEEPEST: u32 = 12;

pub(crate) struct SharedState<'a> {
    /// The variable or field, or the call that reads a figure of the whole process.
    pub declaration: Node<'a>,
    /// Where another test changes it.
    pub changed_at: Option<Node<'a>>,
}

/// A variable or field. A field of an instance is shared only through the variable that holds the instance.
#[derive(Clone, Copy, PartialEq)]
struct Store<'a> {
    declaration: Node<'a>,
    holder: Option<Node<'a>>,
}

/// The places that do something to a store, and the names of the functions and types that lead there.
struct Sites<'a> {
    nodes: Vec<Node<'a>>,
    names: Vec<&'a str>,
}

impl<'a> Sites<'a> {
    fn reached_in(&self, code: Node<'a>) -> Option<Node<'a>> {
        let is_named = |it: &Node<'a>| {
            matches!(it.kind(), Kind::Name | Kind::Member) && self.names.contains(&it.name())
        };
        self.nodes
            .iter()
            .copied()
            .find(|it| code.contains(*it))
            .or_else(|| code.subtree().find(is_named))
    }
}

impl<'a> Analysis<'a> {
    /// The state that an assertion in `test` checks the whole of, if another test can change it too.
    pub(crate) fn shared_state(
        &self,
        assertion: &Assertion<'a>,
        test: &Case<'a>,
    ) -> Option<SharedState<'a>> {
        let subject = assertion.subject.filter(|_| self.is_about_whole(assertion))?;
        let reading = self.initialiser(subject).unwrap_or(subject);
        if let Some(figure) = reading.chain().find(|it| self.calls(*it, Meaning::ProcessFigure)) {
            let is_whole = reading == figure || self.viewed(reading) == Some(figure);
            return (is_whole && assertion.expected.is_none_or(Node::is_literal))
                .then_some(SharedState { declaration: figure, changed_at: None });
        }
        let store = self.store_behind(subject, None, 0)?;
        let mut expected = assertion.expected.into_iter().flat_map(Node::subtree);
        if expected.any(|it| self.is_earlier_reading(it, store)) {
            return None;
        }
        let changes = self.sites(store, |it| self.changes(it));
        let others = self.outline().cases.iter().filter(|it| {
            it.is_test() && !it.node.contains(test.node) && !test.node.contains(it.node)
        });
        let changers: Vec<_> =
            others.filter_map(|other| Some((other, changes.reached_in(other.body)?))).collect();
        let in_siblings = || {
            self.package_siblings()
                .flat_map(|it| it.root().children())
                .filter(|it| self.declares(*it).is_some())
                .find_map(|it| changes.reached_in(it))
        };
        let changed_at = changers.first().map(|it| it.1).or_else(in_siblings)?;
        let runs_alone = || {
            let involved = || changers.iter().map(|(other, _)| *other).chain([test]);
            !involved().any(|it| self.runs_in_parallel(it))
                || involved().all(|it| self.is_serial(it))
        };
        (!(self.is_reset_for(store, test) && runs_alone()))
            .then_some(SharedState { declaration: store.declaration, changed_at: Some(changed_at) })
    }

    fn is_earlier_reading(&self, name: Node<'a>, store: Store<'a>) -> bool {
        let reads_store = |it| self.store_behind(it, None, 0) == Some(store);
        name.declaration().is_some_and(|bind| {
            bind.has(Flags::REASSIGNED)
                || self.initialiser(name).is_some_and(|it| it.subtree().any(reads_store))
        })
    }

    fn is_about_whole(&self, assertion: &Assertion<'a>) -> bool {
        let is_amount = |it: Node<'a>| {
            matches!(it.kind(), Kind::Number | Kind::Array)
                || (it.is(Kind::Name) || self.calls(it, Meaning::Same))
                    && self.values.of(it).node_if(Kind::Number).is_some()
                || self.is_nothing(it)
        };
        !assertion.negated
            && matches!(assertion.claim, Some(Claim::Equal | Claim::Size | Claim::Empty))
            && assertion.expected.is_none_or(is_amount)
    }

    /// What an expression shows the whole of: `list` for `list.length` or `[...list]`.
    pub(super) fn viewed(&self, node: Node<'a>) -> Option<Node<'a>> {
        match node.kind() {
            Kind::Await | Kind::Propagate => node.value(),
            Kind::Array => node
                .children()
                .next()
                .filter(|it| it.is(Kind::Spread) && node.children().count() == 1)?
                .value(),
            Kind::Member => {
                self.vocabulary.find(&["?", node.name()], Meaning::View).and(node.receiver())
            }
            Kind::Call => self
                .values
                .operand_node(node, self.callee(node).first_of(&[Meaning::View, Meaning::Same])?),
            _ => None,
        }
    }

    /// The store that an expression shows the whole of. `instance` is what `this` is, inside a getter.
    fn store_behind(
        &self,
        node: Node<'a>,
        instance: Option<Node<'a>>,
        depth: u32,
    ) -> Option<Store<'a>> {
        let next = |node, instance| {
            (depth < DEEPEST).then(|| self.store_behind(node, instance, depth + 1))?
        };
        // A getter that leaves some entries out still speaks of the whole process.
        let filtered = node.receiver().filter(|_| {
            !self.is_test_code(node)
                && node.called_name() == "filter"
                && !depends_on_parameter(node)
        });
        if let Some(store) = self.viewed(node).or(filtered).and_then(|inner| next(inner, instance))
        {
            return Some(store);
        }
        let owner =
            node.receiver().map(|it| if it.is(Kind::This) { instance.unwrap_or(it) } else { it });
        let target = match node.kind() {
            Kind::Name if node.declaration().is_some_and(|it| !self.outlives_tests(it)) => {
                return next(self.initialiser(node)?, instance);
            }
            Kind::Name if self.is_imported(node) == Some(false) => node.declaration()?,
            Kind::Name | Kind::Member => self
                .deep
                .variable(node)
                .filter(|it| it.has(Flags::STATIC))
                .or_else(|| self.field(node))
                .or_else(|| self.deep.of(node).node())?,
            Kind::Call if node.argument(0).is_none() && !node.has(Flags::NEW) => {
                self.deep.callee(node).function()?
            }
            _ => return None,
        };
        if target.is(Kind::Function) {
            let mut results = target.results();
            let only = results.next().filter(|_| {
                results.next().is_none() && (node.is(Kind::Call) || target.has(Flags::GETTER))
            })?;
            return next(only, owner);
        }
        self.store_of(target, owner)
    }

    /// The declaration of a field that a method reads on its own receiver, where that has no value to lead to it.
    fn field(&self, member: Node<'a>) -> Option<Node<'a>> {
        let block = self.deep.of(member.receiver().filter(|it| it.is(Kind::This))?).node()?;
        let ty = self.deep.of(block.child(Slot::Type)?).node_if(Kind::Class)?;
        ty.children()
            .find(|it| it.is(Kind::Field) && it.name() == member.name() && it.value().is_none())
    }

    /// Whether a name comes from `import` or `require`. Nothing is known of an undeclared one.
    fn is_imported(&self, name: Node<'a>) -> Option<bool> {
        let is_required = |value: Node| value.chain().any(|it| it.is(Kind::Import));
        Some(
            name.declaration()?.has(Flags::IMPORTED)
                || self.initialiser(name).is_some_and(is_required),
        )
    }

    /// The store that a value was declared as, if it outlives a test by itself or through `owner`.
    fn store_of(&self, target: Node<'a>, owner: Option<Node<'a>>) -> Option<Store<'a>> {
        let declaration = declaration_of(target).filter(|it| self.holds_amount(*it))?;
        if declaration.has(Flags::STATIC)
            || declaration.is(Kind::Bind) && self.outlives_tests(declaration)
        {
            return Some(Store { declaration, holder: None });
        }
        let holder = self.deep.variable(owner?).filter(|it| {
            declaration.is(Kind::Field)
                && (self.is_test_code(*it) || it.has(Flags::STATIC))
                && self.outlives_tests(*it)
        })?;
        Some(Store { declaration, holder: Some(holder) })
    }

    fn outlives_tests(&self, bind: Node<'a>) -> bool {
        let is_suite = |function: Node<'a>| {
            function
                .as_argument()
                .and_then(|call| self.outline().case(call))
                .is_some_and(|it| it.kind == Meaning::Suite)
        };
        bind.param().is_none()
            && bind.enclosing(Kind::Function).is_none_or(|it| {
                is_suite(it) || bind.has(Flags::STATIC) && self.declares(it).is_none()
            })
    }

    /// Whether a variable or field starts as a collection or a number.
    fn holds_amount(&self, declaration: Node<'a>) -> bool {
        let holder =
            if declaration.is(Kind::Bind) { declaration.parent() } else { Some(declaration) };
        let is_amount = |it: Node<'a>| {
            matches!(it.kind(), Kind::Array | Kind::Number) || self.calls(it, Meaning::Collection)
        };
        let first_assigned =
            || declaration.uses().find(|it| it.slot() == Slot::Target)?.parent()?.value();
        holder.is_some_and(|it| match it.value().or_else(first_assigned) {
            Some(value) if self.file.language == Language::TypeScript => {
                is_amount(value) || value.is(Kind::Object) && value.children().next().is_none()
            }
            value => {
                value.is_some_and(|it| {
                    it.subtree().any(|it| {
                        is_amount(it) || it.slot() == Slot::Type && self.is_shared_cell(it)
                    })
                }) || it.child(Slot::Type).is_some_and(|ty| self.is_shared_cell(ty))
            }
        })
    }

    fn is_shared_cell(&self, ty: Node<'a>) -> bool {
        let Value::Foreign(path, _) = self.values.of(ty) else { return false };
        self.vocabulary.find(&path, Meaning::Collection).is_some()
            || path
                .last()
                .is_some_and(|it| ["Mutex", "RwLock", "OnceLock", "LazyLock", "Lazy"].contains(it))
    }

    fn sites(&self, store: Store<'a>, does_it: impl Fn(Node<'a>) -> bool) -> Sites<'a> {
        let Store { declaration, .. } = store;
        let scope = declaration
            .is(Kind::Field)
            .then(|| declaration.file.root())
            .into_iter()
            .flat_map(Node::subtree);
        let from_here = self.file.root().subtree().filter(|it| {
            it.is(Kind::Member)
                || !declaration.is(Kind::Field)
                    && it.declaration().is_none_or(|it| it.has(Flags::IMPORTED))
        });
        let named_alike = scope.chain(from_here).filter(|it| {
            matches!(it.kind(), Kind::Name | Kind::Member) && it.name() == declaration.name()
        });
        let nodes: Vec<_> =
            declaration.uses().chain(named_alike).filter(|it| does_it(*it)).collect();
        let mut sites =
            Sites { names: nodes.iter().filter_map(|it| self.entry_name(*it)).collect(), nodes };
        // Helpers of this file that lead to those names do the same.
        for function in
            self.file.root().subtree().filter(|it| it.is(Kind::Function) && self.is_test_code(*it))
        {
            let name = function
                .child(Slot::Body)
                .filter(|body| {
                    self.outline().runner_of(*body).is_none() && function.named_by().is_some()
                })
                .filter(|body| sites.reached_in(*body).is_some());
            sites.names.extend(name.and_then(|body| self.entry_name(body)));
        }
        sites
    }

    /// The name by which a test would run the code at a site: its function's, or for code that
    /// runs on its own, such as a constructor or `drop`, its type's.
    fn entry_name(&self, site: Node<'a>) -> Option<&'a str> {
        if site.file.id == self.file.id && self.outline().runner_of(site).is_some() {
            return None;
        }
        let function = site
            .ancestors()
            .filter(|it| it.is(Kind::Function) && it.named_by().is_some())
            .last()?;
        let is_implicit = |_: &Node<'a>| {
            self.is_test_code(site) || matches!(function.name(), "constructor" | "new" | "drop")
        };
        Some(function.parent_if(Kind::Class).filter(is_implicit).or(function.named_by())?.name())
    }

    /// Whether what a name leads to through locks and views is then given to `does_it`.
    fn leads_to(&self, name: Node<'a>, does_it: &impl Fn(Node<'a>) -> bool) -> bool {
        let mut outer =
            name.outwards().take_while(|it| *it == name || it.chain().any(|inner| inner == name));
        let guard = name.outwards().find(|it| it.is(Kind::Let)).filter(|it| {
            it.value().is_some_and(|value| {
                value.chain().any(|it| it == name)
                    && value.chain().any(|it| self.calls(it, Meaning::Lock))
            })
        });
        let takes_it = |call: Node<'a>| {
            self.callee(call)
                .first_of(&[Meaning::Fill, Meaning::Mutate, Meaning::Reset])
                .is_some_and(|row| row.argument == Some(name.index() + 1))
        };
        outer.any(does_it)
            || name.as_argument().is_some_and(|call| takes_it(call) && does_it(call))
            || guard
                .and_then(|it| it.child(Slot::Target))
                .is_some_and(|bind| bind.uses().any(|it| self.leads_to(it, does_it)))
    }

    fn changes(&self, name: Node<'a>) -> bool {
        let updates = |it: Node<'a>| {
            it.slot() == Slot::Target
                && (it.is(Kind::Index) || it.parent().is_some_and(|it| it.op() != Op::None))
        };
        self.leads_to(name, &|it| {
            updates(it) || self.calls(it, Meaning::Fill) || self.calls(it, Meaning::Mutate)
        })
    }

    fn resets(&self, name: Node<'a>) -> bool {
        let assigns = |it: Node<'a>| {
            it.slot() == Slot::Target
                && !it.is(Kind::Index)
                && it.parent().is_some_and(|it| it.op() == Op::None)
        };
        self.leads_to(name, &|it| assigns(it) || self.calls(it, Meaning::Reset))
    }

    fn is_reset_for(&self, store: Store<'a>, test: &Case<'a>) -> bool {
        // Product code that resets only in some cases is not there to set up a test.
        let is_sure =
            |it: Node<'a>| self.is_test_code(it) || it.outwards().all(|it| !it.is(Kind::If));
        let mut resets = self.sites(store, |it| self.resets(it) && is_sure(it));
        resets.nodes.extend(
            store.holder.into_iter().flat_map(Node::uses).filter(|it| it.slot() == Slot::Target),
        );
        resets.names.push("resetModules");
        let hooks = self.outline().hooks_of(test);
        let each_time =
            hooks.iter().filter(|it| matches!(it.kind, Meaning::BeforeEach | Meaning::AfterEach));
        each_time.chain([test]).any(|case| resets.reached_in(case.node).is_some())
    }

    fn runs_in_parallel(&self, test: &Case<'a>) -> bool {
        self.file.language == Language::Rust
            || test.body.own_nodes().any(|it| self.calls(it, Meaning::Parallel))
    }

    /// Whether a test is marked to run alone, or starts by taking a lock that it keeps.
    fn is_serial(&self, test: &Case<'a>) -> bool {
        test.node.all(Slot::Attribute).any(|it| self.calls(it, Meaning::Serial))
            || test.body.own_nodes().any(|it| {
                self.keeps_lock(it)
                    || self.file.language == Language::Go && self.calls(it, Meaning::Lock)
            })
    }

    /// `let _guard = LOCK.lock();`, or the same through a helper.
    fn keeps_lock(&self, statement: Node<'a>) -> bool {
        let is_unused = |it: Node| it.is(Kind::Bind) && it.uses().next().is_none();
        let locks = |code: Node<'a>| code.subtree().any(|it| self.calls(it, Meaning::Lock));
        let helper_locks =
            |it: Node<'a>| it.is(Kind::Call) && self.callee(it).function().is_some_and(locks);
        statement.is(Kind::Let)
            && statement.child(Slot::Target).is_some_and(is_unused)
            && statement.value().is_some_and(|it| locks(it) || it.chain().any(helper_locks))
    }
}

/// The variable or field that a value was declared as.
fn declaration_of(value: Node<'_>) -> Option<Node<'_>> {
    let is_closure =
        |it: &Node| !it.is(Kind::Function) || it.has(Flags::CLOSURE) && it.as_argument().is_some();
    let mut outer = std::iter::once(value)
        .chain(value.ancestors())
        .take_while(|it| is_closure(it) && !it.is(Kind::Property));
    let holder = outer.find(|it| matches!(it.kind(), Kind::Bind | Kind::Let | Kind::Field))?;
    if holder.is(Kind::Let) { holder.child(Slot::Target) } else { Some(holder) }
}

fn depends_on_parameter(call: Node) -> bool {
    call.subtree()
        .filter_map(Node::declaration)
        .any(|it| it.param().is_some() && !call.contains(it))
}
