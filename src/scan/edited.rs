//! The tests that a change added or edited, in themselves or in the test code that they use.

use rustc_hash::FxHashMap;

use super::in_files;
use crate::config::Config;
use crate::finding::{Place, Scan};
use crate::model::Language;
use crate::semantics::Footprints;
use crate::source::Source;
use crate::timeouts::Context;

/// `scan` is of `now`, and `edited` are the sorted paths that differ. The result is sorted.
pub fn edited_tests(
    now: &dyn Source,
    base: &dyn Source,
    config: &Config,
    scan: &Scan,
    edited: &[String],
) -> Vec<Place> {
    let edited: Vec<_> =
        edited.iter().map(String::as_str).filter(|it| Language::of(it).is_some()).collect();
    // Only an edit to test code reaches beyond its own file.
    let is_test_code = |path: &&str| scan.file(path).is_some();
    let mut paths: Vec<_> = edited.iter().copied().filter(is_test_code).collect();
    if paths.is_empty() {
        return Vec::new();
    }
    paths.extend(scan.files.iter().map(|it| it.path.as_str()).filter(|it| !edited.contains(it)));
    let tests = in_files(now, config, &paths, footprints);
    paths.extend(edited.iter().filter(|it| !now.has(it)));

    // A test that only moved is no change, but a copy of one is.
    let mut surplus: FxHashMap<u64, isize> = FxHashMap::default();
    let old = in_files(base, config, &paths, footprints);
    old.iter().flatten().for_each(|(number, _)| *surplus.entry(*number).or_default() -= 1);
    tests.iter().flatten().for_each(|(number, _)| *surplus.entry(*number).or_default() += 1);
    let mut places: Vec<_> =
        tests.into_iter().flatten().filter(|(it, _)| surplus[it] > 0).map(|(_, it)| it).collect();
    places.sort();
    places
}

/// Those of the outermost tests that are not switched off.
fn footprints(cx: &Context) -> Vec<(u64, Place)> {
    let (outline, mut footprints) = (cx.outline(), Footprints::new(cx));
    let tests = outline.cases.iter().filter(|it| it.is_test() && !cx.is_switched_off(it.node));
    let outermost = tests.filter(|it| !outline.around(it.node).skip(1).any(|it| it.is_test()));
    outermost.map(|it| (footprints.of(it), it.node.place())).collect()
}
