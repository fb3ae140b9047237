//! Exact extents. They are noted by the lowering, which knows what the input of each macro is.

use syn::spanned::Spanned;
use syn::{Expr, Ident, ItemUse, UseTree};

use super::{Lower, parse_body, parse_file, skim};
use crate::model::{Builder, File, Import, ImportedName, Layout, Span};

pub(crate) fn measure(file: &File) -> Layout {
    let text = &file.text;
    let skimmed = skim::skim(text, true);
    let mut lower = Lower::new(text, 0..text.len(), Builder::new(text));
    lower.layout = Some(Layout::default());
    parse_file(&skimmed.code).iter().for_each(|it| lower.items(&it.items));
    for inside in skimmed.bodies {
        let braces = Span { start: inside.start - 1, end: inside.end + 1 };
        lower = Lower { layout: lower.layout, ..Lower::new(text, braces.range(), lower.tree) };
        lower.statements(&parse_body(file, braces));
    }
    lower.layout.unwrap_or_default()
}

impl Lower<'_> {
    /// syn finds a span by printing the syntax, which is too slow to do in a scan.
    pub(super) fn note_statement(&mut self, statement: &impl Spanned) {
        if let Some(mut layout) = self.layout.take() {
            layout.statements.push(self.extent(statement));
            self.layout = Some(layout);
        }
    }

    pub(super) fn note_expression(&mut self, expression: &Expr) {
        if self.layout.is_some() {
            let extent = self.extent(expression);
            self.layout.iter_mut().for_each(|it| it.expressions.push(extent));
        }
    }

    pub(super) fn note_import(&mut self, import: &ItemUse) {
        if let Some(mut layout) = self.layout.take() {
            let mut names = Vec::new();
            self.imported_names(&import.tree, &import.tree, None, &mut names);
            layout.imports.push(Import { statement: self.extent(import), names });
            self.layout = Some(layout);
        }
    }

    /// `entry` is the member of the innermost braces that `tree` lies in.
    fn imported_names(
        &self,
        tree: &UseTree,
        entry: &UseTree,
        module: Option<&Ident>,
        names: &mut Vec<ImportedName>,
    ) {
        let local = match tree {
            UseTree::Path(it) => {
                return self.imported_names(&it.tree, entry, Some(&it.ident), names);
            }
            UseTree::Group(it) => {
                return it.items.iter().for_each(|it| self.imported_names(it, it, module, names));
            }
            UseTree::Name(it) => module.filter(|_| it.ident == "self").unwrap_or(&it.ident).span(),
            UseTree::Rename(it) => it.rename.span(),
            UseTree::Glob(it) => it.star_token.span,
        };
        let local = self.text_of(local).trim_start_matches("r#").to_owned();
        names.push(ImportedName { local, span: self.extent(entry) });
    }

    fn extent(&self, syntax: &impl Spanned) -> Span {
        let span = self.span(syntax.span());
        // A macro's rules are parsed without their `$`s.
        let has_sigil = self.text[..span.range().start].ends_with('$');
        Span { start: span.start - u32::from(has_sigil), ..span }
    }
}
