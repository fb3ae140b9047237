//! A source line, split round the flagged code and cut to a length that can be read.

use crate::finding::Place;
use crate::output::one_line;

/// The most characters kept in each part.
const MOST: usize = 120;

pub(super) struct Snippet {
    pub(super) before: String,
    pub(super) marked: String,
    pub(super) after: String,
}

impl Snippet {
    pub(super) fn of(place: &Place) -> Self {
        let line = place.source_line.trim_end();
        let offset = |column: u32| {
            let mut offsets = line.char_indices().map(|(offset, _)| offset);
            offsets.nth(column.saturating_sub(1) as usize).unwrap_or(line.len())
        };
        let start = offset(place.column);
        let end = if place.end_line == place.line { offset(place.end_column) } else { line.len() };
        let (marked, after) = line[start..].split_at(end.saturating_sub(start));
        Self { before: tail(line[..start].trim_start()), marked: head(marked), after: head(after) }
    }
}

fn head(text: &str) -> String {
    match text.char_indices().nth(MOST) {
        Some((end, _)) => one_line(&text[..end]) + "…",
        None => one_line(text),
    }
}

fn tail(text: &str) -> String {
    match text.char_indices().nth_back(MOST) {
        Some((start, _)) => format!("…{}", one_line(&text[start..])),
        None => one_line(text),
    }
}
