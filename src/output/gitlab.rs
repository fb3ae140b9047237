//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::json::encode;
use super::notices::{Notice, Notices};

pub fn report(notices: &Notices) -> serde_json::Result<Vec<u8>> {
    encode(&notices.list.iter().map(|it| entry(notices, it)).collect::<Vec<_>>())
}

fn entry(notices: &Notices, notice: &Notice) -> Value {
    let (path, line) = (notices.path(notice), notice.place.map_or(1, |it| it.line));
    // Equal fingerprints collapse, even between the reports of two projects in one repository.
    let fingerprint = match notice.finding {
        Some(finding) => notices.rebased(&finding.fingerprint),
        None => format!("{path}:{line}:{}", notice.message),
    };
    json!({
        "description": notice.text(),
        "check_name": notice.id,
        "fingerprint": fingerprint,
        "severity": if notice.is_error { "major" } else { "minor" },
        "location": { "path": path, "lines": { "begin": line } },
    })
}
