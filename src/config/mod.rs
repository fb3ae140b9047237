//! `flakeratchet.toml`: reading it, checking it against the project's files, and writing the first.

mod choices;
#[cfg(test)]
mod json_schema;
mod patterns;
mod schema;
mod setting;
mod starter;

pub use crate::custom::{Catalogue, Listing};
pub(crate) use crate::invalid::did_you_mean;
pub use crate::invalid::{Document, Invalid};
pub use setting::Setting;
pub use starter::starter;

use std::collections::BTreeMap;

use crate::finding::Place;
use crate::rules::{ONCE_GATED, Tier};
use crate::source::Source;
use crate::vocabulary::Row;
use patterns::Patterns;

pub const FILE_NAME: &str = crate::paths::CONFIG;
const DEFAULT_BASELINE: &str = "baselines/flakeratchet.toml";

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub catalogue: Catalogue,
    /// The project's shared waiting helpers: paths of modules.
    pub helpers: Vec<String>,
    /// Pauses shorter than this many milliseconds are not reported.
    pub min_delay_ms: f64,
    pub vocabulary: Vec<Row>,
    /// The nextest profile that the project's tests run under.
    pub nextest_profile: Option<String>,
    timeouts: Timeouts,
    /// Where each of `helpers` is written.
    helper_places: Vec<Place>,
    baseline: Option<String>,
    include: Patterns,
    exclude: Patterns,
    rules: Switches,
    overrides: Vec<Override>,
    /// The file as it was read, for telling which keys a change touched.
    written: toml::Table,
    /// See [`Self::revealing`].
    revealed: Vec<String>,
}

/// The tier of each rule that is mentioned.
type Switches = BTreeMap<String, Tier>;

#[derive(Clone, Debug)]
struct Override {
    paths: Patterns,
    timeouts: Timeouts,
    rules: Switches,
}

/// Caps that the project states, in place of what its runner's settings say.
#[derive(Clone, Debug, Default)]
struct Timeouts {
    test_ms: Option<f64>,
    hook_ms: Option<f64>,
}

impl Config {
    /// Reads a configuration, and from `source` the project's own rules that it names.
    pub fn load(text: &str, source: &dyn Source) -> Result<Self, Invalid> {
        schema::parse(Document::new(FILE_NAME, text), Some(source))
    }

    /// Reads a configuration alone, so only the built-in rules are known.
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        schema::parse(Document::new(FILE_NAME, text), None)
    }

    /// The baseline's path, relative to the root.
    pub fn baseline(&self) -> &str {
        self.baseline.as_deref().unwrap_or(DEFAULT_BASELINE)
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }

    /// The last override that covers the path and mentions the rule decides.
    pub fn tier(&self, rule: &str, path: &str) -> Tier {
        let mut overrides = self.overrides.iter().rev();
        let given = overrides.find_map(|it| it.rules.get(rule).filter(|_| it.paths.matches(path)));
        given.copied().unwrap_or_else(|| self.usual_tier(rule))
    }

    pub fn gates(&self, rule: &str, path: &str) -> bool {
        self.tier(rule, path) == Tier::Gated
    }

    /// The highest tier that a rule has for any path.
    pub fn top_tier(&self, rule: &str) -> Tier {
        let overridden = self.overrides.iter().filter_map(|it| it.rules.get(rule).copied());
        overridden.fold(self.usual_tier(rule), Tier::max)
    }

    /// Switches every other rule off. One of these that is off everywhere becomes advisory.
    pub fn narrow_to(&mut self, wanted: &[String]) {
        let ids: Vec<_> = self.catalogue.all().map(|it| it.id.to_owned()).collect();
        for id in ids {
            let tier = match wanted.contains(&id) {
                true if self.top_tier(&id) != Tier::Off => continue,
                true => Tier::Advisory,
                false => Tier::Off,
            };
            self.overrides.iter_mut().for_each(|it| _ = it.rules.remove(&id));
            self.rules.insert(id, tier);
        }
    }

    /// Gates those of [`ONCE_GATED`] that the baseline counts and no setting mentions.
    pub fn keep_gating(&mut self, is_counted: impl Fn(&str) -> bool) {
        for rule in ONCE_GATED.iter().filter(|it| is_counted(it)) {
            self.rules.entry((*rule).to_owned()).or_insert(Tier::Gated);
        }
    }

    fn usual_tier(&self, rule: &str) -> Tier {
        let by_default = || self.catalogue.find(rule).map_or(Tier::Gated, |it| it.tier);
        self.rules.get(rule).copied().unwrap_or_else(by_default)
    }

    /// Fails on a setting that names code to scan and finds none: the counts would be wrong.
    pub fn verify(&self, paths: &[String]) -> Result<(), Invalid> {
        if let Some(unmatched) = self.include.unmatched("include", paths).next() {
            return Err(unmatched);
        }
        let mut helpers = self.helpers.iter().zip(&self.helper_places);
        match helpers.find(|(helper, _)| !paths.contains(helper)) {
            Some((helper, place)) => Err(missing_helper(helper, place, paths)),
            None => Ok(()),
        }
    }

    /// Patterns that match nothing but cannot hide a finding, so they deserve only a warning.
    pub fn idle_patterns(&self, paths: &[String]) -> Vec<Invalid> {
        let overrides = self.overrides.iter();
        self.exclude
            .unmatched("exclude", paths)
            .chain(overrides.flat_map(|it| it.paths.unmatched("override", paths)))
            .collect()
    }
}

fn missing_helper(helper: &str, place: &Place, paths: &[String]) -> Invalid {
    let help = did_you_mean(helper, paths.iter().map(String::as_str))
        .unwrap_or_else(|| "give the module's path from the root, with its extension".to_owned());
    let message = format!("the helper `{helper}` is not a file of this project");
    Invalid::at(place.clone(), message, help)
}
