// The outline's switch, and the name of the function in view.
import { panelSwitch } from "./choices.js";
import { element, find, findAll } from "./dom.js";
import { numberOf } from "./lines.js";

/** Where a jump puts its line: this far below the bar, in pixels. */
const READING_DEPTH = 100;

/**
 * By halving, since the browser's own hit test visits every chunk.
 * @param {Element | null} parent Its children lie one below the other.
 * @param {number} height In the window.
 */
function childAt(parent, height) {
  const children = parent?.children ?? [];
  for (let low = 0, high = children.length; low < high; ) {
    const middle = (low + high) >> 1;
    const { top, bottom } = children[middle].getBoundingClientRect();
    if (height < top) high = middle;
    else if (height >= bottom) low = middle + 1;
    else return children[middle];
  }
  return null;
}

/**
 * @param {HTMLElement} listing
 * @param {HTMLElement} bar
 */
export function lineInView(listing, bar) {
  const box = listing.getBoundingClientRect();
  const top = Math.max(bar.getBoundingClientRect().bottom, box.top, 0);
  const line = childAt(childAt(find("pre", listing), top + READING_DEPTH), top + READING_DEPTH);
  return line ? numberOf(line) : 0;
}

/** @param {HTMLElement} listing */
export function addOutline(listing) {
  const outline = find("#outline");
  const bar = find(".path-bar");
  if (!outline || !bar) return;
  const icon = "M2.5 4h11M5.5 8h8M5.5 12h8";
  find("p", bar)?.append(panelSwitch(outline, { label: "Outline", key: "o", icon }));

  const functions = findAll("a[data-first]", outline).map((link) => ({
    link,
    first: Number(link.dataset.first),
    last: Number(link.dataset.last),
  }));
  functions.reverse();
  const label = element("a", { id: "current-function", hidden: "" });
  find("h1", bar)?.after(label);

  /** @type {HTMLElement | undefined} */
  let current;
  const update = () => {
    const line = lineInView(listing, bar);
    const link = functions.find(({ first, last }) => first <= line && line <= last)?.link;
    if (link === current) return;
    current?.removeAttribute("aria-current");
    current = link;
    label.hidden = !link;
    if (!link) return;
    label.textContent = link.textContent?.replace(find("small", link)?.textContent ?? "", "") ?? "";
    label.href = link.getAttribute("href") ?? "";
    link.setAttribute("aria-current", "location");
    const offset = link.getBoundingClientRect().top - outline.getBoundingClientRect().top;
    if (offset < 0 || offset > outline.clientHeight * 0.9)
      outline.scrollTop += offset - outline.clientHeight / 2;
  };
  // A chunk that comes into view is laid out a frame later.
  const updateSoon = () => requestAnimationFrame(() => requestAnimationFrame(update));
  addEventListener("scroll", updateSoon, { passive: true });
  updateSoon();
}
