use super::report::fixed_delay;
use super::{Context, Report, Rule, Tier};
use crate::finding::Purpose;
use crate::model::Language;
use crate::remedy::Site;
use crate::semantics::comments;

pub(super) const RULE: Rule = Rule {
    id: "unlabelled-wait",
    summary: "a wait that does not say what it is for cannot be judged when it fails, or safely removed",
    doc: include_str!("../../rules/unlabelled-wait/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let pauses = cx
        .reportable_pauses()
        .map(|pause| &pause.delay)
        // The text of an `allow` is a reason too, which would leave that `allow` nothing to cover.
        .filter(|it| !comments::has_reason(it.node) || comments::is_allowed(it.node, RULE.id));
    let purposes = cx.purposes();
    let bare_pauses = pauses.map(|delay| {
        let (ms, judgement) = (cx.ms(delay), purposes[&delay.node]);
        let help = advice(&Site::of(cx, delay, judgement.is_read_async), judgement.purpose);
        Report::new(delay.node, format!("{} gives no reason", fixed_delay(ms)), help)
            .at(delay.span())
            .lasting(ms)
            .decided_by(cx.origins(delay))
    });
    let bare_waits = cx.helper_calls().filter_map(|(call, helper)| {
        let label = cx.missing_label(call, helper)?;
        let message = format!(
            "`{}` is given no label, so its failure will not say what it was waiting for",
            call.called_name()
        );
        Some(
            Report::new(call, message, format!("pass `{}`, naming the condition", label.name()))
                .see(label.place(), "the label is printed here")
                .decided_by(vec![label]),
        )
    });
    bare_pauses.chain(bare_waits).collect()
}

/// A poll cannot show that nothing happens, or make time pass.
fn advice(site: &Site, purpose: Purpose) -> String {
    match purpose {
        Purpose::Absence => format!(
            "say in a comment what must not happen meanwhile, or use a fake clock: {}",
            site.fake_clock()
        ),
        Purpose::Clock => format!(
            "say in a comment which time must pass, or use a fake clock: {}",
            site.fake_clock()
        ),
        Purpose::Bet | Purpose::Other => format!(
            "say in a comment why only time will do, or wait for the condition itself: {}",
            site.poller()
        ),
    }
}
