// Showing, hiding and walking a side panel: the file tree or the outline.
import { choose, chosen } from "./choices.js";
import { find, findAll, targetOf, toolButton } from "./dom.js";
import { focusContent } from "./lines.js";

/** As in panels.css. */
const narrow = matchMedia("(max-width: 64rem)");

/**
 * By key: what moves the focus into a panel, or hides the panel if the focus is there.
 * @type {Map<string, () => void>}
 */
export const panelKeys = new Map();

/**
 * @param {HTMLElement} panel
 * @param {number} step
 */
function walkPanel(panel, step) {
  const entries = findAll("a, summary", panel).filter((entry) => {
    const around = entry.localName === "summary" ? entry.parentElement?.parentElement : entry;
    return !around?.closest("details:not([open])");
  });
  entries[Math.max(entries.findIndex((entry) => entry === document.activeElement) + step, 0)]?.focus();
}

/**
 * The button that shows and hides a panel. On a narrow screen that is not remembered.
 * @param {HTMLElement} panel Its id names the choice.
 * @param {{label: string, key: string, icon: string, onShow?: () => void, nearest?: () => HTMLElement | undefined}} options
 */
export function panelSwitch(panel, { label, key, icon, onShow, nearest }) {
  const isShown = () =>
    narrow.matches ? panel.classList.contains("open") : chosen[panel.id] !== "off";
  const reflect = () => {
    button.setAttribute("aria-pressed", String(isShown()));
    if (isShown()) onShow?.();
  };
  /** @param {boolean} wanted */
  const show = (wanted) => {
    if (narrow.matches) panel.classList.toggle("open", wanted);
    else choose(panel.id, wanted ? "on" : "off");
    reflect();
  };
  const button = toolButton(label, key, icon, () => show(!isShown()));

  /** @type {HTMLElement | null} */
  let cameFrom = null;
  const enter = () => {
    cameFrom = find("main :focus");
    if (!isShown()) show(true);
    (find("[aria-current]", panel) ?? nearest?.() ?? find("a, summary", panel) ?? panel).focus();
  };
  /** @param {boolean} hides */
  const leave = (hides) => {
    if (hides) show(false);
    if (cameFrom) cameFrom.focus({ preventScroll: true });
    else focusContent();
    cameFrom = null;
  };
  panel.tabIndex = -1;
  panelKeys.set(key, () => (panel.contains(document.activeElement) ? leave(true) : enter()));
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Escape") leave(narrow.matches);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    walkPanel(panel, step);
  });
  document.addEventListener("click", (event) => {
    const stays = targetOf(event, `#${panel.id}, [data-key="${key}"]`) && !targetOf(event, "a");
    if (stays || !panel.classList.contains("open")) return;
    panel.classList.remove("open");
    reflect();
  });
  narrow.addEventListener("change", reflect);
  reflect();
  return button;
}
