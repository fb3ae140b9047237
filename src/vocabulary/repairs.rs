//! What `fix` writes. `rules/vocabulary/repairs.toml` describes the fields.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Takes;
use crate::model::Language;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repairs {
    pub conditions: Vec<ConditionRow>,
    pub helpers: Vec<HelperRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ConditionRow {
    pub language: Language,
    pub checks: Vec<String>,
    pub runner: Option<String>,
    pub holds: String,
    pub denied: Option<String>,
    pub if_missing: Option<String>,
    pub equality: Option<Equality>,
    #[serde(default)]
    pub is_size: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Equality {
    Plain,
    Lists,
    Deep,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct HelperRow {
    pub language: Language,
    pub name: String,
    #[serde(default)]
    pub takes: Takes,
    #[serde(default)]
    pub is_async: bool,
    pub declared: Option<String>,
    pub arguments: Vec<String>,
    pub head: Option<String>,
    pub source: String,
}

pub(crate) fn repairs() -> &'static Repairs {
    static TABLE: LazyLock<Repairs> = LazyLock::new(|| {
        toml::from_str(include_str!("../../rules/vocabulary/repairs.toml"))
            .expect("the table of repairs is valid")
    });
    &TABLE
}
