//! Why a finding is left as it is.

use std::fmt;

use crate::finding::duration;

/// A number is the line that stands in the way.
#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    SideEffect(u32),
    ActionBetween(u32),
    LosesWindow(u32),
    ComparesTimes(u32),
    NoCondition(u32),
    InHelper,
    NotAStatement,
    NoPoller,
    NoRoom {
        cap_ms: f64,
    },
    AdvancesClock(u32),
    LoopActs(u32),
    NotAPlainLoop,
    BudgetUnknown,
    NoSharedSleep,
    SleepsDiffer,
    SleepIsShared,
    /// It has not been tried, for want of a test command.
    Untried,
    NoEffect,
    /// With the reason.
    Unknown(String),
    /// With what the runner said.
    Fails(String),
    FailsUnderLoad(String),
    Hangs,
    DoesNotRun(String),
    /// With the rule.
    AddsFinding(String),
    FileChanged,
    Encoding,
}

impl Why {
    /// For programs.
    pub fn id(&self) -> &'static str {
        match self {
            Self::SideEffect(_) => "side-effect",
            Self::ActionBetween(_) => "action-between",
            Self::LosesWindow(_) => "loses-window",
            Self::ComparesTimes(_) => "compares-times",
            Self::NoCondition(_) => "no-condition",
            Self::InHelper => "in-helper",
            Self::NotAStatement => "not-a-statement",
            Self::NoPoller => "no-poller",
            Self::NoRoom { .. } => "no-room",
            Self::AdvancesClock(_) => "advances-clock",
            Self::LoopActs(_) => "loop-acts",
            Self::NotAPlainLoop => "not-a-plain-loop",
            Self::BudgetUnknown => "budget-unknown",
            Self::NoSharedSleep => "no-shared-sleep",
            Self::SleepsDiffer => "sleeps-differ",
            Self::SleepIsShared => "sleep-is-shared",
            Self::Untried => "untried",
            Self::NoEffect => "no-effect",
            Self::Unknown(_) => "unknown",
            Self::Fails(_) => "fails",
            Self::FailsUnderLoad(_) => "fails-under-load",
            Self::Hangs => "hangs",
            Self::DoesNotRun(_) => "does-not-run",
            Self::AddsFinding(_) => "adds-finding",
            Self::FileChanged => "file-changed",
            Self::Encoding => "encoding",
        }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SideEffect(line) => {
                write!(out, "line {line} may have a side effect, which a wait would repeat")
            }
            Self::ActionBetween(line) => {
                write!(out, "line {line} is an action between the sleep and the assertion")
            }
            Self::LosesWindow(line) => write!(
                out,
                "line {line} checks that something is absent or still the same, and would lose its window"
            ),
            Self::ComparesTimes(line) => {
                write!(out, "line {line} compares times, which a wait would change")
            }
            Self::NoCondition(line) => write!(
                out,
                "the assertion on line {line} cannot be written as the condition that the wait takes"
            ),
            Self::InHelper => write!(
                out,
                "the sleep is in a helper or hook, whose callers may assert different things"
            ),
            Self::NotAStatement => {
                write!(out, "the delay is not an awaited statement that only sleeps")
            }
            Self::NoPoller => write!(
                out,
                "no condition wait that this file can reach takes this kind of condition"
            ),
            Self::NoRoom { cap_ms } => write!(
                out,
                "a safe budget does not fit the test's time-out of {}; raise that first",
                duration(*cap_ms)
            ),
            Self::AdvancesClock(line) => {
                write!(out, "the loop advances a fake clock, on line {line}")
            }
            Self::LoopActs(line) => write!(out, "the loop does more than look, on line {line}"),
            Self::NotAPlainLoop => {
                write!(out, "the poll is not a loop with one condition and no result")
            }
            Self::BudgetUnknown => {
                write!(out, "the loop's budget comes from its caller, or cannot be worked out")
            }
            Self::NoSharedSleep => {
                write!(out, "this file can reach no shared sleep; export one from a test helper")
            }
            Self::SleepsDiffer => {
                write!(out, "the shared sleep takes other arguments, or runs on another clock")
            }
            Self::SleepIsShared => write!(out, "other files may use this function"),
            Self::Untried => {
                write!(out, "the edit must be tried first; give the test command after `--`")
            }
            Self::NoEffect => write!(
                out,
                "the test passed without the delay, so a run cannot show that a wait is right"
            ),
            Self::Unknown(why) => write!(out, "{why}"),
            Self::Fails(message) => write!(out, "the edited test fails: {message}"),
            Self::FailsUnderLoad(message) => {
                write!(out, "the edited test fails under load: {message}")
            }
            Self::Hangs => write!(out, "the edited test hangs, and was ended"),
            Self::DoesNotRun(message) => {
                write!(out, "the edit does not parse, compile or load: {message}")
            }
            Self::AddsFinding(rule) => {
                write!(out, "the edits to this file would add a finding of {rule}")
            }
            Self::FileChanged => write!(out, "the file changed during this run; run again"),
            Self::Encoding => {
                write!(out, "the file is not valid UTF-8 or UTF-16, so an edit could damage it")
            }
        }
    }
}
