//! Values are followed from a test into other files, by each kind of import.

mod support;

use support::{Project, assert_none};

/// What is tried, the import that brings `nap` and `PAUSE` into the test, and the other files.
/// In their text `$` stands for the definitions of both.
type Layout = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const TS_DEFINITIONS: &str = "export const PAUSE = 70;
export function nap(ms) { return new Promise((done) => setTimeout(done, ms)); }";
const TS_TEST: &str = "test('waits', async () => { await nap(PAUSE); });";
const FROM_UTIL: &str = "import { nap, PAUSE } from './util';";
const FROM_ALIAS: &str = "import { nap, PAUSE } from '@help/time';";

#[rustfmt::skip]
const TYPESCRIPT: &[Layout] = &[
    ("a relative path", FROM_UTIL, &[("tests/util.ts", "$")]),
    ("`.js` naming `.ts`", "import { nap, PAUSE } from './util.js';", &[("tests/util.ts", "$")]),
    ("a namespace", "import * as all from './util'; const { nap, PAUSE } = all;", &[("tests/util.ts", "$")]),
    ("a barrel", FROM_UTIL, &[("tests/util/index.ts", "export * from './time';"), ("tests/util/time.ts", "$")]),
    ("a renaming re-export", "import { rest as nap, PAUSE } from './util';", &[
        ("tests/util.ts", "export { nap as rest, PAUSE } from './time';"),
        ("tests/time.ts", "$"),
    ]),
    ("CommonJS", "const { nap, PAUSE } = require('./util');", &[
        ("tests/util.js", "module.exports = { ...require('./time'), PAUSE: 70 };"),
        ("tests/time.js", "exports.nap = (ms) => new Promise((done) => setTimeout(done, ms));"),
    ]),
    ("tsconfig paths", FROM_ALIAS, &[
        ("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@help/*": ["./tests/help/*"] } } }"#),
        ("tests/help/time.ts", "$"),
    ]),
    ("inherited paths", FROM_ALIAS, &[
        ("tsconfig.json", r#"{ "extends": "./tsconfig.base.json" }"#),
        ("tsconfig.base.json", r#"{ "compilerOptions": { "paths": { "@help/*": ["./tests/help/*"] } } }"#),
        ("tests/help/time.ts", "$"),
    ]),
    ("paths beside an absent base", FROM_ALIAS, &[
        ("tsconfig.json", r#"{ "extends": "@acme/base/tsconfig.json", // shared
            "compilerOptions": { "paths": { "@help/*": ["./tests/help/*"] } } }"#),
        ("tests/help/time.ts", "$"),
    ]),
    ("paths beside a list of bases", FROM_ALIAS, &[
        ("tsconfig.json", r#"{ "extends": ["absent", "./tsconfig.base.json"] }"#),
        ("tsconfig.base.json", r#"{ "compilerOptions": { "paths": { "@help/*": ["./tests/help/*"] } } }"#),
        ("tests/help/time.ts", "$"),
    ]),
    ("a workspace package", "import { nap, PAUSE } from '@acme/kit';", &[
        ("packages/test-utils/package.json", r#"{ "name": "@acme/kit", "main": "dist/index.js" }"#),
        ("packages/test-utils/src/index.ts", "$"),
    ]),
    ("a cycle", FROM_UTIL, &[
        ("tests/util.ts", "export * from './back'; export * from './time';"),
        ("tests/back.ts", "export * from './util';"),
        ("tests/time.ts", "$"),
    ]),
];

const RUST_DEFINITIONS: &str = "pub const PAUSE: u64 = 70;
pub fn nap(ms: u64) { std::thread::sleep(std::time::Duration::from_millis(ms)); }";
const RUST_TEST: &str = "#[test] fn waits() { nap(PAUSE); }";
const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = 'app'");

#[rustfmt::skip]
const RUST: &[Layout] = &[
    ("a module", "mod util; use util::{nap, PAUSE};", &[MANIFEST, ("tests/util/mod.rs", "$")]),
    ("a path", r#"#[path = "help/time.rs"] mod util; use crate::util::*;"#, &[MANIFEST, ("tests/help/time.rs", "$")]),
    ("renames", "mod util; use util::{rest as nap, clock::PAUSE};", &[
        MANIFEST,
        ("tests/util/mod.rs", "mod time; pub use time::nap as rest; pub use self::time as clock;"),
        ("tests/util/time.rs", "$"),
    ]),
    ("a workspace crate", "use test_kit::{nap, PAUSE};", &[
        ("Cargo.toml", "[package]\nname = 'app'\n[workspace]\n[dev-dependencies]\ntest-kit = { path = 'kit' }"),
        ("kit/Cargo.toml", "[package]\nname = 'test-kit'"),
        ("kit/src/lib.rs", "mod time; pub use time::*;"),
        ("kit/src/time.rs", "$"),
    ]),
    ("a cycle", "mod util; use util::*;", &[
        MANIFEST,
        ("tests/util/mod.rs", "mod back; mod time; pub use back::*; pub use time::*;"),
        ("tests/util/back.rs", "pub use super::*;"),
        ("tests/util/time.rs", "$"),
    ]),
];

fn project(files: &[(&str, &str)], definitions: &str) -> Project {
    let mut project = Project::default();
    for (path, text) in files {
        project.insert(path, &text.replace('$', definitions));
    }
    project
}

fn assert_followed(layouts: &[Layout], definitions: &str, path: &str, test: &str) {
    let failures = layouts.iter().filter_map(|(what, import, files)| {
        let mut project = project(files, definitions);
        project.insert(path, &format!("{import}\n{test}"));
        let scan = project.scan();
        let delays = scan.delays.iter().filter(|it| it.place.path == path);
        let lengths: Vec<_> = delays.map(|it| it.ms).collect();
        (lengths != [Some(70.0)] || !scan.problems.is_empty())
            .then(|| format!("{what}: delays {lengths:?}, problems {:?}", scan.problems))
    });
    assert_none(&failures.collect::<Vec<_>>());
}

#[test]
fn typescript_imports_are_followed() {
    assert_followed(TYPESCRIPT, TS_DEFINITIONS, "tests/a.test.ts", TS_TEST);
}

#[test]
fn rust_imports_are_followed() {
    assert_followed(RUST, RUST_DEFINITIONS, "tests/a.rs", RUST_TEST);
}

#[test]
fn a_cycle_that_defines_nothing_ends() {
    let files = [
        ("tests/a.test.ts", &*format!("{FROM_UTIL}\n{TS_TEST}")),
        ("tests/util.ts", "export { nap, PAUSE } from './back';"),
        ("tests/back.ts", "export { nap, PAUSE } from './util';"),
        MANIFEST,
        ("tests/a.rs", &format!("mod util; use util::{{nap, PAUSE}};\n{RUST_TEST}")),
        ("tests/util/mod.rs", "pub use super::{nap, PAUSE};"),
    ];
    let scan = project(&files, "").scan();
    assert!(scan.delays.is_empty() && scan.problems.is_empty(), "{scan:?}");
}

#[test]
fn a_broken_import_leaves_its_importer_incomplete() {
    let files = [
        ("tests/a.test.ts", &*format!("{FROM_UTIL}\n{TS_TEST}")),
        ("tests/apart.test.ts", "test('adds', () => {});"),
        ("tests/util.ts", "export function nap( {"),
        MANIFEST,
        ("tests/a.rs", &format!("mod util; use util::*;\n{RUST_TEST}")),
        ("tests/util/mod.rs", "pub fn nap( {"),
    ];
    let scan = project(&files, "").scan();
    let broken: Vec<_> = scan.problems.iter().map(|it| &it.path).collect();
    assert_eq!(broken, ["tests/util.ts", "tests/util/mod.rs"]);
    let is_incomplete = |path| scan.files.iter().any(|it| it.path == path && it.incomplete);
    assert!(is_incomplete("tests/a.test.ts"));
    assert!(is_incomplete("tests/a.rs"));
    assert!(!is_incomplete("tests/apart.test.ts"));
}
