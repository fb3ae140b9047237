use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "global-state-assert",
    summary: "the result depends on which other tests have run, or are running",
    doc: include_str!("../../rules/global-state-assert/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let reports = cx.assertions_in_tests().filter_map(|(assertion, test)| {
        let state = cx.shared_state(&assertion, test)?;
        let Some(changed_at) = state.changed_at else {
            let message = format!("this asserts on `{}`, a figure of the whole process", state.declaration.called_name());
            return Some(Report::new(assertion.node, message, "compare it with a reading taken at the start of the test"));
        };
        let message = format!("this asserts on the whole of `{}`, which outlives the test and which another test changes", state.declaration.name());
        let report = Report::new(assertion.node, message, "assert on this test's own entry, or give each test fresh state");
        Some(report.see(state.declaration.place(), "it is declared here").see(changed_at.place(), "another test changes it here"))
    });
    reports.collect()
}
