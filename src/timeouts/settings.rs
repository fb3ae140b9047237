//! Finds and reads the configuration files and scripts that cover a test file.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use globset::Glob;
use rustc_hash::FxHashMap;

use super::Context;
use super::data::Data;
use super::scripts::{Command, commands};
use crate::finding::Place;
use crate::model::{File, FileId, Span};
use crate::paths::{file_name, folder, folders, is_within, join, stem};
use crate::project::Project;
use crate::semantics::Knowledge;
use crate::vocabulary::{Runner, Zero};

/// What the analyses of one scan have in common.
pub(crate) struct Shared<'p> {
    pub project: &'p Project<'p>,
    pub engine: &'p dyn Knowledge,
    data: Mutex<FxHashMap<FileId, Arc<Data>>>,
    folders: Mutex<FxHashMap<String, Arc<Folder>>>,
    sets_global_timeout: OnceLock<bool>,
}

pub(super) struct Folder {
    pub package: Option<FileId>,
    pub commands: Vec<Command>,
    config_files: Vec<FileId>,
}

/// One configuration that covers a test file.
pub(super) struct Setup {
    /// The file that it is written in, if any.
    pub file: Option<FileId>,
    pub settings: Data,
    /// It is in a folder above a nearer configuration, so only what it sets counts.
    pub is_outer: bool,
}

impl<'p> Shared<'p> {
    pub(crate) fn new(engine: &'p dyn Knowledge) -> Self {
        Self {
            project: engine.project(),
            engine,
            data: Mutex::default(),
            folders: Mutex::default(),
            sets_global_timeout: OnceLock::new(),
        }
    }

    pub(super) fn data(&self, file: FileId) -> Arc<Data> {
        cached(&self.data, file, || self.read_data(file).unwrap_or_default())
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
        cached(&self.folders, format!("{}/{path}", runner.name), || {
            let package = self.project.find(&join(path, "package.json"));
            let commands =
                package.map(|file| commands(&self.data(file), path, runner)).unwrap_or_default();
            Folder { package, commands, config_files: self.config_files(runner, path) }
        })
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
        if !files.iter().all(is_fallback) {
            files.retain(|file| !is_fallback(file));
        }
        files
    }

    /// Whether a folder's scripts, dependencies or configuration show that it uses a runner.
    pub(crate) fn is_set_up(&self, runner: &Runner, folder: &str) -> bool {
        let folder = self.folder(runner, folder);
        let depends =
            |file| !self.data(file).get("devDependencies").get(&runner.command).is_absent();
        let configures = |file: &FileId| {
            runner
                .config_section
                .as_ref()
                .is_none_or(|it| matches!(self.data(*file).get(it), Data::Map { .. }))
        };
        !folder.commands.is_empty()
            || folder.package.is_some_and(depends)
            || folder.config_files.iter().any(configures)
    }

    /// The commands that run a test file, each with its `package.json`.
    pub(super) fn commands(&self, runner: &Runner, path: &str) -> Vec<(FileId, Command)> {
        let mut commands = Vec::new();
        for found in folders(path).map(|it| self.folder(runner, it)) {
            let covering = found.commands.iter().filter(|it| it.covers(path));
            commands.extend(covering.filter_map(|it| Some((found.package?, it.clone()))));
        }
        commands
    }

    pub(crate) fn has_script(&self, runner: &Runner, path: &str) -> bool {
        !self.commands(runner, path).is_empty()
    }

    /// Every configuration that covers a test file.
    pub(super) fn setups(&self, runner: &Runner, path: &str) -> Vec<Setup> {
        let mut setups = Vec::new();
        for folder in folders(path) {
            let is_outer = !setups.is_empty();
            let in_files = self.setups_in_files(runner, folder, path, is_outer);
            // The key of package.json is the weakest source: it counts where a file sets no cap.
            let sets_cap = |it: &Setup| timeout_setting(runner, &it.settings, false).is_some();
            if in_files.is_empty() || !in_files.iter().all(sets_cap) {
                setups.extend(self.setup_in_package(
                    runner,
                    folder,
                    is_outer || !in_files.is_empty(),
                ));
            }
            setups.extend(in_files);
        }
        setups
    }

    /// From a folder's configuration files, and those that its scripts name.
    fn setups_in_files(
        &self,
        runner: &Runner,
        folder: &str,
        path: &str,
        is_outer: bool,
    ) -> Vec<Setup> {
        let found = self.folder(runner, folder);
        let named = (found.commands.iter().filter(|it| it.covers(path)))
            .filter_map(|it| it.flag(&["--config", "-c"]))
            .map(|name| self.project.find(&join(folder, name)));
        let setups_in = |file: Option<FileId>| {
            let all =
                file.map_or_else(|| vec![Data::Unknown], |it| self.covering(runner, it, path));
            all.into_iter().map(move |settings| Setup { file, settings, is_outer })
        };
        found.config_files.iter().copied().map(Some).chain(named).flat_map(setups_in).collect()
    }

    fn setup_in_package(&self, runner: &Runner, folder: &str, is_outer: bool) -> Option<Setup> {
        let file = self.folder(runner, folder).package?;
        let settings = self.data(file).get(runner.package_key.as_ref()?).clone();
        (!settings.is_absent()).then_some(Setup { file: Some(file), settings, is_outer })
    }

    /// The settings in one file that apply to a test file: the file's own, or those of its projects.
    fn covering(&self, runner: &Runner, file: FileId, path: &str) -> Vec<Data> {
        let base = folder(self.project.path(file));
        let section =
            |data: &Data| runner.config_section.as_ref().map_or(data, |key| data.get(key)).clone();
        let inherited = |from: &Data| {
            Some(
                self.project
                    .find(&join(base, from.text()?.trim_start_matches("<rootDir>/")))
                    .map_or(Data::Unknown, |it| section(&self.data(it))),
            )
        };
        let data = self.data(file);
        let (mut root, is_list) = (section(&data), matches!(*data, Data::List(_)));
        if root.get("preset").text().is_some_and(|it| it.starts_with(['.', '<'])) {
            root = inherited(root.get("preset")).unwrap_or_default().merged(root, false);
        }
        let listed = if is_list {
            &data
        } else {
            [root.get("projects"), root.get("workspace")]
                .into_iter()
                .find(|it| matches!(it, Data::List(_)))
                .unwrap_or(&Data::Absent)
        };
        if listed.is_absent() || !runner.projects_set_timeouts {
            let inline = listed.items().iter().filter(|it| matches!(it, Data::Map { .. }));
            let projects = inline.map(|it| with_caps_of(&root, it, runner));
            let all = std::iter::once(root.clone()).chain(projects);
            return all.filter(|it| may_cover(it, base, path)).collect();
        }
        let projects = listed.items().iter().filter_map(|project| {
            if let Some(named) = project.text() {
                // A folder or a glob has a configuration of its own, which is found beside its tests.
                return inherited(project)
                    .filter(|_| named.contains(".config.") && !named.contains('*'));
            }
            let inherits = project.get("extends").is_true() || runner.config_section.is_none();
            let under = if inherits {
                root.clone()
            } else {
                inherited(project.get("extends")).unwrap_or(Data::Absent)
            };
            Some(under.merged(section(project), true)).filter(|it| may_cover(it, base, path))
        });
        projects.collect()
    }

    /// Those that a configuration lists, and those that scripts give by a flag of the same name.
    pub(super) fn setup_files(
        &self,
        runner: &Runner,
        setup: &Setup,
        path: &str,
    ) -> Vec<Option<FileId>> {
        let listed = runner.setup_keys.iter().flat_map(|key| setup.settings.get(key).items());
        // A package's set-up file adds matchers; one that cannot be named may do anything.
        let mut files: Vec<_> = listed
            .filter_map(|it| {
                it.text().map_or(Some(None), |name| self.named_in(setup.file, name).map(Some))
            })
            .collect();
        let flags: Vec<_> = runner.setup_keys.iter().map(|key| format!("--{key}")).collect();
        for (package, command) in self.commands(runner, path) {
            let names = command.values(&flags).into_iter();
            files.extend(names.filter_map(|name| self.named_in(Some(package), name)).map(Some));
        }
        files
    }

    fn named_in(&self, file: Option<FileId>, name: &str) -> Option<FileId> {
        let from = file.map_or("", |file| self.project.path(file));
        let relative = format!("./{}", name.trim_start_matches("<rootDir>/"));
        let resolve = |specifier| self.project.resolve_specifier(from, specifier);
        resolve(&relative).or_else(|| resolve(name))
    }

    /// Jasmine's time-out is a global that any file may set for all that run after it.
    pub(super) fn sets_global_timeout(&self) -> bool {
        let sets = |file: &FileId| {
            self.project.standing(*file).is_own_source()
                && self.project.read(*file).is_ok_and(|it| it.contains("DEFAULT_TIMEOUT_INTERVAL"))
        };
        *self
            .sets_global_timeout
            .get_or_init(|| (0..self.project.paths().len()).any(|file| sets(&file)))
    }
}

/// The key and value that set the cap, if the runner heeds one.
pub(super) fn timeout_setting<'d>(
    runner: &'d Runner,
    settings: &'d Data,
    for_hook: bool,
) -> Option<(&'d str, &'d Data)> {
    let keys = if for_hook { &runner.hook_keys } else { &runner.test_keys };
    let is_ignored = |value: &Data| {
        runner.ignores_configured_timeouts
            || runner.zero == Zero::Ignored && value.ms() == Some(0.0)
    };
    let mut set = keys.iter().map(|key| (key.as_str(), settings.get(key)));
    set.find(|(_, value)| !value.is_absent() && !is_ignored(value))
}

/// A project that has set-up files of its own but takes its caps from the root.
fn with_caps_of(root: &Data, project: &Data, runner: &Runner) -> Data {
    let caps = runner.test_keys.iter().map(|key| Data::of_entry(key, root.get(key).clone()));
    caps.fold(project.clone(), |settings, cap| settings.merged(cap, false))
}

/// Whether a configuration's folders and patterns leave room for a file.
fn may_cover(settings: &Data, base: &str, path: &str) -> bool {
    let within = ["root", "dir", "testDir"]
        .iter()
        .filter_map(|key| settings.get(key).text())
        .fold(base.to_owned(), |base, it| join(&base, it));
    let matches = |pattern: &Data| match pattern.text().filter(|it| !it.contains('(')) {
        Some(glob) => Glob::new(&join(&within, glob))
            .map_or(true, |glob| glob.compile_matcher().is_match(path)),
        None => true,
    };
    let include = settings.get("include").items();
    (within == base || is_within(path, &within))
        && (include.is_empty() || include.iter().any(matches))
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
