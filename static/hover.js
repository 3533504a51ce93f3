// What pointing at a name, tabbing to it or touching it shows: a local's other uses, and a card.
import { Latest, element, fetchMarkup, find, findAll, targetOf } from "./dom.js";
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
 * The name that the card was last asked for, until it is closed.
 * @type {HTMLElement | null}
 */
let subject = null;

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

/** @param {HTMLElement} name */
const spellingOf = (name) => name.dataset.name ?? name.textContent ?? "";

/**
 * @param {HTMLElement} listing
 * @param {HTMLElement} name
 */
function cardUrl(listing, name) {
  const query = new URLSearchParams({ name: spellingOf(name) });
  const line = name.closest(".line");
  if (line && "indexed" in listing.dataset) {
    const sameNames = findAll(NAME, line).filter((other) => spellingOf(other) === spellingOf(name));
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

/** Gives the focus back to the name. A card that is being fetched still comes. */
function closeCard() {
  if (card.contains(document.activeElement)) subject?.focus({ preventScroll: true });
  card.hidden = true;
  subject = null;
}

/** Also drops a card that is being fetched. */
function dismissCard() {
  latest.cancel();
  closeCard();
}

/**
 * The index knows nothing of an old revision's locals.
 * @param {HTMLElement} listing
 * @param {HTMLElement} name
 */
function hasCard(listing, name) {
  return !name.dataset.local || "indexed" in listing.dataset;
}

/**
 * @param {HTMLElement} listing
 * @param {HTMLElement | null} name
 * @param {number} delay
 */
function pointAt(listing, name, delay = SHOW_DELAY) {
  highlight(listing, name?.dataset.local);
  if (!name || !hasCard(listing, name)) {
    latest.run(HIDE_DELAY, dismissCard);
    return;
  }
  // A second copy would replace the links, and one of them may have the focus by then.
  if (name === subject) {
    latest.cancel();
    return;
  }
  latest.run(delay, async (signal) => {
    const content = await fetchMarkup(cardUrl(listing, name), signal);
    if (signal.aborted) return;
    subject = name;
    card.hidden = !content;
    card.replaceChildren(...(content?.children ?? []));
    placeCard(name.getBoundingClientRect());
  });
}

/**
 * An open card comes after its name in the order of Tab.
 * @param {KeyboardEvent} event
 */
function tabThroughCard(event) {
  if (card.hidden) return;
  const links = findAll("a", card);
  const entry = !event.shiftKey && event.target === subject && links[0];
  const exit = event.shiftKey && event.target === links[0] && subject;
  const next = entry || exit;
  if (next) {
    event.preventDefault();
    next.focus({ preventScroll: true });
  } else if (!event.shiftKey && event.target === links[links.length - 1]) {
    dismissCard();
  }
}

/** @param {HTMLElement} listing */
export function addHover(listing) {
  document.body.append(card);
  let isTouch = false;
  addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
  /** @type {(event: PointerEvent, name: HTMLElement | null) => void} */
  const hover = (event, name) => {
    if (event.pointerType !== "touch") pointAt(listing, name);
  };
  listing.addEventListener("pointerover", (event) => hover(event, targetOf(event, NAME)));
  for (const area of [listing, card]) area.addEventListener("pointerleave", (event) => hover(event, null));
  card.addEventListener("pointerenter", () => latest.cancel());

  // A finger cannot point: its first tap opens the card, and the second follows the link.
  document.addEventListener("click", (event) => {
    const name = targetOf(event, `#src ${NAME}`);
    if (name && isTouch && name !== subject && hasCard(listing, name)) {
      event.preventDefault();
      pointAt(listing, name, 0);
    } else if (!targetOf(event, "#card") || targetOf(event, "a")) {
      dismissCard();
    }
  });
  addEventListener("keydown", (event) => {
    isTouch = false;
    if (event.key === "Escape") dismissCard();
    if (event.key === "Tab") tabThroughCard(event);
  });
  // Not on any focus: Back restores that too.
  addEventListener("keyup", ({ key }) => {
    if (key === "Tab" && !card.contains(document.activeElement)) pointAt(listing, find(`${NAME}:focus`, listing));
  });
  // A card that is on its way still comes, since Tab scrolls to its name.
  for (const area of [window, listing]) area.addEventListener("scroll", closeCard, { passive: true });
}
