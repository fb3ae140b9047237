//! What a scan produces: plain data, sorted, with no tie to a parser or a terminal.

use std::ops::Range;

use crate::paths::is_within;

/// A range in a file. Lines and columns start at 1, columns count characters, and the end column
/// is one past the last character.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// Relative to the root, with `/`.
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// The whole source line on which the range starts, without its line ending.
    pub source_line: String,
}

impl Place {
    /// Whether another place starts within this one.
    pub fn holds(&self, other: &Self) -> bool {
        self.path == other.path && (self.line..=self.end_line).contains(&other.line)
    }
}

/// A test as it is written.
pub struct TestSource {
    pub place: Place,
    /// Those of its suites, then its own.
    pub titles: Vec<String>,
    /// The test, its hooks and the helpers that they call.
    pub reaches: Vec<Place>,
}

impl TestSource {
    /// Whether it is a subtest of another.
    pub fn is_inside(&self, outer: &Self) -> bool {
        outer.place.holds(&self.place)
            && outer.titles.len() < self.titles.len()
            && self.titles.starts_with(&outer.titles)
    }
}

/// Another place that a finding rests on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Related {
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: String,
    pub place: Place,
    /// The enclosing suites and test, joined by ` > `.
    pub test: Option<String>,
    /// Its rule is not gated for this file, so it is listed but not counted.
    pub is_advisory: bool,
    /// What is wrong here.
    pub message: String,
    /// The remedy for this project, in one line.
    pub help: String,
    pub related: Vec<Related>,
    /// The flagged code without layout, comments or numbers: equal for a finding that only moved.
    pub code: String,
    /// Where it starts, in bytes.
    pub offset: u32,
    /// Unique within a scan, and unchanged when lines shift or durations change.
    pub fingerprint: String,
    /// The duration of the flagged delay, where there is one and it is known.
    pub ms: Option<f64>,
    /// The other lines whose edit could bring it about. For a delay: numbers, then the calls that pass them on.
    pub origins: Vec<Place>,
    /// Shared by findings that one edit would remove, such as tests that reach one helper's budget.
    pub cause: Option<String>,
}

/// A test, hook or helper: the stretch of a file in which a finding is looked for after a change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holder {
    pub kind: HolderKind,
    /// A hash of its name or title.
    pub name: u64,
    /// A hash of that with the names of the suites round it.
    pub id: u64,
    /// In bytes, like the next two.
    pub span: Range<u32>,
    pub body: Range<u32>,
    /// The suite that it is declared in, or the file.
    pub scope: Range<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HolderKind {
    Test,
    Hook,
    Helper,
    /// All of a file that is in none of the others.
    #[default]
    File,
}

/// What a delay is for. A delay has the first role that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Virtual,
    Yield,
    Guard,
    PollStep,
    Fixture,
    Pause,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Virtual => "virtual",
            Self::Yield => "yield",
            Self::Guard => "guard",
            Self::PollStep => "poll-step",
            Self::Fixture => "fixture",
            Self::Pause => "pause",
        }
    }
}

/// Why a test pauses. A pause that is reached in several ways has the last that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Other,
    Clock,
    Absence,
    Bet,
}

impl Purpose {
    pub fn name(self) -> &'static str {
        match self {
            Self::Other => "other",
            Self::Clock => "clock",
            Self::Absence => "absence",
            Self::Bet => "bet",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Delay {
    pub place: Place,
    pub role: Role,
    /// For a pause.
    pub purpose: Option<Purpose>,
    pub ms: Option<f64>,
    pub has_reason: bool,
}

/// A `flakeratchet: allow(rule) reason` comment.
#[derive(Clone, Debug, PartialEq)]
pub struct Allow {
    pub place: Place,
    pub rule: String,
    pub reason: String,
    pub fault: Option<AllowFault>,
}

/// Why an `allow` fails `check`. A faulty `allow` hides nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AllowFault {
    NoReason,
    UnknownRule,
    CoversNothing,
}

/// A file that could not be read or parsed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub path: String,
    pub message: String,
    /// Where the parser stopped, if it got that far.
    pub place: Option<Place>,
}

/// A test file or support module that was scanned.
#[derive(Clone, Debug, PartialEq)]
pub struct ScannedFile {
    pub path: String,
    /// It shares code with a file that has a [`Problem`], so its counts may be too low.
    pub incomplete: bool,
    /// The other source files that its findings rest on.
    pub rests_on: Vec<String>,
    /// Other files whose tests lead to findings in it: enough of them to show every one.
    pub witnesses: Vec<String>,
    pub holders: Vec<Holder>,
}

/// A waited-for call that may be a delay, and that neither its code nor its name settles.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unsettled {
    /// The pattern by which a vocabulary row would name it.
    pub callee: String,
    pub place: Place,
    /// It has its effect without being awaited.
    pub blocks: bool,
}

/// A source file that a scan passes over.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftOut {
    pub path: String,
    pub why: Omission,
    /// Judged by its name and text, without parsing it.
    pub has_tests: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    Excluded,
    /// It is in a folder with a configuration of its own.
    Nested,
    Dependency,
    /// A test reads it, or it is there to be rejected.
    Input,
    TypeTest,
    Generated,
    /// It is outside the sparse checkout of a partial clone.
    Unfetched,
}

impl Omission {
    pub fn name(self) -> &'static str {
        match self {
            Self::Excluded => "excluded",
            Self::Nested => "nested-project",
            Self::Dependency => "dependency",
            Self::Input => "test-input",
            Self::TypeTest => "type-test",
            Self::Generated => "generated",
            Self::Unfetched => "not-fetched",
        }
    }
}

/// A gated finding that one file's tests lead to in another, which the scan was not asked about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spill {
    pub path: String,
    pub rule: String,
    pub offset: u32,
    /// The bits of its length in milliseconds.
    pub ms: Option<u64>,
    pub from: String,
}

/// Every list is sorted by path, then line, then rule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scan {
    pub files: Vec<ScannedFile>,
    pub findings: Vec<Finding>,
    pub spills: Vec<Spill>,
    pub delays: Vec<Delay>,
    pub allows: Vec<Allow>,
    pub problems: Vec<Problem>,
    /// Problems that do not fail this run, though what they touch is still in doubt.
    pub excused: Vec<Problem>,
    /// A manifest or a runner's configuration is broken, so any import or time-out may be misread.
    pub is_misconfigured: bool,
    pub left_out: Vec<LeftOut>,
    /// The folders of the projects that lie within this one.
    pub nested: Vec<String>,
    /// Sorted by callee first.
    pub unsettled: Vec<Unsettled>,
    /// The patterns of each of the project's own vocabulary rows that matches nothing. Only a scan of
    /// the whole project can tell.
    pub idle_rows: Vec<Vec<String>>,
}

impl Scan {
    pub fn file(&self, path: &str) -> Option<&ScannedFile> {
        self.files
            .binary_search_by(|it| it.path.as_str().cmp(path))
            .ok()
            .map(|index| &self.files[index])
    }

    pub fn findings_in(&self, path: &str) -> &[Finding] {
        let rest =
            &self.findings[self.findings.partition_point(|it| it.place.path.as_str() < path)..];
        &rest[..rest.partition_point(|it| it.place.path == path)]
    }

    /// How many findings the baseline would count in all.
    pub fn gated(&self) -> usize {
        self.findings.iter().filter(|it| !it.is_advisory).count()
    }

    /// How many findings of a rule a file has that the baseline would count.
    pub fn count(&self, path: &str, rule: &str) -> usize {
        self.findings_in(path).iter().filter(|it| it.rule == rule && !it.is_advisory).count()
    }

    pub fn omission(&self, path: &str) -> Option<Omission> {
        let index = self.left_out.binary_search_by(|it| it.path.as_str().cmp(path)).ok()?;
        Some(self.left_out[index].why)
    }

    pub fn rests_on(&self, path: &str, other: &str) -> bool {
        self.file(path).is_some_and(|file| file.rests_on.iter().any(|it| it == other))
    }

    /// Whether a file may hold more findings than could be seen.
    pub fn is_in_doubt(&self, path: &str) -> bool {
        let covers = |problem: &Problem| problem.path == "." || is_within(path, &problem.path);
        self.is_misconfigured
            || self.problems.iter().chain(&self.excused).any(covers)
            || self.omission(path) == Some(Omission::Unfetched)
            || self.file(path).is_some_and(|file| file.incomplete)
    }
}

/// `50 ms` or `1.5 s`.
pub fn duration(ms: f64) -> String {
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
    if ms < 1000.0 { format!("{} ms", rounded(ms)) } else { format!("{} s", rounded(ms / 1000.0)) }
}
