// The JUnit report of node:test takes a file that ran no test, or that exited halfway, for a pass.
import { resolve } from "node:path";

/**
 * @typedef {object} Data
 * @property {string} name
 * @property {number} nesting
 * @property {string} [file]
 * @property {number} [line]
 * @property {unknown} [skip]
 * @property {unknown} [todo]
 * @property {string} [type]
 * @property {{ type?: string, duration_ms?: number, error?: Error & { failureType?: string } }} [details]
 */

/** @param {Data} data */
const key = ({ file, line, nesting, name }) => JSON.stringify([file, line, nesting, name]);

/** @param {Data} data */
const isFile = ({ file, name, nesting }) => nesting === 0 && (!file || resolve(name) === file);

/** @param {AsyncIterable<{ type: string, data: Data }>} events @returns {AsyncGenerator<string>} */
export default async function* report(events) {
  /** @type {Case[]} */
  const cases = [];
  /** The tests around the next result, outermost first. @type {{ name: string, isParent: boolean }[]} */
  const open = [];
  /** @type {Map<string, Case>} */
  const unfinished = new Map();
  /** @type {string[]} */
  const begun = [];
  for await (const { type, data } of events) {
    const file = data.file ?? "";
    if (type === "test:dequeue" && !isFile(data)) {
      begun.splice(data.nesting, Infinity, data.name);
      const message = "the process exited before the test was reported";
      unfinished.set(key(data), { file, name: begun.join(" > "), status: "failed", message });
    } else if (type === "test:start") {
      open.splice(data.nesting, Infinity, { name: data.name, isParent: false });
      if (data.nesting > 0 && open[data.nesting - 1]) open[data.nesting - 1].isParent = true;
    } else if (type === "test:pass" || type === "test:fail") {
      unfinished.delete(key(data));
      const error = data.details?.error;
      const isHolder = data.details?.type === "suite" || open[data.nesting]?.isParent || isFile(data);
      if (isHolder && (!error || error.failureType === "subtestsFailed")) continue;
      const titles = [...open.slice(0, data.nesting).map((it) => it.name), data.name];
      const isSkipped = [data.skip, data.todo].some((it) => it !== undefined && it !== false);
      cases.push({
        file: isFile(data) ? resolve(data.name) : file,
        name: isFile(data) ? resolve(data.name) : titles.join(" > "),
        status: isSkipped ? "skipped" : error ? "failed" : "passed",
        message: isSkipped ? undefined : error?.message,
        ms: data.details?.duration_ms,
      });
    }
  }
  const left = [...unfinished.values()];
  const isInnermost = (/** @type {Case} */ test) => !left.some((it) => it.name.startsWith(`${test.name} > `));
  yield JSON.stringify([...cases, ...left.filter(isInnermost)]);
}
