//! How each test runner is recognised, and how it applies time-outs.

use std::sync::LazyLock;

use serde::Deserialize;

/// `rules/vocabulary/runners.toml` explains the fields.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Runner {
    pub name: String,
    pub modules: Vec<String>,
    pub globals: Vec<String>,
    pub has_global_tests: bool,
    pub command: String,
    pub has_browser_mode: bool,
    pub tests_are_concurrent: bool,
    pub lets_blocking_finish: bool,
    pub options_file: Option<String>,
    pub has_async_matchers: bool,
    pub settles_matchers: bool,
    pub waits_for_plan: bool,
    pub test_ms: Option<f64>,
    pub hook_ms: Option<f64>,
    pub zero: Zero,
    pub trailing_number: bool,
    pub options_object: bool,
    pub suite_arguments: bool,
    pub setter_scope: SetterScope,
    pub suites_cap_their_tests: bool,
    pub setup_reaches_every_file: bool,
    pub projects_set_timeouts: bool,
    pub ignores_configured_timeouts: bool,
    pub fallback_config: Option<String>,
    pub test_keys: Vec<String>,
    pub hook_keys: Vec<String>,
    pub config_files: Vec<String>,
    pub config_section: Option<String>,
    pub package_key: Option<String>,
    pub starts_from_working_folder: bool,
    pub projects_inherit_since: Option<u32>,
    pub preset_key: Option<String>,
    pub preset_files: Vec<String>,
    pub setup_keys: Vec<String>,
    pub setup_flags: Vec<String>,
    pub test_flags: Vec<String>,
    pub hook_flags: Vec<String>,
}

/// What a time-out of 0 means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Zero {
    #[default]
    Unlimited,
    Ignored,
}

/// Which tests a call that sets the time-out reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SetterScope {
    /// The test or suite that it is in.
    #[default]
    Enclosing,
    /// The whole file: the last call made while tests are collected wins.
    File,
    /// Those declared later while tests are collected.
    Later,
    /// It sets a global, from anywhere, and lasts into other files.
    Process,
}

pub(crate) fn runners() -> &'static [Runner] {
    #[derive(Deserialize)]
    struct Table {
        runner: Vec<Runner>,
    }
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        toml::from_str(include_str!("../../rules/vocabulary/runners.toml"))
            .expect("the table of runners is valid")
    });
    &TABLE.runner
}
