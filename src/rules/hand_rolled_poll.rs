use super::{Context, Report, Rule, Tier};
use crate::model::Language;
use crate::remedy::Site;
use crate::semantics::Ending;

pub(super) const RULE: Rule = Rule {
    id: "hand-rolled-poll",
    summary: "a private polling loop has its own budget, and when that runs out it often says nothing",
    doc: include_str!("../../rules/hand-rolled-poll/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Report<'a>> {
    let own = cx
        .trace()
        .polls
        .iter()
        .filter(|poll| poll.site.file.id == cx.file.id && !cx.is_switched_off(poll.site));
    own.filter_map(|poll| {
        let is_shared = cx.is_in_shared_helper(poll.site);
        let replace = || {
            let site = Site::of(cx, &poll.step, poll.is_read_async());
            format!("replace it with a shared wait: {}", site.poller())
        };
        let (message, help) = match poll.ending {
            Ending::FallsThrough if is_shared => (
                "this poll falls through silently when time runs out",
                "fail after the loop, saying what was awaited".to_owned(),
            ),
            _ if is_shared => return None,
            Ending::FallsThrough => {
                ("this poll falls through silently when time runs out", replace())
            }
            Ending::Never => ("this poll never gives up, so a failure becomes a hang", replace()),
            Ending::Fails => {
                ("this poll fails properly, but duplicates what a shared helper does", replace())
            }
            Ending::Watches => return None,
        };
        Some(Report::new(poll.site, message, help))
    })
    .collect()
}
