// Mocha's own reports leave out retries.
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

/** @typedef {{ file?: string, parent?: Test, fullTitle(): string, duration?: number }} Test */

module.exports = class Reporter {
  /** @param {import("node:events").EventEmitter} runner */
  constructor(runner) {
    /** @type {Case[]} */
    const cases = [];
    /** @type {Map<string, string>} */
    const retried = new Map();
    /** @param {Test} test @param {Case["status"]} status @param {string} [message] @param {string} [stack] */
    const note = (test, status, message, stack) => {
      const name = test.fullTitle();
      cases.push({ file: test.file ?? test.parent?.file ?? "", name, status, message, ms: test.duration });
      process.stdout.write(`${status}: ${name}\n${stack ? `${stack}\n` : ""}`);
    };
    runner.on("retry", (test, error) => retried.set(test.fullTitle(), String(error?.message)));
    runner.on("pass", (test) => {
      const isRetry = test.currentRetry() > 0;
      note(test, isRetry ? "retried" : "passed", isRetry ? retried.get(test.fullTitle()) : undefined);
    });
    runner.on("fail", (test, error) => note(test, "failed", String(error?.message), error?.stack));
    runner.on("pending", (test) => note(test, "skipped"));
    runner.on("end", () => writeFileSync(join(__dirname, "cases.json"), JSON.stringify(cases)));
  }
};
