use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::analysis::outline::Case;
use crate::finding::duration;
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "uncapped-hook-work",
    summary: "a subprocess, build or container can outlast the runner's short default time-out",
    doc: include_str!("../../rules/uncapped-hook-work/README.md"),
    tier: Tier::Advisory,
    languages: &[Language::TypeScript],
    check,
};

/// A default above this leaves room for slow work.
const SHORT_CAP_MS: f64 = 10_000.0;

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    cx.outline().cases.iter().filter(|it| it.is_hook()).filter_map(|it| uncapped(cx, it)).collect()
}

fn uncapped<'a>(cx: &Analysis<'a>, hook: &Case<'a>) -> Option<Report<'a>> {
    let (call, work) = cx.slow_work(hook.body)?;
    let cap = cx.cap(hook).filter(|it| it.is_default() && it.ms <= SHORT_CAP_MS)?;
    let message = format!(
        "the hook waits for `{}` under a cap of {}, {}",
        work.called_name(),
        duration(cap.ms),
        cap.source
    );
    let site = if hook.node.contains(call) { call } else { hook.node };
    let help = "give the hook a time-out of its own, above the longest that this work may take";
    Some(Report::new(site, message, help).see(work.place(), "the work starts here"))
}
