//! The baseline as text. The same baseline always gives the same bytes.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::{Baseline, Entry, Reason};
use crate::config::{Document, Invalid};

const VERSION: u32 = 2;
const RESTORE: &str =
    "restore the baseline from version control, or delete it and run `flakeratchet init`";

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "an entry is a count, or `{ count = 1, reason = \"why\" }`"
)]
enum WrittenEntry {
    Count(usize),
    Accepted { count: usize, reason: String, r#use: Option<usize> },
}

impl From<WrittenEntry> for Entry {
    fn from(written: WrittenEntry) -> Self {
        match written {
            WrittenEntry::Count(count) => Self { count, reason: None },
            WrittenEntry::Accepted { count, reason, r#use } => {
                Self { count, reason: Some(Reason { text: reason, nth_use: r#use.unwrap_or(1) }) }
            }
        }
    }
}

impl Baseline {
    /// Reads a baseline. `path` is only for the error.
    pub fn parse(path: &str, text: &str) -> Result<Self, Invalid> {
        let document = Document::new(path, text);
        super::conflict::reject_markers(document)?;
        let table = DeTable::parse(text).map_err(|error| damaged(document, &error))?;
        let mut table = table.into_inner();
        let detection = match version(document, take(document, &mut table, "version")?)? {
            // There was only the one revision then.
            1 => 1,
            _ => read(document, take(document, &mut table, "detection")?)?,
        };
        let mut baseline = Self {
            detection,
            rules: read(document, take(document, &mut table, "rules")?)?,
            files: BTreeMap::new(),
        };
        for (path, entries) in table {
            let path = path.get_ref();
            baseline.files.entry(path.to_string()).or_default();
            for (rule, entry) in read::<BTreeMap<String, WrittenEntry>>(document, entries)? {
                *baseline.entry(path, &rule) = entry.into();
            }
        }
        Ok(baseline)
    }
}

type Value<'a> = Spanned<DeValue<'a>>;

fn take<'a>(document: Document, table: &mut DeTable<'a>, key: &str) -> Result<Value<'a>, Invalid> {
    table.remove(key).ok_or_else(|| {
        let message = format!("the baseline is damaged: it has no `{key}`");
        Invalid::at(document.place(0..0), message, RESTORE)
    })
}

fn read<'a, T: Deserialize<'a>>(document: Document, value: Value<'a>) -> Result<T, Invalid> {
    T::deserialize(ValueDeserializer::from(value)).map_err(|error| damaged(document, &error))
}

fn version(document: Document, value: Value) -> Result<u32, Invalid> {
    let span = value.span();
    match read(document, value)? {
        version @ 1..=VERSION => Ok(version),
        other => Err(Invalid::at(
            document.place(span),
            format!("the baseline has version {other}, and this release reads up to {VERSION}"),
            "upgrade flakeratchet to the release that wrote it",
        )),
    }
}

fn damaged(document: Document, error: &toml::de::Error) -> Invalid {
    let mut invalid = document.invalid(error, RESTORE);
    invalid.message.insert_str(0, "the baseline is damaged: ");
    invalid
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# `flakeratchet tighten` lowers these counts; `flakeratchet accept` raises them."
        )?;
        writeln!(f, "version = {VERSION}")?;
        writeln!(f, "detection = {}", self.detection)?;
        writeln!(f, "rules = [")?;
        for rule in &self.rules {
            writeln!(f, "    {},", quoted(rule))?;
        }
        writeln!(f, "]")?;
        for (path, entries) in &self.files {
            writeln!(f, "\n[{}]", quoted(path))?;
            for (rule, entry) in entries {
                writeln!(f, "{} = {}", key(rule), value(entry))?;
            }
        }
        Ok(())
    }
}

fn value(Entry { count, reason }: &Entry) -> String {
    match reason {
        Some(Reason { text, nth_use: 1 }) => {
            format!("{{ count = {count}, reason = {} }}", quoted(text))
        }
        Some(Reason { text, nth_use }) => {
            format!("{{ count = {count}, reason = {}, use = {nth_use} }}", quoted(text))
        }
        None => count.to_string(),
    }
}

fn key(name: &str) -> String {
    toml_writer::ToTomlKey::to_toml_key(name)
}

/// Always on one line, so that no reason can be mistaken for a conflict marker.
fn quoted(text: &str) -> String {
    let string = toml_writer::TomlStringBuilder::new(text).as_basic();
    toml_writer::ToTomlValue::to_toml_value(&string)
}
