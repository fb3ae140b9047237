//! `flakeratchet rules` and `flakeratchet explain`.

use std::path::Path;

use anyhow::Result;

use super::project::Project;
use super::{Outcome, console, root};
use crate::config::{self, Config};
use crate::config::{Catalogue, Listing};

pub(super) fn list(given_root: Option<&Path>) -> Result<Outcome> {
    let config = of_project(given_root)?;
    let catalogue = &config.catalogue;
    let width = catalogue.all().map(|rule| rule.id.len()).max().unwrap_or(0);
    let line = |rule: Listing| {
        let languages = rule.languages.iter().map(|it| it.name()).collect::<Vec<_>>().join(" ");
        format!(
            "{:width$}  {:8}  {languages:10}  {}\n",
            rule.id,
            config.top_tier(rule.id).name(),
            rule.summary
        )
    };
    console::print(catalogue.all().map(line).collect::<String>().as_bytes())?;
    Ok(Outcome::Holds)
}

/// A built-in rule is explained even where the configuration is broken.
pub(super) fn explain(given_root: Option<&Path>, id: &str) -> Result<Outcome> {
    let built_in = Catalogue::default();
    let catalogue = if built_in.has(id) { built_in } else { of_project(given_root)?.catalogue };
    console::print(catalogue.get(id)?.doc.as_bytes())?;
    Ok(Outcome::Holds)
}

/// With no configuration there are no own rules, and no reason to list a folder of any size.
fn of_project(given_root: Option<&Path>) -> Result<Config> {
    let (root, _) = root::locate(given_root, &[])?;
    if !root.join(config::FILE_NAME).exists() {
        return Ok(Config::default());
    }
    Ok(Project::open(given_root, &[])?.config)
}
