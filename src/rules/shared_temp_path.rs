use super::{Report, Rule, Tier};
use crate::analysis::Analysis;
use crate::model::{Kind, Language};

pub(super) const RULE: Rule = Rule {
    id: "shared-temp-path",
    summary: "another test or another run may use the same path, or have left something there",
    doc: include_str!("../../rules/shared-temp-path/README.md"),
    tier: Tier::Advisory,
    languages: &Language::ALL,
    check,
};

fn check<'a>(cx: &Analysis<'a>) -> Vec<Report<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let written = cx.nodes(Kind::Call).filter_map(|it| Some((it, cx.fixed_path_written(it)?)));
    let help = match cx.file.language {
        Language::TypeScript => "work in a directory of the test's own, made with `mkdtemp`",
        Language::Rust => "work in a directory of the test's own, made with `tempfile::tempdir()`",
        Language::Go => "work in a directory of the test's own, made with `t.TempDir()`",
    };
    written
        .filter(|(_, path)| seen.insert(path.clone()))
        .map(|(call, path)| {
            Report::new(call, format!("the fixed path `{path}` is written or deleted"), help)
        })
        .collect()
}
