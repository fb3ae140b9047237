//! Whether a file can call one of the project's helpers, and by which name.

use super::Site;
use crate::model::{File, Flags, Kind, Language, Node, Slot};
use crate::paths::{file_name, folder, folders, is_within, relative, stem};
use crate::semantics::Offer;
use crate::vocabulary::{runners, words};

pub(crate) struct Reach {
    /// What to call.
    pub name: String,
    /// Where it is or how to bring it in, to follow the call.
    pub how: String,
    pub import: Option<Import>,
}

/// Something that a file must bring in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Import {
    /// What the file will call it.
    pub name: String,
    pub from: String,
    /// It is the module's default export, or the whole of a package.
    pub is_whole: bool,
}

impl Import {
    pub(crate) fn package(path: &str) -> Self {
        Self { name: file_name(path).to_owned(), from: path.to_owned(), is_whole: true }
    }

    /// With single quotes and no semicolon, where the language leaves those open.
    pub(crate) fn statement(&self, file: &File) -> String {
        let Self { name, from, is_whole } = self;
        let names = if *is_whole { name.clone() } else { format!("{{ {name} }}") };
        match file.language {
            Language::Go => format!("import \"{from}\""),
            _ if is_module(file) => format!("import {names} from '{from}'"),
            _ => format!("const {names} = require('{from}')"),
        }
    }
}

impl Reach {
    fn from(name: impl Into<String>, helper: &File) -> Self {
        Self { name: name.into(), how: format!(", from {}", helper.path), import: None }
    }

    fn with(name: impl Into<String>, import: Import, file: &File) -> Self {
        Self {
            name: name.into(),
            how: format!(", with `{}`", import.statement(file)),
            import: Some(import),
        }
    }
}

impl<'a> Site<'_, 'a> {
    pub(super) fn reach(&self, offer: &Offer<'a>) -> Option<Reach> {
        let (helper, own) = (offer.function.file, self.node.file);
        if helper.id == own.id
            && offer.function.enclosing(Kind::Module) == self.node.enclosing(Kind::Module)
        {
            return Some(Reach {
                name: offer.name.to_owned(),
                how: ", from this file".to_owned(),
                import: None,
            });
        }
        // The file has a way to it already.
        if let Some(callee) = self
            .cx
            .calls_of(offer.function)
            .iter()
            .filter(|it| self.shares_scope(**it))
            .find_map(|it| it.callee())
        {
            return Some(Reach::from(callee.text(), helper));
        }
        match self.language() {
            Language::TypeScript => self.by_import(offer),
            Language::Rust => self.by_path(offer),
            Language::Go => self.by_package(offer),
        }
    }

    /// Whether the name that a call starts with means the same here.
    fn shares_scope(&self, call: Node<'a>) -> bool {
        let start = call.chain().last().and_then(Node::declaration);
        call.enclosing(Kind::Module) == self.node.enclosing(Kind::Module)
            && start
                .and_then(|it| it.enclosing(Kind::Function))
                .is_none_or(|it| it.contains(self.node))
    }

    /// A module of another package has other dependencies, and one for Node or another runner would not load.
    fn by_import(&self, offer: &Offer<'a>) -> Option<Reach> {
        let (cx, helper, own) = (self.cx, offer.function.file, self.node.file);
        let is_to_helper =
            |it: &Node| cx.project.resolve_specifier(&own.path, it.name()) == Some(helper.id);
        let known = cx.nodes(Kind::Import).find(is_to_helper).map(|it| it.name().to_owned());
        let package = |file: &File| cx.project.manifests_above(&file.path).next();
        let is_foreign = |import: Node| {
            let runs = runners().iter().find(|it| it.modules.iter().any(|it| it == import.name()));
            runs.is_some_and(|runner| !cx.runners().iter().any(|it| it.name == runner.name))
                || import.name().starts_with("node:") && self.may_run_in_browser()
        };
        let is_named = cx.project.helpers(own.language).any(|it| it == helper.id);
        let is_for_helpers = |it: &&str| words().helper_folders.is_word_of(file_name(it));
        let serves = || {
            is_named
                || is_within(
                    &own.path,
                    folders(&helper.path).find(|it| !is_for_helpers(it)).unwrap_or_default(),
                )
        };
        let is_loadable = || {
            package(helper) == package(own)
                && serves()
                && !imports(helper).any(is_foreign)
                && (is_module(own) || !is_module(helper))
        };
        let specifier = known.or_else(|| is_loadable().then(|| specifier(own, &helper.path)))?;
        let bound = own.root().item(offer.name).filter(|it| *it != self.node);
        match bound {
            _ if !offer.is_exported => None,
            None => {
                let import =
                    Import { name: offer.name.to_owned(), from: specifier, is_whole: false };
                Some(Reach::with(offer.name, import, own))
            }
            Some(bound) => bound
                .statement()
                .subtree()
                .any(|it| it.is(Kind::Import) && is_to_helper(&it))
                .then(|| Reach::from(offer.name, helper)),
        }
    }

    fn may_run_in_browser(&self) -> bool {
        let is_in_node = self.cx.runners().iter().any(|it| !it.has_browser_mode);
        !is_in_node && !imports(self.node.file).any(|it| it.name().starts_with("node:"))
    }

    /// Walks down from a crate's root, as each module on the way must be declared and visible.
    fn by_path(&self, offer: &Offer<'a>) -> Option<Reach> {
        let (project, helper, own) = (self.cx.project, offer.function.file, self.node.file);
        let modules_of = |node: Node<'a>| {
            let inline: Vec<_> = node
                .ancestors()
                .filter(|it| it.is(Kind::Module) && it.parent().is_some())
                .map(|it| it.name().to_owned())
                .collect();
            project
                .cargo_target(node.file.id)
                .modules
                .into_iter()
                .chain(inline.into_iter().rev())
                .collect::<Vec<_>>()
        };
        let (modules, own_modules) = (modules_of(offer.function), modules_of(self.node));
        let library = project.cargo_target(helper.id).package.replace('-', "_");
        let leads_there = |start: &str| {
            let is_visible = |item: Node, depth: usize| match start {
                "crate" => own_modules.starts_with(&modules[..depth]) || visibility(item).is_some(),
                _ => visibility(item) == Some("pub") && !item.has(Flags::TEST_ONLY),
            };
            let mut module = project.load(project.locate(own, &[start])?.0).as_ref().ok()?.root();
            for (depth, name) in modules.iter().enumerate() {
                module =
                    module.items(name).find(|it| it.is(Kind::Module) && is_visible(*it, depth))?;
                if module.has(Flags::EXTERNAL) {
                    module = project.load(project.module_file(module)?).as_ref().ok()?.root();
                }
            }
            (module.file.id == helper.id && is_visible(offer.function, modules.len())).then_some(())
        };
        let start = ["crate", &library].into_iter().find(|it| leads_there(it).is_some())?;
        let path: Vec<_> = [start]
            .into_iter()
            .chain(modules.iter().map(String::as_str))
            .chain([offer.name])
            .collect();
        Some(Reach::from(path.join("::"), helper))
    }

    fn by_package(&self, offer: &Offer<'a>) -> Option<Reach> {
        let (project, helper, own) = (self.cx.project, offer.function.file, self.node.file);
        let (package, own_package) =
            (line_after(helper, "package ")?, line_after(own, "package ")?);
        if line_after(helper, "//go:build ")
            .is_some_and(|it| Some(it) != line_after(own, "//go:build "))
        {
            return None;
        }
        if folder(&helper.path) == folder(&own.path) && package == own_package {
            return Some(Reach::from(offer.name, helper));
        }
        let is_importable =
            offer.name.starts_with(char::is_uppercase) && !helper.path.ends_with("_test.go");
        let path =
            project.go_import_path(&own.path, folder(&helper.path)).filter(|_| is_importable)?;
        let has_it = |file: &'a File| imports(file).find(|it| it.name() == path);
        if let Some(import) = has_it(own) {
            let name = import.parent_if(Kind::Let)?.child(Slot::Target)?.name();
            return Some(Reach::from(format!("{name}.{}", offer.name), helper));
        }
        // An import from a package's own tests may close a cycle, unless another of them makes it.
        let siblings = project.test_siblings(own).filter_map(|it| project.load(it).as_ref().ok());
        let is_safe = own_package.ends_with("_test")
            || siblings
                .filter(|it| line_after(it, "package ") == Some(own_package))
                .any(|it| has_it(it).is_some());
        let owner = format!("/{}", helper.path)
            .rfind("/internal/")
            .map_or("", |at| &helper.path[..at.saturating_sub(1)]);
        let is_free = own.root().item(package).is_none();
        (is_safe && is_free && is_within(&own.path, owner)).then(|| {
            let import = Import { name: package.to_owned(), ..Import::package(&path) };
            Reach::with(format!("{package}.{}", offer.name), import, own)
        })
    }
}

fn imports(file: &File) -> impl Iterator<Item = Node<'_>> {
    file.root().subtree().filter(|it| it.is(Kind::Import))
}

/// Whether a file is written as an ES module, or else with `require`.
pub(super) fn is_module(file: &File) -> bool {
    file.text.lines().any(|it| it.starts_with("import ") || it.starts_with("export "))
        || !file.text.contains("require(") && !file.text.contains("exports")
}

/// The helper's path, with the kind of extension that the file's other relative imports have.
pub(super) fn specifier(own: &File, helper: &str) -> String {
    let import = imports(own).find(|it| it.name().starts_with('.'));
    let written = import
        .and_then(|it| it.name().rsplit_once('.'))
        .filter(|(_, extension)| Language::of(&format!(".{extension}")).is_some());
    let path = relative(folder(&own.path), helper);
    match written {
        Some((_, extension)) if extension.contains("js") => {
            format!(
                "{}{}",
                stem(&path),
                path[stem(&path).len()..].replace("tsx", "js").replace("ts", "js")
            )
        }
        None if !path.ends_with("js") => stem(&path).to_owned(),
        _ => path,
    }
}

/// `pub` or `pub(crate)`, if a Rust function or module is declared so.
fn visibility(item: Node<'_>) -> Option<&str> {
    let declaration =
        format!("{} {}", if item.is(Kind::Module) { "mod" } else { "fn" }, item.name());
    let start = item.span().start as usize - item.file.line_before(item.span().start).len();
    let line = item.file.text[start..].lines().find(|it| it.contains(&declaration))?;
    line.split_whitespace().next().filter(|it| matches!(*it, "pub" | "pub(crate)"))
}

pub(super) fn line_after<'f>(file: &'f File, start: &str) -> Option<&'f str> {
    file.text
        .lines()
        .find_map(|it| it.strip_prefix(start))
        .map(|it| it.split("//").next().unwrap_or(it).trim())
}
