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
