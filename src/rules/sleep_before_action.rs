//! Pauses that stand in for a sign that work is ready for the test's next act.

use super::report::fixed_delay;
use super::{Context, Report, Rule, Tier};
use crate::model::Language;
use crate::remedy::Site;

pub(super) const RULE: Rule = Rule {
    id: "sleep-before-action",
    summary: "on a busy machine the work is not ready yet, and the test acts too early",
    doc: include_str!("../../rules/sleep-before-action/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    // A delay that is a bet in any flow is `sleep-before-assert`'s.
    let pauses = cx.reportable_pauses().filter(|it| cx.purposes()[&it.delay.node].stake.is_none());
    let early = pauses.filter_map(|it| Some((&it.delay, cx.judge(it).next_act?)));
    early
        .filter(|(delay, _)| !cx.is_switched_off(delay.node))
        .map(|(delay, act)| {
            let ms = cx.ms(delay);
            let message = format!("{} decides whether work is ready in time", fixed_delay(ms));
            let poller = Site::of(cx, delay, false).poller();
            Report::new(delay.node, message, format!("wait for a sign that it is ready: {poller}"))
                .at(delay.span())
                .see(act.place(), "this counts on it")
                .lasting(ms)
                .decided_by(cx.origins(delay))
        })
        .collect()
}
