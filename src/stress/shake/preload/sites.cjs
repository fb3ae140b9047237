// The line of the project that is behind an operation.
const { AsyncLocalStorage } = require("node:async_hooks");
const { SourceMap } = require("node:module");
const { relative } = require("node:path");
const { fileURLToPath } = require("node:url");

/** @type {Settings} */
const { root } = require(`${__dirname}/settings.json`);

const FRAMES = 40;
const RUNNER =
  /[\\/]node_modules[\\/](@?vitest|vite|vite-node|tinypool|@jest|jest[^\\/]*|[^\\/]*-jest|mocha|tsx|ts-node)[\\/]|^node:internal\/(test_runner|modules)/;

/** The site of the call that led here, for steps that Node.js takes later. @type {AsyncLocalStorage<string>} */
const origins = new AsyncLocalStorage();
/** @type {Map<string, string>} */
const known = new Map();

/** @param {string} path */
function inProject(path) {
  return relative(root, path.startsWith("file:") ? fileURLToPath(path) : path).replaceAll("\\", "/");
}

/** @param {typeof Error.prepareStackTrace} prepare @returns {Inner} */
function stack(prepare) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: prepare, stackTraceLimit: FRAMES });
  try {
    return new Error().stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/** The line as it is written. Vitest keeps its source maps, and others apply theirs to the text of a stack.
 * @param {string} path @param {number} line @param {number} column */
function writtenLine(path, line, column) {
  const worker = /** @type {Inner} */ (globalThis).__vitest_worker__;
  const map = worker?.evaluatedModules?.getModuleSourceMapById(path)?.map ?? worker?.moduleCache?.getSourceMap(path);
  /** @type {{ originalLine?: number }} */
  const entry = map ? new SourceMap(map).findEntry(line - 1, column - 1) : {};
  if (entry.originalLine !== undefined) return entry.originalLine + 1;
  const [, after] = String(stack(Error.prepareStackTrace)).split(`${inProject(path).replace(/^(\.\.\/)+/, "")}:`, 2);
  return Number.parseInt(after) || line;
}

/** @param {NodeJS.CallSite} frame */
function describe(frame) {
  const [path, line, column] = [String(frame.getFileName()), frame.getLineNumber() ?? 0, frame.getColumnNumber() ?? 0];
  const key = `${path}:${line}:${column}`;
  const site = known.get(key) ?? `${inProject(path)}:${writtenLine(path, line, column)}`;
  known.set(key, site);
  return site;
}

/** Nothing for the runner's own work.
 * @param {string} [otherwise] For an operation that Node.js starts by itself. @returns {string | undefined} */
function site(otherwise) {
  let library;
  for (const frame of /** @type {NodeJS.CallSite[]} */ (stack((_, frames) => frames))) {
    const path = frame.getFileName();
    if (path && RUNNER.test(path)) return undefined;
    if (!path || path.startsWith("node:") || path.startsWith(__dirname) || !/[\\/]/.test(path)) continue;
    if (!path.includes("node_modules")) return describe(frame);
    library ??= frame;
  }
  return origins.getStore() ?? (library ? describe(library) : otherwise);
}

/** Has later steps of a call go by its site. @param {Function} original @param {unknown} self @param {unknown[]} args */
function asOrigin(original, self, args) {
  const origin = site();
  const call = () => Reflect.apply(original, self, args);
  return origin ? origins.run(origin, call) : call();
}

module.exports = { asOrigin, inProject, site };
