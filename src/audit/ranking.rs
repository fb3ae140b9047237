//! What to fix first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::{Finding, Purpose, Scan};
use crate::model::Language;
use crate::proof::Measured;

/// The ranking, as the report states it.
pub const METHOD: &str = "Riskiest first: delays that runs showed to be needed, by margin; then \
    gated before advisory, delays that give work time to finish, and the shapes that can fail a \
    test most directly. The changes that remove the most findings at once are always listed.";

const MOST_FIXES: usize = 8;
const MOST_GROUPS: usize = 3;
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
    pub margin: Option<&'a Measured>,
    pub purpose: Option<Purpose>,
    risk: Risk,
}

/// The greatest sorts first.
type Risk = (Runs, bool, u8, usize, Reverse<usize>);

/// What runs showed of a delay.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Runs {
    /// With its position by margin.
    Needed(usize),
    Nothing,
    NoEffect,
}

impl Fix<'_> {
    pub fn title(&self) -> String {
        match self.first.rule == COPIES && self.count > 1 {
            true => format!("{} private copies of a sleep helper", self.count),
            false => self.first.message.clone(),
        }
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        match self.count {
            1 => self.first.place == finding.place,
            _ => shared_cause(self.first) == shared_cause(finding),
        }
    }
}

/// Equal for findings that one change removes.
fn shared_cause(finding: &Finding) -> Option<(&str, &str)> {
    match finding.rule.as_str() {
        COPIES => Some((COPIES, Language::of(&finding.place.path)?.name())),
        rule => Some((rule, finding.cause.as_deref()?)),
    }
}

/// `needed` is sorted by margin.
pub(super) fn rank<'a>(
    scan: &'a Scan,
    needed: &[&'a Measured],
    idle: &[&'a Measured],
) -> Vec<Fix<'a>> {
    let runs = needed.iter().enumerate().map(|(at, it)| (it, Runs::Needed(at)));
    let runs = runs.chain(idle.iter().map(|it| (it, Runs::NoEffect)));
    let runs: FxHashMap<_, _> = runs.map(|(it, runs)| ((&it.path, it.line), runs)).collect();
    let purposes: FxHashMap<_, _> =
        scan.delays.iter().filter_map(|it| Some((&it.place, it.purpose?))).collect();
    let mut alike = FxHashMap::<_, usize>::default();
    scan.findings.iter().for_each(|it| *alike.entry((&it.place.path, &it.rule)).or_default() += 1);
    let fix = |all: &[&'a Finding]| {
        let (first @ Finding { place, rule, .. }, count) = (all[0], all.len());
        let runs = runs.get(&(&place.path, place.line)).copied().unwrap_or(Runs::Nothing);
        let purpose = purposes.get(place).copied();
        let directness = DIRECT.iter().position(|it| it == rule).unwrap_or(DIRECT.len());
        let crowd = Reverse(count.max(alike[&(&place.path, rule)]));
        Fix {
            first,
            count,
            files: all.iter().map(|it| &it.place.path).collect::<BTreeSet<_>>().len(),
            margin: if let Runs::Needed(at) = runs { Some(needed[at]) } else { None },
            purpose,
            risk: (runs, first.is_advisory, safety(purpose), directness, crowd),
        }
    };
    let mut fixes: Vec<_> = largest_groups(&scan.findings).iter().map(|it| fix(it)).collect();
    let rest = scan.findings.iter().filter(|it| !fixes.iter().any(|fix| fix.covers(it)));
    let sites = varied(rest.map(|it| fix(&[it])).collect());
    fixes.extend(sites.take(MOST_FIXES - fixes.len()));
    fixes.sort_by_key(|it| it.risk);
    fixes
}

/// A slow machine loses a bet, but only weakens a check that nothing happens.
fn safety(purpose: Option<Purpose>) -> u8 {
    match purpose {
        Some(Purpose::Bet) => 0,
        None => 1,
        Some(Purpose::Clock) => 2,
        Some(Purpose::Absence | Purpose::Other) => 3,
    }
}

fn largest_groups(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in findings {
        if let Some(cause) = shared_cause(finding) {
            by_cause.entry(cause).or_default().push(finding);
        }
    }
    let mut groups: Vec<_> = by_cause.into_values().filter(|it| it.len() > 1).collect();
    groups.sort_by_key(|it| Reverse(it.len()));
    groups.truncate(MOST_GROUPS);
    groups
}

/// The riskiest first, each place once. Unless runs speak for them, few of a rule and one of a file.
fn varied(mut sites: Vec<Fix<'_>>) -> impl Iterator<Item = Fix<'_>> {
    sites.sort_by_key(|it| it.risk);
    let (mut per_rule, mut paths, mut places) =
        (BTreeMap::new(), BTreeSet::new(), FxHashSet::default());
    sites.into_iter().filter(move |it| {
        let (place, taken) = (&it.first.place, per_rule.entry(&it.first.rule).or_insert(0));
        let has_room = *taken < SITES_PER_RULE && !paths.contains(&place.path);
        let is_listed = places.insert(place) && (has_room || it.margin.is_some());
        *taken += usize::from(is_listed);
        paths.extend(is_listed.then_some(&place.path));
        is_listed
    })
}
