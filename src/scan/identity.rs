//! A finding's identity, which survives reformatting, shifted lines and changed durations.

use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::finding::{Finding, Owner};
use crate::model::{Kind, Node, Slot};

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

/// Finds the test, hook or helper that holds a node.
pub(super) struct Owners<'c, 'a> {
    cx: &'c Analysis<'a>,
    known: FxHashMap<Node<'a>, Owner>,
}

impl<'c, 'a> Owners<'c, 'a> {
    pub(super) fn new(cx: &'c Analysis<'a>) -> Self {
        Self { cx, known: FxHashMap::default() }
    }

    pub(super) fn of(&mut self, node: Node<'a>) -> Owner {
        let (holder, body) = match self.cx.outline().runner_of(node) {
            Some(case) => (case.node, case.body),
            None => {
                let declared = node.parent_if(Kind::Let).and_then(Node::value).unwrap_or(node);
                let function = std::iter::once(declared)
                    .chain(node.ancestors())
                    .filter(|it| is_helper(*it))
                    .last();
                function.map_or((node.file.root(), node), |it| (it, it))
            }
        };
        let (id, name) = (self.id(holder), self.name(holder));
        let hash_body = || fnv1a(body.child(Slot::Body).unwrap_or(body).subtree().filter_map(word));
        self.known
            .entry(body)
            .or_insert_with(|| Owner { id, name: name.to_owned(), body: hash_body() })
            .clone()
    }

    /// The ids of everything in the file that can own a finding.
    pub(super) fn all(&self) -> Vec<u64> {
        let cases = self.cx.outline().cases.iter().map(|case| case.node);
        let helpers = self.cx.nodes(Kind::Function).filter(|it| is_helper(*it));
        cases.chain(helpers).chain([self.cx.file.root()]).map(|it| self.id(it)).collect()
    }

    fn name(&self, holder: Node<'a>) -> &'a str {
        self.cx
            .outline()
            .case(holder)
            .map_or_else(|| holder.named_by().map_or("", Node::name), |case| case.title())
    }

    fn id(&self, holder: Node<'a>) -> u64 {
        let scopes = holder.ancestors().filter(|it| {
            matches!(it.kind(), Kind::Module | Kind::Class)
                || it.is(Kind::Call) && self.cx.outline().case(*it).is_some()
        });
        fnv1a(std::iter::once(holder).chain(scopes).map(|it| self.name(it)))
    }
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
