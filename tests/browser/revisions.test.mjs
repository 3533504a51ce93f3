// The picker of revisions and the key for a permanent link. revision_tree.py serves them.
import assert from "node:assert/strict";
import { describe } from "node:test";

import { follow, navigate, seriousFaults, useBrowser, visit } from "./visiting.mjs";

const addressOf = (page) => page.url().slice(process.env.SEXTANT_URL.length);

describe("revisions in Chromium", () => {
  useBrowser();

  visit("the picker follows the chosen line's function", {}, async (page) => {
    await page.goto("xref/tank.c?rev=v1#8");
    await page.keyboard.press("v");
    assert.deepEqual(await seriousFaults(page), []);
    await follow(page, page.getByRole("option", { name: "v2" }));
    assert.equal(addressOf(page), "xref/tank.c?rev=v2#128");

    await page.keyboard.press("v");
    await page.locator("#revision select:focus").press("ArrowUp");
    await navigate(page, () => page.keyboard.press("Enter"));
    assert.equal(addressOf(page), "xref/pump.c?rev=v3#4");
  });

  visit("the picker needs no script", { javaScriptEnabled: false }, async (page) => {
    await page.goto("entity?name=drain");
    await page.locator("#revision summary").click();
    await page.locator("#revision select").selectOption("v1");
    await follow(page, page.locator("#revision button"));
    assert.equal(addressOf(page), "entity?name=drain&rev=v1");
  });

  visit("the file tree is that of the revision", { viewport: { width: 1600, height: 900 } }, async (page) => {
    await page.goto("xref/tank.c?rev=v1");
    await page.keyboard.press("f");
    assert.match(await page.locator("#tree a", { hasText: "first.c" }).getAttribute("href"), /rev=v1/);
  });

  visit("a symbol is compared between two revisions", {}, async (page) => {
    await page.goto("entity?name=fill");
    await page.getByLabel("From").selectOption("v1");
    await follow(page, page.getByRole("button", { name: "Compare" }));
    assert.equal(await page.locator("td.added").innerText(), "    return level + 2;");
    assert.deepEqual(await seriousFaults(page), []);
  });

  visit("the bar's links share one row on a phone", { viewport: { width: 390, height: 800 } }, async (page) => {
    await page.goto("xref/");
    const bar = await page.locator("header nav").boundingBox();
    const tool = await page.locator("header nav .tool").first().boundingBox();
    assert(bar.height < 2 * tool.height, `it is ${bar.height} high`);
  });

  visit("y makes the address permanent", {}, async (page) => {
    for (const [start, end] of [
      ["xref/tank.c#122-124", /tank\.c\?r=[0-9a-f]{40}#122-124$/],
      ["xref/old/gone.c?rev=v1", /gone\.c\?rev=v1&r=[0-9a-f]{40}$/],
      ["xref/tank.c?r=v1", /tank\.c\?r=[0-9a-f]{40}$/],
      ["callers?name=fill&rev=v2", /name=fill&rev=[0-9a-f]{40}$/],
    ]) {
      await page.goto(start);
      await page.keyboard.press("y");
      await page.waitForURL(end);
      assert.equal((await page.reload()).status(), 200);
    }
  });
});
