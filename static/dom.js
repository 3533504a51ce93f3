// Small tools that all scripts share.

/** The URL of the server's first page, with any base path. */
export const ROOT = new URL("../../", import.meta.url);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children Strings stay text.
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} selector
 * @param {ParentNode} parent
 * @returns {HTMLElement | null}
 */
export function find(selector, parent = document) {
  return parent.querySelector(selector);
}

/**
 * @param {string} selector
 * @param {ParentNode} parent
 * @returns {HTMLElement[]}
 */
export function findAll(selector, parent = document) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * The element around an event's target that matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function targetOf(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * The text at one of our URLs, under the page's revision, assumptions and import; null if it failed or was aborted.
 * @param {string | URL} url
 * @param {AbortSignal} [signal]
 */
export async function fetchText(url, signal) {
  try {
    const address = new URL(url, location.href);
    for (const [name, value] of new URLSearchParams(location.search))
      if (value && ["rev", "assume", "import"].includes(name)) address.searchParams.set(name, value);
    const reply = await fetch(address, { signal });
    return reply.ok ? await reply.text() : null;
  } catch {
    return null;
  }
}

/**
 * The same, as the body of a page.
 * @param {string | URL} url
 * @param {AbortSignal} [signal]
 */
export async function fetchMarkup(url, signal) {
  const text = await fetchText(url, signal);
  return text === null ? null : new DOMParser().parseFromString(text, "text/html").body;
}

/** Runs only the last of the tasks that come in quick succession, and aborts the one before. */
export class Latest {
  constructor() {
    this.controller = new AbortController();
  }

  cancel() {
    this.controller.abort();
  }

  /**
   * @param {number} delay In milliseconds.
   * @param {(signal: AbortSignal) => unknown} task
   */
  run(delay, task) {
    this.cancel();
    const { signal } = (this.controller = new AbortController());
    setTimeout(() => signal.aborted || task(signal), delay);
  }
}

/**
 * @param {string} label
 * @param {string} key Its shortcut.
 * @param {string} outline An SVG path in a square of 16.
 * @param {() => void} action
 */
export function toolButton(label, key, outline, action) {
  const namespace = "http://www.w3.org/2000/svg";
  const icon = document.createElementNS(namespace, "svg");
  icon.setAttribute("viewBox", "0 0 16 16");
  icon.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", outline);
  const attributes = { class: "tool", "aria-label": label, title: `${label} (${key})`, "data-key": key };
  const button = element("button", attributes, icon);
  button.addEventListener("click", action);
  return button;
}

/**
 * Has Escape, or a click beside it, close a popup of the bar.
 * @param {HTMLDetailsElement} popup
 */
export function closeWhenLeft(popup) {
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !popup.open) return;
    popup.open = false;
    find("summary", popup)?.focus({ preventScroll: true });
  });
  addEventListener("click", (event) => {
    if (targetOf(event, "details") !== popup) popup.open = false;
  });
}

/**
 * Shows a dialog until Escape or a click beside it.
 * @param {HTMLDialogElement} dialog
 */
export function showDialog(dialog) {
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target, offsetX, offsetY }) => {
    const isInside =
      offsetX >= 0 && offsetY >= 0 && offsetX < dialog.offsetWidth && offsetY < dialog.offsetHeight;
    if (target === dialog && !isInside) dialog.close();
  });
  document.body.appendChild(dialog).showModal();
}
