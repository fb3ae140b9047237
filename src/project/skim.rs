//! What the text of a file shows without parsing, worked out when it is first read.

use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Project, Standing};
use crate::finding::Problem;
use crate::lang;
use crate::model::{FileId, Language};
use crate::vocabulary::words;

/// A method that only sleeps is short, so its name comes at most this many bytes before its timer.
const LEAD: usize = 600;

/// For each name, the files in which a method of that name seems to lie just before a timer.
pub(crate) type TimedMethods<'p> = FxHashMap<&'p str, Vec<FileId>>;

pub(super) struct Skim {
    timed_methods: Vec<String>,
    is_without_tests: bool,
    has_timer: bool,
}

impl Project<'_> {
    pub(super) fn read_and_skim(&self, file: FileId) -> Result<String, Box<Problem>> {
        let text = self.read(file)?;
        if let Some(language) = Language::of(self.path(file)) {
            let near = near_timers(&text);
            let has_timer = !near.is_empty();
            let names =
                near.into_iter().flat_map(|it| (lang::traits(language).method_names)(&text[it]));
            let is_candidate = self.standings.get(file) == Some(&Standing::Candidate);
            self.skims[file].get_or_init(|| Skim {
                timed_methods: names.map(str::to_owned).collect(),
                has_timer,
                is_without_tests: is_candidate && !self.may_declare_tests(file, &text),
            });
        }
        Ok(text)
    }

    /// Whether a candidate has been read already, and need not be again.
    pub(crate) fn is_known_to_have_no_tests(&self, file: FileId) -> bool {
        self.skims[file].get().is_some_and(|it| it.is_without_tests)
    }

    /// The support modules that seem to have a timer in them.
    pub(crate) fn timed_support(&self, language: Language) -> Vec<FileId> {
        let is_support = |it: &FileId| {
            self.standing(*it) == Standing::TestCode
                && self.has_timer(*it)
                && !self.seems_to_declare_tests(*it)
        };
        self.importable(language).filter(is_support).collect()
    }

    pub(crate) fn has_timer(&self, file: FileId) -> bool {
        self.skims[file].get().is_some_and(|it| it.has_timer)
    }

    /// It spares the engine working out the type of every receiver.
    pub(crate) fn timed_methods(&self, language: Language) -> TimedMethods<'_> {
        let files: Vec<_> = self.importable(language).collect();
        files
            .par_iter()
            .filter(|it| self.skims[**it].get().is_none())
            .for_each(|it| _ = self.read_and_skim(*it));
        let mut index = TimedMethods::default();
        for file in files {
            for name in self.skims[file].get().into_iter().flat_map(|it| &it.timed_methods) {
                let files = index.entry(name).or_default();
                files.extend((files.last() != Some(&file)).then_some(file));
            }
        }
        index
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
