//! The template's escaper, which `askama.toml` names. The page may be printed to a terminal or a log.

use std::fmt::{self, Write};

use askama::filters::{Escaper, Html};

use crate::output::hazards;

#[derive(Clone, Copy)]
pub(super) struct Printable;

impl Escaper for Printable {
    fn write_escaped_str<W: Write>(&self, mut page: W, text: &str) -> fmt::Result {
        let mut written = 0;
        for (at, character) in hazards(text) {
            Html.write_escaped_str(&mut page, &text[written..at])?;
            write!(page, "&#{};", u32::from(character))?;
            written = at + character.len_utf8();
        }
        Html.write_escaped_str(page, &text[written..])
    }
}
