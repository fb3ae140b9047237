use std::path::Path;

use super::Adapter;

fn detect(command: &str, shuffle: bool) -> anyhow::Result<Adapter> {
    Adapter::detect(
        &shlex::split(command).expect("balanced quotes"),
        shuffle,
        Path::new("/nowhere"),
    )
}

/// A folder with a `package.json` for each of some packages, given by its folder and its scripts.
fn packages(all: &[(&str, serde_json::Value)]) -> anyhow::Result<tempfile::TempDir> {
    let top = tempfile::tempdir()?;
    for (folder, scripts) in all {
        let manifest = serde_json::json!({ "name": format!("@shop/{folder}"), "scripts": scripts });
        std::fs::create_dir_all(top.path().join(folder))?;
        std::fs::write(top.path().join(folder).join("package.json"), manifest.to_string())?;
    }
    Ok(top)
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
        ("vitest watch --sequence.seed 3", "vitest run --sequence.shuffle --sequence.seed=7"),
        ("jest --watchAll --randomize --seed=3", "jest --randomize --seed=7"),
        ("go test -shuffle on ./...", "go test -shuffle=7 ./..."),
        ("gotestsum", "go test -shuffle=7 ./..."),
        (
            "gotestsum -f dots --rerun-fails --packages './a ./b' -- -race",
            "go test -shuffle=7 -race ./a ./b",
        ),
        ("env A=1 go run gotest.tools/gotestsum@v1 ./a", "env A=1 go test -shuffle=7 ./a"),
        ("deno test a -- b", "deno test a --shuffle=7 -- b"),
        ("go test -C a ./...", "go test -C a -shuffle=7 ./..."),
        ("make OUT={junit} SEED={seed}", "make OUT=junit.xml SEED=7"),
    ] {
        assert_eq!(detect(command, true).expect(command).repeat(Some(7)), repeat);
    }
}

#[test]
fn errors_say_what_to_do() {
    for (command, shuffle, advice) in [
        ("cargo +nightly test", true, "Remove --shuffle"),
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
    let folder = tempfile::tempdir()?;
    let invocation = detect("mocha -R dot a.js --reporter=tap", false)?.invocation(
        folder.path(),
        folder.path(),
        None,
    )?;
    assert_eq!(invocation.command[..3], ["mocha", "a.js", "--no-watch"]);
    assert_eq!(invocation.command.len(), 4);
    Ok(())
}

#[test]
fn a_script_is_followed_to_its_runner() -> anyhow::Result<()> {
    let scripts = serde_json::json!({
        "test": "tsc && npm run -s test:unit -- --bail 2>&1",
        "test:unit": "TZ=UTC jest \"$DIR\"",
        "test:web": "cd web && vitest",
        "all": "run-s test:*",
        "jest": "cross-env CI=1 jest",
        "covered": "c8 yarn test:unit",
        "circle": "npm run circle",
        "lint": "eslint .",
    });
    let top =
        packages(&[("", scripts), ("till", serde_json::json!({ "test": "node --test *.js" }))])?;
    let detect =
        |command: &str| Adapter::detect(&shlex::split(command).expect("words"), false, top.path());
    for (command, runner) in [
        ("npm test", r#"npx -c 'env TZ=UTC jest "$DIR" --bail'"#),
        ("pnpm test:web 'a b'", "(cd web && npx vitest 'a b')"),
        ("bun run all", r#"npx -c 'env TZ=UTC jest "$DIR"' && (cd web && npx vitest)"#),
        ("yarn jest", "npx -c 'cross-env CI=1 jest'"),
        ("node --run covered", r#"npx -c 'c8 env TZ=UTC jest "$DIR"'"#),
        ("npm t -w till", "(cd till && node --test *.js)"),
        ("pnpm --filter @shop/till test", "(cd till && node --test *.js)"),
        ("bun test", "bun test"),
    ] {
        assert_eq!(detect(command)?.repeat(None), runner);
    }
    for (command, advice) in [
        ("npm run lint", "runs `eslint .`"),
        ("npm run circle", "in a circle"),
        ("pnpm -r test", "Name one package"),
        ("npm test -w door", "no package is named `door`"),
    ] {
        let error = detect(command).expect_err(command).to_string();
        assert!(error.contains(advice), "{error}");
    }
    Ok(())
}
