//! What advice may name from libraries. `rules/vocabulary/remedies.toml` describes the fields.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::Language;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remedies {
    pub waits: Vec<Remedy>,
    pub clocks: Vec<Remedy>,
    pub sleeps: Vec<Remedy>,
    pub environments: Vec<Remedy>,
    pub directories: Vec<Remedy>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Remedy {
    pub language: Language,
    pub runner: Option<String>,
    pub library: Option<String>,
    pub declared: Option<String>,
    pub since: Option<String>,
    pub name: Option<String>,
    #[serde(default)]
    pub default: bool,
    #[serde(default)]
    pub is_async: bool,
    #[serde(rename = "use")]
    pub advice: String,
    pub call: Option<String>,
    #[serde(default)]
    pub arguments: Vec<String>,
    #[serde(default)]
    pub then: String,
    #[serde(default)]
    pub takes: Takes,
    pub ms: Option<f64>,
}

/// What tells a condition wait that it is over.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Takes {
    #[default]
    Truth,
    /// Nothing throws.
    Checks,
    /// No error is returned.
    Error,
}

pub(crate) fn remedies() -> &'static Remedies {
    static TABLE: LazyLock<Remedies> = LazyLock::new(|| {
        toml::from_str(include_str!("../../rules/vocabulary/remedies.toml"))
            .expect("the table of remedies is valid")
    });
    &TABLE
}
