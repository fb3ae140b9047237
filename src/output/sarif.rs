//! SARIF 2.1.0. Findings are results; every other failure is a notification about the run.

use serde_json::{Value, json};

use super::json::encode;
use super::notices::{Notice, Notices};
use crate::config::{Catalogue, Listing};
use crate::finding::{Finding, Place, Related};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn report(
    notices: &Notices,
    catalogue: &Catalogue,
    is_complete: bool,
) -> serde_json::Result<Vec<u8>> {
    let (mut results, mut notifications) = (Vec::new(), Vec::new());
    for notice in &notices.list {
        match notice.finding {
            Some(finding) => results.push(result(notices, notice, finding)),
            None => notifications.push(entry(notices, notice)),
        }
    }
    encode(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": env!("CARGO_PKG_NAME"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": catalogue.all().map(rule).collect::<Vec<_>>(),
            } },
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": is_complete,
                "toolExecutionNotifications": notifications,
            }],
            "results": results,
        }],
    }))
}

fn rule(rule: Listing) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.summary },
        "help": { "text": rule.doc, "markdown": rule.doc },
    })
}

fn entry(notices: &Notices, notice: &Notice) -> Value {
    json!({
        "level": notice.level(),
        "message": message(&notice.text()),
        "locations": [location(&notices.path(notice), notice.place)],
    })
}

fn result(notices: &Notices, notice: &Notice, finding: &Finding) -> Value {
    let related = |(id, it): (usize, &Related)| {
        let mut related = location(&notices.rebased(&it.place.path), Some(&it.place));
        related["id"] = id.into();
        related["message"] = message(&it.message);
        related
    };
    let mut result = entry(notices, notice);
    result["ruleId"] = notice.id.into();
    result["partialFingerprints"] = json!({ "flakeratchet/v1": finding.fingerprint });
    result["relatedLocations"] = finding.related.iter().enumerate().map(related).collect();
    result
}

fn location(path: &str, place: Option<&Place>) -> Value {
    let mut physical = json!({ "artifactLocation": { "uri": uri(path) } });
    if let Some(place) = place {
        physical["region"] = json!({
            "startLine": place.line,
            "startColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        });
    }
    json!({ "physicalLocation": physical })
}

/// In a message, brackets would make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn uri(path: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.bytes().map(spell).collect()
}
