use super::report::location;
use super::{Context, Report, Rule, Tier};
use crate::finding::duration;
use crate::model::{Kind, Language, Node, Slot};
use crate::semantics::Case;
use crate::vocabulary::Meaning;

pub(super) const RULE: Rule = Rule {
    id: "budget-exceeds-timeout",
    summary: "the runner stops the test before the wait runs out, so the budget is not real and its message is never shown",
    doc: include_str!("../../rules/budget-exceeds-timeout/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let cases =
        cx.outline().cases.iter().filter(|case| case.kind != Meaning::Suite && cx.keeps_time());
    cases
        .filter(|case| !cx.is_timeless(case.body) && !cx.trace().on_fake_clock.contains(&case.node))
        .filter_map(|case| overrun(cx, case))
        .collect()
}

fn overrun<'a>(cx: &Context<'a>, case: &Case<'a>) -> Option<Report<'a>> {
    let budgets = cx.budgets(case.body);
    budgets.iter().find(|it| it.ms.is_some())?;
    let cap = cx.cap(case)?;
    let budget = budgets
        .iter()
        .filter(|it| it.needs(cap.ms) > cap.ms)
        .filter(|it| !it.blocks() || cx.runners().iter().all(|it| !it.lets_blocking_finish))
        .max_by(|one, other| one.needs(cap.ms).total_cmp(&other.needs(cap.ms)))?;
    let (ms, call) = (budget.ms?, budget.first_call());
    let number = cx.number_behind(budget).unwrap_or(budget.source);
    let is_shared = !case.node.contains(number);
    let origin = match holder(number) {
        Some(name) if is_shared => format!("from `{name}` ({})", location(number)),
        _ if !call.contains(number) => format!("from {}", location(number)),
        _ if budget.is_pause() => "from this delay".to_owned(),
        _ => "from this wait".to_owned(),
    };
    let subject = if case.is_hook() { "hook" } else { "test" };
    let message = format!(
        "the {subject} times out before its wait does: budget {}, {origin}; cap {}, {}",
        duration(ms),
        duration(cap.ms),
        cap.source
    );
    let room = cap.ms - (budget.needs(cap.ms) - ms);
    let help = format!(
        "lower the budget to {} or less, or raise the {subject}'s time-out to {} or more",
        duration(room),
        duration(ms + 1000.0)
    );
    let mut report = Report::new(call, &message, help)
        .see(number.place(), "the budget is set here")
        .lasting(Some(ms));
    if let Some(place) = cap.place {
        report = report.see(place, "the cap is set here");
    }
    Some(if is_shared { report.caused_by(message) } else { report })
}

/// The function that a number is written in, or else its constant.
fn holder(number: Node<'_>) -> Option<&str> {
    let function = number.ancestors().filter(|it| it.is(Kind::Function)).find_map(Node::named_by);
    let constant = || number.enclosing(Kind::Let)?.child(Slot::Target);
    Some(function.or_else(constant)?.name()).filter(|it| !it.is_empty())
}
