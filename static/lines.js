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
function lineAt(number) {
  const chunks = find("#src pre")?.children;
  const size = chunks?.[0]?.children.length ?? 1;
  return chunks?.[Math.floor((number - 1) / size)]?.children[(number - 1) % size];
}

/** @returns {number[]} The first and last line of "#12", "#12-30" or "#name"; else empty. */
function chosenRange() {
  const match = /^#L?(\d+)(?:-L?(\d+))?$/.exec(location.hash);
  if (match) return [Number(match[1]), Number(match[2] ?? match[1])].sort((a, b) => a - b);
  const line = location.hash && find("#src :target")?.closest(".line");
  return line ? [numberOf(line), numberOf(line)] : [];
}

/** @type {Element[]} */
let marked = [];

/** @returns {Element | undefined} */
export function firstChosenLine() {
  return marked[0];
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
  // The browser knows only the anchors of single lines.
  if (marked.length > 0 && !/^#\d+$/.test(location.hash)) find(NUMBER, marked[0])?.scrollIntoView();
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
  history.replaceState(null, "", `#${lines}`);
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
  addEventListener("load", markChosen);
  showChosen();
}
