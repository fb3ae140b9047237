//! Times the language server from an edit to its diagnostics, in each scanned file of a project.
//!
//! `cargo bench --bench server -- FOLDER`

#![expect(clippy::print_stdout, reason = "the times are what this program is for")]

use std::io::BufReader;
use std::path::PathBuf;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;
use flakeratchet::config::Config;
use flakeratchet::source::{Source, WorkingTree};
use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const EDITS: usize = 3;

#[derive(Parser)]
struct Args {
    folder: Option<PathBuf>,
    /// Another build of flakeratchet to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_flakeratchet"))]
    binary: PathBuf,
    /// Cargo adds this flag
    #[arg(long, hide = true)]
    bench: bool,
}

struct Server {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn tell(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    /// How long it takes for a notification to bring the diagnostics of its version of a document.
    fn time(&mut self, method: &str, params: Value) -> Result<Duration> {
        let (start, document) = (Instant::now(), params["textDocument"].clone());
        self.tell(method, params)?;
        loop {
            if let Message::Notification(it) =
                Message::read(&mut self.output)?.context("the server ended")?
                && ["uri", "version"].iter().all(|key| it.params[key] == document[key])
            {
                return Ok(start.elapsed());
            }
        }
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let Some(folder) = &args.folder else {
        println!("usage: cargo bench --bench server -- FOLDER");
        return Ok(());
    };
    let root = folder.canonicalize()?;
    let tree = WorkingTree::open(&root);
    let files = flakeratchet::scan::scan(&tree, &Config::default(), &[]).files;
    let mut process = Command::new(&args.binary)
        .arg("server")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (input, output) = process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
    let mut server = Server { input, output: BufReader::new(output) };
    let greeting = Request::new(0.into(), "initialize".to_owned(), json!({ "capabilities": {} }));
    Message::from(greeting).write(&mut server.input)?;
    server.tell("initialized", json!({}))?;

    let (mut opens, mut edits) = (Vec::new(), Vec::new());
    for path in files.iter().map(|it| it.path.as_str()) {
        let (uri, text) = (Uri::from_file_path(root.join(path)).ok(), tree.text(path)?);
        let document = json!({ "uri": uri, "languageId": "any", "version": 0, "text": text });
        opens.push((
            server.time("textDocument/didOpen", json!({ "textDocument": document }))?,
            path,
        ));
        for version in 1..=EDITS {
            let change = json!({ "text": "\n".repeat(version) + &text });
            let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
            edits.push((server.time("textDocument/didChange", params)?, path));
        }
        server.tell("textDocument/didClose", json!({ "textDocument": { "uri": uri } }))?;
    }
    print_times("open", opens);
    print_times("edit", edits);
    process.kill()?;
    process.wait()?;
    Ok(())
}

fn print_times(name: &str, mut times: Vec<(Duration, &str)>) {
    times.sort();
    for percent in [50, 95, 99, 100] {
        if let Some((time, path)) = times.get(times.len().saturating_sub(1) * percent / 100) {
            println!("{name} {percent:>4}% within {time:>8.1?}  {path}");
        }
    }
}
