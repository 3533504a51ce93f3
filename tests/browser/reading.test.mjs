// Reading without losing one's place, in Chromium and in Firefox. reading_tree.py serves the pages.
import assert from "node:assert/strict";
import { describe } from "node:test";

import { IS_FIREFOX, follow, goBack, useBrowser, visit } from "./visiting.mjs";

const WIDE = { viewport: { width: 1440, height: 800 } };
const PHONE = { viewport: { width: 390, height: 800 } };

const nameOn = (page, line, name) => page.locator(`.line:has(> [name="${line}"]) a:text-is("${name}")`).first();
const topOf = (page, line) => page.evaluate((name) => document.getElementsByName(name)[0].getBoundingClientRect().top, line);
const focusIs = (page, selector) => page.waitForFunction((wanted) => document.activeElement.matches(wanted), selector);
const hashIs = (page, hash) => page.waitForFunction((wanted) => location.hash === wanted, hash);

/** In Firefox, Playwright's own click scrolls the page to centre what is in a sticky bar. */
const inPlace = (control) => ({
  click: async () => {
    const { x, y, width, height } = await control.boundingBox();
    await control.page().mouse.click(x + width / 2, y + height / 2);
  },
});

/** Lets the chunks that have come into view be laid out. */
async function settle(page) {
  for (let frame = 0; frame < 5; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

async function scrollToLine(page, line) {
  for (let attempt = 0; attempt < 2; attempt++) {
    await page.evaluate((name) => document.getElementsByName(name)[0].scrollIntoView({ block: "center" }), line);
    await settle(page);
  }
  return topOf(page, line);
}

async function assertLineAt(page, line, top) {
  await settle(page);
  const found = await topOf(page, line);
  assert(Math.abs(found - top) < 3, `line ${line} is at ${found}, and was at ${top}`);
}

describe("reading", () => {
  useBrowser();

  visit("a link lands on its line, however many lines above it wrap", WIDE, async (page) => {
    for (const [fragment, line] of [["1504", 1504], ["part7", 702]]) {
      await page.goto(`xref/long.c?from=${line}#${fragment}`);
      await settle(page);
      const top = await topOf(page, line);
      assert(top > 100 && top < 300, `line ${line} is at ${top}`);
    }
  });

  visit("Back and Forward within a file restore the place and the focus", WIDE, async (page) => {
    await page.goto("xref/long.c#100-110");
    const top = await scrollToLine(page, 1590);
    await nameOn(page, 1590, "sum").click();
    await hashIs(page, "#1504");
    await settle(page);
    const topOfDefinition = await topOf(page, 1504);
    await page.waitForFunction(() => history.state);

    await page.evaluate(() => history.back());
    await hashIs(page, "#100-110");
    await assertLineAt(page, 1590, top);
    await focusIs(page, '[name="1590"] ~ a');
    await page.evaluate(() => history.forward());
    await hashIs(page, "#1504");
    await assertLineAt(page, 1504, topOfDefinition);
  });

  visit("Back from another page, and a reload, restore them too", WIDE, async (page) => {
    await page.goto("xref/long.c#100-110");
    await page.locator("#tree summary", { hasText: "lib" }).click();
    const top = await scrollToLine(page, 1504);
    await follow(page, nameOn(page, 1504, "depth"));
    assert.match(page.url(), /ring\.h#3$/);
    for (const comeBack of [() => goBack(page), () => page.reload()]) {
      await comeBack();
      await assertLineAt(page, 1504, top);
      await focusIs(page, '[name="1504"] ~ a.member');
      await page.locator("#tree a", { hasText: "vm.cpp" }).waitFor();
    }
  });

  visit("Back restores folded branches", WIDE, async (page) => {
    await page.goto("callers?name=ring_push");
    await page.locator("#calls summary").first().click({ position: { x: 3, y: 10 } });
    await follow(page, page.locator("#calls a.place").first());
    await goBack(page);
    await focusIs(page, "#calls a.place");
    assert(await page.getByRole("link", { name: "outer" }).isHidden());
  });

  visit("an assumption keeps the line, and Escape closes its popup", WIDE, async (page) => {
    await page.goto("xref/long.c#100-110");
    const top = await scrollToLine(page, 1250);
    await inPlace(page.locator("#assume summary")).click();
    for (const key of ["Tab", "Escape"]) await page.keyboard.press(key);
    await focusIs(page, "#assume:not([open]) summary");

    for (const key of ["Enter", "Tab", ..."WIDE"]) await page.keyboard.press(key);
    await follow(page, inPlace(page.getByRole("button", { name: "Apply" })));
    assert.match(page.url(), /assume=WIDE#100-110$/);
    await assertLineAt(page, 1250, top);
    await inPlace(page.locator("#assume summary")).click();
    await follow(page, inPlace(page.getByRole("link", { name: "Assume nothing" })));
    await assertLineAt(page, 1250, top);
    await hashIs(page, "#100-110");
  });

  visit("keys lead to the code, into the panels and out again", WIDE, async (page) => {
    await page.goto("xref/ring.c");
    await page.keyboard.press("Tab");
    await focusIs(page, "a.skip");
    await page.keyboard.press("Enter");
    await focusIs(page, "#src a.l");

    await page.keyboard.press("f");
    await focusIs(page, "#tree [aria-current]");
    await page.keyboard.press("Escape");
    await focusIs(page, "#src a.l");
    await page.keyboard.press("o");
    await focusIs(page, "#outline a");
    await page.keyboard.press("o");
    await focusIs(page, "#src a.l");
    assert(await page.locator("#outline").isHidden());
    for (const key of ["o", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await hashIs(page, "#12");
  });

  visit("between functions, the outline is entered at the one above", WIDE, async (page) => {
    await page.goto("xref/long.c#1504");
    await scrollToLine(page, 2050);
    await page.keyboard.press("o");
    await focusIs(page, '#outline a[href="#1902"]');
  });

  visit("Tab goes through a card's links, and on to the next name", WIDE, async (page) => {
    await page.goto("xref/ring.c");
    await page.locator('[name="10"] ~ a.def.argument').focus();
    await page.keyboard.press("Tab");
    await page.locator("#card", { hasText: "Adds one." }).waitFor();
    await page.keyboard.press("Tab");
    await focusIs(page, "#card section a");
    await page.keyboard.press("Shift+Tab");
    await focusIs(page, "#src a.call");
    const links = await page.locator("#card a").count();
    for (let link = 0; link <= links; link++) await page.keyboard.press("Tab");
    await focusIs(page, "#src a.call + a");

    await page.locator("#card", { hasText: "argument" }).waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Escape");
    await focusIs(page, "#src a.call + a");
    assert(await page.locator("#card").isHidden());
  });

  visit("a card and a symbol's page keep the symbol", WIDE, async (page) => {
    await page.goto("xref/ring.c");
    await nameOn(page, 8, "depth").hover();
    await follow(page, page.getByRole("link", { name: "Symbol and uses" }));
    assert.equal(await page.locator("h1").textContent(), "ring::depth member");
    await follow(page, page.getByRole("link", { name: /^Writes/ }));
    assert.deepEqual(await page.locator("td.f").allTextContents(), ["ring.c"]);
  });

  visit("an address leads to a definition that is named like a part of the page", WIDE, async (page) => {
    await page.goto("xref/long.c#tree");
    await page.locator(".chosen", { hasText: "int tree;" }).waitFor();
    await settle(page);
    const top = await topOf(page, "tree");
    assert(top > 0 && top < WIDE.viewport.height, `it is at ${top}`);
  });

  if (IS_FIREFOX) return;

  visit("a folder stays open across reloads, even if the file tree is slow to come", WIDE, async (page) => {
    await page.goto("xref/long.c");
    await page.locator("#tree summary", { hasText: "lib" }).click();
    await page.waitForFunction(() => history.state?.openUrls.length > 0);
    await page.route(/\/tree\//, () => {});
    await page.reload();
    await page.locator("#src a.l").first().click();
    await page.unrouteAll();
    await page.reload();
    await page.locator("#tree a", { hasText: "vm.cpp" }).waitFor();
  });

  visit("a README's links lead to its headings, and keep the assumption", WIDE, async (page) => {
    await page.goto("xref/?assume=WIDE");
    await page.getByRole("link", { name: "usage" }).click();
    assert.equal(await page.locator(":target").textContent().then((text) => text.trim()), "Usage: the tree");
    await page.getByRole("link", { name: "the machine" }).click();
    await page.locator(".chosen", { hasText: "int run" }).waitFor();
    assert.match(page.url(), /assume=WIDE/);
    await page.locator("#tree [aria-current]", { hasText: "vm.cpp" }).waitFor();
  });

  visit("a tap opens a card, and a second one follows the link", { ...PHONE, hasTouch: true }, async (page) => {
    await page.goto("xref/ring.c");
    await nameOn(page, 8, "depth").tap();
    await page.locator("#card", { hasText: "ring::depth" }).waitFor();
    await page.locator(".path-bar span", { hasText: "lines" }).tap();
    await page.locator("#card").waitFor({ state: "hidden" });
    await nameOn(page, 8, "depth").tap();
    await page.locator("#card").waitFor();
    await nameOn(page, 8, "depth").tap();
    await page.waitForURL("xref/ring.h#3");
  });

  visit("on a phone, numbers stay whole and gutters leave room for code", PHONE, async (page) => {
    const brokenNumbers = () => [...document.querySelectorAll("td, th, .count, .rate")].filter((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      const rows = new Set([...range.getClientRects()].map(({ bottom }) => Math.round(bottom)));
      return cell.children.length === 0 && /^[\d.,:%]+$/.test(cell.textContent) && rows.size > 1;
    }).map((cell) => cell.outerHTML);
    for (const address of ["xref/", "coverage/", "coverage/lib/vm.cpp", "hot", "hot?function=1", "entity?name=run"]) {
      await page.goto(address);
      assert.deepEqual(await page.evaluate(brokenNumbers), [], address);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, address);
    }
    for (const address of ["xref/lib/vm.cpp", "xref/lib/vm.cpp?a=true"]) {
      await page.goto(address);
      const { x } = await page.locator("#src .keyword").first().boundingBox();
      assert(x < 390 / 3, `${address}: the code starts at ${x}`);
    }
  });
});
