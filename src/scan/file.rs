//! Scans one file, and turns what was found into plain data.

use rustc_hash::FxHashSet;

use super::{allows, identity, own};
use crate::config::Config;
use crate::custom;
use crate::finding::{Allow, Delay, Finding, Holder, Omission, Problem, Role, Unsettled};
use crate::lang::limits;
use crate::model::{File, FileId, Flags, Kind};
use crate::project::Standing;
use crate::rules::{self, Report, Rule, Tier};
use crate::semantics::{Semantics, comments};
use crate::timeouts::{Context, Shared};

/// What scanning one file gave. Findings and delays may lie in the helpers that its tests call.
#[derive(Default)]
pub(super) struct Outcome {
    pub file: FileId,
    pub problem: Option<Problem>,
    /// A part that the project's own rules could not read. The rest of the outcome stands.
    pub gap: Option<Problem>,
    /// Each with the lines of the comments that may `allow` it.
    pub findings: Vec<(Finding, Vec<u32>)>,
    pub delays: Vec<Delay>,
    pub unsettled: Vec<Unsettled>,
    pub allows: Vec<Allow>,
    /// Why it is left out, where only reading it could show that.
    pub omission: Option<Omission>,
    pub holders: Vec<Holder>,
    pub dependencies: Vec<FileId>,
    /// It has delays outside its own tests, which tests in other files may wait on.
    pub lends_delays: bool,
}

impl Outcome {
    fn failed(file: FileId, problem: Problem) -> Self {
        Self { file, problem: Some(problem), ..Self::default() }
    }

    fn left_out(file: FileId, why: Omission) -> Self {
        Self { file, omission: Some(why), ..Self::default() }
    }
}

/// Gives nothing for a file that turns out to hold no test code.
pub(super) fn scan(shared: &Shared, config: &Config, file: FileId) -> Option<Outcome> {
    limits::contain(shared.project.path(file), || load_and_analyse(shared, config, file))
        .unwrap_or_else(|problem| Some(Outcome::failed(file, *problem)))
}

fn load_and_analyse(shared: &Shared, config: &Config, file: FileId) -> Option<Outcome> {
    let project = shared.project;
    let standing = project.standing(file);
    if project.is_known_to_have_no_tests(file) {
        return None;
    }
    // A file that nothing else has asked for is dropped after its scan, which keeps memory flat.
    let transient;
    let parsed = match project.loaded(file) {
        Some(parsed) => parsed,
        None if project.is_likely_to_be_called(file) => project.load(file),
        None => {
            let text = project.read(file);
            if standing == Standing::Candidate
                && text.as_ref().is_ok_and(|text| !project.may_declare_tests(file, text))
            {
                return None;
            }
            transient = text.and_then(|text| project.parse_text(file, text));
            &transient
        }
    };
    match parsed {
        Ok(parsed)
            if standing == Standing::Candidate
                && !project.may_declare_tests(file, &parsed.text) =>
        {
            None
        }
        Ok(parsed) => analyse(shared, config, parsed, standing),
        Err(_)
            if standing == Standing::Candidate
                && project.read(file).is_ok_and(|text| !project.may_declare_tests(file, &text)) =>
        {
            None
        }
        Err(_) if project.may_be_input(file) => Some(Outcome::left_out(file, Omission::Input)),
        Err(problem) => Some(Outcome::failed(file, Problem::clone(problem))),
    }
}

fn analyse(shared: &Shared, config: &Config, file: &File, standing: Standing) -> Option<Outcome> {
    let cx = Context::new(shared, file);
    let has_test_code = match standing {
        Standing::Candidate => !cx.outline().cases.is_empty(),
        Standing::Mixed => cx.nodes(Kind::Function).next().is_some(),
        _ => true,
    };
    if !has_test_code {
        return None;
    }
    if shared.project.is_generated(file) {
        return Some(Outcome::left_out(file.id, Omission::Generated));
    }
    cx.start_with(cx.configured_clock());
    let mut findings = Vec::new();

    // A rule that is off still runs for a file with `allow`s, to tell whether they cover anything.
    let runs = |rule: &Rule| {
        config.top_tier(rule.id) != Tier::Off || comments::allows(file).next().is_some()
    };
    for rule in
        rules::ALL.iter().filter(|rule| rule.languages.contains(&file.language) && runs(rule))
    {
        let mut seen = FxHashSet::default();
        let reports = (rule.check)(&cx)
            .into_iter()
            .filter(|it| cx.is_test_code(it.node) && seen.insert(it.node));
        findings.extend(reports.map(|report| finding(&cx, rule.id, report)));
    }
    let found =
        custom::search(&cx, &config.catalogue, |id| config.tier(id, &file.path) != Tier::Off);
    findings.extend(found.matches.into_iter().map(|it| own::finding_of(&cx, it)));
    let purposes = cx.purposes();
    let delays = cx.trace().delays.iter().map(|(delay, role)| Delay {
        place: delay.node.file.place(delay.span()),
        role: *role,
        purpose: purposes.get(&delay.node).map(|it| it.purpose).filter(|_| *role == Role::Pause),
        ms: cx.ms(delay),
        has_reason: comments::has_reason(delay.node),
    });
    Some(Outcome {
        file: file.id,
        problem: None,
        gap: found.gap,
        omission: None,
        holders: identity::holders(&cx),
        findings,
        delays: delays.collect(),
        unsettled: cx.unsettled_calls().collect(),
        allows: allows::read(&cx, &config.catalogue),
        lends_delays: lends_delays(&cx),
        dependencies: cx.dependencies(),
    })
}

pub(super) fn finding<'a>(
    cx: &Semantics<'a>,
    rule: &str,
    report: Report<'a>,
) -> (Finding, Vec<u32>) {
    let Report { node, span, message, help, related, ms, origins, cause } = report;
    let has_allows = comments::allows(node.file).next().is_some();
    let comment_lines = if has_allows {
        comments::about(node).iter().map(|span| node.file.line(span.start)).collect()
    } else {
        Vec::new()
    };
    let (test, code) = (cx.outline().title(node), identity::normalised(node));
    (
        Finding {
            rule: rule.to_owned(),
            place: node.file.place(span),
            test,
            message,
            help,
            related,
            code,
            offset: span.start,
            is_advisory: false,
            fingerprint: String::new(),
            ms,
            origins,
            cause,
        },
        comment_lines,
    )
}

fn lends_delays(cx: &Semantics) -> bool {
    let may_pause = cx
        .trace()
        .delays
        .iter()
        .filter(|(_, role)| matches!(role, Role::Pause | Role::Fixture | Role::Virtual));
    let mut own = may_pause.map(|(delay, _)| delay.node).filter(|node| node.file.id == cx.file.id);
    own.any(|node| cx.outline().around(node).next().is_none())
        && cx.file.root().has(Flags::EXPORTED)
}
