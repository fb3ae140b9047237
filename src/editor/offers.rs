//! The edits that would deal with a finding. No test is run for them.

use std::ops::RangeInclusive;

use super::{Review, Workspace, with};
use crate::finding::{Finding, Scan};
use crate::repair::{self, Kind, allow_above};
use crate::source::Overlay;

/// Each takes a few scans, so a selection gets offers for only its first findings.
const MOST_FINDINGS: usize = 4;

pub struct Offer {
    pub title: String,
    pub rewrites: Vec<Rewrite>,
}

pub struct Rewrite {
    pub path: String,
    /// Nothing for a file that is not there yet.
    pub old: Option<String>,
    pub new: String,
}

impl Workspace {
    /// For the findings that start on some lines: repairs first, then `allow` comments.
    pub fn offers(&self, review: &Review, lines: RangeInclusive<u32>) -> Vec<Offer> {
        let chosen = review.scan.findings.iter().filter(|it| lines.contains(&it.place.line));
        let chosen = chosen.take(MOST_FINDINGS);
        let repairs = chosen.clone().filter_map(|it| self.repair(review, it));
        repairs.chain(chosen.filter_map(|it| self.allow(review, it))).collect()
    }

    fn repair(&self, review: &Review, finding: &Finding) -> Option<Offer> {
        let source = Overlay::new(self.disk.as_ref(), &review.buffers);
        let alone = Scan { findings: vec![finding.clone()], ..Scan::default() };
        let mut plan = repair::plan(&source, &self.config, &alone);
        plan.refuse_doubtful();
        let drafts = plan.drafts(&source).ok()?;
        let files = plan.finish(&drafts, &source, &self.config);
        let what = match plan.edits.first()?.kind {
            Kind::SharedSleep => "Use the shared sleep",
            Kind::Wait => "Replace the delay with a condition wait",
            Kind::Poll => "Replace the loop with a condition wait",
        };
        let rewrite = |(path, new): (String, String)| {
            let old = drafts.originals[&path].as_ref().map(|_| drafts.text(&path));
            Rewrite { path, old, new }
        };
        Some(Offer {
            title: format!("{what} (not yet run)"),
            rewrites: files.into_iter().map(rewrite).collect(),
        })
    }

    /// The comment has no reason, so it keeps nothing until a person has written one.
    fn allow(&self, review: &Review, finding: &Finding) -> Option<Offer> {
        let (path, rule, old) = (&review.path, &finding.rule, review.buffers.get(&review.path)?);
        let new = |reason| allow_above(old, finding.place.line, rule, reason);
        // Within a template or JSX, the new line would be text.
        let tried = self.scan(
            path,
            &with(&review.buffers, path, new("it is meant")),
            Some(review.witnesses()),
        );
        let is_effective = tried.allows.iter().any(|it| {
            it.place.line == finding.place.line && it.rule == *rule && it.fault.is_none()
        });
        is_effective.then(|| Offer {
            title: format!("Keep it: allow({rule}), then write why"),
            rewrites: vec![Rewrite { path: path.clone(), old: Some(old.clone()), new: new("") }],
        })
    }
}
