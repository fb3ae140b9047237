//! What the integration tests share: a project held in memory, and the markers by which its files
//! say what a scan must find.
//!
//! A marker is a comment that ends a line, and a line may have several:
//!
//! - `// expect: <rule>`: the rule reports this line.
//! - `// quiet: <why>`: the line looks like a finding and is not one.
//! - `// role: <role>`: a delay with this role starts on this line.
//! - `// purpose: <purpose>`: a pause with this purpose does.

#![allow(dead_code, reason = "each test binary uses only part of this module")]

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use flakeratchet::config::Config;
use flakeratchet::finding::{Role, Scan};
use flakeratchet::source::Source;

pub(crate) struct Language {
    /// As spelled in the headings of a rule's page.
    pub(crate) name: &'static str,
    /// The first word after the opening fence of an example.
    pub(crate) fence: &'static str,
    pub(crate) extensions: &'static [&'static str],
    /// Where an example goes unless it names a path.
    pub(crate) default_path: &'static str,
    /// The files that make an example a project, each as a path and its text.
    pub(crate) scaffold: &'static [(&'static str, &'static str)],
}

pub(crate) const LANGUAGES: &[Language] = &[
    Language {
        name: "TypeScript",
        fence: "ts",
        extensions: &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"],
        default_path: "tests/example.test.ts",
        scaffold: &[],
    },
    Language {
        name: "Rust",
        fence: "rust",
        extensions: &["rs"],
        default_path: "tests/example.rs",
        scaffold: &[(
            "Cargo.toml",
            "[package]\nname = \"example\"\nversion = \"0.1.0\"\nedition = \"2024\"\n",
        )],
    },
    Language {
        name: "Go",
        fence: "go",
        extensions: &["go"],
        default_path: "example_test.go",
        scaffold: &[("go.mod", "module example.com/example\n\ngo 1.25\n")],
    },
];

impl Language {
    pub(crate) fn owns(&self, path: &str) -> bool {
        path.rsplit_once('.').is_some_and(|(_, extension)| self.extensions.contains(&extension))
    }
}

/// Files held in memory.
#[derive(Clone, Default)]
pub(crate) struct Project {
    paths: Vec<String>,
    texts: BTreeMap<String, String>,
}

impl Project {
    /// Adds a file, or replaces the one at that path.
    pub(crate) fn insert(&mut self, path: &str, text: &str) {
        self.texts.insert(path.to_owned(), text.to_owned());
        self.paths = self.texts.keys().cloned().collect();
    }

    pub(crate) fn text(&self, path: &str) -> &str {
        &self.texts[path]
    }

    /// Its `flakeratchet.toml`, if it has one.
    pub(crate) fn config(&self) -> Config {
        match self.texts.get("flakeratchet.toml") {
            Some(text) => Config::parse(text).expect("flakeratchet.toml is valid"),
            None => Config::default(),
        }
    }

    /// Scans every file.
    pub(crate) fn scan(&self) -> Scan {
        flakeratchet::scan::scan(self, &self.config(), &[])
    }
}

impl Source for Project {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let text = self.texts.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(text.clone().into_bytes())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Claim {
    Expect(String),
    Quiet(String),
    Role(Role),
    Purpose(String),
}

impl Claim {
    /// Reads the text of a comment, which is `None` for an ordinary one.
    fn parse(comment: &str) -> Option<Self> {
        let (kind, value) = comment.split_once(": ")?;
        match kind {
            "expect" => Some(Self::Expect(value.to_owned())),
            "quiet" => Some(Self::Quiet(value.to_owned())),
            "purpose" => Some(Self::Purpose(value.to_owned())),
            "role" => Some(Self::Role(role_named(value))),
            _ => None,
        }
    }

    pub(crate) fn is_look_alike(&self) -> bool {
        match self {
            Self::Expect(_) => false,
            Self::Quiet(_) => true,
            Self::Purpose(purpose) => purpose != "bet",
            Self::Role(role) => *role != Role::Pause,
        }
    }
}

pub(crate) const ROLES: [Role; 6] =
    [Role::Virtual, Role::Yield, Role::Guard, Role::PollStep, Role::Fixture, Role::Pause];

fn role_named(name: &str) -> Role {
    ROLES
        .into_iter()
        .find(|role| role.name() == name)
        .unwrap_or_else(|| panic!("a marker names the unknown role `{name}`"))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marker {
    pub(crate) path: String,
    pub(crate) line: u32,
    pub(crate) claim: Claim,
}

/// A project and the markers taken out of it. Left in, they would count as reasons for delays.
#[derive(Clone, Default)]
pub(crate) struct Annotated {
    pub(crate) project: Project,
    pub(crate) markers: Vec<Marker>,
}

impl Annotated {
    /// Reads a folder. A name loses a final `.in`, which hides a `Cargo.toml` from cargo.
    pub(crate) fn load(root: &Path) -> Self {
        let mut annotated = Self::default();
        annotated.load_folder(root, "");
        annotated
    }

    fn load_folder(&mut self, folder: &Path, prefix: &str) {
        let mut entries: Vec<_> = fs::read_dir(folder)
            .and_then(Iterator::collect)
            .unwrap_or_else(|error| panic!("cannot list {}: {error}", folder.display()));
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                self.load_folder(&entry.path(), &format!("{path}/"));
            } else {
                let text = fs::read_to_string(entry.path())
                    .unwrap_or_else(|error| panic!("cannot read {path}: {error}"));
                self.insert(path.strip_suffix(".in").unwrap_or(&path), &text);
            }
        }
    }

    pub(crate) fn insert(&mut self, path: &str, text: &str) {
        let mut stripped = String::new();
        for (line, mut code) in (1..).zip(text.lines()) {
            while let Some((rest, claim)) = split_marker(code) {
                let path = path.to_owned();
                self.markers.push(Marker { path, line, claim });
                code = rest;
            }
            stripped.push_str(code);
            stripped.push('\n');
        }
        self.project.insert(path, &stripped);
    }
}

fn split_marker(line: &str) -> Option<(&str, Claim)> {
    let (code, comment) = line.trim_end().rsplit_once(" // ")?;
    Some((code.trim_end(), Claim::parse(comment)?))
}

/// Fails with every failure at once, one to a line.
#[track_caller]
pub(crate) fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}
