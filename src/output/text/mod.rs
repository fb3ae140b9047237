//! The format for people. Everything is a [`Diagnostic`], so everything is made printable once.

mod diagnostic;
mod doubts;
mod findings;
mod mistakes;
mod omissions;
mod repair;
mod stress;
mod verdict;

pub use diagnostic::{Diagnostic, Level, render};
pub use doubts::doubts;
pub(super) use findings::folded;
pub use findings::{scan, summary};
pub use mistakes::{excused, invalid, problem};
pub use omissions::{left_out, nested};
pub use repair::{proof, repair};
pub use stress::{caveats, changed_tests, stress, test_name};
pub use verdict::{
    HIDDEN_HELP, MOVED_HELP, RAISED_HELP, SLACK_HELP, check, differences, first_differences, notes,
};

/// A number with its noun, such as "1 file" or "2 entries".
pub fn counted(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y').filter(|it| !it.ends_with('a'))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}
