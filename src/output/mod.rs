//! Turns results into text, a module for each format. Nothing here writes to a stream.

pub mod edits;
pub mod github;
pub mod gitlab;
pub mod html;
pub mod json;
pub mod lsp;
pub mod markdown;
pub mod notices;
pub mod sarif;
pub mod summary;
pub mod text;
mod wording;

use std::borrow::Cow;

/// Whether a terminal would act on this character, or reorder the text round it.
fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The characters that a terminal or a CI log would act on, with their offsets. GitHub Actions and
/// Azure Pipelines take a command from the middle of a line, so its bracket is one.
fn hazards(text: &str) -> impl Iterator<Item = (usize, char)> {
    let opens_command = |at: usize| text[..at].ends_with("##") || text[..at].ends_with("##vso");
    // Nearly all text is plain, which is quicker to tell by its bytes.
    let is_plain =
        text.bytes().fold(true, |so_far, it| so_far & matches!(it, b' '..=b'~') & (it != b'['));
    text[..if is_plain { 0 } else { text.len() }]
        .char_indices()
        .filter(move |&(at, it)| is_unprintable(it) || it == '[' && opens_command(at))
}

/// Replaces each hazard but a tab, character for character, so that columns stay true.
fn printable(text: &str) -> Cow<'_, str> {
    let (mut safe, mut copied) = (String::new(), 0);
    for (at, character) in hazards(text).filter(|(_, it)| *it != '\t') {
        safe.extend([&text[copied..at], "\u{fffd}"]);
        copied = at + character.len_utf8();
    }
    if copied == 0 { text.into() } else { (safe + &text[copied..]).into() }
}

/// The text with nothing in it that ends a line or that a terminal would act on.
fn one_line(text: &str) -> String {
    printable(text).replace('\t', " ")
}
