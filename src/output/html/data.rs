//! The findings as JSON, for `report.js`, which has the matching types.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Snippet;
use crate::audit::{Audit, ranking};
use crate::finding::{Finding, Place};
use crate::output::json::encode;
use crate::output::one_line;

/// An index into [`Data::texts`]. Most texts recur, so each is stored once.
type Text = usize;

/// The path, the line, a note, and the code before, in and after the range.
type Site = (Text, u32, Text, Text, Text, Text);

#[derive(Serialize)]
struct Row {
    rule: Text,
    advisory: bool,
    folder: Text,
    message: Text,
    help: Text,
    /// Its group's position under "Fix these first".
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<usize>,
    /// The finding's own place, noted with its test, and then the related ones.
    sites: Vec<Site>,
}

#[derive(Default, Serialize)]
struct Data {
    texts: Vec<String>,
    rows: Vec<Row>,
    #[serde(skip)]
    indices: FxHashMap<String, Text>,
}

/// Holds no `<`, so it cannot end the element that it is put in.
pub(super) fn json(audit: &Audit) -> serde_json::Result<String> {
    let mut data = Data::default();
    data.rows = audit.scan.findings.iter().map(|it| data.row(audit, it)).collect();
    Ok(String::from_utf8_lossy(&encode(&data)?).trim_end().replace('<', "\\u003c"))
}

impl Data {
    fn row(&mut self, audit: &Audit, finding: &Finding) -> Row {
        let mut sites = vec![self.site(&finding.place, finding.test.as_deref().unwrap_or(""))];
        sites.extend(finding.related.iter().map(|it| self.site(&it.place, &it.message)));
        let fix = ranking::shared_cause(finding).and_then(|cause| {
            audit.fixes.iter().position(|it| ranking::shared_cause(it.first) == Some(cause))
        });
        Row {
            rule: self.text(&finding.rule),
            advisory: finding.is_advisory,
            folder: self.text(audit.folders.holding(&finding.place.path)),
            message: self.text(&finding.message),
            help: self.text(&finding.help),
            fix,
            sites,
        }
    }

    fn site(&mut self, place: &Place, note: &str) -> Site {
        let Snippet { before, marked, after } = Snippet::of(place);
        let [path, note, before, marked, after] =
            [&place.path, &one_line(note), &before, &marked, &after].map(|it| self.text(it));
        (path, place.line, note, before, marked, after)
    }

    fn text(&mut self, text: &str) -> Text {
        self.indices.get(text).copied().unwrap_or_else(|| {
            self.indices.insert(text.to_owned(), self.texts.len());
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        })
    }
}
