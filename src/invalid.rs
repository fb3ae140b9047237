//! Mistakes in the TOML files that people edit, with the line and the likeliest correction.

use std::fmt;
use std::ops::Range;

use crate::finding::Place;

/// Below this Jaro-Winkler similarity a suggestion is more puzzling than helpful.
const SIMILAR_ENOUGH: f64 = 0.75;

#[derive(Debug)]
pub struct Invalid {
    pub place: Box<Place>,
    pub message: String,
    pub help: String,
}

impl Invalid {
    pub fn at(place: Place, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place: Box::new(place), message: message.into(), help: help.into() }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { path, line, .. } = &*self.place;
        write!(f, "{path}:{line}: {} ({})", self.message, self.help)
    }
}

impl std::error::Error for Invalid {}

/// A file's text, for turning the byte ranges of the TOML parser into places.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    path: &'a str,
    pub text: &'a str,
}

impl<'a> Document<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text }
    }

    /// The part of `span` that lies on its first line.
    pub fn place(self, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let end = self.text.floor_char_boundary(span.end).max(start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[..start].matches('\n').count() as u32 + 1;
        let column = self.text[line_start..start].chars().count() as u32 + 1;
        Place {
            path: self.path.to_owned(),
            line,
            column,
            end_line: line,
            end_column: column + first_line(&self.text[start..end]).chars().count() as u32,
            source_line: first_line(&self.text[line_start..]).to_owned(),
        }
    }

    /// Restates a parser's error. `help` is the advice for when no misspelling explains it.
    pub fn invalid(self, error: &toml::de::Error, help: &str) -> Invalid {
        let place = self.place(error.span().unwrap_or_default());
        let message = error
            .message()
            .replacen("unknown field", "unknown key", 1)
            .replacen("missing field", "missing key", 1)
            .replacen("unknown variant", "unknown value", 1);
        let help = correction(&message).unwrap_or_else(|| help.to_owned());
        Invalid::at(place, message, help)
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// Serde gives the unknown name and the known ones only as the quoted words of its message.
fn correction(message: &str) -> Option<String> {
    let mut names = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    did_you_mean(names.next()?, names)
}

pub(crate) fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let name = name.to_lowercase();
    known
        .map(|candidate| (strsim::jaro_winkler(&name, candidate), candidate))
        .filter(|(similarity, _)| *similarity >= SIMILAR_ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, nearest)| format!("did you mean `{nearest}`?"))
}
