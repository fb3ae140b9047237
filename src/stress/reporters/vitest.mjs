// Vitest's own reports leave out retries, and the order in which tests ran.
import { writeFileSync } from "node:fs";

/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} name
 * @property {string} [filepath]
 * @property {Task[]} [tasks]
 * @property {{ state: string, duration?: number, retryCount?: number, errors?: { message?: string }[] }} [result]
 */

/** @param {Task} task @returns {Case["status"]} */
function status({ result }) {
  if (result?.state === "fail") return "failed";
  if (result?.state !== "pass") return "skipped";
  return result.retryCount ? "retried" : "passed";
}

/** @param {Task} task @param {string} file @param {string[]} titles @returns {[Task, Case][]} */
function cases(task, file, titles) {
  const inner = task.tasks?.flatMap((it) => cases(it, file, [...titles, it.name])) ?? [];
  const [error] = task.result?.errors ?? [];
  // A suite or a file is a case only if it has an error of its own.
  if (task.tasks && !error) return inner;
  const name = titles.join(" > ") || file;
  return [...inner, [task, { file, name, status: status(task), message: error?.message, ms: task.result?.duration }]];
}

export default class Reporter {
  /** @type {Map<string, number>} */
  turns = new Map();
  /** @type {() => Task[]} */
  files = () => [];

  /** @param {{ state: { getFiles(): Task[] } }} vitest */
  onInit(vitest) {
    this.files = () => vitest.state.getFiles();
  }

  /** @param {[string][]} updates */
  onTaskUpdate(updates) {
    for (const [id] of updates) if (!this.turns.has(id)) this.turns.set(id, this.turns.size);
  }

  onTestRunEnd() {
    const all = this.files().flatMap((file) => cases(file, file.filepath ?? file.name, []));
    const turn = (/** @type {Task} */ task) => this.turns.get(task.id) ?? 0;
    all.sort(([one], [other]) => turn(one) - turn(other));
    writeFileSync(new URL("cases.json", import.meta.url), JSON.stringify(all.map(([, it]) => it)));
  }

  /** The name of that hook before version 3. */
  onFinished() {
    this.onTestRunEnd();
  }
}
