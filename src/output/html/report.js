// Filters the findings and shows a page of them. Text from the project only ever becomes text nodes.
// The view is all in the address, as `#SECTION?FILTER=VALUE&page=N`.

/**
 * The numbers in these, other than a line, a place or a fix, are indices into `texts`.
 * @typedef {[path: number, line: number, note: number, before: number, marked: number, after: number]} Site
 * @typedef {{rule: number, advisory: boolean, place: number, message: number, help: number, fix?: number, sites: Site[], words?: string}} Row
 * @typedef {{folders: number[], owners: number[]}} Whereabouts
 */

const PAGE = 20;
const MOST_PRINTED = 500;

/** @type {{texts: string[], rows: Row[], files: Record<number, Whereabouts>}} */
const { texts, rows, files } = JSON.parse(byId("data").textContent ?? "");
const form = /** @type {HTMLFormElement} */ (byId("filters"));

/**
 * For each list of options, those that a finding falls under.
 * @type {[name: string, (row: Row) => string[]][]}
 */
const FACETS = [
  ["rule", (row) => [texts[row.rule]]],
  ["folder", (row) => files[row.sites[0][0]].folders.map((it) => texts[it])],
  ["file", (row) => [texts[row.sites[0][0]]]],
  ["owner", (row) => files[row.sites[0][0]].owners.map((it) => texts[it])],
  ["tier", (row) => [tier(row)]],
  ["fix", (row) => (row.fix ? [String(row.fix)] : [])],
];
const FILTERS = [...FACETS.map(([name]) => name), "text"];

/** The findings that match, with those on the same code together. @type {Row[][]} */
let places = [];
/** A run of keystrokes is one step of history. */
let isTyping = false;
/** What a button has asked to print. @type {string | undefined} */
let printing;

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
  return `${texts[path]}:${line}${texts[note] && ` · ${texts[note]}`}`;
}

/** @param {Site} site */
function snippet([, , , before, marked, after]) {
  return element("pre", "", texts[before], element("mark", "", texts[marked]), texts[after]);
}

/** @param {Row} row */
function label(row) {
  return `${texts[row.rule]}, ${tier(row)}`;
}

/** @param {Row} row */
function tag(row) {
  const link = element("a", `tag ${tier(row)}`, label(row));
  link.setAttribute("href", address(`rule-${texts[row.rule]}`, view().settings));
  return link;
}

/** @param {Row[]} findings */
function item(findings) {
  const [first, ...others] = findings;
  const related = findings.flatMap((row) => row.sites.slice(1));
  const helps = [first, ...others.filter((row) => !texts[row.help].includes(texts[first.help]))];
  return element(
    "li",
    "",
    element("h3", "", ...prose(texts[first.message])),
    element("p", "tags", ...findings.map(tag), element("span", "note", caption(first.sites[0]))),
    snippet(first.sites[0]),
    ...related.map((it) => element("div", "related", element("span", "note", caption(it)), snippet(it))),
    ...others.map((row) => element("p", "also", ...prose(texts[row.message]))),
    ...helps.map((row) => element("p", "help", ...prose(texts[row.help]))),
  );
}

/** Text as a reader sees it, and as it is copied from the page. @param {string} text */
function plain(text) {
  return text.replaceAll("`", "").replace(/\s+/g, " ").toLowerCase();
}

/** @param {Row} row */
function words(row) {
  const sites = row.sites.map((it) => `${caption(it)} ${texts[it[3]]}${texts[it[4]]}${texts[it[5]]}`);
  return plain([texts[row.message], label(row), ...sites, texts[row.help]].join(" "));
}

/** @param {string} hash */
function view(hash = location.hash) {
  const [section, ...query] = hash.slice(1).split("?");
  return { section, settings: new URLSearchParams(query.join("?")) };
}

/** @param {string} section @param {URLSearchParams} settings */
function address(section, settings) {
  return `#${section}?${settings}`.replace(/\?$/, "");
}

/**
 * The findings that pass every filter, and for each option how many would if it were chosen.
 * @param {URLSearchParams} settings
 */
function sift(settings) {
  const sought = plain(settings.get("text") ?? "").trim();
  const wanted = FACETS.map(([name]) => settings.get(name));
  const counts = FACETS.map(() => /** @type {Map<string, number>} */ (new Map()));
  const matches = rows.filter((row) => {
    if (sought && !(row.words ??= words(row)).includes(sought)) return false;
    const options = FACETS.map(([, of]) => of(row));
    const fails = wanted.map((it, at) => (it && !options[at].includes(it) ? 1 : 0));
    const failures = fails.filter(Boolean).length;
    for (const [at, count] of counts.entries()) {
      if (failures === fails[at]) options[at].forEach((it) => count.set(it, (count.get(it) ?? 0) + 1));
    }
    return failures === 0;
  });
  return { matches, counts };
}

/** @param {string} name @param {Map<string, number>} counts @param {string} chosen */
function offer(name, counts, chosen) {
  const values = [...new Set([...counts.keys(), chosen])].filter(Boolean).toSorted();
  const options = values.map((it) => new Option(`${it} (${counts.get(it) ?? 0})`, it));
  field(name).replaceChildren(new Option("All", ""), ...options);
}

/** Makes the page agree with the address. */
function render() {
  const { settings } = view();
  const { matches, counts } = sift(settings);
  FACETS.forEach(([name], at) => offer(name, counts[at], settings.get(name) ?? ""));
  for (const name of FILTERS) {
    const value = settings.get(name) ?? "";
    if (field(name).value !== value) field(name).value = value;
  }
  const chosen = FILTERS.filter((it) => settings.get(it)).map((it) => `${it} “${settings.get(it)}”`);
  byId("chosen").textContent = chosen.length ? `Filtered by ${chosen.join(", ")}` : "";
  /** @type {Map<number, Row[]>} */
  const byPlace = new Map();
  for (const row of matches) byPlace.set(row.place, [...(byPlace.get(row.place) ?? []), row]);
  places = [...byPlace.values()];
  show((page() - 1) * PAGE, PAGE);
  for (const link of document.querySelectorAll("a:not([data-filter])")) {
    link.setAttribute("href", address(view(link.getAttribute("href") ?? "").section, settings));
  }
}

function page() {
  const asked = Number.parseInt(view().settings.get("page") ?? "") || 1;
  return Math.max(1, Math.min(asked, Math.ceil(places.length / PAGE)));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} from @param {number} count */
function show(from, count) {
  const shown = places.slice(from, from + count);
  const end = from + shown.length;
  const total = places.flat().length;
  const findings = total < rows.length ? `${total} of ${rows.length} findings` : counted(total, "finding");
  const part = shown.length < places.length ? `; showing ${from + 1} to ${end}` : "";
  byId("list").replaceChildren(...shown.map(item));
  byId("status").textContent = shown.length
    ? `${findings} in ${counted(places.length, "place")}${part}`
    : "No finding matches these filters.";
  byId("previous").toggleAttribute("disabled", from === 0);
  byId("next").toggleAttribute("disabled", end === places.length);
  byId("pager").hidden = !part;
}

/** @param {string} hash */
function go(hash, byTyping = false) {
  if (isTyping && byTyping) history.replaceState(null, "", hash);
  else if (hash !== location.hash) history.pushState(null, "", hash);
  isTyping = byTyping;
  render();
}

/** Brings the section that the address names into sight. */
function reveal() {
  const section = document.getElementById(view().section);
  if (section?.matches("#rules li")) section.querySelector("details")?.setAttribute("open", "");
  section?.focus({ preventScroll: true });
  section?.scrollIntoView();
}

/** Sets one thing and keeps the filters. @param {string} name @param {string} value */
function change(name, value) {
  const { settings } = view();
  settings.delete("page");
  if (value) settings.set(name, value);
  else settings.delete(name);
  go(address("findings", settings), name === "text");
}

/** @param {number} pages */
function turn(pages) {
  change("page", String(page() + pages));
  reveal();
}

for (const message of document.querySelectorAll("[data-prose]")) {
  message.replaceChildren(...prose(message.textContent ?? ""));
}
for (const link of document.querySelectorAll("a")) {
  const { filter, value = "" } = link.dataset;
  if (filter) link.href = address("findings", new URLSearchParams({ [filter]: value }));
}
for (const button of document.querySelectorAll("button")) {
  if (!button.dataset.print) continue;
  button.addEventListener("click", () => {
    printing = button.dataset.print;
    print();
  });
}
document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.hash);
  reveal();
});
form.addEventListener("input", (event) => {
  const { name, value } = /** @type {HTMLInputElement} */ (event.target);
  change(name, value);
});
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => go("#findings"));
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
addEventListener("popstate", () => {
  isTyping = false;
  render();
});
addEventListener("beforeprint", () => {
  const isList = printing ? printing === "list" : Boolean(byId("chosen").textContent);
  document.body.classList.toggle("prints-list", isList);
  if (isList) show(0, MOST_PRINTED);
});
addEventListener("afterprint", () => {
  printing = undefined;
  render();
});
render();
reveal();
