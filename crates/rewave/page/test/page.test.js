// The HTML report in Chromium. `cargo xtask conformance page` runs this, with REWAVE and CHROMIUM
// set to the two programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

import { Reader } from "./reader.js";

const scratch = mkdtempSync(join(tmpdir(), "rewave-page-"));
const fixture = (/** @type {string} */ name) => fileURLToPath(new URL(`../../../../test_data/${name}`, import.meta.url));
const rewave = (/** @type {string[]} */ ...words) =>
  execFileSync(process.env.REWAVE ?? "rewave", [...words, "--no-cache"], { cwd: scratch, stdio: "pipe", maxBuffer: Infinity });

/**
 * @param {string} name
 * @param {string} input
 */
function pageOf(name, input) {
  const path = join(scratch, `${name}.html`);
  writeFileSync(path, rewave("report", input, "--format=html"));
  return pathToFileURL(path).href;
}

// A build keeps no lines, as a shipped library has none.
rewave("build", fixture("page/library.s"), "-o", "library.hsaco");
const LIBRARY = pageOf("library", "library.hsaco");
const UNSAFE = pageOf("unsafe", fixture("assembly/unsafe.s"));
const MARKUP = "<img src=x onerror=alert(1)> 100%";
const names = [...Array.from({ length: 1100 }, (_, number) => `k${number}`), MARKUP];
writeFileSync(join(scratch, "many.ll"), names.map((name) => `define amdgpu_kernel void @"${name}"() { ret void }\n`).join(""));
const MANY = pageOf("many", "many.ll");

// Containers run as root, where the sandbox does not start.
const browser = await puppeteer.launch({ executablePath: process.env.CHROMIUM, pipe: true, args: ["--no-sandbox"] });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * @param {string} claim
 * @param {string} url
 * @param {(reader: Reader) => Promise<void>} steps
 */
function check(claim, url, steps, width = 1300) {
  test(claim, async () => {
    const reader = await Reader.open(browser, url, width);
    await steps(reader).finally(() => reader.close());
  });
}

const NAMES = "#functions tbody a";
const CHOSEN = "#functions tr[aria-current]";

check("instantiations show what differs, and the explanation repeats no signature", LIBRARY, async (reader) => {
  const labels = await reader.texts(NAMES);
  assert.equal(new Set(labels).size, 66);
  assert.deepEqual(labels.slice(0, 2), ["multiply<…, 1, 112>", "multiply<…, 1, 128>"]);
  assert.equal(await reader.text(`${CHOSEN} b`), "<…, 1, 112>");
  assert.match(await reader.text("#why"), /set by this kernel/);
  assert.doesNotMatch(await reader.text("#why"), /multiply/);
  assert.match(await reader.text("#signature p"), /^void lib::detail::multiply<lib::detail::default_tile_configuration, /);
});

check("the table sorts and filters", UNSAFE, async (reader) => {
  await reader.click("#functions button", "VGPR");
  assert.equal((await reader.texts(NAMES))[0], "too_wide");
  await reader.click("#functions button", "VGPR");
  assert.equal((await reader.texts(NAMES))[0], "fixed_stack");
  await reader.page.type("#filter", "STACK");
  assert.deepEqual(await reader.texts(NAMES), ["fixed_stack", "little_stack"]);
  await reader.page.type("#filter", "s");
  assert.equal(await reader.text("#functions tbody"), "No name has this text.");
});

check("a link works in an open tab, and Back goes back", UNSAFE, async (reader) => {
  await reader.follow("deep");
  await reader.sees("deep");
  await reader.click(NAMES, "sound");
  await reader.click("#graph text", "wide");
  await reader.sees("wide");
  for (const earlier of ["sound", "deep", "too_wide"]) {
    await reader.page.goBack();
    await reader.sees(earlier);
    assert.equal(await reader.text(`${CHOSEN} a`), earlier);
  }
  await reader.page.goForward();
  await reader.page.reload();
  await reader.sees("deep");
});

check("an unknown name says so", `${UNSAFE}#gone%E0`, async (reader) => {
  await reader.sees("This page has no function named “gone%E0”.");
  assert.deepEqual([await reader.texts(CHOSEN), await reader.canSee("#why")], [[], false]);
  await reader.click(NAMES, "sound");
  await reader.sees("sound");
});

check("the chosen row is scrolled into view, past the filter and the last row", `${MANY}#k900`, async (reader) => {
  assert.ok(await reader.canSee(`${CHOSEN} a`));
  await reader.page.type("#filter", "k2");
  await reader.follow("k1099");
  await reader.sees("k1099");
  assert.ok(await reader.canSee(`${CHOSEN} a`));
});

check("a name stays text", `${MANY}#${encodeURIComponent(MARKUP)}`, async (reader) => {
  await reader.sees(MARKUP);
  assert.equal(await reader.page.$("img"), null);
});

check("the table works by keyboard and keeps its focus", UNSAFE, async (reader) => {
  await reader.tabTo("#functions thead");
  await reader.press("Enter");
  assert.equal(await reader.text(":focus"), "Name");
  await reader.tabTo("#functions tbody");
  await reader.press("Home", "ArrowDown", "Enter");
  await reader.sees("fixed_stack");
  assert.equal(await reader.text(":focus"), "fixed_stack");
  await reader.press("ArrowDown");
  assert.equal(await reader.text(":focus"), "little_stack");
});

check("the graph and the callers work by keyboard and keep their focus", `${UNSAFE}#sound`, async (reader) => {
  await reader.page.focus("#selected");
  await reader.tabTo("#graph");
  await reader.press("End", "Enter");
  await reader.sees("wide");
  assert.equal(await reader.text("#graph :focus title"), "wide");
  assert.deepEqual(await reader.texts("#callers a"), ["too_wide", "deep"]);
  await reader.page.focus("#selected");
  await reader.tabTo("#callers");
  await reader.press("ArrowDown", "Enter");
  await reader.sees("deep");
  await reader.press("Enter");
  await reader.sees("sound");
  // A kernel has no caller to take the focus.
  assert.equal(await reader.text("#selected:focus"), "sound");
});

check("a cycle is marked", `${UNSAFE}#fixed_stack`, async (reader) => {
  assert.deepEqual(await reader.texts("#graph .node.cycle title"), ["again"]);
  assert.equal((await reader.texts("#graph path.cycle")).length, 1);
});

check("every kernel can be reached from the dots with the pointer", LIBRARY, async (reader) => {
  const reached = new Set();
  for (const dot of await reader.page.$$("#occupancy circle")) {
    await dot.click();
    for (const label of await reader.texts("#selected, #neighbours a")) reached.add(label);
  }
  assert.equal(reached.size, 65);
});

check("and with the keys", LIBRARY, async (reader) => {
  await reader.tabTo("#occupancy");
  await reader.press("Home", "Enter");
  assert.match(await reader.text("#occupancy :focus"), /^multiply<…, 1, 8> and \d+ more$/);
  await reader.tabTo("#neighbours");
  await reader.press("ArrowDown", "Enter");
  await reader.sees("multiply<…, 2, 8>");
  assert.equal(await reader.text("#neighbours :focus"), "multiply<…, 2, 8>");
});

check("the peak stays marked while the cursor moves", `${UNSAFE}#wide`, async (reader) => {
  const paths = () => reader.page.$$eval("#pressure :is(path.peak, .cursor)", (all) => all.map((it) => it.getAttribute("d")));
  const [peak] = await paths();
  assert.deepEqual(await paths(), [peak, peak]);
  await reader.page.focus("#selected");
  await reader.tabTo("#pressure");
  await reader.press("Home");
  assert.match(await reader.text("#instruction"), /v_mov_b32\S* v99/);
  await reader.page.hover("#pressure text");
  const [stayed, cursor] = await paths();
  assert.deepEqual([stayed, cursor === peak], [peak, false]);
  assert.equal(await reader.text("#lines .peak td:nth-child(3)"), "unsafe.hip:4");
  await reader.press("Enter");
  assert.deepEqual(await paths(), [peak, peak]);
  await reader.press("Tab", "ArrowUp");
  assert.match(await reader.text("#instruction"), /v_mov_b32\S* v98/);
});

check("spills with no line get a row", `${LIBRARY}#spilling`, async (reader) => {
  assert.deepEqual((await reader.texts("#lines td")).slice(1, 3), ["2", "no line"]);
});

check("the marks have a legend, and the code's size is called the function's own", UNSAFE, async (reader) => {
  const marks = new Set((await reader.text("#functions td:not(:first-child)")).match(/[+?~]|[<>]=/g));
  const legend = await reader.text("#legend dt");
  assert.ok(marks.size > 0 && [...marks].every((mark) => legend.includes(mark)));
  assert.ok((await reader.texts("#functions th")).includes("Own code"));
});

check(
  "waves stay visible in a narrow window",
  LIBRARY,
  async (reader) => {
    assert.equal(await reader.text("#functions th:nth-child(2)"), "Waves");
    assert.ok(await reader.canSee(`${CHOSEN} td:nth-child(2)`));
    assert.ok(await reader.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },
  360,
);
