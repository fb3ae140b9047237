//! Rewrites every rule's cases harmlessly, and requires the same findings.
//!
//! No rewrite adds or removes a line, so findings are compared by file, line and rule.

mod support;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use flakeratchet::finding::{Role, Scan};
use flakeratchet::model::Language;
use flakeratchet::source::Source;
use flakeratchet::{Extents, rules};
use regex::Regex;
use support::{Annotated, Project, assert_none};

/// A range of a file, and what takes its place.
type Edit = (Range<usize>, String);

/// A scanned file of a rule's cases.
struct Subject<'a> {
    path: &'a str,
    text: &'a str,
    language: Language,
    extents: Extents,
    scan: &'a Scan,
}

impl Subject<'_> {
    fn line(&self, offset: usize) -> u32 {
        self.text[..offset].matches('\n').count() as u32 + 1
    }

    fn pick<T>(&self, typescript: T, rust: T, go: T) -> T {
        match self.language {
            Language::TypeScript => typescript,
            Language::Rust => rust,
            Language::Go => go,
        }
    }

    /// The statements of functions that have a line to themselves, and hold no others.
    fn lines(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.extents.statements.iter().filter_map(|it| {
            let code = &self.text[it.clone()];
            let line = self.text.lines().nth(self.line(it.start) as usize - 1)?;
            let is_inside = |outer: &Range<usize>| outer.start < it.start && it.end <= outer.end;
            let holds = |inner: &Range<usize>| it.start < inner.start && inner.end <= it.end;
            (line.trim() == code
                && self.extents.functions.iter().any(is_inside)
                && !self.extents.statements.iter().any(holds))
            .then_some((it.clone(), code))
        })
    }

    /// The statements that are one pause of a known length, and nothing else.
    fn pauses(&self) -> impl Iterator<Item = (Range<usize>, &str, f64)> {
        self.lines().filter_map(|(range, code)| {
            let line = self.line(range.start);
            let mut here = self
                .scan
                .delays
                .iter()
                .filter(|it| it.place.path == self.path && it.place.line == line);
            let delay = here.next().filter(|it| it.role == Role::Pause && here.next().is_none())?;
            let rest = code.len() - (delay.place.end_column - delay.place.column) as usize;
            let is_alone = rest <= self.pick("await ;", ".await;", "<-").len();
            is_alone.then_some((range, code, delay.ms?))
        })
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let mut text = text.to_owned();
    for (range, new) in edits.into_iter().rev() {
        text.replace_range(range, &new);
    }
    text
}

fn findings(scan: &Scan, exempt: &[&str]) -> BTreeSet<String> {
    let kept = scan.findings.iter().filter(|it| !exempt.contains(&it.rule.as_str()));
    let problems = scan.problems.iter().map(|it| format!("{}: {}", it.path, it.message));
    kept.map(|it| format!("{}:{} {}", it.place.path, it.place.line, it.rule))
        .chain(problems)
        .collect()
}

/// The project with each scanned file rewritten, and the number of edits in each language.
fn rewritten(
    project: &Project,
    rewrite: fn(&Subject) -> Vec<Edit>,
    counts: &mut [usize; 3],
) -> Project {
    let (scan, mut result) = (project.scan(), project.clone());
    for path in project.paths().iter().filter(|it| scan.file(it).is_some()) {
        let Some(language) = Language::of(path) else { continue };
        let text = project.text(path);
        let extents = flakeratchet::extents(path, language, text).expect("a case parses");
        let edits = rewrite(&Subject { path, text, language, extents, scan: &scan });
        counts[language as usize] += edits.len();
        result.insert(path, &edited(text, edits));
    }
    result
}

/// Requires two rewrites of every case to give the same findings, apart from the exempt rules'.
fn assert_alike(one: fn(&Subject) -> Vec<Edit>, other: fn(&Subject) -> Vec<Edit>, exempt: &[&str]) {
    let (mut failures, mut counts) = (Vec::new(), [0; 3]);
    for rule in rules::ALL {
        let root = format!("rules/{}/cases", rule.id);
        let mut project =
            Annotated::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(&root)).project;
        let manifest = project.read("Cargo.toml").unwrap_or(b"package.name = 'cases'".into());
        project.insert(
            "Cargo.toml",
            &format!("{}\n[dependencies.kit]\npath = 'kit'\n", String::from_utf8_lossy(&manifest)),
        );
        PRODUCT.iter().for_each(|(path, text)| project.insert(path, text));
        let before = findings(&rewritten(&project, one, &mut [0; 3]).scan(), exempt);
        let after = findings(&rewritten(&project, other, &mut counts).scan(), exempt);
        failures.extend(before.difference(&after).map(|it| format!("lost {root}/{it}")));
        failures.extend(after.difference(&before).map(|it| format!("gained {root}/{it}")));
    }
    assert_none(&failures);
    assert!(counts.iter().all(|it| *it >= 20), "too few edits to tell: {counts:?}");
}

fn unchanged(_: &Subject) -> Vec<Edit> {
    Vec::new()
}

/// Before and after every statement, and inside its first brackets.
fn commented(file: &Subject) -> Vec<Edit> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w .:!=]+\("));
    let places = file.extents.statements.iter().flat_map(|it| {
        let inside = CALL.find(&file.text[it.clone()]).map(|call| it.start + call.end());
        [it.start, it.end].into_iter().chain(inside)
    });
    places
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|at| (at..at, " /* see the design notes */ ".into()))
        .collect()
}

/// The first argument of a call statement, if it is plain, goes into a variable.
fn with_temporaries(file: &Subject) -> Vec<Edit> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(await )?[\w.:]+!?\((t, )?"));
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w[\w .:*+<>=!()\[\]-]*$"));
    let rewrite = |(range, code): (Range<usize>, &str)| {
        let start = CALL.find(code)?.end();
        let mut depth = 0;
        let length = code[start..].find(|it| {
            depth += i32::from(it == '(') - i32::from(it == ')');
            depth < 0 || depth == 0 && it == ','
        })?;
        let value = &code[start..start + length];
        let name = format!("kept{}", range.start);
        let declaration =
            file.pick(format!("const {name} ="), format!("let {name} ="), format!("{name} :="));
        let is_plain =
            PLAIN.is_match(value) && !value.contains("=>") && !code.starts_with("matches!");
        is_plain.then(|| {
            (
                range,
                format!(
                    "{declaration} {value}; {}{name}{}",
                    &code[..start],
                    &code[start + length..]
                ),
            )
        })
    };
    file.lines().filter_map(rewrite).collect()
}

/// Each pause and each assertion goes into a function of its own, which is called in its place.
fn with_helpers(file: &Subject) -> Vec<Edit> {
    static ASSERTION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(expect\(|assert(_eq)?!|(assert|require)\.)"));
    let pauses = file.pauses().map(|(range, code, _)| (range, code));
    let assertions = file.lines().filter(|(_, code)| {
        ASSERTION.is_match(code) && !code.contains("await") && code.ends_with([';', ')'])
    });
    let extract = |(range, code): (Range<usize>, &str)| {
        let name = format!("step{}", range.start);
        let new = match (file.language, code.contains("await")) {
            (Language::TypeScript, true) => {
                format!("async function {name}() {{ {code} }} await {name}();")
            }
            (Language::TypeScript, false) => format!("function {name}() {{ {code} }} {name}();"),
            (Language::Rust, true) => {
                format!("let {name} = async || {{ {code} }}; {name}().await;")
            }
            (Language::Rust, false) => format!("let {name} = || {{ {code} }}; {name}();"),
            (Language::Go, _) => format!("{name} := func() {{ {code} }}; {name}()"),
        };
        (range, new)
    };
    pauses.chain(assertions).map(extract).collect()
}

const TYPESCRIPT_HELPER: &str =
    "async function linger(ms) { await new Promise((go) => setTimeout(go, ms)); }";
const RUST_HELPER: &str =
    "fn linger(ms: u64) { std::thread::sleep(std::time::Duration::from_millis(ms)); }";
const GO_HELPER: &str = "(ms int) { clock.Sleep(clock.Duration(ms) * clock.Millisecond) }";

static PRODUCT: LazyLock<[(&str, String); 5]> = LazyLock::new(|| {
    [
        ("kit/linger.mjs", format!("export {TYPESCRIPT_HELPER}")),
        ("kit/Cargo.toml", "[package]\nname = 'kit'\nversion = '0.1.0'\n".into()),
        ("kit/src/lib.rs", format!("pub {RUST_HELPER}")),
        ("kit/go.mod", "module example.com/kit\n".into()),
        ("kit/kit.go", format!("package kit\nimport clock \"time\"\nfunc Linger{GO_HELPER}\n")),
    ]
});

/// Every pause becomes a call to `callee`, which `ending` declares or Go's `import` brings in.
fn lingering(file: &Subject, callee: &str, import: &str, ending: &str) -> Vec<Edit> {
    let (lead, end) = file.pick(("await ", ";"), ("", ";"), ("", ""));
    let pauses = file
        .pauses()
        .filter(|(_, code, _)| file.language != Language::TypeScript || code.contains("await"));
    let mut edits: Vec<Edit> =
        pauses.map(|(range, _, ms)| (range, format!("{lead}{callee}({ms:.0}){end}"))).collect();
    if !edits.is_empty() {
        let clause = pattern(r"(?m)^package \w+").find(file.text);
        edits.extend(clause.map(|it| (it.end()..it.end(), format!("; import {import}"))));
        edits.push((file.text.len()..file.text.len(), format!("{ending}\n")));
    }
    edits
}

fn with_own_sleep(file: &Subject) -> Vec<Edit> {
    // The files of a Go package share their names.
    let name = format!(
        "linger{}",
        file.path.replace(|it: char| !it.is_alphanumeric(), "").len() * 1000 + file.text.len()
    );
    let go = format!("func {name}{GO_HELPER}");
    let callee = file.pick("linger", "self::linger", &name);
    let is_nested = file.language == Language::Rust && file.text.contains("mod ");
    if is_nested {
        Vec::new()
    } else {
        lingering(file, callee, r#"clock "time""#, file.pick(TYPESCRIPT_HELPER, RUST_HELPER, &go))
    }
}

fn with_product_sleep(file: &Subject) -> Vec<Edit> {
    let up = "../".repeat(file.path.matches('/').count());
    let import = format!("const {{ linger }} = require('./{up}kit/linger.mjs');");
    lingering(
        file,
        file.pick("linger", "kit::linger", "kit.Linger"),
        r#""example.com/kit""#,
        file.pick(&import, "", ""),
    )
}

/// Local variables get another word, where no key or member has the same name.
fn renamed(file: &Subject) -> Vec<Edit> {
    static LOCAL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^\s+(?:(?:const|let(?: mut)?) ([a-z]\w+) =|([a-z]\w+) :=)"));
    let declared = LOCAL.captures_iter(file.text).filter_map(|it| it.get(1).or(it.get(2)));
    let names: BTreeSet<_> = declared.map(|it| it.as_str()).collect();
    let mut edits = Vec::new();
    for name in names {
        let word = pattern(&format!(r"\b{name}\b"));
        let is_key = |at: &regex::Match| {
            let (before, after) = (&file.text[..at.start()], &file.text[at.end()..]);
            let open = before.rfind(['{', '(', '}', ')', ';', '=']).map(|it| &before[it..=it]);
            before.ends_with(['.', '\'', '"', '/', ':'])
                || after.starts_with([':', '!'])
                || open == Some("{") && after.trim_start().starts_with([',', '}'])
        };
        let uses: Vec<_> = word.find_iter(file.text).collect();
        let is_local =
            |at: &regex::Match| file.extents.functions.iter().any(|it| it.contains(&at.start()));
        if uses.iter().all(|it| is_local(it) && !is_key(it)) {
            edits.extend(
                uses.iter()
                    .map(|it| (it.end()..it.end(), file.pick("Two", "_two", "Two").to_owned())),
            );
        }
    }
    edits
}

#[test]
fn a_comment_changes_nothing() {
    assert_alike(unchanged, commented, &["unlabelled-wait"]);
}

#[test]
fn a_temporary_variable_changes_nothing() {
    assert_alike(unchanged, with_temporaries, &[]);
}

#[test]
fn extracting_a_helper_changes_nothing() {
    assert_alike(unchanged, with_helpers, &["redeclared-sleep"]);
}

#[test]
fn moving_a_helper_to_product_code_changes_nothing() {
    assert_alike(with_own_sleep, with_product_sleep, &["redeclared-sleep"]);
}

#[test]
fn a_rename_changes_nothing() {
    assert_alike(unchanged, renamed, &[]);
}
