#!/usr/bin/env node
// Runs the binary from this platform's package, and ends the way that it ended.
"use strict";

const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { constants } = require("node:os");
const { dirname, join } = require("node:path");

/** @typedef {{ version: string, optionalDependencies?: Record<string, string> }} Manifest */

/** flakeratchet's exit code for "the result cannot be trusted"; 1 would mean a failed gate. */
const UNTRUSTED = 2;

/** @type {NodeJS.Signals[]} */
const FORWARDED = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

/**
 * @param {string} problem
 * @param {string} help
 * @returns {never}
 */
function fail(problem, help) {
  console.error(`error: ${problem}\n  = help: ${help}`);
  process.exit(UNTRUSTED);
}

/**
 * @param {string} path
 * @returns {Manifest}
 */
function readManifest(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** @returns {string} The path of this platform's binary. */
function findBinary() {
  const { version, optionalDependencies = {} } = readManifest(join(__dirname, "package.json"));
  const platform = `${process.platform}-${process.arch}`;
  const name = `@flakeratchet/${platform}`;
  if (!(name in optionalDependencies)) {
    fail(
      `flakeratchet has no npm binary for ${platform}`,
      "build it from its source with `cargo install --locked --path .`",
    );
  }

  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    fail(
      `${name}, which holds the flakeratchet binary, is not installed`,
      "install again on this machine with `npm install --include=optional`; " +
        `if you installed from a tarball, add flakeratchet-${platform}-${version}.tgz`,
    );
  }

  const found = readManifest(manifest).version;
  if (found !== version) {
    fail(`flakeratchet is ${version}, but ${name} is ${found}`, "install both at the same version");
  }
  const file = process.platform === "win32" ? "flakeratchet.exe" : "flakeratchet";
  return join(dirname(manifest), file);
}

/** @param {string} binary */
function run(binary) {
  // Listen first, so that no signal can end the launcher and leave the binary running.
  for (const signal of FORWARDED) {
    process.on(signal, () => child.kill(signal));
  }
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });

  child.on("error", (error) => {
    fail(`cannot run the flakeratchet binary: ${error.message}`, "install flakeratchet again");
  });
  child.on("exit", (code, signal) => {
    if (signal === null) {
      process.exit(code ?? UNTRUSTED);
    }
    // Node survives some signals, such as SIGPIPE. Those end with a shell's code for them.
    process.exitCode = 128 + constants.signals[signal];
    process.removeAllListeners(signal);
    // Node answers SIGUSR1 by opening its debugger.
    if (signal !== "SIGUSR1") {
      process.kill(process.pid, signal);
    }
  });
}

run(findBinary());
