//! The verdict with no base: the counts against the baseline, told apart by what history shows.

use std::collections::BTreeSet;

use super::judge::Case;
use super::{Baseline, Difference, Evidence, Kind, Past, Verdict, compare};
use crate::change::Hidden;

/// As much of the past as it takes to say how the counts came to differ.
#[derive(Default)]
pub struct History<'a> {
    /// The latest first.
    pub pasts: Vec<Past<'a>>,
    /// For a baseline from another release, the commit that it was written for.
    pub counted: Option<Past<'a>>,
    /// Where no commit has a baseline: the findings that a setting hides, new or not.
    pub maybe_hidden: Vec<Hidden>,
}

impl Past<'_> {
    /// Whether this commit still agreed with the entry, so that the cause of a difference lies since.
    pub fn explains(&self, difference: &Difference) -> bool {
        let (path, rule) = difference.entry();
        let (change, then) = (&self.change, self.change.before.count(path, rule));
        match difference.found.checked_sub(difference.allowed) {
            Some(excess) => {
                change.added_to(path, rule).len() + change.moved_to(path, rule) >= excess
            }
            None => then >= difference.allowed,
        }
    }
}

pub fn standing<'a>(
    baseline: &Baseline,
    evidence: &Evidence<'a>,
    history: &History<'a>,
) -> Verdict<'a> {
    let mut verdict = compare(baseline, evidence);
    let cases =
        history.pasts.iter().chain(&history.counted).map(|past| Case { past, baseline, evidence });
    for case in cases {
        narrow_to_new(&mut verdict, &case);
        hide(&mut verdict, case.hidden(true).into_iter().map(|it| (it.path, it.rule, it.kind)));
    }
    hide(
        &mut verdict,
        history
            .maybe_hidden
            .iter()
            .map(|it| (it.path.clone(), it.rule.clone(), evidence.why_hidden(it))),
    );
    if verdict.upgrade.is_some() {
        verdict.noted = std::mem::take(&mut verdict.slack);
        if let Some(past) = &history.counted {
            hold_to(&mut verdict, &Case { past, baseline, evidence });
        }
    }
    verdict.sort();
    verdict
}

/// Says of each rise that a change explains which findings are new, or that they only moved.
fn narrow_to_new<'a>(verdict: &mut Verdict<'a>, case: &Case<'_, 'a>) {
    let mut narrowed = BTreeSet::new();
    let mut new = Vec::new();
    for rise in
        verdict.rises.iter_mut().filter(|it| it.kind == Kind::Rose && case.past.explains(it))
    {
        let added = case.past.change.added_to(&rise.path, &rise.rule);
        rise.kind = if added.is_empty() { Kind::Moved } else { Kind::Added };
        narrowed.insert(rise.entry());
        new.extend(added);
    }
    verdict.findings.retain(|it| !narrowed.contains(&(it.place.path.as_str(), it.rule.as_str())));
    verdict.findings.extend(new);
    case.name_causes(verdict);
}

/// An entry that fell because findings went out of sight is not slack.
fn hide(verdict: &mut Verdict, entries: impl Iterator<Item = (String, String, Kind)>) {
    for (path, rule, kind) in entries {
        if let Ok(at) = verdict.slack.binary_search_by(|it| it.entry().cmp(&(&path, &rule))) {
            verdict.hidden.push(Difference { kind, ..verdict.slack.remove(at) });
        }
    }
}

/// Another release's counts say nothing, so the limit is what this one finds in the tree that they were for.
fn hold_to<'a>(verdict: &mut Verdict<'a>, case: &Case<'_, 'a>) {
    let change = &case.past.change;
    let has_grown = |it: &Difference| {
        let (path, rule) = it.entry();
        case.evidence.scope.contains(path)
            && it.found > change.before.count(path, rule) + change.moved_to(path, rule)
    };
    let (rises, findings): (Vec<_>, Vec<_>) =
        case.additions().filter(|(it, _)| has_grown(it)).unzip();
    verdict.noted.extend(std::mem::replace(&mut verdict.rises, rises));
    verdict.findings = findings.concat();
    verdict.faulty_allows.retain(|it| change.new_allows.contains(it));
    // The file was scanned then, and this release would not have scanned it.
    let is_upgrades_doing =
        |it: &mut Difference| !change.hidden.iter().any(|hidden| hidden.path == it.path);
    verdict.noted.extend(verdict.hidden.extract_if(.., is_upgrades_doing));
}
