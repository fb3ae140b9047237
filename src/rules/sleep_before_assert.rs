use super::report::fixed_delay;
use super::{Context, Report, Rule, Tier};
use crate::model::Language;
use crate::remedy::Site;

pub(super) const RULE: Rule = Rule {
    id: "sleep-before-assert",
    summary: "on a busy machine the work outlasts the delay, and the assertion runs too early",
    doc: include_str!("../../rules/sleep-before-assert/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let bets = cx
        .reportable_pauses()
        .filter_map(|it| Some((&it.delay, cx.judge(it).stake?, cx.judge(it).is_read_async)));
    bets.map(|(delay, stake, is_read_async)| {
        let ms = cx.ms(delay);
        let message = format!("{} decides whether an assertion holds", fixed_delay(ms));
        let poller = Site::of(cx, delay, is_read_async).poller();
        Report::new(delay.node, message, format!("wait for the condition itself: {poller}"))
            .at(delay.span())
            .see(stake.place(), "this depends on it")
            .lasting(ms)
            .decided_by(cx.origins(delay))
    })
    .collect()
}
