//! What the text of a file shows without parsing, worked out when it is first read.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::discover::{names_modules, places_modules};
use super::{Project, Standing};
use crate::finding::Problem;
use crate::lang;
use crate::model::{FileId, Language};
use crate::vocabulary::words;

/// A method that only sleeps is short, so its name comes at most this many bytes before its timer.
const LEAD: usize = 600;

#[derive(Default)]
pub(super) struct Skim {
    /// The names of the methods that seem to lie just before a timer.
    pub timed_methods: Vec<String>,
    pub has_timer: bool,
    /// It declares tests and gives nothing out, so no other file can call into it.
    pub is_closed: bool,
    pub names_modules: bool,
    /// It gives the path of a module, which may then lie anywhere.
    pub places_modules: bool,
    is_without_tests: bool,
}

impl Project<'_> {
    pub(super) fn read_and_skim(&self, file: FileId) -> Result<String, Box<Problem>> {
        let text = self.read(file)?;
        self.skims[file].get_or_init(|| self.skim_text(file, &text));
        Ok(text)
    }

    pub(super) fn skim(&self, file: FileId) -> &Skim {
        let skim = || self.read(file).map(|text| self.skim_text(file, &text));
        self.skims[file].get_or_init(|| skim().unwrap_or_default())
    }

    fn skim_text(&self, file: FileId, text: &str) -> Skim {
        let Some(language) = Language::of(self.path(file)) else { return Skim::default() };
        let near = near_timers(text);
        let has_timer = !near.is_empty();
        let names =
            near.into_iter().flat_map(|it| (lang::traits(language).method_names)(&text[it]));
        let is_candidate =
            language == Language::TypeScript && self.standing(file) == Standing::Candidate;
        let is_without_tests = is_candidate && !self.may_declare_tests(file, text);
        Skim {
            timed_methods: names.map(str::to_owned).collect(),
            has_timer,
            is_closed: !is_without_tests && self.is_closed(self.path(file), text),
            names_modules: language == Language::Rust && names_modules(text),
            places_modules: language == Language::Rust && places_modules(text),
            is_without_tests,
        }
    }

    /// Whether a candidate has been read already, and need not be again.
    pub(crate) fn is_known_to_have_no_tests(&self, file: FileId) -> bool {
        self.skims[file].get().is_some_and(|it| it.is_without_tests)
    }

    pub(crate) fn has_timer(&self, file: FileId) -> bool {
        self.skim(file).has_timer
    }
}

/// Runs of whole lines, each from the line break before it.
fn near_timers(text: &str) -> Vec<Range<usize>> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let marks: Vec<_> = words().timer_marks.iter().map(regex::escape).collect();
        Regex::new(&marks.join("|")).expect("escaped words are a valid pattern")
    });
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut end = 0;
    while let Some(mark) = MARK.find_at(text, end) {
        let line = &text[text[..mark.start()].rfind('\n').unwrap_or(0)..mark.start()];
        let is_comment = ["//", "/**", "* "].iter().any(|it| line.trim_start().starts_with(it));
        let before = &text.as_bytes()[..mark.start().saturating_sub(LEAD)];
        let start = before.iter().rposition(|it| *it == b'\n').unwrap_or(0);
        end = text[mark.end()..].find('\n').map_or(text.len(), |it| mark.end() + it);
        match runs.last_mut() {
            _ if is_comment => {}
            Some(last) if start <= last.end => last.end = end,
            _ => runs.push(start..end),
        }
    }
    runs
}
