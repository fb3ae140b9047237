//! Results as the Language Server Protocol has them.

mod actions;
mod diagnostics;
mod hover;

use std::collections::BTreeMap;
use std::path::PathBuf;

use gen_lsp_types::{Position, Range, Uri};

use crate::finding::Place;
pub use actions::action;
pub use diagnostics::diagnostics;
pub use hover::hover;

/// How the editor names a project's files.
pub struct Addresses {
    pub root: PathBuf,
    /// By path, with the version of its text. The editor may have come to it through a link.
    pub open: BTreeMap<String, (Uri, i32)>,
}

impl Addresses {
    fn uri(&self, path: &str) -> Option<Uri> {
        let open = self.open.get(path).map(|(uri, _)| uri.clone());
        open.or_else(|| Uri::from_file_path(self.root.join(path)).ok())
    }
}

/// Only a place's first line, so that a loop is not underlined from end to end.
fn range(place: &Place) -> Range {
    let line = &place.source_line;
    let at = |characters: usize| {
        let pairs = line.chars().take(characters).filter(|it| it.len_utf16() == 2).count();
        Position::new(place.line - 1, (characters + pairs) as u32)
    };
    let start = place.column as usize - 1;
    let end = match place.end_line == place.line {
        true => place.end_column as usize - 1,
        false => line.trim_end().chars().count(),
    };
    Range::new(at(start), at(end.max(start)))
}
