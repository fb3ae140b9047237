//! `.gitignore` files, for the questions that git cannot be asked: outside a repository, and about
//! a tree that is not checked out.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Source;
use crate::paths::{folders, join};

pub(super) const FILE_NAME: &str = ".gitignore";

/// The files that apply in one folder, outermost first, each with the length of its folder's prefix.
#[derive(Clone, Default)]
pub(super) struct Ignores(Vec<(usize, Arc<Gitignore>)>);

impl Ignores {
    pub(super) fn add(&mut self, folder: &str, text: &str) {
        let mut builder = GitignoreBuilder::new("");
        for line in text.lines() {
            // Git skips a line that it cannot understand.
            let _ = builder.add_line(None, &with_literal_braces(line));
        }
        let prefix = if folder.is_empty() { 0 } else { folder.len() + 1 };
        self.0.extend(builder.build().ok().map(|rules| (prefix, Arc::new(rules))));
    }

    pub(super) fn cover(&self, path: &str, is_folder: bool) -> bool {
        let mut answers = self.0.iter().rev().map(|(at, it)| it.matched(&path[*at..], is_folder));
        answers.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }
}

/// The library reads `{a,b}` as alternatives, and git does not.
fn with_literal_braces(line: &str) -> String {
    let mut pattern = String::new();
    let mut is_escaped = false;
    for character in line.chars() {
        if matches!(character, '{' | '}') && !is_escaped {
            pattern.push('\\');
        }
        is_escaped = character == '\\' && !is_escaped;
        pattern.push(character);
    }
    pattern
}

/// Whether a source's own `.gitignore` files cover a path, which need not exist.
pub fn is_ignored(source: &dyn Source, path: &str) -> bool {
    let mut ignores = Ignores::default();
    for folder in folders(path).collect::<Vec<_>>().into_iter().rev() {
        if ignores.cover(folder, true) {
            return true;
        }
        if let Ok(text) = source.text(&join(folder, FILE_NAME)) {
            ignores.add(folder, &text);
        }
    }
    ignores.cover(path, false)
}
