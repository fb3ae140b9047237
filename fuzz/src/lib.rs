//! What the targets share. A target passes if it returns.

use std::io;

use flakeratchet::config::{Config, Invalid};
use flakeratchet::output::text::{self, Level};
use flakeratchet::source::Source;

/// A form feed ends the test file's text and starts the product file's.
const DIVIDER: u8 = 0x0c;

struct Files<'a> {
    paths: Vec<String>,
    contents: Vec<&'a [u8]>,
}

impl Source for Files<'_> {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let at = self.paths.iter().position(|it| it == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(self.contents[at].to_vec())
    }
}

/// Scans a project of a manifest, a test file and a product file, with every rule on, and shows the result.
pub fn scan(manifest: (&str, &str), test: &str, product: &str, input: &[u8]) {
    let mut texts = input.splitn(2, |it| *it == DIVIDER);
    let mut files = vec![(manifest.0, manifest.1.as_bytes())];
    files.extend([test, product].into_iter().zip(&mut texts));
    files.sort_unstable();
    let (paths, contents) = files.into_iter().map(|(path, it)| (path.to_owned(), it)).unzip();
    let mut config = Config::default();
    config.narrow_to(&config.catalogue.all().map(|it| it.id.to_owned()).collect::<Vec<_>>());
    let scan = flakeratchet::scan::scan(&Files { paths, contents }, &config, &[]);
    let mut shown = text::scan(&scan, &config.catalogue);
    shown.extend(scan.problems.iter().map(|it| text::problem(it, Level::Error)));
    text::render(&shown, false);
}

pub fn show(invalid: Invalid) {
    text::render(&[text::invalid(&invalid, Level::Error)], false);
}
