//! Puts each flaky test beside the findings in it and in the helpers that it calls.

use super::order::Dependence;
use super::record::TestId;
use super::shake::Race;
use super::summary::{History, Summary};
use crate::finding::{Finding, Scan, TestSource};
use crate::paths::{file_name, folder, stem};

pub struct Flake<'a> {
    pub id: &'a TestId,
    pub history: &'a History,
    /// Absent if no test in the source answers to its name.
    pub source: Option<&'a TestSource>,
    pub findings: Vec<&'a Finding>,
    pub dependence: Option<&'a Dependence>,
    pub race: Option<&'a Race>,
}

/// The rules that can explain a failure which comes of order.
const ABOUT_STATE: [&str; 5] = [
    "global-state-assert",
    "unrestored-state",
    "parallel-state-change",
    "shared-temp-path",
    "hardcoded-port",
];

impl Flake<'_> {
    /// Why no finding is shown, if none is.
    pub fn unexplained(&self) -> Option<&'static str> {
        match self.source {
            _ if self.dependence.is_some() || self.race.is_some() => None,
            None => Some("its source was not found, so it cannot be joined with the scan"),
            Some(_) => self
                .findings
                .is_empty()
                .then_some("no finding in it or in the helpers that it calls"),
        }
    }
}

pub fn flakes<'a>(
    summary: &'a Summary,
    scan: &'a Scan,
    sources: &'a [TestSource],
) -> Vec<Flake<'a>> {
    let flake = |(id, history)| {
        let source = source_of(id, sources);
        let dependence = summary.orders.iter().find(|it| it.victims.contains(id));
        let culprits =
            dependence.iter().flat_map(|it| &it.culprits).filter_map(|it| source_of(it, sources));
        let reached = source.into_iter().chain(culprits).flat_map(|it| &it.reaches);
        let mut findings: Vec<_> = reached
            .flat_map(|part| scan.findings_in(&part.path).iter().filter(|it| part.holds(&it.place)))
            .filter(|it| dependence.is_none() || ABOUT_STATE.contains(&it.rule.as_str()))
            .collect();
        let race = summary.races.iter().find(|it| it.test == *id);
        let is_late = |it: &&Finding| {
            race.is_some_and(|race| {
                race.delays.iter().any(|delay| delay.is_at(&it.place.path, it.place.line))
            })
        };
        findings.extend(scan.findings.iter().filter(is_late));
        findings.sort_by_key(|it| (&it.place, &it.rule));
        findings.dedup_by_key(|it| (&it.place, &it.rule));
        Flake { id, history, source, findings, dependence, race }
    };
    summary.flaky().into_iter().map(flake).collect()
}

/// The test whose titles cover most of a reported name. Runners name files, packages or binaries, or nothing.
pub fn source_of<'a>(id: &TestId, sources: &'a [TestSource]) -> Option<&'a TestSource> {
    let names_file = sources.iter().any(|it| it.place.path == id.file);
    let (name, holder) = (words(&id.name), words(&format!("{} {}", id.file, id.name)));
    let rank = |source: &'a TestSource| {
        let path = &source.place.path;
        let (own, suites) = source.titles.split_last()?;
        let covered =
            overlap(own, &name)? + suites.iter().filter_map(|it| overlap(it, &name)).sum::<usize>();
        let is_near = |part: &&str| overlap(part, &holder).is_some();
        let nearness = [file_name(stem(path)), file_name(folder(path)), path.split('/').next()?]
            .into_iter()
            .filter(is_near)
            .count();
        Some(((covered, nearness), source))
    };
    let mut ranked: Vec<_> = sources
        .iter()
        .filter(|it| !names_file || it.place.path == id.file)
        .filter_map(rank)
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let (best, source) = ranked.pop()?;
    // To name the wrong test's findings would be worse than to name none.
    ranked
        .last()
        .is_none_or(|(next, other)| *next < best || other.place.path == source.place.path)
        .then_some(source)
}

/// Whether a word of a title is filled in when the test is declared.
pub(super) fn is_placeholder(word: &str) -> bool {
    word.contains(['%', '$'])
}

/// Words between single spaces, with one at each end.
fn words(text: &str) -> String {
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    words.fold(" ".to_owned(), |text, word| text + word + " ")
}

/// How much of a name a title accounts for, if all its fixed parts are there. `%d`, `$name` and `${…}` stand for anything.
fn overlap(title: &str, name: &str) -> Option<usize> {
    let title: Vec<_> = title.split(' ').collect();
    let parts = title
        .split(|word| is_placeholder(word))
        .map(|part| words(&part.join(" ")))
        .filter(|it| it.len() > 1);
    parts
        .map(|part| name.contains(&part).then_some(part.len()))
        .sum::<Option<usize>>()
        .filter(|length| *length > 0)
}
