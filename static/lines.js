// The lines of a listing: their numbers, and the line or range that the address names.
import { find, findAll, targetOf } from "./dom.js";

const NUMBER = "a.l, a.hl";

/** @param {Element} line */
export function numberOf(line) {
  return Number(find(NUMBER, line)?.textContent);
}

/**
 * Found by counting, since a search of 50,000 lines would be felt.
 * @param {number} number
 * @returns {Element | undefined}
 */
export function lineAt(number) {
  const chunks = find("#src pre")?.children;
  const size = chunks?.[0]?.children.length ?? 1;
  return chunks?.[Math.floor((number - 1) / size)]?.children[(number - 1) % size];
}

/**
 * Call it before scrolling to a line. Firefox lets the line move when the chunk above is laid out
 * later, and some of its lines wrap.
 * @param {Element | undefined} line
 */
export function layOutAround(line) {
  const chunk = line?.parentElement;
  for (const each of [chunk?.previousElementSibling, chunk, chunk?.nextElementSibling]) each?.classList.remove("chunk");
}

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

/** The number of the line that is being read; 0 if there is none. */
export function lineInView() {
  const text = find("#src pre");
  const top = Math.max(find(".path-bar")?.getBoundingClientRect().bottom ?? 0, text?.getBoundingClientRect().top ?? 0, 0);
  const line = childAt(childAt(text, top + READING_DEPTH), top + READING_DEPTH);
  return line ? numberOf(line) : 0;
}

/**
 * Waits two frames, since a chunk that comes into view is laid out a frame later.
 * @param {() => void} action
 */
export function afterLayout(action) {
  requestAnimationFrame(() => requestAnimationFrame(action));
}

/** @returns {number[]} The first and last line of "#12", "#12-30" or "#name"; else empty. */
function chosenRange() {
  const match = /^#L?(\d+)(?:-L?(\d+))?$/.exec(location.hash);
  if (match) return [Number(match[1]), Number(match[2] ?? match[1])].sort((a, b) => a - b);
  if (!location.hash) return [];
  // For a name such as `tree`, the browser's target is the part of the page with that id.
  const anchor = find("#src :target") ?? find(`#src [name="${CSS.escape(location.hash.slice(1))}"]`);
  const line = anchor?.closest(".line");
  return line ? [numberOf(line), numberOf(line)] : [];
}

/** @type {Element[]} */
let marked = [];

/** The number of the first chosen line, if that is in the window; else of the line in view. */
export function currentLine() {
  const top = marked[0]?.getBoundingClientRect().top ?? -1;
  return top >= 0 && top < innerHeight ? numberOf(marked[0]) : lineInView();
}

/** Moves the focus to the current line, or else to the start of the page's own content. */
export function focusContent() {
  const line = lineAt(currentLine() || 1);
  const target = line ? find(NUMBER, line) : find("main");
  // Not for good, or a click on any text would move the focus to it.
  if (!line) target?.setAttribute("tabindex", "-1");
  if (!line) target?.addEventListener("blur", () => target.removeAttribute("tabindex"), { once: true });
  target?.focus({ preventScroll: true });
}

function markChosen() {
  for (const line of marked) line.classList.remove("chosen");
  marked = [];
  const [first, last] = chosenRange();
  for (let number = first, line; number <= last && (line = lineAt(number)); number++) {
    line.classList.add("chosen");
    marked.push(line);
  }
  // The other views of this text have the same lines.
  for (const link of findAll('a[data-key="a"], a[data-key="c"]', find(".path-bar") ?? document)) {
    if (link instanceof HTMLAnchorElement) link.hash = location.hash;
  }
}

function showChosen() {
  markChosen();
  // After Back, place.js scrolls.
  if (marked.length === 0 || history.state) return;
  layOutAround(marked[0]);
  find(NUMBER, marked[0])?.scrollIntoView();
}

/** @param {MouseEvent} event */
function chooseLines(event) {
  const line = targetOf(event, NUMBER)?.parentElement;
  if (!line || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [first] = chosenRange();
  const number = numberOf(line);
  const isRange = event.shiftKey && first && first !== number;
  const lines = isRange ? `${Math.min(first, number)}-${Math.max(first, number)}` : number;
  history.replaceState(history.state, "", `#${lines}`);
  markChosen();
}

/** @param {HTMLElement} listing */
export function addLineChoice(listing) {
  // OpenGrok's links repeat their fragment, which a detour through a login page drops.
  const repeated = new URLSearchParams(location.search).get("fi");
  if (repeated && !location.hash) location.replace(`#${encodeURIComponent(repeated)}`);
  listing.addEventListener("click", chooseLines);
  listing.addEventListener("mousedown", (event) => {
    // Else Shift would also select text.
    if (event.shiftKey && targetOf(event, NUMBER)) event.preventDefault();
  });
  addEventListener("hashchange", showChosen);
  // A browser finds the anchor of a name only once the page is there.
  addEventListener("load", showChosen);
  showChosen();
}
