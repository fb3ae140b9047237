//! How the findings divide among rules, folders, files and owners.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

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

/// The owners of each file that has findings.
pub type Owners<'a> = BTreeMap<&'a str, Vec<&'a str>>;

pub(super) fn by_owner<'a>(findings: &'a [Finding], owners: &Owners<'a>) -> Vec<Share<'a>> {
    tally(findings, |it| owners.get(it.place.path.as_str()).into_iter().flatten().copied())
}

/// Goes only as deep as it must for no folder to hold over a third of the findings by itself. A
/// folder's share takes in those of its subfolders.
pub(super) fn by_folder(findings: &[Finding]) -> Vec<Share<'_>> {
    let at = |depth| tally(findings, |it| [cut(&it.place.path, depth)]);
    let is_spread = |it: &Vec<Share>| it.iter().all(|it| it.total() * 3 <= findings.len());
    let shown = (1..DEEPEST_FOLDER).map(at).find(is_spread).unwrap_or_else(|| at(DEEPEST_FOLDER));
    let shown: BTreeSet<_> = shown.iter().map(|it| it.name).collect();
    tally(findings, |it| holding(&it.place.path).filter(|it| shown.contains(it)))
}

/// The folders that a file counts for, outermost first.
pub fn holding(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.chain((!path.contains('/')).then_some("(root)"))
}

fn cut(path: &str, depth: usize) -> &str {
    holding(path).take(depth).last().unwrap_or_default()
}
