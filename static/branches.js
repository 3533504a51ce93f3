// Fills a closed branch of a tree of calls or includes when it is opened.
import { fetchMarkup, find, findAll, targetOf } from "./dom.js";
import { savedPlace } from "./place.js";

/** @type {WeakSet<Element>} */
const filled = new WeakSet();

/**
 * Opens those under `root` that were open when the page was left. Each opens once, since calls may
 * run in a circle.
 * @param {HTMLElement} root
 * @param {Set<string>} wereOpen
 */
function reopen(root, wereOpen) {
  for (const branch of findAll("details[data-url]", root))
    if (wereOpen.delete(branch.dataset.url ?? "")) branch.toggleAttribute("open", true);
}

export function addBranches() {
  const tree = find("#calls");
  if (!tree) return;
  let place = savedPlace();
  const wereOpen = new Set(place?.openUrls);

  /** @param {HTMLElement | null} branch */
  async function fill(branch) {
    const url = branch?.dataset.url;
    if (!branch || !url || filled.has(branch) || !branch.hasAttribute("open")) return;
    filled.add(branch);
    const rows = (await fetchMarkup(url))?.firstElementChild;
    if (!rows) {
      filled.delete(branch);
      return;
    }
    branch.lastElementChild?.replaceWith(rows);
    reopen(branch, wereOpen);
    // The page was too short for its saved place.
    if (place) scrollTo(scrollX, -place.top);
  }

  tree.addEventListener("toggle", (event) => fill(targetOf(event, "details")), true);
  tree.addEventListener("click", () => (place = null));
  reopen(tree, wereOpen);
}
