//! Time-outs and fake clocks that come from outside a test file: set-up files, flags and configuration.

use std::rc::Rc;

use super::data::Data;
use super::scripts::Command;
use super::setups::{Setup, timeout_setting};
use super::{Cap, Context};
use crate::finding::Place;
use crate::model::{Kind, Node};
use crate::semantics::{Clock, parse_duration};
use crate::vocabulary::{Meaning, Runner, SetterScope};

/// Vitest's defaults in browser mode, for tests and for hooks.
const BROWSER_MS: (f64, f64) = (15_000.0, 30_000.0);
const BROWSER_FLAGS: &[&str] = &["--browser", "--browser.enabled"];
/// With this, bun runs its preloads again for each file.
const ISOLATE_FLAGS: &[&str] = &["--isolate"];
/// Mocha's ways to switch time-outs off.
const UNLIMITED_FLAGS: &[&str] = &["--no-timeout", "--no-timeouts"];

impl<'a> Context<'a> {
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
        let setups = self.setups(runner);
        let (flags, always_flagged) = self.flag_caps(runner, for_hook);
        let caps = setups.iter().flat_map(|setup| {
            let configured =
                (!always_flagged).then(|| self.setting_cap(runner, setup, for_hook)).flatten();
            let weaker = flags.iter().cloned().chain(configured);
            match self.setup_file_cap(runner, setup, for_hook) {
                Some(cap) if self.setup_reaches_every_file(runner) => vec![cap],
                cap => weaker.chain(cap).collect(),
            }
        });
        Cap::most_generous(caps).unwrap_or_else(Cap::none)
    }

    fn setups(&self, runner: &Runner) -> Rc<[Setup]> {
        let find = || self.shared.setups(runner, &self.file.path).into();
        Rc::clone(self.setups.borrow_mut().entry(runner.name.clone()).or_insert_with(find))
    }

    fn commands(&self, runner: &Runner) -> Vec<Command> {
        self.shared.commands(runner, &self.file.path)
    }

    fn setup_reaches_every_file(&self, runner: &Runner) -> bool {
        runner.setup_reaches_every_file
            || always_has(&self.commands(runner), |it| it.has(ISOLATE_FLAGS))
    }

    /// The caps that scripts give by flag, and whether every script that runs this file gives one.
    fn flag_caps(&self, runner: &Runner, for_hook: bool) -> (Vec<Cap>, bool) {
        let names = if for_hook { &runner.hook_flags } else { &runner.test_flags };
        let flag_cap = |command: &Command| {
            let text = command.flag(names).or(command.has(UNLIMITED_FLAGS).then_some("0"))?;
            let (what, written) = match command.script.as_str() {
                "" => ("a flag".to_owned(), text.to_owned()),
                name => (format!("the `{name}` script"), format!("\"{name}\":")),
            };
            let ms = parse_duration(text).filter(|ms| *ms > 0.0);
            Some(Cap::at(ms, &what, self.shared.place_of(command.file, &written)))
        };
        let commands = self.commands(runner);
        let caps = commands.iter().filter_map(flag_cap).collect();
        (caps, always_has(&commands, |it| it.has(names) || it.has(UNLIMITED_FLAGS)))
    }

    fn setting_cap(&self, runner: &Runner, setup: &Setup, for_hook: bool) -> Option<Cap> {
        let Some((key, value)) = timeout_setting(runner, &setup.settings, for_hook) else {
            return (!setup.is_outer).then(|| self.default_cap(runner, setup, for_hook));
        };
        let place = match (value, setup.file) {
            (Data::Number(_, Some(place)), _) => Place::clone(place),
            (_, Some(file)) => self.shared.place_of(file, key),
            (_, None) => return Some(Cap::none()),
        };
        Some(Cap::at(value.ms().filter(|ms| *ms > 0.0), &format!("`{key}`"), place))
    }

    fn default_cap(&self, runner: &Runner, setup: &Setup, for_hook: bool) -> Cap {
        let (test_ms, hook_ms, mode) = if self.runs_in_browser(runner, setup) {
            (Some(BROWSER_MS.0), Some(BROWSER_MS.1), " in a browser")
        } else {
            (runner.test_ms, runner.hook_ms, "")
        };
        let ms = if for_hook { hook_ms } else { test_ms }.unwrap_or(f64::INFINITY);
        Cap { ms, source: format!("{}'s default{mode}", runner.name), place: None }
    }

    fn runs_in_browser(&self, runner: &Runner, setup: &Setup) -> bool {
        let has_browser_mode =
            runner.config_section.is_some() && !runner.ignores_configured_timeouts;
        let by_flag = || self.commands(runner).iter().any(|it| it.has(BROWSER_FLAGS));
        has_browser_mode && (!setup.settings.get("browser").get("enabled").is_off() || by_flag())
    }

    /// The set-up files that run before this file; `None` for one that cannot be read.
    fn setup_roots(&self, runner: &Runner, setup: &Setup) -> Vec<Option<Node<'a>>> {
        let files = self.shared.setup_files(runner, setup, &self.file.path);
        files.into_iter().map(|file| self.deep.open(file?)).collect()
    }

    fn setup_file_cap(&self, runner: &Runner, setup: &Setup, for_hook: bool) -> Option<Cap> {
        let set_in = |root: Node<'a>| {
            let imported = root
                .subtree()
                .filter(|it| it.is(Kind::Import) && it.name().starts_with('.'))
                .filter_map(|it| self.eval(it).node());
            let setters = imported.chain([root]).flat_map(|it| self.setters_in(it));
            Cap::most_generous(setters.filter_map(|it| self.set_by(it, runner, for_hook)))
        };
        let roots = self.setup_roots(runner, setup).into_iter();
        Cap::most_generous(roots.filter_map(|root| root.map_or(Some(Cap::none()), set_in)))
    }

    /// Whether one of these settings may be on, or a set-up file may hold a node that fits.
    pub(crate) fn is_configured(&self, settings: &[&str], fits: &dyn Fn(Node<'a>) -> bool) -> bool {
        self.runners().iter().any(|runner| {
            self.setups(runner).iter().any(|setup| {
                let mut roots = self.setup_roots(runner, setup).into_iter();
                settings.iter().any(|key| !setup.settings.get(key).is_off())
                    || roots.any(|root| root.is_none_or(|it| it.subtree().any(fits)))
            })
        })
    }

    /// The fake clock that the runner installs before this file runs.
    pub(crate) fn configured_clock(&self) -> Clock<'a> {
        if self.traits.runner != crate::lang::Runner::Configured || !self.keeps_time() {
            return None;
        }
        self.runners().iter().find_map(|runner| {
            let setups = self.setups(runner);
            setups.iter().filter(|it| !it.is_outer).find_map(|it| self.clock_of(runner, it))
        })
    }

    fn clock_of(&self, runner: &Runner, setup: &Setup) -> Clock<'a> {
        let nodes = self.setup_roots(runner, setup).into_iter().flatten().flat_map(Node::subtree);
        let mut switches = nodes.filter(|it| self.calls(*it, Meaning::FakeClock));
        let by_setting = || {
            let row = self.vocabulary.find(&["jest", "useFakeTimers"], Meaning::FakeClock);
            row.filter(|_| freezes_timers(setup.settings.get("fakeTimers")))
        };
        let installed = switches.find(|it| runs_before_tests(*it));
        installed.and_then(|call| self.clock_set_by(call)?).or_else(by_setting)
    }
}

/// Whether scripts start the runner on a file, and all of them in some way.
fn always_has(commands: &[Command], flag: impl Fn(&Command) -> bool) -> bool {
    let mut direct = commands.iter().filter(|it| it.is_direct).peekable();
    direct.peek().is_some() && direct.all(flag)
}

/// Jest's `fakeTimers` setting.
fn freezes_timers(options: &Data) -> bool {
    let left_real = options.get("doNotFake").items();
    options.get("enableGlobally").is_true()
        && options.get("advanceTimers").is_off()
        && left_real.iter().all(|it| it.text() != Some("setTimeout"))
}

/// It is at the top level or in a hook that runs first.
fn runs_before_tests(call: Node) -> bool {
    let is_early_hook = |function: Node| {
        function.as_argument().is_some_and(|hook| hook.called_name().starts_with("before"))
    };
    call.ancestors().filter(|it| it.is(Kind::Function)).all(is_early_hook)
}
