use super::report::fixed_delay;
use super::{Report, Rule, Tier, remedy};
use crate::analysis::Analysis;
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "sleep-before-assert",
    summary: "on a busy machine the work outlasts the delay, and the assertion runs too early",
    doc: include_str!("../../rules/sleep-before-assert/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let bets = cx.reportable_pauses().filter_map(|pause| Some((&pause.delay, cx.bet_on(pause)?)));
    bets.map(|(delay, assertion)| {
        let ms = cx.ms(delay);
        let message = format!("{} decides whether an assertion holds", fixed_delay(ms));
        let help = format!("wait for the condition itself: {}", remedy::poller(cx, delay.node));
        Report::new(delay.node, message, help)
            .see(assertion.node.place(), "this assertion depends on it")
            .lasting(ms)
            .decided_by(cx.origins(delay))
    })
    .collect()
}
