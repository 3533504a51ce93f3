// Applies what the reader chose earlier, before the page is first drawn. choices.js changes it.
"use strict";

document.documentElement.dataset.tree = window.innerWidth >= 1400 ? "on" : "off";
try {
  for (const name of ["theme", "tree", "outline"]) {
    const value = localStorage.getItem(`sextant-${name}`);
    if (value) document.documentElement.dataset[name] = value;
  }
} catch {
  // A browser that keeps no site data gets the defaults.
}
