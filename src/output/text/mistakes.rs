//! Diagnostics for input that is at fault: settings, unreadable files and `allow` comments.

use super::{Diagnostic, Level};
use crate::config::Catalogue;
use crate::config::Invalid;
use crate::finding::{Allow, AllowFault, Omission, Problem, Scan};

pub fn invalid(invalid: &Invalid, level: Level) -> Diagnostic<'_> {
    Diagnostic::new(level, &invalid.message).at(&invalid.place, "").help(&invalid.help)
}

pub fn problem(problem: &Problem, level: Level) -> Diagnostic<'_> {
    let shown = Diagnostic::new(level, format!("{}: {}", problem.path, problem.message));
    match &problem.place {
        Some(place) => shown.at(place, ""),
        None => shown,
    }
}

/// The problems that do not fail a run. A partial clone has too many to list.
pub fn excused(scan: &Scan) -> Vec<Diagnostic<'_>> {
    if scan.excused.is_empty() || !scan.left_out.iter().any(|it| it.why == Omission::Unfetched) {
        return scan.excused.iter().map(|it| problem(it, Level::Warning)).collect();
    }
    let (first, more) = (&scan.excused[0].path, scan.excused.len() - 1);
    let title = format!(
        "{first} and {more} more cannot be read here, so no entry that may rest on them is lowered"
    );
    vec![Diagnostic::new(Level::Warning, title).help("widen the sparse checkout to lower those")]
}

/// Nothing for an `allow` that is in order.
pub(super) fn allow<'a>(
    allow: &'a Allow,
    level: Level,
    catalogue: &Catalogue,
) -> Option<Diagnostic<'a>> {
    let rule = &allow.rule;
    let (title, help) = match allow.fault? {
        AllowFault::NoReason => (
            "this `allow` gives no reason".to_owned(),
            format!("say why the finding should stay, after `allow({rule})`"),
        ),
        AllowFault::UnknownRule => (
            format!("this `allow` names an unknown rule, `{rule}`"),
            catalogue.unknown_rule_help(rule),
        ),
        AllowFault::CoversNothing => (
            format!("this `allow` covers no `{rule}` finding"),
            "remove it, or move it to the finding's line or the line above".to_owned(),
        ),
    };
    Some(Diagnostic::new(level, title).at(&allow.place, "").help(help))
}
