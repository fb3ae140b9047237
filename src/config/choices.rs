//! The configuration, as the code that reads a project sees it.

use super::Config;
use crate::project::Choices;
use crate::vocabulary::Row;

impl Choices for Config {
    fn includes(&self, path: &str) -> bool {
        self.include.matches(path)
    }

    fn excludes(&self, path: &str) -> bool {
        Config::excludes(self, path)
    }

    fn reveals(&self, path: &str) -> bool {
        self.revealed.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
    }

    fn baseline(&self) -> &str {
        Config::baseline(self)
    }

    fn helpers(&self) -> &[String] {
        &self.helpers
    }

    fn vocabulary(&self) -> &[Row] {
        &self.vocabulary
    }

    fn min_delay_ms(&self) -> f64 {
        self.min_delay_ms
    }

    fn nextest_profile(&self) -> Option<&str> {
        self.nextest_profile.as_deref()
    }

    fn timeout_ms(&self, path: &str, for_hook: bool) -> Option<f64> {
        let covering = self.overrides.iter().rev().filter(|it| it.paths.matches(path));
        let mut stated = covering.map(|it| &it.timeouts).chain([&self.timeouts]);
        stated.find_map(|it| if for_hook { it.hook_ms } else { it.test_ms })
    }
}
