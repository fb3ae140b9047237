use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "racy-update",
    summary: "tasks that update one variable at once overwrite each other",
    doc: include_str!("../../rules/racy-update/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let reports = cx.nodes(Kind::Call).filter_map(|call| {
        let race = cx.race_started_by(call)?;
        let message = format!("concurrent tasks update `{}` with no lock", race.variable.text());
        let help = match cx.file.language {
            Language::TypeScript => "read and write it with no `await` between, or queue the calls",
            _ => "hold a lock round the update, or make it one atomic operation",
        };
        Some(Report::new(call, message, help).see(race.update.place(), "it is written here"))
    });
    reports.collect()
}
