//! What is shown in the text of one file.

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Range,
};

use super::{Addresses, range};
use crate::config::Catalogue;
use crate::editor::Review;
use crate::finding::{Finding, Problem, Related};
use crate::output::{notices, one_line, text};

pub fn diagnostics(
    review: &Review,
    catalogue: &Catalogue,
    addresses: &Addresses,
) -> Vec<Diagnostic> {
    use DiagnosticSeverity::*;
    let scan = &review.scan;
    let severity = |it: &Finding| match () {
        _ if it.is_advisory => Information,
        _ if review.uncovered.contains(&it.fingerprint) => Warning,
        _ => Hint,
    };
    let of_severity = |wanted| {
        let findings: Vec<_> = scan.findings.iter().filter(|it| severity(it) == wanted).collect();
        let each = text::folded(&findings).into_iter();
        each.map(move |(id, it)| finding(it, id, wanted, addresses))
    };
    let allows = scan.allows.iter().filter_map(|allow| {
        let it = notices::allow(allow, catalogue)?;
        Some(diagnostic(range(&allow.place), Warning, it.id, &it.message, &it.help))
    });
    let problems = scan.problems.iter().map(|it| problem(it, &review.path));
    [Warning, Information, Hint]
        .into_iter()
        .flat_map(of_severity)
        .chain(allows)
        .chain(problems)
        .collect()
}

fn finding(
    finding: &Finding,
    id: String,
    severity: DiagnosticSeverity,
    addresses: &Addresses,
) -> Diagnostic {
    let related = |it: &Related| {
        let location = Location::new(addresses.uri(&it.place.path)?, range(&it.place));
        Some(DiagnosticRelatedInformation::new(location, one_line(&it.message)))
    };
    let standing = if severity == DiagnosticSeverity::Hint { " (in the baseline)" } else { "" };
    let message = format!("{}{standing}", finding.message);
    Diagnostic {
        related_information: Some(finding.related.iter().filter_map(related).collect()),
        ..diagnostic(range(&finding.place), severity, &id, &message, &finding.help)
    }
}

/// A problem in another file is shown at the top of this one.
fn problem(problem: &Problem, path: &str) -> Diagnostic {
    let place = problem.place.as_ref().filter(|it| it.path == path);
    let message = format!("{}: {}", problem.path, problem.message);
    let (range, severity) = (place.map(range).unwrap_or_default(), DiagnosticSeverity::Information);
    diagnostic(
        range,
        severity,
        "not-scanned",
        &message,
        "findings may be missing until this is fixed",
    )
}

fn diagnostic(
    range: Range,
    severity: DiagnosticSeverity,
    id: &str,
    message: &str,
    help: &str,
) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        code: Some(Code::String(id.to_owned())),
        code_description: None,
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message: format!("{}\nhelp: {}", one_line(message), one_line(help)).into(),
        tags: None,
        related_information: None,
        data: None,
    }
}
