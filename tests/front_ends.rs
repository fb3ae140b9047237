//! What the front ends accept, and what a scan can see through them.

mod support;

use flakeratchet::finding::Scan;
use flakeratchet::model::Language;
use support::Project;

const MANIFEST: (&str, &str) = ("Cargo.toml", "[package]\nname = \"a\"\nversion = \"0.1.0\"\n");

fn scan(files: &[(&str, &str)]) -> Scan {
    let mut project = Project::default();
    files.iter().for_each(|(path, text)| project.insert(path, text));
    project.scan()
}

#[test]
fn a_long_product_body_is_followed() {
    let filler = "    log(\"warming up\");\n".repeat(100);
    let text = format!(
        "#[cfg(test)] mod tests {{ #[test] fn waits() {{ std::thread::sleep(super::pause()); }} }}
        fn pause() -> std::time::Duration {{ {filler} std::time::Duration::from_millis(70) }}"
    );
    let scan = scan(&[MANIFEST, ("src/lib.rs", &text)]);
    assert_eq!(scan.delays.iter().map(|it| it.ms).collect::<Vec<_>>(), [Some(70.0)]);
}

const RUST_TEST: &str =
    "#[test] fn a() { std::thread::sleep(std::time::Duration::from_millis(70)); }";
const GO_TEST: &str = "func TestA(t *testing.T) { time.Sleep(70 * time.Millisecond) }";
const JS_TEST: &str = "test('a', async () => { await new Promise((r) => setTimeout(r, 70)); });";

/// Each text is followed by a test, whose delay must be found on its line.
#[track_caller]
fn assert_read(path: &str, test: &str, texts: &[&str]) {
    let failure = |text: &&str| {
        let scan = scan(&[MANIFEST, (path, &format!("{text}\n{test}\n"))]);
        let delays: Vec<_> = scan.delays.iter().map(|it| (it.ms, &*it.place.source_line)).collect();
        (delays != [(Some(70.0), test)] || !scan.problems.is_empty())
            .then(|| format!("{text:.200}: {delays:?} {:?}", scan.problems))
    };
    support::assert_none(&texts.iter().filter_map(failure).collect::<Vec<_>>());
}

#[test]
fn older_rust_is_read() {
    let texts = [
        "type A = Box<Fn(u8)>; fn b<F: Fn(u8)>(f: F, g: impl FnMut(), h: &dyn Fn()) {}",
        "fn b<'a>(f: &FnMut() -> T, g: &'a mut ::std::ops::FnOnce(), h: &'a (Fn() + Send)) {}",
        "struct B<'a>(Box<for<'b> Fn(&'b u8) -> Box<Fn()> + Send>, Ref<'a, Fn()>); enum C { A, Fn(u8) }",
        "type A = Fn(); impl B for FnMut(u8) {}",
        "trait A { fn b<F: Fn(u8)>(&self, u8, &a::B, Map<u8, u8>, named: ::c::D) -> u8; }",
        "fn async(dyn: u8, try: u8) { let await = dyn + try; if async { a.dyn(); } }",
        "async fn b(f: Box<Fn()>) { async move { c().await }; async { try!(d) }; }",
    ];
    assert_read("tests/a.rs", RUST_TEST, &texts);
}

#[test]
fn go_groups_on_one_line_are_read() {
    let texts = [
        "package a\nimport (\"testing\"; \"time\")",
        "// é import (\"b\")\npackage a; import (\"testing\" /* é */); import (\n\"time\")",
        "package a\nimport (`time`)\nimport (\"testing\")\nvar (a = f(\"b\")); const (c = 1); type (D int)",
    ];
    assert_read("a_test.go", GO_TEST, &texts);
}

#[test]
fn a_script_may_be_a_module_or_hold_jsx() {
    let texts =
        ["for await (const a of b) {}", "await [a]; await !b;", "if (a) return;", "new.target;"];
    assert_read("tests/a.test.ts", JS_TEST, &texts);
    assert_read("tests/a.test.js", JS_TEST, &texts);
    assert_read("tests/a.test.js", JS_TEST, &["const a = <b c={1}>d</b>;"]);
}

#[test]
fn text_and_patterns_do_not_count_as_nesting() {
    let lines =
        ["f(() => { g(<p>it's</p>); h('a'); });\n", "f(<p>:( ((((</p>);\n", "f(/[(((({]/);\n"];
    let texts = lines.map(|it| it.repeat(2_500));
    assert_read("tests/a.test.tsx", JS_TEST, &texts.each_ref().map(String::as_str));
}

#[test]
fn flow_is_read() {
    let texts = [
        "function a(b: number): string {}",
        "// @flow\nfunction a(b: ?number, c?: ?() => void, d: {| +e: 1, ... |}): ?Q {}",
        "/**\n * @flow strict\n */\nimport typeof B from 'b';\nopaque type C: string = string;",
        "// @flow\nexport type A = {\n  ...B,\n  [string]: é => void,\n};\nconst c = <p>{d}</p>;",
        "// @flow\nconst a = (b: C), d = (e.f(): G), h = ({}: I);",
        "// @flow\nconst a = ((b: any): Map<C, D>); class E<+T: F = G> { +h: T; }",
        "'use strict';\n// @flow\nconst same = <T>(a: T): T => a;",
    ];
    assert_read("tests/a.test.js", JS_TEST, &texts);
}

#[test]
fn unreadable_flow_is_a_problem_only_where_tests_may_be() {
    let unreadable = "// @flow\nexport component Nap(ms: number) {}\n";
    let test =
        "import { nap } from '../src/latest';\ntest('a', () => { expect(nap(1).b).toBe(1); });";
    let problems = |files: &[(&str, &str)]| scan(files).problems.len();
    assert_eq!(problems(&[("src/latest.js", unreadable), ("tests/a.test.js", test)]), 0);
    assert_eq!(problems(&[("src/latest.js", &unreadable[8..]), ("tests/a.test.js", test)]), 1);
    assert_eq!(problems(&[("src/a.spec.js", &format!("{unreadable}{JS_TEST}"))]), 1);
    assert_eq!(problems(&[("tests/help.js", unreadable)]), 1);
}

#[test]
fn mistakes_are_still_problems() {
    let files = [
        ("tests/a.rs", "fn a(u8) { let b: Box<Fn()>; }"),
        ("a_test.go", "package a\nimport (\"b\")\nfunc {"),
        ("tests/a.test.cjs", "for await (const a of b) {"),
    ];
    files.iter().for_each(|it| assert_eq!(scan(&[MANIFEST, *it]).problems.len(), 1, "{it:?}"));
}

fn extents(path: &str, text: &str) -> flakeratchet::Extents {
    let language = Language::of(path).expect("a source file");
    flakeratchet::extents(path, language, text).expect("valid source")
}

/// Each statement calls `here`, and takes the place of the `@` in the frame.
#[track_caller]
fn assert_statements(path: &str, frame: &str, statements: &[&str]) {
    for statement in statements {
        let text = frame.replace('@', statement);
        let calls = extents(path, &text).calls;
        let found = calls.into_iter().find(|(name, _)| name == "here").map(|(_, at)| &text[at]);
        assert_eq!(found, Some(*statement), "in {text}");
    }
}

#[test]
fn a_typescript_statement_has_all_its_tokens() {
    let statements = [
        "await (here(1) as A);",
        "const a = 1, b = here();",
        "export const a = here()",
        "export default here();",
        "again: while (here()) {}",
        "@a() export class A extends here() {}",
    ];
    assert_statements("a.ts", "é(); /* a */ @ // b\nc();", &statements);
    assert_statements("a.tsx", "f(<a b={() => { if (c) @ }} />);", &["return here();"]);
}

#[test]
fn a_rust_statement_has_all_its_tokens() {
    let statements = [
        "#[cfg(unix)] let mut a = &here() as u8;",
        "(here()).await?;",
        "'a: while here() {}",
        "match here() { _ => {} }",
        "assert!(here());",
        "pub(crate) static A: u8 = here();",
    ];
    let frames = [
        "fn a() { é();; /* b */ @ // c\n d() }",
        "#[test] fn a() { é(); @ d() }",
        "fn a(b: Box<Fn()>) { select! { c = d => { @ } } }",
    ];
    frames.iter().for_each(|frame| assert_statements("a.rs", frame, &statements));
    assert_statements("a.rs", "macro_rules! a { () => { b(); @ } }", &["$crate::here();"]);
    assert_statements("a.rs", "impl A { fn b() { c(); @ } }", &["&here()"]);
}

#[test]
fn a_go_statement_has_all_its_tokens() {
    let statements = [
        "defer here()",
        "go here(func() {\n})",
        "var a, b = here().(C), 1",
        "a[here()]++;",
        "if a := here(); a {\n} else {\n}",
        "<-(here())",
        "a = new(here() + 1)",
    ];
    assert_statements("a.go", "package a\nfunc b() {\né(); /* c */ @ // d\ne()\n}", &statements);
    assert_statements("a.go", "package a\nfunc b() { switch { case c:\n@\n} }", &statements);
}

#[test]
fn statements_and_functions_are_listed_in_order() {
    let text = "use a;\n#[inline]\npub fn b() { c(); || d }\nimpl E { pub fn f() {} }";
    let found = extents("a.rs", text);
    let statements: Vec<_> = found.statements.into_iter().map(|it| &text[it]).collect();
    let b = "#[inline]\npub fn b() { c(); || d }";
    assert_eq!(
        statements,
        ["use a;", b, "c();", "|| d", "impl E { pub fn f() {} }", "pub fn f() {}"]
    );
    let functions: Vec<_> = found.functions.into_iter().map(|it| &text[it]).collect();
    assert_eq!(functions, ["fn b() { c(); || d }", "|| d", "fn f() {}"]);
}

/// Each import is given with its names, as `local=entry` joined by `|`.
#[track_caller]
fn assert_imports(path: &str, before: &str, imports: &[(&str, &str)]) {
    let lines: Vec<_> = imports.iter().map(|(statement, _)| *statement).collect();
    let text = format!("{before}\n{} // end\n", lines.join("\n"));
    let found = extents(path, &text).imports;
    assert_eq!(found.len(), imports.len());
    for (import, expected) in found.into_iter().zip(imports) {
        let names = import.names.into_iter().map(|(local, at)| format!("{local}={}", &text[at]));
        assert_eq!((&text[import.statement], &*names.collect::<Vec<_>>().join("|")), *expected);
    }
}

#[test]
fn imports_and_their_names_are_exact() {
    let typescript = [
        ("import a, { b as c, type D } from 'e';", "a=a|c=b as c|D=type D"),
        ("import * as f from 'g'", "f=* as f"),
        ("import 'h';", ""),
        ("import i = require('j');", "i=i"),
        ("const { k: l, m, ...n } = require('o').p;", "l=k: l|m=m|n=...n"),
    ];
    assert_imports("a.ts", "const é = 1;", &typescript);
    let rust = [
        ("#[cfg(test)] pub use a::{self, b::C as D, e::{f, *}};", "a=self|D=b::C as D|f=f|*=*"),
        ("use g::h;", "h=g::h"),
    ];
    assert_imports("a.rs", "fn é() {}", &rust);
    let go =
        [("import (\"a/b\"; c \"d\")", "b=\"a/b\"|c=c \"d\""), ("import . \"e\";", "*=. \"e\"")];
    assert_imports("a.go", "package é", &go);
}
