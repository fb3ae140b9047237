//! The configurations that cover a test file, with what they inherit and the set-up files that they name.

use super::Shared;
use super::data::Data;
use crate::model::FileId;
use crate::paths::{folder, folders, is_within, join};
use crate::semantics::FEW;
use crate::vocabulary::{Runner, Zero, words};

const ROOT_DIR: &str = "<rootDir>/";

/// One configuration that covers a test file.
#[derive(Clone)]
pub(super) struct Setup {
    /// The file that it is written in, if any.
    pub file: Option<FileId>,
    pub settings: Data,
    /// The folder that its paths start from.
    pub root: String,
    /// It is in a folder above a nearer configuration, so only what it sets counts.
    pub is_outer: bool,
}

impl Shared<'_> {
    /// Every configuration that covers a test file, or else an empty one.
    pub(super) fn setups(&self, runner: &Runner, path: &str) -> Vec<Setup> {
        let mut setups = Vec::new();
        for folder in folders(path) {
            let is_outer = !setups.is_empty();
            let in_files = self.setups_in_files(runner, folder, path, is_outer);
            // The key of package.json is the weakest source: it counts where a file sets no cap.
            let sets_cap = |it: &Setup| timeout_setting(runner, &it.settings, false).is_some();
            if in_files.is_empty() || !in_files.iter().all(sets_cap) {
                let is_outer = is_outer || !in_files.is_empty();
                setups.extend(self.setups_in_package(runner, folder, path, is_outer));
            }
            setups.extend(in_files);
        }
        if setups.is_empty() {
            let is_unknown = self.is_left_out(runner, path) || self.is_wrapped(runner, path);
            let settings = if is_unknown { Data::Unknown } else { Data::Absent };
            setups.push(Setup { file: None, settings, root: String::new(), is_outer: false });
        }
        setups
    }

    /// For a file that nothing covers: whether a configuration names other tests, so that
    /// this one may be run in some other way.
    fn is_left_out(&self, runner: &Runner, path: &str) -> bool {
        let names_tests =
            |file: &FileId| !section(runner, &self.data(*file)).get("include").is_absent();
        folders(path).any(|it| self.folder(runner, it).config_files.iter().any(names_tests))
    }

    /// From a folder's configuration files, and those that its scripts name.
    fn setups_in_files(
        &self,
        runner: &Runner,
        base: &str,
        path: &str,
        is_outer: bool,
    ) -> Vec<Setup> {
        let found = self.folder(runner, base);
        let named = (found.commands.iter().filter(|it| it.covers(path)))
            .filter_map(|it| it.flag(&["--config", "-c"]))
            .map(|name| self.project.find(&join(base, name)));
        let setups_in = |file: Option<FileId>| {
            let own_folder = file.filter(|_| !runner.starts_from_working_folder);
            let root = own_folder.map_or(base, |it| folder(self.project.path(it))).to_owned();
            let settings = file.map_or(Data::Unknown, |it| Data::clone(&self.data(it)));
            self.covering(runner, Setup { file, settings, root, is_outer }, path)
        };
        found.config_files.iter().copied().map(Some).chain(named).flat_map(setups_in).collect()
    }

    fn setups_in_package(
        &self,
        runner: &Runner,
        base: &str,
        path: &str,
        is_outer: bool,
    ) -> Vec<Setup> {
        let file = self.folder(runner, base).package;
        let given = file.zip(runner.package_key.as_ref());
        match given.map(|(file, key)| self.data(file).get(key).clone()) {
            Some(settings) if !settings.is_absent() => {
                self.covering(runner, Setup { file, settings, root: base.into(), is_outer }, path)
            }
            _ => Vec::new(),
        }
    }

    /// The parts of a whole configuration that apply to a test file: itself, or its projects.
    fn covering(&self, runner: &Runner, whole: Setup, path: &str) -> Vec<Setup> {
        let is_list = matches!(whole.settings, Data::List(_));
        let own = self.completed(runner, &whole, &whole.settings, Data::Absent);
        let lists = [&whole.settings, own.settings.get("projects"), own.settings.get("workspace")];
        let listed = lists.into_iter().find(|it| matches!(it, Data::List(_)));
        let listed = listed.map_or(&[][..], Data::items);
        let mut all: Vec<_> = if runner.projects_set_timeouts && (is_list || !listed.is_empty()) {
            listed.iter().flat_map(|it| self.project_setups(runner, &own, it, path)).collect()
        } else {
            // These have set-up files of their own, but take their caps from the root.
            let with_caps = |project: &Data| {
                let caps = runner.test_keys.iter();
                let caps = caps.map(|key| Data::of_entry(key, own.settings.get(key).clone()));
                let settings = caps.fold(project.clone(), |all, cap| all.merged(cap, false));
                self.completed(runner, &own, &settings, Data::Absent)
            };
            let inline = listed.iter().filter(|it| it.text().is_none());
            inline.map(with_caps).chain([own.clone()]).collect()
        };
        all.retain(|it| may_cover(self, it, &whole.root, path));
        all
    }

    /// An entry of `projects`, in each of the ways in which it may be read.
    fn project_setups(&self, runner: &Runner, own: &Setup, entry: &Data, path: &str) -> Vec<Setup> {
        let in_file = |name: &str| {
            let file = self.project.find(&join(&own.root, name));
            file.map_or(Data::Unknown, |it| Data::clone(&self.data(it)))
        };
        if let Some(name) = entry.text() {
            // A folder or a glob has a configuration of its own, which is found beside its tests.
            let is_file = name.contains(".config.") && !name.contains('*');
            let from = Setup { root: join(&own.root, folder(name)), ..own.clone() };
            let setup =
                is_file.then(|| self.completed(runner, &from, &in_file(name), Data::Absent));
            return setup.into_iter().filter(|it| is_within(path, &it.root)).collect();
        }
        let bases = match (entry.get("extends"), runner.projects_inherit_since) {
            (Data::Text(name), _) => vec![section(runner, &in_file(name)).clone()],
            (Data::Bool(false), _) => vec![Data::Absent],
            (Data::Absent, Some(since)) => match self.major_version(runner, path) {
                Some(version) if version < since => vec![Data::Absent],
                Some(_) => vec![own.settings.clone()],
                None => vec![Data::Absent, own.settings.clone()],
            },
            _ => vec![own.settings.clone()],
        };
        bases.into_iter().map(|under| self.completed(runner, own, entry, under)).collect()
    }

    /// What is written in one place, laid over its preset or else over `under`.
    fn completed(&self, runner: &Runner, outer: &Setup, written: &Data, under: Data) -> Setup {
        let own = section(runner, written);
        let roots = [own.get("root"), written.get("root"), own.get("rootDir")];
        let root = roots.into_iter().find_map(Data::text).unwrap_or_default();
        let mut setup = Setup {
            root: join(&outer.root, root.trim_start_matches(ROOT_DIR)),
            settings: under.merged(own.clone(), true),
            ..*outer
        };
        let Some(key) = &runner.preset_key else { return setup };
        let mut preset = own.get(key).clone();
        for _ in 0..FEW {
            let base = match &preset {
                Data::Absent => break,
                Data::Text(name) => self.preset(runner, &setup, name),
                _ => Data::Unknown,
            };
            preset = base.get(key).text().map_or(Data::Absent, |it| Data::Text(it.into()));
            setup.settings = base.merged(setup.settings, true);
        }
        setup
    }

    fn preset(&self, runner: &Runner, setup: &Setup, name: &str) -> Data {
        let inner = runner.preset_files.iter().map(|file| format!("{name}/{file}"));
        let mut files = inner.chain([name.to_owned()]).filter_map(|it| self.named_in(setup, &it));
        match files.next() {
            Some(file) => {
                let home = format!("/{}", folder(self.project.path(file)));
                Data::clone(&self.data(file)).with_paths_from(&home, &runner.setup_keys)
            }
            None if is_plain_package(name) => Data::Absent,
            None => Data::Unknown,
        }
    }

    /// The set-up files that a configuration lists, and those that scripts give by flag. One that
    /// cannot be read is `None`, and may do anything.
    pub(super) fn setup_files(
        &self,
        runner: &Runner,
        setup: &Setup,
        path: &str,
    ) -> Vec<Option<FileId>> {
        let find = |from: &Setup, name: &str| match self.named_in(from, name) {
            None if is_plain_package(name) => None,
            file => Some(file),
        };
        let listed = runner.setup_keys.iter().flat_map(|key| setup.settings.get(key).items());
        let mut files: Vec<_> = listed
            .filter_map(|it| it.text().map_or(Some(None), |name| find(setup, name)))
            .collect();
        for command in self.commands(runner, path) {
            let root = folder(self.project.path(command.file)).to_owned();
            let from = Setup { file: None, settings: Data::Absent, root, is_outer: false };
            let names = command.values(&runner.setup_flags).into_iter();
            files.extend(names.filter_map(|name| find(&from, name)));
        }
        files
    }

    /// A path from the configuration's root or its own folder, or else a package of the project.
    fn named_in(&self, setup: &Setup, name: &str) -> Option<FileId> {
        let from_root = join(&setup.root, "package.json");
        let from_file = setup.file.map_or(from_root.as_str(), |it| self.project.path(it));
        let relative = format!("./{}", name.trim_start_matches(ROOT_DIR));
        let at = |from: &str| {
            let base = if name.starts_with('/') { "" } else { from };
            let exact = self.project.find(&join(folder(base), &relative));
            exact.or_else(|| self.project.resolve_specifier(base, &relative))
        };
        at(&from_root)
            .or_else(|| at(from_file))
            .or_else(|| self.project.resolve_specifier(from_file, name))
    }
}

fn section<'d>(runner: &Runner, whole: &'d Data) -> &'d Data {
    runner.config_section.as_ref().map_or(whole, |key| whole.get(key))
}

/// A package that only transforms code or adds to the environment, and so sets no time-out.
fn is_plain_package(name: &str) -> bool {
    (!name.starts_with(['.', '<', '/']) || name.contains("node_modules"))
        && words().plain_packages.is_in(name)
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

/// Whether a configuration's folders and patterns leave room for a file.
fn may_cover(shared: &Shared, setup: &Setup, base: &str, path: &str) -> bool {
    let settings = &setup.settings;
    let folders = ["dir", "testDir"].iter().filter_map(|key| settings.get(key).text());
    let within = folders.fold(setup.root.clone(), |base, it| join(&base, it));
    let matches = |pattern: &Data| match pattern.text().filter(|it| !it.contains('(')) {
        Some(glob) => {
            shared.glob(join(&within, glob)).as_ref().as_ref().is_none_or(|it| it.is_match(path))
        }
        None => true,
    };
    let include = settings.get("include").items();
    if include.is_empty() {
        within == base || is_within(path, &within) || !settings.get("roots").is_absent()
    } else {
        include.iter().chain(settings.get("includeSource").items()).any(matches)
    }
}
