//! What to fix first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::finding::Finding;
use crate::model::Language;

/// The ranking, as the report states it.
pub const METHOD: &str = "First come the changes that remove the most findings at once; then \
    single sites, gated before advisory, from the rules whose shape can fail a test most directly, \
    shortest delay first, at most two per rule and one per file.";

const MOST_GROUPS: usize = 5;
const MOST_FIXES: usize = 8;
const SITES_PER_RULE: usize = 2;

/// Its findings are copies of one helper, which one shared helper for each language replaces.
const COPIES: &str = "redeclared-sleep";

/// Shapes that can fail a test by themselves, most direct first. Other rules follow these.
const DIRECT: [&str; 6] = [
    "sleep-before-assert",
    "hardcoded-port",
    "elapsed-time-assert",
    "global-state-assert",
    "budget-exceeds-timeout",
    "hand-rolled-poll",
];

/// One change, and the findings that it removes.
pub struct Fix<'a> {
    pub first: &'a Finding,
    pub count: usize,
    pub files: usize,
}

impl<'a> Fix<'a> {
    fn of(findings: &[&'a Finding]) -> Self {
        let files: BTreeSet<_> = findings.iter().map(|it| &it.place.path).collect();
        Self { first: findings[0], count: findings.len(), files: files.len() }
    }

    pub fn title(&self) -> String {
        match self.first.rule == COPIES && self.count > 1 {
            true => format!("{} private copies of a sleep helper", self.count),
            false => self.first.message.clone(),
        }
    }
}

/// Equal for findings that one change removes.
pub fn shared_cause(finding: &Finding) -> Option<(&str, &str)> {
    match finding.rule.as_str() {
        COPIES => Some((COPIES, Language::of(&finding.place.path)?.name())),
        rule => Some((rule, finding.cause.as_deref()?)),
    }
}

pub(super) fn rank(findings: &[Finding]) -> Vec<Fix<'_>> {
    let mut fixes = groups(findings);
    let listed: BTreeSet<_> = fixes.iter().filter_map(|it| shared_cause(it.first)).collect();
    let rest = findings.iter().filter(|it| shared_cause(it).is_none_or(|it| !listed.contains(&it)));
    fixes.extend(sites(rest.collect()).take(MOST_FIXES - fixes.len()));
    fixes
}

fn groups(findings: &[Finding]) -> Vec<Fix<'_>> {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in findings {
        if let Some(cause) = shared_cause(finding) {
            by_cause.entry(cause).or_default().push(finding);
        }
    }
    let mut groups: Vec<_> =
        by_cause.values().filter(|it| it.len() > 1).map(|it| Fix::of(it)).collect();
    groups.sort_by_key(|it| Reverse(it.count));
    groups.truncate(MOST_GROUPS);
    groups
}

fn sites(mut findings: Vec<&Finding>) -> impl Iterator<Item = Fix<'_>> {
    findings.sort_by_cached_key(|it| {
        let directness = DIRECT.iter().position(|rule| *rule == it.rule).unwrap_or(DIRECT.len());
        (it.is_advisory, directness, it.ms.map_or(u64::MAX, |ms| (ms * 1000.0) as u64))
    });
    let (mut per_rule, mut paths) = (BTreeMap::new(), BTreeSet::new());
    findings.into_iter().filter_map(move |finding| {
        let taken = per_rule.entry(&finding.rule).or_insert(0);
        (*taken < SITES_PER_RULE && paths.insert(&finding.place.path)).then(|| {
            *taken += 1;
            Fix::of(&[finding])
        })
    })
}
