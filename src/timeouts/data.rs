//! A runner's configuration as plain data, whatever it was written in. Code is read, never run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Context;
use crate::finding::Place;
use crate::model::{Kind, Node, Slot};
use crate::semantics::{Env, Value, parse_duration};
use crate::vocabulary::Meaning;

#[derive(Clone, Default)]
pub(super) enum Data {
    Number(f64, Option<Arc<Place>>),
    Text(String),
    Bool(bool),
    List(Vec<Data>),
    /// With `open` set, keys that are not here may have come from code that could not be followed.
    Map {
        entries: BTreeMap<String, Data>,
        open: bool,
    },
    Absent,
    #[default]
    Unknown,
}

impl Data {
    pub(super) fn get(&self, key: &str) -> &Self {
        match self {
            Self::Map { entries, open } => {
                entries.get(key).unwrap_or(if *open { &Self::Unknown } else { &Self::Absent })
            }
            Self::Unknown => self,
            _ => &Self::Absent,
        }
    }

    pub(super) fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    pub(super) fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    pub(super) fn is_off(&self) -> bool {
        matches!(self, Self::Absent | Self::Bool(false))
    }

    pub(super) fn of_entry(key: &str, value: Self) -> Self {
        Self::Map { entries: BTreeMap::from([(key.to_owned(), value)]), open: false }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list; anything else is a list of one, or of none.
    pub(super) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            Self::Absent => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&String, &Self)> {
        if let Self::Map { entries, .. } = self { Some(entries) } else { None }
            .into_iter()
            .flatten()
    }

    pub(super) fn ms(&self) -> Option<f64> {
        if let Self::Number(ms, _) = self { Some(*ms) } else { parse_duration(self.text()?) }
    }

    pub(super) fn without_places(self) -> Self {
        match self {
            Self::Number(number, _) => Self::Number(number, None),
            Self::Map { entries, open } => Self::Map {
                entries: entries.into_iter().map(|(key, it)| (key, it.without_places())).collect(),
                open,
            },
            other => other,
        }
    }

    /// With the relative paths under these keys made to start from a folder.
    pub(super) fn with_paths_from(mut self, base: &str, keys: &[String]) -> Self {
        let moved = |it: &Self| match it.text().filter(|it| it.starts_with('.')) {
            Some(path) => Self::Text(format!("{base}/{path}")),
            None => it.clone(),
        };
        if let Self::Map { entries, .. } = &mut self {
            for (_, paths) in entries.iter_mut().filter(|(key, _)| keys.contains(key)) {
                *paths = Self::List(paths.items().iter().map(moved).collect());
            }
        }
        self
    }

    /// `other` laid over this, at every depth if `deep`.
    pub(super) fn merged(self, other: Self, deep: bool) -> Self {
        match (self, other) {
            (Self::Map { mut entries, open }, Self::Map { entries: over, open: over_open }) => {
                entries.retain(|_, _| !over_open);
                for (key, value) in over {
                    let under = entries.remove(&key).filter(|_| deep).unwrap_or(if deep && open {
                        Self::Unknown
                    } else {
                        Self::Absent
                    });
                    entries.insert(key, under.merged(value, deep));
                }
                Self::Map { entries, open: open || over_open }
            }
            (Self::Unknown, Self::Map { entries, .. }) => {
                Self::Map { entries: BTreeMap::new(), open: true }
                    .merged(Self::Map { entries, open: false }, deep)
            }
            (Self::List(first), Self::List(second)) if deep => Self::List([first, second].concat()),
            (under, Self::Absent) => under,
            (_, over) => over,
        }
    }
}

impl From<serde_json::Value> for Data {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Absent,
            Json::Bool(it) => Self::Bool(it),
            Json::Number(it) => {
                it.as_f64().map_or(Self::Unknown, |number| Self::Number(number, None))
            }
            Json::String(it) => Self::Text(it),
            Json::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Json::Object(entries) => Self::Map {
                entries: entries.into_iter().map(|(key, value)| (key, value.into())).collect(),
                open: false,
            },
        }
    }
}

impl<'a> Context<'a> {
    /// What this file exports by default.
    pub(super) fn exported_data(&self) -> Data {
        self.data(&self.deep.member(Value::Node(self.file.root(), Env::EMPTY), "default"))
    }

    fn nested_data(&self, value: &Value<'a>) -> Data {
        self.step(|| Some(self.data(value))).unwrap_or_default()
    }

    fn data(&self, value: &Value<'a>) -> Data {
        let Value::Node(node, env) = value else {
            return if value.is_missing() { Data::Absent } else { Data::Unknown };
        };
        let inner = |it: Node<'a>| self.nested_data(&self.deep.within(it, env));
        match node.kind() {
            Kind::Text => Data::Text(node.name().to_owned()),
            Kind::Bool => Data::Bool(node.name() == "true"),
            Kind::Null => Data::Absent,
            Kind::Array => Data::List(
                node.children()
                    .flat_map(|it| {
                        if it.is(Kind::Spread) {
                            it.value().map(inner).unwrap_or_default().items().to_vec()
                        } else {
                            vec![inner(it)]
                        }
                    })
                    .collect(),
            ),
            Kind::Object if is_changed_later(*node) => Data::Unknown,
            Kind::Object => node.children().fold(
                Data::Map { entries: BTreeMap::new(), open: false },
                |object, part| {
                    let value = part
                        .value()
                        .filter(|_| part.name() != "plugins")
                        .map(inner)
                        .unwrap_or_default();
                    let entry = |value| Data::of_entry(part.name(), value);
                    object.merged(if part.is(Kind::Spread) { value } else { entry(value) }, false)
                },
            ),
            Kind::Function if node.results().count() == 1 => {
                node.results().next().map(inner).unwrap_or_default()
            }
            Kind::Call if self.calls(*node, Meaning::Merge) => node
                .arguments()
                .filter(|it| !it.is_literal())
                .map(inner)
                .fold(Data::Absent, |base, over| base.merged(over, true)),
            // `resolve(__dirname, 'test', 'setup.ts')` is that path, from the configuration's folder.
            Kind::Call if self.calls(*node, Meaning::JoinPath) => {
                let parts: Vec<_> = node.arguments().map(inner).collect();
                let known = parts.iter().skip_while(|it| it.text().is_none()).map(Data::text);
                let known: Option<Vec<_>> = known.collect();
                known
                    .filter(|it| !it.is_empty())
                    .map_or(Data::Unknown, |it| Data::Text(it.join("/")))
            }
            _ => self
                .largest(value)
                .map_or(Data::Unknown, |ms| Data::Number(ms, Some(Arc::new(node.place())))),
        }
    }
}

/// `const config = {…}; config.timeout = …`.
fn is_changed_later(object: Node) -> bool {
    let bind = object.parent_if(Kind::Let).and_then(|it| it.child(Slot::Target));
    bind.into_iter()
        .flat_map(Node::uses)
        .any(|name| name.outwards().any(|it| it.slot() == Slot::Target))
}
