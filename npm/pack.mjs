// Writes one npm tarball, with the version and description in Cargo.toml.
import { execSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Node's `platform-arch`. The Linux binaries are static, so they name no libc. */
const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];

const USAGE = `usage: node npm/pack.mjs FOLDER                  the launcher's package
       node npm/pack.mjs FOLDER PLATFORM BINARY  one of ${PLATFORMS.join(", ")}`;

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** @typedef {{ version: string, description: string, keywords: string[] }} Crate */
/** @typedef {{ from: string, to: string, mode: number }} PackedFile */
/** @typedef {{ manifest: Record<string, unknown>, files: PackedFile[] }} Package */

/** @returns {Crate} */
function readCrate() {
  const command = "cargo metadata --no-deps --format-version 1";
  return JSON.parse(execSync(command, { cwd: ROOT, encoding: "utf8" })).packages[0];
}

/**
 * @param {Crate} crate
 * @returns {Package}
 */
function launcherPackage({ version, description, keywords }) {
  return {
    manifest: {
      name: "flakeratchet",
      version,
      description,
      keywords,
      bin: { flakeratchet: "launcher.cjs" },
      engines: { node: ">=18" },
      optionalDependencies: Object.fromEntries(
        PLATFORMS.map((platform) => [`@flakeratchet/${platform}`, version]),
      ),
    },
    files: [
      { from: join(ROOT, "npm", "launcher.cjs"), to: "launcher.cjs", mode: 0o755 },
      { from: join(ROOT, "README.md"), to: "README.md", mode: 0o644 },
    ],
  };
}

/**
 * @param {Crate} crate
 * @param {string} platform
 * @param {string} binary
 * @returns {Package}
 */
function binaryPackage({ version }, platform, binary) {
  const [os, cpu] = platform.split("-");
  return {
    manifest: {
      name: `@flakeratchet/${platform}`,
      version,
      description: `The flakeratchet binary for ${platform}`,
      os: [os],
      cpu: [cpu],
      // Yarn would otherwise keep the binary in a zip file, where it cannot be run.
      preferUnplugged: true,
    },
    files: [{ from: binary, to: os === "win32" ? "flakeratchet.exe" : "flakeratchet", mode: 0o755 }],
  };
}

/**
 * @param {Package} contents
 * @param {string} folder
 */
function pack({ manifest, files }, folder) {
  const stage = fs.mkdtempSync(join(tmpdir(), "flakeratchet-"));
  try {
    fs.writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    for (const { from, to, mode } of files) {
      fs.copyFileSync(from, join(stage, to));
      fs.chmodSync(join(stage, to), mode);
    }
    const tarball = execSync("npm pack --loglevel=error", { cwd: stage, encoding: "utf8" }).trim();
    fs.mkdirSync(folder, { recursive: true });
    fs.copyFileSync(join(stage, tarball), join(folder, tarball));
    console.log(join(folder, tarball));
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

const args = process.argv.slice(2);
const [folder, platform, binary] = args;
if (args.length === 1) {
  pack(launcherPackage(readCrate()), folder);
} else if (args.length === 3 && PLATFORMS.includes(platform)) {
  pack(binaryPackage(readCrate(), platform, binary), folder);
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
