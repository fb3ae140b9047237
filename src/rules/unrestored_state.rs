use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::analysis::leaks::{Leak, State};
use crate::model::Language;

pub(super) const RULE: Rule = Rule {
    id: "unrestored-state",
    summary: "later tests inherit the change, so their results depend on order",
    doc: include_str!("../../rules/unrestored-state/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    cx.leaks().iter().map(report).collect()
}

fn report<'a>(leak: &Leak<'a>) -> Report<'a> {
    let (node, state) = (leak.change.node, leak.change.state);
    let what = match state {
        State::Environment => "the environment is changed",
        State::Directory => "the working directory is changed",
        State::Global => "a global is changed",
        State::Spy => "a shared object's method is replaced",
        State::Clock => "fake timers are installed",
    };
    let help = match (node.file.language, state) {
        (Language::Go, State::Directory) => "use `t.Chdir`, which changes back when the test ends",
        (Language::Go, _) => "use `t.Setenv`, which restores the value when the test ends",
        (Language::Rust, _) => "pass the value in, or restore it from a guard's `Drop`",
        (Language::TypeScript, _) => "restore it in `afterEach` or a `finally` block",
    };
    match leak.skipped_restore {
        Some(restore) => {
            Report::new(node, format!("{what}, and a failed assertion skips the restore"), help)
                .see(restore.place(), "this runs only if the test gets here")
        }
        None => Report::new(node, format!("{what} and never restored"), help),
    }
}
