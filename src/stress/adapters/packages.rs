//! Which of a package's scripts a command runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::words::program;

const MANIFEST: &str = "package.json";
const MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];
const RUN_VERBS: [&str; 3] = ["run", "run-script", "--run"];
const FOLDER_OPTIONS: [&str; 4] = ["--prefix", "-C", "--dir", "--cwd"];
const WORKSPACE_OPTIONS: [&str; 4] = ["--workspace", "--filter", "-F", "workspace"];
const ALL_WORKSPACES: [&str; 4] = ["--workspaces", "-ws", "-r", "--recursive"];
/// These run the scripts that they are given.
const SEQUENCERS: [&str; 3] = ["run-s", "run-p", "npm-run-all"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    pub name: String,
    pub version: String,
    scripts: BTreeMap<String, String>,
}

/// What a command has a package manager do.
pub(super) struct Request {
    /// The package's folder, from the one that the command is given in.
    pub folder: PathBuf,
    pub manifest: Manifest,
    /// The name and the text of each script, with the `pre` and `post` ones.
    pub scripts: Vec<(String, String)>,
}

#[derive(Default)]
struct Asked<'c> {
    folder: &'c str,
    workspace: Option<&'c str>,
    is_for_all: bool,
    names: Vec<&'c str>,
    /// Those that go to the script.
    arguments: Vec<usize>,
}

impl Request {
    /// `spellings` are the same words as a shell must be given them.
    pub(super) fn of(
        command: &[String],
        spellings: &[String],
        here: &Path,
    ) -> Result<Option<Self>> {
        let Some(asked) = Asked::of(command) else { return Ok(None) };
        let Some(mut folder) = nearest_package(here, asked.folder) else { return Ok(None) };
        ensure!(
            !asked.is_for_all,
            "`{}` runs a script of every package. Name one package, or run this in its folder",
            spellings.join(" ")
        );
        if let Some(name) = asked.workspace {
            let found = workspace(&here.join(&folder), name);
            folder.push(found.with_context(|| {
                format!("no package is named `{name}`. Name one exactly, or run this in its folder")
            })?);
        }
        let manifest = Manifest::read(&here.join(&folder))?;
        let is_berry = here.join(&folder).ancestors().any(|it| it.join(".yarnrc.yml").exists());
        let has_hooks =
            program(&command[0]) != "node" && !(program(&command[0]) == "yarn" && is_berry);
        let arguments: String =
            asked.arguments.iter().map(|at| format!(" {}", spellings[*at])).collect();
        let mut scripts = Vec::new();
        for name in asked.names.iter().flat_map(|it| manifest.named(it)) {
            let steps = [("pre", ""), ("", &arguments), ("post", "")].into_iter();
            scripts.extend(steps.filter(|(when, _)| has_hooks || when.is_empty()).filter_map(
                |(when, arguments)| {
                    let name = format!("{when}{name}");
                    manifest.scripts.get(&name).map(|text| (name, format!("{text}{arguments}")))
                },
            ));
        }
        Ok((!scripts.is_empty()).then_some(Self { folder, manifest, scripts }))
    }
}

impl<'c> Asked<'c> {
    fn of(command: &'c [String]) -> Option<Self> {
        let manager = program(command.first()?);
        let mut words = command.iter().map(String::as_str).enumerate().skip(1);
        let mut asked = Self::default();
        if SEQUENCERS.contains(&manager) {
            asked.names.extend(words.map(|(_, it)| it).filter(|it| !it.starts_with('-')));
            return Some(asked);
        }
        let mut has_verb = false;
        while let Some((at, word)) = words.next() {
            let (option, value) =
                word.split_once('=').map_or((word, None), |(it, value)| (it, Some(value)));
            let mut value = || value.or_else(|| Some(words.next()?.1));
            match option {
                "--" => asked.arguments.extend(words.by_ref().map(|(at, _)| at)),
                // Only npm takes what follows the script's name as its own.
                _ if !asked.names.is_empty() && (manager != "npm" || !word.starts_with('-')) => {
                    asked.arguments.push(at)
                }
                _ if FOLDER_OPTIONS.contains(&option) => asked.folder = value()?,
                _ if WORKSPACE_OPTIONS.contains(&option) || (manager, option) == ("npm", "-w") => {
                    asked.workspace = value()
                }
                _ if ALL_WORKSPACES.contains(&option) => asked.is_for_all = true,
                _ if RUN_VERBS.contains(&option) && !has_verb => has_verb = true,
                _ if word.starts_with('-') => {}
                "t" | "tst" if !has_verb => asked.names.push("test"),
                "test" if manager == "bun" && !has_verb => return None,
                _ if manager == "npm" && !has_verb && word != "test" => return None,
                _ => asked.names.push(word),
            }
        }
        (MANAGERS.contains(&manager) || manager == "node" && has_verb).then_some(asked)
    }
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let parse =
            || anyhow::Ok(serde_json::from_str(&crate::source::decode(&std::fs::read(&path)?))?);
        parse().with_context(|| format!("cannot read {}. Correct that file", path.display()))
    }

    /// A last `*` stands for one part of a name, and `**` for any number.
    fn named<'m>(&'m self, pattern: &'m str) -> impl Iterator<Item = &'m String> {
        let start = pattern.trim_end_matches('*');
        self.scripts.keys().filter(move |name| {
            name.strip_prefix(start).is_some_and(|rest| match pattern.len() - start.len() {
                0 => rest.is_empty(),
                stars => stars > 1 || !rest.contains(':'),
            })
        })
    }
}

fn nearest_package(here: &Path, within: &str) -> Option<PathBuf> {
    let steps = here.join(within).ancestors().position(|it| it.join(MANIFEST).is_file())?;
    Some(Path::new(within).join("../".repeat(steps)))
}

/// The folder of a package below `top`, given by its path or its name.
fn workspace(top: &Path, name: &str) -> Option<PathBuf> {
    if top.join(name).join(MANIFEST).is_file() {
        return Some(name.into());
    }
    let walk =
        ignore::WalkBuilder::new(top).filter_entry(|it| it.file_name() != "node_modules").build();
    let mut folders =
        walk.flatten().map(ignore::DirEntry::into_path).filter(|it| it.join(MANIFEST).is_file());
    let folder = folders.find(|it| Manifest::read(it).is_ok_and(|it| it.name == name))?;
    Some(folder.strip_prefix(top).ok()?.to_owned())
}
