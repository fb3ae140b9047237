//! Puts text from a project into Markdown.

use super::one_line;

/// Text that renders as it is written, on one line, in a paragraph, list item or table cell.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).trim_start().chars() {
        if character.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A message for a paragraph or list item. What it puts between backticks is shown as code.
pub(super) fn prose(text: &str) -> String {
    let pieces: Vec<_> = text.split('`').collect();
    if pieces.len() % 2 == 0 || text.contains("``") {
        return escape(text);
    }
    let piece = |(index, piece): (usize, &&str)| match index % 2 {
        0 if piece.starts_with(' ') => format!(" {}", escape(piece)),
        0 => escape(piece),
        _ => format!("`{}`", one_line(piece)),
    };
    pieces.iter().enumerate().map(piece).collect()
}
