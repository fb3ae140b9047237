//! Joins the outcomes of single files into one sorted scan.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::Outcome;
use super::{allows, identity};
use crate::config::Config;
use crate::finding::{
    AllowFault, Delay, Finding, LeftOut, Omission, Problem, Scan, ScannedFile, Spill,
};
use crate::model::FileId;
use crate::project::Project;
use crate::source::Source;

pub(super) fn merge(
    project: &Project,
    config: &Config,
    source: &dyn Source,
    outcomes: Vec<Outcome>,
    left_out: Vec<LeftOut>,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Scan {
    let mut scan = Scan::default();
    let broken = |file: &FileId| {
        project.loaded(*file)?.as_ref().err().filter(|it| !config.excludes(&it.path))
    };
    let is_partial = left_out.iter().any(|it| it.why == Omission::Unfetched);
    let any_problem = is_partial || outcomes.iter().any(|it| it.problem.is_some());
    scan.left_out = left_out;
    let (mut findings, mut witnesses) = (Vec::new(), witnesses(project, &outcomes));
    for outcome in outcomes {
        let path = project.path(outcome.file);
        let is_spilled = |it: &&Finding| {
            it.place.path != path
                && !is_wanted(&it.place.path)
                && config.gates(&it.rule, &it.place.path)
        };
        let spilled = outcome.findings.iter().map(|(it, _)| it).filter(is_spilled);
        scan.spills.extend(spilled.map(|it| Spill {
            path: it.place.path.clone(),
            rule: it.rule.clone(),
            offset: it.offset,
            ms: it.ms.map(f64::to_bits),
            from: path.to_owned(),
        }));
        findings.extend(outcome.findings);
        scan.delays.extend(outcome.delays);
        if !is_wanted(path) {
            continue;
        }
        if let Some(why) = outcome.omission {
            let has_tests = project.seems_to_declare_tests(outcome.file);
            scan.left_out.push(LeftOut { path: path.to_owned(), why, has_tests });
            continue;
        }
        let imported: Vec<_> =
            outcome.dependencies.iter().filter_map(broken).map(|it| Problem::clone(it)).collect();
        if outcome.problem.is_none() {
            scan.files.push(ScannedFile {
                path: path.to_owned(),
                incomplete: outcome.gap.is_some()
                    || !imported.is_empty()
                    || any_problem && outcome.lends_delays,
                rests_on: outcome
                    .dependencies
                    .iter()
                    .map(|it| project.path(*it).to_owned())
                    .collect(),
                witnesses: witnesses.remove(path).unwrap_or_default(),
                holders: outcome.holders,
            });
        }
        scan.problems.extend(outcome.problem.into_iter().chain(outcome.gap).chain(imported));
        scan.allows.extend(outcome.allows);
        scan.unsettled.extend(outcome.unsettled);
    }
    let unlisted = source.unlisted().iter().filter(|(path, _)| is_wanted(path));
    scan.problems.extend(unlisted.map(|(path, cause)| Problem {
        path: path.clone(),
        message: format!("cannot be listed: {cause}"),
        place: None,
    }));
    sort_problems(&mut scan, source);
    scan.left_out.sort();
    scan.spills.sort();
    scan.unsettled.sort();
    scan.nested =
        project.nested().iter().filter(|it| is_wanted(it)).map(|it| (*it).to_owned()).collect();

    let scanned: FxHashSet<&str> = scan.files.iter().map(|it| it.path.as_str()).collect();
    findings.retain(|(it, _)| scanned.contains(it.place.path.as_str()));
    findings.par_sort_by(|(one, _), (other, _)| order(one).cmp(&order(other)));
    findings.dedup_by(|(one, _), (other, _)| order(one) == order(other));
    scan.findings = allows::apply(findings, &mut scan.allows, config);
    identity::assign_fingerprints(&mut scan.findings);

    // A delay that is reached in several ways takes its most telling role and purpose.
    scan.delays.retain(|it| scanned.contains(it.place.path.as_str()));
    scan.delays.sort_by(|one, other| {
        let telling = |it: &Delay| Reverse((it.role, it.purpose));
        (&one.place, telling(one)).cmp(&(&other.place, telling(other)))
    });
    scan.delays.dedup_by(|one, other| one.place == other.place);

    // With a broken file, an `allow` may well cover something that could not be seen.
    let incomplete: FxHashSet<&str> =
        scan.files.iter().filter(|it| it.incomplete).map(|it| it.path.as_str()).collect();
    for allow in scan.allows.iter_mut().filter(|it| incomplete.contains(it.place.path.as_str())) {
        allow.fault.take_if(|fault| *fault == AllowFault::CoversNothing);
    }
    scan
}

/// By the path of the findings.
fn witnesses(project: &Project, outcomes: &[Outcome]) -> FxHashMap<String, Vec<String>> {
    let (mut all, mut shown) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    for outcome in outcomes {
        let from = project.path(outcome.file);
        let elsewhere =
            outcome.findings.iter().map(|(it, _)| it).filter(|it| it.place.path != from);
        for finding in elsewhere.filter(|it| shown.insert(order(it))) {
            let known = all.entry(finding.place.path.clone()).or_default();
            known.extend(known.last().is_none_or(|it| it != from).then(|| from.to_owned()));
        }
    }
    all
}

pub(super) fn add_broken_settings(scan: &mut Scan, project: &Project, source: &dyn Source) {
    let broken = project.broken_settings(&scan.files);
    scan.is_misconfigured = !broken.is_empty();
    scan.problems.extend(broken);
    scan.problems.append(&mut scan.excused);
    sort_problems(scan, source);
}

fn sort_problems(scan: &mut Scan, source: &dyn Source) {
    scan.problems.sort();
    scan.problems.dedup_by(|one, other| one.path == other.path && one.place == other.place);
    scan.excused = scan.problems.extract_if(.., |it| source.is_unfetched(&it.path)).collect();
}

fn order(finding: &Finding) -> (&str, u32, &str, u32, u32, u32) {
    let place = &finding.place;
    (&place.path, place.line, &finding.rule, place.column, place.end_line, place.end_column)
}
