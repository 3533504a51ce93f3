// A user's paths through the pages, in real Chromium. with_server.py serves the sample tree.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe } from "node:test";

import { faintTexts, useChromium, visit } from "./visiting.mjs";

const PAGES = [
  "",
  "search?refs=depth",
  "search?refs=needle",
  "search?refs=common&n=3&start=30",
  "search?refs=ring_psuh",
  "more/lib/twelve.c?refs=tick",
  "xref/lib/",
  "xref/lib/ring.c#11",
  "xref/text/long.c",
];

describe("in Chromium", () => {
  useChromium();

  for (const javaScriptEnabled of [true, false]) {
    const title = `search, open, jump and go back, JavaScript ${javaScriptEnabled ? "on" : "off"}`;
    visit(title, { javaScriptEnabled }, async (page) => {
      await page.goto("");
      await page.getByLabel(/^Symbol/).fill("tick");
      await page.keyboard.press("Enter");
      await page.getByRole("link", { name: "[all …]" }).click();
      await page.waitForURL("more/lib/twelve.c?refs=tick");
      assert.equal(await page.locator("a.s").count(), 12);

      await page.getByLabel("Symbol").fill("ring_push");
      await page.getByRole("button", { name: "Search" }).click();
      await page.locator("a.s", { hasText: "&queue" }).click();
      await page.waitForURL("xref/main.c#5");

      await page.locator("#src").getByRole("link", { name: "ring_push" }).click();
      await page.waitForURL("xref/lib/ring.c#11");
      await page.locator("#src").getByRole("link", { name: "full", exact: true }).first().click();
      assert.equal(await page.locator(":target").textContent(), "21");

      await page.goBack();
      await page.goBack();
      assert.equal(await page.title(), "main.c · Sextant");
    });
  }

  visit("a line that is jumped to is not under the bars", { viewport: { width: 1000, height: 300 } },
    async (page) => {
      await page.goto("xref/lib/ring.c#13");
      const bar = await page.locator(".path-bar").boundingBox();
      const line = await page.locator(":target").boundingBox();
      assert(line.y >= bar.y + bar.height && line.y + line.height <= 300, `at ${line.y}`);
    });

  visit("copied code has no line numbers", {}, async (page) => {
    await page.goto("xref/main.c");
    await page.locator("#src").selectText();
    const copied = await page.evaluate(() => getSelection().toString());
    const raw = await page.request.get("raw/main.c");
    assert.equal(copied.trim(), (await raw.text()).trim());
  });

  visit("awkward names open, and their markup stays text", {}, async (page) => {
    await page.goto("search?refs=awkward");
    const count = await page.locator("td.f a").count();
    const values = new Set();
    for (let index = 0; index < count; index++) {
      await page.locator("td.f a").nth(index).click();
      assert.match(await page.locator("#src .comment").textContent(), /<script>.*\uFFFD/);
      assert.equal(await page.locator("script, main img").count(), 0);
      values.add(await page.locator("#src .number").textContent());
      await page.goBack();
    }
    assert.equal(values.size, 10);
  });

  visit("a raw page of HTML is shown, not run", {}, async (page) => {
    await page.goto("raw/text/page.html");
    assert.match(await page.locator("body").textContent(), /<script>/);
    assert.notEqual(await page.title(), "ran");
  });

  visit("D downloads the file", {}, async (page) => {
    await page.goto("search?path=größe");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByTitle("Download").click(),
    ]);
    assert.match(readFileSync(await download.path(), "latin1"), /^int awkward = 7;/);
  });

  visit("the keyboard's focus is visible", {}, async (page) => {
    await page.goto("search?refs=main");
    const stops = await page.locator("a, input:not(details input), summary, button").count();
    for (let stop = 0; stop < stops; stop++) {
      await page.keyboard.press("Tab");
      const outline = await page.evaluate(() => getComputedStyle(document.activeElement).outline);
      assert.match(outline, /solid/);
    }
  });

  visit("no page is wider than a phone", { viewport: { width: 360, height: 700 } }, async (page) => {
    for (const path of PAGES) {
      await page.goto(path);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
    }
  });

  for (const colorScheme of ["light", "dark"]) {
    visit(`the ${colorScheme} theme is readable`, { colorScheme }, async (page) => {
      for (const path of PAGES) {
        await page.goto(path);
        const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        assert.equal(colour === "rgb(255, 255, 255)", colorScheme === "light");
        assert.deepEqual(await page.evaluate(faintTexts), [], path);
      }
    });
  }
});
