//! Which delays their tests need, and how much of each.

use anyhow::{Result, ensure};

use super::lab::{Lab, Seen, Tests, Trial};
use super::{Measured, Proof, Verdict, logs};
use crate::finding::Finding;
use crate::repair::{Change, Knob, Plan};

/// A needed delay is tried at a quarter, and then at the first of these if that passes, else the second.
const FIRST_DIVISOR: u32 = 4;
const NEXT_DIVISORS: (u32, u32) = (16, 2);

pub(super) const CANNOT_SHORTEN: &str = "the delay cannot be taken out of its code";

struct Subject<'p, 'a> {
    /// Its place among the results.
    at: usize,
    knob: &'p Knob,
    tests: Tests<'a>,
}

pub fn prove(lab: &mut Lab, plan: &Plan, delays: &[&Finding]) -> Result<Proof> {
    let places: Vec<_> = delays.iter().map(|it| &it.place).collect();
    if let Some(record) = lab.start(Some(&places))? {
        let has_run = record.cases.iter().any(|it| it.id.file != it.id.name);
        ensure!(
            has_run || record.exit_code == Some(0),
            "the command ran no test, in a copy of the project: {}{}",
            lab.complaint(&record),
            logs::kept(&record)
        );
    }
    let mut results: Vec<_> = delays.iter().map(|it| unknown(it)).collect();
    let mut subjects = Vec::new();
    for (at, place) in places.into_iter().enumerate() {
        let knob = plan.knobs.get(place).ok_or(CANNOT_SHORTEN);
        match lab.tests_of(place).and_then(|tests| Ok(Subject { at, knob: knob?, tests })) {
            Ok(subject) => subjects.push(subject),
            Err(why) => results[at].reason = Some(why.to_owned()),
        }
    }
    for (at, seen) in try_all(lab, &subjects, "without delays", |it| it.knob.without())? {
        let result = &mut results[at];
        (result.verdict, result.reason) = match seen {
            Seen::Passed => (Verdict::NoEffect, None),
            Seen::Failed(_) | Seen::Hung => (Verdict::Needed, None),
            Seen::DidNotRun(why) => {
                (Verdict::Unknown, Some(format!("its test did not run without it: {why}")))
            }
        };
        result.shortest_ms = result.ms.filter(|_| result.verdict == Verdict::Needed);
    }
    subjects.retain(|it| results[it.at].verdict == Verdict::Needed);
    for is_first in [true, false] {
        let divisors: Vec<_> = results.iter().map(|it| divisor(it, is_first)).collect();
        for (at, seen) in try_all(lab, &subjects, "with shorter delays", |it| {
            it.knob.divided_by(divisors[it.at])
        })? {
            if seen == Seen::Passed {
                results[at].shortest_ms = results[at].ms.map(|ms| ms / f64::from(divisors[at]));
            }
        }
    }
    // Without a shorter run to go by, there is no margin to give.
    for subject in subjects.iter().filter(|it| it.knob.divided_by(FIRST_DIVISOR).is_none()) {
        results[subject.at].shortest_ms = None;
    }
    Ok(Proof::new(results))
}

fn divisor(result: &Measured, is_first: bool) -> u32 {
    match () {
        _ if is_first => FIRST_DIVISOR,
        _ if result.shortest_ms < result.ms => NEXT_DIVISORS.0,
        _ => NEXT_DIVISORS.1,
    }
}

fn try_all<'a>(
    lab: &mut Lab<'a>,
    subjects: &[Subject<'_, 'a>],
    what: &str,
    change: impl Fn(&Subject) -> Option<Change>,
) -> Result<Vec<(usize, Seen)>> {
    let changes: Vec<_> = subjects.iter().filter_map(|it| Some((it, change(it)?))).collect();
    let trials: Vec<_> =
        changes.iter().map(|(it, change)| Trial { change, tests: &it.tests }).collect();
    Ok(changes.iter().map(|(it, _)| it.at).zip(lab.try_each(&trials, &[], what)?).collect())
}

fn unknown(delay: &Finding) -> Measured {
    Measured {
        path: delay.place.path.clone(),
        line: delay.place.line,
        test: delay.test.clone(),
        verdict: Verdict::Unknown,
        ms: delay.ms,
        shortest_ms: None,
        reason: Some(CANNOT_SHORTEN.to_owned()),
    }
}
