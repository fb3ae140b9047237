//! Time-outs and fake clocks that come from outside a test file: set-up files, flags and configuration.

use super::Cap;
use super::data::{Data, parse_duration};
use super::settings::Setup;
use crate::analysis::Analysis;
use crate::analysis::clocks::Clock;
use crate::finding::Place;
use crate::model::{Kind, Node};
use crate::project::paths::folders;
use crate::vocabulary::{Meaning, Runner, SetterScope, Zero};

/// Vitest's defaults in browser mode, for tests and for hooks.
const BROWSER_MS: (f64, f64) = (15_000.0, 30_000.0);

impl<'a> Analysis<'a> {
    pub(super) fn configured_cap(&self, runner: &'static Runner, for_hook: bool) -> Cap {
        let key = (runner.name.as_str(), for_hook);
        self.configured_caps
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| self.work_out_cap(runner, for_hook))
            .clone()
    }

    fn work_out_cap(&self, runner: &Runner, for_hook: bool) -> Cap {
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
        for folder in folders(&self.file.path).map(|it| self.shared.folder(runner, it)) {
            let Some(file) = folder.package else { continue };
            for command in folder.commands.iter().filter(|it| it.covers(&self.file.path)) {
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
