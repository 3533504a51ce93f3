// What pointing at a name, or tabbing to it, shows: a local's other uses, and a card.
import { Latest, element, fetchMarkup, findAll, targetOf } from "./dom.js";
import { numberOf } from "./lines.js";

const NAME = "a.intelliWindow-symbol";
const SHOW_DELAY = 350;
const HIDE_DELAY = 250;
const GAP = 4;

const card = element("aside", { id: "card", "aria-label": "About this name", hidden: "" });
const latest = new Latest();

/** @type {HTMLElement[]} */
let highlighted = [];

/**
 * @param {HTMLElement} listing
 * @param {string | undefined} local
 */
function highlight(listing, local) {
  if (local === highlighted[0]?.dataset.local) return;
  for (const use of highlighted) use.classList.remove("same");
  highlighted = local ? findAll(`a[data-local="${local}"]`, listing) : [];
  for (const use of highlighted) use.classList.add("same");
}

/**
 * @param {HTMLElement} listing
 * @param {HTMLElement} name
 */
function cardUrl(listing, name) {
  const query = new URLSearchParams({ name: name.textContent ?? "" });
  const line = name.closest(".line");
  if (line && "indexed" in listing.dataset) {
    const sameNames = findAll(NAME, line).filter((other) => other.textContent === name.textContent);
    query.set("line", String(numberOf(line)));
    query.set("nth", String(sameNames.indexOf(name)));
  }
  return `${listing.dataset.card}?${query}`;
}

/** @param {DOMRect} name */
function placeCard(name) {
  card.style.left = "0";
  const { width, height } = card.getBoundingClientRect();
  const room = document.documentElement;
  const fitsBelow = name.bottom + GAP + height <= room.clientHeight || name.top < height + GAP;
  card.style.left = `${Math.max(GAP, Math.min(name.left, room.clientWidth - width - GAP))}px`;
  card.style.top = `${fitsBelow ? name.bottom + GAP : name.top - height - GAP}px`;
}

function hideCard() {
  latest.cancel();
  card.hidden = true;
}

/**
 * @param {HTMLElement} listing
 * @param {HTMLElement | null} name
 */
function pointAt(listing, name) {
  highlight(listing, name?.dataset.local);
  // The index knows nothing of an old revision's locals.
  if (!name || (name.dataset.local && !("indexed" in listing.dataset))) {
    latest.run(HIDE_DELAY, hideCard);
    return;
  }
  latest.run(SHOW_DELAY, async (signal) => {
    const content = await fetchMarkup(cardUrl(listing, name), signal);
    if (signal.aborted) return;
    card.hidden = !content;
    card.replaceChildren(...(content?.children ?? []));
    placeCard(name.getBoundingClientRect());
  });
}

/** @param {HTMLElement} listing */
export function addHover(listing) {
  document.body.append(card);
  for (const type of ["mouseover", "focusin"])
    listing.addEventListener(type, (event) => pointAt(listing, targetOf(event, NAME)));
  listing.addEventListener("mouseleave", () => pointAt(listing, null));
  listing.addEventListener("click", hideCard);
  card.addEventListener("mouseenter", () => latest.cancel());
  card.addEventListener("mouseleave", () => pointAt(listing, null));
  card.addEventListener("click", hideCard);
  addEventListener("scroll", () => (card.hidden = true), { passive: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && hideCard());
}
