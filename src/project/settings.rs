//! Manifests and runners' configurations: the files that decide what is test code, where an import
//! leads and what a cap is. One that is broken would make findings vanish, so it is a problem.

use rayon::prelude::*;
use serde::de::IgnoredAny;

use super::Project;
use super::discover::is_for_tests;
use super::npm::{is_deno_setting, is_runner_setting};
use crate::finding::{Problem, ScannedFile};
use crate::model::{FileId, Language};
use crate::paths::{file_name, folder, folders, is_within, stem};
use crate::vocabulary::runners;

/// How a template for a manifest marks its gaps.
const PLACEHOLDERS: [&str; 3] = ["{{", "{%", "<%"];

pub(crate) fn is_setting(path: &str) -> bool {
    governed_language(path).is_some()
}

fn governed_language(path: &str) -> Option<Language> {
    let name = file_name(path);
    let configures = |start: &String| {
        name.starts_with(start.strip_suffix(".config").unwrap_or(start))
            && (name.contains("config") || Language::of(name).is_none() || name.starts_with('.'))
    };
    match name {
        "Cargo.toml" | "nextest.toml" => Some(Language::Rust),
        "go.mod" | "go.work" => Some(Language::Go),
        _ => (name == "package.json"
            || is_deno_setting(name)
            || is_runner_setting(name)
            || name.contains("sconfig") && name.ends_with(".json")
            || runners().iter().flat_map(|it| &it.config_files).any(configures))
        .then_some(Language::TypeScript),
    }
}

impl Project<'_> {
    /// Whether a folder has a manifest, or a file that is named for a runner. Most have neither.
    pub(crate) fn may_have_settings(&self, within: &str) -> bool {
        let find = || {
            let configs = runners().iter().flat_map(|it| &it.config_files);
            let tools = configs.map(|it| Some(stem(it)).filter(|it| !it.is_empty()).unwrap_or(it));
            let starts: Vec<_> = tools.chain(["package.json"]).collect();
            let is_named = |name: &str| starts.iter().any(|it| name.starts_with(it));
            self.paths()
                .iter()
                .filter(|it| is_named(file_name(it)))
                .map(|it| folder(it).to_owned())
                .collect()
        };
        self.folder_facts.with_settings.get_or_init(find).contains(within)
    }

    /// The settings that cannot be read, of the languages that were scanned.
    pub(crate) fn broken_settings(&self, scanned: &[ScannedFile]) -> Vec<Problem> {
        let is_scanned =
            Language::ALL.map(|it| scanned.iter().any(|file| Language::of(&file.path) == Some(it)));
        let broken = |file: FileId| {
            let path = self.path(file);
            governed_language(path)
                .filter(|it| is_scanned[*it as usize] && !self.config.excludes(path))?;
            let problem = self.omitted_by_place(file).is_none().then(|| self.fault_in(file))??;
            self.is_in_use(file, scanned).then_some(problem)
        };
        (0..self.paths().len()).into_par_iter().filter_map(broken).collect()
    }

    fn fault_in(&self, file: FileId) -> Option<Problem> {
        let path = self.path(file);
        let mut text = match self.read(file) {
            Ok(text) => text,
            Err(problem) => return Some(*problem),
        };
        let cause = if text.lines().any(|line| line.starts_with("<<<<<<< ")) {
            "it has an unresolved merge conflict".to_owned()
        } else {
            match path.rsplit('.').next()? {
                _ if Language::of(path).is_some() => {
                    return self.parse_text(file, text).err().map(|it| *it);
                }
                "toml" => toml::from_str::<IgnoredAny>(&text).err()?.message().to_owned(),
                "yml" | "yaml" => serde_saphyr::from_str::<IgnoredAny>(&text).err()?.to_string(),
                "mod" if !text.contains("module") => "it names no module".to_owned(),
                "json" | "jsonc" => {
                    if file_name(path) != "package.json" {
                        // What it cannot strip, the parser then describes.
                        let _ = json_strip_comments::strip(&mut text);
                    }
                    let error = serde_json::from_str::<IgnoredAny>(&text).err();
                    error.filter(|_| !text.trim().is_empty())?.to_string()
                }
                _ => return None,
            }
        };
        let message = format!("cannot be parsed: {}", cause.lines().next().unwrap_or_default());
        Some(Problem { path: path.to_owned(), message, place: None })
    }

    /// A template is not in use, nor is a sample among the tests that has no tests of its own.
    fn is_in_use(&self, file: FileId, scanned: &[ScannedFile]) -> bool {
        let path = self.path(file);
        let has_tests = |it: &ScannedFile| {
            is_within(&it.path, folder(path))
                && self.find(&it.path).is_some_and(|it| self.seems_to_declare_tests(it))
        };
        let is_template =
            self.read(file).is_ok_and(|text| PLACEHOLDERS.iter().any(|it| text.contains(it)));
        let is_sample = folders(path)
            .any(|it| is_for_tests(it) || self.is_set_apart(it) && file_name(it) != ".config");
        (!is_template || !path.contains('/')) && (!is_sample || scanned.iter().any(has_tests))
    }
}
