//! `flakeratchet server`: the conversation with the editor.

mod documents;
mod projects;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gen_lsp_types::{
    CodeActionKind, CodeActionOptions, CodeActionParams, DidChangeTextDocumentParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, HoverParams, InitializeParams,
    InitializeResult, MessageType, PublishDiagnosticsParams, ResourceOperationKind,
    ServerCapabilities, ServerInfo, ShowMessageParams, TextDocumentContentChangeEvent,
    TextDocumentSyncKind, Uri, WorkspaceFolders,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde_json::from_value;

use super::Outcome;
use crate::output::lsp;
use documents::{Current, Documents, News};

/// How long after an edit, and then how often, the disk is looked at. Not every editor reports changes.
const LOOK_AFTER: Duration = Duration::from_secs(1);
/// Edits that come this close together get one answer.
const BURST: Duration = Duration::from_millis(1);

struct Server {
    connection: Connection,
    documents: Documents,
    can_create_files: bool,
    next_look: Instant,
}

pub(super) fn run(given_root: Option<&Path>) -> Result<Outcome> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start()?;
    let params: InitializeParams = from_value(params)?;
    connection.initialize_finish(id, serde_json::to_value(greeting())?)?;
    let documents = Documents::new(given_root, folders(&params));
    let operations =
        params.capabilities.workspace.and_then(|it| it.workspace_edit?.resource_operations);
    let can_create_files = operations.is_some_and(|it| it.contains(&ResourceOperationKind::Create));
    let outcome =
        Server { connection, documents, can_create_files, next_look: Instant::now() }.serve()?;
    threads.join()?;
    Ok(outcome)
}

fn greeting() -> InitializeResult {
    let kinds = Some(vec![CodeActionKind::QuickFix]);
    let actions = CodeActionOptions { code_action_kinds: kinds, ..CodeActionOptions::default() };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::Full.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(actions.into()),
        ..ServerCapabilities::default()
    };
    let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    InitializeResult::new(capabilities, Some(ServerInfo::new(name.into(), Some(version.into()))))
}

fn folders(params: &InitializeParams) -> Vec<PathBuf> {
    match &params.workspace_folders_initialize_params.workspace_folders {
        Some(WorkspaceFolders::WorkspaceFolderList(all)) => {
            all.iter().filter_map(|it| it.uri.to_file_path().ok()).collect()
        }
        _ => Vec::new(),
    }
}

impl Server {
    /// An editor that leaves without asking for a shutdown gets exit code 1, as the protocol has it.
    fn serve(mut self) -> Result<Outcome> {
        loop {
            let is_busy = self.documents.any_is_due();
            let until = if is_busy { Instant::now() + BURST } else { self.next_look };
            match self.connection.receiver.recv_deadline(until) {
                Ok(Message::Request(it)) if self.connection.handle_shutdown(&it)? => {
                    return Ok(Outcome::Holds);
                }
                Ok(Message::Request(request)) => {
                    let id = request.id.clone();
                    if let Err(error) = self.answer(request) {
                        let code = ErrorCode::InvalidParams as i32;
                        self.send(Response::new_err(id, code, error.to_string()));
                    }
                }
                Ok(Message::Notification(notification)) => {
                    if let Err(error) = self.take_in(notification) {
                        self.warn(format!("cannot read a message from the editor: {error}"));
                    }
                }
                Ok(Message::Response(_)) => {}
                Err(error) if error.is_disconnected() => return Ok(Outcome::Fails),
                Err(_) if is_busy => self.documents.review_next(),
                Err(_) => {
                    self.documents.catch_up();
                    self.next_look = Instant::now() + LOOK_AFTER;
                }
            }
            self.pass_news_on();
        }
    }

    fn take_in(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let it = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.documents.open(it.uri, it.version, &it.text);
            }
            "textDocument/didChange" => {
                let mut it: DidChangeTextDocumentParams = from_value(params)?;
                let uri = &it.text_document.text_document_identifier.uri;
                if let Some(
                    TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole),
                ) = it.content_changes.pop()
                {
                    self.documents.edit(uri, it.text_document.version, &whole.text);
                }
                self.next_look = Instant::now() + LOOK_AFTER;
            }
            "textDocument/didClose" => {
                self.documents
                    .close(from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            _ => {}
        }
        Ok(())
    }

    /// What the editor has to be told of a document goes out before any answer about it.
    fn current(&mut self, uri: &Uri) -> Option<Arc<Current>> {
        let current = self.documents.current(uri);
        self.pass_news_on();
        current
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> serde_json::Result<()> {
        match method.as_str() {
            "textDocument/hover" => {
                let asked = from_value::<HoverParams>(params)?.text_document_position_params;
                let hover = self.current(&asked.text_document.uri).and_then(|it| {
                    lsp::hover(
                        &it.review.scan.findings,
                        asked.position,
                        &it.workspace.config.catalogue,
                    )
                });
                self.send(Response::new_ok(id, hover));
            }
            "textDocument/codeAction" => {
                let asked: CodeActionParams = from_value(params)?;
                let is_wanted =
                    asked.context.only.is_none_or(|it| it.contains(&CodeActionKind::QuickFix));
                let current = self.current(&asked.text_document.uri).filter(|_| is_wanted);
                let lines = asked.range.start.line.saturating_add(1)
                    ..=asked.range.end.line.saturating_add(1);
                let (sender, can_create) = (self.connection.sender.clone(), self.can_create_files);
                // Editors ask whenever the cursor moves, and the next edit must not wait for it.
                std::thread::spawn(move || {
                    let actions = current.map(|it| {
                        let offers = it.workspace.offers(&it.review, lines).into_iter();
                        offers
                            .filter_map(|offer| lsp::action(offer, &it.addresses, can_create))
                            .collect::<Vec<_>>()
                    });
                    _ = sender.send(Response::new_ok(id, actions).into());
                });
            }
            _ => {
                let message = format!("`{method}` is not supported");
                self.send(Response::new_err(id, ErrorCode::MethodNotFound as i32, message));
            }
        }
        Ok(())
    }

    fn pass_news_on(&mut self) {
        for news in std::mem::take(&mut self.documents.news) {
            match news {
                News::Diagnostics(uri, version, all) => self.notify(
                    "textDocument/publishDiagnostics",
                    PublishDiagnosticsParams::new(uri, version, all),
                ),
                News::Trouble(message) => self.warn(message),
            }
        }
    }

    fn warn(&self, message: String) {
        let message = format!("flakeratchet: {message}");
        self.notify("window/showMessage", ShowMessageParams::new(MessageType::Warning, message));
    }

    fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.to_owned(), params));
    }

    /// If the editor has gone, the next attempt to receive says so.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }
}
