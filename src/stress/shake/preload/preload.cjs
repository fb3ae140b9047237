// Loaded into every Node.js process of a shaken run.
const { syncBuiltinESMExports } = require("node:module");
const { mochaHooks, running, watchContexts, watchNodeTests } = require("./running.cjs");
const { clearTimeout, log, now, scope, setTimeout, settings } = require("./schedule.cjs");
const { inProject } = require("./sites.cjs");

/** A file of node:test is ended once no test or hook has started for so many times its plain life, and this. */
const [TIMES_LIFE, GRACE_MS] = [3, 3000];

require("./sockets.cjs").install();
require("./operations.cjs").install();

watchContexts(({ Math }) => {
  const { random } = Math;
  Math.random = () => (scope()?.random ?? random)();
});

// That runner has no time-out of its own, and a failed test that leaves a server open keeps its process alive.
/** @type {NodeJS.Timeout | undefined} */
let watchdog;
watchNodeTests(({ file }) => {
  scope();
  const lifeMs = settings.lifetimes[inProject(file)];
  clearTimeout(watchdog);
  if (lifeMs) watchdog = setTimeout(() => process.exit(), TIMES_LIFE * lifeMs + GRACE_MS).unref();
});

process.on("exit", () => {
  const test = running();
  if (test) log({ life: [inProject(test.file), now()] });
});

syncBuiltinESMExports();
module.exports = { mochaHooks: mochaHooks(scope) };
