use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "elapsed-time-assert",
    summary: "how long something takes depends on the machine and on what else it is doing",
    doc: include_str!("../../rules/elapsed-time-assert/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let timers_fire_early = cx.file.language == Language::TypeScript;
    let reports = cx.time_bounds().into_iter().filter_map(|bound| {
        if bound.is_upper {
            let help = "assert on what happened and in which order, or measure on a fake clock";
            return Some(Report::new(
                bound.node,
                "this sets an upper bound on real elapsed time",
                help,
            ));
        }
        let message = "this lower bound equals the delay, and a timer may fire a little early";
        let help = "allow a few milliseconds under the delay, or measure on a fake clock";
        (timers_fire_early && cx.leaves_no_slack(&bound))
            .then(|| Report::new(bound.node, message, help))
    });
    reports.collect()
}
