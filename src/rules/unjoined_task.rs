use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "unjoined-task",
    summary: "the test can end before the task has made its assertion",
    doc: include_str!("../../rules/unjoined-task/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let help = match cx.file.language {
        Language::TypeScript => "await the promise; in place of `forEach`, use `for … of`",
        Language::Rust => "keep the handle, join or await it, and unwrap the result",
        Language::Go => {
            "wait for it with a `sync.WaitGroup`, or send the value back and assert in the test"
        }
    };
    let reports = cx.nodes(Kind::Call).filter_map(|call| {
        let assertion = cx.unjoined_assertion(call)?;
        let report = Report::new(call, "this task asserts, and nothing waits for it", help);
        Some(report.at_last_link().see(assertion.place(), "this may run after the test has ended"))
    });
    reports.collect()
}
