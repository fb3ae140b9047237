//! A finding's identity, which survives reformatting, shifted lines and changed durations.

use rustc_hash::FxHashMap;

use crate::finding::{Finding, Holder, HolderKind};
use crate::model::{Kind, Node, Slot, Span};
use crate::semantics::Semantics;

/// The code of a node as names and shapes, without layout, comments, quotes or numbers.
pub(super) fn normalised(node: Node) -> String {
    node.own_nodes().take(200).filter_map(word).collect::<Vec<_>>().join(" ")
}

/// The same for code that the model has no node for.
pub(super) fn normalised_text(text: &str) -> String {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    let words = words.filter(|it| !it.is_empty()).take(200);
    words
        .map(|it| if it.starts_with(char::is_numeric) { "#" } else { it })
        .collect::<Vec<_>>()
        .join(" ")
}

fn word(node: Node<'_>) -> Option<&str> {
    match node.kind() {
        Kind::Number => Some("#"),
        Kind::Call => Some("()"),
        Kind::Loop => Some("loop"),
        _ => Some(node.name()).filter(|name| !name.is_empty()),
    }
}

/// The tests and hooks of a file, and the helpers that lie outside them.
pub(super) fn holders<'a>(cx: &Semantics<'a>) -> Vec<Holder> {
    let outline = cx.outline();
    let name = |node: Node<'a>| {
        outline.case(node).map_or_else(|| node.named_by().map_or("", Node::name), |it| it.title())
    };
    let holder = |kind, node: Node<'a>, function: Node<'a>| {
        let is_suite = |it: &Node<'a>| it.is(Kind::Call) && outline.case(*it).is_some();
        let scopes = || {
            node.ancestors()
                .filter(|it| matches!(it.kind(), Kind::Module | Kind::Class) || is_suite(it))
        };
        let span = node
            .named_by()
            .filter(|_| node.is(Kind::Function))
            .unwrap_or(node)
            .span()
            .to(node.span());
        let body = function.child(Slot::Body).filter(|it| node.contains(*it)).unwrap_or(node);
        let bytes = |span: Span| span.start..span.end;
        Holder {
            kind,
            name: hash(name(node)),
            id: fnv1a(std::iter::once(node).chain(scopes()).map(name)),
            span: bytes(span),
            body: bytes(body.span()),
            scope: bytes(scopes().next().unwrap_or(node).span()),
        }
    };
    let cases = outline.cases.iter().filter(|it| it.is_test() || it.is_hook()).map(|it| {
        holder(if it.is_test() { HolderKind::Test } else { HolderKind::Hook }, it.node, it.body)
    });
    let helpers = cx.nodes(Kind::Function).filter(|it| {
        is_helper(*it) && outline.runner_of(*it).is_none() && !it.ancestors().any(is_helper)
    });
    cases.chain(helpers.map(|it| holder(HolderKind::Helper, it, it))).collect()
}

pub(super) fn hash(word: &str) -> u64 {
    fnv1a(std::iter::once(word))
}

fn is_helper(node: Node) -> bool {
    node.is(Kind::Function) && node.parent_if(Kind::Property).is_none() && node.named_by().is_some()
}

/// Findings that are alike in all else are told apart by their order.
pub(super) fn assign_fingerprints(findings: &mut [Finding]) {
    let mut seen: FxHashMap<u64, u32> = FxHashMap::default();
    for finding in findings {
        let hash = fnv1a(
            [
                &finding.rule,
                &finding.place.path,
                finding.test.as_deref().unwrap_or_default(),
                &finding.code,
            ]
            .into_iter(),
        );
        let count = seen.entry(hash).or_default();
        *count += 1;
        finding.fingerprint = format!("{hash:016x}:{count}");
    }
}

/// Fingerprints are stored by other tools, so the hash must be the same in every release and on every machine.
fn fnv1a<'s>(parts: impl Iterator<Item = &'s str>) -> u64 {
    let bytes = parts.flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
