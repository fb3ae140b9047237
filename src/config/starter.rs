//! The configuration that `init` writes.

use super::patterns::literal;

/// The text of a first configuration. `unparsed` files are excluded by their exact names.
pub fn starter(helpers: &[String], unparsed: &[String]) -> String {
    let mut text = String::from(
        "# The modules that hold this project's shared ways to wait. Findings point to them.\n",
    );
    text += &list("helpers", helpers.iter().cloned());
    if !unparsed.is_empty() {
        text +=
            "\n# These files did not parse, so they are not counted. Remove each once it does.\n";
        text += &list("exclude", unparsed.iter().map(|path| literal(path)));
    }
    text
}

fn list(key: &str, items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.map(|it| toml::Value::from(it).to_string()).collect();
    if items.len() <= 1 {
        return format!("{key} = [{}]\n", items.concat());
    }
    format!("{key} = [\n    {},\n]\n", items.join(",\n    "))
}
