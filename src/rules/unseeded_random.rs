use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::analysis::randomness::Decision;
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "unseeded-random",
    summary: "each run tests something different, and a failure cannot be replayed",
    doc: include_str!("../../rules/unseeded-random/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let reports = cx.deciding_draws().into_iter().map(|draw| {
        let what = match draw.decides {
            Decision::Branch => "which branch runs",
            Decision::Delay => "how long a delay lasts",
            Decision::Choice => "which name is used",
        };
        Report::new(
            draw.call,
            format!("an unseeded random value decides {what}"),
            "use fixed values, or draw from a generator with a fixed seed",
        )
        .see(draw.at.place(), "it is used here")
    });
    reports.collect()
}
