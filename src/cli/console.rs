//! Results go to stdout and everything else to stderr, each in a single write.

use std::io::{self, Write};

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use crate::output::text::{self, Diagnostic};

/// Prints a result.
pub(super) fn show(diagnostics: &[Diagnostic]) -> Result<()> {
    delivered(render_to(io::stdout(), diagnostics))
}

/// Prints a result that is already laid out.
pub(super) fn print(bytes: &[u8]) -> Result<()> {
    delivered(write_to(io::stdout(), bytes))
}

/// Prints errors, warnings and notes.
pub(super) fn tell(diagnostics: &[Diagnostic]) {
    // There is nowhere left to report that stderr has failed.
    let _ = render_to(io::stderr(), diagnostics);
}

fn render_to(stream: impl RawStream + AsLockedWrite, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let colour = AutoStream::choice(&stream) != ColorChoice::Never;
    let page = text::render(diagnostics, colour);
    match colour {
        true => write_to(AutoStream::auto(stream), page.as_bytes()),
        false => write_to(stream, page.as_bytes()),
    }
}

fn write_to(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes)?;
    stream.flush()
}

/// A reader that stops early, as `head` does, must not change the verdict.
fn delivered(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the result to stdout"),
    }
}
