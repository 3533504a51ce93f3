// What the tests in a browser share. They run in Chromium, or with SEXTANT_BROWSER=firefox in Firefox.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { after, before, it } from "node:test";

// Unlike import, require follows NODE_PATH to the build folder.
const require = createRequire(import.meta.url);
const playwright = require("playwright-core");

export const IS_FIREFOX = process.env.SEXTANT_BROWSER === "firefox";

/** A wait ends only a test that hangs, never one on a slow machine. */
const HANG_MILLISECONDS = 120_000;

let browser;

function findProgram(name) {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const found = candidates.find(existsSync);
  assert(found, `${name} is not on PATH: install the package ${name}`);
  return found;
}

function launchBrowser() {
  if (!IS_FIREFOX) return playwright.chromium.launch({ executablePath: findProgram("chromium-headless-shell") });
  // Playwright's `firefox` needs a patched build; this one speaks WebDriver BiDi to Debian's. It
  // cannot follow a page out of the back-forward cache, which it turns off in Chromium too.
  return playwright._bidiFirefox.launch({
    executablePath: findProgram("firefox-esr"),
    firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
  });
}

/** Keeps a browser running for the suite that calls this. */
export function useBrowser() {
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => browser?.close());
}

/** A test with a page of its own, which fails on a dialog or a console error, as from the CSP. */
export function visit(title, options, steps) {
  it(title, async () => {
    const context = await browser.newContext({ baseURL: process.env.SEXTANT_URL, ...options });
    context.setDefaultTimeout(HANG_MILLISECONDS);
    const page = await context.newPage();
    const complaints = [];
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("dialog", (dialog) => {
      complaints.push(`dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
    await steps(page);
    await context.close();
    assert.deepEqual(complaints, []);
  });
}

/**
 * Does what leads to another page, and waits until that is whole and its scripts have run. Playwright
 * does not: its click returns once the page has begun, and its goBack when place.js saves the place.
 */
export async function navigate(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}

export const follow = (page, control) => navigate(page, () => control.click());
export const goBack = (page) => navigate(page, () => page.goBack());

/**
 * Types at the caret, with a key for the last letter only. Each key asks for a list of suggestions,
 * and a test could not tell an earlier list from the last.
 */
export async function typeAtOnce(page, text) {
  await page.evaluate((head) => {
    const field = document.activeElement;
    field.setRangeText(head, field.selectionStart, field.selectionEnd, "end");
  }, text.slice(0, -1));
  await page.keyboard.type(text.slice(-1));
}

/** Runs in the page: the text whose contrast with its background is under 4.5:1. */
export function faintTexts() {
  const luminance = (colour) => {
    const [red, green, blue] = colour
      .match(/[\d.]+/g)
      .map((channel) => channel / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
  };
  const contrast = (element) => {
    const levels = [getComputedStyle(element).color, background(element)].map(luminance);
    return (Math.max(...levels) + 0.05) / (Math.min(...levels) + 0.05);
  };
  return [...document.querySelectorAll("body *:not(td.q span)")]
    .filter((element) => element.textContent && contrast(element) < 4.5)
    .map((element) => element.outerHTML);
}

/** What axe-core finds serious or critical on the page as it is, as lines of text. */
export async function seriousFaults(page) {
  // The page's policy allows no script element of ours.
  if (await page.evaluate(() => !window.axe)) await page.evaluate(require("axe-core").source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} (1 of ${nodes.length})`);
}
