use std::path::Path;

use super::Adapter;

fn detect(command: &str, shuffle: bool) -> anyhow::Result<Adapter> {
    Adapter::detect(&shlex::split(command).expect("balanced quotes"), shuffle)
}

#[test]
fn flags_go_where_the_runner_reads_them() {
    for (command, repeat) in [
        ("bun test 'a b'", "bun test 'a b' --randomize --seed=7"),
        ("bunx --bun vitest@3 run", "bunx --bun vitest@3 run --sequence.shuffle --sequence.seed=7"),
        (
            "pnpm --filter mocha exec jest -- a",
            "pnpm --filter mocha exec jest --randomize --seed=7 -- a",
        ),
        ("npm exec jest -- -i", "npm exec -- jest -i --randomize --seed=7"),
        ("npm exec playwright test", "npm exec -- playwright test --shuffle=7"),
        (
            "env A=1 node --test a.js",
            "env A=1 node --test-randomize --test-random-seed=7 --test a.js",
        ),
        ("deno test a -- b", "deno test a --shuffle=7 -- b"),
        ("go test -C a ./...", "go test -C a -shuffle=7 ./..."),
        ("make OUT={junit} SEED={seed}", "make OUT=junit.xml SEED=7"),
    ] {
        assert_eq!(detect(command, true).expect(command).repeat(7), repeat);
    }
}

#[test]
fn errors_say_what_to_do() {
    for (command, shuffle, advice) in [
        ("cargo +nightly test", false, "cargo nextest run"),
        ("npm test", false, "{junit}"),
        ("echo jest", false, "{junit}"),
        ("npx mocha", true, "Remove --shuffle"),
        ("make {junit}", true, "{seed}"),
    ] {
        let error = detect(command, shuffle).expect_err(command).to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_given_reporter_is_replaced() -> anyhow::Result<()> {
    let invocation =
        detect("mocha -R dot a.js --reporter=tap", false)?.invocation(Path::new("/run"), None)?;
    assert_eq!(invocation.command[..3], ["mocha", "a.js", "--reporter=xunit"]);
    Ok(())
}
