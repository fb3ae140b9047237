//! Turns results into text, a module for each format. Nothing here writes to a stream.

pub mod github;
pub mod gitlab;
pub mod html;
pub mod json;
pub mod markdown;
pub mod notices;
pub mod sarif;
pub mod summary;
pub mod text;
mod wording;

/// Whether a terminal would act on this character, or reorder the text round it.
fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with nothing in it that ends a line or that a terminal would act on.
fn one_line(text: &str) -> String {
    text.replace('\t', " ").replace(is_unprintable, "\u{fffd}")
}
