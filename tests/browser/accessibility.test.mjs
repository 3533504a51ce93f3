// axe-core on every kind of page, and on what opens over one. reading_tree.py serves them.
import assert from "node:assert/strict";
import { describe } from "node:test";

import { follow, seriousFaults, useBrowser, visit } from "./visiting.mjs";

const WIDE = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 800 };

const following = (selector) => (page) => follow(page, page.locator(selector).first());
const waitingFor = (selector, act) => async (page) => {
  await act(page);
  await page.locator(selector).first().waitFor();
};

/** An address, and what to do there first. */
const STATES = [
  [""],
  ["search?refs=depth&context=1"],
  ["search?refs=step"],
  ["search?defs=ring_psuh"],
  ["search?hist=ring"],
  ["more/ring.c?refs=ring"],
  ["find?name=ring"],
  ["xref/"],
  ["xref/lib/vm.cpp#4"],
  ["xref/ring.c?assume=!WIDE", (page) => page.locator("#assume summary").click()],
  ["xref/ring.c?a=true"],
  ["xref/ring.c", waitingFor("#card a", (page) => page.locator("#src a.call", { hasText: "ring_push" }).hover())],
  ["xref/ring.h", following("#src a.string")],
  ["xref/ring.h", following('.line:has-text("DEPTH") a:text-is("depth")')],
  ["xref/lib/", (page) => page.keyboard.press("?")],
  ["xref/lib/", waitingFor("[role=option]", (page) => page.keyboard.type("tring"))],
  ["xref/lib/", waitingFor("[role=option]", (page) => page.keyboard.type("/ring_"))],
  ["history/ring.c"],
  ["commit/HEAD"],
  ["history/ring.c", following("#revisions button")],
  ["entity?name=ring::depth"],
  ["entity?name=depth"],
  ["entity?name=run"],
  ["callers?name=probe&uses=*"],
  ["paths?from=start&to=allocate"],
  ["implementations?name=ops::fetch"],
  ["includes/io.c"],
  ["coverage/"],
  ["coverage/lib/vm.cpp"],
  ["hot"],
  ["hot?function=1"],
];

/** A browser logs their status as an error. */
const FAILURES = ["entity?name=ring_psuh", "xref/absent.c", "search?full=(ring"];

async function faultsOf(page, address) {
  const faults = [];
  for (const [colorScheme, viewport] of [["light", WIDE], ["dark", WIDE], ["light", PHONE]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    faults.push(...(await seriousFaults(page)).map((fault) => `${address}, ${colorScheme}, ${viewport.width}: ${fault}`));
  }
  await page.setViewportSize(WIDE);
  return faults;
}

describe("axe-core", () => {
  useBrowser();

  visit("finds no serious fault", { viewport: WIDE }, async (page) => {
    const faults = [];
    for (const [address, prepare] of STATES) {
      await page.goto(address);
      await prepare?.(page);
      faults.push(...(await faultsOf(page, address)));
    }
    page.removeAllListeners("console");
    for (const address of FAILURES) {
      assert((await page.goto(address)).status() >= 400);
      faults.push(...(await faultsOf(page, address)));
    }
    assert.deepEqual(faults, []);
  });
});
