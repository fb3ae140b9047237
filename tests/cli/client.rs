//! An editor, as far as the language server can tell.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch};

pub(crate) struct Client<'p> {
    project: &'p Scratch,
    server: Child,
    replies: BufReader<ChildStdout>,
    /// Numbers both requests and versions.
    count: i32,
    /// By path, for each file that has been edited.
    versions: BTreeMap<String, i32>,
    /// How many messages came that nothing was waiting for.
    pub(crate) passed_over: usize,
}

impl<'p> Client<'p> {
    pub(crate) fn start(project: &'p Scratch) -> Self {
        let mut command = project.command(BINARY, &["server", "--stdio"]);
        let mut server =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("a server");
        let replies = BufReader::new(server.stdout.take().expect("its output"));
        let mut client =
            Self { project, server, replies, count: 0, versions: BTreeMap::new(), passed_over: 0 };
        let edits = json!({ "workspaceEdit": { "resourceOperations": ["create"] } });
        let folders = [json!({ "uri": client.uri(""), "name": "project" })];
        let params = json!({ "capabilities": { "workspace": edits }, "workspaceFolders": folders });
        client.ask("initialize", params).expect("a greeting");
        client.tell("initialized", json!({}));
        client
    }

    pub(crate) fn uri(&self, path: impl AsRef<std::path::Path>) -> String {
        Uri::from_file_path(self.project.path(path)).expect("a full path").into()
    }

    fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(self.server.stdin.as_mut().expect("its input"))
            .expect("a sent message");
    }

    pub(crate) fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn receive<T>(&mut self, wanted: impl Fn(Message) -> Option<T>) -> T {
        let all = std::iter::from_fn(|| Message::read(&mut self.replies).expect("a valid message"));
        let found = all.enumerate().find_map(|(earlier, it)| Some((earlier, wanted(it)?)));
        let (earlier, found) = found.expect("a server that goes on");
        self.passed_over += earlier;
        found
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        self.send(Request::new(self.count.into(), method.to_owned(), params));
        self.receive(
            |it| if let Message::Response(it) = it { Some(it.response_result) } else { None },
        )
    }

    /// The next notification of some kind for which a test holds.
    pub(crate) fn hear(&mut self, method: &str, is_that: impl Fn(&Value) -> bool) -> Value {
        self.receive(|it| match it {
            Message::Notification(it) if it.method == method && is_that(&it.params) => {
                Some(it.params)
            }
            _ => None,
        })
    }

    /// The next that are not for an earlier text.
    pub(crate) fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        let (uri, version) = (self.uri(path), self.versions.get(path).copied().unwrap_or(0));
        let is_that =
            |it: &Value| it["uri"] == uri && (it["version"].is_null() || it["version"] == version);
        let heard = self.hear("textDocument/publishDiagnostics", is_that);
        heard["diagnostics"].as_array().expect("a list").clone()
    }

    pub(crate) fn open(&mut self, path: &str, text: &str) -> &mut Self {
        let document =
            json!({ "uri": self.uri(path), "languageId": "any", "version": 0, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self
    }

    pub(crate) fn edit(&mut self, path: &str, text: &str) -> &mut Self {
        self.count += 1;
        self.versions.insert(path.to_owned(), self.count);
        let document = json!({ "uri": self.uri(path), "version": self.count });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self
    }

    /// Lines count from 1.
    pub(crate) fn hover(&mut self, path: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line - 1, "character": character });
        let params = json!({ "textDocument": { "uri": self.uri(path) }, "position": position });
        self.ask("textDocument/hover", params).expect("an answer")
    }

    pub(crate) fn actions(&mut self, path: &str, line: u32) -> Vec<Value> {
        let at = json!({ "line": line - 1, "character": 0 });
        let params = json!({
            "textDocument": { "uri": self.uri(path) },
            "range": { "start": at, "end": at },
            "context": { "diagnostics": [] },
        });
        let answer = self.ask("textDocument/codeAction", params).expect("an answer");
        answer.as_array().cloned().unwrap_or_default()
    }

    /// A file's text with what an action does to it. Edits are of whole lines.
    pub(crate) fn applied(&self, action: &Value, path: &str, text: &str) -> String {
        let mut lines: Vec<_> = text.split_inclusive('\n').collect();
        let changes = action["edit"]["documentChanges"].as_array().expect("changes");
        let own = changes.iter().filter(|it| it["textDocument"]["uri"] == self.uri(path));
        for edit in own.flat_map(|it| it["edits"].as_array().expect("edits")).rev() {
            let line = |end: &str| edit["range"][end]["line"].as_u64().expect("a line") as usize;
            lines.splice(line("start")..line("end"), edit["newText"].as_str());
        }
        lines.concat()
    }

    pub(crate) fn exit(&mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().expect("an end").code()
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        // `wait` closes the server's input, which ends it.
        _ = self.server.wait();
    }
}
