//! For nextest and bun, a report's path in the project's own settings wins over any other. So each
//! run gets a copy of those settings with the path changed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::runner::JUNIT_FILE;
use super::words;

pub(super) const NEXTEST_OPTION: &str = "--config-file";
pub(super) const BUN_OPTIONS: [&str; 2] = ["--config", "-c"];

pub(super) fn bun(folder: &Path, here: &Path, arguments: &[String]) -> Result<Vec<String>> {
    let report = format!("--reporter-outfile={}", folder.join(JUNIT_FILE).display());
    let mut flags = vec!["--reporter=junit".to_owned(), report];
    let here = here.join(words::option_value(arguments, &["--cwd"]).unwrap_or_default());
    let own = here.join(words::option_value(arguments, &BUN_OPTIONS).unwrap_or("bunfig.toml"));
    if own.is_file() {
        let copy = copy(Some(own), &["test", "reporter"], "junit", &folder.join("bunfig.toml"))?;
        flags.push(format!("{}={copy}", BUN_OPTIONS[0]));
    }
    Ok(flags)
}

pub(super) fn nextest(folder: &Path, here: &Path, arguments: &[String]) -> Result<Vec<String>> {
    let table = ["profile", &profile(arguments), "junit"];
    let copy = copy(project_config(here, arguments), &table, "path", &folder.join("nextest.toml"))?;
    let mut flags = vec![format!("{NEXTEST_OPTION}={copy}")];
    if !words::has_option(
        arguments,
        &["--no-fail-fast", "--nff", "--fail-fast", "--ff", "--max-fail"],
    ) {
        flags.push("--no-fail-fast".into());
    }
    Ok(flags)
}

/// Writes settings to `to`, with a key that names the report beside it, and gives that path.
fn copy(own: Option<PathBuf>, table: &[&str], key: &str, to: &Path) -> Result<String> {
    let mut settings = match own {
        Some(path) => load(&path)
            .with_context(|| format!("cannot read {}. Correct that file", path.display()))?,
        None => Table::new(),
    };
    let report = to.with_file_name(JUNIT_FILE).display().to_string();
    table_at(&mut settings, table)?.insert(key.into(), report.into());
    fs::write(to, settings.to_string())
        .with_context(|| format!("cannot write {}", to.display()))?;
    Ok(to.display().to_string())
}

fn load(path: &Path) -> Result<Table> {
    Ok(crate::source::decode(&fs::read(path)?).parse()?)
}

fn profile(arguments: &[String]) -> String {
    words::option_value(arguments, &["--profile", "-P"])
        .or_else(|| words::own(arguments).iter().find_map(|word| word.strip_prefix("-P")))
        .map(String::from)
        .or_else(|| std::env::var("NEXTEST_PROFILE").ok())
        .unwrap_or_else(|| "default".into())
}

fn project_config(here: &Path, arguments: &[String]) -> Option<PathBuf> {
    if let Some(given) = words::option_value(arguments, &[NEXTEST_OPTION]) {
        return Some(here.join(given));
    }
    let manifest = words::option_value(arguments, &["--manifest-path"]).unwrap_or("Cargo.toml");
    let manifest = here.join(manifest);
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
            .with_context(|| format!("`{key}` in the runner's configuration must be a table"))
    })
}
