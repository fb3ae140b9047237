//! Which findings of one file the baseline does not cover, without a look at any other file.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Baseline;
use crate::change::Version;
use crate::finding::Finding;

/// Their fingerprints. `versions` gives the file as it is and as it was committed. Where those do not
/// show which findings are too many, it is all of the rule's, as in a failed check.
pub fn uncovered(
    [committed, baseline]: [&Baseline; 2],
    findings: &[Finding],
    versions: impl FnOnce() -> (Version, Arc<Version>),
) -> BTreeSet<String> {
    let compared = LazyCell::new(|| {
        let (now, before) = versions();
        (now.added_since(&before).cloned().collect::<Vec<_>>(), before)
    });
    let gated = || findings.iter().filter(|it| !it.is_advisory);
    let is_uncovered = |finding: &&Finding| {
        let (path, rule) = (&finding.place.path, &finding.rule);
        let allowed = baseline.count(path, rule);
        allowed == 0 || {
            let (added, before) = &*compared;
            let added: Vec<_> = added.iter().filter(|it| it.rule == *rule).collect();
            let excess = gated().filter(|it| it.rule == *rule).count().saturating_sub(allowed);
            // Old slack pays for nothing.
            let is_raised = allowed > committed.count(path, rule)
                || baseline.accepts_since(committed, path, rule);
            let accepted = if is_raised { allowed.saturating_sub(before.count(rule)) } else { 0 };
            excess > added.len()
                || added.len() > accepted && added.iter().any(|it| it.offset == finding.offset)
        }
    };
    gated().filter(is_uncovered).map(|it| it.fingerprint.clone()).collect()
}
