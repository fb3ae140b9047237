//! The tests that a scan passed over, so that none is skipped in silence.

use std::collections::BTreeMap;

use super::{Diagnostic, Level, counted};
use crate::config;
use crate::finding::{LeftOut, Omission, Scan};

/// Follows "the file is".
pub(super) fn reason(why: Omission) -> &'static str {
    match why {
        Omission::Excluded => "excluded",
        Omission::Nested => "in a nested project",
        Omission::Dependency => "another project's code",
        Omission::Input => "a test's input",
        Omission::TypeTest => "a type test",
        Omission::Generated => "marked as generated",
        Omission::Unfetched => "outside the sparse checkout, and not fetched",
    }
}

/// What `scan` and `init` say of the test files and projects that they left out.
pub fn left_out(scan: &Scan) -> Vec<Diagnostic<'static>> {
    let files: Vec<_> = scan.left_out.iter().filter(|it| it.has_tests).collect();
    let title = format!("{} not scanned", counted(files.len(), "test file"));
    summary(title, &files).into_iter().chain(nested(scan)).collect()
}

pub(super) fn added(files: &[&LeftOut]) -> Option<Diagnostic<'static>> {
    summary(format!("this change adds {}, not scanned", counted(files.len(), "test file")), files)
}

fn summary(title: String, files: &[&LeftOut]) -> Option<Diagnostic<'static>> {
    let mut by_reason: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for file in files {
        by_reason.entry(file.why).or_default().push(&file.path);
    }
    let rows = by_reason.iter().map(|(why, paths)| match paths[..] {
        [only] => format!("{}: {only}", reason(*why)),
        _ => format!("{}: {} and {} more", reason(*why), paths[0], paths.len() - 1),
    });
    let shown = Diagnostic::new(Level::Note, title).rows(rows);
    let help = format!(
        "`scan --format json` lists them under `left_out`; name any that your suite runs under `include` in {}",
        config::FILE_NAME
    );
    let can_be_included = |why: &Omission| matches!(why, Omission::Dependency | Omission::Input);
    (!files.is_empty())
        .then(|| if by_reason.keys().any(can_be_included) { shown.help(help) } else { shown })
}

pub fn nested(scan: &Scan) -> Option<Diagnostic<'static>> {
    let title = format!("{} not scanned from here", counted(scan.nested.len(), "nested project"));
    let shown = Diagnostic::new(Level::Note, title).rows(scan.nested.iter().cloned());
    (!scan.nested.is_empty()).then(|| shown.help("check each one too, with `--root FOLDER`"))
}
