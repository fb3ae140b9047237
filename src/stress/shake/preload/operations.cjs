// Work that other threads and processes do, and that may therefore end in any order.
const { ChildProcess } = require("node:child_process");
const dns = require("node:dns");
const fs = require("node:fs");
const { after, lateness, stall } = require("./schedule.cjs");
const { site } = require("./sites.cjs");
const { End } = require("./sockets.cjs");
const wrap = require("./wrap.cjs");

const READS = "access lstat open opendir read readFile readdir readlink realpath stat close".split(" ");
const WRITES = "appendFile copyFile cp link mkdir mkdtemp rename rm rmdir symlink truncate unlink write writeFile writev".split(" ");
const LOOKUPS = "lookup resolve resolve4 resolve6 resolveSrv resolveTxt reverse".split(" ");

/** @type {[object, Kind, string[]][]} */
const WITH_CALLBACKS = [
  [fs, "file", [...READS, ...WRITES]],
  [dns, "dns", LOOKUPS],
  [require("node:crypto"), "work", ["generateKeyPair", "pbkdf2", "randomBytes", "scrypt"]],
  [require("node:zlib"), "work", ["brotliCompress", "brotliDecompress", "deflate", "gunzip", "gzip", "inflate"]],
];

/** @param {Kind} kind @returns {Parameters<typeof wrap>[2]} */
function callingBackLate(kind) {
  return (original, self, args) => {
    const callback = args.at(-1);
    const from = typeof callback === "function" ? site() : undefined;
    const ms = lateness(kind, from);
    stall(from);
    const late = (/** @type {unknown[]} */ ...results) => after(ms, () => callback(...results));
    return Reflect.apply(original, self, ms > 0 ? [...args.slice(0, -1), late] : args);
  };
}

/** @param {Kind} kind @param {boolean} startsLate Its effect comes late too. @returns {Parameters<typeof wrap>[2]} */
function settlingLate(kind, startsLate) {
  return (original, self, args) => {
    const [from, start] = [site(), () => Reflect.apply(original, self, args)];
    const ms = lateness(kind, from);
    stall(from);
    if (ms === 0) return start();
    const pause = () => new Promise((resolve) => after(ms, () => resolve(undefined)));
    return startsLate ? pause().then(start) : start().finally(pause);
  };
}

/** @type {Parameters<typeof wrap>[2]} */
function spawning(original, child, args) {
  const [from, result] = [site(), Reflect.apply(original, child, args)];
  if (!from || !child._handle || !child.pid) return result;
  const [readMs, exitMs] = [lateness("read", from), lateness("exit", from)];
  for (const pipe of [child.stdout?._handle, child.stderr?._handle]) {
    if (pipe && readMs > 0) new End(pipe, from).hold(readMs);
  }
  wrap(child._handle, "onexit", (exited, self, given) => after(exitMs, () => Reflect.apply(exited, self, given)));
  stall(from);
  return result;
}

function install() {
  for (const [module, kind, names] of WITH_CALLBACKS) names.forEach((it) => wrap(module, it, callingBackLate(kind)));
  READS.forEach((it) => wrap(fs.promises, it, settlingLate("file", false)));
  WRITES.forEach((it) => wrap(fs.promises, it, settlingLate("file", true)));
  LOOKUPS.forEach((it) => wrap(dns.promises, it, settlingLate("dns", false)));
  wrap(ChildProcess.prototype, "spawn", spawning);
  const timers = [globalThis, require("node:timers"), require("node:timers/promises")];
  for (const owner of timers) {
    wrap(owner, "setTimeout", (original, self, args) => {
      stall(site());
      return Reflect.apply(original, self, args);
    });
  }
}

module.exports = { install };
