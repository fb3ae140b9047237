// Which test is running, under each runner. In a process that runs none, nothing is made late.
const { AsyncResource } = require("node:async_hooks");
const vm = require("node:vm");
const wrap = require("./wrap.cjs");

/** The test that Mocha or node:test has last named. @type {(() => Running) | undefined} */
let named;
/** The newest global object, and that of the runner if a test has made one of its own since. @type {Inner[]} */
let globals = [];

/** @returns {Running | undefined} */
function running() {
  return named?.() ?? globals.map(within).find(Boolean) ?? underVitest(globalThis);
}

/** @param {Inner} global */
function within(global) {
  return underJest(global) ?? underVitest(global);
}

/** @param {Inner} global @returns {Running | undefined} */
function underVitest(global) {
  const { filepath, current, config } = global.__vitest_worker__ ?? {};
  if (!filepath) return undefined;
  const titles = [];
  for (let task = current?.type === "test" && current; task && !task.filepath; task = task.suite) {
    if (task.name) titles.unshift(task.name);
  }
  return { file: filepath, name: titles.join(" > "), capMs: current?.timeout ?? config?.testTimeout };
}

/** @param {Inner} global @returns {Running | undefined} */
function underJest(global) {
  const { testPath, currentTestName } = global[Symbol.for("$$jest-matchers-object")]?.state ?? {};
  if (!testPath) return undefined;
  const key = Object.getOwnPropertySymbols(global).find((it) => it.description === "JEST_STATE_SYMBOL");
  const { currentlyRunningTest: test, testTimeout } = (key && global[key]) ?? {};
  return { file: testPath, name: test ? currentTestName : "", capMs: test?.timeout ?? testTimeout };
}

/** @param {(global: typeof globalThis) => void} onGlobal Gets each global object that tests may run in. */
function watchContexts(onGlobal) {
  onGlobal(globalThis);
  wrap(vm, "createContext", (original, self, args) => {
    const context = Reflect.apply(original, self, args);
    const global = vm.runInContext("globalThis", context);
    onGlobal(global);
    globals = [global, globals.find(within)].filter(Boolean);
    return context;
  });
}

/** @param {(test: Running) => void} onStep Is told as each test or hook of node:test starts. */
function watchNodeTests(onStep) {
  /** @type {Parameters<typeof wrap>[2]} */
  const starting = (original, self, args) => {
    const kind = self.constructor.name;
    if ((kind === "Test" || kind === "TestHook") && "subtests" in self) {
      const titles = [];
      for (let test = self; kind === "Test" && test.parent; test = test.parent) titles.unshift(test.name);
      const own = { file: self.entryFile ?? process.argv[1], name: titles.join(" > "), capMs: self.timeout };
      const test = kind === "Test" ? own : (named?.() ?? own);
      named = () => test;
      onStep(test);
    }
    return Reflect.apply(original, self, args);
  };
  // A test starts through the first, or in newer releases through a method of its own that calls the second.
  for (const name of ["runInAsyncScope", "triggerAsyncId"]) wrap(AsyncResource.prototype, name, starting);
}

/** Mocha takes these from a file that it is told to require, in each worker too. @param {() => void} onTest */
function mochaHooks(onTest) {
  return {
    /** @this {Inner} */
    beforeEach() {
      const { currentTest } = this;
      named = () => ({ file: currentTest.file, name: currentTest.fullTitle(), capMs: currentTest.timeout() });
      onTest();
    },
  };
}

module.exports = { running, watchContexts, watchNodeTests, mochaHooks };
