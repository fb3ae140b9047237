//! The JSON format. It has types of its own, so that a change inside cannot alter it unnoticed.

use std::io;

use serde::Serialize;

use super::hazards;
use crate::finding::{self, AllowFault, Omission, Scan};
use crate::ratchet::{self, Kind};

const VERSION: u32 = 1;

/// The scan, with the verdict on it if it was checked.
pub fn report(scan: &Scan, verdict: Option<&ratchet::Verdict>) -> serde_json::Result<Vec<u8>> {
    encode(&Report {
        version: VERSION,
        files_scanned: scan.files.len(),
        findings: scan.findings.iter().map(Finding::from).collect(),
        delays: scan.delays.iter().map(Delay::from).collect(),
        allows: scan.allows.iter().map(Allow::from).collect(),
        problems: scan.problems.iter().map(Problem::from).collect(),
        left_out: scan.left_out.iter().filter(|it| it.has_tests).map(LeftOut::from).collect(),
        nested_projects: &scan.nested,
        unsettled: scan.unsettled.iter().map(Unsettled::from).collect(),
        idle_rows: &scan.idle_rows,
        verdict: verdict.map(|verdict| Verdict::new(verdict, scan)),
    })
}

/// One line of JSON that is safe to show in a terminal.
pub fn encode(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Printable))?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Also escapes what JSON allows in a string but a terminal or a CI log would act on.
struct Printable;

impl serde_json::ser::Formatter for Printable {
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + io::Write,
    {
        let mut written = 0;
        for (at, character) in hazards(fragment) {
            write!(writer, "{}\\u{:04x}", &fragment[written..at], u32::from(character))?;
            written = at + character.len_utf8();
        }
        writer.write_all(&fragment.as_bytes()[written..])
    }
}

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    files_scanned: usize,
    findings: Vec<Finding<'a>>,
    delays: Vec<Delay<'a>>,
    allows: Vec<Allow<'a>>,
    problems: Vec<Problem<'a>>,
    left_out: Vec<LeftOut<'a>>,
    nested_projects: &'a [String],
    unsettled: Vec<Unsettled<'a>>,
    idle_rows: &'a [Vec<String>],
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict<'a>>,
}

#[derive(Serialize)]
struct LeftOut<'a> {
    path: &'a str,
    why: &'static str,
}

impl<'a> From<&'a finding::LeftOut> for LeftOut<'a> {
    fn from(file: &'a finding::LeftOut) -> Self {
        Self { path: &file.path, why: file.why.name() }
    }
}

#[derive(Serialize)]
struct Unsettled<'a> {
    callee: &'a str,
    path: &'a str,
    line: u32,
}

impl<'a> From<&'a finding::Unsettled> for Unsettled<'a> {
    fn from(call: &'a finding::Unsettled) -> Self {
        Self { callee: &call.callee, path: &call.place.path, line: call.place.line }
    }
}

#[derive(Serialize)]
struct Verdict<'a> {
    holds: bool,
    needs_recount: bool,
    findings: Vec<Finding<'a>>,
    rises: Vec<Difference<'a>>,
    slack: Vec<Difference<'a>>,
    hidden: Vec<Difference<'a>>,
    raised: Vec<Difference<'a>>,
    noted: Vec<Difference<'a>>,
    new_allows: Vec<Allow<'a>>,
    faulty_allows: Vec<Allow<'a>>,
    unadopted_rules: Vec<&'a str>,
    unknown_rules: &'a [String],
}

impl<'a> Verdict<'a> {
    fn new(verdict: &'a ratchet::Verdict, scan: &Scan) -> Self {
        Self {
            holds: verdict.holds() && scan.problems.is_empty(),
            needs_recount: verdict.upgrade.is_some_and(|it| it != ratchet::Upgrade::Behind),
            findings: verdict.findings.iter().copied().map(Finding::from).collect(),
            rises: verdict.rises.iter().map(Difference::from).collect(),
            slack: verdict.slack.iter().map(Difference::from).collect(),
            hidden: verdict.hidden.iter().map(Difference::from).collect(),
            raised: verdict.raised.iter().map(Difference::from).collect(),
            noted: verdict.noted.iter().map(Difference::from).collect(),
            new_allows: verdict.new_allows.iter().copied().map(Allow::from).collect(),
            faulty_allows: verdict.faulty_allows.iter().copied().map(Allow::from).collect(),
            unadopted_rules: verdict.unadopted.iter().map(|(rule, _)| *rule).collect(),
            unknown_rules: &verdict.unknown_rules,
        }
    }
}

#[derive(Serialize)]
struct Difference<'a> {
    path: &'a str,
    rule: &'a str,
    allowed: usize,
    found: usize,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<&'a [&'static str]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_to: Option<&'a str>,
}

impl<'a> From<&'a ratchet::Difference> for Difference<'a> {
    fn from(difference: &'a ratchet::Difference) -> Self {
        Self {
            path: &difference.path,
            rule: &difference.rule,
            allowed: difference.allowed,
            found: difference.found,
            settings: if let Kind::Configured(keys) = &difference.kind { Some(keys) } else { None },
            moved_to: if let Kind::MovedAway(to) = &difference.kind { Some(to) } else { None },
            kind: match difference.kind {
                Kind::Rose | Kind::Added => "rose",
                Kind::Moved => "moved",
                Kind::LeftOut(Omission::Generated) => "generated",
                Kind::Ungated => "ungated",
                Kind::Fell => "fell",
                Kind::FileGone => "file-gone",
                Kind::NoLongerTestCode => "no-longer-test-code",
                Kind::LeftOut(Omission::Excluded) => "excluded",
                Kind::Unlisted | Kind::LeftOut(_) | Kind::Unscanned => "unlisted",
                Kind::Configured(_) => "setting",
                Kind::MovedAway(_) => "moved-away",
                Kind::RuleOff => "rule-off",
                Kind::RuleGone => "rule-gone",
            },
        }
    }
}

#[derive(Serialize)]
struct Place<'a> {
    path: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

impl<'a> From<&'a finding::Place> for Place<'a> {
    fn from(place: &'a finding::Place) -> Self {
        Self {
            path: &place.path,
            line: place.line,
            column: place.column,
            end_line: place.end_line,
            end_column: place.end_column,
        }
    }
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
    test: Option<&'a str>,
    advisory: bool,
    message: &'a str,
    help: &'a str,
    fingerprint: &'a str,
    related: Vec<Related<'a>>,
}

impl<'a> From<&'a finding::Finding> for Finding<'a> {
    fn from(finding: &'a finding::Finding) -> Self {
        Self {
            rule: &finding.rule,
            place: Place::from(&finding.place),
            test: finding.test.as_deref(),
            advisory: finding.is_advisory,
            message: &finding.message,
            help: &finding.help,
            fingerprint: &finding.fingerprint,
            related: finding.related.iter().map(Related::from).collect(),
        }
    }
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    message: &'a str,
}

impl<'a> From<&'a finding::Related> for Related<'a> {
    fn from(related: &'a finding::Related) -> Self {
        Self { place: Place::from(&related.place), message: &related.message }
    }
}

#[derive(Serialize)]
struct Delay<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    role: &'static str,
    purpose: Option<&'static str>,
    ms: Option<serde_json::Number>,
    has_reason: bool,
}

impl<'a> From<&'a finding::Delay> for Delay<'a> {
    fn from(delay: &'a finding::Delay) -> Self {
        Self {
            place: Place::from(&delay.place),
            role: delay.role.name(),
            purpose: delay.purpose.map(finding::Purpose::name),
            ms: delay.ms.and_then(number),
            has_reason: delay.has_reason,
        }
    }
}

/// Whole numbers are written `50`, not `50.0`, which readers that expect an integer refuse.
fn number(value: f64) -> Option<serde_json::Number> {
    let whole = value as i64;
    if whole as f64 == value {
        return Some(whole.into());
    }
    serde_json::Number::from_f64(value)
}

#[derive(Serialize)]
struct Allow<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    rule: &'a str,
    reason: &'a str,
    fault: Option<&'static str>,
}

impl<'a> From<&'a finding::Allow> for Allow<'a> {
    fn from(allow: &'a finding::Allow) -> Self {
        Self {
            place: Place::from(&allow.place),
            rule: &allow.rule,
            reason: &allow.reason,
            fault: allow.fault.map(|fault| match fault {
                AllowFault::NoReason => "no-reason",
                AllowFault::UnknownRule => "unknown-rule",
                AllowFault::CoversNothing => "covers-nothing",
            }),
        }
    }
}

#[derive(Serialize)]
struct Problem<'a> {
    path: &'a str,
    line: Option<u32>,
    message: &'a str,
}

impl<'a> From<&'a finding::Problem> for Problem<'a> {
    fn from(problem: &'a finding::Problem) -> Self {
        Self {
            path: &problem.path,
            line: problem.place.as_ref().map(|place| place.line),
            message: &problem.message,
        }
    }
}
