//! A package's script as one line of shell, with the scripts that it runs written out and a gap
//! for each runner. Flags that are only appended would miss a runner that is not the last command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use super::Invocation;
use super::call::Call;
use super::packages::Request;
use super::words::{self, program};

const DEEPEST: usize = 8;
const PROGRAMS: &str = "node_modules/.bin";
/// A project that has this file has no folder of programs, and only Yarn can find its packages.
const PLUG_AND_PLAY: &str = ".pnp.cjs";

/// A redirection, a word, or one character of what lies between commands.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"(?:\$\([^)]*\)|`[^`]*`|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;&|()<>])+"#;
    Regex::new(&format!(r"(?s)[0-9]*[<>]+&?\s*{word}|(?<word>{word})|[^ \t]"))
        .expect("a valid pattern")
});

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Script {
    /// What comes before each runner, and last what follows them all.
    texts: Vec<String>,
    /// How the scripts write the words of their runners, which may be for the shell to expand.
    spellings: BTreeMap<String, String>,
    has_plug_and_play: bool,
    /// The outermost script's text.
    pub written: String,
}

struct Reader<'h> {
    here: &'h Path,
    script: Script,
    calls: Vec<Call>,
    text: String,
}

/// Where a command stands.
#[derive(Clone, Default)]
struct Setting {
    folder: PathBuf,
    /// The programs and variables in front of the scripts around it.
    launcher: Vec<String>,
    depth: usize,
}

impl Script {
    /// Nothing if the command runs no script.
    pub(super) fn open(command: &[String], here: &Path) -> Result<Option<(Self, Vec<Call>)>> {
        let has_plug_and_play = here.ancestors().any(|it| it.join(PLUG_AND_PLAY).exists());
        let script = Self { has_plug_and_play, ..Self::default() };
        let mut reader = Reader { here, script, calls: Vec::new(), text: String::new() };
        let spellings: Vec<_> = command.chunks(1).map(words::quote).collect();
        if !reader.expand(command, &spellings, &Setting::default())? {
            return Ok(None);
        }
        reader.script.texts.push(reader.text);
        Ok(Some((reader.script, reader.calls)))
    }

    pub(super) fn invocation(&self, runners: &[Invocation]) -> Invocation {
        let mut line = self.texts[0].clone();
        for (runner, text) in runners.iter().zip(&self.texts[1..]) {
            runner
                .env
                .iter()
                .for_each(|(name, value)| line += &format!("{name}={} ", quoted(value)));
            line = line + &self.spelled(&runner.command) + " " + text;
        }
        let shell: &[&str] =
            if self.has_plug_and_play { &["yarn", "exec", "sh", "-c"] } else { &["sh", "-c"] };
        Invocation {
            command: [words::owned(shell), vec![line]].concat(),
            env: Vec::new(),
            has_one_stream: runners.iter().any(|it| it.has_one_stream),
        }
    }

    /// One runner's command as a person would type it, with the package's programs in reach.
    pub(super) fn by_hand(&self, call: &Call, command: &[String]) -> String {
        let line = self.spelled(command);
        let line = match program(&command[0]) {
            _ if self.has_plug_and_play => format!("yarn exec {}", quoted(&line)),
            "bun" | "deno" | "node" | "npx" | "cargo" | "go" => line,
            _ if call.runner.is_some_and(|(_, start)| start == 1) => format!("npx {line}"),
            _ => format!("npx -c {}", quoted(&line)),
        };
        match call.folder.to_string_lossy().trim_end_matches('/') {
            "" => line,
            folder => format!("(cd {} && {line})", quoted(folder)),
        }
    }

    fn spelled(&self, command: &[String]) -> String {
        let spelling =
            |word: &String| self.spellings.get(word).cloned().unwrap_or_else(|| quoted(word));
        command.iter().map(spelling).collect::<Vec<_>>().join(" ")
    }
}

impl Reader<'_> {
    /// Writes out the scripts that a command runs, if it does.
    fn expand(
        &mut self,
        command: &[String],
        spellings: &[String],
        setting: &Setting,
    ) -> Result<bool> {
        let here = self.here.join(&setting.folder);
        let starts = if command.first().is_some_and(|it| words::is_launcher(it)) {
            command.len()
        } else {
            1
        };
        let request = |at| {
            Request::of(&command[at..], &spellings[at..], &here).transpose().map(|it| (at, it))
        };
        let Some((at, request)) = (0..starts).find_map(request) else { return Ok(false) };
        let Request { folder, manifest, scripts } = request?;
        ensure!(
            setting.depth < DEEPEST,
            "the scripts in package.json run each other in a circle. Call the runner itself"
        );
        let mut inner = Setting {
            folder: setting.folder.join(&folder),
            depth: setting.depth + 1,
            ..setting.clone()
        };
        inner.launcher.extend_from_slice(&command[..at]);
        self.note_spellings(command, spellings);

        let has_programs =
            |steps: &usize| here.join(&folder).join("../".repeat(*steps)).join(PROGRAMS).is_dir();
        let programs = (0..here.join(&folder).components().count()).filter(has_programs);
        let path: String =
            programs.map(|steps| format!("$PWD/{}{PROGRAMS}:", "../".repeat(steps))).collect();
        let variables: String = spellings[..at]
            .iter()
            .filter(|it| is_assignment(it))
            .map(|it| format!(" {it}"))
            .collect();
        for (index, (name, text)) in scripts.iter().enumerate() {
            if setting.depth == 0 && !name.starts_with("pre") && !name.starts_with("post") {
                self.script.written.clone_from(text);
            }
            self.text += &format!(
                "{}(cd {} && export PATH=\"{path}$PATH\" npm_lifecycle_event={} npm_package_name={} npm_package_version={}{variables} || exit\n",
                if index == 0 { "( " } else { " && " },
                quoted(&Path::new(".").join(&folder).to_string_lossy()),
                quoted(name),
                quoted(&manifest.name),
                quoted(&manifest.version),
            );
            self.read(text, inner.clone())?;
            self.text += "\n)";
        }
        self.text += " ) ";
        Ok(true)
    }

    fn read(&mut self, line: &str, mut setting: Setting) -> Result<()> {
        let (mut spellings, mut start, mut copied) = (Vec::new(), 0, 0);
        let tokens =
            TOKEN.captures_iter(line).map(|it| (it.get_match().range(), it.name("word").is_some()));
        for (range, is_word) in tokens.chain([(line.len()..line.len(), false)]) {
            if is_word {
                start = if spellings.is_empty() { range.start } else { start };
                spellings.push(line[range].to_owned());
            } else if !spellings.is_empty() {
                self.text += &line[copied..start];
                let is_replaced = self.command(std::mem::take(&mut spellings), &mut setting)?;
                copied = if is_replaced { range.start } else { start };
            }
        }
        self.text += &line[copied..];
        Ok(())
    }

    /// Whether it is a runner or a script, and so has been written in another way.
    fn command(&mut self, mut spellings: Vec<String>, setting: &mut Setting) -> Result<bool> {
        if is_assignment(&spellings[0]) {
            spellings.insert(0, "env".to_owned());
        }
        let meaning = |it: &String| match shlex::split(it).as_deref() {
            Some([word]) => word.clone(),
            _ => it.clone(),
        };
        let command: Vec<_> = spellings.iter().map(meaning).collect();
        if let [verb, folder] = &command[..]
            && verb == "cd"
        {
            setting.folder.push(folder);
        }
        if self.expand(&command, &spellings, setting)? {
            return Ok(true);
        }
        let whole = [&setting.launcher[..], &command].concat();
        let Some(call) = Call::find(&command).and_then(|_| Call::find(&whole)) else {
            return Ok(false);
        };
        self.note_spellings(&command, &spellings);
        self.calls.push(Call { folder: setting.folder.clone(), ..call });
        self.script.texts.push(std::mem::take(&mut self.text));
        Ok(true)
    }

    fn note_spellings(&mut self, command: &[String], spellings: &[String]) {
        self.script.spellings.extend(command.iter().cloned().zip(spellings.iter().cloned()));
    }
}

fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

fn quoted(word: &str) -> String {
    words::quote(&[word.to_owned()])
}
