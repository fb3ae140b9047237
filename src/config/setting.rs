//! The settings that decide what a scan counts, and configurations made by swapping them.

use super::{Config, Patterns};
use crate::rules::Tier;

/// A key of the configuration that can take a finding out of sight.
#[derive(Clone, Copy)]
pub struct Setting {
    pub key: &'static str,
    /// Copies it from the second configuration to the first.
    take: fn(&mut Config, &Config),
    /// With no value, it hides nothing.
    only_narrows: bool,
}

const fn narrowing(key: &'static str, take: fn(&mut Config, &Config)) -> Setting {
    Setting { key, take, only_narrows: true }
}

const fn other(key: &'static str, take: fn(&mut Config, &Config)) -> Setting {
    Setting { key, take, only_narrows: false }
}

const OWN_RULES: &str = "custom-rules";
const SETTINGS: [Setting; 11] = [
    other("include", |to, from| to.include = from.include.clone()),
    other("exclude", |to, from| to.exclude = from.exclude.clone()),
    other("helpers", |to, from| to.helpers = from.helpers.clone()),
    other(OWN_RULES, |to, from| to.catalogue = from.catalogue.clone()),
    other("rules", |to, from| to.rules = from.rules.clone()),
    narrowing("overrides", |to, from| to.overrides = from.overrides.clone()),
    narrowing("min-delay-ms", |to, from| to.min_delay_ms = from.min_delay_ms),
    narrowing("test-timeout-ms", |to, from| to.timeouts.test_ms = from.timeouts.test_ms),
    narrowing("hook-timeout-ms", |to, from| to.timeouts.hook_ms = from.timeouts.hook_ms),
    narrowing("nextest-profile", |to, from| to.nextest_profile = from.nextest_profile.clone()),
    narrowing("vocabulary", |to, from| to.vocabulary = from.vocabulary.clone()),
];

impl Config {
    /// The settings in which two configurations differ. The project's own rules differ by their queries.
    pub fn differences(&self, other: &Self) -> Vec<Setting> {
        let differs = |it: &Setting| match it.key {
            OWN_RULES => !self.catalogue.finds_the_same_as(&other.catalogue),
            key => self.written.get(key) != other.written.get(key),
        };
        SETTINGS.into_iter().filter(differs).collect()
    }

    /// This configuration, with some settings as another has them.
    pub fn taking(&self, settings: &[Setting], from: &Self) -> Self {
        let mut config = self.clone();
        for setting in settings {
            (setting.take)(&mut config, from);
            config.written.remove(setting.key);
            config.written.extend(
                from.written.get(setting.key).map(|it| (setting.key.to_owned(), it.clone())),
            );
        }
        config
    }

    /// This configuration without the settings that can only have been added to hide something.
    pub fn unnarrowed(&self) -> Self {
        let settings: Vec<_> = SETTINGS.into_iter().filter(|it| it.only_narrows).collect();
        self.taking(&settings, &Self::default())
    }

    /// A configuration under which these sorted files are test code, wherever they lie and whatever
    /// they say, and under which no path is treated apart.
    pub fn revealing(&self, paths: Vec<String>) -> Self {
        let gated = self.catalogue.all().filter(|it| self.top_tier(it.id) == Tier::Gated);
        let mut rules = self.rules.clone();
        rules.extend(gated.map(|it| (it.id.to_owned(), Tier::Gated)));
        Self {
            exclude: Patterns::default(),
            overrides: Vec::new(),
            rules,
            revealed: paths,
            ..self.clone()
        }
    }

    pub(crate) fn is_overridden_for(&self, path: &str) -> bool {
        self.overrides.iter().any(|it| it.paths.matches(path))
    }
}
