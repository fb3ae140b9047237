//! Findings as diagnostics: one for each edit that a person would make.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Diagnostic, Level, counted, mistakes};
use crate::audit::shares;
use crate::config::Catalogue;
use crate::finding::{Finding, Place, Scan};

/// Where both rules hit one delay, the remedy for the first removes the second as well.
const LEADING_RULE: &str = "sleep-before-assert";
const IMPLIED_RULE: &str = "unlabelled-wait";
const MOST_ALSO: usize = 5;
const MOST_FILES: usize = 10;

/// What `scan` prints: the findings, any faulty `allow`s, and the totals.
pub fn scan<'a>(scan: &'a Scan, catalogue: &'a Catalogue) -> Vec<Diagnostic<'a>> {
    let findings: Vec<&Finding> = scan.findings.iter().collect();
    let mut shown = diagnostics(&findings, Level::Warning, catalogue);
    shown
        .extend(scan.allows.iter().filter_map(|it| mistakes::allow(it, Level::Warning, catalogue)));
    shown.push(totals(scan));
    shown
}

/// What `scan --summary` prints: the files with the most findings, and the totals.
pub fn summary(scan: &Scan) -> Vec<Diagnostic<'_>> {
    let files = shares::by_file(&scan.findings);
    let Some(first) = files.first() else { return vec![totals(scan)] };
    let width = first.total().to_string().len();
    let rows =
        files.iter().take(MOST_FILES).map(|it| format!("{:>width$} {}", it.total(), it.name));
    let title = match files.len() {
        count if count > MOST_FILES => format!("{count} files have findings; these have the most"),
        _ => "findings by file".to_owned(),
    };
    vec![Diagnostic::new(Level::Note, title).rows(rows), totals(scan)]
}

fn totals(scan: &Scan) -> Diagnostic<'_> {
    let mut by_rule: BTreeMap<(bool, &str), usize> = BTreeMap::new();
    for finding in &scan.findings {
        *by_rule.entry((finding.is_advisory, &finding.rule)).or_default() += 1;
    }
    let title = format!(
        "{}, {} scanned",
        counted(scan.findings.len(), "finding"),
        counted(scan.files.len(), "file")
    );
    let width = scan.findings.len().to_string().len();
    let rows = by_rule.iter().map(|((is_advisory, rule), count)| {
        format!("{count:>width$} {rule}{}", if *is_advisory { " (advisory)" } else { "" })
    });
    Diagnostic::new(Level::Note, title).rows(rows)
}

pub(super) fn diagnostics<'a>(
    findings: &[&'a Finding],
    level: Level,
    catalogue: &'a Catalogue,
) -> Vec<Diagnostic<'a>> {
    let groups = grouped(findings, |it| it.cause.as_deref());
    groups
        .into_iter()
        .map(|(id, all)| diagnostic(&all, usize::MAX, level, catalogue).id(id))
        .collect()
}

/// For findings that have one cause: an error for each rule, with its first finding.
pub(super) fn summarised<'a>(
    findings: &[&'a Finding],
    catalogue: &'a Catalogue,
) -> Vec<(&'a Finding, Diagnostic<'a>)> {
    let groups = grouped(findings, |_| Some(""));
    groups
        .into_iter()
        .map(|(id, all)| (all[0], diagnostic(&all, MOST_ALSO, Level::Error, catalogue).id(id)))
        .collect()
}

/// Without those that are shown as a part of another. Each comes with the rules that it stands for.
pub(in crate::output) fn folded<'a>(findings: &[&'a Finding]) -> Vec<(String, &'a Finding)> {
    grouped(findings, |_| None).into_iter().map(|(id, all)| (id, all[0])).collect()
}

/// The findings that go in each diagnostic, with the rules that it is headed by.
fn grouped<'a>(
    findings: &[&'a Finding],
    cause: impl Fn(&'a Finding) -> Option<&'a str>,
) -> Vec<(String, Vec<&'a Finding>)> {
    let (leading, implied) = (places(findings, LEADING_RULE), places(findings, IMPLIED_RULE));
    let is_folded = |it: &Finding| it.rule == IMPLIED_RULE && leading.contains(&it.place);
    let id = |first: &Finding| match first.rule == LEADING_RULE && implied.contains(&first.place) {
        true => format!("{LEADING_RULE}, {IMPLIED_RULE}"),
        false if first.is_advisory => format!("{}, advisory", first.rule),
        false => first.rule.clone(),
    };
    let mut groups: Vec<(String, Vec<&Finding>)> = Vec::new();
    let mut index_of = FxHashMap::default();
    for &finding in findings.iter().filter(|it| !is_folded(it)) {
        let index = match cause(finding) {
            Some(cause) => *index_of.entry((&finding.rule, cause)).or_insert(groups.len()),
            None => groups.len(),
        };
        match groups.get_mut(index) {
            Some((_, all)) => all.push(finding),
            None => groups.push((id(finding), vec![finding])),
        }
    }
    groups
}

fn places<'a>(findings: &[&'a Finding], rule: &str) -> FxHashSet<&'a Place> {
    findings.iter().filter(|it| it.rule == rule).map(|it| &it.place).collect()
}

/// Shows the first finding, and lists up to `most` of the others.
fn diagnostic<'a>(
    all: &[&'a Finding],
    most: usize,
    level: Level,
    catalogue: &'a Catalogue,
) -> Diagnostic<'a> {
    let (finding, others) = (all[0], &all[1..]);
    let mut shown = Diagnostic::new(level, &finding.message).at(&finding.place, in_test(finding));
    for related in &finding.related {
        shown = shown.at(&related.place, &related.message);
    }
    for other in others.iter().take(most) {
        let Place { path, line, column, .. } = &other.place;
        shown = shown.footer("also", format!("{path}:{line}:{column} {}", in_test(other)));
    }
    if others.len() > most {
        shown = shown.footer("also", format!("{} more", others.len() - most));
    }
    if let Some(rule) = catalogue.find(&finding.rule).filter(|it| it.summary != finding.message) {
        shown = shown.footer("why", rule.summary);
    }
    shown.help(&finding.help)
}

fn in_test(finding: &Finding) -> String {
    finding.test.as_ref().map(|name| format!("in \"{name}\"")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Related;
    use crate::output::text::render;

    fn place(line: u32, source_line: &str, subject: &str) -> Place {
        let column = source_line[..source_line.find(subject).unwrap()].chars().count() as u32 + 1;
        Place {
            path: "a.test.ts".to_owned(),
            line,
            column,
            end_line: line,
            end_column: column + subject.chars().count() as u32,
            source_line: source_line.to_owned(),
        }
    }

    fn finding(place: Place, cause: &str) -> Finding {
        Finding {
            rule: "a-rule".to_owned(),
            test: Some(format!("test {}", place.line)),
            place,
            message: "the message".to_owned(),
            help: "the remedy".to_owned(),
            related: Vec::new(),
            code: String::new(),
            offset: 0,
            origins: Vec::new(),
            is_advisory: false,
            fingerprint: String::new(),
            ms: None,
            cause: Some(cause.to_owned()),
        }
    }

    #[test]
    fn findings_with_one_cause_are_shown_together() {
        let mut first = finding(place(9, "\tlog('待つ'); boot();", "boot()"), "boot");
        first.related.push(Related {
            place: place(120, "const BUDGET = 9000;", "9000"),
            message: "the budget".to_owned(),
        });
        let other = finding(place(20, "join();", "join()"), "join");
        let second = finding(place(31, "boot();", "boot()"), "boot");
        let catalogue = Catalogue::default();
        let shown = diagnostics(&[&first, &other, &second], Level::Error, &catalogue);
        insta::assert_snapshot!(render(&shown, false), @r#"
        error[a-rule]: the message
           --> a.test.ts:9:13
            |
          9 |     log('待つ'); boot();
            |                  ^^^^^^ in "test 9"
            |
           ::: a.test.ts:120:16
            |
        120 | const BUDGET = 9000;
            |                ---- the budget
            |
            = also: a.test.ts:31:1 in "test 31"
            = help: the remedy

        error[a-rule]: the message
          --> a.test.ts:20:1
           |
        20 | join();
           | ^^^^^^ in "test 20"
           |
           = help: the remedy
        "#);
    }

    #[test]
    fn a_long_line_is_cut_round_the_finding() {
        let line = format!("{0}boot(){0}", "x;".repeat(5000));
        let finding = finding(place(1, &line, "boot()"), "boot");
        let catalogue = Catalogue::default();
        let text = render(&diagnostics(&[&finding], Level::Error, &catalogue), false);
        let lines: Vec<&str> = text.lines().collect();
        assert!(lines[3].len() < 160);
        assert_eq!(lines[3].find("boot()"), lines[4].find("^^^^^^ "));
    }
}
