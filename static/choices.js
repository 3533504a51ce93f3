// What the reader can switch: the theme and the side panels. preferences.js applies it on load.
import { find, targetOf, toolButton } from "./dom.js";

const chosen = document.documentElement.dataset;

/** As in panels.css. */
const narrow = matchMedia("(max-width: 64rem)");

/**
 * @param {string} name
 * @param {string} value
 */
function choose(name, value) {
  chosen[name] = value;
  try {
    localStorage.setItem(`sextant-${name}`, value);
  } catch {
    // The choice then lasts for this page only.
  }
}

export function addThemeSwitch() {
  const moon = "M13.5 9.5A5.8 5.8 0 1 1 6.5 2.5a4.8 4.8 0 0 0 7 7z";
  const button = toolButton("Switch the theme", "d", moon, () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    choose("theme", (chosen.theme ?? system) === "dark" ? "light" : "dark");
  });
  find("header nav")?.append(button);
}

/**
 * The button that shows and hides a panel. On a narrow screen that is not remembered.
 * @param {HTMLElement} panel Its id names the choice.
 * @param {{label: string, key: string, icon: string, onShow?: () => void}} options
 */
export function panelSwitch(panel, { label, key, icon, onShow }) {
  const isShown = () =>
    narrow.matches ? panel.classList.contains("called") : chosen[panel.id] !== "off";
  const reflect = () => {
    button.setAttribute("aria-pressed", String(isShown()));
    if (isShown()) onShow?.();
  };
  const button = toolButton(label, key, icon, () => {
    if (narrow.matches) panel.classList.toggle("called");
    else choose(panel.id, isShown() ? "off" : "on");
    reflect();
  });
  document.addEventListener("click", (event) => {
    const stays = targetOf(event, `#${panel.id}, [data-key="${key}"]`) && !targetOf(event, "a");
    if (stays || !panel.classList.contains("called")) return;
    panel.classList.remove("called");
    reflect();
  });
  narrow.addEventListener("change", reflect);
  reflect();
  return button;
}
