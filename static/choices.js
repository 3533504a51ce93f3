// Remembers the theme and which panels are shown. preferences.js applies that on load.

export const chosen = document.documentElement.dataset;

/**
 * @param {string} name
 * @param {string} value
 */
export function choose(name, value) {
  chosen[name] = value;
  try {
    localStorage.setItem(`sextant-${name}`, value);
  } catch {
    // The choice then lasts for this page only.
  }
}
