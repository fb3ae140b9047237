//! Values are followed from a test into other files, by each kind of import.

mod support;

use support::{Project, assert_none};

/// What is tried, the import that brings `nap` and `PAUSE` into the test, and the other files.
/// A text of `$` alone stands for the definitions of both.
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

const TIME: (&str, &str) = ("tests/help/time.ts", "$");
/// Resolving to this in place of the definitions finds no delay.
const DECOY: &str = "export const PAUSE = 1; export function nap() {}";

#[rustfmt::skip]
const ALIASES: &[Layout] = &[
    ("a URL's path", FROM_ALIAS, &[TIME, ("vitest.config.ts",
        "export default { resolve: { alias: { '@help': new URL('./tests/help', import.meta.url).pathname } } };")]),
    ("`test.alias` through a constant", FROM_ALIAS, &[TIME, ("vite.config.mts",
        "import { fileURLToPath as toPath } from 'node:url';
        const here = toPath(new URL('.', import.meta.url));
        export default defineConfig(() => ({ test: { alias: { '@help/': `${here}tests/help/` } } }));")]),
    ("a list with a pattern", FROM_ALIAS, &[TIME, ("vitest.config.js",
        r"const path = require('path');
        module.exports = { resolve: { alias: [
            { find: '@hel', replacement: '/decoy' },
            { find: /^@help\/(.*)$/, replacement: path.resolve(__dirname, 'tests', 'help/$1.ts') },
        ] } };"), ("decoyp/time.ts", DECOY)]),
    ("a merged base with a function", FROM_ALIAS, &[TIME,
        ("tests/vitest.config.ts", "import base from '../tools/base'; export default mergeConfig(base, { resolve: { alias: [] } });"),
        ("tools/base.ts", "const at = (name) => join(import.meta.dirname, '..', name);
        export default { resolve: { alias: { '@help': at('tests/help') } } };")]),
    ("the nearest configuration", FROM_ALIAS, &[TIME, ("decoy/time.ts", DECOY),
        ("vitest.config.ts", "export default { resolve: { alias: { '@help': '/decoy' } } };"),
        ("tests/vite.config.ts", "export default { resolve: { alias: { '@help': '/help' } } };")]),
    ("a project by its root", FROM_ALIAS, &[TIME, ("web/help/time.ts", DECOY), ("vitest.workspace.ts",
        "export default defineWorkspace(['apps/*',
            { test: { root: './web', alias: { '@help': '/help' } } },
            { test: { root: './tests', alias: { '@help': '/help' } } }]);")]),
    ("a project by what it includes", FROM_ALIAS, &[TIME, ("web/time.ts", DECOY), ("vitest.config.ts",
        "export default { test: { projects: [
            { test: { include: ['web/**'], alias: { '@help': resolve('web') } } },
            { test: { include: ['tests/**'], alias: { '@help': resolve('tests/help') } } }] } };")]),
    ("a configuration that never ends", FROM_ALIAS, &[TIME, ("vitest.config.ts",
        "const a = b, b = a, grow = (it) => grow([it, it]);
        export default { resolve: { alias: { '@help': '/tests/help' } }, a, more: grow('x') };")]),
    ("Jest's mapper", FROM_ALIAS, &[TIME, ("jest.config.js",
        "module.exports = { rootDir: 'tests', moduleNameMapper: { '^@help/(.*)$': ['<rootDir>/absent/$1', '<rootDir>/help/$1'] } };")]),
    ("Jest's mapper in the manifest", FROM_ALIAS, &[TIME,
        ("package.json", r#"{ "jest": { "moduleNameMapper": { "help/(\\w+)": "<rootDir>/tests/help/$1.ts" } } }"#)]),
    ("Jest's module paths", "import { nap, PAUSE } from 'help/time';", &[TIME,
        ("jest.config.json", r#"{ "modulePaths": ["<rootDir>/tests"] }"#)]),
    ("Jest's module directories", "import { nap, PAUSE } from 'time';", &[TIME,
        ("jest.config.ts", "export default { moduleDirectories: ['node_modules', 'help'] };")]),
    ("Deno's imports", "import { nap, PAUSE } from '@help/time.ts';", &[TIME,
        ("deno.jsonc", r#"{ "imports": { "@help/": "./tests/help/" } } // shared"#),
        ("tests/deno.json", r#"{ "imports": { "other": "npm:other" } }"#)]),
    ("Deno's import map", FROM_ALIAS, &[TIME,
        ("deno.json", r#"{ "importMap": "tests/map.json" }"#),
        ("tests/map.json", r#"{ "imports": { "@help/time": "./help/time.ts" } }"#)]),
    ("a Deno workspace", "import { nap, PAUSE } from 'jsr:@acme/kit@1/wait';", &[TIME,
        ("tests/help/deno.json", r#"{ "name": "@acme/kit", "exports": { "./wait": "./time.ts" } }"#)]),
    ("a versioned library", "import { delay as nap } from 'jsr:@std/async@^1/delay'; const PAUSE = 70;", &[]),
    ("a mapped library", "import { delay as nap } from 'later/delay'; const PAUSE = 70;", &[
        ("deno.json", r#"{ "imports": { "later": "jsr:@std/async@^1" } }"#)]),
    ("a base URL", "import { nap, PAUSE } from 'help/time';", &[TIME,
        ("jsconfig.json", r#"{ "compilerOptions": { "baseUrl": "tests" } }"#)]),
    ("paths that leave tests out", FROM_ALIAS, &[TIME,
        ("tsconfig.json", r#"{ "include": ["src"], "compilerOptions": { "paths": { "@help/*": ["./tests/help/*"] } } }"#)]),
    ("paths for tests alone", FROM_ALIAS, &[TIME, ("src/time.ts", DECOY),
        ("tsconfig.json", r#"{ "include": ["src"], "compilerOptions": { "paths": { "@help/*": ["./src/*"] } } }"#),
        ("tsconfig.test.json", r#"{ "include": ["tests"], "compilerOptions": { "paths": { "@help/*": ["./tests/help/*"] } } }"#)]),
    ("paths in a reference", FROM_ALIAS, &[TIME,
        ("tsconfig.json", r#"{ "files": [], "references": [{ "path": "./tools" }] }"#),
        ("tools/tsconfig.json", r#"{ "include": ["../tests/**/*"], "compilerOptions": { "paths": { "@help/*": ["../tests/help/*"] } } }"#)]),
];

const FROM_KIT: &str = "import { nap, PAUSE } from '@acme/kit/wait';";
const KIT_TIME: (&str, &str) = ("test-utils/src/clock/time.ts", "$");

#[rustfmt::skip]
const PACKAGES: &[Layout] = &[
    ("nested conditions", FROM_KIT, &[KIT_TIME, ("test-utils/package.json", r#"{ "name": "@acme/kit", "exports": {
        "./wait": { "browser": "./src/web.ts", "import": { "default": "./dist/esm/clock/time.mjs" } } } }"#),
        ("test-utils/src/web.ts", DECOY)]),
    ("a pattern", "import { nap, PAUSE } from '@acme/kit/wait/time';", &[KIT_TIME, ("test-utils/package.json",
        r#"{ "name": "@acme/kit", "exports": { "./*": "./lib/*.js", "./wait/*": "./lib/clock/*.js" } }"#)]),
    ("a condition for source", FROM_KIT, &[KIT_TIME, ("test-utils/bundle.js", DECOY), ("test-utils/package.json",
        r#"{ "name": "@acme/kit", "exports": { "./wait": { "default": "./bundle.js", "@acme/source": "./src/clock/time.ts" } } }"#)]),
    ("`outDir` and `rootDir`", "import { nap, PAUSE } from '@acme/kit';", &[KIT_TIME,
        ("test-utils/package.json", r#"{ "name": "@acme/kit", "main": "made/time.js" }"#),
        ("test-utils/tsconfig.build.json", r#"{ "compilerOptions": { "outDir": "made", "rootDir": "src/clock" } }"#)]),
    ("a bundle named for its entry", FROM_KIT, &[KIT_TIME,
        ("test-utils/package.json", r#"{ "name": "@acme/kit", "exports": { "./wait": "./dist/time.mjs" } }"#)]),
    ("a build with a longer name", "import { nap, PAUSE } from '../build/esm-debug/src/tests/help/time.js';", &[TIME]),
    ("a linked package", "import { nap, PAUSE } from 'kit/clock/time';", &[KIT_TIME,
        ("package.json", r#"{ "devDependencies": { "kit": "file:test-utils" } }"#),
        ("test-utils/package.json", "{}")]),
    ("`imports`", "import { nap, PAUSE } from '#help/time';", &[TIME,
        ("package.json", r##"{ "imports": { "#help/*": "./build/tests/help/*.js" } }"##)]),
    ("its own name", FROM_KIT, &[TIME,
        ("package.json", r#"{ "name": "@acme/kit", "exports": { "./wait": "./dist/tests/help/time.js" } }"#)]),
    ("unbuilt output", "import { nap, PAUSE } from '../test-utils/dist/src/clock/time.js';", &[KIT_TIME,
        ("test-utils/package.json", "{}")]),
    ("a package's folder", "import { nap, PAUSE } from '../test-utils';", &[KIT_TIME,
        ("test-utils/package.json", r#"{ "module": "dist/clock/time.esm.js" }"#)]),
];

const RUST_DEFINITIONS: &str = "pub const PAUSE: u64 = 70;
pub fn nap(ms: u64) { std::thread::sleep(std::time::Duration::from_millis(ms)); }";
const RUST_TEST: &str = "#[test] fn waits() { nap(PAUSE); }";
const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = 'app'");
const KIT: (&str, &str) = ("kit/Cargo.toml", "[package]\nname = 'kit'");
const KIT_ROOT: (&str, &str) = ("kit/src/lib.rs", "$");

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
    ("a renamed crate", "use help::{nap, PAUSE};", &[
        ("Cargo.toml", "[package]\nname = 'app'\n[dev-dependencies]\nhelp = { package = 'kit', path = 'kit' }"),
        KIT, KIT_ROOT,
    ]),
    ("a crate that the workspace renames", "use my_help::{nap, PAUSE};", &[
        ("Cargo.toml", "[package]\nname = 'app'\n[dev-dependencies]\nmy-help.workspace = true
            [workspace.dependencies]\nmy-help = { package = 'kit', path = 'kit' }"),
        KIT, KIT_ROOT,
    ]),
    ("a library's own name", "use help::{nap, PAUSE};", &[
        ("Cargo.toml", "[package]\nname = 'app'\n[dev-dependencies]\nkit.path = 'kit'"),
        ("kit/Cargo.toml", "[package]\nname = 'kit'\n[lib]\nname = 'help'"),
        KIT_ROOT,
    ]),
    ("a patch", "use kit::{nap, PAUSE};", &[
        ("Cargo.toml", "[package]\nname = 'app'\n[dev-dependencies]\nkit = '1'\n[patch.crates-io]\nkit.path = 'kit'"),
        KIT, KIT_ROOT,
    ]),
    ("two crates of one name", "use kit::{nap, PAUSE};", &[
        ("Cargo.toml", "[package]\nname = 'app'\n[dev-dependencies]\nkit.path = 'kit'"),
        KIT, KIT_ROOT,
        ("old/Cargo.toml", KIT.1),
        ("old/src/lib.rs", "pub fn nap(_: u64) {}"),
    ]),
    ("a cycle", "mod util; use util::*;", &[
        MANIFEST,
        ("tests/util/mod.rs", "mod back; mod time; pub use back::*; pub use time::*;"),
        ("tests/util/back.rs", "pub use super::*;"),
        ("tests/util/time.rs", "$"),
    ]),
];

const GO_DEFINITIONS: &str = "package kit
import \"time\"
const Pause = 70 * time.Millisecond
func Nap(length time.Duration) { time.Sleep(length) }";
const GO_TEST: &str = "import \"testing\"\nfunc TestWaits(t *testing.T) { kit.Nap(kit.Pause) }";
const FROM_GO_KIT: &str = "package app\nimport \"example.com/kit\"";
const GO_KIT: (&str, &str) = ("tools/testutil/time.go", "$");

#[rustfmt::skip]
const GO: &[Layout] = &[
    ("a replacement", FROM_GO_KIT, &[GO_KIT,
        ("app/go.mod", "module example.com/app\nreplace example.com/kit => ../tools/testutil // ours"),
    ]),
    ("a block of replacements", FROM_GO_KIT, &[GO_KIT,
        ("app/go.mod", "module example.com/app\nreplace (\n\texample.com/kit v1.0.0 => ../tools/testutil\n)"),
    ]),
    ("a workspace", FROM_GO_KIT, &[GO_KIT,
        ("go.work", "use (\n\t./app\n\t./tools/testutil\n)"),
        ("app/go.mod", "module example.com/app"),
        ("tools/testutil/go.mod", "module example.com/kit"),
        ("old/go.mod", "module example.com/kit"),
    ]),
    ("a package not named for its folder", "package app\nimport \"example.com/all/tools/testutil\"", &[GO_KIT,
        ("go.mod", "module example.com/all"),
    ]),
];

fn project(files: &[(&str, &str)], definitions: &str) -> Project {
    let mut project = Project::default();
    for (path, text) in files {
        project.insert(path, if *text == "$" { definitions } else { text });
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
fn aliases_are_followed() {
    assert_followed(ALIASES, TS_DEFINITIONS, "tests/a.test.ts", TS_TEST);
}

#[test]
fn packages_lead_to_their_source() {
    assert_followed(PACKAGES, TS_DEFINITIONS, "tests/a.test.ts", TS_TEST);
}

#[test]
fn go_imports_are_followed() {
    assert_followed(GO, GO_DEFINITIONS, "app/a_test.go", GO_TEST);
}

#[test]
fn a_namesake_of_an_outside_dependency_is_not_followed() {
    let files = [
        ("Cargo.toml", "[package]\nname = 'app'\n[dev-dependencies]\nkit = '1'"),
        KIT,
        ("kit/src/lib.rs", &format!("{RUST_DEFINITIONS} #[test] fn own() {{}}")),
        ("tests/a.rs", &format!("use kit::{{nap, PAUSE}};\n{RUST_TEST}")),
        ("tsconfig.json", r#"{ "compilerOptions": { "baseUrl": "tests" } }"#),
        ("tests/util.ts", TS_DEFINITIONS),
        ("tests/a.test.ts", &format!("import {{ nap, PAUSE }} from 'node:util';\n{TS_TEST}")),
    ];
    let scan = project(&files, "").scan();
    assert!(!scan.delays.iter().any(|it| it.place.path.starts_with("tests/a.")), "{scan:?}");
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
