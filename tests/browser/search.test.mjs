// The search form and the result page, on the tree of search_tree.py.
import assert from "node:assert/strict";
import { describe } from "node:test";
import { IS_FIREFOX, faintTexts, follow, goBack, typeAtOnce, useBrowser, visit } from "./visiting.mjs";

const PHONE = { viewport: { width: 390, height: 800 } };

const describeInChromium = (title, tests) => IS_FIREFOX || describe(title, tests);
const box = (page, name) => page.locator(`form[role=search] input[name=${name}]`);
const texts = (page, selector) => page.locator(selector).allTextContents();

/** Until results.js has done its work, it may replace a link in the middle of a click. */
const resultsAreComplete = (page) => page.locator("a.complete.quick").first().waitFor({ state: "detached" });

/** Fills in the home page's form, and presses Search. */
async function search(page, fields) {
  await page.goto("");
  await page.locator(".options summary").click();
  for (const [name, value] of Object.entries(fields)) await box(page, name).fill(value);
  await follow(page, page.getByRole("button", { name: "Search", exact: true }));
  await resultsAreComplete(page);
}

/** The files that the page lists, or the one place that it has led to. */
function found(page) {
  return page.evaluate(() => {
    const links = [...document.querySelectorAll("td.f a")];
    const places = document.querySelector("#src") ? [location] : links;
    return places.map(({ pathname, hash }) => decodeURI(pathname).replace("/xref/", "") + hash);
  });
}

useBrowser();

describe("completion", () => {
  const type = async (page, name, text, option) => {
    await box(page, name).focus();
    await typeAtOnce(page, text);
    await page.getByRole("option", { name: option, exact: true }).waitFor();
  };
  const accept = async (page) => {
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Tab");
  };

  visit("a path is completed with what is in its folder", {}, async (page) => {
    await page.goto("");
    await type(page, "path", "drivers/ne", "drivers/net/");
    assert.deepEqual(await texts(page, "[role=option]"), ["drivers/net/", "drivers/netlink.h"]);
    await accept(page);
    await type(page, "path", "c", "drivers/net/card.c");
  });

  visit("in mid-word, the word is replaced", {}, async (page) => {
    await page.goto("");
    await box(page, "full").focus();
    await box(page, "full").evaluate((field) => field.setRangeText("zz size", 0, 0, "start"));
    await type(page, "full", "km", "kmalloc");
    await accept(page);
    assert.equal(await box(page, "full").inputValue(), "kmalloc size");
  });

  visit("Escape closes the list, and keeps the focus and the text", {}, async (page) => {
    await page.goto("xref/");
    await type(page, "defs", "kma", "kmalloc");
    await page.keyboard.press("Escape");
    assert.deepEqual(await texts(page, "[role=option]"), []);
    await page.keyboard.type("x");
    assert.equal(await box(page, "defs").inputValue(), "kmax");
  });

  for (const [size, options] of Object.entries({ wide: {}, narrow: PHONE })) {
    visit(`the list never covers Search: ${size}`, options, async (page) => {
      for (const [address, name] of ["", "xref/"].flatMap((at) => [[at, "full"], [at, "refs"]])) {
        await page.goto(address);
        await type(page, name, "g", "g0");
        const list = await page.locator(`#${name}-completions`).boundingBox();
        const button = await page.getByRole("button", { name: "Search", exact: true }).boundingBox();
        assert(list.y >= button.y + button.height, `${address} ${name}`);
        assert(list.x >= 0 && list.x + list.width <= page.viewportSize().width + 1);
      }
    });
  }
});

describeInChromium("what people type", () => {
  visit("each form of a query finds its files", {}, async (page) => {
    for (const [fields, ...expected] of [
      [{ full: '"option to kernel. See Linux"' }, "os/init/main.c#16"],
      [{ path: "arch/*/mm/" }, "os/arch/arm/mm/fault.c", "os/arch/x86/mm/fault.c"],
      [{ path: "/OS/MM/" }, "os/mm/slab.c"],
      [{ path: "./os/mm" }, "os/mm/slab.c"],
      [{ text: "if " }, "os/init/main.c#15"],
      [{ regex: " $" }, "os/init/main.c#15"],
      [{ refs: "kmalloc -path:drivers" }, "os/mm/slab.c", "os/arch/x86/entry.S"],
      [{ full: "def:complete lang:c file:sched project:os" }, "os/kernel/sched/completion.c#1"],
      [{ defs: "struct DBImpl" }, "db/db.cc#1"],
      [{ defs: "kmalloc()" }, "os/mm/slab.c#405"],
    ]) {
      await search(page, fields);
      assert.deepEqual(await found(page), expected, JSON.stringify(fields));
    }
  });

  visit("the wrong half of a name is corrected", {}, async (page) => {
    for (const [defs, meant] of [["kamlloc", "kmalloc"], ["DBImp::Get", "DBImpl::Get"], ["DBImpl::Gte", "DBImpl::Get"]]) {
      await search(page, { defs });
      assert.deepEqual(await texts(page, ".suggestions a"), [meant]);
      assert.deepEqual(await texts(page, ".wider, .note"), []);
    }
    await follow(page, page.locator(".suggestions a"));
    assert.deepEqual(await found(page), ["db/db.cc#2"]);
  });

  visit("Go to file takes a pasted place", {}, async (page) => {
    for (const [typed, place] of [
      ["/os/kernel/fork.c", "os/kernel/fork.c"],
      ["./mm/slab.c", "os/mm/slab.c"],
      ["mm/slab.c:405", "os/mm/slab.c#405"],
    ]) {
      await page.goto("xref/");
      await page.keyboard.type(`t${typed}\n`);
      await page.locator("#src").waitFor();
      assert.deepEqual(await found(page), [place]);
    }
  });

  visit("an empty page names the filter, and drops it", {}, async (page) => {
    await search(page, { defs: "kmalloc", type: "cxx" });
    assert(await box(page, "type").isVisible());
    assert.deepEqual(await texts(page, ".wider"), ["Without type:cxx, the search finds 1 file."]);
    await follow(page, page.locator(".wider a"));
    assert.deepEqual(await found(page), ["os/mm/slab.c#405"]);
  });

  visit("an empty page offers the other projects", {}, async (page) => {
    await page.goto("search?defs=kmalloc&project=db");
    await follow(page, page.locator(".wider a"));
    assert.deepEqual(await found(page), ["os/mm/slab.c#405"]);
  });

  visit("a folded box that holds text is shown", {}, async (page) => {
    await page.goto("search?regex=kmal+oc");
    assert(await box(page, "regex").isVisible());
  });

  visit("the line with all the words comes first", {}, async (page) => {
    await search(page, { full: "unable to mount root" });
    assert.deepEqual(await texts(page, ".total"), ["2 files match"]);
    assert.equal(await page.locator("a.s").first().textContent(), '18 panic("unable to mount root");');
  });

  visit("context keeps its indentation", {}, async (page) => {
    await page.goto("search?full=passing&context=1");
    assert.match(await page.locator(".context").first().innerText(), /15 \tif/);
    assert.match(await page.locator("a.s").innerText(), /16 \t\tpanic/);
  });

  visit("projects and the page size outlast a visit to a file", {}, async (page) => {
    await page.goto("search?refs=kmalloc&project=os&n=2");
    await resultsAreComplete(page);
    await follow(page, page.locator("a.s").first());
    assert.deepEqual(await texts(page, ".projects summary"), ["os"]);
    await box(page, "full").fill("void");
    await follow(page, page.getByRole("button", { name: "Search", exact: true }));
    assert.match(await page.locator(".pagetitle").textContent(), /project:os \(Results 1 – 2 of/);
  });
});

describeInChromium("the result page", () => {
  visit("a shared name begins with its symbols", {}, async (page) => {
    await search(page, { defs: "complete" });
    assert.deepEqual(await texts(page, ".symbols li"), [
      "complete function os/kernel/sched/completion.c:1",
      "complete function os/arch/x86/mm/fault.c:1",
      "job::complete member os/arch/arm/mm/fault.c:1",
    ]);
    assert.deepEqual(await texts(page, ".match i"), ["function", "function", "member in job"]);
    await follow(page, page.getByRole("link", { name: "job::complete" }));
    assert.match(await page.locator("h1").textContent(), /job::complete/);
  });

  visit("results are narrowed in place, and widened again", {}, async (page) => {
    await search(page, { refs: "sum" });
    await follow(page, page.getByRole("link", { name: "write 2", exact: true }));
    assert.deepEqual(await found(page), ["db/many/38.c", "db/many/39.c"]);
    await resultsAreComplete(page);
    await follow(page, page.locator(".filters a"));
    assert.deepEqual(await texts(page, ".total"), ["40 files match"]);
  });

  visit("counts that began as lower bounds become exact", {}, async (page) => {
    await page.goto("search?refs=sum");
    await page.getByRole("link", { name: "read 40", exact: true }).waitFor();
    assert.deepEqual(await texts(page, "a.complete"), []);
  });

  visit("what macros define joins the first page, and is there after Back", {}, async (page) => {
    await page.goto("search?defs=sys_write");
    await page.getByRole("link", { name: "write.c", exact: true }).click();
    await page.waitForURL(/write\.c/);
    await goBack(page);
    await page.waitForFunction(() => document.activeElement.textContent === "write.c");
  });

  for (const colorScheme of ["light", "dark"]) {
    visit(`it fits a phone, and is legible: ${colorScheme}`, { ...PHONE, colorScheme }, async (page) => {
      await page.goto("search?refs=complete&path=/os/&text=e");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
      await page.goto("search?refs=complete&path=/os/");
      assert.deepEqual(await page.evaluate(faintTexts), []);
    });
  }
});
