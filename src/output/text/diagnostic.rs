//! One message in the layout of rustc.

use std::borrow::Cow;
use std::ops::Range;

use annotate_snippets::{self as snippets, Annotation, AnnotationKind, Group, Renderer, Snippet};
use rayon::prelude::*;

use crate::finding::Place;
use crate::output::printable;

/// Fewer diagnostics than this are laid out sooner than another thread could be woken.
const BATCH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Note,
    Ok,
}

impl Level {
    fn look(self) -> snippets::Level<'static> {
        match self {
            Self::Error => snippets::Level::ERROR,
            Self::Warning => snippets::Level::WARNING,
            Self::Note => snippets::Level::NOTE,
            Self::Ok => snippets::Level::NOTE.with_name("ok"),
        }
    }
}

pub struct Diagnostic<'a> {
    level: Level,
    id: Option<String>,
    title: Cow<'a, str>,
    /// Places with their labels. The first is the subject.
    places: Vec<(&'a Place, Cow<'a, str>)>,
    rows: Vec<String>,
    footers: Vec<(&'static str, Cow<'a, str>)>,
}

impl<'a> Diagnostic<'a> {
    pub fn new(level: Level, title: impl Into<Cow<'a, str>>) -> Self {
        Self {
            level,
            id: None,
            title: title.into(),
            places: Vec::new(),
            rows: Vec::new(),
            footers: Vec::new(),
        }
    }

    pub(super) fn id(mut self, id: String) -> Self {
        self.id = Some(id);
        self
    }

    pub(super) fn at(mut self, place: &'a Place, label: impl Into<Cow<'a, str>>) -> Self {
        self.places.push((place, label.into()));
        self
    }

    /// Puts a place before the others, as the subject.
    pub(super) fn led_by(mut self, place: &'a Place, label: &'a str) -> Self {
        self.places.insert(0, (place, label.into()));
        self
    }

    /// Adds a list.
    pub fn rows(mut self, rows: impl IntoIterator<Item = String>) -> Self {
        self.rows.extend(rows);
        self
    }

    pub(super) fn footer(mut self, name: &'static str, text: impl Into<Cow<'a, str>>) -> Self {
        self.footers.push((name, text.into()));
        self
    }

    pub fn help(self, text: impl Into<Cow<'a, str>>) -> Self {
        self.footer("help", text)
    }

    fn group(&self) -> Group<'_> {
        let mut title = self.level.look().primary_title(printable(&self.title));
        if let Some(id) = &self.id {
            title = title.id(id);
        }
        let places = self.places.iter().enumerate().map(|(index, (place, label))| match index {
            0 => snippet(place, AnnotationKind::Primary, label),
            _ => snippet(place, AnnotationKind::Context, label),
        });
        let rows = self.rows.iter().map(|row| (None, row.as_str()));
        let footers = self.footers.iter().map(|(name, text)| (Some(*name), text.as_ref()));
        let lines = rows
            .chain(footers)
            .map(|(name, text)| snippets::Level::NOTE.with_name(name).message(printable(text)));
        Group::with_title(title).elements(places).elements(lines)
    }
}

/// Lays diagnostics out, with a blank line after each long one that another follows.
pub fn render(diagnostics: &[Diagnostic], colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let lay_out = |(index, diagnostic): (usize, &Diagnostic)| {
        let text = renderer.render(&[diagnostic.group()]);
        let needs_gap = text.contains('\n') && index + 1 < diagnostics.len();
        text + if needs_gap { "\n\n" } else { "\n" }
    };
    diagnostics.par_iter().enumerate().with_min_len(BATCH).map(lay_out).collect()
}

fn snippet<'a>(
    place: &'a Place,
    kind: AnnotationKind,
    label: &'a str,
) -> Snippet<'a, Annotation<'a>> {
    let line = printable(&place.source_line);
    let label = (!label.is_empty()).then(|| printable(label));
    let annotation = kind.span(span(place, &line)).label(label);
    Snippet::source(line)
        .path(printable(&place.path))
        .line_start(place.line as usize)
        .annotation(annotation)
}

/// The bytes of `line` that the place covers.
fn span(place: &Place, line: &str) -> Range<usize> {
    let offset = |column: u32| {
        let character = line.char_indices().nth(column.saturating_sub(1) as usize);
        character.map_or(line.len(), |(at, _)| at)
    };
    let start = offset(place.column);
    let end = if place.end_line == place.line { offset(place.end_column) } else { line.len() };
    start..end.max(start)
}
