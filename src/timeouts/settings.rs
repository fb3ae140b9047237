//! Finds and reads the configuration files and scripts of a folder.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use globset::{Glob, GlobMatcher};
use rustc_hash::FxHashMap;

use super::Context;
use super::data::Data;
use super::scripts::{Command, Script, commands};
use crate::finding::Place;
use crate::model::{File, FileId, Span};
use crate::paths::{file_name, folder, folders, join, stem};
use crate::project::Project;
use crate::semantics::Knowledge;
use crate::vocabulary::Runner;

/// Jasmine's time-out is a global that any file may set for all that run after it.
pub(crate) const GLOBAL_TIMEOUT: &str = "DEFAULT_TIMEOUT_INTERVAL";

/// What the analyses of one scan have in common.
pub(crate) struct Shared<'p> {
    pub project: &'p Project<'p>,
    pub engine: &'p dyn Knowledge,
    data: Mutex<FxHashMap<FileId, Arc<Data>>>,
    folders: Mutex<FxHashMap<String, Arc<Folder>>>,
    /// Stands for every folder without settings.
    plain_folder: Arc<Folder>,
    globs: Mutex<FxHashMap<String, Arc<Option<GlobMatcher>>>>,
    sets_global_timeout: OnceLock<bool>,
}

#[derive(Default)]
pub(super) struct Folder {
    pub package: Option<FileId>,
    pub commands: Vec<Command>,
    pub config_files: Vec<FileId>,
}

impl<'p> Shared<'p> {
    pub(crate) fn new(engine: &'p dyn Knowledge) -> Self {
        Self {
            project: engine.project(),
            engine,
            data: Mutex::default(),
            folders: Mutex::default(),
            plain_folder: Arc::default(),
            globs: Mutex::default(),
            sets_global_timeout: OnceLock::new(),
        }
    }

    pub(super) fn data(&self, file: FileId) -> Arc<Data> {
        cached(&self.data, file, || self.read_data(file).unwrap_or_default())
    }

    pub(super) fn glob(&self, pattern: String) -> Arc<Option<GlobMatcher>> {
        cached(&self.globs, pattern.clone(), || Some(Glob::new(&pattern).ok()?.compile_matcher()))
    }

    fn read_data(&self, file: FileId) -> Option<Data> {
        let (path, text) = (self.project.path(file), self.project.read(file).ok()?);
        let code = match path.rsplit('.').next()? {
            "toml" => return toml::from_str::<serde_json::Value>(&text).ok().map(Data::from),
            "yml" | "yaml" => {
                return serde_saphyr::from_str::<serde_json::Value>(&text).ok().map(Data::from);
            }
            "json" if file_name(path) == "package.json" => {
                return serde_json::from_str::<serde_json::Value>(&text).ok().map(Data::from);
            }
            // JSON with comments and trailing commas is a JavaScript expression.
            "json" | "jsonc" => {
                return Some(
                    self.exported(
                        &self.project.parse_text(file, format!("export default {text}")).ok()?,
                    )
                    .without_places(),
                );
            }
            _ => self.project.parse_text(file, text).ok()?,
        };
        Some(self.exported(&code))
    }

    fn exported(&self, file: &File) -> Data {
        Context::new(self, file).exported_data()
    }

    /// The line on which a setting is written.
    pub(super) fn place_of(&self, file: FileId, needle: &str) -> Place {
        let text = self.project.read(file).unwrap_or_default();
        let span = text.find(needle).map_or(Span::new(0, 0), |at| Span::new(at, at + needle.len()));
        self.project.as_plain_text(file, text).place(span)
    }

    /// What a folder says about a runner.
    pub(super) fn folder(&self, runner: &Runner, path: &str) -> Arc<Folder> {
        if !self.project.may_have_settings(path) {
            return Arc::clone(&self.plain_folder);
        }
        cached(&self.folders, [&runner.name, "/", path].concat(), || {
            let package = self.project.find(&join(path, "package.json"));
            let commands = commands(&self.scripts(runner, package, path), path, runner);
            Folder { package, commands, config_files: self.config_files(runner, path) }
        })
    }

    fn scripts(&self, runner: &Runner, package: Option<FileId>, within: &str) -> Vec<Script> {
        let Some(file) = package else { return Vec::new() };
        let data = self.data(file);
        let named = data.get("scripts").entries().filter_map(|(name, line)| {
            Some(Script { file, name: name.clone(), line: line.text()?.to_owned() })
        });
        let options = runner.options_file.iter().filter_map(|name| {
            let file = self.project.find(&join(within, name))?;
            let flags = self.project.read(file).ok()?.replace(['\r', '\n'], " ");
            Some((file, format!("{} {flags}", runner.command)))
        });
        let recipes = self.makefile_lines(within).into_iter().chain(options);
        named
            .chain(recipes.map(|(file, line)| Script { file, name: String::new(), line }))
            .collect()
    }

    /// The lines of a folder's Makefile, without comments and with continued ones joined.
    pub(super) fn makefile_lines(&self, within: &str) -> Vec<(FileId, String)> {
        let files = ["GNUmakefile", "Makefile"].map(|name| self.project.find(&join(within, name)));
        let lines = |file| {
            let text = self.project.read(file).unwrap_or_default();
            let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
            let code = text.lines().filter(|it| !it.trim_start().starts_with('#'));
            code.map(|it| (file, it.to_owned())).collect::<Vec<_>>()
        };
        files.into_iter().flatten().flat_map(lines).collect()
    }

    /// A runner's configuration files in a folder, variants such as `vitest.e2e.config.ts` included.
    fn config_files(&self, runner: &Runner, within: &str) -> Vec<FileId> {
        let is_named = |file: FileId, name: &str| {
            let written = file_name(self.project.path(file));
            let (tool, kind) =
                name.rsplit_once('.').filter(|(tool, _)| !tool.is_empty()).unwrap_or((name, ""));
            written.strip_prefix(tool).is_some_and(|rest| {
                rest.starts_with(['.', '-']) && rest.contains(kind) && !stem(rest).ends_with(".d")
            })
        };
        let named = |name: &String| {
            let start = name
                .rsplit_once('.')
                .map(|(tool, _)| tool)
                .filter(|it| !it.is_empty())
                .unwrap_or(name);
            let candidates = self.project.starting_with(&join(within, start));
            candidates
                .filter(|&file| folder(self.project.path(file)) == within && is_named(file, name))
                .collect::<Vec<_>>()
        };
        let mut files: Vec<_> = runner.config_files.iter().flat_map(named).collect();
        let is_fallback = |file: &FileId| {
            runner.fallback_config.as_ref().is_some_and(|name| is_named(*file, name))
        };
        if files.iter().any(|it| !is_fallback(it) && self.is_default_config(runner, *it)) {
            files.retain(|file| !is_fallback(file));
        }
        files
    }

    /// Whether the runner reads this file unless it is told to read another.
    pub(super) fn is_default_config(&self, runner: &Runner, file: FileId) -> bool {
        let name = stem(file_name(self.project.path(file)));
        [runner.config_files.first(), runner.fallback_config.as_ref()].contains(&Some(&name.into()))
    }

    /// Whether a folder's scripts, dependencies or configuration show that it uses a runner.
    pub(crate) fn is_set_up(&self, runner: &Runner, folder: &str) -> bool {
        let configures = |file: &FileId| {
            runner
                .config_section
                .as_ref()
                .is_none_or(|it| matches!(self.data(*file).get(it), Data::Map { .. }))
        };
        self.is_installed(runner, folder)
            || self.folder(runner, folder).config_files.iter().any(configures)
    }

    /// The same by its scripts and dependencies alone. A configuration may have been left behind.
    pub(super) fn is_installed(&self, runner: &Runner, folder: &str) -> bool {
        let folder = self.folder(runner, folder);
        let depends =
            |file| !self.data(file).get("devDependencies").get(&runner.command).is_absent();
        folder.commands.iter().any(|it| it.is_direct) || folder.package.is_some_and(depends)
    }

    /// The commands that run a test file.
    pub(super) fn commands(&self, runner: &Runner, path: &str) -> Vec<Command> {
        let mut commands = Vec::new();
        for found in folders(path).map(|it| self.folder(runner, it)) {
            commands.extend(found.commands.iter().filter(|it| it.covers(path)).cloned());
        }
        commands
    }

    pub(crate) fn has_script(&self, runner: &Runner, path: &str) -> bool {
        self.commands(runner, path).iter().any(|it| it.is_direct)
    }

    /// Whether the project tests with a program of its own, which may tell the runner anything.
    pub(super) fn is_wrapped(&self, runner: &Runner, path: &str) -> bool {
        let all: Vec<_> = folders(path).map(|it| self.folder(runner, it)).collect();
        let has_tests = |file| !self.data(file).get("scripts").get("test").is_absent();
        all.iter().filter_map(|it| it.package).any(has_tests)
            && !all.iter().flat_map(|it| &it.commands).any(|it| it.is_direct)
    }

    /// The major version of a runner that the nearest package asks for.
    pub(super) fn major_version(&self, runner: &Runner, path: &str) -> Option<u32> {
        let asked = |file| {
            let data = self.data(file);
            let lists = ["devDependencies", "dependencies"].map(|it| data.get(it));
            let range = lists.iter().find_map(|it| it.get(&runner.command).text())?;
            Some(range.trim_start_matches(['^', '~']).split('.').next()?.parse().ok())
        };
        folders(path).filter_map(|it| self.folder(runner, it).package).find_map(asked)?
    }

    pub(super) fn sets_global_timeout(&self) -> bool {
        let sets = |file: &FileId| {
            self.project.standing(*file).is_own_source()
                && self.project.read(*file).is_ok_and(|it| it.contains(GLOBAL_TIMEOUT))
        };
        *self
            .sets_global_timeout
            .get_or_init(|| (0..self.project.paths().len()).any(|file| sets(&file)))
    }
}

/// The lock is not held while computing, which may come back for another key.
fn cached<K: Eq + Hash, V>(
    cache: &Mutex<FxHashMap<K, Arc<V>>>,
    key: K,
    compute: impl FnOnce() -> V,
) -> Arc<V> {
    let entries = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = entries().get(&key) {
        return Arc::clone(known);
    }
    let value = Arc::new(compute());
    entries().insert(key, Arc::clone(&value));
    value
}
