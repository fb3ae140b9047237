//! Reads the files that define a project's own rules.

use serde::Deserialize;
use toml::Spanned;

use super::{Catalogue, Language, OwnRule, query};
use crate::finding::Place;
use crate::invalid::{Document, Invalid};
use crate::paths::is_within;
use crate::source::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    id: Spanned<String>,
    language: Language,
    query: Spanned<String>,
    message: Spanned<String>,
    remedy: Spanned<String>,
    why: Option<Spanned<String>>,
}

/// The built-in rules and those in `folder`, which the configuration names at `place`.
pub(crate) fn load(source: &dyn Source, folder: &str, place: &Place) -> Result<Catalogue, Invalid> {
    let invalid = |message: String, help| Invalid::at(place.clone(), message, help);
    let is_rule = |path: &&String| is_within(path, folder) && path.ends_with(".toml");
    let mut catalogue = Catalogue::default();
    for path in source.paths().iter().filter(is_rule) {
        let text = source.text(path).map_err(|error| {
            invalid(format!("cannot read {path}: {error}"), "make it readable, or remove it")
        })?;
        catalogue.add(parse(Document::new(path, &text), path, &catalogue)?);
    }
    if catalogue.own().is_empty() {
        let help = "put a rule's `.toml` file there that git does not ignore (and `git add` it, \
                    for `--staged`), or remove `custom-rules`";
        return Err(invalid(format!("there is no rule in `{folder}`"), help));
    }
    Ok(catalogue)
}

fn parse(document: Document, path: &str, known: &Catalogue) -> Result<OwnRule, Invalid> {
    let help = "a rule has `id`, `language`, `query`, `message` and `remedy`, and may have `why`";
    let written: Definition =
        toml::from_str(document.text).map_err(|it| document.invalid(&it, help))?;
    let id = new_id(document, &written.id, known)?;
    let message = one_line(document, &written.message)?;
    let remedy = one_line(document, &written.remedy)?;
    let why = written.why.map(|it| one_line(document, &it)).transpose()?;
    let compiled = query::compile(document, &written.query, written.language)?;
    let query = written.query.get_ref().trim().replace("\r\n", "\n");
    let reason = why.as_ref().map(|why| format!("Why it flakes: {why}\n\n")).unwrap_or_default();
    let doc = format!(
        "# {id}\n\nReports: {message}\n\n{reason}Remedy: {remedy}\n\n\
         This project defines the rule in `{path}`:\n\n```scheme\n{query}\n```\n"
    );
    Ok(OwnRule {
        summary: why.unwrap_or_else(|| message.clone()),
        path: path.to_owned(),
        language: written.language,
        id,
        message,
        remedy,
        doc,
        query,
        compiled,
    })
}

fn new_id(document: Document, id: &Spanned<String>, known: &Catalogue) -> Result<String, Invalid> {
    let invalid = |message: String, help| Invalid::at(document.place(id.span()), message, help);
    let id = id.get_ref();
    let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '-';
    if !id.starts_with(|it: char| it.is_ascii_lowercase()) || !id.chars().all(is_plain) {
        let help = "start with a letter, and use only lower-case letters, digits and `-`";
        return Err(invalid(format!("`{id}` cannot be a rule's id"), help));
    }
    let message = match known.find_own(id) {
        Some(other) => format!("`{id}` is already defined in {}", other.path),
        None if known.has(id) => format!("`{id}` is a built-in rule"),
        None => return Ok(id.clone()),
    };
    Err(invalid(message, "give this rule another id"))
}

/// Findings are printed a line at a time, so text that is wrapped in the file is joined.
fn one_line(document: Document, written: &Spanned<String>) -> Result<String, Invalid> {
    let words: Vec<_> = written.get_ref().split_whitespace().collect();
    if words.is_empty() {
        let help = "write a line for whoever meets the finding";
        return Err(Invalid::at(document.place(written.span()), "this text is empty", help));
    }
    Ok(words.join(" "))
}
