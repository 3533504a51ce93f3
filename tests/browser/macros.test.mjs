// Conditions, assumptions and trees of calls in real Chromium. macro_tree.py serves them.
import assert from "node:assert/strict";
import { describe } from "node:test";

import { faintTexts, follow, useBrowser, visit } from "./visiting.mjs";

const dimmed = (page) => page.locator("#src .line.off :is(a.l, a.hl)").allTextContents();
const colourOf = (locator) => locator.evaluate((element) => getComputedStyle(element).color);

describe("macros and #if in Chromium", () => {
  useBrowser();

  visit("an assumption dims, leaves out, and is kept", { javaScriptEnabled: false }, async (page) => {
    await page.goto("xref/cpu.h");
    assert.deepEqual(await dimmed(page), []);
    await page.locator("#assume summary").click();
    await follow(page, page.getByRole("link", { name: "@wide" }));
    assert.deepEqual(await dimmed(page), ["2"]);
    const [narrow, wide] = ['"narrow.h"', '"wide.h"'].map((name) => page.getByRole("link", { name }));
    assert.notEqual(await colourOf(narrow), await colourOf(wide));

    await follow(page, narrow);
    assert.deepEqual(await dimmed(page), ["1"]);
    assert.match(await page.locator(".note").textContent(), /included only where/);

    await page.getByLabel("Definition").fill("count_entry");
    await follow(page, page.getByRole("button", { name: "Search" }));
    assert.deepEqual(await page.locator("td.f").allTextContents(), ["wide.h"]);
    assert.deepEqual(await page.locator(".match .when").allTextContents(), [
      "#if defined(COUNTING)",
      "included if !defined(NARROW) && defined(WIDE)",
    ]);
    assert.match(await page.locator("#left-out").textContent(), /^1 left out/);
    await follow(page, page.getByRole("link", { name: "Show all" }));
    assert.deepEqual(await page.locator("td.f").allTextContents(), ["narrow.h", "wide.h"]);

    await page.goto("xref/cpu.h");
    await page.locator("#assume summary").click();
    await page.getByLabel("Macros").fill("NARROW, LEVEL=2");
    await follow(page, page.getByRole("button", { name: "Apply" }));
    assert.deepEqual(await dimmed(page), ["4", "7"]);
  });

  visit("the header, cards and the outline say when and from what", {}, async (page) => {
    await page.goto("xref/cpu.h#7");
    await page.locator("#conditions", { hasText: "#if LEVEL < 2" }).waitFor();

    await page.goto("xref/engine.cc?assume=@wide");
    assert.match(await page.locator("#outline .inferred").textContent(), /on_start.*HANDLER/);
    await page.locator("#src a", { hasText: "count_entry" }).hover();
    await page.locator("#card .when", { hasText: "#if defined(COUNTING)" }).waitFor();
    assert.equal(await page.locator("#card section").count(), 1);
    assert.match(await page.locator("#card #left-out").textContent(), /^1 left out/);
    await page.keyboard.press("Escape");
    await page.locator("#src a", { hasText: "OPT_trace" }).hover();
    await page.locator("#card", { hasText: "inferred from SWITCH" }).waitFor();
    await page.locator("#src a", { hasText: "OPT_trace" }).click();
    await page.waitForURL(/\/xref\/options\.h\?assume=%40wide#2$/);
  });

  visit("a caller tree goes through macros", { javaScriptEnabled: false }, async (page) => {
    await page.goto("callers?name=probe&assume=@wide");
    await page.getByLabel("Depth").fill("4");
    await page.getByLabel("Uses").fill("OPT_*");
    await follow(page, page.getByRole("button", { name: "Callers" }));
    assert.deepEqual(await page.locator("#calls :is(li > div, .uses)").allTextContents(), [
      "count_entry wide.h:2 macro",
      "Fast::Build engine.cc:2",
      "uses OPT_trace",
      "vague engine.cc:4 unsure, 1 of 2",
      "on_start engine.cc:5",
      "main engine.cc:6 unsure",
      "count_spill wide.h:3 macro never used",
    ]);
    assert.match(await page.locator("#left-out").textContent(), /^1 left out/);
    await page.locator("#calls summary").first().click({ position: { x: 3, y: 10 } });
    assert(await page.getByRole("link", { name: "vague" }).isHidden());
  });

  visit("these pages are legible, and fit a phone", { viewport: { width: 390, height: 800 } }, async (page) => {
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      for (const address of ["xref/cpu.h?", "callers?name=probe&uses=*&", "search?defs=count_entry&"]) {
        await page.goto(`${address}assume=WIDE,!NARROW,LEVEL=2`);
        assert.deepEqual(await page.evaluate(faintTexts), [], address);
        assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390, address);
      }
    }
  });
});
