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
function sleeper(name, lead = "") {
  return `test(${JSON.stringify(name)}, async () => {
  const queue = start();
  ${lead}await new Promise((r) => setTimeout(r, 50));
  expect(queue.size).toBe(1);
});
`;
}

/** @param {Record<string, string>} files */
async function open(files) {
  const root = mkdtempSync(join(scratch, "project-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `import { expect, test } from 'vitest';\n${text}`);
  }
  const output = join(root, "report.html");
  execFileSync("flakeratchet", ["report", "--root", root, "--output", output]);
  const page = await browser.newPage({ offline: true, viewport: { width: 360, height: 800 } });
  await page.goto(pathToFileURL(output).href);
  return page;
}

/** @param {Page} page @param {RegExp} expected */
async function shows(page, expected) {
  assert.match(await page.getByRole("status").innerText(), expected);
}

test("filters combine, and links set them", async () => {
  const copy = "const nap = (ms) => new Promise((r) => setTimeout(r, ms));\n";
  const page = await open({
    "api/a.test.ts": copy + sleeper("Drains") + sleeper("fills"),
    "web/b.test.ts": copy + sleeper("paints"),
  });
  await shows(page, /of 8$/);
  await page.selectOption("[name=rule]", "sleep-before-assert");
  await shows(page, /of 3,/);
  await page.selectOption("[name=folder]", "api");
  await shows(page, /of 2,/);
  await page.getByRole("searchbox").fill("DRAINS");
  await shows(page, /of 1,/);
  await page.selectOption("[name=tier]", "advisory");
  await shows(page, /No finding/);
  await page.getByRole("link", { name: "2 findings in 2 files" }).press("Enter");
  await shows(page, /of 2,/);
  await page.getByRole("button", { name: "Clear" }).press("Enter");
  await shows(page, /of 8$/);
});

test("markup in names, paths and code stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)><!-- **bold** `tick` &amp;";
  const path = `"><img src=x>/${"long".repeat(30)}.test.ts`;
  const page = await open({ [path]: sleeper(markup, `log('${markup}'); `) });
  assert.equal(await page.locator("img").count(), 0);
  for (const text of [path, ` · ${markup}`, `log('${markup}')`]) {
    assert.ok((await page.locator("#list").innerText()).includes(text), text);
  }
  assert.ok((await page.locator("#fixes").innerText()).includes(markup));
  await page.locator("[data-filter=folder]").click();
  await shows(page, /of 2$/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("50,000 findings can be paged, filtered and printed", async () => {
  const files = Array.from({ length: 1000 }, (_, file) => [
    `part${file % 10}/${file}.test.ts`,
    Array.from({ length: 25 }, (_, index) => sleeper(`case ${file}-${index}.`)).join(""),
  ]);
  const page = await open(Object.fromEntries(files));
  await shows(page, /1 to 20 of 50000$/);
  await page.getByRole("button", { name: "Next" }).click();
  await shows(page, /21 to 40 of/);
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal(await page.locator("#list > li").count(), 500);
  await page.getByRole("searchbox").fill("case 999-24.");
  await shows(page, /1 to 2 of 2,/);
});
