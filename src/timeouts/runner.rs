//! Which JavaScript runner runs a file.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Context;
use crate::model::{Kind, Node};
use crate::paths::folders;
use crate::vocabulary::{Runner, runners};

impl Context<'_> {
    /// The runners that may run this file: one where its imports say so, none where nothing does.
    pub(crate) fn runners(&self) -> &[&'static Runner] {
        self.runners.get_or_init(|| {
            if self.traits.runner == crate::lang::Runner::Configured {
                self.find_runners()
            } else {
                Vec::new()
            }
        })
    }

    /// Of the runners that accept one import, the first owns it; another counts if a script starts it.
    fn in_use(&self, mut claimants: Vec<&'static Runner>) -> Vec<&'static Runner> {
        let mut claimed: Vec<&String> = Vec::new();
        claimants.retain(|&runner| {
            let borrows = runner.modules.iter().any(|it| claimed.contains(&it));
            claimed.extend(&runner.modules);
            !borrows || self.shared.has_script(runner, &self.file.path)
        });
        claimants
    }

    fn find_runners(&self) -> Vec<&'static Runner> {
        let matching = |fits: &dyn Fn(&Runner) -> bool| {
            Some(runners().iter().filter(|it| fits(it)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let test_call = self.outline().cases.iter().map(|it| it.node).find(|it| it.is(Kind::Call));
        let test = test_call.map(|it| self.callee(it));
        let origin = test.as_ref().and_then(|it| it.path.first()).copied().unwrap_or_default();
        let undeclared = |kind| -> FxHashSet<&str> {
            self.nodes(kind).filter(|it| it.declaration().is_none()).map(Node::name).collect()
        };
        let (imports, globals) = (OnceCell::new(), OnceCell::new());
        let mentions = |kind, names: &[String]| {
            let all = if kind == Kind::Import { &imports } else { &globals };
            names.iter().any(|it| all.get_or_init(|| undeclared(kind)).contains(it.as_str()))
        };
        // A project's own `test` is built on the one that its module takes in.
        let lender = || {
            let name = test_call?.chain().last()?.declaration()?;
            self.eval(name.enclosing(Kind::Let)?.value()?.chain().last()?).node_if(Kind::Module)
        };
        let by_lender = || {
            let imports =
                || lender().into_iter().flat_map(Node::subtree).filter(|it| it.is(Kind::Import));
            matching(&|it| imports().any(|import| it.modules.iter().any(|it| it == import.name())))
        };
        let by_folder = || {
            let configured = folders(&self.file.path).find_map(|folder| {
                matching(&|it| it.has_global_tests && self.shared.is_set_up(it, folder))
            })?;
            let used = preferring(configured, |it| mentions(Kind::Name, &it.globals));
            Some(preferring(used, |it| {
                folders(&self.file.path).any(|folder| self.shared.is_installed(it, folder))
            }))
        };
        matching(&|it| it.modules.iter().any(|module| module == origin))
            .or_else(|| matching(&|it| mentions(Kind::Import, &it.modules)))
            .or_else(by_lender)
            .map(|claimants| self.in_use(claimants))
            .or_else(|| matching(&|it| !it.has_global_tests && mentions(Kind::Name, &it.globals)))
            .or_else(by_folder)
            .or_else(|| matching(&|it| mentions(Kind::Name, &it.globals)))
            .unwrap_or_default()
    }
}

/// Those of several runners that fit, or all if none does.
fn preferring(mut runners: Vec<&Runner>, fits: impl Fn(&Runner) -> bool) -> Vec<&Runner> {
    if runners.len() > 1 && runners.iter().any(|it| fits(it)) {
        runners.retain(|it| fits(it));
    }
    runners
}
