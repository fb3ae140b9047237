//! Baselines in which a merge left conflict markers.

use super::Baseline;
use crate::config::{Document, Invalid};

/// The part of a conflicted file that a line is in.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Shared,
    Ours,
    /// Git's `diff3` style also shows the common ancestor.
    Ancestor,
    Theirs,
}

/// The section that starts after this line, if the line is a marker.
fn marker(line: &str) -> Option<Section> {
    match line.get(..7)? {
        "<<<<<<<" => Some(Section::Ours),
        "|||||||" => Some(Section::Ancestor),
        "=======" => Some(Section::Theirs),
        ">>>>>>>" => Some(Section::Shared),
        _ => None,
    }
}

pub(super) fn reject_markers(document: Document) -> Result<(), Invalid> {
    let mut start = 0;
    for line in document.text.split_inclusive('\n') {
        if marker(line).is_some() {
            return Err(Invalid::at(
                document.place(start..start + line.len()),
                "the baseline has an unresolved merge conflict",
                "resolve any conflicts in the tests, then run `flakeratchet tighten`",
            ));
        }
        start += line.len();
    }
    Ok(())
}

impl Baseline {
    pub fn is_conflicted(text: &str) -> bool {
        text.lines().any(|line| marker(line).is_some())
    }

    /// Reads a baseline, taking the larger entry wherever the sides of a conflict differ.
    pub fn parse_larger_side(path: &str, text: &str) -> Result<Self, Invalid> {
        let mut merged = Self::parse(path, &side(text, Section::Ours))?;
        let theirs = Self::parse(path, &side(text, Section::Theirs))?;
        for (path, rule, entry) in theirs.entries() {
            let ours = merged.entry(path, rule);
            *ours = entry.max(ours).clone();
        }
        for path in theirs.files.into_keys() {
            merged.files.entry(path).or_default();
        }
        merged.detection = merged.detection.min(theirs.detection);
        merged.rules.extend(theirs.rules);
        Ok(merged)
    }
}

/// One side's text. Other lines are blanked, not removed, so that errors give the true line.
fn side(text: &str, wanted: Section) -> String {
    let mut section = Section::Shared;
    let mut kept = String::new();
    for line in text.lines() {
        match marker(line) {
            Some(next) => section = next,
            None if section == wanted || section == Section::Shared => kept.push_str(line),
            None => {}
        }
        kept.push('\n');
    }
    kept
}
