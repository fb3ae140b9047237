//! The time after which nextest kills a test.

use super::data::Data;
use super::nextest_filter::{Subject, matches};
use super::{Cap, Context};
use crate::model::{Kind, Slot};
use crate::paths::{folders, join};
use crate::project::Target;
use crate::semantics::Case;
use crate::vocabulary::Meaning;

/// nextest's period for a slow test, where none is set.
const DEFAULT_PERIOD_MS: f64 = 60_000.0;

impl<'a> Context<'a> {
    pub(super) fn nextest_cap(&self, case: &Case<'a>) -> Cap {
        let Some(file) = folders(&self.file.path)
            .find_map(|it| self.project.find(&join(it, ".config/nextest.toml")))
        else {
            return Cap::none();
        };
        // An ignored test is run by hand, and nothing says with which runner.
        if case.node.all(Slot::Attribute).any(|it| self.calls(it, Meaning::Skip)) {
            return Cap::none();
        }
        let data = self.shared.data(file);
        let profiles = data.get("profile");
        let target = self.project.cargo_target(self.file.id);
        let test = full_name(case, &target);
        let subject = Subject { test: &test, target: &target };
        let chosen = match self.project.config.nextest_profile() {
            Some(name) => vec![name],
            None => ["default", "ci"]
                .into_iter()
                .filter(|name| *name == "default" || !profiles.get(name).is_absent())
                .collect(),
        };
        let settings =
            chosen.into_iter().flat_map(|name| possible_settings(profiles, name, &subject));
        let caps = settings.map(|setting| {
            let period = setting.get("period");
            let place = self.shared.place_of(
                file,
                &period.text().map_or("slow-timeout".to_owned(), |it| format!("\"{it}\"")),
            );
            Cap::at(kills_after(setting), "nextest's `slow-timeout`", place)
        });
        Cap::most_generous(caps).unwrap_or_else(Cap::none)
    }
}

/// A test's path within its binary, as nextest prints it.
fn full_name(case: &Case, target: &Target) -> String {
    let inline = case.node.ancestors().filter(|it| it.is(Kind::Module) && it.parent().is_some());
    let mut names = vec![case.node.name()];
    names.extend(inline.map(|it| it.name()));
    names.extend(target.modules.iter().rev().map(String::as_str));
    names.reverse();
    names.join("::")
}

/// The `slow-timeout` that applies, preceded by those of overrides that may or may not match.
fn possible_settings<'d>(profiles: &'d Data, name: &'d str, subject: &Subject) -> Vec<&'d Data> {
    let parent = |name: &&'d str| {
        (*name != "default").then(|| profiles.get(name).get("inherits").text().unwrap_or("default"))
    };
    let lineage: Vec<_> =
        std::iter::successors(Some(name), parent).take(16).map(|name| profiles.get(name)).collect();
    let mut possible = Vec::new();
    for entry in lineage
        .iter()
        .flat_map(|profile| profile.get("overrides").items())
        .filter(|it| !it.get("slow-timeout").is_absent())
    {
        let by_filter =
            entry.get("filter").text().map_or(Some(true), |filter| matches(filter, subject));
        if by_filter != Some(false) {
            possible.push(entry.get("slow-timeout"));
        }
        if by_filter == Some(true) && entry.get("platform").is_absent() {
            return possible;
        }
    }
    possible.push(
        lineage
            .iter()
            .map(|profile| profile.get("slow-timeout"))
            .find(|it| !it.is_absent())
            .unwrap_or(&Data::Absent),
    );
    possible
}

/// Without `terminate-after` nextest only warns, and with `on-timeout = "pass"` the test does not fail.
fn kills_after(setting: &Data) -> Option<f64> {
    let period = if setting.get("period").is_absent() {
        DEFAULT_PERIOD_MS
    } else {
        setting.get("period").ms()?
    };
    Some(period * setting.get("terminate-after").ms()?)
        .filter(|_| setting.get("on-timeout").text() != Some("pass"))
}
