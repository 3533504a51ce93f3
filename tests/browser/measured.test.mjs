// Coverage and profiles in real Chromium. measured_tree.py serves them.
import assert from "node:assert/strict";
import { describe } from "node:test";

import { faintTexts, follow, useBrowser, visit } from "./visiting.mjs";

const PAGES = ["coverage/", "coverage/lib/vm.cpp", "xref/", "xref/lib/vm.cpp", "hot",
  "hot?function=1", "hot?function=2", "hot?find=run&invert=on", "coverage/main.cpp?baseline=old",
  "search?refs=step"];

describe("coverage and profiles in Chromium", () => {
  useBrowser();

  visit("from a folder's bar to a line that never ran", { javaScriptEnabled: false }, async (page) => {
    await page.goto("xref/");
    await follow(page, page.getByRole("link", { name: "60.0%" }));
    await follow(page, page.getByRole("link", { name: "vm.cpp" }));
    await follow(page, page.getByRole("link", { name: "Hit count" }));
    const row = page.locator("#functions tbody tr").last();
    assert(await row.getByText("_Z4idlei").isHidden());
    await row.locator("summary").click({ position: { x: 4, y: 8 } });
    assert(await row.getByText("_Z4idlei").isVisible());
    await row.getByRole("link", { name: "idle(int)" }).click();
    await page.waitForURL("xref/lib/vm.cpp#8");

    const mark = await page.locator("#src .runs.no").first().boundingBox();
    const number = await page.locator(":target").boundingBox();
    assert(Math.abs(mark.y - number.y) < 3, `the mark is at ${mark.y}, its line at ${number.y}`);
  });

  visit("the chosen import outlasts a search", {}, async (page) => {
    await page.goto("xref/?import=old");
    await page.locator("form[role=search] [name=refs]").fill("step");
    await follow(page, page.getByRole("button", { name: "Search", exact: true }));
    await follow(page, page.locator("a.s").first());
    assert.equal(new URL(page.url()).searchParams.get("import"), "old");
  });

  visit("copied code has no counts", {}, async (page) => {
    await page.goto("xref/lib/vm.cpp");
    await page.locator("#src").selectText();
    const copied = await page.evaluate(() => getSelection().toString());
    const raw = await page.request.get("raw/lib/vm.cpp");
    assert.equal(copied.trim(), (await raw.text()).trim());
  });

  visit("another import is chosen, and stays so", {}, async (page) => {
    await page.goto("coverage/?import=unit");
    await page.getByLabel("Import").selectOption("old");
    await follow(page, page.getByRole("button", { name: "Show" }));
    await follow(page, page.getByRole("link", { name: "main.cpp" }));
    await follow(page, page.getByRole("link", { name: "Source" }));
    assert.equal(await page.locator("#src .runs").textContent(), "✗ 0");
  });

  visit("the flame graph is to scale, zooms, and leads to the source", {}, async (page) => {
    const frame = (name) => page.locator(".frame", { hasText: `${name}: ` });
    const share = async (name) => (await frame(name).locator("rect").first().boundingBox()).width /
      (await page.locator("#flame > svg").boundingBox()).width;
    await page.goto("hot");
    assert(Math.abs((await share("step")) - 0.6) < 0.01);
    await frame("main").getByLabel("Zoom in").click();
    await page.waitForURL(/zoom=/);
    assert(Math.abs((await share("step")) - 0.75) < 0.01);
    assert.equal(await frame("again").count(), 0);
    await frame("step").locator("text").first().click();
    await page.waitForURL("xref/lib/vm.cpp#2");
  });

  visit("the search form finds calls that no test reaches", {}, async (page) => {
    await page.goto("search?refs=step");
    await page.locator("details.options summary").click();
    await page.getByLabel("Coverage").selectOption("no");
    await page.getByRole("button", { name: "Search" }).click();
    await page.waitForURL(/covered=no/);
    assert.deepEqual(await page.locator("a.s .l").allTextContents(), ["10"]);
  });

  for (const colorScheme of ["light", "dark"]) {
    const options = { colorScheme, viewport: { width: 390, height: 800 } };
    visit(`pages are legible in ${colorScheme}, and fit a phone`, options, async (page) => {
      for (const address of PAGES) {
        await page.goto(address);
        assert.deepEqual(await page.evaluate(faintTexts), [], address);
        assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390, address);
      }
    });
  }
});
