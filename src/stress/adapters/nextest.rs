//! nextest has no flag for a report, and a project's own path wins over a tool's. So each run gets
//! a copy of the project's configuration with the path changed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::{JUNIT_FILE, words};

pub(super) const CONFIG_OPTION: &str = "--config-file";

pub(super) fn flags(folder: &Path, arguments: &[String]) -> Result<Vec<String>> {
    let mut config = match project_config(arguments) {
        Some(path) => load(&path)
            .with_context(|| format!("cannot read {}. Correct that file", path.display()))?,
        None => Table::new(),
    };
    let junit = table_at(&mut config, &["profile", &profile(arguments), "junit"])?;
    junit.insert("path".into(), folder.join(JUNIT_FILE).display().to_string().into());
    let copy = folder.join("nextest.toml");
    fs::write(&copy, config.to_string())
        .with_context(|| format!("cannot write {}", copy.display()))?;

    let mut flags = vec![format!("{CONFIG_OPTION}={}", copy.display())];
    if !words::has_option(
        arguments,
        &["--no-fail-fast", "--nff", "--fail-fast", "--ff", "--max-fail"],
    ) {
        flags.push("--no-fail-fast".into());
    }
    Ok(flags)
}

fn load(path: &Path) -> Result<Table> {
    Ok(fs::read_to_string(path)?.parse()?)
}

fn profile(arguments: &[String]) -> String {
    words::option_value(arguments, &["--profile", "-P"])
        .or_else(|| words::own(arguments).iter().find_map(|word| word.strip_prefix("-P")))
        .map(String::from)
        .or_else(|| std::env::var("NEXTEST_PROFILE").ok())
        .unwrap_or_else(|| "default".into())
}

fn project_config(arguments: &[String]) -> Option<PathBuf> {
    if let Some(given) = words::option_value(arguments, &[CONFIG_OPTION]) {
        return Some(given.into());
    }
    let manifest = words::option_value(arguments, &["--manifest-path"]).unwrap_or("Cargo.toml");
    let manifest = std::path::absolute(manifest).ok()?;
    // The lock file marks the workspace's root, above which nextest does not look.
    let config = |folder: &Path| folder.join(".config/nextest.toml");
    let workspace = manifest
        .ancestors()
        .find(|folder| folder.join("Cargo.lock").is_file() || config(folder).is_file())?;
    Some(config(workspace)).filter(|path| path.is_file())
}

fn table_at<'a>(config: &'a mut Table, keys: &[&str]) -> Result<&'a mut Table> {
    keys.iter().try_fold(config, |table, &key| {
        let value = table.entry(key).or_insert_with(|| Value::Table(Table::new()));
        value
            .as_table_mut()
            .with_context(|| format!("`{key}` in nextest's configuration must be a table"))
    })
}
