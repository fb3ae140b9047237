//! What the configurations of Vite, Vitest and Jest say about imports, and which of them applies.

use serde_json::Value as Json;

use super::aliases::Alias;
use super::script::{self, project_path};
use super::specifier::is_relative;
use super::{fixed_part, items, texts};
use crate::model::{FileId, Language};
use crate::paths::{folder, is_within, join, stem, within_and_above};
use crate::project::Project;
use crate::project::cache::Cache;

const ROOT_DIR: &str = "<rootDir>";

#[derive(Default)]
pub(super) struct Runners {
    /// By the folder of the configuration.
    declared: Cache<Vec<Setup>>,
    /// By the importing folder, as places in `declared`: the length of a folder's path, and an index.
    governing: Cache<Vec<(usize, usize)>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    Vite,
    Jest,
}

/// A configuration, or one of the projects that it lists.
struct Setup {
    tool: Tool,
    /// What its paths are relative to.
    root: String,
    /// The folders in which it looks for tests, if it says so.
    included: Vec<String>,
    aliases: Vec<Alias>,
    /// Searched for bare specifiers, as `node_modules` is.
    module_folders: Vec<String>,
}

pub(in crate::project) fn is_runner_setting(name: &str) -> bool {
    tool_of(name).is_some()
}

fn tool_of(name: &str) -> Option<Tool> {
    let mut words = stem(name).split(['.', '-']);
    let tool = match words.next()? {
        "vite" | "vitest" => Tool::Vite,
        "jest" => Tool::Jest,
        _ => return None,
    };
    let says_so =
        words.any(|it| matches!(it, "config" | "workspace" | "projects" | "shared" | "e2e"));
    (says_so && (name.ends_with(".json") || Language::of(name).is_some())).then_some(tool)
}

impl Project<'_> {
    pub(super) fn through_alias(&self, from: &str, specifier: &str) -> Option<FileId> {
        self.setups_for(from).find_map(|setup| {
            let mut targets = setup.aliases.iter().filter_map(|it| it.apply(specifier));
            targets.find_map(|target| self.alias_target(from, &setup.root, &target))
        })
    }

    fn alias_target(&self, from: &str, root: &str, target: &str) -> Option<FileId> {
        let in_root = || self.module_at(&located(root, target));
        if is_relative(target) {
            self.module_at(&join(from, target)).or_else(in_root)
        } else if target.starts_with(['/', '<']) {
            in_root()
        } else {
            self.bare(from, target).or_else(in_root)
        }
    }

    pub(super) fn in_module_folders(&self, from: &str, specifier: &str) -> Option<FileId> {
        let mut folders = self.setups_for(from).flat_map(|it| &it.module_folders);
        folders.find_map(|it| match project_path(it) {
            Some(folder) => self.module_at(&join(&folder, specifier)),
            None => within_and_above(from)
                .find_map(|above| self.script_or_index(&join(&join(above, it), specifier))),
        })
    }

    fn setups_for<'a>(&'a self, from: &'a str) -> impl Iterator<Item = &'a Setup> {
        let places = self.npm.runners.governing.get(from, || {
            [Tool::Vite, Tool::Jest].into_iter().flat_map(|it| self.nearest(from, it)).collect()
        });
        places.iter().map(move |&(length, index)| &self.setups_in(&from[..length])[index])
    }

    /// A project that is listed further up is as near as its root.
    fn nearest(&self, from: &str, tool: Tool) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for above in within_and_above(from) {
            for (index, setup) in
                self.setups_in(above).iter().enumerate().filter(|(_, it)| it.tool == tool)
            {
                let nearness = if is_within(from, &setup.root) { setup.root.len() } else { 0 };
                let is_included = setup.included.iter().any(|it| is_within(from, it));
                found.push((nearness.max(above.len()), is_included, (above.len(), index)));
            }
        }
        let nearest = found.iter().map(|(nearness, ..)| *nearness).max();
        found.retain(|(nearness, ..)| Some(*nearness) == nearest);
        found.sort_by_key(|(_, is_included, _)| !is_included);
        found.into_iter().map(|(.., place)| place).collect()
    }

    fn setups_in(&self, base: &str) -> &[Setup] {
        self.npm.runners.declared.get(base, || {
            let named = |start| self.starting_with(&join(base, start));
            let paths = named("vite").chain(named("jest")).map(|file| self.path(file));
            let mut configs: Vec<_> = paths
                .filter(|path| folder(path) == base)
                .map(|path| (path, path[base.len()..].trim_start_matches('/')))
                .filter_map(|(path, name)| Some((tool_of(name)?, path, name)))
                .collect();
            // Vitest prefers its own configuration to Vite's, and the default name is the shortest.
            configs.sort_by_key(|(_, _, name)| (!name.starts_with("vitest.config"), name.len()));
            let in_files =
                configs.into_iter().map(|(tool, path, _)| (tool, self.configuration(path)));
            let in_manifest =
                self.manifests(base).npm.get("jest").map(|it| (Tool::Jest, it.clone()));
            in_files
                .chain(in_manifest)
                .flat_map(|(tool, it)| self.setups(tool, base, &it))
                .collect()
        })
    }

    fn configuration(&self, path: &str) -> Json {
        match Language::of(path).and(self.find(path)) {
            Some(file) => script::exported(self, file),
            None => self.json(path).unwrap_or_default(),
        }
    }

    /// The projects that are written out, then the configuration itself.
    fn setups(&self, tool: Tool, base: &str, config: &Json) -> Vec<Setup> {
        let own = Setup::new(tool, base, config);
        let lists =
            [&config["test"]["projects"], &config["test"]["workspace"], &config["projects"]];
        let listed = lists.into_iter().chain(config.is_array().then_some(config)).flat_map(items);
        let project = |config: &Json| {
            let mut setup = Setup::new(tool, &own.root, config);
            setup.aliases.extend(match &config["extends"] {
                Json::String(path) => {
                    Setup::new(tool, base, &self.configuration(&located(base, path))).aliases
                }
                Json::Bool(false) => Vec::new(),
                _ => own.aliases.clone(),
            });
            setup
        };
        let mut setups: Vec<_> = listed.filter(|it| it.is_object()).map(project).collect();
        setups.push(own);
        setups
    }
}

impl Setup {
    fn new(tool: Tool, base: &str, config: &Json) -> Self {
        let test = &config["test"];
        let root =
            [&test["root"], &config["root"], &config["rootDir"]].into_iter().find_map(Json::as_str);
        let root = root.map_or_else(|| base.to_owned(), |it| located(base, it));
        let globs = [&test["include"], &test["dir"], &config["testMatch"], &config["roots"]];
        let included = globs.into_iter().flat_map(texts).map(|it| located(&root, fixed_part(it)));
        let aliases = match tool {
            Tool::Vite => {
                [&test["alias"], &config["resolve"]["alias"]].map(Alias::of_vite).concat()
            }
            Tool::Jest => Alias::of_jest(&config["moduleNameMapper"]),
        };
        let absolute = |path: &str| script::absolute(&located(&root, path));
        let directories = texts(&config["moduleDirectories"])
            .map(|it| if it.starts_with(ROOT_DIR) { absolute(it) } else { it.to_owned() });
        let module_folders =
            directories.chain(texts(&config["modulePaths"]).map(absolute)).collect();
        Self { tool, included: included.collect(), aliases, module_folders, root }
    }
}

/// Where a path in a configuration leads. To Vite, a leading `/` is the root.
fn located(root: &str, path: &str) -> String {
    project_path(path).unwrap_or_else(|| join(root, path.trim_start_matches(ROOT_DIR)))
}
