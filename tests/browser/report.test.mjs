// Uses reports in a real browser. .ci/browser puts the binary on PATH and sets CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const scratch = mkdtempSync(join(tmpdir(), "report-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** A test with two findings on one delay. @param {string} name */
function sleeper(name, lead = "", ms = 50) {
  return `test(${JSON.stringify(name)}, async () => {
  const queue = start();
  ${lead}await new Promise((r) => setTimeout(r, ${ms}));
  expect(queue.size).toBe(1);
});
`;
}

/** @param {string} root @param {Record<string, string>} files */
function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), path.endsWith(".ts") ? `import { expect, test } from 'vitest';\n${text}` : text);
  }
  return root;
}

/** @param {string} cwd @param {string[]} command */
function run(cwd, ...[program, ...args]) {
  const env = { PATH: process.env.PATH, SOURCE_DATE_EPOCH: "4000000000" };
  return execFileSync(program, args, { cwd, env, encoding: "utf8" });
}

/** @param {Record<string, string>} files */
function project(files) {
  return write(mkdtempSync(join(scratch, "project-")), files);
}

/** @param {string} url */
async function visit(url) {
  const page = await browser.newPage({ offline: true, viewport: { width: 360, height: 800 } });
  await page.goto(url);
  return page;
}

/** @param {string} root @param {string[]} options */
function open(root, ...options) {
  run(root, "flakeratchet", "report", "--output", "report.html", ...options);
  return visit(pathToFileURL(join(root, "report.html")).href);
}

/** @param {Page} page @param {RegExp} expected */
function shows(page, expected) {
  return page.getByRole("status").filter({ hasText: expected }).waitFor();
}

/** @param {Page} page @param {string} name */
function options(page, name) {
  return page.locator(`[name=${name}] option`).allInnerTexts();
}

const copy = "const nap = (ms) => new Promise((r) => setTimeout(r, ms));\n";
const sample = project({
  "api/a.test.ts": copy + sleeper("Drains") + sleeper("fills"),
  "api/api/a.test.ts": sleeper("nests"),
  "web/b.test.ts": copy + sleeper("paints"),
  CODEOWNERS: "/api/ @back\n/web/ @front\n",
});

test("filters combine, and each option counts what the others leave", async () => {
  const page = await open(sample);
  await shows(page, /^10 findings/);
  await page.selectOption("[name=rule]", "sleep-before-assert");
  assert.deepEqual(await options(page, "folder"), ["All", "api (3)", "api/api (1)", "web (1)"]);
  await page.selectOption("[name=folder]", "api");
  await shows(page, /^3 of 10/);
  assert.deepEqual(await options(page, "owner"), ["All", "@back (3)"]);
  await page.getByRole("searchbox").fill("DRAINS");
  assert.deepEqual(await options(page, "rule"), ["All", "sleep-before-assert (1)", "unlabelled-wait (1)"]);
  await page.getByRole("searchbox").fill("no such words");
  await shows(page, /No finding/);
  await page.getByRole("link", { name: "2 findings in 2 files" }).press("Enter");
  await shows(page, /^2 of 10/);
  await page.getByRole("button", { name: "Clear" }).press("Enter");
  await shows(page, /^10 findings/);
});

test("a view survives a reload and being sent on, and Back undoes a step", async () => {
  const page = await open(sample);
  await page.selectOption("[name=rule]", "unlabelled-wait");
  await page.selectOption("[name=folder]", "api");
  await page.getByRole("searchbox").pressSequentially("fills");
  await page.reload();
  for (const it of [page, await visit(page.url())]) {
    await shows(it, /^1 of 10/);
    assert.equal(await it.getByRole("searchbox").inputValue(), "fills");
    assert.equal(await it.inputValue("[name=folder]"), "api");
    assert.ok(await it.evaluate(() => scrollY > 0));
  }
  await page.getByRole("link", { name: "Trend" }).click();
  await shows(page, /^1 of 10/);
  await page.goBack();
  await page.goBack();
  await shows(page, /^3 of 10/);
  await page.goBack();
  await shows(page, /^4 of 10/);
});

test("single sites lead to their findings, and are ranked by margin and then by purpose", async () => {
  const absence = sleeper("stays empty", "", 2).replace("expect(queue.size).toBe(1)", "expect(onJob).not.toHaveBeenCalled()");
  const measured = (/** @type {string} */ path, /** @type {number} */ ms, /** @type {number} */ shortest_ms) =>
    ({ path, line: 4, test: null, verdict: "needed", ms, shortest_ms });
  const results = [measured("thin.test.ts", 800, 800), measured("wide.test.ts", 40, 5)];
  const root = project({
    "absence.test.ts": absence,
    "bet.test.ts": sleeper("bets", "", 300),
    "thin.test.ts": sleeper("is thin", "", 800),
    "wide.test.ts": sleeper("is wide", "", 40),
    "proof.json": JSON.stringify({ version: 1, results }),
  });
  const sites = (/** @type {Page} */ page) => page.locator("#fixes [data-filter]").allInnerTexts();
  assert.deepEqual(await sites(await open(root)), ["bet.test.ts:4", "thin.test.ts:4", "absence.test.ts:4"]);
  const page = await open(root, "--proof", "proof.json");
  assert.deepEqual(await sites(page), ["thin.test.ts:4", "wide.test.ts:4", "absence.test.ts:4"]);
  await page.getByRole("link", { name: "wide.test.ts:4" }).click();
  await shows(page, /in 1 place$/);
  assert.match(await page.locator("#list").innerText(), /is wide/);
});

test("a rule's name leads to why it flakes, with a before and after", async () => {
  for (const name of ["What unlabelled-wait means", "unlabelled-wait, gated"]) {
    const page = await open(sample);
    await page.getByRole("link", { name }).first().click();
    const lesson = page.locator("#rule-unlabelled-wait");
    assert.match(await lesson.innerText(), /stands in for some event.*Before\n.*await sleep.*After\n.*\/\/ An ignored/s);
    assert.ok(await lesson.evaluate((it) => Math.abs(it.getBoundingClientRect().top) < innerHeight / 2));
  }
});

test("the trend ends at today's count, and the page says when and of what it was made", async () => {
  const sleepers = (/** @type {number} */ count) => Array.from({ length: count }, (_, at) => sleeper(`case ${at}`)).join("");
  const root = project({ "old.test.ts": sleepers(4) });
  run(root, "flakeratchet", "init");
  run(root, "git", "init", "--quiet");
  run(root, "git", "add", "--all");
  run(root, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message", "Start");
  const made = `Made on 2096-10-02, from commit ${run(root, "git", "rev-parse", "HEAD").slice(0, 10)}`;
  assert.equal(await (await open(root)).locator("#edition").innerText(), `${made}.`);
  const page = await open(write(root, { "new.test.ts": copy + sleepers(7) }));
  assert.equal(await page.locator("#edition").innerText(), `${made} with uncommitted changes.`);
  assert.match(await page.locator("#trend").innerText(), /from 8 on .* to 23 on 2096-10-02/);
  assert.equal(await page.locator(".dot").last().textContent(), "2096-10-02: 23");
});

test("a file, a folder and an owner each lead to as many findings as their bar shows", async () => {
  const page = await open(sample);
  for (const [name, count] of [["api/a.test.ts", "5"], ["api", "7"], ["api/api", "2"], ["@front", "3"]]) {
    const link = page.getByRole("link", { name, exact: true });
    assert.equal(await page.locator("#where li", { has: link }).locator(".count").innerText(), count);
    await link.click();
    await shows(page, new RegExp(`^${count} of 10`));
  }
});

test("any text of a finding is found as it is shown", async () => {
  const page = await open(sample);
  const shown = await page.locator("#list :is(h3, .help, .also, .note, pre)").allInnerTexts();
  assert.ok(shown.some((it) => it.includes("vi.waitFor")));
  for (const text of new Set(shown)) {
    await page.getByRole("searchbox").fill(text);
    assert.ok((await page.locator("#list").innerText()).toLowerCase().includes(text.toLowerCase()), text);
  }
});

test("a sleep with two rules is listed once, and the tiers are explained", async () => {
  const page = await open(project({ "a.test.ts": sleeper("drains") }));
  await shows(page, /^2 findings in 1 place$/);
  assert.deepEqual(await page.locator("#list > li .tag").allInnerTexts(), ["sleep-before-assert, gated", "unlabelled-wait, gated"]);
  assert.equal(await page.locator("#fixes li").count(), 1);
  assert.match(await page.locator("#tiers").innerText(), /A gated finding is .* fails/);
});

test("markup in names, paths and code stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)><!-- **bold** `tick` &amp;";
  const path = `"><img src=x>?a=b&c#/${"long".repeat(30)}.test.ts`;
  const page = await open(project({ [path]: sleeper(markup, `log('${markup}'); `) }));
  for (const text of [path, ` · ${markup}`, `log('${markup}')`]) {
    assert.ok((await page.locator("#list").innerText()).includes(text), text);
  }
  assert.ok((await page.locator("#fixes").innerText()).includes(markup));
  await page.locator("[data-filter=folder]").click();
  await page.getByRole("searchbox").fill(markup);
  await page.reload();
  await shows(page, /^2 findings/);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("50,000 findings can be paged and filtered, and print as a summary or as a named list", async () => {
  const files = Array.from({ length: 1000 }, (_, file) => [
    `part${file % 10}/${file}.test.ts`,
    Array.from({ length: 25 }, (_, index) => sleeper(`case ${file}-${index}.`)).join(""),
  ]);
  const page = await open(project(Object.fromEntries(files)));
  await shows(page, /^50000 findings in 25000 places; showing 1 to 20$/);
  await page.getByRole("button", { name: "Next" }).click();
  await shows(page, /21 to 40$/);
  const sheets = (await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g)?.length ?? 0;
  assert.ok(sheets > 0 && sheets <= 5, `${sheets} sheets`);

  const printed = async (/** @type {string} */ button) => {
    await page.emulateMedia({ media: "screen" });
    await page.evaluate(() => void (window.print = () => dispatchEvent(new Event("beforeprint"))));
    await page.getByRole("button", { name: button }).click();
    await page.emulateMedia({ media: "print" });
    return page.locator("body").innerText();
  };
  await page.getByRole("searchbox").fill("case 9");
  await page.selectOption("[name=folder]", "part9");
  assert.doesNotMatch(await printed("Print the summary"), /Filtered by|case 9/);
  const list = await printed("Print these findings");
  assert.match(list, /Made on .*Filtered by folder “part9”, text “case 9”/s);
  assert.doesNotMatch(list, /Fix these first/);
  assert.equal(await page.locator("#list > li").count(), 300);
});
