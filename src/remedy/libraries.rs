//! Which rows of `rules/vocabulary/remedies.toml` a file can use.

use super::{Import, Site};
use crate::model::{Kind, Language, Node, Slot};
use crate::vocabulary::Remedy;

impl<'a> Site<'_, 'a> {
    pub(super) fn library(&self, rows: &[Remedy]) -> Option<String> {
        rows.iter().filter(|it| it.language == self.language()).find_map(|it| self.advice(it))
    }

    fn advice(&self, row: &Remedy) -> Option<String> {
        let ([advice], import) = self.filled(row, [&row.advice])?;
        let how = import.map(|it| format!(", with `{}`", it.statement(self.node.file)));
        Some(advice + &how.unwrap_or_default())
    }

    /// Texts of a row as they read here, and what to import for them, if the file can use the row.
    pub(super) fn filled<const N: usize>(
        &self,
        row: &Remedy,
        texts: [&str; N],
    ) -> Option<([String; N], Option<Import>)> {
        let import = row.library.as_ref().and_then(|library| self.import_of(library));
        if !self.has(row, import.is_some()) {
            return None;
        }
        let handle = if row.advice.contains("{t}") { self.handle()? } else { "" };
        let fill = |text: &str| {
            (text.replace("{t}", handle))
                .replace("{async}", if self.is_read_async { "async " } else { "" })
                .replace("{std}", self.path_to_duration())
                .replace("{lib}", &qualifier(row, import))
        };
        Some((texts.map(fill), self.to_import(row, import)?))
    }

    /// What must stand before Rust's `Duration`.
    pub(crate) fn path_to_duration(&self) -> &'static str {
        let is_bare = |it: Node| it.is(Kind::Name) && it.name() == "Duration";
        let is_known =
            self.node.enclosing(Kind::Module).is_some_and(|it| it.item("Duration").is_some());
        if is_known || self.node.subtree().any(is_bare) { "" } else { "std::time::" }
    }

    fn has(&self, row: &Remedy, is_imported: bool) -> bool {
        let (cx, file) = (self.cx, self.node.file);
        let is_available = match (&row.runner, &row.library) {
            (Some(runner), _) => matches!(cx.runners(), [only] if only.name == *runner),
            (None, Some(library)) if row.is_async => self.is_async() && self.sleeps_with(library),
            (None, Some(_)) => {
                is_imported
                    || row.declared.as_ref().is_some_and(|it| cx.project.depends_on(file, it))
            }
            (None, None) => true,
        };
        is_available
            && row.since.as_ref().is_none_or(|it| cx.project.is_go_at_least(&file.path, it))
    }

    fn sleeps_with(&self, library: &str) -> bool {
        let sleep = self.delay.map(|it| it.sleep).filter(|it| it.file.id == self.node.file.id);
        sleep.is_some_and(|it| self.cx.callee(it).path.first() == Some(&library))
    }

    fn import_of(&self, library: &str) -> Option<Node<'a>> {
        let is_within = |module: &str| {
            module
                .strip_prefix(library)
                .is_some_and(|rest| rest.is_empty() || library.ends_with(':'))
        };
        self.cx.nodes(Kind::Import).find(|it| is_within(it.name()))
    }

    /// What to import, which may be nothing. No answer if the name means something else here.
    fn to_import(&self, row: &Remedy, import: Option<Node<'a>>) -> Option<Option<Import>> {
        let library = row.library.as_deref().unwrap_or_default();
        let Some(name) = &row.name else {
            let is_needed =
                self.language() == Language::Go && import.is_none() && !library.is_empty();
            return Some(is_needed.then(|| Import::package(library)));
        };
        match self.node.file.root().item(name) {
            Some(bound) => (row.runner.is_some() || self.is_from(bound, library)).then_some(None),
            // A runner that the file does not import gives its names as globals.
            None if import.is_none() && row.runner.is_some() => Some(None),
            None => Some(Some(Import {
                name: name.clone(),
                from: library.to_owned(),
                is_whole: row.default,
            })),
        }
    }

    fn is_from(&self, bound: Node<'a>, library: &str) -> bool {
        bound.statement().subtree().any(|it| it.is(Kind::Import) && it.name() == library)
    }
}

/// The name under which a Go file has a package, or would have it, with its dot.
fn qualifier(row: &Remedy, import: Option<Node>) -> String {
    let Some(import) = import else {
        return format!(
            "{}.",
            row.library.as_deref().unwrap_or_default().rsplit('/').next().unwrap_or_default()
        );
    };
    let name = import.parent_if(Kind::Let).and_then(|it| it.child(Slot::Target));
    name.map(|it| format!("{}.", it.name())).unwrap_or_default()
}
