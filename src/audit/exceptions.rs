//! The findings that someone chose to keep, and why.

use crate::finding::{Allow, AllowFault};
use crate::ratchet::Baseline;

pub struct Exception<'a> {
    /// `allow` or `accept`, with its fault or its count.
    pub kind: String,
    pub location: String,
    pub rule: &'a str,
    pub reason: &'a str,
}

pub(super) fn list<'a>(allows: &'a [Allow], baseline: &'a Baseline) -> Vec<Exception<'a>> {
    let allowed = allows.iter().map(|it| Exception {
        kind: allow_kind(it.fault).to_owned(),
        location: format!("{}:{}", it.place.path, it.place.line),
        rule: &it.rule,
        reason: &it.reason,
    });
    let accepted = baseline.entries().filter_map(|(path, rule, entry)| {
        let reason = entry.reason.as_ref()?.text.as_str();
        let kind = format!("accept, up to {}", entry.count);
        Some(Exception { kind, location: path.to_owned(), rule, reason })
    });
    allowed.chain(accepted).collect()
}

fn allow_kind(fault: Option<AllowFault>) -> &'static str {
    match fault {
        None => "allow",
        Some(AllowFault::NoReason) => "faulty allow: no reason",
        Some(AllowFault::UnknownRule) => "faulty allow: unknown rule",
        Some(AllowFault::CoversNothing) => "faulty allow: covers nothing",
    }
}
