// Filters the findings and shows a page of them. Text from the project only ever becomes text nodes.

/**
 * The numbers in these, other than a line or a fix, are indices into `texts`.
 * @typedef {[path: number, line: number, note: number, before: number, marked: number, after: number]} Site
 * @typedef {{rule: number, advisory: boolean, folder: number, message: number, help: number, fix?: number, sites: Site[]}} Row
 */

const PAGE = 20;
const MOST_PRINTED = 500;

/** @type {{texts: string[], rows: Row[]}} */
const { texts, rows } = JSON.parse(byId("data").textContent ?? "");
const lowerTexts = texts.map((text) => text.toLowerCase());
const form = /** @type {HTMLFormElement} */ (byId("filters"));
let matches = rows;
let start = 0;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** What a message puts between backticks is shown as code. @param {string} text */
function prose(text) {
  const pieces = text.split(/`([^`]+)`/);
  return pieces.map((piece, index) =>
    index % 2 ? element("code", index === 1 && !pieces[0] ? "leading" : "", piece) : piece,
  );
}

/** @param {Row} row */
function tier(row) {
  return row.advisory ? "advisory" : "gated";
}

/** @param {Site} site */
function caption([path, line, note]) {
  return element("span", "note", `${texts[path]}:${line}`, texts[note] && ` · ${texts[note]}`);
}

/** @param {Site} site */
function snippet([, , , before, marked, after]) {
  return element("pre", "", texts[before], element("mark", "", texts[marked]), texts[after]);
}

/** @param {Row} row */
function item(row) {
  const [own, ...related] = row.sites;
  const tag = element("span", `tag ${tier(row)}`, `${texts[row.rule]}, ${tier(row)}`);
  return element(
    "li",
    "",
    element("h3", "", ...prose(texts[row.message])),
    element("p", "tags", tag, caption(own)),
    snippet(own),
    ...related.map((site) => element("div", "related", caption(site), snippet(site))),
    element("p", "help", ...prose(texts[row.help])),
  );
}

/** @param {Row} row @param {string} sought */
function mentions(row, sought) {
  const [path, line, test, before, marked, after] = row.sites[0];
  const code = lowerTexts[before] + lowerTexts[marked] + lowerTexts[after];
  const rest = [test, row.message, row.rule].map((index) => lowerTexts[index]);
  return [`${lowerTexts[path]}:${line}`, code, ...rest].some((text) => text.includes(sought));
}

function filter() {
  const [rule, folder, wanted, fix] = ["rule", "folder", "tier", "fix"].map((it) => field(it).value);
  const sought = field("text").value.trim().toLowerCase();
  matches = rows.filter(
    (row) =>
      (!rule || texts[row.rule] === rule) &&
      (!folder || texts[row.folder] === folder) &&
      (!wanted || tier(row) === wanted) &&
      (!fix || row.fix === Number(fix)) &&
      (!sought || mentions(row, sought)),
  );
  start = 0;
  show();
}

function show(from = start, count = PAGE) {
  const shown = matches.slice(from, from + count);
  const end = from + shown.length;
  const scope = matches.length < rows.length ? `, filtered from ${rows.length}` : "";
  byId("list").replaceChildren(...shown.map(item));
  byId("status").textContent = shown.length
    ? `Showing ${from + 1} to ${end} of ${matches.length}${scope}`
    : "No finding matches these filters.";
  byId("previous").toggleAttribute("disabled", from === 0);
  byId("next").toggleAttribute("disabled", end === matches.length);
  byId("pager").hidden = matches.length <= count;
}

/** @param {number} pages */
function turn(pages) {
  start += pages * PAGE;
  show();
  byId("findings").focus({ preventScroll: true });
  byId("findings").scrollIntoView();
}

/** Leaves one filter set, or none. */
function only(name = "text", value = "") {
  form.reset();
  field(name).value = value;
  filter();
}

for (const message of document.querySelectorAll("[data-prose]")) {
  message.replaceChildren(...prose(message.textContent ?? ""));
}
for (const link of document.querySelectorAll("a")) {
  const { filter: name, value } = link.dataset;
  if (name) link.addEventListener("click", () => only(name, value));
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => only());
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
addEventListener("beforeprint", () => show(0, MOST_PRINTED));
addEventListener("afterprint", () => show());
// A browser may restore the filters' values after a reload.
addEventListener("pageshow", filter);
filter();
