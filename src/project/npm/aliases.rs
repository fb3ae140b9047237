//! The rules by which Vite and Jest rewrite a specifier.

use regex::{Captures, Regex};
use serde_json::Value as Json;

use super::{entries, texts};

#[derive(Clone)]
pub(super) enum Alias {
    /// Replaces whole names at the start.
    Prefix(String, String),
    /// Replaces what matches, as Vite does.
    Part(Regex, String),
    /// Replaces the whole specifier, as Jest does.
    Whole(Regex, String),
}

impl Alias {
    /// From `alias`, which is a map or a list of `find` and `replacement`.
    pub(super) fn of_vite(alias: &Json) -> Vec<Self> {
        if let Some(list) = alias.as_array() {
            return list.iter().flat_map(Self::of_vite).collect();
        }
        let prefix = |find: &str, to: &str| Self::Prefix(find.to_owned(), to.to_owned());
        let Some((find, to)) = alias.get("find").zip(alias["replacement"].as_str()) else {
            return entries(alias)
                .filter_map(|(find, to)| Some(prefix(find, to.as_str()?)))
                .collect();
        };
        let part = || Some(Self::Part(Regex::new(find["source"].as_str()?).ok()?, to.to_owned()));
        find.as_str().map(|find| prefix(find, to)).or_else(part).into_iter().collect()
    }

    /// From `moduleNameMapper`.
    pub(super) fn of_jest(mapper: &Json) -> Vec<Self> {
        let rules = entries(mapper).filter_map(|(find, to)| Some((Regex::new(find).ok()?, to)));
        rules
            .flat_map(|(find, to)| {
                texts(to).map(move |to| Self::Whole(find.clone(), to.to_owned()))
            })
            .collect()
    }

    pub(super) fn apply(&self, specifier: &str) -> Option<String> {
        match self {
            Self::Prefix(find, to) => {
                let rest = specifier.strip_prefix(find)?;
                let is_whole = rest.is_empty() || rest.starts_with('/') || find.ends_with('/');
                is_whole.then(|| format!("{to}{rest}"))
            }
            Self::Part(find, to) => {
                let found = find.captures(specifier)?;
                let range = found.get(0)?.range();
                let (before, after) = (&specifier[..range.start], &specifier[range.end..]);
                Some(format!("{before}{}{after}", filled(to, &found)))
            }
            Self::Whole(find, to) => Some(filled(to, &find.captures(specifier)?)),
        }
    }
}

/// In JavaScript only digits after `$` name a group, so `$1_test` and `$lib` are not names.
fn filled(template: &str, groups: &Captures) -> String {
    let mut parts = template.split('$');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| match part.get(..1).and_then(|it| it.parse().ok()) {
        Some(group) => text + groups.get(group).map_or("", |it| it.as_str()) + &part[1..],
        None => text + "$" + part,
    })
}
