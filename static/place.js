// Where the reader is on a page. It is kept with the entry in the history, for Back and Forward.
import { Latest, find, findAll, targetOf } from "./dom.js";
import { layOutAround, lineAt, lineInView } from "./lines.js";

/** Browsers limit how often the history may be changed. */
const SAVE_DELAY = 350;
/** The folds whose content comes with the page. */
const FOLDS = "main details:not([data-url], [data-url] *)";
const HANDED_OVER = "sextant-place";

/**
 * A listing is laid out only near the window, so its place is a line and not a number of pixels.
 * @typedef {object} Place
 * @property {number} line 0 for none.
 * @property {number} top Of that line in the window; else of the page.
 * @property {number} left How far a listing is scrolled sideways.
 * @property {number[]} [focus] See `pathTo`.
 * @property {boolean[]} [open] For each of the page's folds.
 * @property {string[]} [openUrls] Of the open folds whose content is fetched: folders of the file tree, branches of calls.
 */

const saving = new Latest();

/**
 * The position of each element in its parent, from <main> down.
 * @param {Element | null} element
 * @returns {number[] | undefined}
 */
function pathTo(element) {
  if (element?.localName === "main") return [];
  const parent = element?.parentElement;
  if (!element || !parent) return undefined;
  return pathTo(parent)?.concat([...parent.children].indexOf(element));
}

/** @returns {Place} */
function scrollPlace() {
  const line = scrollY > 0 ? lineInView() : 0;
  return { line, top: lineAt(line)?.getBoundingClientRect().top ?? -scrollY, left: find("#src")?.scrollLeft ?? 0 };
}

/** A fold that has not been fetched yet stays as it was saved. */
function openUrls() {
  const urls = new Set(savedPlace()?.openUrls);
  for (const fold of findAll("details[data-url]:not([open])")) urls.delete(fold.dataset.url ?? "");
  for (const fold of findAll("details[data-url][open]")) urls.add(fold.dataset.url ?? "");
  return [...urls];
}

/** @param {Element | null} focused */
function save(focused) {
  saving.cancel();
  const open = findAll(FOLDS).map((fold) => fold.hasAttribute("open"));
  history.replaceState({ ...scrollPlace(), focus: pathTo(focused), open, openUrls: openUrls() }, "");
}

/** @returns {Place | null} */
export function savedPlace() {
  return history.state;
}

function restore() {
  saving.cancel();
  const place = savedPlace();
  if (!place) return;
  const folds = findAll(FOLDS);
  if (folds.length === place.open?.length)
    folds.forEach((fold, index) => fold.toggleAttribute("open", place.open?.[index]));
  /** @type {Element | null | undefined} */
  let focused = place.focus && find("main");
  for (const index of place.focus ?? []) focused = focused?.children[index];
  if (focused instanceof HTMLElement || focused instanceof SVGElement) focused.focus({ preventScroll: true });

  const line = lineAt(place.line);
  layOutAround(line);
  scrollBy(0, (line?.getBoundingClientRect().top ?? -scrollY) - place.top);
  find("#src")?.scrollTo(place.left, 0);
}

/** Has the next page, which shows the same text in another way, open where this one is. */
export function handOverPlace() {
  try {
    sessionStorage.setItem(HANDED_OVER, JSON.stringify({ path: location.pathname, place: scrollPlace() }));
  } catch {
    // It then opens at the line in its address.
  }
}

function takeOverPlace() {
  try {
    const { path, place } = JSON.parse(sessionStorage.getItem(HANDED_OVER) ?? "{}");
    sessionStorage.removeItem(HANDED_OVER);
    if (path === location.pathname && !savedPlace()) history.replaceState(place, "");
  } catch {
    // Nothing was handed over.
  }
}

/** Call it last: it counts the elements that other scripts add. */
export function keepPlace() {
  if (find("#src")) history.scrollRestoration = "manual";
  takeOverPlace();
  restore();
  for (const type of ["pageshow", "popstate"]) addEventListener(type, restore);
  for (const type of ["scroll", "focusin", "toggle"])
    addEventListener(type, () => saving.run(SAVE_DELAY, () => save(document.activeElement)), true);
  // Safari does not focus a link that is clicked.
  for (const type of ["click", "submit"])
    addEventListener(type, (event) => save(targetOf(event, "main a") ?? document.activeElement));
}
