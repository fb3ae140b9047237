//! Holds each rule to its annotated cases in `rules/<id>/cases/`, and to the examples on its page.
//!
//! A folder of cases is scanned as a project of its own, and only that rule's findings are
//! compared with its markers, which `support` describes.
//!
//! On a page, a block fenced as `<language> bad` must be reported by the rule, and one fenced as
//! `<language> good` by no rule. One fenced as `<language> support` lies beside every example.
//! A first line of `// path: <path>` says where a block goes.

mod support;

use std::path::Path;

use flakeratchet::finding::{Place, Scan};
use flakeratchet::rules::{self, Rule};
use flakeratchet::source::Source;
use support::{Annotated, Claim, LANGUAGES, Language, Marker, Project, ROLES, assert_none};

/// Other pages tell the reader to adopt this page's poller, so their examples get it too.
const POLLER_PAGE: &str = "hand-rolled-poll";

const PAGE_WIDTH: usize = 100;

struct Cases {
    rule: &'static Rule,
    markers: Vec<Marker>,
    scan: Scan,
}

impl Cases {
    fn of(rule: &'static Rule) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("rules/{}/cases", rule.id));
        let Annotated { project, markers } = Annotated::load(&root);
        let scan = project.scan();
        Self { rule, markers, scan }
    }

    fn all() -> impl Iterator<Item = Self> {
        rules::ALL.iter().map(Self::of)
    }

    fn at(&self, path: &str, line: u32) -> String {
        format!("rules/{}/cases/{path}:{line}", self.rule.id)
    }

    /// Each marker answers for one finding, so a line that is reported twice fails too.
    fn missed_and_unexpected(&self) -> Vec<String> {
        let id = self.rule.id;
        let mut unclaimed: Vec<_> = self.scan.findings.iter().filter(|f| f.rule == id).collect();
        let mut failures = Vec::new();
        for marker in &self.markers {
            let Claim::Expect(named) = &marker.claim else {
                continue;
            };
            let at = self.at(&marker.path, marker.line);
            match unclaimed.iter().position(|f| starts_at(&f.place, marker)) {
                _ if named != id => failures.push(format!("{at}: marked {named}, not {id}")),
                Some(index) => _ = unclaimed.remove(index),
                None => failures.push(format!("{at}: missed")),
            }
        }
        for finding in unclaimed {
            let at = self.at(&finding.place.path, finding.place.line);
            failures.push(format!("{at}: unexpected: {}", finding.message));
        }
        failures
    }

    fn wrong_roles(&self) -> Vec<String> {
        let mut failures = Vec::new();
        for marker in &self.markers {
            let delays = self.scan.delays.iter().filter(|d| starts_at(&d.place, marker));
            let (marked, found): (_, Vec<_>) = match &marker.claim {
                Claim::Role(role) => (role.name(), delays.map(|it| it.role.name()).collect()),
                Claim::Purpose(purpose) => {
                    (purpose.as_str(), delays.filter_map(|it| Some(it.purpose?.name())).collect())
                }
                _ => continue,
            };
            if found != [marked] {
                let at = self.at(&marker.path, marker.line);
                failures.push(format!("{at}: marked {marked}, found {found:?}"));
            }
        }
        failures
    }

    fn count(&self, language: &Language, wanted: impl Fn(&Claim) -> bool) -> usize {
        let markers = self.markers.iter();
        markers.filter(|m| language.owns(&m.path) && wanted(&m.claim)).count()
    }
}

fn starts_at(place: &Place, marker: &Marker) -> bool {
    place.path == marker.path && place.line == marker.line
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Bad,
    Good,
    Support,
}

/// A fenced block of a page that is meant to be scanned.
struct Block {
    rule: &'static Rule,
    /// The line of the opening fence.
    line: usize,
    language: &'static Language,
    kind: Kind,
    text: String,
}

impl Block {
    fn at(&self) -> String {
        format!("rules/{}/README.md:{}", self.rule.id, self.line)
    }

    fn path(&self) -> &str {
        let named = self.text.lines().next().and_then(|line| line.strip_prefix("// path: "));
        assert!(
            named.is_some() || self.kind != Kind::Support,
            "{}: a support block starts with `// path: <path>`",
            self.at()
        );
        named.unwrap_or(self.language.default_path)
    }

    fn scan(&self) -> Scan {
        let mut project = Project::default();
        for (path, text) in self.language.scaffold {
            project.insert(path, text);
        }
        let poller_page = rules::find(POLLER_PAGE).expect("the poller's page belongs to a rule");
        for block in [poller_page, self.rule].into_iter().flat_map(blocks) {
            if block.kind == Kind::Support && block.language.name == self.language.name {
                project.insert(block.path(), &block.text);
            }
        }
        project.insert("flakeratchet.toml", &format!("rules.{} = 'on'", self.rule.id));
        project.insert(self.path(), &self.text);
        project.scan()
    }
}

fn blocks(rule: &'static Rule) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = rule.doc.lines().zip(1..);
    while let Some((opening, line)) = lines.next() {
        let Some(info) = opening.strip_prefix("```") else {
            continue;
        };
        let body = lines.by_ref().take_while(|(text, _)| *text != "```");
        let text = body.flat_map(|(text, _)| [text, "\n"]).collect();
        let Some((fence, kind)) = info.split_once(' ') else {
            continue;
        };
        let kind = match kind {
            "bad" => Kind::Bad,
            "good" => Kind::Good,
            "support" => Kind::Support,
            _ => panic!("rules/{}/README.md:{line}: unknown kind of block `{kind}`", rule.id),
        };
        let Some(language) = LANGUAGES.iter().find(|language| language.fence == fence) else {
            panic!("rules/{}/README.md:{line}: unknown language `{fence}`", rule.id);
        };
        blocks.push(Block { rule, line, language, kind, text });
    }
    blocks
}

fn examples(kind: Kind) -> impl Iterator<Item = Block> {
    rules::ALL.iter().flat_map(blocks).filter(move |block| block.kind == kind)
}

fn languages_of(rule: &Rule) -> impl Iterator<Item = &'static Language> {
    LANGUAGES.iter().filter(|it| rule.languages.iter().any(|has| has.name() == it.fence))
}

fn required_headings(rule: &Rule) -> Vec<String> {
    let mut headings = vec![format!("# {}", rule.id)];
    headings.extend(["## What is reported", "## Why it flakes", "## The fix"].map(String::from));
    headings.extend(languages_of(rule).map(|language| format!("### {}", language.name)));
    headings.extend(["## What is not reported", "## What is missed"].map(String::from));
    headings
}

#[test]
fn rules_report_the_marked_lines_and_no_others() {
    let failures: Vec<_> = Cases::all().flat_map(|cases| cases.missed_and_unexpected()).collect();
    assert_none(&failures);
}

#[test]
fn delays_have_their_marked_roles_and_purposes() {
    let failures: Vec<_> = Cases::all().flat_map(|cases| cases.wrong_roles()).collect();
    assert_none(&failures);
}

#[test]
fn every_role_has_a_case_in_every_language() {
    let cases = Cases::of(rules::find("unlabelled-wait").unwrap());
    let mut failures = Vec::new();
    for language in LANGUAGES {
        for role in ROLES {
            if cases.count(language, |claim| *claim == Claim::Role(role)) == 0 {
                failures.push(format!("no {} case is marked {}", language.name, role.name()));
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn cases_and_examples_scan_without_problems() {
    let cases = Cases::all().map(|cases| (format!("rules/{}/cases", cases.rule.id), cases.scan));
    let examples = examples(Kind::Bad).chain(examples(Kind::Good));
    let mut failures = Vec::new();
    for (origin, scan) in cases.chain(examples.map(|block| (block.at(), block.scan()))) {
        for problem in scan.problems {
            failures.push(format!("{origin}: {}: {}", problem.path, problem.message));
        }
    }
    assert_none(&failures);
}

#[test]
fn every_rule_has_findings_and_as_many_look_alikes_in_every_language() {
    let mut failures = Vec::new();
    for cases in Cases::all() {
        for language in languages_of(cases.rule) {
            let findings = cases.count(language, |claim| matches!(claim, Claim::Expect(_)));
            let look_alikes = cases.count(language, Claim::is_look_alike);
            if findings == 0 || look_alikes < findings {
                failures.push(format!(
                    "{} in {}: {findings} findings, {look_alikes} look-alikes",
                    cases.rule.id, language.name
                ));
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn every_page_has_the_same_headings() {
    for rule in rules::ALL {
        let is_heading = |line: &&str| line.starts_with("# ") || line.starts_with("##");
        let prose = rule.doc.split("```").step_by(2).flat_map(str::lines);
        let headings: Vec<_> = prose.filter(is_heading).collect();
        assert_eq!(headings, required_headings(rule), "rules/{}/README.md", rule.id);
    }
}

#[test]
fn every_page_fits_a_terminal() {
    let mut failures = Vec::new();
    for rule in rules::ALL {
        for (text, line) in rule.doc.lines().zip(1..) {
            if text.chars().count() > PAGE_WIDTH {
                failures.push(format!("rules/{}/README.md:{line}: too wide", rule.id));
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn every_page_has_a_bad_and_a_good_example_in_every_language() {
    let mut failures = Vec::new();
    for rule in rules::ALL {
        let blocks = blocks(rule);
        for language in languages_of(rule) {
            for kind in [Kind::Bad, Kind::Good] {
                if !blocks.iter().any(|b| b.kind == kind && b.language.name == language.name) {
                    failures.push(format!("{}: no {kind:?} example in {}", rule.id, language.name));
                }
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn bad_examples_are_reported_by_their_rule() {
    let failures: Vec<_> = examples(Kind::Bad)
        .filter(|block| !block.scan().findings.iter().any(|f| f.rule == block.rule.id))
        .map(|block| format!("{}: missed", block.at()))
        .collect();
    assert_none(&failures);
}

#[test]
fn good_examples_are_scanned_and_quiet_under_every_rule() {
    let mut failures = Vec::new();
    for block in examples(Kind::Good) {
        let scan = block.scan();
        if !scan.files.iter().any(|file| file.path == block.path()) {
            failures.push(format!("{}: not taken for test code", block.at()));
        }
        for finding in scan.findings {
            let Place { path, line, .. } = finding.place;
            failures.push(format!("{}: unexpected {} at {path}:{line}", block.at(), finding.rule));
        }
    }
    assert_none(&failures);
}

#[test]
fn markers_are_stripped_and_other_comments_kept() {
    let mut annotated = Annotated::default();
    annotated.insert("a.ts", "a(); // role: pause // expect: x\nb(); // note: kept // quiet: y\n");
    assert_eq!(annotated.project.read("a.ts").unwrap(), b"a();\nb(); // note: kept\n");
    let lines: Vec<_> = annotated.markers.iter().map(|marker| marker.line).collect();
    assert_eq!(lines, [1, 1, 2]);
}
