//! Turns the matches of a project's own rules into findings.

use super::file::finding;
use super::identity;
use crate::custom::Match;
use crate::finding::Finding;
use crate::model::{File, Span};
use crate::rules::Report;
use crate::semantics::{Semantics, comments};

/// The finding, and the lines of the comments that may `allow` it.
///
/// A query can capture what the model has no node for, such as an attribute or a comment. The
/// node round it then lends neither its code nor, from another line, its comments.
pub(super) fn finding_of<'a>(
    cx: &Semantics<'a>,
    Match { rule, span, node }: Match<'a>,
) -> (Finding, Vec<u32>) {
    let report = Report { span, ..Report::new(node, &rule.message, &rule.remedy) };
    let (mut finding, mut lines) = finding(cx, &rule.id, report);
    if node.span().range() != span.range() {
        finding.code = identity::normalised_text(cx.file.slice(span));
    }
    if node.line() != finding.place.line {
        lines.clear();
    }
    lines.extend(adjoining_allows(cx.file, span));
    (finding, lines)
}

/// The `allow`s on a span's first line, or alone on the line above.
fn adjoining_allows(file: &File, span: Span) -> impl Iterator<Item = u32> {
    let line = file.line(span.start);
    comments::allows(file).filter_map(move |allow| {
        let at = file.line(allow.span.start);
        let is_above = at + 1 == line && file.line_before(allow.span.start).trim().is_empty();
        (at == line || is_above).then_some(at)
    })
}
