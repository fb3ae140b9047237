//! Time-outs and fake clocks that come from outside a test file: set-up files, flags and configuration.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use globset::Glob;
use rustc_hash::FxHashMap;

use super::Cap;
use super::data::{Data, parse_duration};
use super::scripts::commands;
use crate::analysis::Analysis;
use crate::analysis::clocks::Clock;
use crate::finding::Place;
use crate::model::{File, FileId, Kind, Language, Node, Span};
use crate::project::paths::{file_name, folder, folders, is_within, join, stem};
use crate::project::{Project, Standing};
use crate::vocabulary::{Meaning, Runner, SetterScope, Zero};

/// Vitest's defaults in browser mode, for tests and for hooks.
const BROWSER_MS: (f64, f64) = (15_000.0, 30_000.0);

/// What the analyses of one scan have in common.
pub(crate) struct Shared<'p> {
    pub project: &'p Project<'p>,
    data: Mutex<FxHashMap<FileId, Arc<Data>>>,
    config_files: OnceLock<Vec<FileId>>,
    sets_global_timeout: OnceLock<bool>,
}

/// One configuration that covers a test file.
struct Setup {
    /// The file that it is written in, if any.
    file: Option<FileId>,
    settings: Data,
    /// It is in a folder above a nearer configuration, so only what it sets counts.
    is_outer: bool,
}

impl<'p> Shared<'p> {
    pub(crate) fn new(project: &'p Project<'p>) -> Self {
        Self {
            project,
            data: Mutex::default(),
            config_files: OnceLock::new(),
            sets_global_timeout: OnceLock::new(),
        }
    }

    pub(super) fn data(&self, file: FileId) -> Arc<Data> {
        let cache = || self.data.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache().get(&file) {
            return Arc::clone(known);
        }
        let data = Arc::new(self.read_data(file).unwrap_or_default());
        cache().insert(file, Arc::clone(&data));
        data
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
        Analysis::new(self, file).exported_data()
    }

    /// The line on which a setting is written.
    pub(super) fn place_of(&self, file: FileId, needle: &str) -> Place {
        let text = self.project.read(file).unwrap_or_default();
        let span = text.find(needle).map_or(Span::new(0, 0), |at| Span::new(at, at + needle.len()));
        File::new(file, self.project.path(file), Language::TypeScript, text, Default::default())
            .place(span)
    }

    fn package(&self, folder: &str) -> Option<(FileId, Arc<Data>)> {
        self.project.find(&join(folder, "package.json")).map(|file| (file, self.data(file)))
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
        let all = self.config_files.get_or_init(|| {
            let names = || crate::vocabulary::runners().iter().flat_map(|it| &it.config_files);
            (0..self.project.paths().len())
                .filter(|&file| names().any(|name| is_named(file, name)))
                .collect()
        });
        let named = |name: &String| {
            all.iter()
                .copied()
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
    pub(in crate::analysis) fn is_set_up(&self, runner: &Runner, folder: &str) -> bool {
        let uses = |(_, package): (FileId, Arc<Data>)| {
            commands(&package, runner).next().is_some()
                || !package.get("devDependencies").get(&runner.command).is_absent()
        };
        let configures = |file: &FileId| {
            runner
                .config_section
                .as_ref()
                .is_none_or(|it| matches!(self.data(*file).get(it), Data::Map { .. }))
        };
        self.package(folder).is_some_and(uses)
            || self.config_files(runner, folder).iter().any(configures)
    }

    /// Every configuration that covers a test file.
    fn setups(&self, runner: &Runner, path: &str) -> Vec<Setup> {
        let mut setups = Vec::new();
        for folder in folders(path) {
            let is_outer = !setups.is_empty();
            let mut files: Vec<_> =
                self.config_files(runner, folder).into_iter().map(Some).collect();
            if let Some((file, package)) = self.package(folder) {
                let named = commands(&package, runner)
                    .filter(|it| it.covers(folder, path))
                    .filter_map(|it| it.flag(&["--config", "-c"]));
                files.extend(named.map(|name| self.project.find(&join(folder, name))));
                let inline = runner
                    .package_key
                    .as_ref()
                    .map(|key| package.get(key))
                    .filter(|it| !it.is_absent());
                // The key is the weakest source, so a configuration file that leaves a setting out falls back on it.
                setups.extend(inline.map(|settings| Setup {
                    file: Some(file),
                    settings: settings.clone(),
                    is_outer: is_outer || !files.is_empty(),
                }));
            }
            for file in files {
                let settings = file
                    .map_or_else(|| vec![Data::Unknown], |file| self.covering(runner, file, path));
                setups.extend(settings.into_iter().map(|settings| Setup {
                    file,
                    settings,
                    is_outer,
                }));
            }
        }
        setups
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
            return if may_cover(&root, base, path) { vec![root] } else { Vec::new() };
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

    fn setup_files(&self, runner: &Runner, setup: &Setup) -> Vec<Option<FileId>> {
        let from = setup.file.map_or("", |file| self.project.path(file));
        let listed = runner.setup_keys.iter().flat_map(|key| setup.settings.get(key).items());
        let resolve = |name: &str| {
            self.project
                .resolve_specifier(from, &format!("./{}", name.trim_start_matches("<rootDir>/")))
                .or_else(|| self.project.resolve_specifier(from, name))
        };
        // A package's set-up file adds matchers; one that cannot be named may do anything.
        listed
            .filter_map(|it| it.text().map_or(Some(None), |name| resolve(name).map(Some)))
            .collect()
    }

    /// Jasmine's time-out is a global that any file may set for all that run after it.
    fn sets_global_timeout(&self) -> bool {
        let sets = |file: &FileId| {
            self.project.standing(*file) != Standing::Ignored
                && self.project.read(*file).is_ok_and(|it| it.contains("DEFAULT_TIMEOUT_INTERVAL"))
        };
        *self
            .sets_global_timeout
            .get_or_init(|| (0..self.project.paths().len()).any(|file| sets(&file)))
    }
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

impl<'a> Analysis<'a> {
    pub(super) fn configured_cap(&self, runner: &Runner, for_hook: bool) -> Cap {
        if runner.setter_scope == SetterScope::Process && self.shared.sets_global_timeout() {
            return Cap::none();
        }
        let mut setups = self.shared.setups(runner, &self.file.path);
        if setups.is_empty() {
            setups.push(Setup { file: None, settings: Data::Absent, is_outer: false });
        }
        let (flags, always_flagged) = self.flag_caps(runner, for_hook);
        let caps = setups.iter().flat_map(|setup| {
            let configured =
                (!always_flagged).then(|| self.setting_cap(runner, setup, for_hook)).flatten();
            let weaker = flags.iter().cloned().chain(configured);
            match self.setup_file_cap(runner, setup, for_hook) {
                Some(cap) if runner.setup_reaches_every_file => vec![cap],
                cap => weaker.chain(cap).collect(),
            }
        });
        Cap::most_generous(caps).unwrap_or_else(Cap::none)
    }

    /// The caps that scripts give by flag, and whether every script that runs this file gives one.
    fn flag_caps(&self, runner: &Runner, for_hook: bool) -> (Vec<Cap>, bool) {
        let (mut caps, mut unflagged) = (Vec::new(), false);
        for (folder, (file, package)) in
            folders(&self.file.path).filter_map(|it| Some((it, self.shared.package(it)?)))
        {
            for command in
                commands(&package, runner).filter(|it| it.covers(folder, &self.file.path))
            {
                let flag = command
                    .flag(if for_hook { &runner.hook_flags } else { &runner.test_flags })
                    .or(command.lifts_timeouts().then_some("0"));
                let cap = |text| {
                    Cap::at(
                        parse_duration(text).filter(|ms| *ms > 0.0),
                        &format!("the `{}` script", command.script),
                        self.shared.place_of(file, &format!("\"{}\":", command.script)),
                    )
                };
                unflagged |= flag.is_none();
                caps.extend(flag.map(cap));
            }
        }
        let always = !unflagged && !caps.is_empty();
        (caps, always)
    }

    fn setting_cap(&self, runner: &Runner, setup: &Setup, for_hook: bool) -> Option<Cap> {
        let keys = if for_hook { &runner.hook_keys } else { &runner.test_keys };
        let is_set = |it: &(&String, &Data)| {
            !it.1.is_absent() && (it.1.ms() != Some(0.0) || runner.zero != Zero::Ignored)
        };
        let set = keys
            .iter()
            .map(|key| (key, setup.settings.get(key)))
            .find(is_set)
            .filter(|_| !runner.ignores_configured_timeouts);
        if let Some((key, value)) = set {
            let place = match value {
                Data::Number(_, Some(place)) => Place::clone(place),
                _ => match setup.file {
                    Some(file) => self.shared.place_of(file, key),
                    None => return Some(Cap::none()),
                },
            };
            return Some(Cap::at(value.ms().filter(|ms| *ms > 0.0), &format!("`{key}`"), place));
        }
        let in_browser = !matches!(
            setup.settings.get("browser").get("enabled"),
            Data::Absent | Data::Bool(false)
        ) && runner.config_section.is_some()
            && !runner.ignores_configured_timeouts;
        let (test_ms, hook_ms) = if in_browser {
            (Some(BROWSER_MS.0), Some(BROWSER_MS.1))
        } else {
            (runner.test_ms, runner.hook_ms)
        };
        let source =
            format!("{}'s default{}", runner.name, if in_browser { " in a browser" } else { "" });
        (!setup.is_outer).then(|| Cap {
            ms: if for_hook { hook_ms } else { test_ms }.unwrap_or(f64::INFINITY),
            source,
            place: None,
        })
    }

    fn setup_file_cap(&self, runner: &Runner, setup: &Setup, for_hook: bool) -> Option<Cap> {
        let caps = self.shared.setup_files(runner, setup).into_iter().flat_map(|file| {
            match file.and_then(|it| self.deep.open(it)) {
                Some(root) => {
                    let imported = root
                        .subtree()
                        .filter(|it| it.is(Kind::Import) && it.name().starts_with('.'))
                        .filter_map(|it| self.deep.of(it).node());
                    imported
                        .chain([root])
                        .flat_map(|it| self.setters_in(it))
                        .filter_map(|it| self.set_by(it, runner, for_hook))
                        .collect()
                }
                None => vec![Cap::none()],
            }
        });
        Cap::most_generous(caps)
    }

    /// The fake clock that the runner installs before this file runs.
    pub(in crate::analysis) fn configured_clock(&self) -> Clock<'a> {
        if !self.file.root().subtree().any(|it| it.is(Kind::Call) && self.delay(it).is_some()) {
            return None;
        }
        self.runners().iter().find_map(|runner| {
            self.shared.setups(runner, &self.file.path).iter().filter(|it| !it.is_outer).find_map(
                |setup| {
                    let options = setup.settings.get("fakeTimers");
                    let is_global = options.get("enableGlobally").is_true()
                        && options.get("advanceTimers").is_absent();
                    let roots = self
                        .shared
                        .setup_files(runner, setup)
                        .into_iter()
                        .flatten()
                        .filter_map(|it| self.deep.open(it));
                    let mut calls = roots
                        .flat_map(Node::subtree)
                        .filter(|it| self.calls(*it, Meaning::FakeClock));
                    let runs_first = |call: &Node<'a>| {
                        call.ancestors().filter(|it| it.is(Kind::Function)).all(|it| {
                            it.as_argument()
                                .is_some_and(|hook| hook.called_name().starts_with("before"))
                        })
                    };
                    let installed =
                        calls.find(runs_first).and_then(|call| self.clock_set_by(call)?);
                    installed.or_else(|| {
                        self.vocabulary
                            .find(&["jest", "useFakeTimers"], Meaning::FakeClock)
                            .filter(|_| is_global)
                    })
                },
            )
        })
    }
}
