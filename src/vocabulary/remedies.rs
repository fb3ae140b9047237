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
}

pub(crate) fn remedies() -> &'static Remedies {
    static TABLE: LazyLock<Remedies> = LazyLock::new(|| {
        toml::from_str(include_str!("../../rules/vocabulary/remedies.toml"))
            .expect("the table of remedies is valid")
    });
    &TABLE
}
