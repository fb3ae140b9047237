// Drives the launcher with a shell script in place of the binary.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const NAME = `@flakeratchet/${process.platform}-${process.arch}`;
const scratch = fs.mkdtempSync(join(tmpdir(), "flakeratchet-"));
after(() => fs.rmSync(scratch, { recursive: true }));

/**
 * @param {{ script?: string, version?: string, mode?: number, supported?: boolean }} options
 * @returns {string} The launcher's path. Without `script`, the platform's package is left out.
 */
function install({ script, version = "1.0.0", mode = 0o755, supported = true }) {
  const root = fs.mkdtempSync(join(scratch, "install-"));
  const launcher = join(root, "launcher.cjs");
  fs.copyFileSync(new URL("launcher.cjs", import.meta.url), launcher);
  const manifest = { version: "1.0.0", optionalDependencies: supported ? { [NAME]: "1.0.0" } : {} };
  fs.writeFileSync(join(root, "package.json"), JSON.stringify(manifest));
  if (script !== undefined) {
    const folder = join(root, "node_modules", NAME);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, "package.json"), JSON.stringify({ version }));
    fs.writeFileSync(join(folder, "flakeratchet"), `#!/bin/sh\n${script}\n`, { mode });
  }
  return launcher;
}

/**
 * @param {string} launcher
 * @param {string[]} args
 */
function run(launcher, ...args) {
  return spawnSync(process.execPath, [launcher, ...args], { encoding: "utf8", input: "in" });
}

test("keeps arguments, streams and the exit code", () => {
  const launcher = install({ script: 'cat; echo "$2" >&2; exit "$1"' });
  for (const code of [0, 1, 2]) {
    const { status, stdout, stderr } = run(launcher, String(code), "a *b");
    assert.deepEqual([status, stdout, stderr], [code, "in", "a *b\n"]);
  }
});

test("dies of the signal that ended the binary", () => {
  assert.equal(run(install({ script: "kill -TERM $$" })).signal, "SIGTERM");
});

test("reports a signal that Node ignores as an exit code", () => {
  assert.equal(run(install({ script: "kill -PIPE $$" })).status, 141);
});

test("forwards a signal and waits for the binary", async () => {
  const launcher = install({ script: "trap 'exit 7' TERM; echo ready; read -r line" });
  const child = spawn(process.execPath, [launcher]);
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [7, null]);
});

for (const { name, options, says } of [
  { name: "a missing package", options: {}, says: /--include=optional/ },
  { name: "an unsupported platform", options: { supported: false }, says: /cargo install/ },
  { name: "mixed versions", options: { script: "", version: "0.9.0" }, says: /same version/ },
  { name: "a binary that cannot run", options: { script: "", mode: 0o644 }, says: /EACCES/ },
]) {
  test(`exits 2 and explains ${name}`, () => {
    const { status, stderr } = run(install(options));
    assert.equal(status, 2);
    assert.match(stderr, says);
  });
}
