//! How the findings divide among rules, folders, files and owners.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::owners::CodeOwners;
use crate::finding::Finding;

const DEEPEST_FOLDER: usize = 5;

#[derive(Default)]
pub struct Share<'a> {
    pub name: &'a str,
    pub gated: usize,
    pub advisory: usize,
}

impl Share<'_> {
    pub fn total(&self) -> usize {
        self.gated + self.advisory
    }
}

/// Counts each finding under each of its names. The largest share is first.
pub(super) fn tally<'a, Names: IntoIterator<Item = &'a str>>(
    findings: &'a [Finding],
    names: impl Fn(&'a Finding) -> Names,
) -> Vec<Share<'a>> {
    let mut by_name = BTreeMap::new();
    for finding in findings {
        for name in names(finding) {
            let share = by_name.entry(name).or_insert(Share { name, ..Share::default() });
            *if finding.is_advisory { &mut share.advisory } else { &mut share.gated } += 1;
        }
    }
    let mut shares: Vec<_> = by_name.into_values().collect();
    shares.sort_by_key(|it| Reverse(it.total()));
    shares
}

pub fn by_file(findings: &[Finding]) -> Vec<Share<'_>> {
    tally(findings, |it| [it.place.path.as_str()])
}

pub(super) fn by_owner<'a>(findings: &'a [Finding], owners: &'a CodeOwners) -> Vec<Share<'a>> {
    let mut by_path = BTreeMap::new();
    for Finding { place, .. } in findings {
        by_path.entry(&place.path).or_insert_with(|| owners.of(&place.path));
    }
    tally(findings, |finding| {
        let names = by_path[&finding.place.path];
        names.iter().map(String::as_str).chain(names.is_empty().then_some("(no owner)"))
    })
}

/// Every finding is in exactly one of these folders.
pub struct Folders<'a> {
    depth: usize,
    pub shares: Vec<Share<'a>>,
}

impl<'a> Folders<'a> {
    /// Goes only as deep as it must for no folder to hold over a third of the findings.
    pub(super) fn of(findings: &'a [Finding]) -> Self {
        let at =
            |depth| Self { depth, shares: tally(findings, |it| [folder(&it.place.path, depth)]) };
        (1..DEEPEST_FOLDER)
            .map(at)
            .find(|it| it.shares.iter().all(|share| share.total() * 3 <= findings.len()))
            .unwrap_or_else(|| at(DEEPEST_FOLDER))
    }

    pub fn holding<'p>(&self, path: &'p str) -> &'p str {
        folder(path, self.depth)
    }
}

fn folder(path: &str, depth: usize) -> &str {
    path.match_indices('/').take(depth).last().map_or("(root)", |(end, _)| &path[..end])
}
