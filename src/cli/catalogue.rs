//! `flakeratchet rules` and `flakeratchet explain`.

use anyhow::{Context, Result};

use super::{Outcome, console};
use crate::config::unknown_rule_help;
use crate::rules::{self, Rule};

pub(super) fn list() -> Result<Outcome> {
    let width = rules::ALL.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    let line = |rule: &Rule| format!("{:width$}  {}\n", rule.id, rule.summary);
    console::print(rules::ALL.iter().map(line).collect::<String>().as_bytes())?;
    Ok(Outcome::Holds)
}

pub(super) fn explain(id: &str) -> Result<Outcome> {
    let rule = rules::find(id)
        .with_context(|| format!("unknown rule `{id}`; {}", unknown_rule_help(id)))?;
    console::print(rule.doc.as_bytes())?;
    Ok(Outcome::Holds)
}
