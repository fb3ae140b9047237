//! What is fuzzed. A target passes if it returns.

use std::io;

use flakeratchet::config::{Config, Invalid};
use flakeratchet::output::text::{self, Level};
use flakeratchet::ratchet::Baseline;
use flakeratchet::source::{Source, decode};

pub fn named(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "ts" => |input| scan("tests/a.test.ts", input),
        "rs" => |input| scan("tests/a.rs", input),
        "go" => |input| scan("a_test.go", input),
        "baseline" => baseline,
        "config" => |input| Config::parse(&decode(input)).map_or_else(show, drop),
        "reports" => |input| crate::stress::read_reports(&decode(input)),
        _ => return None,
    })
}

struct OneFile<'a>([String; 1], &'a [u8]);

impl Source for OneFile<'_> {
    fn paths(&self) -> &[String] {
        &self.0
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.has(path).then(|| self.1.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

fn scan(path: &str, input: &[u8]) {
    let source = OneFile([path.to_owned()], input);
    for problem in flakeratchet::scan::scan(&source, &Config::default(), &[]).problems {
        text::render(&[text::problem(&problem, Level::Error)], false);
    }
}

/// What is read must survive being written and read again.
fn baseline(input: &[u8]) {
    match Baseline::parse_larger_side("b.toml", &decode(input)) {
        Ok(read) => assert!(Baseline::parse("b.toml", &read.to_string()).is_ok()),
        Err(invalid) => show(invalid),
    }
}

fn show(invalid: Invalid) {
    text::render(&[text::invalid(&invalid, Level::Error)], false);
}
