//! An assertion or a loop's test, written as a boolean expression.

use super::text::outdented;
use super::window::lists_snapshot;
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::remedy::written_type;
use crate::semantics::Assertion;
use crate::timeouts::Context;
use crate::vocabulary::{ConditionRow, Equality, Meaning, repairs, words, words_of};

/// One of the things that must all hold.
pub(super) struct Clause<'a> {
    pub text: String,
    /// The code that it was made from.
    pub parts: Vec<Node<'a>>,
}

impl<'a> Clause<'a> {
    /// That a condition holds, or does not.
    pub(super) fn of(condition: Node<'a>, holds: bool) -> Vec<Self> {
        let joins = if holds { Op::And } else { Op::Or };
        match condition.value() {
            _ if condition.op() == joins && condition.is(Kind::Binary) => {
                condition.children().flat_map(|it| Self::of(it, holds)).collect()
            }
            Some(inner) if condition.op() == Op::Not && !holds => Self::of(inner, true),
            _ => {
                let text = if holds { written(condition) } else { opposite(condition) };
                let needs_brackets = holds && condition.op() == Op::Or && !text.starts_with('(');
                vec![Self {
                    text: if needs_brackets { format!("({text})") } else { text },
                    parts: vec![condition],
                }]
            }
        }
    }

    /// That an element of a list, or what a search gives, is there or is not.
    pub(super) fn present(value: Node<'a>, is_there: bool) -> Option<Self> {
        let (name, whole, index) =
            match value.chain().nth(1).zip(value.value()).filter(|_| value.is(Kind::Index)) {
                Some((list, index)) if index.text() == "0" => ("[0]", list, None),
                Some((list, index)) => ("[n]", list, Some(written(index))),
                None => ("found", value, None),
            };
        let text = filled(row_for(value.file.language, name)?, !is_there, whole, index)?;
        Some(Self { text, parts: vec![whole] })
    }

    /// What must hold for an assertion to pass, or to fail. Nothing where that cannot be written.
    pub(super) fn asserted(
        cx: &Context<'a>,
        assertion: &Assertion<'a>,
        passes: bool,
    ) -> Option<Vec<Self>> {
        let node = assertion.node;
        if node.is(Kind::If) {
            let condition = node.child(Slot::Condition).filter(|it| !it.is(Kind::Let))?;
            return Some(Self::of(condition, cx.only_fails(node.child(Slot::Then)?) != passes));
        }
        let (name, is_negated, mut operands) = as_written(cx, node)?;
        let is_denied = is_negated == passes;
        let rows = || repairs().conditions.iter().filter(|it| it.language == cx.file.language);
        let mut row = row_for(cx.file.language, name)?;
        operands.truncate(1 + usize::from(row.holds.contains("{b}")));
        if row.holds == "{a}" {
            return Some(Self::of(*operands.first()?, !is_denied));
        }
        let mut second = operands.get(1).map(|it| operand(*it));
        if let Some(equality) = row.equality {
            let [first, other] = operands[..] else { return None };
            let is_given = |it: Node<'a>| cx.is_constant(it) || it.is(Kind::Array);
            if is_given(first) && !is_given(other) {
                (operands, second) = (vec![other, first], Some(operand(first)));
            }
            let expected = operands[1];
            let is_deep = node.chain().any(|it| it.name() == "deep") || equality != Equality::Plain;
            let is_in_use = |name: &String| cx.runners().iter().map(|it| &it.name).eq([name]);
            let deep = row_for(cx.file.language, "{}").filter(|it| it.runner.iter().all(is_in_use));
            let is_whole =
                equality == Equality::Deep && deep.is_some() && lists_snapshot(cx, assertion);
            if is_deep && expected.is(Kind::Array) && !is_whole {
                let is_counted = !is_negated && expected.children().all(|it| !it.is(Kind::Spread));
                row = rows().find(|it| it.is_size && is_counted)?;
                second = Some(
                    expected.children().filter(|it| it.slot() != Slot::Type).count().to_string(),
                );
            } else if equality == Equality::Deep
                && !cx.values.of(expected).node().is_some_and(Node::is_literal)
            {
                row = deep?;
            } else if expected.is(Kind::Bool) && is_boolean(cx, operands[0]) {
                return Some(Self::of(operands[0], (expected.name() == "true") != is_denied));
            }
        }
        Some(vec![Self {
            text: filled(row, is_denied, *operands.first()?, second)?,
            parts: operands,
        }])
    }
}

fn row_for(language: Language, check: &str) -> Option<&'static ConditionRow> {
    repairs()
        .conditions
        .iter()
        .find(|it| it.language == language && it.checks.iter().any(|it| it == check))
}

/// The name of a library's assertion, whether it is under a `not`, and its operands.
fn as_written<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<(&'a str, bool, Vec<Node<'a>>)> {
    let name = if node.is(Kind::Call) { node.called_name() } else { node.name() };
    if let Some(start) = node.chain().find(|it| cx.calls(*it, Meaning::Expect)) {
        let links: Vec<_> = node.chain().take_while(|it| *it != start).collect();
        // A chain of several matchers says more than its last, and a promise's is about its result.
        let is_plain = links
            .iter()
            .skip(1)
            .all(|it| !it.is(Kind::Call) && !words().promise_checks.has(it.name()));
        let is_denied = links.iter().any(|it| words().negations.has(it.name()));
        return is_plain.then(|| {
            (name, is_denied, start.argument(0).into_iter().chain(node.arguments()).collect())
        });
    }
    let row = node.is(Kind::Call).then(|| cx.callee(node).row(Meaning::Assert))??;
    Some((name, false, node.arguments().skip(row.argument?.checked_sub(1)?).collect()))
}

fn filled(
    row: &ConditionRow,
    is_denied: bool,
    first: Node,
    second: Option<String>,
) -> Option<String> {
    let template = row.denied.as_ref().filter(|_| is_denied).unwrap_or(&row.holds);
    let is_doubtful = may_be_missing(first);
    let is_field_of_element = first.is(Kind::Member) && first.chain().any(|it| it.is(Kind::Index));
    let template = row
        .if_missing
        .as_ref()
        .filter(|_| !is_denied && (is_doubtful || is_field_of_element))
        .unwrap_or(template);
    // Only an equality gives a boolean whatever it is given.
    if is_doubtful && template.contains("{a}.")
        || first.exact_text().contains("?.") && template.contains(['<', '>'])
    {
        return None;
    }
    let (first, dot) = (operand(first), if is_doubtful { "?." } else { "." });
    let fill = |part: &str| part.replace("{a.}", &format!("{{a}}{dot}")).replace("{a}", &first);
    let text = match template.split_once("{b}") {
        Some((before, after)) => fill(before) + &second? + after,
        None => fill(template),
    };
    Some(if is_denied && row.denied.is_none() { format!("!({text})") } else { text })
}

/// Whether a type checker may hold that a script's value can be missing.
fn may_be_missing(value: Node) -> bool {
    let is_optional = |bind: Node| {
        let written = bind.parent().map_or("", written_type);
        let written = written.split('=').next().unwrap_or_default();
        written.contains("undefined") || written.contains("null")
    };
    crate::lang::traits(value.file.language).has_global_object
        && !value.exact_text().ends_with('!')
        && (value.is(Kind::Index)
            || words().finders.has(value.called_name())
            || value.exact_text().contains("?.")
            || value.declaration().is_some_and(is_optional))
}

/// Whether a test tells the type checker that a variable is there, for the sake of later lines.
/// Inside a closure it would not.
pub(super) fn narrows<'a>(cx: &Context<'a>, test: Node<'a>, statement: Node<'a>) -> bool {
    let is_optional = |name: Node| {
        let first = name.declaration().and_then(|it| it.parent_if(Kind::Let)?.value());
        may_be_missing(name) || first.is_some_and(may_be_missing)
    };
    let relies = |later: Node<'a>| {
        let rest = &later.file.text[later.span().end as usize..];
        statement.precedes(later)
            && statement.parent().is_some_and(|it| it.contains(later))
            && !rest.starts_with(['!', '?'])
            && later.as_argument().is_none_or(|it| !cx.calls(it, Meaning::Expect))
    };
    let mut names = test.own_nodes().filter(|it| it.as_receiver().is_none() && it.is(Kind::Name));
    test.file.path.trim_end_matches('x').ends_with("ts")
        && names
            .any(|it| is_optional(it) && it.declaration().is_some_and(|it| it.uses().any(relies)))
}

/// Whether a value needs no comparing with `true`.
fn is_boolean(cx: &Context, value: Node) -> bool {
    let is_named_so =
        || words_of(value.called_name()).next().is_some_and(|it| words().predicates.has(it));
    !cx.traits.has_global_object
        || value.op().compares()
        || value.op() == Op::Not
        || matches!(value.op(), Op::And | Op::Or) && value.children().all(|it| is_boolean(cx, it))
        || is_named_so() && !value.exact_text().contains("?.")
}

fn written(value: Node) -> String {
    outdented(value.file, value.exact_span())
}

/// An expression, in brackets unless an operator can stand next to it.
fn operand(value: Node) -> String {
    let text = written(value);
    let is_whole = value.exact_span() == value.span()
        || text.ends_with(['!', ')']) && !text.contains(" as ")
        || text.starts_with(['*', '&']) && !text.contains(' ');
    let is_loose = matches!(value.kind(), Kind::Binary | Kind::If | Kind::Assign | Kind::Function)
        || value.is(Kind::Await) && text.starts_with("await")
        || value.is(Kind::Object)
            && value.file.language != Language::TypeScript
            && !text.ends_with(')');
    if is_whole && !is_loose { text } else { format!("({text})") }
}

fn opposite(condition: Node) -> String {
    let [left, right] =
        [Slot::Left, Slot::Right].map(|it| condition.child(it).map(Node::exact_span));
    let flipped = left.zip(right).and_then(|(left, right)| {
        let between = condition.file.text.get(left.end as usize..right.start as usize)?.trim();
        let pairs = [("==", "!="), ("===", "!=="), ("<", ">="), (">", "<=")];
        let (_, sign) =
            pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|it| it.0 == between)?;
        Some(format!(
            "{} {sign} {}",
            outdented(condition.file, left),
            outdented(condition.file, right)
        ))
    });
    flipped.unwrap_or_else(|| format!("!{}", operand(condition)))
}
