// Calls through pointers, paths and includes in a real browser. calls_tree.py serves them.
import assert from "node:assert/strict";
import { describe } from "node:test";

import { follow, goBack, seriousFaults, useBrowser, visit } from "./visiting.mjs";

const names = (page, selector = "#calls") => page.locator(`${selector} .name`).allTextContents();

/** The server leaves the picture out if Graphviz takes too long, as it may on a busy machine. */
async function drawnNames(page) {
  for (let tries = 0; tries < 10 && !(await page.locator(".graph").count()); tries++) await page.reload();
  return page.locator(".graph .node text").allTextContents();
}

describe("calls and includes", () => {
  useBrowser();

  visit("a call through a pointer offers its targets", {}, async (page) => {
    await page.goto("xref/io.c");
    await page.locator("#src a", { hasText: "fetch" }).hover();
    await page.locator("#card .targets").waitFor();
    assert.match(await page.locator("#card .targets li").textContent(), /^disk_fetch in disk_ops at disk\.c:4/);
    await follow(page, page.getByRole("link", { name: "It may call" }));
    assert.deepEqual(await names(page, "#implementations"), ["disk_fetch"]);
    assert.deepEqual(await seriousFaults(page), []);
  });

  visit("a symbol's page has implementations, includers and where an address goes", {}, async (page) => {
    const row = (label) => page.locator(`dt:text-is("${label}") + dd`).textContent();
    await page.goto("entity?name=ops::fetch");
    assert.match(await row("Implementations"), /disk_fetch in disk_ops/);
    assert.match(await row("Includers"), /Of ops\.h.*disk\.c:1.*io\.c:2/s);
    await page.goto("entity?name=on_signal");
    assert.match(await page.locator(".escape").textContent(), /its address is passed to signal at disk\.c:5/);
    assert.match(await page.locator("nav.access").textContent(), /Address/i);
  });

  visit("a branch is fetched when it is opened, and is open again after Back", {}, async (page) => {
    await page.goto("callers?name=disk_fetch&depth=1");
    assert.equal(await page.locator("#calls .via").textContent(), "via ops::fetch");
    for (const name of ["serve", "start"]) {
      await page.locator("#calls details:not([open]) > summary").click();
      await page.locator("#calls .name", { hasText: name }).waitFor();
    }
    await follow(page, page.getByRole("link", { name: "io.c:6" }));
    await goBack(page);
    await page.locator("#calls .name", { hasText: "start" }).waitFor();
    assert.deepEqual(await names(page), ["dispatch", "serve", "start"]);
  });

  visit("every direct caller is shown before any further one", { javaScriptEnabled: false }, async (page) => {
    await page.goto("callers?name=hub");
    assert.deepEqual(await names(page), ["busy", "quiet"]);
    await page.locator("#calls summary").first().click();
    await follow(page, page.getByRole("link", { name: "Go on from here" }).first());
    assert.equal((await names(page)).length, 1200);
  });

  visit("paths are listed and drawn, with each node a link", {}, async (page) => {
    await page.goto("callees?name=start");
    await follow(page, page.getByRole("link", { name: /^Find the paths/ }));
    await page.getByLabel("To", { exact: true }).fill("allocate");
    await follow(page, page.getByRole("button", { name: "Find paths" }));
    const chain = ["start", "serve", "dispatch", "disk_fetch", "allocate"];
    assert.deepEqual(await names(page), chain);
    assert.deepEqual(await drawnNames(page), chain);
    assert.deepEqual(await seriousFaults(page), []);
    await page.getByLabel("Direct calls only").check();
    await follow(page, page.getByRole("button", { name: "Find paths" }));
    assert.match(await page.locator(".note").textContent(), /^No path from start to allocate/);
    await goBack(page);
    assert.deepEqual(await drawnNames(page), chain);
    await follow(page, page.locator(".graph a", { hasText: "disk_fetch" }));
    assert.match(await page.locator("h1").textContent(), /^disk_fetch/);
  });

  visit("a name in a picture stays text", {}, async (page) => {
    await page.goto("callers?name=odd");
    assert.deepEqual(await drawnNames(page), ["odd", ...(await names(page))]);
    assert.match((await names(page))[0], /<\/text><script>&amp;/);
  });

  visit("a header leads to its includers, with their conditions", {}, async (page) => {
    await page.goto("xref/ops.h");
    await follow(page, page.getByRole("link", { name: "Includers" }));
    assert.deepEqual(await page.locator("#calls li").allTextContents(), ["disk.c:1", "io.c:2 #if defined(IO)"]);
    assert.deepEqual(await seriousFaults(page), []);
  });
});
