use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "hardcoded-port",
    summary: "another test, another run or another program may hold the port",
    doc: include_str!("../../rules/hardcoded-port/README.md"),
    tier: Tier::Gated,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let calls = cx.nodes(Kind::Call).map(|it| (it, cx.fixed_port(it)));
    let options = cx
        .nodes(Kind::Assign)
        .chain(cx.nodes(Kind::Property))
        .map(|it| (it, cx.fixed_port_option(it)));
    let reports = calls.chain(options).filter_map(|(call, fixed)| {
        let fixed = fixed?;
        let report = Report::new(
            call,
            format!("the fixed port {} is bound", fixed.port),
            "bind port 0, and ask the listener which port it was given",
        );
        Some(
            report
                .at_last_link()
                .see(fixed.origin.place(), "the port is chosen here")
                .see(fixed.bind.place(), "it is bound here"),
        )
    });
    reports.collect()
}
