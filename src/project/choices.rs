//! What a project's configuration says about how its code is read.

use crate::vocabulary::Row;

pub(crate) trait Choices: Sync {
    /// Whether this is test code, whatever its name or folder.
    fn includes(&self, path: &str) -> bool;

    fn excludes(&self, path: &str) -> bool;

    /// Whether a file is read as a test whatever would set it aside.
    fn reveals(&self, path: &str) -> bool;

    fn baseline(&self) -> &str;

    /// The paths of the shared waiting helpers.
    fn helpers(&self) -> &[String];

    fn vocabulary(&self) -> &[Row];

    /// Pauses shorter than this are not reported.
    fn min_delay_ms(&self) -> f64;

    fn nextest_profile(&self) -> Option<&str>;

    /// The cap that is stated for a file's tests or hooks, in place of the runner's.
    fn timeout_ms(&self, path: &str, for_hook: bool) -> Option<f64>;
}
