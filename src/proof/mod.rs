//! Runs a suite on a copy of the project with delays shortened or edits made, to see what holds.

mod format;
mod lab;
mod logs;
mod margins;
mod scratch;
mod vet;

pub use format::{Measured, Proof, Verdict};
pub use lab::{Lab, Setup};
pub use margins::prove;
pub use vet::{Vetted, vet};
