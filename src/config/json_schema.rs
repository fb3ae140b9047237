//! Keeps the committed JSON schema equal to the structs that read the configuration.

use std::{env, fs};

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, json};

use crate::rules::{self, Rule};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/flakeratchet.schema.json");

pub(super) fn rule_table(_: &mut SchemaGenerator) -> Schema {
    let switch = |rule: &Rule| {
        (
            rule.id.to_owned(),
            json!({ "description": rule.summary, "enum": ["on", "advisory", "off"] }),
        )
    };
    let properties: Map<_, _> = rules::ALL.iter().map(switch).collect();
    let own = json!({ "description": "One of the project's own rules", "enum": ["on", "advisory", "off"] });
    json_schema!({ "type": "object", "properties": properties, "additionalProperties": own })
}

#[test]
fn the_committed_schema_is_current() {
    let generator = SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<super::schema::File>();
    schema.insert("title".to_owned(), super::FILE_NAME.into());
    let current = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(PATH, &current).unwrap();
    }
    assert!(
        fs::read_to_string(PATH).is_ok_and(|it| it.lines().eq(current.lines())),
        "{PATH} is stale; run `UPDATE_SCHEMA=1 cargo test --lib json_schema` and commit it"
    );
}
