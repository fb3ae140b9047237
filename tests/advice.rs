//! Advice names only what the file can reach and use.

mod support;

use support::Project;

const BET: &str = "sleep-before-assert";

/// The remedy of a rule's only finding in the first file.
#[track_caller]
fn help(rule: &str, files: &[(&str, &str)]) -> String {
    let mut project = Project::default();
    files.iter().for_each(|(path, text)| project.insert(path, text));
    let scan = project.scan();
    assert_eq!(scan.problems, []);
    let mut found = scan.findings_in(files[0].0).iter().filter(|it| it.rule == rule);
    let help = found.next().expect("a finding").help.clone();
    assert_eq!(found.next(), None);
    help
}

#[track_caller]
fn assert_says(help: &str, words: &str) {
    assert!(help.contains(words), "`{words}` is not in: {help}");
}

fn script(imports: &str, check: &str) -> String {
    format!(
        "{imports}
test('heats', async () => {{
  const kiln = start();
  await new Promise((go) => setTimeout(go, 30));
  {check};
}});"
    )
}

const VITEST: &str = "import { expect, test } from 'vitest';";
const SYNC_CHECK: &str = "expect(kiln.state).toBe('hot')";
const ASYNC_CHECK: &str = "expect(await kiln.state()).toBe('hot')";

fn script_poller(name: &str, call: &str) -> String {
    format!(
        "export async function {name}(holds, label = '') {{
  const end = Date.now() + 900;
  while (!({call})) {{
    if (Date.now() > end) throw new Error(label);
    await new Promise((go) => setTimeout(go, 5));
  }}
}}"
    )
}

#[test]
fn a_runners_wait_comes_with_its_import() {
    let advice = help(BET, &[("tests/a.test.ts", &script(VITEST, SYNC_CHECK))]);
    assert_says(&advice, "`await vi.waitFor(() => expect(…))`, with `import { vi } from 'vitest'`");
}

#[test]
fn a_configuration_that_was_left_behind_does_not_hide_the_runner() {
    let (test, mocha) = (script("", SYNC_CHECK), (".mocharc.json", "{}"));
    let with =
        |manifest| help(BET, &[("tests/a.test.ts", &test), ("package.json", manifest), mocha]);
    assert_says(&with(r#"{ "devDependencies": { "vitest": "4" } }"#), "vi.waitFor");
    assert_says(&with(r#"{ "devDependencies": { "vitest": "4", "mocha": "12" } }"#), "`waitUntil`");
}

#[test]
fn a_projects_poller_is_found_without_configuration() {
    let test = script(VITEST, SYNC_CHECK);
    let poller = script_poller("waitUntil", "holds()");
    let advice = help(BET, &[("tests/unit/a.test.ts", &test), ("tests/utils/wait.ts", &poller)]);
    assert_says(
        &advice,
        "`await waitUntil(() => …)`, with `import { waitUntil } from '../utils/wait'`",
    );
}

#[test]
fn an_async_condition_needs_a_poller_that_awaits_it() {
    let test = script(VITEST, ASYNC_CHECK);
    let with = |call| {
        help(BET, &[("tests/a.test.ts", &test), ("tests/wait.ts", &script_poller("until", call))])
    };
    assert_says(&with("holds()"), "vi.waitFor(async () =>");
    assert_says(&with("await holds()"), "`await until(async () => …)`");
}

#[test]
fn a_poller_for_one_job_or_another_package_is_not_offered() {
    let test = script(VITEST, SYNC_CHECK);
    let special = script_poller("waitForLeader", "holds()");
    assert_says(
        &help(BET, &[("tests/a.test.ts", &test), ("tests/wait.ts", &special)]),
        "vi.waitFor",
    );
    let general = script_poller("waitUntil", "holds()");
    let files =
        [("a/tests/a.test.ts", &*test), ("a/package.json", "{}"), ("tests/wait.ts", &general)];
    assert_says(&help(BET, &files), "vi.waitFor");
}

#[test]
fn a_commonjs_file_is_told_to_require() {
    let test = script("const { expect } = require('chai');", SYNC_CHECK);
    let poller =
        script_poller("until", "holds()").replace("export ", "") + "\nmodule.exports = { until };";
    let advice = help(BET, &[("test/a.test.js", &test), ("test/wait.js", &poller)]);
    assert_says(&advice, "`const { until } = require('./wait.js')`");
}

const NAP: &str = "const nap = (ms) => new Promise((go) => setTimeout(go, ms));";

#[test]
fn nodes_sleep_is_offered_only_to_a_file_that_runs_on_node() {
    let with = |imports: &str| {
        help(
            "redeclared-sleep",
            &[("tests/a.test.ts", &format!("{VITEST}{imports}\n{NAP}\ntest('a', () => nap(5));"))],
        )
    };
    assert_says(&with(""), "keep one copy in a shared test module");
    assert_says(&with("import fs from 'node:fs';"), "node:timers/promises");
}

#[test]
fn a_shared_sleep_comes_before_nodes() {
    let test = format!("{VITEST}import fs from 'node:fs';\n{NAP}\ntest('a', () => nap(5));");
    let shared = format!("export {}", NAP.replace("nap", "sleep"));
    let advice =
        help("redeclared-sleep", &[("tests/a.test.ts", &test), ("tests/helpers.ts", &shared)]);
    assert_says(&advice, "`import { sleep } from './helpers'`");
}

#[test]
fn a_window_or_an_expiry_is_never_told_to_poll() {
    let window = script(VITEST, "expect(kiln.onFire).not.toHaveBeenCalled()");
    let advice = help("unlabelled-wait", &[("tests/a.test.ts", &window)]);
    assert_says(
        &advice,
        "what must not happen meanwhile, or use a fake clock: `vi.useFakeTimers()`",
    );
    let expiry = script(VITEST, "expect(kiln.get('pot')).toBeUndefined()")
        .replace("start()", "open({ ttl: 10 })");
    let advice = help("unlabelled-wait", &[("tests/a.test.ts", &expiry)]);
    assert_says(&advice, "which time must pass, or use a fake clock");
}

const CARGO: (&str, &str) = ("Cargo.toml", "[package]\nname = 'kiln'\nversion = '0.1.0'\n");
const BLOCKING_TEST: &str = "#[test]
fn heats() {
    let kiln = start();
    std::thread::sleep(std::time::Duration::from_millis(30));
    assert_eq!(kiln.state(), 2);
}";
const BLOCKING_POLLER: &str = "pub fn wait_until(label: &str, holds: impl Fn() -> bool) {
    let end = std::time::Instant::now() + std::time::Duration::from_secs(1);
    while !holds() {
        assert!(std::time::Instant::now() < end, \"{label}\");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}";
const WITH_POLLER: [(&str, &str); 3] = [
    CARGO,
    ("src/lib.rs", "mod fire;\n#[cfg(test)]\nmod testing;"),
    ("src/testing.rs", BLOCKING_POLLER),
];

#[test]
fn a_cfg_test_helper_is_for_unit_tests_alone() {
    let unit = format!("#[cfg(test)]\nmod tests {{\n{BLOCKING_TEST}\n}}");
    let advice = help(BET, &[&[("src/fire.rs", &*unit)], &WITH_POLLER[..]].concat());
    assert_says(&advice, "`crate::testing::wait_until(label, || …)`");
    let advice = help(BET, &[&[("tests/fire.rs", BLOCKING_TEST)], &WITH_POLLER[..]].concat());
    assert_says(&advice, "to a module that this test binary shares");
}

#[test]
fn a_private_helper_is_not_offered() {
    let test = format!("mod common;\n{BLOCKING_TEST}");
    let with = |poller: &str| {
        help(BET, &[("tests/fire.rs", &test), CARGO, ("tests/common/mod.rs", poller)])
    };
    assert_says(&with(BLOCKING_POLLER), "`crate::common::wait_until(");
    assert_says(&with(&BLOCKING_POLLER.replace("pub ", "")), "copied from");
}

#[test]
fn an_async_test_is_not_told_to_block() {
    let test = BLOCKING_TEST.replace("#[test]\nfn", "mod common;\n#[tokio::test]\nasync fn");
    let test =
        test.replace("std::thread::sleep", "tokio::time::sleep").replace("(30));", "(30)).await;");
    let advice =
        help(BET, &[("tests/fire.rs", &test), CARGO, ("tests/common/mod.rs", BLOCKING_POLLER)]);
    assert_says(&advice, "`tokio::time::timeout(std::time::Duration::from_secs(5), async {");
}

fn go_test(body: &str) -> String {
    format!(
        "package kiln\n\nimport (\n\t\"os\"\n\t\"testing\"\n\t\"time\"\n)\n\nfunc TestHeats(tt *testing.T) {{\n{body}\n}}\n"
    )
}

const GO_BET: &str = "k := Start()\ntime.Sleep(time.Second)\nif k.State() != 2 {\ntt.Fatal()\n}";
const GO_MOD: &str = "module example.com/kiln\n\ngo 1.22\n";

#[test]
fn testify_is_offered_only_to_a_module_that_has_it() {
    let with = |require: &str| {
        help(BET, &[("a_test.go", &go_test(GO_BET)), ("go.mod", &format!("{GO_MOD}{require}\n"))])
    };
    assert_says(&with(""), "`waitUntil`, copied from");
    assert_says(&with("require github.com/stretchr/testify v1.9.0 // indirect"), "copied from");
    let advice = with("require github.com/stretchr/testify v1.9.0");
    assert_says(&advice, "`require.Eventually(tt, ");
    assert_says(&advice, "with `import \"github.com/stretchr/testify/require\"`");
}

#[test]
fn a_go_poller_is_offered_within_its_package() {
    let poller = "package kiln

import (\"testing\"; \"time\")

func waitFor(t *testing.T, within time.Duration, try func() error) {
	for end := time.Now().Add(within); time.Now().Before(end); time.Sleep(time.Millisecond) {
		if try() == nil {
			return
		}
	}
	t.Fatal(\"late\")
}";
    let with = |poller: &str| {
        help(BET, &[("a_test.go", &go_test(GO_BET)), ("go.mod", GO_MOD), ("b_test.go", poller)])
    };
    assert_says(&with(poller), "`waitFor(tt, within, func() error { … })`, from b_test.go");
    assert_says(&with(&poller.replace("package kiln", "package kiln_test")), "copied from");
    assert_says(&with(&format!("//go:build slow\n\n{poller}")), "copied from");
}

#[test]
fn setenv_and_chdir_are_offered_only_where_they_work() {
    let with =
        |body| help("unrestored-state", &[("a_test.go", &go_test(body)), ("go.mod", GO_MOD)]);
    assert_says(&with("os.Setenv(\"FUEL\", \"gas\")"), "use `tt.Setenv`");
    assert_says(&with("tt.Parallel()\nos.Setenv(\"FUEL\", \"gas\")"), "pass the value in");
    assert_says(&with("os.Chdir(\"yard\")"), "restore it with `defer`");
}

#[test]
fn a_wrapper_whose_type_refuses_a_promise_is_not_given_one() {
    let imports = format!(
        "{VITEST}import {{ until }} from './wait';
const waitFor = (holds: () => boolean) => until(holds);
test('cools', () => waitFor(() => true));"
    );
    let (test, poller) = (script(&imports, ASYNC_CHECK), script_poller("until", "await holds()"));
    let advice = help(BET, &[("tests/a.test.ts", &test), ("tests/wait.ts", &poller)]);
    assert_says(&advice, "`await until(async () => …)`");
}

#[test]
fn a_long_pause_needs_a_longer_budget() {
    let with = |ms| help(BET, &[("a.test.ts", &script(VITEST, SYNC_CHECK).replace("30", ms))]);
    assert_says(&with("2000"), "; allow it well over 2 s");
    assert!(!with("200").contains("allow"));
}

#[test]
fn a_go_support_package_cannot_call_into_its_test_files() {
    let helper = go_test(GO_BET).replace("TestHeats", "Heat");
    assert_says(
        &help(BET, &[("testutil/heat.go", &helper), ("go.mod", GO_MOD)]),
        "to this package",
    );
}
