//! Which tests an edit is taken to change, for `stress --changed`.

mod support;

use flakeratchet::scan::{edited_tests, test_sources};
use support::Project;

/// Each edit is a text, what it becomes, and the tests that it changes.
fn check(files: &[(&str, &str)], edits: &[(&str, &str, &[&str])]) {
    for (from, to, expected) in edits {
        let (mut base, mut now, mut edited) = (Project::default(), Project::default(), Vec::new());
        for (path, text) in files {
            base.insert(path, text);
            now.insert(path, &text.replace(from, to));
            edited.extend(text.contains(from).then(|| (*path).to_owned()));
        }
        assert!(!edited.is_empty(), "no file has {from}");
        let (config, scan) = (now.config(), now.scan());
        let places = edited_tests(&now, &base, &config, &scan, &edited);
        let sources = test_sources(&now, &config, &scan);
        let changed = sources.iter().filter(|it| places.contains(&it.place));
        let titles: Vec<_> = changed.map(|it| it.titles.last().expect("a title")).collect();
        assert_eq!(titles, *expected, "{from} -> {to}");
    }
}

#[test]
fn in_typescript() {
    let tests = "import { beforeEach, describe, expect, test, vi } from 'vitest';
import { Till } from '../src/till';
import { FakeBank, fill } from './helpers';
vi.mock('printer');
const FLOAT = 100;
describe('an open till', () => {
  let till;
  beforeEach(() => { till = new Till(1); });
  test('counts', () => { expect(till.sum).toBe(FLOAT); });
  test('fills', () => { fill(till); });
});
for (const bank of ['north']) test('pays', () => { new Till(new FakeBank(bank)); });
test.skip('prints', () => { print(3); });
";
    let helpers = "const COINS = 5;
export function fill(till) { till.add(COINS); }
export class FakeBank { take() { return 'taken'; } }
export function unused() { return 9; }
";
    let product = "export class Till { sum = 0; }";
    check(
        &[("src/till.ts", product), ("tests/helpers.ts", helpers), ("tests/till.test.ts", tests)],
        &[
            (".toBe(", ".toEqual(", &["counts"]),
            ("FLOAT = 100", "FLOAT = 200", &["counts"]),
            ("Till(1)", "Till(2)", &["counts", "fills"]),
            ("COINS = 5", "COINS = 6", &["fills"]),
            ("'taken'", "'tak en'", &["pays"]),
            ("['north']", "['north', 'south']", &["pays"]),
            ("'printer'", "'drawer'", &["counts", "fills", "pays"]),
            ("test.skip(", "test(", &["prints"]),
            ("  test('fills'", "  test('empties', () => {});\n  test('fills'", &["empties"]),
            ("  test('fills', () => { fill(till); });\n", "", &[]),
            ("{ fill(till); }", "{\r\n  // With coins.\r\n  fill(till)\r\n}", &[]),
            ("FakeBank, fill }", "FakeBank, fill, unused }", &[]),
            ("return 9", "return 8", &[]),
            ("print(3)", "print(4)", &[]),
            ("sum = 0", "sum = 1", &[]),
        ],
    );
}

#[test]
fn in_rust() {
    let lib = "pub fn sum() -> u32 { 0 }
#[cfg(test)]
mod tests {
    struct Bank;
    impl crate::Pay for Bank { fn take(&self) -> u32 { 7 } }
    const FLOAT: u32 = 100;
    #[test]
    fn counts() { assert_eq!(super::sum(), FLOAT); }
    #[tokio::test]
    async fn pays() { crate::pay(Bank); }
}
";
    let door = "mod common;\n#[test]\nfn opens() { common::unlock(); }\n#[test]\nfn shuts() {}\n";
    check(
        &[
            ("Cargo.toml", "[package]\nname = 'till'\nedition = '2021'"),
            ("src/lib.rs", lib),
            ("tests/common/mod.rs", "pub fn unlock() { turn(1); }"),
            ("tests/door.rs", door),
        ],
        &[
            ("= 100", "= 200", &["counts"]),
            ("{ 7 }", "{ 8 }", &["pays"]),
            ("tokio::test]", "tokio::test(start_paused = true)]", &["pays"]),
            ("turn(1)", "turn(2)", &["opens"]),
            ("{ 0 }", "{ 1 }", &[]),
        ],
    );
}

#[test]
fn in_go() {
    let tests = r#"package till
import "testing"
func TestCounts(t *testing.T) {
	for _, it := range []int{1} { t.Run("one", func(t *testing.T) { fill(it) }) }
}
func TestPays(t *testing.T) { Pay(&bank{}) }
"#;
    let helpers = "package till
var coins = 5
type bank struct{}
func (b *bank) Take() int { return 7 }
func fill(n int) { Add(n * coins) }
";
    check(
        &[("go.mod", "module till"), ("helpers_test.go", helpers), ("till_test.go", tests)],
        &[
            ("int{1}", "int{1, 2}", &["TestCounts"]),
            ("coins = 5", "coins = 6", &["TestCounts"]),
            ("return 7", "return 8", &["TestPays"]),
        ],
    );
}
