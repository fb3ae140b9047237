//! An offer as an edit that the editor can make.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CreateFile, DocumentChange, Edit,
    OptionalVersionedTextDocumentIdentifier, Position, Range, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};

use super::Addresses;
use crate::editor::{Offer, Rewrite};
use crate::output::edits::replacements;

/// An editor that cannot create files is offered nothing that needs one.
pub fn action(offer: Offer, addresses: &Addresses, can_create: bool) -> Option<CodeAction> {
    let mut edit = WorkspaceEdit::default();
    for Rewrite { path, old, new } in offer.rewrites {
        let (uri, edits) = (addresses.uri(&path)?, edits(old.as_deref().unwrap_or_default(), &new));
        if !can_create {
            edit.changes.get_or_insert_default().insert(uri, old.map(|_| edits)?);
            continue;
        }
        let changes = edit.document_changes.get_or_insert_default();
        if old.is_none() {
            changes.push(DocumentChange::CreateFile(CreateFile::new(uri.clone(), None, None)));
        }
        let version = addresses.open.get(&path).map(|(_, version)| *version);
        let document =
            OptionalVersionedTextDocumentIdentifier::new(version, TextDocumentIdentifier::new(uri));
        let edits = edits.into_iter().map(Edit::TextEdit).collect();
        changes.push(DocumentChange::TextDocumentEdit(TextDocumentEdit::new(document, edits)));
    }
    Some(CodeAction {
        title: offer.title,
        kind: Some(CodeActionKind::QuickFix),
        edit: Some(edit),
        ..CodeAction::default()
    })
}

fn edits(old: &str, new: &str) -> Vec<TextEdit> {
    let start_of = |line: u32| Position::new(line - 1, 0);
    let each = replacements("", old, new).into_iter();
    each.map(|it| {
        TextEdit::new(Range::new(start_of(it.start_line), start_of(it.end_line)), it.text)
    })
    .collect()
}
