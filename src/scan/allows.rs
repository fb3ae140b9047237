//! `allow` comments: which findings they keep on purpose, and which of them are at fault.

use rustc_hash::FxHashMap;

use crate::config::{Catalogue, Config};
use crate::finding::{Allow, AllowFault, Finding};
use crate::rules::Tier;
use crate::semantics::{Semantics, comments};

/// Each starts as covering nothing, until [`apply`] sees otherwise.
pub(super) fn read(cx: &Semantics, catalogue: &Catalogue) -> Vec<Allow> {
    let allow = |comment: comments::AllowComment| {
        let fault = match catalogue.find(comment.rule) {
            None => AllowFault::UnknownRule,
            Some(_) if comment.reason.is_empty() => AllowFault::NoReason,
            Some(_) => AllowFault::CoversNothing,
        };
        Allow {
            place: cx.file.place(comment.span),
            rule: comment.rule.to_owned(),
            reason: comment.reason.to_owned(),
            fault: Some(fault),
        }
    };
    comments::allows(cx.file).map(allow).collect()
}

/// Takes out the findings that are allowed, or whose rule is off.
pub(super) fn apply(
    findings: Vec<(Finding, Vec<u32>)>,
    allows: &mut [Allow],
    config: &Config,
) -> Vec<Finding> {
    let sound =
        allows.iter().enumerate().filter(|(_, it)| it.fault == Some(AllowFault::CoversNothing));
    let by_line: FxHashMap<_, _> = sound
        .map(|(index, it)| ((it.place.path.clone(), it.place.line, it.rule.clone()), index))
        .collect();
    let mut kept = Vec::new();
    for (finding, lines) in findings {
        match lines.iter().find_map(|&line| {
            by_line.get(&(finding.place.path.clone(), line, finding.rule.clone()))
        }) {
            Some(&index) => allows[index].fault = None,
            None => match config.tier(&finding.rule, &finding.place.path) {
                Tier::Off => {}
                tier => kept.push(Finding { is_advisory: tier == Tier::Advisory, ..finding }),
            },
        }
    }
    kept
}
