// A user's paths through the pages, in real Chromium. with_server.py serves the sample tree.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe } from "node:test";

import { faintTexts, follow, goBack, navigate, typeAtOnce, useBrowser, visit } from "./visiting.mjs";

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
  "xref/lib/ring.c?a=true",
  "history/lib/ring.c",
  "history/",
  "commit/HEAD",
  `diff/lib/ring.c?r2=${process.env.SEXTANT_HEAD}`,
  `xref/lib/ring.c?r=${process.env.SEXTANT_HEAD}`,
  "find?name=ring",
];

describe("in Chromium", () => {
  useBrowser();

  for (const javaScriptEnabled of [true, false]) {
    const title = `search, open, jump, annotate, diff and go back, JavaScript ${javaScriptEnabled ? "on" : "off"}`;
    visit(title, { javaScriptEnabled }, async (page) => {
      await page.goto("");
      await page.getByLabel(/^Symbol/).fill("tick");
      await navigate(page, () => page.keyboard.press("Enter"));
      await page.getByRole("link", { name: "[all …]" }).click();
      await page.waitForURL("more/lib/twelve.c?refs=tick");
      assert.equal(await page.locator("a.s").count(), 12);

      await page.getByLabel("Symbol").fill("ring_push");
      await follow(page, page.getByRole("button", { name: "Search" }));
      await page.locator("a.s", { hasText: "&queue" }).click();
      await page.waitForURL("xref/main.c#5");

      await page.locator("#src").getByRole("link", { name: "ring_push" }).click();
      await page.waitForURL("xref/lib/ring.c#11");
      await page.locator("#src").getByRole("link", { name: "full", exact: true }).first().click();
      assert.equal(await page.locator(":target").textContent(), "21");

      await follow(page, page.getByRole("link", { name: "Annotate" }));
      await page.locator(".blame a", { hasText: "Refuse <b>" }).click();
      await page.waitForURL(/diff.*r2=/);
      assert.equal(await page.locator("tr:has(> :target) td.added").count(), 1);
      assert.deepEqual(await page.locator("td.added mark").allTextContents(), ["0"]);
      await follow(page, page.getByRole("link", { name: "History" }));
      await page.getByRole("button", { name: "Compare" }).click();
      await page.waitForURL(/diff.*r1=/);
      assert.deepEqual(await page.locator("td.removed").allTextContents(), ["    return -1;"]);

      await navigate(page, () => page.evaluate(() => history.go(-6)));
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

  visit("pointing at a name shows its uses and its card", {}, async (page) => {
    await page.goto("xref/lib/ring.c");
    await page.locator("a.argument", { hasText: "depth" }).last().hover();
    await page.locator("#card", { hasText: "argument" }).waitFor();
    assert.equal(await page.locator("a.same").count(), 2);

    await page.locator("#src a.call", { hasText: "is_full" }).hover();
    await page.locator("#card", { hasText: "is_full(const struct ring *ring)" }).waitFor();
    await follow(page, page.getByRole("link", { name: "Callers" }));
    assert.match(await page.locator("#calls").textContent(), /ring_push/);
  });

  visit("a range of lines has an address", {}, async (page) => {
    const chosen = () => page.locator(".chosen :is(.l, .hl)").allTextContents();
    await page.goto("xref/lib/ring.c");
    await page.getByRole("link", { name: "11", exact: true }).click();
    await page.getByRole("link", { name: "9", exact: true }).click({ modifiers: ["Shift"] });
    await page.waitForURL("xref/lib/ring.c#9-11");
    await page.reload();
    assert.deepEqual(await chosen(), ["9", "10", "11"]);
    await page.goto("xref/lib/ring.c#is_full");
    await page.locator(".chosen", { hasText: "is_full(const" }).waitFor();
    await page.goto("xref/lib/ring.c?fi=ring_push");
    await page.locator(".chosen", { hasText: "ring_push(struct" }).waitFor();
  });

  visit("a file of 50,000 lines lays out only what is in view", {}, async (page) => {
    await page.goto("xref/big/long.c#30050-30052");
    await page.locator("#current-function", { hasText: /^part300$/ }).waitFor();
    const fewAreLaidOut = () => [...document.querySelectorAll(".chunk > :first-child")]
      .filter((line) => line.checkVisibility({ contentVisibilityAuto: true })).length < 10;
    await page.waitForFunction(fewAreLaidOut);
    // After any change to the page, such a rule makes the browser search the whole listing.
    const styles = await page.evaluate(() =>
      [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).map((rule) => rule.cssText));
    assert.doesNotMatch(styles.join(), /(:root|html|body|main|\.panes|#src):has\(/);
    await page.mouse.move(400, 400);
    await page.mouse.wheel(0, 2000);
    await page.locator("#current-function", { hasText: /^part301$/ }).waitFor();
  });

  visit("the keyboard finds files, walks the tree and switches the theme", {}, async (page) => {
    await page.goto("xref/");
    await page.keyboard.press("t");
    await page.keyboard.type("ringh");
    await page.keyboard.press("Enter");
    await page.waitForURL("xref/lib/ring.h");

    await page.keyboard.press("d");
    await page.keyboard.press("f");
    assert.equal(await page.locator("#tree [aria-current]").textContent(), "ring.h");
    await page.locator("#tree").getByText("order").click();
    await page.locator("#tree").getByText("z.c").click();
    await page.waitForURL("xref/order/z.c");
    await page.keyboard.press("u");
    await page.waitForURL("xref/order/");
    await page.keyboard.type("jjjk");
    assert.equal(await page.locator(":focus").textContent(), "a.c");
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
    await page.keyboard.press("?");
    await page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
  });

  visit("names are suggested while typing", {}, async (page) => {
    await page.goto("xref/");
    await page.keyboard.press("/");
    await typeAtOnce(page, "ring_pu");
    await page.getByRole("option", { name: "ring_push" }).waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(/full=ring_push&/);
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
      await follow(page, page.locator("td.f a").nth(index));
      assert.match(await page.locator("#src .comment").textContent(), /<script>.*\uFFFD/);
      assert.equal(await page.locator("body script, main img").count(), 0);
      values.add(await page.locator("#src .number").textContent());
      await goBack(page);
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
    const stops = await page.locator(":is(a, input, summary, button):not(details input):visible").count();
    for (let stop = 0; stop < stops; stop++) {
      await page.keyboard.press("Tab");
      const outline = await page.evaluate(() => getComputedStyle(document.activeElement).outline);
      assert.match(outline, /solid/);
    }
  });

  visit("the search fields stay usable on a tablet", { viewport: { width: 860, height: 700 } },
    async (page) => {
      await page.goto("xref/main.c");
      assert((await page.getByLabel("Symbol").boundingBox()).width > 120);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 860);
      await page.setViewportSize({ width: 1300, height: 700 });
      assert((await page.getByLabel("Symbol").boundingBox()).width > 150);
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
