//! A finding's identity, which survives reformatting, shifted lines and changed durations.

use rustc_hash::FxHashMap;

use crate::finding::Finding;
use crate::model::{Kind, Node};

/// The code of a node as names and shapes, without layout, comments, quotes or numbers.
pub(super) fn normalised(node: Node) -> String {
    let words = node.own_nodes().take(200).filter_map(|it| match it.kind() {
        Kind::Number => Some("#"),
        Kind::Call => Some("()"),
        Kind::Loop => Some("loop"),
        _ => Some(it.name()).filter(|name| !name.is_empty()),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Findings that are alike in all else are told apart by their order.
pub(super) fn assign(findings: &mut [Finding]) {
    let mut seen: FxHashMap<u64, u32> = FxHashMap::default();
    for finding in findings {
        let hash = fnv1a([
            &finding.rule,
            &finding.place.path,
            finding.test.as_deref().unwrap_or_default(),
            &finding.code,
        ]);
        let count = seen.entry(hash).or_default();
        *count += 1;
        finding.fingerprint = format!("{hash:016x}:{count}");
    }
}

/// Fingerprints are stored by other tools, so the hash must be the same in every release and on every machine.
fn fnv1a(parts: [&str; 4]) -> u64 {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
