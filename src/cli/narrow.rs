//! The hook's quick way: judge only the files that a commit can affect. It gives the verdict of a
//! whole scan, or none.

use std::collections::BTreeSet;

use anyhow::Result;

use super::args::Format;
use super::project::Project;
use super::{Outcome, check, history};
use crate::config::FILE_NAME;
use crate::finding::{Scan, Spill};
use crate::ratchet::{self, Baseline, Evidence, Scope, Verdict};
use crate::scan::{self, Narrow};
use crate::source::{Snapshot, Source};

pub(super) fn judge(
    project: &Project,
    head: &Snapshot,
    baseline: &Baseline,
) -> Option<Result<Outcome>> {
    let (now, config, nothing) = (project.tree.as_ref(), &project.config, Scan::default());
    // Behind a link, either may change with no sign of it in the project's own files.
    let is_plain = |path| now.has(path) && head.has(path);
    let has_no_config = || !now.exists(FILE_NAME) && !head.exists(FILE_NAME);
    (is_plain(config.baseline()) && (is_plain(FILE_NAME) || has_no_config())).then_some(())?;
    let edited = head.changes(now);
    let before = match edited.iter().any(|it| it == config.baseline()) {
        true => history::gate(head)?.1,
        false => baseline.clone(),
    };
    let rules = Baseline {
        rules: baseline.rules.clone(),
        detection: baseline.detection,
        ..Baseline::default()
    };
    let standing = ratchet::compare(&rules, &project.evidence(&nothing));
    let is_routine = standing.unadopted.is_empty()
        && standing.unknown_rules.is_empty()
        && standing.upgrade.is_none()
        && (&before.rules, before.detection) == (&baseline.rules, baseline.detection);
    is_routine.then_some(())?;

    let mut also = baseline.files_differing_from(&before);
    loop {
        let Narrow { paths, scan } = scan::narrow(now, head, config, &edited, &also)?;
        if paths.is_empty() {
            return Some(check::report(project, &scan, &Verdict::default(), Format::Text));
        }
        scan.problems.is_empty().then_some(())?;
        let part = Scope::new(paths);
        let past =
            history::since_in(project, &part, (head, config, before.clone()), &scan, baseline);
        let spilled = spilled(&past.change.before.spills, &scan.spills, &part);
        if spilled.is_empty() {
            let evidence = Evidence { scope: &part, ..project.evidence(&scan) };
            let verdict = ratchet::judge(&past, baseline, &evidence);
            return Some(check::report(project, &scan, &verdict, Format::Text));
        }
        also.extend(spilled);
    }
}

/// The files outside a part in which its tests lead to other findings than they did.
fn spilled(before: &[Spill], now: &[Spill], part: &Scope) -> BTreeSet<String> {
    let [before, now] = [before, now].map(BTreeSet::from_iter);
    let paths = before.symmetric_difference(&now).map(|it| &it.path);
    paths.filter(|it| !part.contains(it)).cloned().collect()
}
