//! Collections and counters that outlive a test, and the expressions that show them.

use super::{Reach, Value};
use crate::lang::Concurrency;
use crate::model::{Flags, Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::vocabulary::{Meaning, words};

/// A variable or field. A field of an instance is shared only through the variable that holds the instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Store<'a> {
    pub declaration: Node<'a>,
    pub holder: Option<Node<'a>>,
}

impl<'a> Semantics<'a> {
    /// The store that an expression shows the whole of, through variables, views and getters.
    pub(crate) fn store(&self, node: Node<'a>) -> Option<Store<'a>> {
        store_behind(self, node, None)
    }
}

/// `instance` is what `this` is, inside a getter.
fn store_behind<'a>(
    cx: &Semantics<'a>,
    node: Node<'a>,
    instance: Option<Node<'a>>,
) -> Option<Store<'a>> {
    let next = |node, instance| cx.step(|| store_behind(cx, node, instance));
    // A getter that leaves some entries out still speaks of the whole process.
    let filtered = node.receiver().filter(|_| {
        !cx.is_test_code(node)
            && node.is(Kind::Call)
            && (words().filters.has(node.called_name())
                || cx.callee(node).is_any(&[Meaning::KeepOrder, Meaning::Iterate]))
            && !depends_on_parameter(node)
    });
    if let Some(store) = cx.viewed(node).or(filtered).and_then(|inner| next(inner, instance)) {
        return Some(store);
    }
    if let Some(store) = gathered_from(cx, node).and_then(|inner| next(inner, instance)) {
        return Some(store);
    }
    if let Some(store) = field_of_static(cx, node) {
        return Some(store);
    }
    let owner =
        node.receiver().map(|it| if it.is(Kind::This) { instance.unwrap_or(it) } else { it });
    let target = match node.kind() {
        Kind::Name if node.declaration().is_some_and(|it| !outlives_tests(cx, it)) => {
            return next(cx.initialiser(node)?, instance);
        }
        Kind::Name if is_imported(cx, node) == Some(false) => node.declaration()?,
        Kind::Name | Kind::Member => cx
            .deep
            .variable(node)
            .filter(|it| it.has(Flags::STATIC))
            .or_else(|| field(cx, node))
            .or_else(|| cx.eval(node).node())?,
        Kind::Call if node.argument(0).is_none() && !node.has(Flags::NEW) => {
            cx.resolve(node).function()?
        }
        _ => return None,
    };
    if target.is(Kind::Function) {
        // A getter may also have a way out for a store that is not there yet.
        let results =
            target.opened().results().filter(|_| node.is(Kind::Call) || target.has(Flags::GETTER));
        let first = |it: Node<'a>| {
            it.children()
                .next()
                .filter(|_| it.is(Kind::Array) && cx.traits.has_several_results)
                .unwrap_or(it)
        };
        let is_empty = |it: &Node<'a>| it.is_literal() || cx.is_nothing(*it);
        let mut stores = results.map(first).filter(|it| !is_empty(it)).map(|it| next(it, owner));
        let store = stores.next()??;
        return stores.all(|it| it == Some(store)).then_some(store);
    }
    store_of(cx, target, owner)
}

/// What a getter goes through, adding to this variable for each element.
fn gathered_from<'a>(cx: &Semantics<'a>, name: Node<'a>) -> Option<Node<'a>> {
    let getter = name.enclosing(Kind::Function).filter(|it| {
        name.is(Kind::Name)
            && it.child(Slot::Param).is_none()
            && it.results().any(|it| it.contains(name))
    })?;
    let adds = |it: Node<'a>| {
        let is_filled = it.as_receiver().is_some_and(|it| cx.calls(it, Meaning::Fill));
        it.is(Kind::Name)
            && it.name() == name.name()
            && (is_filled
                || it.slot() == Slot::Target
                || it.parent_if(Kind::Index).is_some_and(|it| it.slot() == Slot::Target))
    };
    getter
        .own_nodes()
        .filter(|it| it.is(Kind::Loop) && it.own_nodes().any(adds))
        .find_map(Node::value)
}

/// A field of the one object that a function such as `registry()` hands out.
fn field_of_static<'a>(cx: &Semantics<'a>, member: Node<'a>) -> Option<Store<'a>> {
    let object =
        member.receiver().filter(|_| member.is(Kind::Member) && !cx.is_test_code(member))?;
    let holder = cx.sources(object, Reach::Product).find_map(|it| {
        let variable = std::iter::successors(Some(it), |it| cx.viewed(*it)).last()?.declaration();
        variable.filter(|it| it.is(Kind::Bind) && it.has(Flags::STATIC))
    })?;
    let mut fields = holder.file.root().subtree().filter(|it| it.is(Kind::Field));
    let declaration = fields.find(|it| it.is_named(member.name()) && holds_amount(cx, *it))?;
    Some(Store { declaration, holder: Some(holder) })
}

/// The declaration of a field that a method reads on its own receiver, where that has no value to lead to it.
fn field<'a>(cx: &Semantics<'a>, member: Node<'a>) -> Option<Node<'a>> {
    let block = cx.eval(member.receiver().filter(|it| it.is(Kind::This))?).node()?;
    let ty = cx.eval(block.child(Slot::Type)?).node_if(Kind::Class)?;
    ty.children()
        .find(|it| it.is(Kind::Field) && it.is_named(member.name()) && it.value().is_none())
}

/// Whether a name comes from `import` or `require`. Nothing is known of an undeclared one.
fn is_imported<'a>(cx: &Semantics<'a>, name: Node<'a>) -> Option<bool> {
    let is_required = |value: Node| value.chain().any(|it| it.is(Kind::Import));
    Some(name.declaration()?.has(Flags::IMPORTED) || cx.initialiser(name).is_some_and(is_required))
}

/// The store that a value was declared as, if it outlives a test by itself or through `owner`.
fn store_of<'a>(
    cx: &Semantics<'a>,
    target: Node<'a>,
    owner: Option<Node<'a>>,
) -> Option<Store<'a>> {
    let declaration = declaration_of(target).filter(|it| holds_amount(cx, *it))?;
    if declaration.has(Flags::STATIC)
        || declaration.is(Kind::Bind) && outlives_tests(cx, declaration)
    {
        return Some(Store { declaration, holder: None });
    }
    let holder = cx.deep.variable(owner?).filter(|it| {
        declaration.is(Kind::Field)
            && (cx.is_test_code(*it) || it.has(Flags::STATIC))
            && outlives_tests(cx, *it)
    })?;
    Some(Store { declaration, holder: Some(holder) })
}

fn outlives_tests<'a>(cx: &Semantics<'a>, bind: Node<'a>) -> bool {
    let is_suite = |function: Node<'a>| {
        function
            .as_argument()
            .and_then(|call| cx.outline().case(call))
            .is_some_and(|it| it.kind == Meaning::Suite)
    };
    bind.param().is_none()
        && bind
            .enclosing(Kind::Function)
            .is_none_or(|it| is_suite(it) || bind.has(Flags::STATIC) && cx.declares(it).is_none())
}

/// Whether a variable or field starts as a collection or a number.
fn holds_amount<'a>(cx: &Semantics<'a>, declaration: Node<'a>) -> bool {
    let holder = if declaration.is(Kind::Bind) {
        declaration.outwards().find(|it| it.is(Kind::Let))
    } else {
        Some(declaration)
    };
    let is_amount = |it: Node<'a>| {
        matches!(it.kind(), Kind::Array | Kind::Number) || cx.calls(it, Meaning::Collection)
    };
    let first_assigned =
        || declaration.uses().find(|it| it.slot() == Slot::Target)?.parent()?.value();
    holder.is_some_and(|it| match it.value().or_else(first_assigned) {
        Some(value) if cx.traits.concurrency == Concurrency::Promises => {
            is_amount(value) || value.is(Kind::Object) && value.children().next().is_none()
        }
        value => {
            value.is_some_and(|it| {
                it.subtree()
                    .any(|it| is_amount(it) || it.slot() == Slot::Type && is_shared_cell(cx, it))
            }) || it.child(Slot::Type).is_some_and(|ty| is_shared_cell(cx, ty))
        }
    })
}

fn is_shared_cell<'a>(cx: &Semantics<'a>, ty: Node<'a>) -> bool {
    let Value::Foreign(path, _) = cx.values.of(ty) else { return false };
    cx.vocabulary.find(&path, Meaning::Collection).is_some()
        || path.last().is_some_and(|it| words().shared_cells.has(it))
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
