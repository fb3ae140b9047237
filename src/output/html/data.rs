//! The findings as JSON, for `report.js`, which has the matching types.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Snippet;
use crate::audit::{Audit, shares};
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
    /// The same for findings on the same code.
    place: usize,
    message: Text,
    help: Text,
    /// Its number under "Fix these first".
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<usize>,
    /// The finding's own place, noted with its test, and then the related ones.
    sites: Vec<Site>,
}

#[derive(Serialize)]
struct File {
    folders: Vec<Text>,
    owners: Vec<Text>,
}

#[derive(Default, Serialize)]
struct Data {
    texts: Vec<String>,
    rows: Vec<Row>,
    /// By path.
    files: BTreeMap<Text, File>,
    #[serde(skip)]
    indices: FxHashMap<String, Text>,
}

/// Holds no `<`, so it cannot end the element that it is put in.
pub(super) fn json(audit: &Audit) -> serde_json::Result<String> {
    let (mut data, mut places) = (Data::default(), FxHashMap::default());
    for (at, finding) in audit.scan.findings.iter().enumerate() {
        let row = data.row(audit, finding, *places.entry(&finding.place).or_insert(at));
        data.rows.push(row);
    }
    for path in audit.files.iter().map(|it| it.name) {
        let folders = shares::holding(path).map(|it| data.text(it)).collect();
        let owners = audit.owners_by_file.get(path).into_iter().flatten();
        let (owners, path) = (owners.map(|it| data.text(it)).collect(), data.text(path));
        data.files.insert(path, File { folders, owners });
    }
    Ok(String::from_utf8_lossy(&encode(&data)?).trim_end().replace('<', "\\u003c"))
}

impl Data {
    fn row(&mut self, audit: &Audit, finding: &Finding, place: usize) -> Row {
        let mut sites = vec![self.site(&finding.place, finding.test.as_deref().unwrap_or(""))];
        sites.extend(finding.related.iter().map(|it| self.site(&it.place, &it.message)));
        Row {
            rule: self.text(&finding.rule),
            advisory: finding.is_advisory,
            place,
            message: self.text(&finding.message),
            help: self.text(&finding.help),
            fix: audit.fixes.iter().position(|it| it.covers(finding)).map(|at| at + 1),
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
