//! A condition is tried before its elements have come, so it must see that they are there.

use super::attempt::Line;
use super::condition::Clause;
use super::window::Window;
use crate::model::{Kind, Node};
use crate::timeouts::Context;
use crate::vocabulary::words;

/// Puts a guard before each read and each clause that would crash on a list that is still too short.
pub(super) fn guarded<'a>(
    cx: &Context<'a>,
    window: &Window<'a>,
    reads: Vec<Node<'a>>,
    clauses: Vec<Clause<'a>>,
) -> (Vec<Line<'a>>, Vec<Clause<'a>>) {
    let (mut lines, mut all) = (Vec::new(), Vec::<Clause>::new());
    for read in reads {
        let guards = risks(cx, window, read).filter_map(|it| Clause::present(it, false));
        lines.extend(guards.map(|it| Line::TooEarly(vec![it])));
        lines.push(Line::Read(read));
    }
    for clause in clauses {
        for risk in clause.parts.iter().flat_map(|it| risks(cx, window, *it)) {
            // An earlier clause about the list, or about the element itself, has seen to it. One about another element has not.
            let list = risk.chain().nth(1).filter(|_| risk.is(Kind::Index));
            let is_about = |part: Node<'a>| {
                part.same_code(risk)
                    || part.parent_if(Kind::Index).is_none()
                        && list
                            .zip(cx.viewed(part).or(Some(part)))
                            .is_some_and(|(list, it)| it.same_code(list))
            };
            let mut earlier = all
                .iter()
                .flat_map(|it| &it.parts)
                .chain(&clause.parts)
                .filter(|it| !risk.precedes(**it) && **it != risk);
            if !earlier.any(|it| {
                it.own_nodes().filter(|it| !it.contains(risk) && !risk.contains(*it)).any(is_about)
            }) {
                all.extend(Clause::present(risk, true));
            }
        }
        all.push(clause);
    }
    (lines, all)
}

/// The values in some code that must be there. In a script, those are the ones whose members it reads.
fn risks<'a>(
    cx: &Context<'a>,
    window: &Window<'a>,
    code: Node<'a>,
) -> impl Iterator<Item = Node<'a>> {
    let is_element =
        |it: Node| it.is(Kind::Index) && it.value().is_some_and(|it| it.is(Kind::Number));
    let is_picked = move |it: Node| {
        is_element(it)
            || it.is(Kind::Call)
                && (words().finders.has(it.called_name()) || it.exact_text().ends_with('!'))
    };
    let is_read = |it: Node| {
        it.parent_if(Kind::Member).is_some()
            && !it.file.text[it.exact_span().range().end..].starts_with("?.")
    };
    code.own_nodes().filter(move |it| match cx.traits.has_global_object {
        true => is_read(*it) && is_picked(window.read_of(*it).and_then(Node::value).unwrap_or(*it)),
        false => is_element(*it),
    })
}
